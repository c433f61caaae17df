"""Cross-validation. The folds are independent jobs over one encoding of the cases."""

__lazy_modules__ = [
    "c45py.data.splits",
    "c45py.evaluate.answers",
    "c45py.evaluate.assessment",
    "c45py.evaluate.measures",
]

import math
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from c45py.arrays import Array
from c45py.data.dataset import View
from c45py.data.splits import c50_folds
from c45py.evaluate.answers import answers_of, joined
from c45py.evaluate.assessment import assess
from c45py.evaluate.measures import mean_of
from c45py.evaluate.scoring import Evaluation, evaluate
from c45py.evaluate.student import critical_value
from c45py.select.selection import Fit, Pipeline, fit
from c45py.workers import Workers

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


class CrossValidation(NamedTuple):
    folds: tuple[Fold, ...]
    reduced: bool  # whether more folds were asked for than there are cases
    summary: Summary
    confusion: Array
    assessment: Assessment | None  # of the folds' held-out cases together

    @property
    def kept(self) -> dict[int, int]:
        """In how many folds a selector kept each attribute, the most often kept first."""
        counts = Counter(a for fit, _ in self.folds if fit.selection for a in fit.selection.kept)
        return _commonest_first(counts)


class Repeats(NamedTuple):
    """The rows are the repeats' means or, if there is only one repeat, its folds."""

    n_repeats: int
    unit: str
    summary: Summary  # its standard errors allow for the overlap of the training cases
    interval: tuple[float, float]  # of the percentage of errors, with 95% confidence
    n_folds: int  # in all
    kept: dict[int, int]
    measured: Measured | None  # the mean over the repeats


def cross_validate(
    view: View,
    pipeline: Pipeline,
    n_folds: int,
    seed: int,
    workers: Workers,
    positive: Positive | None = None,
    stage: str = "Folds",
) -> CrossValidation:
    """Given a `positive` class, it also assesses the classifiers."""
    count = min(n_folds, view.n_groups)
    fold_of = c50_folds(view.labels, count, seed, view.groups)

    def run(number: int, threads: Workers) -> tuple[Fold, Answers | None]:
        fitted = fit(view.take(fold_of != number), pipeline, threads)
        classifier, held_out = fitted.training.classifier, view.take(fold_of == number)
        answers = answers_of(classifier, held_out, threads) if positive else None
        return Fold(fitted, evaluate(classifier, held_out, threads)), answers

    folds, answers = zip(*workers.share(run, range(count), stage), strict=True)
    rows = [
        Figures(
            each.score.size or None, 100 * each.score.errors / each.n_cases, each.score.mean_cost
        )
        for _, each in folds
    ]
    confusion = sum(
        (fold.evaluation.confusion for fold in folds[1:]), folds[0].evaluation.confusion
    )
    assessment = assess(joined(answers), positive, workers) if positive else None
    return CrossValidation(folds, count < n_folds, summarise(rows), confusion, assessment)


def repeat(
    view: View,
    pipeline: Pipeline,
    n_folds: int,
    seed: int,
    count: int,
    workers: Workers,
    positive: Positive | None = None,
) -> Repeats:
    means, measured, rows, kept = [], [], list[Figures](), Counter[int]()
    for number in range(count):
        stage = f"Repeat {number + 1} of {count}"
        last = cross_validate(view, pipeline, n_folds, seed + number, workers, positive, stage)
        measured += [last.assessment.measured] if last.assessment else []
        means.append(last.summary.mean)
        rows += last.summary.rows
        kept.update(last.kept)
    summary = summarise(means) if count > 1 else last.summary
    # Repeats reuse the same cases, so their spread says little (Nadeau and Bengio, 2003).
    factor = math.sqrt(1 + len(rows) / (len(last.folds) - 1))
    size, percent, cost = summarise(rows).standard_error
    errors = Figures(size and factor * size, factor * percent, cost and factor * cost)
    mean = summary.mean.error_percent
    margin = critical_value(0.05, len(rows) - 1) * errors.error_percent
    return Repeats(
        count,
        last.folds[0].evaluation.unit,
        summary._replace(standard_error=errors),
        (max(0, mean - margin), min(100, mean + margin)),
        len(rows),
        _commonest_first(kept),
        mean_of(measured) if measured else None,
    )


def _commonest_first(counts: Counter[int]) -> dict[int, int]:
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
