"""95% intervals, from each case's effect on a figure: its influence function.

The squares of the effects sum to the figure's variance. Cases of one group are not independent,
so their effects are added up before squaring.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles
from c45py.evaluate.student import SIGNIFICANCE, critical_value

NORMAL_LIMIT = 1.959963984540054
MANY_GROUPS = 500  # from here on, Student's distribution is as good as the normal


class Statistic(NamedTuple):
    value: float
    effects: Callable[[], Doubles]  # by case, give or take a constant; a gate never needs them
    n_cases: float  # those on which it rests
    step: float = 0  # the most that one more error could move it
    most: float | None = None  # if that is not fixed for the measure


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Sampling:
    """How the cases were drawn: one at a time, or in groups."""

    def __init__(self, n_cases: int, groups: Array | None) -> None:
        self.n_cases, self.groups = n_cases, groups
        self.n_units = n_cases if groups is None else int(np.count_nonzero(np.bincount(groups)))
        self.limit, self.correction = NORMAL_LIMIT, 1.0
        if groups is not None and 1 < self.n_units < MANY_GROUPS:
            self.limit = critical_value(SIGNIFICANCE, self.n_units - 1)
            self.correction = self.n_units / (self.n_units - 1)

    def variance(self, effects: Doubles) -> float:
        effects = effects - effects.mean()
        if self.groups is not None:
            effects = np.bincount(self.groups, effects).astype(float, copy=False)
        return float(effects @ effects) * self.correction

    def estimate(self, statistic: Statistic, least: float, most: float) -> Estimate | None:
        """None from one case or group, which shows no spread."""
        span = (statistic.most or most) - least
        if self.n_units < 2:
            return None
        variance = self.variance(statistic.effects()) / span**2
        share = min(max((statistic.value - least) / span, 0), 1)
        _, low, high = self._wilson(share, variance, statistic.n_cases)
        return Estimate(statistic.value, least + span * low, least + span * high)

    def difference(self, first: Statistic, second: Statistic) -> Estimate:
        """The second less the first, on the same cases.

        The variance is that if there were no difference, as in McNemar's test, and allows for one
        disagreement that the cases did not happen to show.
        """
        change = second.value - first.value
        variance = self.variance(second.effects() - first.effects())
        variance += change**2 / self.n_units + max(first.step, second.step) ** 2
        margin = self.limit * math.sqrt(variance)
        return Estimate(change, change - margin, change + margin)

    def ratios(
        self, keys: Array, parts: Array, wholes: Array, n_keys: int, cases: Array | None = None
    ) -> list[Estimate | None]:
        """For each key, the sum of its entries' parts over that of their wholes.

        `cases` says whose each entry is, unless there is one for every case.
        """
        totals = np.bincount(keys, wholes, n_keys)
        divisors = np.where(totals, totals, 1)
        shares = np.bincount(keys, parts, n_keys) / divisors
        residuals = parts - shares[keys] * wholes
        if self.groups is not None:
            groups = self.groups if cases is None else self.groups[cases]
            pairs, places = np.unique(groups.astype(np.int64) * n_keys + keys, return_inverse=True)
            keys, residuals = pairs % n_keys, np.bincount(places, residuals)
        variances = np.bincount(keys, residuals**2, n_keys) * self.correction / divisors**2
        rows = zip(shares.tolist(), variances.tolist(), totals.tolist(), strict=True)
        return [self._wilson(*row) if row[2] else None for row in rows]

    def _wilson(self, share: float, variance: float, n_cases: float) -> Estimate:
        """Wilson's interval, for the number of independent trials that would have this variance.

        A share of 0 or 1 has no variance to go by, so then each group counts as one trial.
        """
        if 1e-12 < share < 1 - 1e-12:
            widening = self.limit**2 * variance / (share * (1 - share))
        else:
            widening = self.limit**2 / max(1, n_cases * self.n_units / self.n_cases)
        middle = (share + widening / 2) / (1 + widening)
        margin = math.sqrt(widening * share * (1 - share) + widening**2 / 4) / (1 + widening)
        return Estimate(
            share, min(max(0, middle - margin), share), max(min(1, middle + margin), share)
        )
