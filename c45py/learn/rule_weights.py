"""The weights from which a ruleset's probabilities come. They play no part in its vote."""

from collections.abc import Sequence

import numpy as np

from c45py._kernels.rules.rule_weights import RuleRegression
from c45py.learn.rule_pool import Pool, RuleCases
from c45py.models.calibration import ByClass
from c45py.workers import Workers

RIDGE = 0.5
LEAST_GAIN = 1e-4  # of log-likelihood for each case, in a sweep over the rules
MOST_SWEEPS = 30
DECIMALS = 4


def fit_rule_weights(
    pool: Pool, chosen: Sequence[int], training: RuleCases, workers: Workers
) -> tuple[dict[int, float], ByClass]:
    """The weight of each chosen rule of the pool, and the bias of each class."""
    rules = np.array(chosen, np.int32)
    rules = rules[np.lexsort((rules, pool.labels[rules]))]
    labels, n_classes = training.labels, len(training.class_factors)
    plain = training.weights / training.class_factors[labels]
    totals = np.bincount(labels, plain, n_classes).astype(float)
    log_priors = np.log((totals + 0.5) / (totals.sum() + n_classes / 2))

    def fit() -> tuple[list[float], ...]:
        regression = RuleRegression(
            pool.covers, rules, pool.labels[rules], labels, plain, n_classes
        )
        least_gain = LEAST_GAIN * totals.sum()
        fitted = regression.fit(totals, log_priors, RIDGE, least_gain, MOST_SWEEPS, workers.stop)
        return tuple(figures.round(DECIMALS).tolist() for figures in fitted)

    weights, biases = workers.for_cells(len(labels)).run(fit)
    return dict(zip(rules.tolist(), weights, strict=True)), tuple(biases)
