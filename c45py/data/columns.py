"""An attribute's values as a narrow code for each case."""

from typing import NamedTuple

import numpy as np

from c45py._kernels.ranking import rank
from c45py.arrays import Array, Doubles, Rows
from c45py.data.schema import (
    FIRST_VALUE,
    NOT_APPLICABLE,
    NOT_APPLICABLE_NUMBER,
    UNKNOWN,
    UNKNOWN_NUMBER,
    Attribute,
)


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


def coded_column(attribute: Attribute, codes: Array, values: "Doubles | None" = None) -> Column:
    n_values = len(attribute.values if values is None else values)
    codes = codes.astype(np.min_scalar_type(FIRST_VALUE + n_values), copy=False)
    lowest = codes.min(initial=FIRST_VALUE)
    has_not_applicable = lowest <= NOT_APPLICABLE and (codes == NOT_APPLICABLE).any()
    return Column(codes, values, bool(lowest == UNKNOWN), bool(has_not_applicable))


def column_of(attribute: Attribute, meanings: Array) -> Column:
    codes, values = rank(meanings) if attribute.is_numeric else (meanings, None)
    return coded_column(attribute, codes, values)


def joined(attribute: Attribute, first: Column, second: Column) -> Column:
    if first.values is None or second.values is None:
        return coded_column(attribute, np.concatenate([first.codes, second.codes]))
    specials = [UNKNOWN_NUMBER, NOT_APPLICABLE_NUMBER]
    codes, values = rank(np.concatenate([specials, first.values, specials, second.values]))
    of_second = codes[FIRST_VALUE + len(first.values) :]
    codes = np.concatenate([codes[first.codes], of_second[second.codes]])
    return coded_column(attribute, codes, values)
