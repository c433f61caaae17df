"""Soft thresholds."""

import numpy as np

from c45py._kernels.core.tree_walks import sum_leaves, sum_paths
from c45py._kernels.predict.trees import TreeClassifier
from c45py._kernels.tree.soft_thresholds import soften
from c45py.arrays import Singles
from c45py.data.dataset import View
from c45py.data.twins import merged_rows
from c45py.learn.weights import Costs
from c45py.models.tree import NodeKind, Tree
from c45py.workers import Workers


def with_soft_thresholds(
    tree: Tree, view: View, weights: Singles, costs: Costs, workers: Workers
) -> Tree:
    errors = tree.subtree_errors()
    if costs.class_factors is None:
        errors = _errors_as_c50_counts_them(tree, view, workers)
    classifier = TreeClassifier(tree, view.dataset.native)
    rows, weights, copies = merged_rows(view, tree.tested_attributes, weights)
    bounds = soften(classifier, errors.astype(np.float32), rows, weights, copies, workers)
    return tree._replace(soft_bounds=bounds)


def _errors_as_c50_counts_them(tree: Tree, view: View, workers: Workers) -> Singles:
    """It counts no errors for the first test on each path that meets an unknown value."""
    nodes = tree.nodes
    stopped = np.bincount(tree.locate(view, workers), minlength=len(nodes)) > 0
    meets_unknown = stopped & (nodes["kind"] != NodeKind.LEAF)
    on_path = sum_paths(nodes, meets_unknown)
    above = sum_leaves(nodes, tree.own_errors() * (on_path == 0))
    below = tree.subtree_errors() if tree.costs is None else tree.own_errors()
    return np.where(on_path > meets_unknown, below, above)
