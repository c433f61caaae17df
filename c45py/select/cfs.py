"""Correlation-based feature selection (Hall and Smith, FLAIRS 1999): attributes that predict the
class well and each other badly."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from c45py.arrays import Doubles
from c45py.data.dataset import View
from c45py.learn.settings import Settings
from c45py.select.search import Change, Subset, search_subsets
from c45py.select.selection import Search, Selection, selection_of
from c45py.select.tables import Association, Tables
from c45py.workers import Workers

ROWS_KEPT = 64


def cfs(view: View, settings: Settings, search: Search, workers: Workers) -> Selection:
    merit = _Merit(Tables(view, workers, spread_unknowns=not search.separate_unknowns))
    found = search_subsets(len(view.attributes), merit.scores, search)
    added = merit.locally_predictive(found.subset) if search.locally_predictive else []
    return selection_of("cfs", view, found.subset, found.score, found.path, added)


def _uncertainty(association: Association) -> Doubles:
    """Symmetrical uncertainty, which is 0 if either column is constant."""
    information, entropy, other = association
    both = np.maximum(entropy + other, np.finfo(float).tiny)
    ratios = np.where(np.minimum(entropy, other) < 1e-6, 0, 2 * information / both)
    return np.where(ratios < 1e-6, 0, ratios)


def _correlations(tables: Tables, position: int) -> Doubles:
    row = _uncertainty(tables.with_attribute(position))
    row[row == 0] = 1  # as in Weka; otherwise constant attributes would look independent
    row[position] = 0
    return row


class _Merit:
    """Keeps each attribute's total correlation with one subset, and never the whole matrix."""

    def __init__(self, tables: Tables) -> None:
        self.relevance = _uncertainty(tables.with_class())
        self.correlations = lru_cache(ROWS_KEPT)(partial(_correlations, tables))
        self.subset: Subset = frozenset()
        self.redundancy = np.zeros(len(self.relevance))

    def scores(self, subset: Subset, changes: Sequence[Change]) -> Doubles:
        for position in subset ^ self.subset:
            self.redundancy += self.correlations(position) * (1 if position in subset else -1)
        self.subset, members = subset, sorted(subset)
        relevance, redundancy = self.relevance[members].sum(), self.redundancy[members].sum()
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
