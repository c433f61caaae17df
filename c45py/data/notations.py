"""How the values of each numeric kind of attribute are written."""

from c45py._kernels.parse.numerals import Notation
from c45py.data.schema import Kind

NOTATIONS = {
    Kind.CONTINUOUS: Notation.NUMBER,
    Kind.DATE: Notation.DATE,
    Kind.TIME: Notation.TIME,
    Kind.TIMESTAMP: Notation.TIMESTAMP,
}
