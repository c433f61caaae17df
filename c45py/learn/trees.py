"""Builds C5.0's trees: grow, prune locally, prune globally, tidy."""

__lazy_modules__ = ["c45py.learn.soft_thresholds"]

import math
import threading
from weakref import WeakKeyDictionary

import numpy as np

from c45py._kernels.core.counting import codes_present
from c45py._kernels.core.heap import release_freed_memory
from c45py._kernels.tree.builder import TreeBuilder
from c45py._kernels.tree.global_pruning import GlobalPruner
from c45py._kernels.tree.leaf_merging import Grouping, tidy
from c45py._kernels.tree.packed_rows import PackedRows
from c45py.arrays import Mask, Singles
from c45py.data.dataset import Dataset, View
from c45py.data.schema import FIRST_VALUE
from c45py.data.twins import merged_rows
from c45py.data.values import shortest_between
from c45py.errors import quoted
from c45py.learn.parameters import C50Parameters, TreeParameters
from c45py.learn.policy import growth_policy, least_cases, many_valued
from c45py.learn.soft_thresholds import with_soft_thresholds
from c45py.learn.training import Trial
from c45py.learn.weights import Costs, total_weight, weighting_costs
from c45py.models.counts import LARGE, stored_counts
from c45py.models.tree import NODE, NodeKind, Tree
from c45py.workers import Workers

BYTES_PER_CASE = 12  # at least, of what growing and pruning each leave in the heap
CELLS_PER_NODE = 10  # freeing one is about as much work as so many cells of a table
COMMON_SHARE = 0.75  # of the cases, beside which the other classes are rare

_last_packed = WeakKeyDictionary[Dataset, tuple[list[int], PackedRows]]()
_packing = threading.Lock()


def _packed_rows(view: View, attributes: list[int], workers: Workers) -> PackedRows:
    """A fold leaves them for the next."""
    dataset = view.dataset
    with _packing:
        held, rows = _last_packed.pop(dataset, (None, None))
        if rows is None or held != attributes:
            del rows  # before there are two
            rows = PackedRows(dataset.native, attributes, workers)
        if len(view.rows) < len(dataset):
            _last_packed[dataset] = attributes, rows
    return rows


