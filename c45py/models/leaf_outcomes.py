"""What `predict` gives a case that reaches only one leaf. At a test, it means nothing."""

from typing import TYPE_CHECKING

import numpy as np

from c45py._kernels.predict.calibration import Calibrator
from c45py.arrays import Doubles, Labels
from c45py.models.probabilities import LeafOutcomes
from c45py.models.tree import Tree

if TYPE_CHECKING:
    from c45py.models.fuzzy import FuzzyTree


def tree_outcomes(tree: Tree) -> LeafOutcomes:
    predictions, estimates = tree.node_tables()
    return _calibrated(tree, predictions["label"].astype(np.uint16), estimates.astype(float))


def fuzzy_outcomes(tree: FuzzyTree) -> LeafOutcomes:
    return _calibrated(tree, tree.leaf_labels(), tree.proportions.round(9))


def _calibrated(tree: Tree | FuzzyTree, labels: Labels, table: Doubles) -> LeafOutcomes:
    # A boosting trial has costs, but only the ensemble's calibration knows them.
    costs = tree.costs if tree.calibration.costs is None else tree.calibration.costs
    Calibrator(tree.calibration._replace(costs=costs), table.shape[1]).apply(table, labels)
    return LeafOutcomes(labels, table)
