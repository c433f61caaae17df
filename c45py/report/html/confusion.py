"""A confusion matrix for the heat map and the table of classes."""

from typing import NamedTuple

import numpy as np

from c45py.arrays import Array
from c45py.evaluate.agreement import ClassFigures, class_figures, kappa
from c45py.evaluate.assessment import Assessment
from c45py.evaluate.intervals import Estimate

MOST_CLASSES_IN_MAP = 50
MISTAKES_LISTED = 20


class Confusion(NamedTuple):
    counts: list[list[int]] | None  # none if there are too many classes to draw
    mistakes: list[tuple[int, int, int]]  # the commonest: true class, predicted class, cases
    by_class: list[ClassFigures]
    kappa: float | None
    estimates: dict[str, list[Estimate | None]]  # by measure and class, of held-out cases


def confusion_figures(matrix: Array, assessment: Assessment | None) -> Confusion:
    cells = [(t, p, int(matrix[t, p])) for t, p in np.argwhere(matrix).tolist() if t != p]
    return Confusion(
        matrix.tolist() if len(matrix) <= MOST_CLASSES_IN_MAP else None,
        sorted(cells, key=lambda cell: -cell[2])[:MISTAKES_LISTED],
        class_figures(matrix),
        kappa(matrix),
        assessment.by_class if assessment else {},
    )
