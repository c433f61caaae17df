"""A coarse picture of the training cases, against which later cases can be checked.

It has no case's own value: cuts are rounded and lie inside the extremes, and a category is named
only if several cases share it.
"""

import heapq
import math
from typing import NamedTuple

import numpy as np

from c45py._kernels.core.counting import count_codes
from c45py.arrays import Array, Doubles
from c45py.data.columns import Column
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE, Attribute
from c45py.models.classifier import Classifier
from c45py.workers import Workers

FEWEST_CASES = 5  # of a category that is named, and on average between cuts
MOST_CATEGORIES = 30
MOST_INTERVALS = 10
TRIMMED_SHARE, FEWEST_TRIMMED = 0.005, 2  # of the numbers, at each end of the usual range
# A histogram's cells are unknown, N/A, this one, and then the intervals or the named categories.
# It holds the other categories; or the zeros, which would hide a sparse column's other numbers.
REST = FIRST_VALUE


class Histogram(NamedTuple):
    counts: tuple[int, ...]
    cuts: tuple[float, ...] = ()  # ascending; the first and last bound the usual range
    categories: tuple[str, ...] = ()  # the commonest first


class TrainingSummary(NamedTuple):
    attributes: dict[int, Histogram]  # those tested, and the inputs of their formulas
    predicted: Histogram  # of the classes
    rare_class: int | None


def summarise_training(
    classifier: Classifier, view: View, workers: Workers, n_predicted: Array | None = None
) -> TrainingSummary:
    """Classifying the view is most of the work, so give `n_predicted`, by class, if it is known."""
    schema = view.schema
    if n_predicted is None:
        n_predicted = count_codes(classifier.predict(view, workers).labels, len(schema.classes))
    used = sorted(schema.with_inputs(classifier.tested_attributes))
    columns = view.gather(used, workers).columns

    def histogram(number: int) -> Histogram:
        attribute, column = schema.attributes[number], columns[number]
        counts = code_counts(attribute, column)
        if column.values is None:
            return _of_categories(attribute.values, counts)
        numbers = Numbers(column.values, counts)
        cuts = _cuts(numbers)
        return Histogram(tuple(numbers.cells(cuts).tolist()), cuts)

    histograms = workers.for_cells(len(view.rows) * len(used)).map(histogram, used)
    predicted = _of_categories(schema.classes, as_codes(n_predicted))
    return TrainingSummary(dict(zip(used, histograms, strict=True)), predicted, rare_class(view))


def rare_class(view: View) -> int | None:
    """Of two, one with at most half the other's cases or, failing that, half its weight.

    Weights may stress a rare class, or make up for a sample in which it is common.
    """
    if len(view.schema.classes) != 2:
        return None
    totals, weights = count_codes(view.labels, 2), view.case_weights()
    if are_near_even(totals) and weights is not None and (known := weights >= 0).any():
        totals = np.bincount(view.labels, np.where(known, weights, weights[known].mean()), 2)
    return None if are_near_even(totals) else int(totals.argmin())


def are_near_even(totals: Array) -> bool:
    return bool(totals.min() > totals.max() / 2)


def code_counts(attribute: Attribute, column: Column) -> Array:
    values = attribute.values if column.values is None else column.values
    return count_codes(column.codes, FIRST_VALUE + len(values))


def as_codes(by_class: Array) -> Array:
    """Counts of classes, as if they were of an attribute's codes."""
    return np.concatenate([np.zeros(FIRST_VALUE, by_class.dtype), by_class])


class Numbers:
    """The counts of a numeric column's codes, with the zeros apart."""

    def __init__(self, values: Doubles, counts: Array) -> None:
        zero = int(values.searchsorted(0.0))
        is_met = zero < len(values) and values[zero] == 0
        n_zeros = int(counts[FIRST_VALUE + zero]) if is_met else 0
        self._values, self._apart = values, [*counts[:FIRST_VALUE].tolist(), n_zeros]
        self._before = np.zeros(len(values) + 1, counts.dtype)  # each value, and the end
        counts[FIRST_VALUE:].cumsum(dtype=counts.dtype, out=self._before[1:])
        self._before[zero + 1 :] -= n_zeros
        self.count = int(self._before[-1])

    def at(self, ranks: list[int]) -> list[float]:
        """The numbers at these places in ascending order, from 0."""
        places = self._before.searchsorted(np.array(ranks, self._before.dtype), "right") - 1
        found: list[float] = self._values[places].tolist()
        return found

    def cells(self, cuts: tuple[float, ...]) -> Array:
        """A number at a cut goes below it."""
        ends = self._before[self._values.searchsorted(cuts, "right")].tolist()
        sizes = [end - start for start, end in zip([0, *ends], [*ends, self.count], strict=True)]
        return np.array([*self._apart, *sizes])


def category_cells(counts: Array, codes: list[int]) -> Array:
    """From counts by code, and the codes of the named categories."""
    named = counts[codes].tolist()
    rest = int(counts[FIRST_VALUE:].sum()) - sum(named)
    return np.array([*counts[:FIRST_VALUE].tolist(), rest, *named])


def _of_categories(values: tuple[str, ...], counts: Array) -> Histogram:
    # Names break the ties, since codes can follow the order of the rows.
    candidates = [
        (-count, values[place], FIRST_VALUE + place)
        for place, count in enumerate(counts[FIRST_VALUE:].tolist())
        if count >= FEWEST_CASES
    ]
    commonest = heapq.nsmallest(MOST_CATEGORIES, candidates)
    cells = category_cells(counts, [code for _, _, code in commonest])
    return Histogram(tuple(cells.tolist()), categories=tuple(name for _, name, _ in commonest))


def _cuts(numbers: Numbers) -> tuple[float, ...]:
    """Quantiles, each rounded to a small part of its distance from the nearest other."""
    n_intervals = min(MOST_INTERVALS, numbers.count // FEWEST_CASES) // 2 * 2  # one cut is a median
    if not n_intervals:
        return ()
    first = max(FEWEST_TRIMMED, int(numbers.count * TRIMMED_SHARE))
    span = numbers.count - 1 - 2 * first
    ranks = [first + span * step // n_intervals for step in range(n_intervals + 1)]
    points = sorted(set(numbers.at(ranks)))
    cuts = set()
    for place, point in enumerate(points):
        others = points[max(0, place - 1) : place + 2]
        gap = min((abs(point - other) for other in others if other != point), default=abs(point))
        digits = min(-math.floor(math.log10(gap) - math.log10(2)), 300)
        units = math.ceil(round(point * 10.0**digits, 6))
        cuts |= {float(f"{units - lower}e{-digits}") for lower in range(1 if place else 2)}
    return tuple(sorted(cuts))
