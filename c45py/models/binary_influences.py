"""The influences, as influences.py defines them, of small trees, scorecards and forests."""

from collections.abc import Iterator

import numpy as np

from c45py._kernels.binned.scoring import Scorer
from c45py.arrays import Array, Doubles, Labels
from c45py.data.dataset import View
from c45py.models.binning import attributes_of, binned
from c45py.models.forest import Forest, TreeEnsemble
from c45py.models.influences import Influence, Influences, mean_slopes, slopes
from c45py.models.scorecard import LOG_ODDS_PER_POINT, Scorecard
from c45py.models.small_tree import SmallTree
from c45py.models.value_sets import ValueSet
from c45py.workers import Workers


def small_tree_influences(tree: SmallTree) -> Influences:
    def influences(view: View, targets: Labels, workers: Workers) -> Iterator[Influence]:
        branches = {node: (parent, values) for node, parent, values in tree.branches(view.schema)}
        for node, cases in tree.reached(view):
            if node:
                parent, values = branches[node]
                steps = tree.estimates[node] - tree.estimates[parent]
                yield _of_values(values, cases, steps[targets[cases]])

    return influences


def scorecard_influences(card: Scorecard) -> Influences:
    def influences(view: View, targets: Labels, workers: Workers) -> Iterator[Influence]:
        base, scores = (LOG_ODDS_PER_POINT * it for it in (card.start.points, card.totals(view)))
        rates = slopes(base, scores, targets) * LOG_ODDS_PER_POINT
        for rule in card.rules:
            cases = np.flatnonzero(rule.covers(view))
            amounts = (rates[cases] * rule.points).sum(axis=1) / len(rule.conditions)
            yield from (_of_values(values, cases, amounts) for values in rule.conditions)

    return influences


def _of_values(values: ValueSet, cases: Array, amounts: Doubles) -> Influence:
    bounds = (values.low, values.high) if values.has_numbers else ()
    return Influence(cases, values.attribute, amounts, *bounds)


def forest_changes(forest: Forest, view: View, targets: Labels, workers: Workers) -> Doubles:
    """By case and tested attribute: the steps along every tree's path, added up."""
    bins = binned(forest.columns, view, workers)
    changes = np.zeros((len(targets), len(forest.tested_attributes)))
    for label in np.unique(targets).tolist():
        cases = np.flatnonzero(targets == label)
        for each in forest.ensembles:
            own = _changes(forest, each, bins.take(cases, axis=1), label, view, workers)
            changes[cases] += each.weight * own
    return changes


def forest_influences(forest: Forest) -> Influences:
    def influences(view: View, targets: Labels, workers: Workers) -> Iterator[Influence]:
        cases, changes = np.arange(len(targets)), forest_changes(forest, view, targets, workers)
        for attribute, amounts in zip(forest.tested_attributes, changes.T, strict=True):
            yield Influence(cases, attribute, amounts)

    return influences


def _changes(
    forest: Forest, ensemble: TreeEnsemble, bins: Array, label: int, view: View, workers: Workers
) -> Doubles:
    n_classes = len(view.schema.classes)
    attributes, places = attributes_of(forest.columns)
    changes, scored = np.zeros((bins.shape[1], len(attributes))), 1 if n_classes == 2 else label
    Scorer(ensemble.trees).add_paths(bins.T.copy(), scored, places, changes)
    changes *= 1 if scored == label else -1
    if ensemble.biases is not None:  # from log-odds, by the mean slope on the way to the outcome
        totals = ensemble.trees.totals(bins, n_classes, workers.stop)
        after = ensemble.shares(totals)[:, label].clip(1e-9, 1 - 1e-9)
        gain = changes.sum(axis=1).clip(-30, 30)
        before = after / (after + (1 - after) * np.exp(gain))
        changes *= mean_slopes(before, after, gain)[:, None]
    return changes
