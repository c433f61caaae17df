"""The rules that a tree suggests: one from the path to each node, generalised."""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from c45py._kernels.core.tree_walks import depth_first, sum_paths
from c45py._kernels.rules.conditions import Conditions
from c45py._kernels.rules.covers import Covers
from c45py._kernels.rules.generalising import Generaliser, RulePaths
from c45py.arrays import Array, Doubles, Singles
from c45py.data.dataset import Dataset
from c45py.learn.code_lengths import CodeLengths
from c45py.models.conditions import Condition
from c45py.models.counts import stored_counts
from c45py.models.ruleset import vote_of
from c45py.models.tree import Tree
from c45py.workers import Workers

PARTS_PER_THREAD = 8
LEAST_LIFT = 0.95


class RuleCases(NamedTuple):
    """The training cases as the rule kernels need them."""

    cases: Dataset
    weights: Singles
    class_factors: Singles
    losses: Singles  # losses[predicted, true], with a last row for no prediction
    class_sets: Array  # the cases of each class as a bit set, and then all of them


class Pool(NamedTuple):
    """Parallel sequences, with an item for each rule."""

    conditions: list[tuple[Condition, ...]]
    labels: Array
    cover: Doubles
    correct: Doubles
    prior: Singles
    votes: Array
    covers: Covers


def make_pool(tree: Tree, training: RuleCases, lengths: CodeLengths, workers: Workers) -> Pool:
    paths, labels, spans, words = _generalise_paths(tree, training, lengths, workers)
    cases, weights, factors = training.cases, training.weights, training.class_factors
    covers = Covers(*spans, *words)
    totals = _weigh(covers, labels, training, workers)
    class_weights = np.bincount(cases.labels, weights, len(factors))
    prior = ((class_weights / len(cases)).astype(np.float32) / factors)[labels]
    cover, correct = stored_counts(totals.T)
    votes = vote_of(cover, correct)
    worthy = totals[:, 1] + 1 >= LEAST_LIFT * (totals[:, 0] + 2) * prior

    firsts: dict[tuple[int, tuple[Condition, ...]], int] = {}
    keys, numbers = list(zip(labels.tolist(), paths, strict=True)), np.flatnonzero(worthy)
    twins = [firsts.setdefault(keys[number], number) for number in numbers.tolist()]
    np.maximum.at(votes, np.array(twins, np.intp), votes[numbers])
    kept = np.fromiter(firsts.values(), np.intp)
    return Pool(
        [conditions for _, conditions in firsts],
        labels[kept],
        cover[kept],
        correct[kept],
        prior[kept],
        votes[kept].astype(np.int32),
        Covers(spans[0][kept], spans[1][kept], *words),
    )


def _weigh(covers: Covers, labels: Array, training: RuleCases, workers: Workers) -> Array:
    """Each rule's plain weight of cases covered, and of those in its class."""
    truth, weights, factors = training.cases.labels, training.weights, training.class_factors
    if (weights == 1).all() and (factors == 1).all():
        return covers.count(labels, training.class_sets)
    totals, plain = np.empty((len(labels), 2)), weights / factors[truth]
    workers.map(
        lambda part: covers.weigh(*part, labels, truth, plain, weights, totals),
        workers.split(len(labels), PARTS_PER_THREAD),
    )
    totals[:, 1] /= factors[labels]
    return totals


def trim_value_sets(pool: Pool, cases: Dataset) -> Pool:
    """Leave in each set only the values of the cases that its rule covers."""

    def trimmed(rule: int, condition: Condition) -> Condition:
        if len(condition.codes) < 2:
            return condition
        codes = pool.covers.codes_met(rule, cases.native, condition.attribute, condition.codes)
        return condition._replace(codes=codes)

    rules = enumerate(pool.conditions)
    return pool._replace(conditions=[tuple(trimmed(n, c) for c in rule) for n, rule in rules])


def _generalise_paths(
    tree: Tree, training: RuleCases, lengths: CodeLengths, workers: Workers
) -> tuple[list[tuple[Condition, ...]], Array, tuple[Array, Array], tuple[Array, Array]]:
    """The rules' conditions and classes, and the spans and words of their covers."""
    nodes = tree.nodes
    depths = sum_paths(nodes, nodes["parent"] >= 0)
    reachable = sum_paths(nodes, nodes["weight"] < 0.05) == 0
    order = depth_first(nodes, children_first=True)[:-1]
    candidates = order[(reachable & (nodes["weight"] >= 1))[order]]
    conditions, node_conditions = _branch_conditions(tree, reachable)
    paths = RulePaths(
        Conditions(conditions, training.cases.native),
        np.array([lengths.of_condition(condition) for condition in conditions], np.float32),
        np.stack([nodes["parent"], depths, node_conditions, nodes["label"]], axis=1),
        training,
        workers,
    )
    parts = workers.map(
        lambda part: Generaliser(paths).run(candidates[slice(*part)], workers.stop),
        workers.split(len(candidates), PARTS_PER_THREAD),
    )
    rules = [rule for found, _, _ in parts for rule in found]
    sizes = np.array([size for _, _, size in rules], np.int64)
    stops = sizes.cumsum()
    return (
        [_in_order([conditions[number] for number in numbers]) for _, numbers, _ in rules],
        np.array([label for label, _, _ in rules], np.int32),
        (stops - sizes, stops),
        (np.concatenate([part[1] for part in parts]), np.concatenate([part[2] for part in parts])),
    )


def _in_order(conditions: Sequence[Condition]) -> tuple[Condition, ...]:
    return tuple(sorted(conditions, key=itemgetter(0, 1)))  # by attribute, then threshold


def _branch_conditions(tree: Tree, reachable: Array) -> tuple[list[Condition], Array]:
    """The distinct conditions, and the number of the one that leads to each node."""
    numbers: dict[Condition, int] = {}
    by_node = np.zeros(len(tree.nodes), np.int32)
    wanted = reachable.tolist()
    for child, condition in tree.branches():
        if wanted[child]:
            by_node[child] = numbers.setdefault(condition, len(numbers))
    return list(numbers), by_node
