"""The measures of docs/accuracy.md, stated plainly, and the folds on which they are taken."""

from collections.abc import Callable

import numpy as np

from c45py.cpus import available_cpus
from c45py.data.dataset import View
from c45py.io import application
from c45py.models.probabilities import probabilities_of
from c45py.select.parameters import Pipeline
from c45py.select.selection import fit
from c45py.workers import Workers
from support.reference_data import data_sets

# From training cases and test cases to the test cases' classes and probabilities.
type Method = Callable[[View, View], tuple[np.ndarray, np.ndarray]]

N_FOLDS = 5


def quality_sets():
    return [stem for stem in data_sets() if stem.name not in ("golf", "colon", "shuttle")]


def read_view(stem, cost_of_missing=None):
    """STEM.data, with no costs but any of missing the rarer of two classes."""
    data = application.read_application(
        str(stem),
        Workers().alone(),
        lambda _: None,
        use_costs=False,
        test_file=application.TestFile.IGNORED,
    ).data
    if cost_of_missing:
        rare = np.bincount(data.labels).argmin()
        data.costs = 1 - np.eye(2, dtype=np.float32)
        data.costs[1 - rare, rare] = cost_of_missing
    return data.view()


def by_c45py(parameters) -> Method:
    def method(training, test):
        with Workers(available_cpus()) as workers:
            classifier = fit(training, Pipeline(parameters), workers).training.classifier
            predictions, probabilities = probabilities_of(classifier, test, workers)
        return predictions.labels, probabilities

    return method


def cross_validated(view, method: Method):
    """The true classes, and the held-out classes and probabilities."""
    folds = np.random.default_rng(0).permutation(len(view.rows)) % N_FOLDS
    parts = []
    for fold in range(N_FOLDS):
        test = view.take(folds == fold)
        parts.append((test.labels, *method(view.take(folds != fold), test)))
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


def mean_cost(view, method: Method):
    truth, predicted, _ = cross_validated(view, method)
    return view.costs[predicted, truth].mean(dtype=float)


def error(truth, predicted, probabilities):
    return 100 * np.mean(predicted != truth)


def brier(truth, predicted, probabilities):
    return ((probabilities - np.eye(probabilities.shape[1])[truth]) ** 2).sum(axis=1).mean()


def log_loss(truth, predicted, probabilities):
    return -np.log(np.maximum(probabilities[np.arange(len(truth)), truth], 1e-6)).mean()


def auc(truth, predicted, probabilities):
    areas = []
    for label in np.unique(truth):
        own, others = probabilities[truth == label, label], probabilities[truth != label, label]
        others.sort()
        below = others.searchsorted(own, "left") + others.searchsorted(own, "right")
        areas.append(below.mean() / 2 / len(others))
    return np.mean(areas)


def calibration_error(truth, predicted, probabilities):
    top, is_right = probabilities.max(axis=1), predicted == truth
    bins = np.array_split(top.argsort(kind="stable"), 5)
    return 100 * np.mean([abs(top[cases].mean() - is_right[cases].mean()) for cases in bins])


MEASURES = {
    "error": error,
    "Brier": brier,
    "log loss": log_loss,
    "AUC": auc,
    "ECE": calibration_error,
}
