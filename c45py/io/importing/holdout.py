"""What the choice of test cases needs to know of a table's rows."""

from collections.abc import Iterable

import numpy as np

from c45py.arrays import Doubles, Mask
from c45py.data.schema import FIRST_VALUE
from c45py.errors import InputError, quoted
from c45py.io.fields import WORDS_FOR_UNKNOWN
from c45py.io.importing.writing import CaseWriter
from c45py.io.tables.table import RowBlock


def keys_of(blocks: Iterable[RowBlock], writer: CaseWriter, column: int) -> Doubles:
    """Equal where the rows' values will be, however they are spelt, and NaN where unknown."""
    if field := writer.fields.get(column):
        meanings = _meanings(blocks, writer, column)
        has_value = np.isfinite(meanings) if field.attribute.is_numeric else meanings >= FIRST_VALUE
        return np.where(has_value, meanings, np.nan)
    numbers = dict.fromkeys([*WORDS_FOR_UNKNOWN, "NA", "NaN", "NULL", "N/A"], np.nan)
    texts = (text for block in blocks for text in block.texts(column))
    return np.fromiter((numbers.setdefault(text, len(numbers)) for text in texts), float)


def later_rows(blocks: Iterable[RowBlock], writer: CaseWriter, column: int, value: str) -> Mask:
    """A row with no value there is not later."""
    field = writer.fields.get(column)
    if not (field and field.attribute.is_numeric):
        name = quoted(writer.table.headings[column])
        raise InputError(
            f"--test-after needs numbers, dates or times, but {name} has none; see --type"
        )
    if (limit := field.meaning(value)) is None or not np.isfinite(limit):
        raise InputError(f"--test-after: {quoted(value)} {field.complaint(value)}")
    return _meanings(blocks, writer, column) > limit


def _meanings(blocks: Iterable[RowBlock], writer: CaseWriter, column: int) -> Doubles:
    return np.concat([writer.reader.read(block, [column])[0][column] for block in blocks])
