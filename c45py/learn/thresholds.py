"""Gives a small model's thresholds as few digits as the training cases allow."""

import math
from collections.abc import Callable

import numpy as np

from c45py.arrays import Doubles, Mask
from c45py.data.dataset import View
from c45py.data.schema import NOT_APPLICABLE, UNKNOWN, Kind
from c45py.data.values import shortest_between
from c45py.models.binning import Bins
from c45py.models.value_sets import ValueSet

TOLERANCE = 1.0  # of log-likelihood: thresholds that differ by less cannot be told apart


def values_of(column: Bins, chosen: Mask, view: View) -> ValueSet:
    """An N/A that training never met is read as unknown, so it goes the same way."""
    if not view.dataset.columns[column.attribute].has_not_applicable:
        chosen = chosen.copy()
        chosen[NOT_APPLICABLE] = chosen[UNKNOWN]
    return column.values_in(chosen)


def rounded(
    values: ValueSet, column: Bins, view: View, gains_of: Callable[[View], Doubles]
) -> ValueSet:
    """The threshold may move through the bins on either side of it.

    The view has the cases that the test decides. `gains_of` says what some of them gain in
    log-likelihood by passing.
    """
    is_floor = math.isfinite(values.low)
    threshold = values.low if is_floor else values.high
    if column.edges is None or not math.isfinite(threshold):
        return values
    edges = np.array([-math.inf, *column.edges, math.inf])
    least, most = edges[edges.searchsorted(threshold) + np.array([-1, 1])]
    numbers = view.dataset.columns[column.attribute].numbers(view.rows)
    is_near, known = (numbers > least) & (numbers <= most), numbers[np.isfinite(numbers)]
    near, places = np.unique(numbers[is_near], return_inverse=True)
    gains = np.bincount(places, gains_of(view.take(is_near)), len(near))
    # A gap lies between two bounds. Its merit is that of a threshold there.
    below, above = (
        known[known <= least].max(initial=-np.inf),
        known[known > most].min(initial=np.inf),
    )
    bounds = np.array([below, *near, above])
    merits = np.append(0.0, gains.cumsum()) * (-1 if is_floor else 1)
    present = int(near.searchsorted(threshold, "right"))
    merits[np.isinf(np.diff(bounds)) & (np.arange(len(merits)) != present)] = -np.inf
    is_good = merits >= merits.max() - TOLERANCE
    first = last = present if is_good[present] else int(merits.argmax())
    while first and is_good[first - 1]:
        first -= 1
    while last + 1 < len(merits) and is_good[last + 1]:
        last += 1
    low, high = bounds[[first, last + 1]].tolist()
    if view.schema.attributes[column.attribute].kind is Kind.CONTINUOUS:
        threshold = shortest_between(low, high, threshold)
    else:  # dates and times are whole, and their digits mean nothing
        threshold = float(math.floor(min(max(low, threshold), high - 1)))
    return values._replace(low=threshold) if is_floor else values._replace(high=threshold)
