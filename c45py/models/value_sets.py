"""What a test of a small tree or a scorecard asks. Every value either passes or fails."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from c45py.arrays import Mask
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE, Schema


class ValueSet(NamedTuple):
    """The `codes` that pass, which may be unknown and N/A, and the numbers that do."""

    attribute: int
    codes: tuple[int, ...] = ()
    low: float = math.inf  # a number must be above this
    high: float = math.inf  # and at most this

    @property
    def has_numbers(self) -> bool:
        return self.low < self.high

    def holds(self, view: View) -> Mask:
        values, codes = view.dataset.columns[self.attribute].values, view.codes(self.attribute)
        if values is None:
            passes = np.zeros(
                FIRST_VALUE + len(view.schema.attributes[self.attribute].values), bool
            )
            passes[list(self.codes)] = True
            return passes.take(codes)
        first, stop = (FIRST_VALUE + values.searchsorted((self.low, self.high), "right")).tolist()
        holding: Mask = (codes >= first) & (codes < stop)
        for code in self.codes:
            holding |= codes == code
        return holding

    def complement(self, schema: Schema) -> ValueSet:
        """Its numbers must not be bounded on both sides."""
        attribute = schema.attributes[self.attribute]
        every = range(FIRST_VALUE + len(attribute.values))
        others = ValueSet(self.attribute, tuple(sorted({*every} - {*self.codes})))
        if not attribute.is_numeric:
            return others
        if self.low == -math.inf:
            return others._replace(low=self.high)
        return others._replace(low=-math.inf, high=self.low)


def merged(sets: Iterable[ValueSet]) -> list[ValueSet]:
    """One for each attribute, which a value passes if it passes them all."""
    found: dict[int, ValueSet] = {}
    for each in sets:
        other = found.get(each.attribute, each)
        codes = tuple(sorted({*each.codes} & {*other.codes}))
        both = ValueSet(each.attribute, codes, max(each.low, other.low), min(each.high, other.high))
        found[each.attribute] = both if both.has_numbers else ValueSet(each.attribute, codes)
    return list(found.values())
