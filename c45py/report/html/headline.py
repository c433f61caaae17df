"""The one figure that a reader should take away, and what guessing would have scored."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Singles
from c45py.evaluate.assessment import Assessment
from c45py.evaluate.experiment import Experiment
from c45py.evaluate.holdout import Holdout
from c45py.evaluate.measures import best_single_class
from c45py.report.html.charts import loss


class Headline(NamedTuple):
    """`loss` and `baseline` are mean costs if `by_cost`, and otherwise percentages of errors."""

    n_cases: int
    error_percent: float
    by_cost: bool
    loss: float
    standard_error: float | None
    baseline_class: str  # the best single answer for the same cases
    baseline: float  # of always giving that class


def headline(experiment: Experiment) -> Headline:
    result, cases, spread = experiment.result, experiment.cases, None
    if isinstance(result, Holdout):
        evaluation = result.on_training
        if experiment.test and result.on_test and result.on_test.n_cases:  # -S may leave none
            cases, evaluation = experiment.test, result.on_test
        percent, cost = evaluation.rate(100 * evaluation.score.errors), evaluation.score.mean_cost
    else:
        mean, error = result.summary.mean, result.summary.standard_error
        percent, cost = mean.error_percent, mean.mean_cost
        spread = loss(error.error_percent, error.mean_cost)
    classes = cases.schema.classes
    counts = np.bincount(cases.labels, minlength=len(classes))
    return _headline(counts, classes, cases.costs, percent, cost)._replace(standard_error=spread)


def headline_of(assessment: Assessment, classes: Sequence[str], costs: Singles | None) -> Headline:
    values, counts = assessment.measured.values, assessment.confusion.sum(axis=1)
    return _headline(counts, classes, costs, 100 * (values["error_rate"] or 0), values["mean_cost"])


def _headline(
    counts: Array, classes: Sequence[str], costs: Singles | None, percent: float, cost: float | None
) -> Headline:
    (guess, guess_cost), total = best_single_class(counts, costs), int(counts.sum())
    baseline = loss(100 * float(total - counts[guess]) / total, guess_cost)
    return Headline(
        total, percent, cost is not None, loss(percent, cost), None, classes[guess], baseline
    )
