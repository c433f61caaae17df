"""Compares ways of building a model, over shared random splits."""

import math
from collections import ChainMap
from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np

from c45py.arrays import Doubles, Mask
from c45py.data.dataset import View
from c45py.data.splits import random_subsets
from c45py.evaluate.answers import answers_of
from c45py.evaluate.entries import (
    COMPARABLE_UNITS,
    Built,
    Entry,
    build_each,
    in_batches,
    total_size,
)
from c45py.evaluate.measures import Measured, Positive, mean_of, measure, positive_for
from c45py.evaluate.scoring import evaluate
from c45py.evaluate.student import SIGNIFICANCE, critical_value, two_sided_p
from c45py.io.application import Application
from c45py.workers import Workers

NEGLIGIBLE = 1e-12  # a difference that only rounding made


class Test(NamedTuple):
    """A two-sided t-test of the differences in accuracy or, under costs, in mean cost."""

    t: float | None  # none if the differences are all alike
    p: float
    verdict: int  # 1 for significantly better, -1 for worse, otherwise 0


class Outcome(NamedTuple):
    """The means over the runs of one entry on one stem."""

    stem: str
    n_training: int
    learner: str
    selector: str
    accuracy: float
    deviation: float
    mean_cost: float | None
    cost_deviation: float | None
    attributes: float
    size: float
    seconds: float
    best: bool  # of the stem, perhaps jointly
    paired: Test | None  # against no selection
    corrected: Test | None  # for the overlap of the splits (Nadeau and Bengio, 2003)
    against_best: Test | None  # corrected too
    measured: Measured | None
    classes: tuple[str, ...]
    name: str
    options: str | None
    unit: str  # of the size
    excess: float  # the error rate or, under costs, the mean cost, less that of the best
    excess_margin: float  # half the width of its 95% interval, corrected as the test is
    smallest: bool = False  # of those that the test cannot tell from the best

    @property
    def has_comparable_size(self) -> bool:
        return self.unit in COMPARABLE_UNITS


class _Run(NamedTuple):
    """One entry on one split."""

    figures: tuple[float, ...]
    unit: str
    measured: Measured | None


class _Trials(NamedTuple):
    """Each batch of entries on each split is a job."""

    view: View
    splits: Mask  # the training cases of each
    batches: list[list[Entry]]
    positive: Positive | None  # if there are to be measures

    def run(self, number: int, workers: Workers) -> dict[Entry, _Run]:
        split, batch = divmod(number, len(self.batches))
        chosen, entries = self.splits[split], self.batches[batch]
        training, test = self.view.take(chosen), self.view.take(~chosen)
        runs = (
            self._tested(each, test, workers) for each in build_each(entries, training, workers)
        )
        return dict(zip(entries, runs, strict=True))

    def _tested(self, built: Built, test: View, workers: Workers) -> _Run:
        classifier, n_kept, seconds = built
        score, measured = evaluate(classifier, test, workers).score, None
        if self.positive:
            measured = measure(answers_of(classifier, test, workers), self.positive, workers)
        accuracy, (size, unit) = 1 - score.errors / len(test.rows), total_size(classifier)
        return _Run((accuracy, score.mean_cost or 0, n_kept, size, seconds), unit, measured)


def compare(
    application: Application,
    n_training: int,
    entries: Sequence[Entry],
    runs: int,
    seed: int,
    workers: Workers,
    measures: bool = False,
) -> list[Outcome]:
    view = application.data.view()
    splits = random_subsets(len(view.rows), n_training, seed, runs, view.groups)
    batches = in_batches(entries)
    trials = _Trials(view, splits, batches, positive_for(view, view) if measures else None)
    done = workers.execute_all(application.stem, runs * len(batches), trials.run, n_alike=runs)
    by_split = [ChainMap(*each) for each in batched(done, len(batches), strict=True)]
    by_run = [[results[entry] for entry in entries] for results in by_split]
    figures = np.array([[each.figures for each in results] for results in by_run])
    accuracies, costs, kept, sizes, seconds = figures.T  # each by entry, then by run
    by_cost = view.costs is not None
    merits = -costs if by_cost else accuracies
    best = merits[merits.mean(axis=1).argmax()]
    overlap = (len(view.rows) - n_training) / n_training
    rows = {entry: row for row, entry in enumerate(entries)}
    outcomes = []
    for row, entry in enumerate(entries):
        (learner, selector), excesses = entry.pipeline, best - merits[row]
        gains = merits[row] - merits[rows[entry.unselected]] if entry.unselected else None
        is_best = bool(excesses.mean() < NEGLIGIBLE)
        cost, cost_deviation = _mean_and_deviation(costs[row])
        measured = [each for results in by_run if (each := results[row].measured)]
        outcomes.append(
            Outcome(
                application.stem,
                n_training,
                "baseline" if entry.is_baseline else learner.name,
                selector.name if selector else "none",
                *_mean_and_deviation(accuracies[row]),
                cost if by_cost else None,
                cost_deviation if by_cost else None,
                float(kept[row].mean()),
                float(sizes[row].mean()),
                float(seconds[row].mean()),
                is_best,
                None if gains is None else t_test(gains, 0),
                None if gains is None else t_test(gains, overlap),
                None if is_best else t_test(-excesses, overlap),
                mean_of(measured) if measures else None,
                view.schema.classes,
                entry.name,
                entry.options,
                by_run[0][row].unit,
                0.0 if is_best else float(excesses.mean()),
                0.0 if is_best else _margin(excesses, overlap),
            )
        )
    return _with_smallest(outcomes)


def _with_smallest(outcomes: list[Outcome]) -> list[Outcome]:
    close = [
        each
        for each in outcomes
        if each.has_comparable_size and not (each.against_best and each.against_best.verdict)
    ]
    # An empty ruleset is no simpler than a lone leaf.
    smallest = min(close, key=lambda each: (max(1, each.size), each.excess), default=None)
    return [each._replace(smallest=each is smallest) for each in outcomes]


def _mean_and_deviation(values: Doubles) -> tuple[float, float]:
    return float(values.mean()), float(values.std(ddof=1))


def _standard_error(differences: Doubles, overlap: float) -> float:
    return float(differences.std(ddof=1)) * math.sqrt(1 / len(differences) + overlap)


def _margin(differences: Doubles, overlap: float) -> float:
    t = critical_value(SIGNIFICANCE, len(differences) - 1)
    return t * _standard_error(differences, overlap)


def t_test(differences: Doubles, overlap: float) -> Test:
    mean, deviation = _mean_and_deviation(differences)
    t, p = None, float(abs(mean) < NEGLIGIBLE)
    if deviation > NEGLIGIBLE:
        t = mean / _standard_error(differences, overlap)
        p = two_sided_p(t, len(differences) - 1)
    return Test(t, p, int(math.copysign(1, mean)) if p < SIGNIFICANCE else 0)
