"""Fits a classifier's calibration to what others, built in the same way, say of new cases."""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from c45py._kernels.predict.calibration import Calibrator
from c45py.arrays import Doubles, Labels, Singles
from c45py.data.dataset import View
from c45py.data.duplicates import in_content_order
from c45py.data.splits import stratified_folds
from c45py.learn.calibrating import ShareMatcher, scaled
from c45py.learn.weights import Costs, initial_weights
from c45py.models.calibration import Calibration, significant
from c45py.models.classifier import Classifier, recalibrated
from c45py.models.probabilities import estimates_of
from c45py.workers import Workers

type Builder = Callable[[View, Workers], Classifier]

# Few cases get more folds, and repeats: up to so many cases, the folds and the repeats.
THOROUGH_FOLDS = ((1000, 10, 6), (5000, 5, 2))
ENOUGH_CASES, MOST_CELLS = 10_000, 250_000  # held out, for fitting two figures
SPREAD_MULTIPLES, MOST_SPREAD = np.array([1, 2, 4, 8, 16]), 0.5
MOST_MATCHED = 50  # classes; the work grows with their square
LOG_POWERS = (0, -1, 1, -2, -3)  # the search starts from the best of these


class _HeldOut(NamedTuple):
    calibration: Calibration
    estimates: Doubles
    predicted: Labels
    truth: Labels
    weights: Singles


def fitted_calibration(
    classifier: Classifier, view: View, build: Builder, thorough: bool, workers: Workers
) -> Classifier:
    """Unless it is `thorough`, the inner folds are few, and drawn from a sample."""
    n_classes = len(view.schema.classes)
    matcher = ShareMatcher(classifier, view, workers) if n_classes <= MOST_MATCHED else None
    view = in_content_order(view)
    if not thorough:
        view = view._replace(rows=view.rows[:: -(-len(view.rows) // ENOUGH_CASES)].copy())
    if view.n_groups < 2:
        return classifier
    folds = _held_out(view, build, thorough, workers)
    usual = classifier.calibration
    spreads = np.minimum(usual.spread * SPREAD_MULTIPLES, max(usual.spread, MOST_SPREAD))

    @cache
    def factors(log_power: float) -> Doubles:
        """A power alone would move each class's mean probability off its share."""
        even = np.ones(n_classes)
        return matcher.factors(_sharpened(usual, log_power, even)) if matcher else even

    @cache
    def losses(log_power: float) -> Doubles:
        each = (_losses(fold, log_power, factors(log_power), spreads) for fold in folds)
        return sum(each, 0 * spreads)

    def least_loss(log_power: float) -> float:
        return round(float(losses(log_power).min()), 6)  # so that rounding errors tie

    best: float = min(LOG_POWERS, key=least_loss)
    for step in (1 / 2, 1 / 4, 1 / 8):
        best = min((best, best - step, best + step), key=least_loss)
    sharpened = _sharpened(usual, best, factors(best))
    return recalibrated(
        classifier,
        power=sharpened.power,
        class_factors=sharpened.class_factors,
        spread=float(spreads[losses(best).round(6).argmin()]),
        decides=usual.decides or (classifier.kind == "naive-bayes" and usual.costs is not None),
    )


def _held_out(view: View, build: Builder, thorough: bool, workers: Workers) -> list[_HeldOut]:
    count, n_classes = len(view.rows), len(view.schema.classes)
    plans = (plan for most, *plan in THOROUGH_FOLDS if thorough and count < most)
    n_folds, repeats = next(plans, [5, 1])
    n_folds = min(n_folds, view.n_groups)
    dealt = stratified_folds(view.labels, n_folds, 0, repeats, view.groups)
    n_needed = min(n_folds, math.ceil(n_folds * ENOUGH_CASES / count))
    masks = [folds == fold for folds in dealt for fold in range(n_needed)]
    most_cases = max(1, MOST_CELLS // n_classes // len(masks))
    weights = initial_weights(view, Costs())

    def run(number: int, threads: Workers) -> _HeldOut:
        places = np.flatnonzero(masks[number])
        places = places[:: -(-len(places) // most_cases)]
        classifier, cases = build(view.take(~masks[number]), threads), view.take(places)
        predictions, estimates = estimates_of(classifier, cases, threads)
        return _HeldOut(
            classifier.calibration, estimates, predictions.labels, cases.labels, weights[places]
        )

    threads = workers if thorough else workers.for_cells(count * len(view.attributes))
    return threads.share(run, range(len(masks)), "Calibrating")


def _sharpened(calibration: Calibration, log_power: float, factors: Doubles) -> Calibration:
    power = math.exp(log_power)
    return calibration._replace(
        power=significant(calibration.power * power),
        class_factors=scaled(factors * np.power(calibration.class_factors or 1.0, power)),
    )


def _losses(fold: _HeldOut, log_power: float, factors: Doubles, spreads: Doubles) -> Doubles:
    """For each spread: the log loss of the probabilities, plus that of the confidences."""
    table, cases = fold.estimates.copy(), np.arange(len(fold.truth))
    calibration = _sharpened(fold.calibration, log_power, factors)._replace(spread=0.0)
    Calibrator(calibration, table.shape[1]).apply(table, fold.predicted)
    of_truth, confidences = (
        np.outer(1 - spreads, table[cases, labels]) + spreads[:, None] / table.shape[1]
        for labels in (fold.truth, fold.predicted)
    )
    of_outcome = np.where(fold.predicted == fold.truth, confidences, 1 - confidences)
    losses: Doubles = -np.log(np.maximum(of_truth * of_outcome, 1e-300)) @ fold.weights
    return losses
