"""The calibration that every classifier gets, which needs no held-out cases."""

import numpy as np

from c45py.data.dataset import View
from c45py.learn.weights import Costs, initial_weights
from c45py.models.calibration import ByClass, significant, usual_spread
from c45py.models.classifier import Classifier, recalibrated
from c45py.models.ensemble import Ensemble
from c45py.models.probabilities import estimates_of
from c45py.workers import Workers

MATCHING_STEPS = 50


def with_usual_calibration(classifier: Classifier, view: View, workers: Workers) -> Classifier:
    is_boosted = isinstance(classifier, Ensemble)
    factors = classifier.calibration.class_factors
    return recalibrated(
        classifier,
        class_factors=factors and _matching_factors(classifier, view, workers),
        spread=usual_spread(len(view.rows), len(view.schema.classes)),
        costs=view.costs,
        decides=is_boosted and view.costs is not None,  # for the vote forgets the costs
    )


def _matching_factors(classifier: Classifier, view: View, workers: Workers) -> ByClass:
    """Those that make each class's mean probability its share of the training cases."""
    odds = estimates_of(classifier, view, workers)[1]
    odds **= classifier.calibration.power
    weights = initial_weights(view, Costs()).astype(float)
    totals = np.bincount(view.labels, weights, odds.shape[1])
    factors = np.array(classifier.calibration.class_factors)
    for _ in range(MATCHING_STEPS):
        expected = (weights / (odds @ factors)) @ odds * factors
        factors *= (totals + 0.5) / (expected + 0.5)
    return tuple(map(significant, factors / factors.max()))
