"""Correlation-based feature selection (Hall and Smith, FLAIRS 1999): attributes that predict the
class well and each other badly."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from c45py.arrays import Doubles
from c45py.data.dataset import View
from c45py.learn.parameters import LearnerParameters
from c45py.select.contingency import Association, ContingencyTables
from c45py.select.parameters import CFSParameters
from c45py.select.search import Change, Subset, search_subsets
from c45py.select.selection import Selection, selection_of
from c45py.workers import Workers

ROWS_KEPT = 64


def cfs(
    view: View, parameters: CFSParameters, learner: LearnerParameters, workers: Workers
) -> Selection:
    merit = _Merit(
        ContingencyTables(view, workers, spread_unknowns=not parameters.separate_unknowns)
    )
    found = search_subsets(len(view.attributes), merit.scores, parameters)
    added = merit.locally_predictive(found.subset) if parameters.locally_predictive else []
    return selection_of("cfs", view, found.subset, found.score, found.path, added)


def _uncertainty(association: Association) -> Doubles:
    """Symmetrical uncertainty, which is 0 if either column is constant."""
    information, entropy, other = association
    both = np.maximum(entropy + other, np.finfo(float).tiny)
    ratios = np.where(np.minimum(entropy, other) < 1e-6, 0, 2 * information / both)
    return np.where(ratios < 1e-6, 0, ratios)


def _correlations(tables: ContingencyTables, position: int) -> Doubles:
    row = _uncertainty(tables.with_attribute(position))
    row[row == 0] = 1  # as in Weka; otherwise constant attributes would look independent
    row[position] = 0
    return row


class _Merit:
    """Keeps each attribute's total correlation with one subset, and never the whole matrix."""

    def __init__(self, tables: ContingencyTables) -> None:
        self.relevance = _uncertainty(tables.with_class())
        self.correlations = lru_cache(ROWS_KEPT)(partial(_correlations, tables))
        self.subset: Subset = frozenset()
        self.redundancy = np.zeros(len(self.relevance))

    def scores(self, subset: Subset, changes: Sequence[Change]) -> Doubles:
        for position in subset ^ self.subset:
            self.redundancy += self.correlations(position) * (1 if position in subset else -1)
        self.subset, members = subset, sorted(subset)
        relevance: Any = self.relevance[members].sum()
        redundancy: Any = self.redundancy[members].sum()
        moved = np.fromiter((position for change in changes for position in change), np.intp)
        signs = np.where(np.isin(moved, members), -1, 1)
        sizes = np.full(len(changes), len(members))
        if len(moved):
            relevance = relevance + signs * self.relevance[moved]
            redundancy = redundancy + 2 * signs * self.redundancy[moved]
            sizes += signs
        # Rounded, so that a subset scores the same by whatever route it is reached.
        merits: Doubles = np.round(relevance / np.sqrt(np.maximum(sizes + redundancy, 1)), 10)
        return merits

    def locally_predictive(self, subset: Subset) -> list[int]:
        """Attributes that go with the class more than with any attribute already chosen."""
        closest, added = np.zeros(len(self.relevance)), []
        for position in subset:
            np.maximum(closest, self.correlations(position), out=closest)
        for position in np.argsort(-self.relevance, kind="stable").tolist():
            if position not in subset and self.relevance[position] >= max(closest[position], 1e-6):
                added.append(position)
                np.maximum(closest, self.correlations(position), out=closest)
        return added
