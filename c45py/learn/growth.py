"""What the grower of binary trees is given."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from c45py._kernels.binned.histograms import BinnedCases
from c45py._kernels.binned.tree_list import TreeList
from c45py.arrays import Array, Labels, Singles
from c45py.data.dataset import View
from c45py.learn.binning import choose_bins, most_bins
from c45py.learn.weights import Costs, initial_weights
from c45py.models.binned_trees import TEST, BinnedTrees, trees_of
from c45py.models.binning import Bins, binned
from c45py.models.forest import TreeEnsemble
from c45py.workers import Workers

QUAD = 4  # a statistic is a weight and some outputs, in so many floats at a time
MOST_OUTPUTS = 31


class Growth(NamedTuple):
    leaves: int
    columns: int  # drawn for each tree or, with random tests, for each node
    is_random: bool = False  # whether a column offers one random test, and not its best
    ridge: float = 0.0
    least_weight: float = 1e-6  # of a leaf
    least_share: float = 0.0  # of the whole weight, in a leaf
    least_gain: float = 0.0
    category_cost: float = 0.0


class BinnedView(NamedTuple):
    """Labelled cases in bins."""

    columns: Sequence[Bins]
    bins: Array  # by column and case
    labels: Labels
    weights: Singles
    n_classes: int
    groups: Array | None = None

    def class_totals(self, weights: Singles | None = None) -> Array:
        """With half a case more of each, so that none is impossible."""
        weights = self.weights if weights is None else weights
        return np.bincount(self.labels, weights, self.n_classes) + 0.5

    def sample(self, rows: Array, most: int) -> tuple[Array, Singles]:
        """Some of these rows, the rarer classes' first, weighted to stand for them all."""
        labels = self.labels[rows]
        order = labels.argsort(kind="stable")
        ranks = np.arange(len(rows)) - labels[order].searchsorted(labels[order])
        places = np.sort(order[ranks.argsort(kind="stable")[:most]])
        offered, taken = (
            np.bincount(some, minlength=self.n_classes) for some in (labels, labels[places])
        )
        factors = (offered / taken.clip(1)).astype(np.float32)
        return rows[places], self.weights[rows[places]] * factors[labels[places]]

    def native(self) -> BinnedCases:
        return BinnedCases(
            self.bins,
            np.array([column.size for column in self.columns], np.int32),
            np.array([column.is_ordered for column in self.columns], np.uint8),
        )


class Trained(NamedTuple):
    blind: Sequence[TreeEnsemble]  # for each holdout, the trees that did not see its cases
    finish: Callable[[Workers], TreeEnsemble]  # with all the cases, if the blend wants it


def binned_view(view: View, workers: Workers) -> BinnedView:
    columns = choose_bins(view, most_bins(view), workers)
    bins, weights = binned(columns, view, workers), initial_weights(view, Costs())
    return BinnedView(columns, bins, view.labels, weights, len(view.schema.classes), view.groups)


def quads_for(n_outputs: int) -> int:
    return n_outputs // QUAD + 1


def class_statistics(n_classes: int) -> Singles:
    """Of one case of each class. Too many classes get random signs, which keep their distances."""
    n_outputs = min(n_classes, MOST_OUTPUTS)
    statistics = np.zeros((n_classes, QUAD * quads_for(n_outputs)), np.float32)
    statistics[:, 0] = 1
    if n_classes == n_outputs:
        statistics[:, 1 : 1 + n_classes] = np.eye(n_classes)
    else:
        signs = np.random.default_rng(0).choice([-1, 1], (n_classes, n_outputs))
        statistics[:, 1 : 1 + n_outputs] = signs / np.sqrt(n_outputs)
    return statistics


def collected(trees: TreeList) -> BinnedTrees:
    return trees_of(*trees.arrays(TEST))
