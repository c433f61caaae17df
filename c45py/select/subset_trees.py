"""Cross-validates C5.0's tree on many subsets of attributes, sharing the work among them."""

import itertools
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from c45py._kernels.select.subset_trees import SubsetTrees
from c45py._kernels.tree.builder import TreeBuilder
from c45py._kernels.tree.finishing import Finisher
from c45py._kernels.tree.packed_rows import PackedRows
from c45py.arrays import Array, Doubles, Mask, Rows, Singles
from c45py.data.dataset import View
from c45py.learn.fold_trees import blank_tree
from c45py.learn.parameters import C50Parameters
from c45py.learn.policy import growth_policy, many_valued
from c45py.learn.trees import grouping_for, label_by_cost
from c45py.learn.weights import Costs, initial_weights, weighting_costs
from c45py.models.counts import LARGE
from c45py.models.tree import Tree
from c45py.workers import Workers

# What one thread may remember of its fold's trees.
LEAST_BYTES = 16 << 20
BYTES_PER_CASE = 500
STORED_PER_CASE = 24  # copies of it, in the sets that it belongs to
RESTING_BYTES = 64 << 20  # and all the folds together, until the next subsets come


type Job = tuple[int, int, int]  # a repeat, a fold and a share of the subsets


class Fold(NamedTuple):
    """What the kernel needs besides a builder."""

    rows: Rows
    weights: Singles
    held_rows: Rows
    held_weights: Singles
    is_usable: Array  # by attribute number, as is the next
    has_unknown: Array
    costs: Singles | None
    relabel: Callable[[Tree, int], None]  # by cost, the first so many nodes
    prunes_globally: bool
    most_bytes: int
    most_stored: int


def can_share_trees(view: View) -> bool:
    """Not if counts need double precision. Nor if N/A among numbers meets unequal weights, since
    the cut that such an attribute offers can then depend on whether it is counted or sorted."""
    columns = [view.dataset.columns[number] for number in view.attributes]
    has_gaps = any(column.values is not None and column.has_not_applicable for column in columns)
    is_weighted = view.costs is not None or view.schema.case_weight is not None
    is_uneven = is_weighted or any(column.has_unknown for column in columns)
    return len(view.rows) < LARGE and not (has_gaps and is_uneven)


class SubsetLearner:
    def __init__(
        self,
        view: View,
        parameters: C50Parameters,
        weights: Singles,
        splits: Sequence[Sequence[Mask]],
        workers: Workers,
    ) -> None:
        """`splits` has the cases held out, by repeat and fold. `weights` are for their losses."""
        self.view, self.parameters, self.weights = view, parameters, weights
        self.splits, self.workers = splits, workers
        self.unpacked = PackedRows(view.dataset.native, (), workers)
        self.has_unknown = np.zeros(len(view.schema.attributes), np.uint8)
        for number in view.attributes:
            self.has_unknown[number] = view.dataset.columns[number].has_unknown
        self.resting: dict[Job, SubsetTrees] = {}
        self.finishers: list[Finisher] = []  # those that no thread is using
        self.lock = threading.Lock()

    def losses(self, subsets: Sequence[Sequence[int]], repeats: range, limit: float) -> Doubles:
        """The total losses, by repeat and subset. Each subset is of numbers in ascending order.

        A total that has passed the limit is left unfinished."""
        found = np.zeros((len(self.splits), max(map(len, self.splits)), len(subsets)))
        members = np.fromiter(itertools.chain.from_iterable(subsets), np.intc)
        bounds = np.cumsum([0, *map(len, subsets)], dtype=np.intp)
        folds = [(repeat, fold) for repeat in repeats for fold in range(len(self.splits[repeat]))]
        n_parts = min(len(subsets), max(1, self.workers.count // len(folds)))
        parts = np.array_split(np.arange(len(subsets)), n_parts)

        def test(job: Job) -> None:
            repeat, fold, part = job
            with self.lock:
                places = parts[part][found[repeat].sum(axis=0)[parts[part]] <= limit]
            if len(places):
                losses = self._test(job, members, bounds[places], bounds[places + 1])
                with self.lock:
                    found[repeat, fold, places] = losses

        self.workers.map(test, [(*fold, part) for fold in folds for part in range(n_parts)])
        totals: Doubles = found[repeats].sum(axis=1)
        return totals

    def _test(self, job: Job, members: Array, starts: Array, stops: Array) -> Doubles:
        with self.lock:
            trees = self.resting.pop(job, None)
            finisher = self.finishers.pop() if self.finishers else self._new_finisher()
        trees = trees or self._new_trees(self.splits[job[0]][job[1]])
        losses = trees.losses(finisher, members, starts, stops, self.workers.stop)
        with self.lock:
            self.finishers.append(finisher)
            n_bytes = sum(each.n_bytes for each in (trees, *self.resting.values()))
            if n_bytes <= RESTING_BYTES and not self.workers.stop[0]:
                self.resting[job] = trees
        return losses

    def _new_finisher(self) -> Finisher:
        n_classes, costs = len(self.view.schema.classes), self.view.costs
        return Finisher(partial(blank_tree, n_classes, costs=costs), grouping_for(self.parameters))

    def _new_trees(self, held_out: Mask) -> SubsetTrees:
        view, parameters = self.view.take(~held_out), self.parameters
        costs = weighting_costs(view)
        weights = initial_weights(view, costs)
        is_usable = np.ones_like(self.has_unknown)
        is_usable[list(many_valued(view, parameters))] = False
        fold = Fold(
            view.rows,
            weights,
            self.view.rows[held_out],
            self.weights[held_out],
            is_usable,
            self.has_unknown,
            costs.matrix,
            partial(_relabel, costs),
            parameters.global_pruning,
            max(LEAST_BYTES, BYTES_PER_CASE * len(weights)),
            STORED_PER_CASE * len(weights),
        )
        policy = growth_policy(view, parameters, costs)
        builder = TreeBuilder(self.unpacked, policy, weights.sum(dtype=np.float64))
        return SubsetTrees(builder, fold)


def _relabel(costs: Costs, tree: Tree, count: int) -> None:
    part = tree._replace(nodes=tree.nodes[:count], frequencies=tree.frequencies[:count])
    label_by_cost(part, costs)
