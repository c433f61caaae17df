"""Scores cases with a single tree, straight from their numbers."""

from collections.abc import Callable, Sequence

import numpy as np

from c45py._kernels.predict.leaf_finder import TEST, find_leaves
from c45py.arrays import Array, Doubles
from c45py.data.schema import LARGEST_NUMBER
from c45py.models.classifier import Classifier
from c45py.models.leaf_outcomes import tree_outcomes
from c45py.models.tree import NodeKind, Tree


class LeafFinder:
    """A case that reaches a leaf whole gets that leaf's `labels` and `probabilities`."""

    def __init__(self, tree: Tree, attributes: Sequence[int]) -> None:
        """Tables will have a column for each of the `attributes`, which ascend."""
        nodes = tree.nodes
        self.labels, self.probabilities = tree_outcomes(tree)
        # Tests with a branch for each value share the routes at the end.
        in_turn = np.arange(-1, nodes["n_children"].max(), dtype=np.int32)
        self._routes = np.concatenate([tree.routes, in_turn])
        kinds, tests = nodes["kind"], np.empty(len(nodes), TEST)
        tests["threshold"] = nodes["threshold"]
        tests["column"] = np.searchsorted(attributes, nodes["attribute"])
        tests["column"][kinds == NodeKind.LEAF] = -1
        tests["first_child"] = nodes["first_child"] + (kinds == NodeKind.THRESHOLD)
        tests["first_route"] = np.where(kinds == NodeKind.MULTIWAY, len(tree.routes), -1)
        np.copyto(tests["first_route"], nodes["first_route"], where=kinds == NodeKind.GROUPS)
        self._tests: dict[object, Array] = {np.dtype(np.float64): tests}

    def allow_singles(self, widened: Callable[[Array], Doubles]) -> None:
        """`widened` gives the numbers that some in single precision stand for."""
        if np.dtype(np.float32) not in self._tests:
            tests = self._tests[np.dtype(np.float64)].copy()
            nearest = tests["threshold"].astype(np.float32)
            is_over = widened(nearest) > tests["threshold"]
            tests["threshold"] = np.where(is_over, np.nextafter(nearest, -np.inf), nearest)
            self._tests[np.dtype(np.float32)] = tests

    def leaves(self, table: Array, columns: Array) -> Array:
        """By row; negative if the tree divides the case, or it has an N/A or too large a number."""
        return find_leaves(self._tests[table.dtype], self._routes, table, columns, LARGEST_NUMBER)


def leaf_finder(classifier: Classifier, attributes: Sequence[int]) -> LeafFinder | None:
    """None unless it is a tree with hard tests, and only of these attributes."""
    if not isinstance(classifier, Tree) or classifier.soft_bounds is not None:
        return None
    if classifier.is_trivial or not set(classifier.tested_attributes) <= set(attributes):
        return None
    return LeafFinder(classifier, attributes)
