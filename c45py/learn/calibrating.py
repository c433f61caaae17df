"""The calibration that every classifier gets, which needs no held-out cases."""

import operator
from functools import reduce

import numpy as np

from c45py.arrays import Doubles, Labels, Singles
from c45py.data.dataset import View
from c45py.data.duplicates import content_order
from c45py.learn.weights import Costs, initial_weights
from c45py.models.calibration import ByClass, significant, usual_spread
from c45py.models.classifier import Classifier, recalibrated
from c45py.models.ensemble import Ensemble, members_of
from c45py.models.probabilities import estimates_of
from c45py.workers import Workers

MATCHING_STEPS, MATCHED = 50, 1e-4
ENOUGH_CASES, ENOUGH_OF_A_CLASS = 6000, 200
FEW_CLASSES = 8  # with more, matching would be a tenth of the run


def with_usual_calibration(classifier: Classifier, view: View, workers: Workers) -> Classifier:
    """Sharpening a boosted estimate, and weighting the cases, would each bias its mean."""
    is_boosted, n_classes = isinstance(classifier, Ensemble), len(view.schema.classes)
    factors = classifier.calibration.class_factors
    is_weighted = view.schema.case_weight is not None
    if factors or (is_boosted and (is_weighted or n_classes <= FEW_CLASSES)):
        workers = workers.for_cells(len(view.rows) * len(view.attributes))
        sample, weights = _sample(view, workers)
        by_member = workers.stream(
            lambda member, alone: estimates_of(member, sample, alone)[1],
            members_of(classifier),
            workers.count,
        )
        odds = reduce(operator.iadd, by_member) ** classifier.calibration.power
        factors = scaled(matching_factors(odds, sample.labels, weights, factors))
    return recalibrated(
        classifier,
        class_factors=factors,
        spread=usual_spread(len(view.rows), n_classes),
        costs=view.costs,
        decides=is_boosted and view.costs is not None,  # for the vote forgets the costs
    )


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


def matching_factors(
    odds: Doubles, labels: Labels, weights: Singles | Doubles, start: ByClass | None = None
) -> Doubles:
    """Those that make each class's mean probability its share of these cases."""
    totals = np.bincount(labels, weights, odds.shape[1])
    factors = np.array(start or np.ones(len(totals)))
    for _ in range(MATCHING_STEPS):
        expected = (weights / (odds @ factors)) @ odds * factors
        changes = (totals + 0.5) / (expected + 0.5)
        if np.ptp(changes) < MATCHED:
            break
        factors *= changes
    return factors


def scaled(factors: Doubles) -> ByClass:
    return tuple(map(significant, factors / factors.max()))
