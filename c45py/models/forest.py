"""A blend of ensembles of trees."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles
from c45py.data.dataset import View
from c45py.models.binned_trees import BinnedTrees
from c45py.models.binning import Bins, binned
from c45py.models.calibration import ByClass, Calibration
from c45py.models.classifier import Consultations, Predictions
from c45py.models.scores import from_logs, predict_from_estimates
from c45py.workers import Workers


class TreeEnsemble(NamedTuple):
    """With biases, the trees' scores add to log-odds. Without, they add up to probabilities."""

    method: str
    trees: BinnedTrees
    biases: ByClass | None
    weight: float = 1.0  # in the blend

    def shares(self, totals: Array) -> Doubles:
        """From the trees' totals, whose last axis is by class."""
        rows = totals.reshape(-1, totals.shape[-1]).astype(float)
        if self.biases is not None:
            return from_logs(rows + self.biases).reshape(totals.shape)
        if rows.shape[1] == 2:
            rows[:, 0] = 1 - rows[:, 1]
        return rows.clip(0).reshape(totals.shape)


class Forest(NamedTuple):
    columns: Sequence[Bins]
    ensembles: tuple[TreeEnsemble, ...]
    default_class: int
    # How much the held-out log loss rises if an attribute is shuffled; the greatest first.
    importances: dict[int, float]
    calibration: Calibration = Calibration()

    @property
    def kind(self) -> str:
        return "forest"

    @property
    def unit(self) -> str:
        return "trees"

    @property
    def size(self) -> int:
        return sum(len(each.trees.roots) for each in self.ensembles)

    @property
    def is_trivial(self) -> bool:
        return not self.columns

    @property
    def tested_attributes(self) -> list[int]:
        return sorted({column.attribute for column in self.columns})

    def blend(self, bins: Array, n_classes: int, workers: Workers) -> Doubles:
        shares = np.zeros((bins.shape[1], n_classes))

        def add(span: tuple[int, int]) -> None:
            part = slice(*span)
            for each in self.ensembles:
                totals = each.trees.totals(bins[:, part], n_classes, workers.stop)
                shares[part] += each.weight * each.shares(totals)

        threads = workers.for_cells(len(shares) * self.size)
        threads.map(add, threads.split(len(shares), 1))
        return shares

    def predict(
        self,
        view: View,
        workers: Workers,
        consulted: Consultations | None = None,
        estimates: Doubles | None = None,
    ) -> Predictions:
        """It consults every attribute for every case, so it adds nothing to `consulted`."""
        bins, n_classes = binned(self.columns, view, workers), len(view.schema.classes)
        return predict_from_estimates(
            lambda part: self.blend(bins[:, part], n_classes, workers),
            view,
            self.calibration,
            estimates,
        )
