"""The rules that a tree suggests: one from the path to each node, generalised."""

from itertools import pairwise
from threading import get_ident
from typing import NamedTuple

import numpy as np

from c45py._kernels.core.tree_walks import depth_first, sum_paths
from c45py._kernels.rules.case_weights import CaseWeights
from c45py._kernels.rules.conditions import Conditions
from c45py._kernels.rules.covers import Covers, empty_covers
from c45py._kernels.rules.generalising import Generaliser
from c45py._kernels.rules.rule_paths import RulePaths
from c45py.arrays import Array, Doubles, Labels, Singles
from c45py.data.dataset import View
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

    view: View
    labels: Labels
    weights: Singles
    class_weights: Doubles
    class_factors: Singles
    losses: Singles  # losses[predicted, true], with a last row for no prediction
    scales: CaseWeights


class Wordings(NamedTuple):
    """The conditions of some rules. Rule r has those that members[starts[r]:starts[r + 1]] name."""

    conditions: list[Condition]
    members: Array
    starts: Array

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    def take(self, rules: Array) -> Wordings:
        sizes = self.sizes[rules]
        starts = _starts_of(sizes)
        places = np.arange(starts[-1]) + np.repeat(self.starts[rules] - starts[:-1], sizes)
        return Wordings(self.conditions, self.members[places], starts)

    def listed(self) -> list[tuple[Condition, ...]]:
        flat = tuple(map(self.conditions.__getitem__, self.members.tolist()))
        return [flat[start:stop] for start, stop in pairwise(self.starts.tolist())]


class Pool(NamedTuple):
    """Parallel sequences, with an item for each rule."""

    wordings: Wordings
    labels: Array
    cover: Doubles
    correct: Doubles
    prior: Singles
    votes: Array
    covers: Covers


class _Candidates(NamedTuple):
    wordings: Wordings
    labels: Array
    totals: Doubles  # the weight covered, with and less its loss
    covers: Array
    owners: list[Generaliser]  # of the covers' words


def make_pool(tree: Tree, training: RuleCases, lengths: CodeLengths, workers: Workers) -> Pool:
    found = _generalise_paths(tree, training, lengths, workers)
    labels, totals = found.labels, _plain_totals(found, training)
    shares = (training.class_weights / len(training.labels)).astype(np.float32)
    prior = (shares / training.class_factors)[labels]
    cover, correct = stored_counts(totals.T)
    votes = vote_of(cover, correct)
    worthy = np.flatnonzero(totals[:, 1] + 1 >= LEAST_LIFT * (totals[:, 0] + 2) * prior)
    twins = worthy[_first_twins(found.wordings.take(worthy), labels[worthy])]
    np.maximum.at(votes, twins, votes[worthy])
    kept = worthy[twins == worthy]
    return Pool(
        found.wordings.take(kept),
        labels[kept],
        cover[kept],
        correct[kept],
        prior[kept],
        votes[kept].astype(np.int32),
        Covers(found.covers[kept], found.owners),
    )


def _first_twins(wordings: Wordings, labels: Array) -> Array:
    """For each rule, the first that has the same class and conditions."""
    spelt = np.insert(wordings.members, wordings.starts[:-1], labels)
    text, ends = spelt.tobytes(), spelt.itemsize * _starts_of(wordings.sizes + 1)
    firsts: dict[bytes, int] = {}
    spans = enumerate(pairwise(ends.tolist()))
    return np.array([firsts.setdefault(text[a:b], rule) for rule, (a, b) in spans], np.intp)


def _plain_totals(found: _Candidates, training: RuleCases) -> Doubles:
    """Each rule's plain weight of cases covered, and of those in its class."""
    factors, covers = training.class_factors, Covers(found.covers, found.owners)
    totals = found.totals
    if training.scales.has_costs:
        totals = training.scales.weigh_covers(covers, found.labels)
    if (factors != 1).any():
        plain = training.weights / factors[training.labels]
        scales = CaseWeights(training.labels, plain, training.losses)
        totals[:, 0] = scales.weigh_covers(covers, found.labels)[:, 0]
        totals[:, 1] /= factors[found.labels]
    return totals


