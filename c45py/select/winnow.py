"""C5.0's winnowing: a probe tree built on half the cases shows, on the rest, what matters."""

import numpy as np

from c45py.arrays import Array, Labels
from c45py.data.dataset import View
from c45py.learn.settings import Settings
from c45py.learn.trees import probe_tree
from c45py.learn.weights import initial_weights
from c45py.models.classifier import Consultations
from c45py.select.selection import Search, Selection
from c45py.workers import Workers


def winnow(view: View, settings: Settings, search: Search, workers: Workers) -> Selection:
    building, checking = _halves(view.labels)
    weights = initial_weights(view, settings.costs)[building]
    check, costs = view.take(checking), settings.costs.matrix
    truth = check.labels

    def loss(predicted: Labels) -> float:
        if costs is None:
            return float(np.count_nonzero(predicted != truth))
        return float(costs[predicted, truth].cumsum()[-1])  # in order, as C5.0 rounds it

    tree, grown = probe_tree(view.take(building), weights, settings, workers)
    consulted = Consultations(check)
    predicted = tree.predict(check, workers, consulted).labels
    base = loss(predicted)
    importances = dict.fromkeys(grown, 1.0)
    harmful = []
    for attribute in tree.tested_attributes:
        affected = consulted.cases(attribute)
        blind = check.take(affected)._replace(dataset=view.dataset.without(attribute))
        changed = predicted.copy()
        changed[affected] = tree.predict(blind, workers).labels
        if (without := loss(changed)) < base:
            harmful.append(attribute)
        elif attribute in importances:
            importances[attribute] = float(np.float32(without / base if base else 1 + without))

    if harmful:
        others = tuple(attribute for attribute in view.attributes if attribute not in harmful)
        second = view.take(building)._replace(attributes=others)
        tree, _ = probe_tree(second, weights, settings, workers)
        if loss(tree.predict(check, workers).labels) <= base:
            importances = {a: value for a, value in importances.items() if a not in harmful}
    ranked = dict(sorted(importances.items(), key=lambda item: -item[1]))
    return Selection("winnow", tuple(sorted(importances)), len(view.attributes), ranked)


def _halves(labels: Labels) -> tuple[Array, Array]:
    """Alternate cases of each class."""
    by_class = np.argsort(labels, kind="stable")
    class_starts = np.searchsorted(labels[by_class], labels[by_class])
    is_even = np.empty(len(labels), bool)
    is_even[by_class] = (np.arange(len(labels)) - class_starts) % 2
    order = np.concatenate([np.flatnonzero(~is_even), np.flatnonzero(is_even)[::-1]])
    return order[: len(labels) // 2], order[len(labels) // 2 :]