class TreeLearner:
    """Builds one tree for each trial. The first sets a limit on the size of the others."""

    def __init__(
        self, view: View, parameters: TreeParameters, workers: Workers, costs: Costs | None = None
    ) -> None:
        """`costs` are for a view that is part of the training cases, and shares their factors."""
        if not parameters.subsets:  # whose work grows with the square of the values
            workers = workers.for_cells(len(view.rows) * len(view.attributes))
        self.view, self.parameters, self.workers = view, parameters, workers
        self.costs = costs or weighting_costs(view)
        self.banned = many_valued(view, parameters)
        self.usable = [number for number in view.attributes if number not in self.banned]
        self._kept_rows: PackedRows | None = None  # for later trials
        self.policy = growth_policy(view, parameters, self.costs)
        self.remarks: list[str] = []

    def build(self, trial: Trial) -> Tree:
        view, parameters, weights = self.view, self.parameters, trial.weights
        builder = self.grow(weights, trial.easy)
        grew = builder.has_tests
        tree = self.prune(builder, weights)

        def let_go() -> None:
            builder.clear()
            release_freed_memory(2 * tree.frequencies.nbytes)

        with self.workers.for_cells(CELLS_PER_NODE * len(tree.nodes)).meanwhile(let_go):
            if tree.costs is None and parameters.global_pruning and not parameters.release_8:
                self._prune_globally(tree, weights)
        tree = _tidied(tree, view, grouping_for(parameters, trial.number))
        _snap_thresholds(tree, view)
        if not view.schema.rounds_division:  # otherwise the thresholds are to be C5.0's
            _shorten_thresholds(tree, view)
        if trial.number == 0:
            grouped = parameters.subsets or parameters.rules
            leaves = tree.size if grouped else _count_values_at_leaves(tree)
            self.policy |= {"regrow": False, "leaves_per_case": 1.1 * leaves / len(view.rows)}
            if tree.is_trivial:
                self.remarks.append(f"the tree is a single leaf: {self._why_a_leaf(tree, grew)}")
        if parameters.soft_thresholds and not parameters.rules:
            return with_soft_thresholds(tree, view, weights, self.costs, self.workers)
        return tree

    def grow(self, weights: Singles, easy: Mask | None = None) -> TreeBuilder:
        rows = self._kept_rows or _packed_rows(self.view, self.usable, self.workers)
        self._kept_rows = rows if self.parameters.trials > 1 else None
        builder = TreeBuilder(rows, self.policy, weights.sum(dtype=np.float64))
        growing = weights if easy is None else np.where(easy, 0, weights)
        builder.grow(*merged_rows(self.view, self.usable, growing), easy is None, self.workers)
        return builder

    def prune(self, builder: TreeBuilder, weights: Singles) -> Tree:
        release_freed_memory(BYTES_PER_CASE * len(weights))
        builder.prune(*merged_rows(self.view, self.usable, weights), self.workers)
        builder.drop_rows()  # with many classes, laying out the tree takes the most memory
        release_freed_memory(BYTES_PER_CASE * len(weights))
        tree = Tree(*builder.arrays(NODE), self.costs.matrix)
        if tree.nodes["weight"][0] >= LARGE:
            tree = tree._replace(large_counts=builder.full_frequencies())
        if tree.costs is not None:
            label_by_cost(tree, self.costs)
        return tree._replace(cut_off=0) if self.parameters.release_8 else tree

    def _prune_globally(self, tree: Tree, weights: Singles) -> None:
        view = self.view
        pruner = GlobalPruner(tree.nodes, tree.frequencies)
        errors = pruner.leaf_errors
        incomplete = {number for number in self.usable if view.dataset.columns[number].has_unknown}
        if incomplete and not incomplete.isdisjoint(tree.tested_attributes):
            wrong = tree.predict(view, self.workers).labels != view.labels
            errors = total_weight(weights, wrong)
        self.workers.run(lambda: pruner.prune(errors, len(view.rows), self.workers.stop))

    def _why_a_leaf(self, tree: Tree, grew: bool) -> str:
        weights = tree.frequencies[0]
        name = quoted(self.view.schema.classes[int(weights.argmax())])
        if np.count_nonzero(weights) == 1:
            return f"every case is of class {name}"
        share = weights.max() / weights.sum()
        has_room = weights.sum() >= 2 * least_cases(self.parameters, self.costs)
        if share >= COMMON_SHARE and self.costs.matrix is None and self.usable and has_room:
            return (
                f"{math.floor(1000 * share) / 10:g}% of the cases are of class {name}, and no test"
                " beats always giving it (--balance looks for the rarer classes)"
            )
        if grew:
            return "pruning found no test worth keeping (-c 100 prunes least)"
        if not has_room:
            return (
                f"a test needs two branches of {self.parameters.min_cases:g} cases (-m lowers it)"
            )
        if self.banned:
            name = quoted(self.view.schema.attributes[min(self.banned)].name)
            return f"no test helps, and {name} has too many values for so few cases (-s allows it)"
        if not self.usable:
            return "no attribute is available for testing"
        return "no test on one attribute reduces the errors"


def probe_tree(
    view: View, weights: Singles, parameters: C50Parameters, costs: Costs, workers: Workers
) -> tuple[Tree, list[int]]:
    """The eager tree with which winnowing explores, and what it tested before pruning."""
    learner = TreeLearner(view, parameters, workers, costs)
    least = max(learner.policy["min_cases"] / 2, 2)
    learner.policy |= {"min_cases": least, "mean_gain_factor": 0, "coding_cost_factor": 0}
    builder = learner.grow(weights)
    grown = Tree(*builder.arrays(NODE)).tested_attributes
    # Merged leaves pool their counts, which changes the class of some cases with unknown values.
    return _tidied(learner.prune(builder, weights), view, grouping_for(parameters)), grown


