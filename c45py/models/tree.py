"""A decision tree as flat arrays."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from c45py._kernels.classifying import TreeClassifier
from c45py.arrays import Array, Mask, Singles
from c45py.data.dataset import View
from c45py.models.classifier import Consultations, Predictions
from c45py.workers import Workers


class NodeKind(IntEnum):
    LEAF = 0
    MULTIWAY = 1  # N/A, then a branch for each value
    THRESHOLD = 2  # N/A, at most the threshold, above it
    GROUPS = 3


# Mirrors FlatNode in csrc/flat.pxd.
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


class Tree(NamedTuple):
    nodes: Array  # breadth first, so that a node's children are adjacent
    frequencies: Singles  # training weight by node and class
    routes: Array  # for each test on groups, the branch of every code; negative for none
    costs: "Singles | None" = None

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
        tests = self.nodes["kind"] != NodeKind.LEAF
        return np.flatnonzero(np.bincount(self.nodes["attribute"][tests])).tolist()

    def thresholds(self) -> list[tuple[int, int, float]]:
        """The node, attribute and threshold of each test on a threshold."""
        numbers = np.flatnonzero(self.nodes["kind"] == NodeKind.THRESHOLD)
        attributes, values = self.nodes["attribute"][numbers], self.nodes["threshold"][numbers]
        return list(zip(numbers.tolist(), attributes.tolist(), values.tolist(), strict=True))

    def predict(
        self, view: View, workers: Workers, consulted: Consultations | None = None
    ) -> Predictions:
        classifier = TreeClassifier(self, view.dataset.table)
        labels = np.empty(len(view.rows), np.uint16)
        confidences = np.empty(len(view.rows), np.float32)

        def classify(start: int, stop: int) -> None:
            part = slice(start, stop)
            bits = consulted.bits[:, part] if consulted else None
            classifier.classify(view.rows[part], labels[part], confidences[part], bits)

        workers.map_ranges(classify, len(view.rows))
        return Predictions(labels, confidences)
