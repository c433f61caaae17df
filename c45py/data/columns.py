"""An attribute's values as a narrow code for each case."""

__lazy_modules__ = ["c45py._kernels.parse.column_codes", "numpy"]

import math
from typing import NamedTuple

import numpy as np

from c45py._kernels.parse.column_codes import Encoder
from c45py._kernels.parse.parsed_block import block_of
from c45py.arrays import Array, Doubles, Rows
from c45py.data.schema import (
    FIRST_VALUE,
    LARGEST_NUMBER,
    NOT_APPLICABLE,
    NOT_APPLICABLE_NUMBER,
    UNKNOWN,
    UNKNOWN_NUMBER,
    Attribute,
)
from c45py.errors import InputError, quoted

NUMERIC = -1  # in place of a number of categories


class Column(NamedTuple):
    """The flags cover every row read, as C5.0's do, even those left out for want of a class."""

    codes: Array
    values: Doubles | None  # of a numeric column: its distinct values, ascending
    has_unknown: bool
    has_not_applicable: bool

    def numbers(self, rows: Rows | slice = slice(None)) -> Doubles:
        assert self.values is not None
        by_code = np.concatenate([[UNKNOWN_NUMBER, NOT_APPLICABLE_NUMBER], self.values])
        numbers: Doubles = by_code[self.codes[rows]]
        return numbers

    def meanings(self) -> Array:
        """Each case's number, or its code if the column is discrete."""
        return self.codes if self.values is None else self.numbers()


def encode(encoder: Encoder, columns: list[tuple[int, int]]) -> list[Column]:
    """Each pair is a column of the parsed blocks, among its kind, and its number of categories."""
    return list(map(Column._make, encoder.encode(np.array(columns, np.int64))))


def column_of(attribute: Attribute, values: Array) -> Column:
    """From codes if the attribute is discrete. Otherwise from numbers, in which NaN is unknown."""
    if (is_beyond := np.abs(values) > LARGEST_NUMBER).any():
        raise InputError(
            f"attribute {quoted(attribute.name)}: {values[is_beyond][0]} is beyond the limit of"
            " 3.4e38; give a finite number, or leave it unknown"
        )
    return column_of_meanings(attribute, values)


def column_of_meanings(attribute: Attribute, meanings: Array) -> Column:
    """The inverse of `Column.meanings`, and only for c45py's own figures, in which N/A is -inf."""
    encoder = Encoder([block_of(np.ascontiguousarray(meanings, float), attribute.is_numeric)])
    return encode(encoder, [(0, NUMERIC if attribute.is_numeric else len(attribute.values))])[0]


def column_of_one(attribute: Attribute, meaning: float) -> Column:
    """As `column_of_meanings` for a single case, which needs no encoder."""
    if attribute.is_numeric:
        is_number = math.isfinite(meaning)
        code = FIRST_VALUE if is_number else UNKNOWN if math.isnan(meaning) else NOT_APPLICABLE
        codes, values = np.array([code], np.uint8), np.array([meaning] * is_number)
    else:
        code = int(meaning)
        codes, values = np.array([code], np.uint16), None
    return Column(codes, values, code == UNKNOWN, code == NOT_APPLICABLE)