def grouping_for(parameters: TreeParameters, trial: int = 0) -> Grouping:
    if parameters.subsets or parameters.release_8:
        return Grouping.NO_GROUPING
    return Grouping.EMPTY_LEAVES if trial or parameters.rules else Grouping.SAME_CLASS


def _tidied(tree: Tree, view: View, grouping: Grouping) -> Tree:
    nodes, frequencies, routes, places = tidy(tree, view.dataset.native, grouping)
    counts = None
    if tree.large_counts is not None:
        sums = np.zeros(frequencies.shape)
        np.add.at(sums, places[places >= 0], tree.large_counts[places >= 0])
        counts = stored_counts(sums)
        frequencies = counts.astype(np.float32)
    return tree._replace(nodes=nodes, frequencies=frequencies, routes=routes, large_counts=counts)


def label_by_cost(tree: Tree, costs: Costs) -> None:
    assert costs.matrix is not None
    occupied = tree.nodes["weight"] >= 0.05
    if costs.class_factors is not None:
        tree.frequencies[occupied] /= costs.class_factors
        if tree.large_counts is not None:
            tree.large_counts[occupied] /= costs.class_factors
        tree.nodes["weight"][occupied] = tree.frequencies[occupied].sum(axis=1)
    frequencies = tree.frequencies[occupied]
    risks = np.zeros(frequencies.shape)
    for weights, by_prediction in zip(frequencies.T, costs.matrix.T, strict=True):
        nodes = np.flatnonzero(weights)  # a node holds few of many classes
        risks[nodes] += weights[nodes, None].astype(np.float64) * by_prediction
    tree.nodes["label"][occupied] = risks.argmin(axis=1)


def _shorten_thresholds(tree: Tree, view: View) -> None:
    """A computed value has 12 digits, so a shorter number below the next value takes its place."""
    attributes, nodes = view.schema.attributes, tree.nodes
    for attribute in (number for number in tree.tested_attributes if attributes[number].formula):
        if (values := view.dataset.columns[attribute].values) is None:
            continue
        tests = (nodes["attribute"] == attribute) & (nodes["kind"] == NodeKind.THRESHOLD)
        lows = nodes["threshold"][tests]
        highs = values[np.searchsorted(values, lows, "right").clip(max=len(values) - 1)]
        nodes["threshold"][tests] = list(
            map(shortest_between, lows.tolist(), highs.tolist(), strict=True)
        )


def _snap_thresholds(tree: Tree, view: View) -> None:
    """Lower each threshold to a value of the view's own cases, so none from outside shows."""
    if len(view.rows) == len(view.dataset) and not view.dataset.n_classless:
        return
    for attribute in tree.tested_attributes:
        column = view.dataset.columns[attribute]
        if column.values is not None:
            present = codes_present(column.codes, view.rows, FIRST_VALUE + len(column.values))
            values = column.values[present[FIRST_VALUE:]]
            tests = (tree.nodes["kind"] != NodeKind.LEAF) & (tree.nodes["attribute"] == attribute)
            places = np.searchsorted(values, tree.nodes["threshold"][tests], side="right")
            tree.nodes["threshold"][tests] = values[places - 1]


def _count_values_at_leaves(tree: Tree) -> int:
    """The size of the tree if every value in a group had its own leaf."""
    groups = tree.nodes[tree.nodes["kind"] == NodeKind.GROUPS]
    lengths = np.diff(groups["first_route"], append=len(tree.routes))
    children = (np.repeat(groups["first_child"], lengths) + tree.routes)[tree.routes >= 0]
    n_values = np.bincount(children, minlength=len(tree.nodes))
    return int(np.maximum(n_values, 1)[tree.occupied_leaves].sum())
