"""C4.5's trees for inner cross-validations."""

import threading
from collections.abc import Sequence

import numpy as np

from c45py._kernels.builder import TreeBuilder
from c45py._kernels.fold_trees import FoldTrees
from c45py._kernels.layout import Layout
from c45py.arrays import Array, Labels, Singles
from c45py.data.dataset import View
from c45py.learn.policy import growth_policy
from c45py.learn.settings import Settings
from c45py.models.tree import NODE, Tree
from c45py.workers import Workers


class FoldLearner:
    """Cross-validates C4.5's trees on many subsets of attributes, with little Python for each."""

    def __init__(self, view: View, settings: Settings, weights: Singles, folds: Array) -> None:
        self.view, self.folds = view, folds
        self.total_weight = weights.sum(dtype=np.float64)
        self.weights = [weights * (dealt != np.arange(dealt.max() + 1)[:, None]) for dealt in folds]
        self.policy = growth_policy(view.take(folds[0] != 0), settings)
        self.threads = threading.local()

    def predict(self, attributes: Sequence[int], repeat: int, workers: Workers) -> Labels:
        if not hasattr(self.threads, "trees"):
            self.threads.trees = FoldTrees(self._blank_tree)
        layout = Layout(self.view.dataset.table, attributes, workers)
        builder = TreeBuilder(layout, self.policy, self.total_weight)
        trees: FoldTrees = self.threads.trees
        weights, folds = self.weights[repeat], self.folds[repeat]
        return trees.predict(builder, self.view.rows, weights, folds, workers.stop)

    def _blank_tree(self, size: int) -> Tree:
        frequencies = np.zeros((size, len(self.view.schema.classes)), np.float32)
        return Tree(np.zeros(size, NODE), frequencies, np.zeros(size, np.int32), cut_off=0)
