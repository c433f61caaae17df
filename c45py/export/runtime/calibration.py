"""Turns one case's estimates into probabilities, as csrc/predict/calibration.pyx does."""

from collections.abc import Sequence
from typing import NamedTuple

from c45py.export.runtime.basics import Costs, Decision, expected_costs, first_highest

TINY = 1e-300  # so that nothing is divided by zero
TIE = 1e-12  # expected costs within this share of each other are equal


class Calibration(NamedTuple):
    power: float
    class_factors: Sequence[float]
    spread: float  # the share of the whole that is spread evenly over the classes
    costs: Costs | None
    decides: bool  # whether the probabilities give the class: the cheapest, or else the likeliest

    def apply(self, decision: Decision) -> tuple[int, list[float]]:
        """The class, and every class's probability."""
        label, top = decision.label, max(*decision.estimates, TINY)
        pairs = zip(decision.estimates, self.class_factors, strict=True)
        odds = [(estimate / top) ** self.power * factor + TINY for estimate, factor in pairs]
        if self.costs is None and not self.decides:  # no class is likelier than the one predicted
            odds[label] = max(odds)
        total, even = sum(odds), 1 / len(odds)
        shares = [each / total + self.spread * (even - each / total) for each in odds]
        if self.decides and self.costs:
            risks = expected_costs(shares, self.costs)
            least = min(risks) * (1 + TIE)
            label = next(place for place, risk in enumerate(risks) if risk <= least)
        elif self.decides:
            label = first_highest(shares)
        return label, shares
