"""Fuzzy ID3, choosing tests by fuzzy gain or by fuzzy-rough dependency. It grows level by level."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from c45py._kernels.fuzzy.growth import FuzzyGrower
from c45py.arrays import Array, Doubles, Mask
from c45py.data.dataset import View
from c45py.data.schema import NOT_APPLICABLE
from c45py.learn.fuzzy_sets import MEMBER, fuzzify, whole_members
from c45py.learn.parameters import FuzzyParameters
from c45py.learn.training import Trial
from c45py.learn.weights import Costs
from c45py.models.fuzzy import FuzzyTree
from c45py.models.tree import NODE, NodeKind
from c45py.workers import Workers

PURITY = 0.9
LEAST_MASS = 2
PARTS_PER_THREAD = 8


class _Level(NamedTuple):
    """By node. The children of one level's nodes are the next level, in order."""

    masses: Doubles
    shares: Doubles
    chosen: Array  # a place in the view's attributes
    n_children: Array


class _Frontier(NamedTuple):
    """The nodes of a level that may split."""

    members: Array
    bounds: Array
    used: Array  # by node and attribute


class FuzzyLearner:
    def __init__(self, view: View, parameters: FuzzyParameters, workers: Workers) -> None:
        self.view, self.parameters, self.workers = view, parameters, workers
        self.costs = Costs(view.costs)  # they act only on decisions
        self.sets = fuzzify(view, parameters.sets, workers)
        self.n_classes = len(view.schema.classes)
        self.remarks: list[str] = []

    def build(self, trial: Trial) -> FuzzyTree:
        sets, weights, workers = self.sets, trial.weights, self.workers
        rough = self.parameters.is_rough
        grower = FuzzyGrower(
            sets.positions, sets.n_sets, weights, self.n_classes, rough, workers.stop
        )
        masses = np.bincount(self.view.labels, weights, self.n_classes).astype(float)[None]
        members = whole_members(self.view, weights > 0)
        frontier = _Frontier(members, np.array([0, len(members)]), ~sets.usable[None])
        shares, is_open, levels = np.ones(1), _may_split(masses), list[_Level]()
        while True:
            level = _Level(masses, shares, *np.zeros((2, len(masses)), np.int32))
            levels.append(level)
            if not is_open.any():
                break
            workers.progress(f"Growing level {len(levels)}", 0, 1)
            last = len(levels) == self.parameters.depth
            chosen, masses, shares, opens, frontier = self._split(grower, frontier, last)
            level.chosen[is_open] = np.maximum(chosen, 0)
            level.n_children[is_open] = self._n_children(chosen)
            is_open = opens
        tree = self._assemble(_merge_alike(levels))
        if tree.is_trivial and trial.number == 0:
            self.remarks.append(
                "the tree is a single leaf: 90% of the cases are of one class, or no split"
                " changes the majority class"
            )
        return tree

    def _n_children(self, chosen: Array) -> Array:
        counts: Array = np.pad(self.sets.n_sets - NOT_APPLICABLE, (0, 1))[chosen]  # -1 is none
        return counts

    def _split(
        self, grower: FuzzyGrower, frontier: _Frontier, last: bool
    ) -> tuple[Array, Doubles, Doubles, Mask, _Frontier]:
        """The attributes chosen; the children's masses, shares and openness; the next frontier."""
        members, bounds, used = frontier
        marks = np.linspace(0, len(members), PARTS_PER_THREAD * self.workers.count + 1)
        parts = list(pairwise(sorted(set(np.searchsorted(bounds, marks).tolist()))))
        found = self.workers.map(
            lambda part: grower.choose(
                members, bounds[part[0] :], used[slice(*part)].view(np.uint8)
            ),
            parts,
        )
        chosen, decisive = (np.concatenate(column) for column in zip(*found, strict=True))
        n_children = self._n_children(chosen)
        firsts = np.cumulative_sum(n_children, include_initial=True)
        shares, masses = np.empty(firsts[-1]), np.zeros((firsts[-1], self.n_classes))

        def divide(places: Array, out: Array | None) -> None:
            def divide_part(part: tuple[int, int]) -> None:
                nodes, own = slice(*part), slice(firsts[part[0]], firsts[part[1]])
                children = shares[own], masses[own], places[own]
                grower.divide(members, bounds[part[0] :], chosen[nodes], *children, out)

            self.workers.map(divide_part, parts)

        divide(counts := np.zeros(len(shares), np.int64), None)
        parents = np.repeat(np.arange(len(chosen)), n_children)
        is_open = _may_split(masses) & ~decisive[parents] & (not last)
        new_bounds = np.cumulative_sum(counts[is_open], include_initial=True)
        counts[:] = -1
        counts[is_open] = new_bounds[:-1]
        divide(counts, new_members := np.empty(new_bounds[-1], MEMBER))
        new_used = used[parents[is_open]]
        new_used[np.arange(len(new_used)), chosen[parents[is_open]]] = True
        return chosen, masses, shares, is_open, _Frontier(new_members, new_bounds, new_used)

    def _assemble(self, levels: list[_Level]) -> FuzzyTree:
        masses, shares, chosen, n_children = _Level._make(
            map(np.concatenate, zip(*levels, strict=True))
        )
        nodes, tests = np.zeros(len(masses), NODE), n_children > 0
        nodes["kind"][tests] = NodeKind.MULTIWAY
        nodes["attribute"][tests] = np.array(self.view.attributes)[chosen[tests]]
        nodes["n_children"], nodes["first_child"] = n_children, 1 + n_children.cumsum() - n_children
        nodes["parent"] = np.repeat(np.arange(-1, len(nodes)), np.insert(n_children, 0, 1))
        nodes["weight"], labels = masses.sum(axis=1), _majority(masses)
        is_empty = nodes["weight"] <= 0
        nodes["label"] = labels
        nodes["label"][is_empty] = labels[nodes["parent"][is_empty]]
        places = sorted(set(chosen[tests].tolist()))
        peaks = {self.view.attributes[p]: found for p in places if (found := self.sets.peaks[p])}
        return FuzzyTree(nodes, masses, shares, peaks, self.parameters.rules, self.costs.matrix)


def _majority(masses: Doubles) -> Array:
    labels: Array = masses.round(9).argmax(axis=1)
    return labels


def _may_split(masses: Doubles) -> Mask:
    totals = masses.sum(axis=1)
    mixed: Mask = (totals >= LEAST_MASS - 1e-9) & (masses.max(axis=1) < PURITY * totals - 1e-9)
    return mixed


def _merge_alike(levels: list[_Level]) -> list[_Level]:
    """From the bottom up, a node whose leaves all agree becomes a leaf with their masses."""
    for depth in reversed(range(len(levels) - 1)):
        level, below = levels[depth], levels[depth + 1]
        tests = np.flatnonzero(level.n_children)
        starts = (level.n_children.cumsum() - level.n_children)[tests]
        occupied, labels = below.masses.sum(axis=1) > 0, _majority(below.masses)
        lowest = np.minimum.reduceat(np.where(occupied, labels, np.inf), starts)
        highest = np.maximum.reduceat(np.where(occupied, labels, -np.inf), starts)
        merged = (lowest >= highest) & (np.add.reduceat(below.n_children, starts) == 0)
        pooled = merged & (lowest == highest)
        level.masses[tests[pooled]] = np.add.reduceat(below.masses, starts)[pooled]
        kept = np.repeat(~merged, level.n_children[tests])
        levels[depth + 1] = _Level(*(column[kept] for column in below))
        level.n_children[tests[merged]] = 0
    return levels
