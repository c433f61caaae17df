"""By node: the class and probability that `predict` gives a case that reaches only that leaf."""

import numpy as np

from c45py._kernels.predict.calibration import Calibrator
from c45py.arrays import Doubles, Labels, Singles
from c45py.models.fuzzy import FuzzyTree
from c45py.models.tree import Tree


def tree_outcomes(tree: Tree) -> tuple[Labels, Doubles]:
    """They mean nothing at a leaf without cases."""
    weights = tree.nodes["weight"][:, None]
    shares = tree.frequencies / np.where(weights > 0, weights, np.float32(1))
    return _outcomes(tree, shares.astype(float), tree.estimates().astype(float))


def fuzzy_outcomes(tree: FuzzyTree) -> tuple[Labels, Doubles]:
    shares = tree.proportions.round(9)
    return _outcomes(tree, shares, shares.copy())


def _outcomes(tree: Tree | FuzzyTree, shares: Doubles, table: Doubles) -> tuple[Labels, Doubles]:
    """The shares choose the class, and the table's estimates become probabilities."""
    labels = _chosen(shares, tree.costs)
    # A boosting trial has costs, but only the ensemble's calibration knows them.
    Calibrator(tree.calibration._replace(costs=tree.costs), table.shape[1]).apply(table, labels)
    return labels, table[np.arange(len(labels)), labels]


def _chosen(shares: Doubles, costs: Singles | None) -> Labels:
    risks = -shares if costs is None else np.zeros_like(shares)
    # Added in the kernel's order, so that ties fall as they do there.
    for truth, of_missing in enumerate(() if costs is None else costs.T):
        present = np.flatnonzero(shares[:, truth])
        risks[present] += np.outer(shares[present, truth], of_missing)
    labels: Labels = risks.argmin(axis=1).astype(np.uint16)
    return labels
