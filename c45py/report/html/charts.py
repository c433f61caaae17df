"""What the charts show. The templates turn it into SVG."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from c45py.data.schema import Schema
from c45py.data.values import spell_value
from c45py.evaluate.cross_validation import Summary
from c45py.evaluate.scoring import Evaluation, Score
from c45py.evaluate.size_ladder import SizeLadder
from c45py.models.fuzzy import Peaks, set_names

MOST_INTERVALS = 5


class Axis(NamedTuple):
    ticks: list[float]

    def place(self, value: float) -> float:
        """From 0 at the first tick to 1 at the last, and no further."""
        low, high = self.ticks[0], self.ticks[-1]
        return round(min(1, max(0, (value - low) / (high - low))), 4)


def axis_over(low: float, high: float) -> Axis:
    """Round ticks that span two figures."""
    if high - low < 1e-6:
        low, high = (low - 1, low) if low >= 1 else (low, low + 1)
    least = (high - low) / MOST_INTERVALS
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return Axis([round(step * count, 9) for count in range(first, last + 1)])


def loss(error_percent: float, mean_cost: float | None) -> float:
    """What a classifier is judged by: under costs it makes more errors on purpose."""
    return error_percent if mean_cost is None else mean_cost


class Series(NamedTuple):
    name: str
    percents: list[float]
    costs: list[float | None]
    overall: float  # a loss, drawn as a level line

    @property
    def losses(self) -> list[float]:
        return list(map(loss, self.percents, self.costs, strict=True))


class ErrorChart(NamedTuple):
    positions: Sequence[int]
    sizes: Sequence[float | None]
    series: list[Series]

    @property
    def by_cost(self) -> bool:
        return self.series[0].costs[0] is not None

    @property
    def axis(self) -> Axis:
        return axis_over(0, max(max(each.overall, *each.losses) for each in self.series))


def trial_chart(evaluations: Mapping[str, Evaluation]) -> ErrorChart | None:
    trials = evaluations["training"].trials
    series = [_series(name, each, each.trials) for name, each in evaluations.items()]
    return ErrorChart(range(len(trials)), [t.size for t in trials], series) if trials else None


def band_chart(evaluations: Mapping[str, Evaluation]) -> ErrorChart | None:
    """The last band is the whole ruleset."""
    training = evaluations["training"]
    if training.bands is None:
        return None
    series = [_series(name, e, [*(e.bands or ()), e.score]) for name, e in evaluations.items()]
    return ErrorChart([band.size or 0 for band in (*training.bands, training.score)], (), series)


def summary_chart(summary: Summary) -> ErrorChart:
    sizes, percents, costs = map(list, zip(*summary.rows, strict=True))
    overall = loss(summary.mean.error_percent, summary.mean.mean_cost)
    series = Series("held-out", percents, costs, overall)
    return ErrorChart(range(1, len(percents) + 1), sizes, [series])


def size_charts(ladder: SizeLadder) -> dict[str, ErrorChart]:
    """By title. A Brier score is a mean cost, of probabilities, and is drawn as one."""
    rows = [rung.measured.values for rung in ladder.rungs]
    baseline, limits = ladder.rungs[0].measured.baseline, [rung.limit for rung in ladder.rungs]
    guessing, *percents = (100 * (row["error_rate"] or 0) for row in (baseline, *rows))

    def chart(cost: str) -> ErrorChart:
        name, level = "held-out" if ladder.n_folds else "test", loss(guessing, baseline[cost])
        return ErrorChart(limits, (), [Series(name, percents, [row[cost] for row in rows], level)])

    title = "Error" if baseline["mean_cost"] is None else "Mean cost"
    return {title: chart("mean_cost"), "Brier score": chart("brier")}


def _series(name: str, evaluation: Evaluation, scores: Sequence[Score]) -> Series:
    percents = [evaluation.rate(100 * score.errors) for score in scores]
    costs = [score.mean_cost for score in scores]
    overall = loss(evaluation.rate(100 * evaluation.score.errors), evaluation.score.mean_cost)
    return Series(name, percents, costs, overall)


class FuzzySet(NamedTuple):
    name: str
    peak: str
    place: float  # from 0 at the first peak to 1 at the last


def fuzzy_sets(
    by_trial: Iterable[Mapping[int, Peaks]], schema: Schema
) -> dict[str, list[FuzzySet]]:
    """By the name of the attribute. Boosting's trials share their sets."""
    drawn = {}
    for number, peaks in sorted({item for each in by_trial for item in each.items()}):
        words = (spell_value(schema, number, peak, approximate=True) for peak in peaks)
        places = map(Axis(list(peaks)).place, peaks)
        sets = map(FuzzySet, set_names(len(peaks)), words, places, strict=True)
        drawn[schema.attributes[number].name] = list(sets)
    return drawn
