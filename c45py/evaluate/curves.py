"""What flagging the cases above a cut-off would find. Tied cases are never told apart."""

from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles, Mask
from c45py.models.calibration import DECIMALS

DEPTHS = (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
CUTOFFS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
CURVE_STEPS = 150


class Gain(NamedTuple):
    """A depth that falls among tied cases takes its share of their positives."""

    depth: float
    cases: float
    positives: float
    gain: float  # the share of all the positives
    precision: float
    lift: float
    least_probability: float


class Cutoff(NamedTuple):
    cutoff: float  # cases with at least this probability are flagged
    flagged: int
    false_positives: int
    false_negatives: int
    precision: float | None
    recall: float | None
    error_rate: float
    mean_cost: float | None
    cheapest: bool


class Curves(NamedTuple):
    """Enough points to draw, from the highest cut-off down."""

    depths: Doubles
    recalls: Doubles
    false_positive_rates: Doubles
    precisions: Doubles


class Ranked:
    """`flagged[n]` cases have the n highest levels, and `found[n]` of them are positive."""

    def __init__(self, scores: Doubles, is_positive: Mask) -> None:
        scores = scores.round(DECIMALS)  # as `predict --threshold` takes them
        falling, own = np.sort(scores)[::-1], np.sort(scores[is_positive])
        ends = np.flatnonzero(np.append(falling[1:] != falling[:-1], True))
        self.levels, self.flagged = falling[ends], np.append(0, ends + 1)
        self.found = np.append(0, len(own) - own.searchsorted(self.levels))
        self.count, self.n_positive = len(scores), len(own)

    def gains(self) -> list[Gain]:
        if not self.n_positive:
            return []
        cases = (self.count * np.array(DEPTHS)).round(6)
        found = np.interp(cases, self.flagged, self.found)
        gains, levels = found / self.n_positive, self.levels[self.flagged.searchsorted(cases) - 1]
        rows = np.column_stack([DEPTHS, cases, found, gains, found / cases, gains / DEPTHS, levels])
        return [Gain(*row) for row in rows[cases >= 1].tolist()]

    def cutoffs(self, costs: tuple[float, float] | None) -> list[Cutoff]:
        """Round ones that differ in effect, and the cheapest of all.

        `costs` are those of a false positive and of a false negative.
        """
        false_positives, false_negatives = self.flagged - self.found, self.n_positive - self.found
        of_alarm, of_miss = costs or (1, 1)
        totals = of_alarm * false_positives + of_miss * false_negatives
        above, below = np.append(1, self.levels), np.append(self.levels, -1 / 10**DECIMALS)
        # Of round cut-offs with one effect, that nearest the middle stands for the others.
        by_place = {
            int(np.count_nonzero(self.levels >= cutoff)): cutoff
            for cutoff in sorted(CUTOFFS, key=lambda cutoff: -abs(cutoff - 0.5))
        }
        # Of equally cheap ones, the least surprising is marked.
        usual = sorted(by_place, key=lambda place: abs(by_place[place] - 0.5))
        best = int(np.where(above > below, totals, np.inf).argmin())
        if (cheapest := min([*usual, best], key=totals.item)) not in by_place:
            by_place[cheapest] = _roundest(float(below[cheapest]), float(above[cheapest]))
        rows = []
        for place, cutoff in sorted(by_place.items(), reverse=True):
            flagged, found = int(self.flagged[place]), int(self.found[place])
            errors = flagged - found, self.n_positive - found
            precision, recall = (found / n if n else None for n in (flagged, self.n_positive))
            losses = sum(errors) / self.count, costs and float(totals[place]) / self.count
            rows.append(
                Cutoff(cutoff, flagged, *errors, precision, recall, *losses, place == cheapest)
            )
        return rows

    def curves(self) -> Curves | None:
        n_negative = self.count - self.n_positive
        if not (self.n_positive and n_negative):
            return None
        travelled = self.found / self.n_positive + (self.flagged - self.found) / n_negative
        # Both ends of a long step are kept, or the line would cut its corners.
        ends = travelled.searchsorted(np.linspace(0, 2, 2 * CURVE_STEPS))
        kept: Array = np.unique(np.concatenate([ends, ends - 1]).clip(0, len(travelled) - 1))
        found, flagged = self.found[kept], self.flagged[kept]
        precisions = found / np.maximum(flagged, 1)
        precisions[0] = precisions[1]
        false_alarms = (flagged - found) / n_negative
        return Curves(flagged / self.count, found / self.n_positive, false_alarms, precisions)


def _roundest(below: float, above: float) -> float:
    """The shortest decimal that is more than the one, and no more than the other."""
    candidates = (round((below + above) / 2, digits) for digits in range(1, DECIMALS + 2))
    return next(each for each in candidates if below < each <= above)
