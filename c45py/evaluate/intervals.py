"""95% intervals, from each case's effect on a figure: its influence function.

The squares of the effects sum to the figure's variance. Cases of one group are not independent,
so their effects are added up before squaring.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles
from c45py.evaluate.student import SIGNIFICANCE, critical_value

NORMAL_LIMIT = 1.959963984540054
NOISE = 1e-12  # what rounding may leave of nothing
MANY_GROUPS = 500  # from here on, Student's distribution is as good as the normal


class Statistic(NamedTuple):
    value: float
    effects: Callable[[], Doubles]  # by case, give or take a constant; a gate never needs them
    n_cases: float  # those on which it rests, or fewer if some weigh more than others
    step: float = 0  # the most that one more error could move it
    unseen: float = 0  # the effect of a bad case, which in a long tail may well not have been drawn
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

    def variance(self, effects: Doubles) -> float:
        effects = effects - effects.mean()
        if self.groups is not None:
            effects = np.bincount(self.groups, effects).astype(float, copy=False)
        return float(effects @ effects)

    def estimate(self, statistic: Statistic, least: float, most: float) -> Estimate | None:
        """None from one case or group, which shows no spread."""
        span = (statistic.most or most) - least
        if self.n_units < 2:
            return None
        share = min(max((statistic.value - least) / span, 0), 1)
        seen = self.variance(statistic.effects()) / span**2
        # No figure varies more than a share of its cases would, however near its limit it is.
        room = share * (1 - share) / self._units_of(statistic.n_cases) - seen
        variance = seen + min((statistic.unseen / span) ** 2, max(room, 0))
        _, low, high = self._wilson(share, variance, statistic.n_cases)
        return Estimate(statistic.value, least + span * low, least + span * high)

    def difference(self, first: Statistic, second: Statistic, span: float) -> Estimate:
        """The second less the first, on the same cases. They cannot differ by more than the span.

        The variance is that if there were no difference, as in McNemar's test, and allows for one
        disagreement that the cases did not happen to show.
        """
        change = second.value - first.value
        variance = self.variance(second.effects() - first.effects())
        variance += change**2 / self.n_units + max(first.step, second.step) ** 2
        margin = self._limit(min(first.n_cases, second.n_cases)) * math.sqrt(variance)
        return Estimate(change, max(change - margin, -span), min(change + margin, span))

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
        variances = np.bincount(keys, residuals**2, n_keys) / divisors**2
        rows = zip(shares.tolist(), variances.tolist(), totals.tolist(), strict=True)
        return [self._wilson(*row) if row[2] else None for row in rows]

    def _units_of(self, n_cases: float) -> float:
        return max(1, n_cases * self.n_units / self.n_cases)

    def _limit(self, n_cases: float) -> float:
        """How many standard errors make the margin. A few groups show little of their spread."""
        n_groups = round(self._units_of(n_cases))
        if self.groups is None or n_groups >= MANY_GROUPS:
            return NORMAL_LIMIT
        return _limit_for_groups(max(2, n_groups))

    def _wilson(self, share: float, variance: float, n_cases: float) -> Estimate:
        """Wilson's interval, for the number of independent trials that would have this variance.

        With no variance to go by, as at a share of 0 or 1, each group counts as one trial.
        """
        spread = share * (1 - share)
        if spread > NOISE and variance > NOISE**2:
            widening = self._limit(n_cases) ** 2 * variance / spread
        else:
            widening = NORMAL_LIMIT**2 / self._units_of(n_cases)
        middle = (share + widening / 2) / (1 + widening)
        margin = math.sqrt(widening * spread + widening**2 / 4) / (1 + widening)
        low, high = max(0, middle - margin), min(1, middle + margin)
        return Estimate(share, min(low, share), max(high, share))


@cache
def _limit_for_groups(count: int) -> float:
    return critical_value(SIGNIFICANCE, count - 1) * math.sqrt(count / (count - 1))
