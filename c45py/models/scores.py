"""Predictions from a score for every class."""

from collections.abc import Callable

import numpy as np

from c45py._kernels.predict.bayes import decide
from c45py.arrays import Doubles, Singles
from c45py.models.classifier import Predictions, normalised
from c45py.workers import Workers


def from_logs(scores: Doubles) -> Doubles:
    return normalised(np.exp(scores - scores.max(axis=1, keepdims=True)))


def predict_from_scores(
    log_scores: Callable[[slice], Doubles], count: int, costs: Singles | None, workers: Workers
) -> Predictions:
    """The likeliest class or, with costs, the cheapest. Its probability is the confidence."""
    labels, confidences = np.empty(count, np.uint16), np.empty(count, np.float32)

    def classify(start: int, stop: int) -> None:
        scores = log_scores(slice(start, stop))
        labels[start:stop] = decided = decide(scores, scores, 0, costs)
        confidences[start:stop] = from_logs(scores)[np.arange(len(scores)), decided]

    workers.map_ranges(classify, count)
    return Predictions(labels, confidences)
