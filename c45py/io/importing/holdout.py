"""What the choice of test cases needs to know of a table's rows."""

import copy
from collections.abc import Iterable

import numpy as np

from c45py._kernels.parse.forms import Form
from c45py._kernels.parse.numerals import form_of
from c45py.arrays import Doubles
from c45py.data.schema import FIRST_VALUE, MINUTES_PER_DAY, Kind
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


def last_for_training(writer: CaseWriter, column: int, value: str, order: str) -> float:
    """What --test-after's value means in a column. `order` is the user's, for dates."""
    field = copy.copy(writer.fields.get(column))
    if not (field and field.attribute.is_numeric):
        name = quoted(writer.table.headings[column])
        raise InputError(
            f"--test-after needs numbers, dates or times, but {name} is not read as any; see"
            " --type, and to keep it out of the classifier, exclude it in the .names file"
        )
    field.reading = field.reading._replace(dates=order or field.reading.dates)
    form = form_of(value)[0]
    if (limit := field.meaning(value)) is None or not np.isfinite(limit):
        raise InputError(f"--test-after: {quoted(value)} {field.complaint(value)}")
    if form & Form.NO_DAY and "no day" not in field.reading.features:
        raise InputError(f"--test-after: {quoted(value)} has no day; give the last one to train on")
    is_whole_day = field.attribute.kind is Kind.TIMESTAMP and not form & Form.CLOCKED
    return limit + (MINUTES_PER_DAY - 1) * is_whole_day


def _meanings(blocks: Iterable[RowBlock], writer: CaseWriter, column: int) -> Doubles:
    return np.concat([writer.reader.read(block, [column])[0][column] for block in blocks])
