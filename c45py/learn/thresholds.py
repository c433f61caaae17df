"""Gives a small model's thresholds as few digits as the training cases allow."""

import math
from collections.abc import Callable

import numpy as np

from c45py.arrays import Doubles, Mask
from c45py.data.dataset import View
from c45py.data.schema import MINUTES_PER_DAY, NOT_APPLICABLE, UNKNOWN, Kind
from c45py.data.values import shortest_between
from c45py.models.binning import Bins
from c45py.models.value_sets import ValueSet

TOLERANCE = 1.0  # of log-likelihood: thresholds that differ by less cannot be told apart
# The steps in which people give days, seconds and minutes, the largest first.
UNITS = {
    Kind.DATE: (1,),
    Kind.TIME: (3600, 600, 60, 1),
    Kind.TIMESTAMP: (MINUTES_PER_DAY, 60, 10, 1),
}


def values_of(column: Bins, chosen: Mask, view: View) -> ValueSet:
    """An N/A that training never met is read as unknown, so it goes the same way."""
    if not view.dataset.columns[column.attribute].has_not_applicable:
        chosen = chosen.copy()
        chosen[NOT_APPLICABLE] = chosen[UNKNOWN]
    return column.values_in(chosen)


def rounded(
    values: ValueSet,
    column: Bins,
    view: View,
    gains_of: Callable[[View], Doubles],
    is_allowed: Callable[[ValueSet], bool],
) -> ValueSet:
    """The threshold may move through the bins on either side of it, if the result is allowed.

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
    kind = view.schema.attributes[column.attribute].kind

    def placed(first: int, last: int) -> ValueSet:
        number = _roundest(float(bounds[first]), float(bounds[last + 1]), threshold, kind)
        return values._replace(low=number) if is_floor else values._replace(high=number)

    moved = placed(first, last)
    return moved if first == last == present or is_allowed(moved) else placed(present, present)


def _roundest(low: float, high: float, near: float, kind: Kind) -> float:
    if kind is Kind.CONTINUOUS:
        return shortest_between(low, high, near)
    near = min(max(low, near), high - 1)
    multiples = (unit * end(near / unit) for unit in UNITS[kind] for end in (math.floor, math.ceil))
    return float(next((each for each in multiples if low <= each < high), low))
