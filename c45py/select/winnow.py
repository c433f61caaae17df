"""C5.0's winnowing: a probe tree built on half the cases shows, on the rest, what matters."""

from collections.abc import Callable

import numpy as np

from c45py.arrays import Labels
from c45py.data.dataset import View
from c45py.data.duplicates import runs_of_copies
from c45py.data.splits import alternate_halves
from c45py.learn.parameters import C50Parameters, LearnerParameters
from c45py.learn.trees import probe_tree
from c45py.learn.weights import initial_weights, weighting_costs
from c45py.models.classifier import Consultations
from c45py.models.tree import Tree
from c45py.select.parameters import WinnowParameters
from c45py.select.selection import Selection
from c45py.workers import Workers

PROBE_OPTIONS = ("min_cases", "confidence", "subsets")


def winnow(
    view: View, parameters: WinnowParameters, learner: LearnerParameters, workers: Workers
) -> Selection:
    # Alternating would put a case in one half and its copy in the other, which rewards noise.
    groups = runs_of_copies(view) if view.groups is None else view.groups
    building, checking = alternate_halves(view.labels, groups)
    # The probe is C5.0's tree whatever the learner, but takes any options that they share.
    shared = {name: getattr(learner, name) for name in PROBE_OPTIONS if hasattr(learner, name)}
    for_rules = learner.kind == "rules"  # whose trees keep their leaves apart
    probe, weighting = C50Parameters(**shared, rules=for_rules), weighting_costs(view)
    weights = initial_weights(view, weighting)[building]
    check, costs = view.take(checking), view.costs
    truth = check.labels

    def loss(predicted: Labels) -> float:
        if costs is None:
            return float(np.count_nonzero(predicted != truth))
        return float(costs[predicted, truth].cumsum()[-1])  # in order, as C5.0 rounds it

    tree, grown = probe_tree(view.take(building), weights, probe, weighting, workers)
    base, *losses = _blind_losses(tree, check, loss, workers)
    importances = dict.fromkeys(grown, 1.0)
    harmful = []
    for attribute, without in zip(tree.tested_attributes, losses, strict=True):
        if without < base:
            harmful.append(attribute)
        elif attribute in importances:
            importances[attribute] = float(np.float32(without / base if base else 1 + without))

    if harmful:
        others = tuple(attribute for attribute in view.attributes if attribute not in harmful)
        second = view.take(building)._replace(attributes=others)
        tree, _ = probe_tree(second, weights, probe, weighting, workers)
        if loss(tree.predict(check, workers).labels) <= base:
            importances = {a: value for a, value in importances.items() if a not in harmful}
    ranked = dict(sorted(importances.items(), key=lambda item: -item[1]))
    return Selection("winnow", tuple(sorted(importances)), len(view.attributes), ranked)


def _blind_losses(
    tree: Tree, check: View, loss: Callable[[Labels], float], workers: Workers
) -> list[float]:
    """The tree's loss, and then its loss with each attribute that it tests unknown."""
    attributes = tree.tested_attributes
    workers = workers.for_cells(len(check.rows) * len(attributes))
    # Cases that end at one node are put together, since they take much the same paths.
    order = tree.locate(check, workers).argsort(kind="stable")
    dataset = check.take(order).gather(attributes, workers)
    check = dataset.view()
    consulted, predicted = Consultations(check), np.empty_like(dataset.labels)
    predicted[order] = tree.predict(check, workers, consulted).labels

    def without(attribute: int, threads: Workers) -> float:
        affected = consulted.cases(attribute)
        blind = check.take(affected)._replace(dataset=dataset.without(attribute))
        changed = predicted.copy()
        changed[order[affected]] = tree.predict(blind, threads).labels
        return loss(changed)

    # The longest go first, or one thread would be left alone with them.
    forks = np.bincount(tree.nodes["attribute"], tree.nodes["weight"] * tree.nodes["n_children"])
    by_work = sorted(attributes, key=lambda attribute: -forks[attribute])
    losses = dict(zip(by_work, workers.share(without, by_work), strict=True))
    return [loss(predicted), *(losses[attribute] for attribute in attributes)]
