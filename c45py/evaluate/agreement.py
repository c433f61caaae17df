"""Figures derived from a confusion matrix. One that would divide by zero is None."""

from typing import NamedTuple

import numpy as np

from c45py._kernels.core.counting import count_codes
from c45py.arrays import Array, Labels


class ClassFigures(NamedTuple):
    cases: int
    false_positives: int
    false_negatives: int
    precision: float | None
    recall: float | None
    f1: float | None


class SparseConfusion(NamedTuple):
    """For keeping: with thousands of classes, nearly all of the matrix is zeros."""

    n_classes: int
    cells: Array  # the places of the others in the flattened matrix, ascending
    counts: Array

    @staticmethod
    def of(confusion: Array) -> SparseConfusion:
        cells = np.flatnonzero(confusion)
        return SparseConfusion(len(confusion), cells, confusion.take(cells))

    def table(self, rows: slice = slice(None)) -> Array:
        start, stop = (row * self.n_classes for row in rows.indices(self.n_classes)[:2])
        within = slice(*self.cells.searchsorted([start, stop]))
        flat = np.zeros(stop - start, self.counts.dtype)
        flat[self.cells[within] - start] = self.counts[within]
        return flat.reshape(-1, self.n_classes)


def confusion_matrix(truth: Labels, predicted: Labels, n_classes: int) -> Array:
    """By true class, then predicted class."""
    cells = truth.astype(np.uint32) * n_classes + predicted.astype(np.uint32)
    return count_codes(cells, n_classes**2).astype(np.int64).reshape(n_classes, n_classes)


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _margins(confusion: Array) -> list[tuple[int, int, int]]:
    """For each class: its cases, the cases given it, and those that are both."""
    sums = (confusion.sum(axis=1), confusion.sum(axis=0), confusion.diagonal())
    return list(zip(*(each.tolist() for each in sums), strict=True))


def class_figures(confusion: Array) -> list[ClassFigures]:
    return [
        ClassFigures(
            cases,
            given - right,
            cases - right,
            _ratio(right, given),
            _ratio(right, cases),
            _ratio(2 * right, given + cases),
        )
        for cases, given, right in _margins(confusion)
    ]


def kappa(confusion: Array) -> float | None:
    """Cohen's: agreement beyond what the class totals alone would give."""
    total, by_chance = int(confusion.sum()), sum(a * b for a, b, _ in _margins(confusion))
    return _ratio(total * int(confusion.trace()) - by_chance, total * total - by_chance)
