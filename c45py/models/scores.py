"""Predictions from a score for every class."""

from collections.abc import Callable

import numpy as np

from c45py._kernels.predict.bayes import decide
from c45py._kernels.predict.calibration import Calibrator
from c45py.arrays import Doubles, Labels, Singles
from c45py.data.dataset import View
from c45py.models.calibration import Calibration
from c45py.models.classifier import Predictions, normalised
from c45py.models.probabilities import CELLS_AT_ONCE
from c45py.workers import Workers

CASES_AT_ONCE = 1 << 16


def from_logs(scores: Doubles) -> Doubles:
    return normalised(np.exp(scores - scores.max(axis=1, keepdims=True)))


def predict_from_scores(
    log_scores: Callable[[slice], Doubles],
    count: int,
    costs: Singles | None,
    calibration: Calibration,
    workers: Workers,
    estimates: Doubles | None,
    temperature: float = 1.0,
) -> Predictions:
    """The likeliest class or, with costs, the cheapest. Its share is the confidence.

    The `estimates` gain the shares that the scores give once divided by the temperature.
    """
    labels, confidences = np.empty(count, np.uint16), np.empty(count, np.float32)

    def classify(start: int, stop: int) -> None:
        part = slice(start, stop)
        scores = log_scores(part)
        if estimates is not None:
            estimates[part] += from_logs(scores / temperature)
        if calibration.decides:
            calibrator = Calibrator(calibration, scores.shape[1])
            labels[part], confidences[part] = calibrator.cheapest(from_logs(scores / temperature))
        else:
            labels[part] = decided = decide(scores, scores, 0, costs)
            confidences[part] = from_logs(scores)[np.arange(len(scores)), decided]

    workers.map_ranges(classify, count)
    return Predictions(labels, confidences)


def predict_from_estimates(
    estimates_for: Callable[[slice], Doubles],
    view: View,
    calibration: Calibration,
    estimates: Doubles | None,
) -> Predictions:
    """The likeliest or cheapest class, by the calibrated probabilities."""
    count, n_classes = len(view.rows), len(view.schema.classes)
    labels, confidences = np.empty(count, np.uint16), np.empty(count, np.float32)
    calibrator = Calibrator(calibration, n_classes)
    step = min(max(1, CELLS_AT_ONCE // n_classes), CASES_AT_ONCE)
    for start in range(0, count, step):
        part = slice(start, start + step)
        table = estimates_for(part)
        labels[part], confidences[part] = calibrator.cheapest(table)
        if estimates is not None:
            estimates[part] += table
    return Predictions(labels, confidences)


def settled(estimates: Doubles, calibration: Calibration) -> Labels:
    """Turns the estimates into probabilities, in place, and gives their classes."""
    calibrator = Calibrator(calibration, estimates.shape[1])
    labels = calibrator.cheapest(estimates)[0]
    calibrator.apply(estimates, labels)
    return labels
