"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006)."""

import math
from collections.abc import Sequence

import numpy as np

from c45py._kernels.binned.extra_trees import add_extra_tree
from c45py._kernels.binned.grower import Grower
from c45py._kernels.binned.tree_list import TreeList
from c45py.arrays import Mask
from c45py.learn.growth import QUAD, BinnedView, Growth, Trained, class_statistics, collected
from c45py.models.binned_trees import BinnedTrees, joined
from c45py.models.forest import TreeEnsemble
from c45py.workers import Workers

BATCH = 16  # trees for each holdout
N_BATCHES = 2  # more, on all the cases
MOST_CASES, MOST_LEAVES = 32_000, 8192  # of one tree


def grow_extra_trees(
    cases: BinnedView, holdouts: Sequence[Mask], seed: int, workers: Workers
) -> Trained:
    statistics, table = class_statistics(cases.n_classes), cases.native()
    growth = Growth(MOST_LEAVES, math.ceil(math.sqrt(len(cases.columns))), True, least_gain=-1)

    def grow(chosen: Mask, number: int) -> BinnedTrees:
        rows = np.flatnonzero(chosen).astype(np.uint32)
        size, trees = min(len(rows), MOST_CASES), TreeList()
        grower = Grower(table, growth, size, statistics.shape[1] // QUAD, seed + number)
        for tree in range(BATCH):  # the cases are shuffled, so any run of them is a sample
            start = (len(rows) - size) * tree // BATCH
            sample = rows[start : start + size]
            add_extra_tree(
                trees, grower, sample, cases.labels, cases.weights, statistics, workers.stop
            )
        return collected(trees)

    def finish(threads: Workers) -> TreeEnsemble:
        every, numbers = np.ones(len(cases.labels), bool), range(len(blind), len(blind) + N_BATCHES)
        return _averaged([*blind, *threads.map(lambda n: grow(every, n), numbers)])

    blind = workers.map(lambda n: grow(~holdouts[n], n), range(len(holdouts)))
    return Trained([_averaged([part]) for part in blind], finish)


def _averaged(parts: Sequence[BinnedTrees]) -> TreeEnsemble:
    share = 1 / sum(len(part.roots) for part in parts)
    return TreeEnsemble("extra trees", joined(parts, [share] * len(parts)), None)
