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

METHOD = "extra trees"
TREES_PER_HOLDOUT = 20
TREES_ON_ALL_CASES = 30
MOST_CASES, MOST_LEAVES = 32_000, 8192  # of one tree


def grow_extra_trees(
    cases: BinnedView, holdouts: Sequence[Mask], seed: int, workers: Workers
) -> Trained:
    statistics, table = class_statistics(cases.n_classes), cases.native()
    growth = Growth(MOST_LEAVES, math.ceil(math.sqrt(len(cases.columns))), True, least_gain=-1)
    jobs = [(~held, TREES_PER_HOLDOUT) for held in holdouts]
    jobs.append((np.ones(len(cases.labels), bool), TREES_ON_ALL_CASES))

    def grow(number: int) -> BinnedTrees:
        rows, n_trees = np.flatnonzero(jobs[number][0]).astype(np.uint32), jobs[number][1]
        size, trees = min(len(rows), MOST_CASES), TreeList()
        grower = Grower(table, growth, size, statistics.shape[1] // QUAD, seed + number)
        for tree in range(n_trees):  # the cases are shuffled, so any run of them is a sample
            start = (len(rows) - size) * tree // n_trees
            sample = rows[start : start + size]
            add_extra_tree(
                trees, grower, sample, cases.labels, cases.weights, statistics, workers.stop
            )
        return collected(trees)

    def ensemble(parts: Sequence[BinnedTrees]) -> TreeEnsemble:
        share = 1 / sum(len(part.roots) for part in parts)
        return TreeEnsemble(METHOD, joined(parts, [share] * len(parts)), None)

    parts = workers.map(grow, range(len(jobs)))
    return Trained(ensemble(parts), [ensemble([part]) for part in parts[:-1]])
