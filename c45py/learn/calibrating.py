"""The calibration that every classifier gets, which needs no held-out cases."""

import operator
from functools import reduce

import numpy as np

from c45py._kernels.predict.calibration import Calibrator
from c45py.arrays import Doubles
from c45py.data.dataset import View
from c45py.data.duplicates import content_order
from c45py.learn.weights import Costs, initial_weights
from c45py.models.calibration import ByClass, Calibration, significant, usual_spread
from c45py.models.classifier import Classifier, recalibrated
from c45py.models.ensemble import Ensemble, members_of
from c45py.models.probabilities import estimates_of
from c45py.workers import Workers

MATCHING_STEPS, MATCHED = 50, 1e-4
ENOUGH_CASES, ENOUGH_OF_A_CLASS = 6000, 200
STANDARD_ERRORS = 0.5  # of a share; few cases are easily matched by wild factors
FEW_CLASSES = 8  # with more, matching would be a tenth of the run


def with_usual_calibration(classifier: Classifier, view: View, workers: Workers) -> Classifier:
    """Sharpening a boosted estimate, and weighting the cases, would each bias its mean."""
    is_boosted, n_classes = isinstance(classifier, Ensemble), len(view.schema.classes)
    factors = classifier.calibration.class_factors
    is_weighted = view.schema.case_weight is not None
    if factors or (is_boosted and (is_weighted or n_classes <= FEW_CLASSES)):
        matcher = ShareMatcher(classifier, view, workers)
        errors = 0 if factors else STANDARD_ERRORS  # those from costs are only a first guess
        factors = scaled(matcher.factors(classifier.calibration, errors) * (factors or 1.0))
    return recalibrated(
        classifier,
        class_factors=factors,
        spread=usual_spread(len(view.rows), n_classes),
        costs=view.costs,
        decides=is_boosted and view.costs is not None,  # for the vote forgets the costs
    )


class ShareMatcher:
    """Finds the factors that make each class's mean probability its share of the training cases.

    A mean owes little to overfitting, so these cases serve, and none need be held out.
    """

    def __init__(self, classifier: Classifier, view: View, workers: Workers) -> None:
        workers = workers.for_cells(len(view.rows) * len(view.attributes))
        sample, self._weights = _sample(view, workers)
        self._totals = np.bincount(sample.labels, self._weights, len(view.schema.classes))
        by_member = workers.stream(
            lambda member, alone: estimates_of(member, sample, alone)[1],
            members_of(classifier),
            workers.count,
        )
        self._estimates = reduce(operator.iadd, by_member)

    def factors(self, calibration: Calibration, errors: float = STANDARD_ERRORS) -> Doubles:
        """To multiply into those that it has. A mean may stay so many standard errors away."""
        odds, factors = self._estimates.copy(), np.ones(len(self._totals))
        Calibrator(calibration._replace(spread=0.0), len(factors)).apply(odds, None)
        leeway = errors * np.sqrt(self._totals * (1 - self._totals / self._totals.sum()))
        wanted = (self._weights @ odds).clip(self._totals - leeway, self._totals + leeway)
        for _ in range(MATCHING_STEPS):
            expected = (self._weights / (odds @ factors)) @ odds * factors
            changes = (wanted + 0.5) / (expected + 0.5)
            if np.ptp(changes) < MATCHED:
                break
            factors *= changes
        return factors


def _sample(view: View, workers: Workers) -> tuple[View, Doubles]:
    """Enough cases of each class, whatever the order of the rows, weighted to stand for all."""
    weights = initial_weights(view, Costs()).astype(float)
    labels, n_classes = view.labels, len(view.schema.classes)
    counts = np.bincount(labels, minlength=n_classes)
    steps = np.maximum(1, counts // max(ENOUGH_OF_A_CLASS, ENOUGH_CASES // n_classes))
    if steps.max() == 1:
        return view, weights
    order = content_order(view, workers)
    by_class = np.split(order[labels[order].argsort(kind="stable")], counts.cumsum()[:-1])
    places = np.sort(np.concat([part[::step] for part, step in zip(by_class, steps, strict=True)]))
    totals, taken = (
        np.bincount(labels[at], weights[at], n_classes) for at in (slice(None), places)
    )
    return view.take(places), weights[places] * (totals / taken.clip(1e-300))[labels[places]]


def scaled(factors: Doubles) -> ByClass:
    return tuple(map(significant, factors / factors.max()))
