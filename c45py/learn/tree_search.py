"""Searches for the binary tree of a given size with the least squared error.

Each round grows the tree well past its size, prunes it back to the best subtree of that size, and
then refits every test while the rest of the tree stays as it is.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from c45py._kernels.binned.grower import Grower
from c45py._kernels.binned.tree_search import TreeSearch
from c45py.arrays import Array, Doubles, Mask, Rows, Singles
from c45py.learn.distilling import LEAST_CASES, Examples
from c45py.learn.growth import QUAD, Growth, class_statistics
from c45py.models.binning import bins_in
from c45py.workers import Workers

OVERGROWTH = 4
STARTS, ROUNDS, REFITS = 4, 3, 3
CATEGORY_COST = 0.2  # as a share of the cost of a leaf


class Draft(NamedTuple):
    """Arrays by node. A parent comes before its two children, which are adjacent."""

    columns: Array
    bin_sets: Array  # of the bins that go to the first child
    children: Array  # the first, or 0 at a leaf
    sums: Singles  # of the statistics of its cases

    @property
    def merits(self) -> Doubles:
        """What each node, as a leaf, takes off the squared error."""
        sums = self.sums.astype(float)
        merits: Doubles = (sums[:, 1:] ** 2).sum(axis=1) / np.maximum(sums[:, 0], 1e-30)
        return merits

    def worth(self, leaf_cost: float) -> float:
        return float((self.merits - leaf_cost)[self.children == 0].sum())

    def rows_by_node(self, bins: Array) -> Iterator[tuple[int, Rows]]:
        """Breadth first. A node's test may be changed before the next is asked for."""
        waiting = deque([(0, np.arange(bins.shape[1], dtype=np.uint32))])
        while waiting:
            node, rows = waiting.popleft()
            yield node, rows
            if child := int(self.children[node]):
                is_left = self.goes_left(node, bins, rows)
                waiting += [(child, rows.compress(is_left)), (child + 1, rows.compress(~is_left))]

    def goes_left(self, node: int, bins: Array, rows: Rows) -> Mask:
        is_left: Mask = bins_in(self.bin_sets[node]).take(bins[self.columns[node]].take(rows))
        return is_left


def pruned(draft: Draft, most_leaves: int, leaf_cost: float) -> Draft:
    """Its subtree of the greatest worth, breadth first."""
    children, merits = draft.children.tolist(), (draft.merits - leaf_cost).tolist()
    # By node: the best worth with at most 1, 2, ... leaves, and how many of them are on the left.
    worths, on_left = [[merit] for merit in merits], [[0] for _ in merits]
    for node in reversed(range(len(children))):
        if not (child := children[node]):
            continue
        left, right, own, lefts = worths[child], worths[child + 1], worths[node], on_left[node]
        for size in range(2, min(len(left) + len(right), most_leaves) + 1):
            shares = range(max(1, size - len(right)), min(len(left), size - 1) + 1)
            worth, share = max((left[n - 1] + right[size - n - 1], n) for n in shares)
            lefts.append(share if worth > own[0] else 0)
            own.append(max(worth, own[0]))
    kept, firsts = [(0, len(worths[0]))], []
    for node, size in kept:
        share = on_left[node][size - 1]
        firsts.append(len(kept) if share else 0)
        kept += [(children[node], share), (children[node] + 1, size - share)] if share else []
    nodes = [node for node, _ in kept]
    taken = Draft._make(array[nodes] for array in draft)
    return taken._replace(children=np.array(firsts, np.int32))


class _Search:
    def __init__(self, examples: Examples, size: int, leaf_cost: float) -> None:
        self.cases, self.n_real = examples.cases, examples.n_real
        self.size, self.leaf_cost, self.table = size, leaf_cost, self.cases.native()
        by_class = class_statistics(self.cases.n_classes)
        self.statistics = np.einsum("ck,ko->co", examples.targets, by_class)
        self.steps = TreeSearch(self.table, self.statistics)

    def grower(self, leaves: int, n_columns: int, seed: int) -> Grower:
        growth = Growth(
            leaves, n_columns, least_gain=-1e-3, category_cost=CATEGORY_COST * self.leaf_cost
        )
        count, size = self.statistics.shape
        return Grower(self.table, growth, count, size // QUAD, seed)

    def run(self, start: int, seed: int, stop: bytearray) -> Draft:
        """Later starts differ, since they first grow on only some of the columns."""
        n_columns, every = len(self.cases.columns), np.arange(len(self.statistics), dtype=np.uint32)
        grower = self.grower(OVERGROWTH * self.size, -(-n_columns // (2 if start else 1)), seed)
        best = self.improved(Draft(*self.steps.grow(grower, every, stop)))
        grower = self.grower(OVERGROWTH, n_columns, seed)
        for _ in range(ROUNDS):
            draft = self.improved(self.extended(best, grower, stop))
            gain = draft.worth(self.leaf_cost) - best.worth(self.leaf_cost)
            if stop[0] or gain < self.leaf_cost / 10:
                break
            best = draft
        return best

    def extended(self, draft: Draft, grower: Grower, stop: bytearray) -> Draft:
        parts = [Draft._make(array.copy() for array in draft)]
        n_nodes = len(draft.children)
        for node, rows in draft.rows_by_node(self.cases.bins):
            if not draft.children[node]:
                below = Draft(*self.steps.grow(grower, rows, stop))
                below.children[below.children > 0] += n_nodes - 1
                for array, own in zip(parts[0], below, strict=True):
                    array[node] = own[0]
                parts.append(Draft._make(array[1:] for array in below))
                n_nodes += len(below.children) - 1
        return Draft._make(map(np.concatenate, zip(*parts, strict=True)))

    def improved(self, draft: Draft) -> Draft:
        draft = pruned(self.supported(draft), self.size, self.leaf_cost)
        for _ in range(REFITS):
            means, margin = draft.sums / np.maximum(draft.sums[:, :1], 1e-30), self.leaf_cost / 10
            changes = [
                self.steps.refit(draft, node, rows, means, margin)
                for node, rows in draft.rows_by_node(self.cases.bins)
                if draft.children[node]
            ]
            if not any(changes):
                break
            self.supported(draft)
        return pruned(draft, self.size, self.leaf_cost)

    def supported(self, draft: Draft) -> Draft:
        """Cuts out each test that parts too few real cases, and sums the statistics again."""
        bins, tests = self.cases.bins, []
        for node, rows in draft.rows_by_node(bins):
            real = rows[: rows.searchsorted(self.n_real)]
            while child := draft.children[node]:
                n_left = np.count_nonzero(draft.goes_left(node, bins, real))
                if min(n_left, len(real) - n_left) >= LEAST_CASES:
                    tests.append(node)
                    break
                for array in draft:
                    array[node] = array[child + (2 * n_left < len(real))]
            else:
                draft.sums[node] = self.steps.sum_of(rows)
        for node in reversed(tests):
            draft.sums[node] = draft.sums[draft.children[node] :][:2].sum(axis=0)
        return draft


def best_tree(
    examples: Examples, size: int, leaf_cost: float, seed: int, workers: Workers
) -> Draft:
    """A leaf must take its cost off the squared error."""
    search = _Search(examples, size, leaf_cost)
    drafts = workers.map(lambda n: search.run(n, STARTS * seed + n, workers.stop), range(STARTS))
    return max(drafts, key=lambda draft: draft.worth(leaf_cost))
