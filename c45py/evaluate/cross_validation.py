"""Cross-validation. The folds are independent jobs over one encoding of the cases."""

__lazy_modules__ = [
    "c45py.data.splits",
    "c45py.evaluate.answers",
    "c45py.evaluate.assessment",
    "c45py.evaluate.measures",
]

import math
import operator
import threading
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import batched
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from c45py.arrays import Array
from c45py.data.dataset import View
from c45py.data.splits import c50_folds
from c45py.errors import counted
from c45py.evaluate.answers import answers_of, joined
from c45py.evaluate.assessment import assess
from c45py.evaluate.measures import mean_of, measure
from c45py.evaluate.scoring import Evaluation, evaluate
from c45py.evaluate.student import critical_value
from c45py.select.parameters import Pipeline
from c45py.select.selection import Fit, fit
from c45py.workers import Jobs, Workers

if TYPE_CHECKING:
    from c45py.evaluate.answers import Answers
    from c45py.evaluate.assessment import Assessment
    from c45py.evaluate.measures import Measured, Positive


class Figures(NamedTuple):
    size: float | None
    error_percent: float
    mean_cost: float | None


class Summary(NamedTuple):
    rows: tuple[Figures, ...]
    mean: Figures
    standard_error: Figures


class Fold(NamedTuple):
    fit: Fit
    evaluation: Evaluation

    @property
    def figures(self) -> Figures:
        size, errors, mean_cost = self.evaluation.score
        return Figures(size or None, 100 * errors / self.evaluation.n_cases, mean_cost)

    @property
    def kept(self) -> tuple[int, ...]:
        return self.fit.selection.kept if self.fit.selection else ()


class CrossValidation(NamedTuple):
    folds: tuple[Fold, ...]
    reduced_to: str  # "cases" or "groups", if more folds were asked for than there are of those
    summary: Summary
    confusion: Array
    assessment: Assessment | None  # of the folds' held-out cases together

    @property
    def kept(self) -> dict[int, int]:
        """In how many folds a selector kept each attribute, the most often kept first."""
        return _commonest_kept(self.folds)


class Repeats(NamedTuple):
    """The rows are the repeats' means or, if there is only one repeat, its folds."""

    n_repeats: int
    unit: str
    summary: Summary  # its standard errors allow for the overlap of the training cases
    interval: tuple[float, float]  # of the percentage of errors, with 95% confidence
    n_folds: int  # in all
    kept: dict[int, int]
    measured: Measured | None  # the mean over the repeats


class _Brief(NamedTuple):
    """All that a repeat reports of a fold."""

    figures: Figures
    unit: str
    kept: tuple[int, ...]


