"""A decision tree as flat arrays."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from c45py._kernels.core.tree_walks import attributes_tested, sum_leaves
from c45py._kernels.predict.shrinkage import shrunk_estimates
from c45py._kernels.predict.trees import TreeClassifier
from c45py.arrays import Array, Doubles, Mask, Singles
from c45py.data.dataset import View
from c45py.data.schema import NOT_APPLICABLE
from c45py.data.twins import FEWEST_BLANK, blank_twins
from c45py.models.calibration import Calibration
from c45py.models.classifier import Consultations, Predictions
from c45py.models.conditions import Condition
from c45py.workers import Workers

PSEUDO_CASES = 1.5
COST_OF_A_CASE = 2  # to classify, in plain passes over a row


class NodeKind(IntEnum):
    LEAF = 0
    MULTIWAY = 1  # N/A, then a branch for each value
    THRESHOLD = 2  # N/A, at most the threshold, above it
    GROUPS = 3


# Mirrors FlatNode in csrc/core/flat_tree.pxd.
NODE = np.dtype(
    [
        ("threshold", np.float64),
        ("kind", np.int32),
        ("attribute", np.int32),
        ("first_child", np.int32),
        ("n_children", np.int32),
        ("first_route", np.int32),
        ("label", np.int32),
        ("weight", np.float32),
        ("parent", np.int32),
    ]
)


TEST_FIELDS = ("kind", "attribute", "threshold", "n_children", "first_child")


class NodeTables(NamedTuple):
    """What scoring works out from every node and class, whatever the cases."""

    predictions: Array  # a label and a confidence
    estimates: Singles


class Tree(NamedTuple):
    nodes: Array  # breadth first, so that a node's children are adjacent
    frequencies: Singles  # training weight by node and class
    routes: Array  # for each test on groups, the branch of every code; negative for none
    costs: Singles | None = None
    soft_bounds: Doubles | None = None  # each node's lower bound, middle and upper bound
    cut_off: float = 0.01  # smaller fractions of a case go no further at a threshold
    large_counts: Doubles | None = None  # the frequencies in full, if they may reach LARGE
    calibration: Calibration = Calibration()
    tables: NodeTables | None = None  # only in a copy for scoring, which nothing may then change

    @property
    def kind(self) -> str:
        return "tree"

    @property
    def unit(self) -> str:
        return "leaves"

    @property
    def counts(self) -> Array:
        """The frequencies, for showing."""
        return self.frequencies if self.large_counts is None else self.large_counts

    @property
    def weights(self) -> Array:
        """The nodes' weights, for showing."""
        weights: Array = self.nodes["weight"]
        return weights if self.large_counts is None else self.large_counts.sum(axis=1)

    @property
    def occupied_leaves(self) -> Mask:
        occupied: Mask = (self.nodes["kind"] == NodeKind.LEAF) & (self.nodes["weight"] >= 0.05)
        return occupied

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.occupied_leaves))

    @property
    def default_class(self) -> int:
        return int(self.nodes["label"][0])

    @property
    def is_trivial(self) -> bool:
        return len(self.nodes) == 1

    @property
    def tested_attributes(self) -> list[int]:
        return attributes_tested(self.nodes)

    def soft_threshold(self, node: int) -> tuple[float, float, float] | None:
        if self.soft_bounds is None:
            return None
        low, middle, high = self.soft_bounds[node].tolist()
        return (low, min(max(low, middle), high), high) if low < high else None

    def own_errors(self) -> Array:
        """The training weight that each node would misclassify as a leaf."""
        right = self.counts[np.arange(len(self.nodes)), self.nodes["label"]]
        errors: Array = self.weights - right
        return errors

    def subtree_errors(self) -> Array:
        return sum_leaves(self.nodes, self.own_errors())

    def estimates(self) -> Singles:
        """By node and class."""
        if self.tables:
            return self.tables.estimates
        factors = np.array(self.calibration.count_factors or [1] * self.frequencies.shape[1], float)
        return shrunk_estimates(
            self.nodes, self.frequencies, factors, PSEUDO_CASES, self.calibration.shrinkage
        )

    def node_tables(self) -> NodeTables:
        return self.tables or NodeTables(TreeClassifier(self, None).by_leaf(), self.estimates())

    def expected_error(self) -> float:
        """By its own estimates."""
        weights = self.nodes["weight"] * (self.nodes["n_children"] == 0)
        return 1 - float(np.average(self.estimates().max(axis=1), weights=weights.astype(float)))

    def branches(self) -> Iterator[tuple[int, Condition]]:
        """Each node that some known value leads to, and the condition for going there."""
        is_test = self.nodes["kind"] != NodeKind.LEAF
        tests = zip(*(self.nodes[name][is_test].tolist() for name in TEST_FIELDS), strict=True)
        routes = self.routes.tolist()
        starts = self.nodes["first_route"][self.nodes["kind"] == NodeKind.GROUPS].tolist()
        spans = pairwise([*starts, len(routes)])
        conditions_of = cache(_conditions_of)  # many tests are alike
        for kind, attribute, threshold, count, first in tests:
            taken = tuple(routes[slice(*next(spans))]) if kind == NodeKind.GROUPS else None
            for branch, condition in conditions_of(kind, attribute, threshold, count, taken):
                yield first + branch, condition

    def locate(self, view: View, workers: Workers) -> Array:
        """The last node that each case reaches whole: a leaf, or a test that divides it."""
        classifier = TreeClassifier(self, view.dataset.native)
        nodes = np.empty(len(view.rows), np.int32)
        workers.map_ranges(lambda a, b: classifier.locate(view.rows[a:b], nodes[a:b]), len(nodes))
        return nodes

    def predict(
        self,
        view: View,
        workers: Workers,
        consulted: Consultations | None = None,
        estimates: Doubles | None = None,
    ) -> Predictions:
        twins = blank_twins(view, self.tested_attributes) if len(view.rows) > FEWEST_BLANK else None
        if not twins:
            return self._predict(view, workers, consulted, estimates)
        kept = view.take(twins.kept)
        seen = Consultations(kept) if consulted else None
        sums = None if estimates is None else np.zeros((len(kept.rows), estimates.shape[1]))
        labels, confidences = self._predict(kept, workers, seen, sums)
        if consulted and seen:
            consulted.bits |= seen.bits[:, twins.stand_ins]
        if estimates is not None and sums is not None:
            estimates += sums[twins.stand_ins]
        return Predictions(labels[twins.stand_ins], confidences[twins.stand_ins])

    def _predict(
        self,
        view: View,
        workers: Workers,
        consulted: Consultations | None,
        estimates: Doubles | None,
    ) -> Predictions:
        table = None if estimates is None else self.estimates()
        classifier = TreeClassifier(self, view.dataset.native, table)
        if consulted:
            classifier.trace_paths()
        labels = np.empty(len(view.rows), np.uint16)
        confidences = np.empty(len(view.rows), np.float32)

        def classify(start: int, stop: int) -> None:
            part = slice(start, stop)
            bits = consulted.bits[:, part] if consulted else None
            sums = None if estimates is None else estimates[part]
            classifier.classify(view.rows[part], labels[part], confidences[part], bits, sums)

        workers.map_ranges(classify, len(view.rows), COST_OF_A_CASE)
        return Predictions(labels, confidences)


def _conditions_of(
    kind: int, attribute: int, threshold: float, n_branches: int, routes: tuple[int, ...] | None
) -> list[tuple[int, Condition]]:
    """Of a test's branches that some code takes."""
    if kind == NodeKind.THRESHOLD:
        return [
            (0, Condition(attribute, threshold, False, (NOT_APPLICABLE,))),
            (1, Condition(attribute, threshold)),
            (2, Condition(attribute, threshold, True)),
        ]
    groups: list[list[int]] = [[] for _ in range(n_branches)]
    for code, branch in enumerate(range(-1, n_branches) if routes is None else routes):
        if branch >= 0:
            groups[branch].append(code)
    return [
        (n, Condition(attribute, codes=tuple(codes))) for n, codes in enumerate(groups) if codes
    ]
