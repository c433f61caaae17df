"""Builds the best tree that the search can find with at most so many leaves."""

from functools import partial

import numpy as np

from c45py.arrays import Doubles
from c45py.data.dataset import View
from c45py.learn.distilling import LEAST_CASES
from c45py.learn.small_models import SmallModelLearner
from c45py.learn.thresholds import rounded, values_of
from c45py.learn.tree_search import Draft, best_tree
from c45py.models.binning import bins_in
from c45py.models.calibration import Calibration, significant, usual_spread
from c45py.models.small_tree import SmallTree
from c45py.models.tree import PSEUDO_CASES
from c45py.models.value_sets import ValueSet

DISTILLED_LEAF_COST = 0.1  # the squared error that a leaf must save, where labels have no noise
EVEN_CASES = 2  # so that a small leaf is wary of every class
FOREST_CASES = 20  # the forest's opinion of a leaf counts for so many cases


class SmallTreeLearner(SmallModelLearner):
    n_synthetic = 6000

    def of_size(self, size: int) -> SmallTree:
        self.workers.progress("Searching for the tree", 0, 1)
        view, draft = self.view, self._search(size)
        columns = [
            self.real.columns[c] if child else None
            for c, child in zip(draft.columns, draft.children, strict=True)
        ]
        tests = [
            column and values_of(column, bins_in(bin_set), view)
            for column, bin_set in zip(columns, draft.bin_sets, strict=True)
        ]
        opinions = self._opinions(draft)
        tree = self._counted(tests, opinions)
        for node, places in tree.reached(view):  # which applies each test after it is rounded
            if (column := columns[node]) and (test := tests[node]):
                cases, gains_of = (
                    view.take(places),
                    partial(self._gains, tree, draft.children[node]),
                )
                is_allowed = partial(_is_supported, tree, node, cases)
                tests[node] = rounded(test, column, cases, gains_of, is_allowed)
        return self._counted(tests, opinions)

    def _search(self, size: int) -> Draft:
        totals = self.weighted.targets.sum(axis=0, dtype=float)
        impurity = 1 - float(((totals / totals.sum()) ** 2).sum())
        cost = DISTILLED_LEAF_COST if self.examples.is_distilled else impurity * self.chance_gain()
        cost = max(cost, 1e-5 * len(self.view.rows) * impurity, 1e-3)  # above rounding errors
        return best_tree(self.weighted, size, cost, self.seed, self.workers)

    def _opinions(self, draft: Draft) -> Doubles | None:
        """The forest's mean probabilities at each node."""
        if not self.examples.is_distilled:
            return None
        cases, targets, _ = self.examples
        sums = np.array(
            [targets[rows].sum(axis=0, dtype=float) for _, rows in draft.rows_by_node(cases.bins)]
        )
        shares: Doubles = sums / sums.sum(axis=1, keepdims=True)
        return shares

    def _counted(self, tests: list[ValueSet | None], opinions: Doubles | None) -> SmallTree:
        """A node's shares are drawn towards the forest's opinion, or else its parent's shares."""
        real, shape = self.real, (len(tests), self.real.n_classes)
        calibration = Calibration(
            spread=usual_spread(len(real.labels), real.n_classes), costs=self.view.costs
        )
        tree = SmallTree(tests, np.zeros(shape), np.zeros(shape), calibration)
        for node, places in tree.reached(self.view):
            tree.counts[node] = np.bincount(real.labels[places], real.weights[places], shape[1])
        parents = {child: parent for child, parent, _ in tree.branches(self.view.schema)}
        for node, counts in enumerate(tree.counts):
            if opinions is not None:
                prior = FOREST_CASES * opinions[node] + EVEN_CASES / shape[1]
            else:
                prior = PSEUDO_CASES * tree.estimates[parents[node]] if node else 1 / shape[1]
            shares = (counts + prior) / (counts + prior).sum()
            tree.estimates[node] = list(map(significant, shares))
        return tree._replace(counts=tree.counts.round(4))

    def _gains(self, tree: SmallTree, child: int, cases: View) -> Doubles:
        left, right = (
            tree.estimates[tree.locate(cases, n), cases.labels] for n in (child, child + 1)
        )
        return self.gains(cases, left, right)


def _is_supported(tree: SmallTree, node: int, cases: View, test: ValueSet) -> bool:
    """Whether every leaf below the node keeps enough cases if this is its test."""
    tests = [*tree.tests[:node], test, *tree.tests[node + 1 :]]
    sizes = {each: len(places) for each, places in tree._replace(tests=tests).reached(cases, node)}
    n_tests = sum(tests[each] is not None for each in sizes)
    return len(sizes) == 2 * n_tests + 1 and min(sizes.values()) >= LEAST_CASES
