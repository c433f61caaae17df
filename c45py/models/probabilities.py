"""The probability of each class, for any classifier."""

from typing import NamedTuple

import numpy as np

from c45py._kernels.predict.calibration import Calibrator
from c45py.arrays import Doubles, Labels
from c45py.data.dataset import View
from c45py.models.classifier import Classifier, Predictions
from c45py.workers import Workers

CELLS_AT_ONCE = 1 << 22


class LeafOutcomes(NamedTuple):
    labels: Labels  # by node
    probabilities: Doubles  # by node and class

    @property
    def confidences(self) -> Doubles:
        return self.probabilities[np.arange(len(self.labels)), self.labels]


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
    calibrate(table, classifier, predictions.labels, workers)
    return predictions, table


def calibrate(
    table: Doubles, classifier: Classifier, predicted: Labels | None, workers: Workers
) -> None:
    """In place. Only a `predicted` class is made as likely as the likeliest."""
    calibrator = Calibrator(classifier.calibration, table.shape[1])

    def apply(start: int, stop: int) -> None:
        calibrator.apply(table[start:stop], None if predicted is None else predicted[start:stop])

    workers.map_ranges(apply, len(table))
