"""The probability of each class, for any classifier."""

from typing import NamedTuple

import numpy as np

from c45py._kernels.predict.calibration import Calibrator
from c45py.arrays import Doubles
from c45py.data.dataset import View
from c45py.models.classifier import Classifier, Predictions
from c45py.workers import Workers

CELLS_AT_ONCE = 1 << 22


class Estimated(NamedTuple):
    predictions: Predictions
    confidences: Doubles  # the probability of each predicted class
    probabilities: Doubles | None  # by case and class


def estimates_of(
    classifier: Classifier, view: View, workers: Workers
) -> tuple[Predictions, Doubles]:
    """Before calibration. Only their ratios within a case mean anything."""
    estimates = np.zeros((len(view.rows), len(view.schema.classes)))
    return classifier.predict(view, workers, None, estimates), estimates


def probabilities_of(
    classifier: Classifier, view: View, workers: Workers
) -> tuple[Predictions, Doubles]:
    predictions, table = estimates_of(classifier, view, workers)
    calibrator = Calibrator(classifier.calibration, table.shape[1])
    workers.map_ranges(
        lambda a, b: calibrator.apply(table[a:b], predictions.labels[a:b]), len(table)
    )
    return predictions, table


def estimate(classifier: Classifier, view: View, workers: Workers, whole: bool) -> Estimated:
    """Unless the `whole` table is wanted, memory does not grow with cases times classes."""
    count = len(view.rows)
    step = max(1, count if whole else CELLS_AT_ONCE // len(view.schema.classes))
    parts = []
    for start in range(0, max(1, count), step):
        part = view._replace(rows=view.rows[start : start + step])
        (labels, votes), table = probabilities_of(classifier, part, workers)
        parts.append((labels, votes, table[np.arange(len(table)), labels]))
    labels, votes, confidences = map(np.concatenate, zip(*parts, strict=True))
    return Estimated(Predictions(labels, votes), confidences, table if whole else None)