class _Folding:
    """Runs a fold by its number, which counts on from one repeat to the next."""

    def __init__(
        self, view: View, pipeline: Pipeline, n_folds: int, seed: int, with_answers: bool
    ) -> None:
        self.view, self.pipeline, self.seed, self.with_answers = view, pipeline, seed, with_answers
        self.n_folds = min(n_folds, view.n_groups)
        self._latest: tuple[int, Array] | None = None  # a repeat, and each case's fold in it

    def in_full(self, number: int, workers: Workers) -> tuple[Fold, Answers | None]:
        is_held_out = self._fold_of(number // self.n_folds) == number % self.n_folds
        fitted = fit(self.view.take(~is_held_out), self.pipeline, workers)
        classifier, held_out = fitted.training.classifier, self.view.take(is_held_out)
        answers = answers_of(classifier, held_out, workers) if self.with_answers else None
        return Fold(fitted, evaluate(classifier, held_out, workers)), answers

    def in_brief(self, number: int, workers: Workers) -> tuple[_Brief, Answers | None]:
        fold, answers = self.in_full(number, workers)
        return _Brief(fold.figures, fold.evaluation.unit, fold.kept), answers

    def _fold_of(self, repeat: int) -> Array:
        latest, view = self._latest, self.view
        if not latest or latest[0] != repeat:
            folds = c50_folds(view.labels, self.n_folds, self.seed + repeat, view.groups)
            self._latest = latest = repeat, folds
        return latest[1]


def cross_validate(
    view: View,
    pipeline: Pipeline,
    n_folds: int,
    seed: int,
    workers: Workers,
    positive: Positive | None = None,
) -> CrossValidation:
    """Given a `positive` class, it also assesses the classifiers."""
    folding = _Folding(view, pipeline, n_folds, seed, bool(positive))
    results = workers.execute_all("Folds", folding.n_folds, folding.in_full)
    folds, answers = zip(*results, strict=True)
    confusion = reduce(operator.iadd, (fold.evaluation.confusion for fold in folds))
    assessment = assess(joined(answers), positive, workers) if positive else None
    summary = summarise([fold.figures for fold in folds])
    limit = "cases" if view.groups is None else "groups"
    return CrossValidation(folds, limit * (len(folds) < n_folds), summary, confusion, assessment)


def _run_repeats(
    folding: _Folding, count: int, workers: Workers, positive: Positive | None
) -> tuple[list[_Brief], list[Measured]]:
    """A repeat is measured when its last fold ends, so only unfinished ones hold their answers."""
    briefs: dict[int, _Brief] = {}
    measured: dict[int, Measured] = {}
    unfinished: dict[int, dict[int, Answers]] = {}
    lock = threading.Lock()

    def receive(number: int, result: tuple[_Brief, Answers | None], threads: Workers) -> None:
        briefs[number], answers = result
        if not answers:
            return
        repeat = number // folding.n_folds
        with lock:
            arrived = unfinished.setdefault(repeat, {})
            arrived[number] = answers
            if len(arrived) < folding.n_folds:
                return
            del unfinished[repeat]
        measured[repeat] = measure(joined(_in_order(arrived)), positive, threads)

    stage = f"Folds of {counted(count, 'repeat')}"
    workers.execute(Jobs(stage, count * folding.n_folds, folding.in_brief, receive))
    return _in_order(briefs), _in_order(measured)


def _in_order[Result](by_number: dict[int, Result]) -> list[Result]:
    return [by_number[number] for number in sorted(by_number)]


def repeat(
    view: View,
    pipeline: Pipeline,
    n_folds: int,
    seed: int,
    count: int,
    workers: Workers,
    positive: Positive | None = None,
) -> Repeats:
    folding = _Folding(view, pipeline, n_folds, seed, bool(positive))
    folds, measured = _run_repeats(folding, count, workers, positive)
    rows = [fold.figures for fold in folds]
    means = [summarise(each).mean for each in batched(rows, folding.n_folds, strict=True)]
    summary = summarise(means if count > 1 else rows)
    # Repeats reuse the same cases, so their spread says little (Nadeau and Bengio, 2003).
    factor = math.sqrt(1 + len(rows) / (folding.n_folds - 1))
    size, percent, cost = summarise(rows).standard_error
    errors = Figures(size and factor * size, factor * percent, cost and factor * cost)
    mean = summary.mean.error_percent
    margin = critical_value(0.05, len(rows) - 1) * errors.error_percent
    return Repeats(
        count,
        folds[-folding.n_folds].unit,
        summary._replace(standard_error=errors),
        (max(0, mean - margin), min(100, mean + margin)),
        len(rows),
        _commonest_kept(folds),
        mean_of(measured) if measured else None,
    )


def _commonest_kept(folds: Sequence[Fold | _Brief]) -> dict[int, int]:
    counts = Counter(attribute for fold in folds for attribute in fold.kept)
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def summarise(rows: Sequence[Figures]) -> Summary:
    """A figure that any row lacks is left out of them all."""
    if any(row.size is None for row in rows):
        rows = [row._replace(size=None) for row in rows]
    sizes, errors, costs = (_mean_and_error(column) for column in zip(*rows, strict=True))
    assert errors[0] is not None and errors[1] is not None
    return Summary(
        tuple(rows), Figures(sizes[0], errors[0], costs[0]), Figures(sizes[1], errors[1], costs[1])
    )


def _mean_and_error(values: Sequence[float | None]) -> tuple[float | None, float | None]:
    if None in values:
        return None, None
    array = np.array(values, np.float32)  # the precision that decides C5.0's last printed digit
    mean = array.cumsum()[-1] / np.float32(len(array))
    return float(mean), float(array.std(dtype=np.float64, ddof=1)) / math.sqrt(len(array))
