"""The tests of small trees and scorecards, as models/value_sets.py has them."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from c45py.export.runtime.basics import Value


class Test(NamedTuple):
    """The `values` pass, where None is unknown, and so do the numbers `between` two ends."""

    attribute: str
    values: Collection[str | None] = ()
    between: tuple[float | None, float | None] | None = None  # above one, and at most the other

    def holds(self, values: Mapping[str, Value]) -> bool:
        value = values[self.attribute]
        if not isinstance(value, float) or self.between is None:
            return value in self.values
        low, high = self.between
        return (low is None or value > low) and (high is None or value <= high)
