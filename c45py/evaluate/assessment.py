"""All that some cases say of a classifier: measures, intervals and tables."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from c45py.arrays import Array
from c45py.evaluate.answers import Answers
from c45py.evaluate.curves import Curves, Cutoff, Gain, Ranked
from c45py.evaluate.intervals import Estimate, Sampling, Statistic
from c45py.evaluate.measure_names import MEASURES
from c45py.evaluate.measures import Measured, Measuring, Positive
from c45py.evaluate.reliability import Bin, calibration_bins
from c45py.workers import Workers

type Estimates = dict[str, Estimate | None]  # by the names of MEASURES


class Difference(NamedTuple):
    """A classifier's measures less another's, on the same cases."""

    estimates: Estimates
    judged_by: str  # the measure
    verdict: int  # 1 for significantly better, -1 for worse, otherwise 0


class Assessment(NamedTuple):
    n_cases: int
    n_groups: int | None
    measured: Measured
    estimates: Estimates
    confusion: Array
    by_class: dict[str, list[Estimate | None]]  # precision, recall and F1
    gains: list[Gain]
    calibration: list[Bin]  # of the positive class; if averaged, of each predicted class
    cutoffs: list[Cutoff]  # only for two classes
    curves: Curves | None


def assess(
    answers: Answers, positive: Positive | None = None, workers: Workers | None = None
) -> Assessment:
    return next(assess_together([answers], positive, workers))[0]


def assess_together(
    several: Sequence[Answers], positive: Positive | None = None, workers: Workers | None = None
) -> Iterator[tuple[Assessment, Difference | None]]:
    """Answers to the same cases. All but the first come with their difference from it."""
    sampling, first = Sampling(len(several[0].truth), several[0].groups), None
    for answers in several:
        measuring = Measuring(answers, positive, workers)
        difference = _difference(first, measuring.statistics, sampling) if first else None
        first = first or measuring.statistics
        yield _assessment(measuring, sampling), difference


def _assessment(measuring: Measuring, sampling: Sampling) -> Assessment:
    answers, (label, is_averaged, _) = measuring.answers, measuring.positive
    is_positive = answers.truth == label
    ranked, cutoffs = Ranked(measuring.scores, is_positive), []
    if answers.table.n_classes == 2:
        costs, other = answers.costs, 1 - label
        pair = None if costs is None else (float(costs[label, other]), float(costs[other, label]))
        cutoffs = ranked.cutoffs(pair)
    forecasts = measuring.scores, is_positive
    if is_averaged:
        forecasts = measuring.confidences, answers.truth == answers.predicted
    return Assessment(
        sampling.n_cases,
        None if answers.groups is None else sampling.n_units,
        measuring.measured,
        {
            name: each and sampling.estimate(each, MEASURES[name].least, MEASURES[name].most)
            for name, each in measuring.statistics.items()
        },
        measuring.classes.confusion,
        measuring.classes.by_class(sampling),
        ranked.gains(),
        calibration_bins(*forecasts, sampling),
        cutoffs,
        ranked.curves(),
    )


def _difference(
    first: dict[str, Statistic | None], second: dict[str, Statistic | None], sampling: Sampling
) -> Difference:
    pairs = {name: (first[name], second[name]) for name in MEASURES}
    estimates = {
        name: sampling.difference(a, b, MEASURES[name].most - MEASURES[name].least)
        if a and b
        else None
        for name, (a, b) in pairs.items()
    }
    judged_by = "mean_cost" if estimates["mean_cost"] else "error_rate"
    loss = estimates[judged_by]
    assert loss
    return Difference(estimates, judged_by, (loss.high < 0) - (loss.low > 0))
