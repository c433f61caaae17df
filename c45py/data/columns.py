"""An attribute's values as a narrow code for each case."""

from typing import NamedTuple

import numpy as np

from c45py._kernels.encoding import Encoder
from c45py._kernels.sheets import sheet_of
from c45py.arrays import Array, Doubles, Rows
from c45py.data.schema import NOT_APPLICABLE_NUMBER, UNKNOWN_NUMBER, Attribute

NUMERIC = -1  # in place of a number of categories


class Column(NamedTuple):
    """The flags cover every row read, as C5.0's do, even those left out for want of a class."""

    codes: Array
    values: "Doubles | None"  # of a numeric column: its distinct values, ascending
    has_unknown: bool
    has_not_applicable: bool

    def numbers(self, rows: "Rows | slice" = slice(None)) -> Doubles:
        assert self.values is not None
        by_code = np.concatenate([[UNKNOWN_NUMBER, NOT_APPLICABLE_NUMBER], self.values])
        numbers: Doubles = by_code[self.codes[rows]]
        return numbers

    def meanings(self) -> Array:
        """Each case's number, or its code if the column is discrete."""
        return self.codes if self.values is None else self.numbers()


def encode(encoder: Encoder, columns: list[tuple[int, int]]) -> list[Column]:
    """Each pair is a column of the sheets, among its kind, and its number of categories."""
    return list(map(Column._make, encoder.encode(np.array(columns, np.int64))))


def column_of(attribute: Attribute, meanings: Array) -> Column:
    encoder = Encoder([sheet_of(np.ascontiguousarray(meanings, float), attribute.is_numeric)])
    return encode(encoder, [(0, NUMERIC if attribute.is_numeric else len(attribute.values))])[0]
