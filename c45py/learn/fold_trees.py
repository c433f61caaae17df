"""C4.5's trees for inner cross-validations."""

import threading
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from c45py._kernels.tree.builder import TreeBuilder
from c45py._kernels.tree.finishing import Finisher
from c45py._kernels.tree.fold_trees import predict_folds
from c45py._kernels.tree.packed_rows import PackedRows
from c45py.arrays import Array, Labels, Rows, Singles
from c45py.data.dataset import View
from c45py.learn.parameters import C45Parameters
from c45py.learn.policy import growth_policy
from c45py.learn.weights import Costs
from c45py.models.tree import NODE, Tree
from c45py.workers import Workers


class FoldLearner:
    """Cross-validates C4.5's trees on many subsets of attributes, with little Python for each."""

    def __init__(
        self, view: View, parameters: C45Parameters, weights: Singles, folds: Array
    ) -> None:
        self.view, self.weights, self.folds = view, weights, folds.astype(np.intp)
        self.n_folds = int(folds.max()) + 1
        self.total_weight = weights.sum(dtype=np.float64)
        self.policy = growth_policy(view.take(folds[0] != 0), parameters, Costs())
        self.threads = threading.local()

    def _merged(self, attributes: tuple[int, ...]) -> tuple[Rows, Array]:
        """Cases alike in these attributes and in class become one. On few attributes most do."""
        view = self.view
        table = np.stack([view.labels, *map(view.codes, attributes)], axis=1)
        records = table.view(f"V{table.strides[0]}").ravel()
        _, firsts, groups = np.unique(records, return_index=True, return_inverse=True)
        return view.rows[firsts], groups

    def predictions(self, attributes: tuple[int, ...], workers: Workers) -> Iterator[Labels]:
        """Each case's class when it is held out, for one repeat after another."""
        rows, groups = self._merged(attributes)
        packed_rows = PackedRows(self.view.dataset.native, attributes, workers)
        builder, shape = (
            TreeBuilder(packed_rows, self.policy, self.total_weight),
            (self.n_folds, len(rows)),
        )
        if not hasattr(self.threads, "finisher"):
            n_classes = len(self.view.schema.classes)
            self.threads.finisher = Finisher(partial(blank_tree, n_classes, cut_off=0))
        finisher = self.threads.finisher
        for folds in self.folds:
            cells = folds * len(rows) + groups
            held = np.bincount(cells, self.weights, shape[0] * shape[1]).reshape(shape)
            held_out = np.zeros(shape, np.uint8)
            held_out.put(cells, 1)
            training = (held.sum(axis=0) - held).astype(np.float32)
            yield predict_folds(builder, finisher, rows, training, held_out, workers.stop).take(
                cells
            )


def blank_tree(n_classes: int, size: int, **settings: Any) -> Tree:
    frequencies = np.zeros((size, n_classes), np.float32)
    return Tree(np.zeros(size, NODE), frequencies, np.zeros(size, np.int32), **settings)
