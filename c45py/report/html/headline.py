"""The one figure that a reader should take away, and what guessing would have scored."""

from typing import NamedTuple

import numpy as np

from c45py.evaluate.experiment import Experiment
from c45py.evaluate.holdout import Holdout
from c45py.report.html.charts import loss


class Headline(NamedTuple):
    """`loss` and `baseline` are mean costs if `by_cost`, and otherwise percentages of errors."""

    n_cases: int
    error_percent: float
    by_cost: bool
    loss: float
    standard_error: float | None
    baseline_class: str  # the best single answer for the training cases
    baseline: float  # of always giving that class


def headline(experiment: Experiment) -> Headline:
    result, application = experiment.result, experiment.application
    truth, costs, spread = experiment.cases.labels, application.costs, None
    counts = np.bincount(truth, minlength=len(application.schema.classes))
    guess = int(counts.argmax() if costs is None else (costs @ counts).argmin())
    if isinstance(result, Holdout):
        evaluation = result.on_training
        if experiment.test and result.on_test and result.on_test.n_cases:  # -S may leave none
            truth, evaluation = experiment.test.labels, result.on_test
        percent, cost = evaluation.rate(100 * evaluation.score.errors), evaluation.score.mean_cost
    else:
        mean, error = result.summary.mean, result.summary.standard_error
        percent, cost = mean.error_percent, mean.mean_cost
        spread = loss(error.error_percent, error.mean_cost)
    losses = 100 * (truth != guess) if costs is None else costs[guess, truth]
    return Headline(
        len(truth),
        percent,
        costs is not None,
        loss(percent, cost),
        spread,
        application.schema.classes[guess],
        float(losses.mean(dtype=float)),
    )
