"""The one error rate that a reader should take away, and what guessing would have scored."""

from typing import NamedTuple

import numpy as np

from c45py.evaluate.experiment import Experiment
from c45py.evaluate.holdout import Holdout


class Headline(NamedTuple):
    n_cases: int
    error_percent: float
    standard_error: float | None
    mean_cost: float | None
    majority_class: str  # of the training cases
    baseline_percent: float  # of always giving that class
    baseline_cost: float | None


def headline(experiment: Experiment) -> Headline:
    result, costs = experiment.result, experiment.application.costs
    majority = int(np.bincount(experiment.cases.labels).argmax())
    if isinstance(result, Holdout):
        truth, evaluation = experiment.cases.labels, result.on_training
        if experiment.test and result.on_test and result.on_test.n_cases:  # -S may leave none
            truth, evaluation = experiment.test.labels, result.on_test
        percent, spread = evaluation.rate(100 * evaluation.score.errors), None
        mean_cost = evaluation.score.mean_cost
    else:
        truth, mean = experiment.cases.labels, result.summary.mean
        percent, spread = mean.error_percent, result.summary.standard_error.error_percent
        mean_cost = mean.mean_cost
    return Headline(
        len(truth),
        percent,
        spread,
        mean_cost,
        experiment.application.schema.classes[majority],
        100 * int(np.count_nonzero(truth != majority)) / len(truth),
        None if costs is None else float(costs[majority, truth].mean(dtype=float)),
    )
