"""Many trees of binary tests on binned columns, whose leaves' scores add up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from c45py._kernels.binned.scoring import Scorer
from c45py.arrays import Array, Singles

# Mirrors Test in csrc/binned/bins.pxd.
TEST = np.dtype([("column", np.int32), ("bin_set", np.int32), ("first_child", np.int32)])


class BinnedTrees(NamedTuple):
    """The trees follow one another, each breadth first. A leaf has no first child."""

    roots: Array
    tests: Array  # by node
    bin_sets: Array  # 256 bits each: the bins that go to the first child
    starts: Array  # where each node's entries start among the labels and scores, and the last end
    labels: Array  # With two classes, a leaf has one entry, which is for the second.
    scores: Singles
    weights: Singles  # of the training cases at each leaf

    def totals(self, bins: Array, n_classes: int, stop: bytearray) -> Singles:
        """By case and class."""
        totals = np.zeros((bins.shape[1], n_classes), np.float32)
        Scorer(self).add_scores(bins, totals, stop)
        return totals


def trees_of(tests: Array, *arrays: Array) -> BinnedTrees:
    """From all the fields but the roots: a tree ends where its leaves outnumber its tests."""
    excess = np.where(tests["first_child"], -1, 1).cumsum()
    ends = np.searchsorted(np.maximum.accumulate(excess), np.arange(1, excess[-1]))
    return BinnedTrees(np.append(0, ends + 1).astype(np.int32), tests, *arrays)


def joined(parts: Sequence[BinnedTrees], factors: Sequence[float]) -> BinnedTrees:
    """Each part's scores are multiplied by its factor."""
    roots, tests, starts = [], [], [np.zeros(1, np.int32)]
    every_set = np.concatenate([part.bin_sets for part in parts])
    distinct, numbers = np.unique(every_set.view("V32")[:, 0], return_inverse=True)
    n_nodes = n_sets = 0
    for part in parts:
        own = part.tests.copy()
        is_test = own["first_child"] > 0
        own["first_child"] += n_nodes * is_test
        own["bin_set"][is_test] = numbers[n_sets + own["bin_set"][is_test]]
        roots.append(part.roots + n_nodes)
        tests.append(own)
        starts.append(part.starts[1:] + starts[-1][-1])
        n_nodes, n_sets = n_nodes + len(own), n_sets + len(part.bin_sets)
    return BinnedTrees(
        np.concatenate(roots),
        np.concatenate(tests),
        distinct.view(np.uint64).reshape(-1, 4),
        np.concatenate(starts),
        np.concatenate([part.labels for part in parts]),
        np.concatenate([p.scores * np.float32(f) for p, f in zip(parts, factors, strict=True)]),
        np.concatenate([part.weights for part in parts]),
    )