def trim_value_sets(pool: Pool, view: View) -> Pool:
    """Leave in each set only the values of the cases that its rule covers."""
    conditions, members, starts = pool.wordings
    conditions, members = conditions.copy(), members.copy()
    is_set = np.array([len(condition.codes) > 1 for condition in conditions], bool)
    places = np.flatnonzero(is_set[members])
    rules = np.searchsorted(starts, places, "right") - 1
    for place, rule in zip(places.tolist(), rules.tolist(), strict=True):
        attribute, threshold, above, codes = conditions[members[place]]
        met = pool.covers.codes_met(rule, view.dataset.native, view.rows, attribute, codes)
        if met != codes:
            members[place] = len(conditions)
            conditions.append(Condition(attribute, threshold, above, met))
    return pool._replace(wordings=Wordings(conditions, members, starts))


def _generalise_paths(
    tree: Tree, training: RuleCases, lengths: CodeLengths, workers: Workers
) -> _Candidates:
    nodes, view = tree.nodes, training.view
    depths = sum_paths(nodes, nodes["parent"] >= 0)
    reachable = sum_paths(nodes, nodes["weight"] < 0.05) == 0
    order = depth_first(nodes, children_first=True)[:-1]
    candidates = order[(reachable & (nodes["weight"] >= 1))[order]]
    conditions, node_conditions = _branch_conditions(tree, reachable)
    paths = RulePaths(
        Conditions(conditions, view.dataset.native),
        np.stack([nodes["parent"], depths, node_conditions, nodes["label"]], axis=1),
        view.rows,
        workers,
    )
    bits = lengths.of_conditions(conditions)
    sizes, totals = np.zeros(len(candidates), np.int32), np.empty((len(candidates), 2))
    covers = empty_covers(len(candidates))
    by_thread: dict[int, Generaliser] = {}  # each remembers what its earlier parts weighed

    def generalise(span: tuple[int, int]) -> Array:
        if (thread := get_ident()) not in by_thread:
            by_thread[thread] = Generaliser(paths, training.scales, bits, training.class_weights)
        part = slice(*span)
        return by_thread[thread].run(
            candidates[part], sizes[part], covers[part], totals[part], workers.stop
        )

    parts = workers.map(generalise, workers.split(len(candidates), PARTS_PER_THREAD))
    for generaliser in by_thread.values():
        generaliser.finish()
    paying = np.flatnonzero(sizes)
    return _Candidates(
        _in_order(Wordings(conditions, np.concatenate(parts), _starts_of(sizes[paying]))),
        nodes["label"][candidates[paying]],
        totals[paying],
        covers[paying],
        list(by_thread.values()),
    )


def _starts_of(sizes: Array) -> Array:
    starts: Array = np.cumulative_sum(sizes, dtype=np.int64, include_initial=True)
    return starts


def _in_order(wordings: Wordings) -> Wordings:
    """Each rule's conditions by attribute, then threshold, and otherwise as they were."""
    conditions, members, _ = wordings
    keys = [condition[:2] for condition in conditions]
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    places = np.array([ranks[key] for key in keys], np.int64)[members]
    places += np.repeat(len(ranks) * np.arange(len(wordings.sizes)), wordings.sizes)
    return wordings._replace(members=members[places.argsort(kind="stable")])


def _branch_conditions(tree: Tree, reachable: Array) -> tuple[list[Condition], Array]:
    """The distinct conditions, and the number of the one that leads to each node, or -1."""
    numbers: dict[Condition, int] = {}
    by_node, wanted = [-1] * len(tree.nodes), reachable.tolist()
    for child, condition in tree.branches():
        if wanted[child]:
            by_node[child] = numbers.setdefault(condition, len(numbers))
    return list(numbers), np.array(by_node, np.int32)
