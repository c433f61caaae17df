"""Chooses the bins of each attribute from the cases to be learnt."""

from collections.abc import Iterator

import numpy as np

from c45py.arrays import Array, Labels
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE, UNKNOWN
from c45py.learn.discretising import mdl_cuts
from c45py.models.binning import MOST_VALUE_BINS, Bins
from c45py.workers import Workers

MANY_CUTS = 64
MOST_BINS_IN_ALL = 50_000
PER_COLUMN, MOST_COLUMNS = MOST_VALUE_BINS - 1, 8
LEAST_CASES = 15  # of a category, for it to be worth another column


def most_bins(view: View) -> int:
    """Every node scans every bin, so few cases or very many attributes get fewer."""
    affordable = min(len(view.rows) // 20, MOST_BINS_IN_ALL // max(1, len(view.attributes)))
    return min(max(64, affordable), MOST_VALUE_BINS)


def choose_bins(view: View, most: int, workers: Workers) -> list[Bins]:
    """A number gets at most so many bins in a column.

    An attribute whose cases are all alike gets no column, and one that needs more bins, several.
    """
    by_index, labels = view._replace(rows=view.rows.astype(np.intp)), view.labels

    def choose(number: int) -> list[Bins]:
        attribute, values = view.schema.attributes[number], view.dataset.columns[number].values
        n_values = len(attribute.values if values is None else values)
        counts = np.bincount(by_index.codes(number), minlength=FIRST_VALUE + n_values)
        if np.count_nonzero(counts) < 2:
            return []
        counts = counts[FIRST_VALUE:]
        if values is None:
            return list(_of_order(number, counts) if attribute.ordered else _of_set(number, counts))
        lows, highs = values[_gaps(counts, most)]
        middles = (lows + highs) / 2
        column = Bins(number, np.where(middles < highs, middles, lows))
        if np.count_nonzero(counts) <= MOST_VALUE_BINS or len(labels) < MANY_CUTS**2:
            return [column]
        return [column, *_at_changes(view, number, labels)]

    workers = workers.for_cells(len(view.rows) * len(view.attributes))
    return [bins for some in workers.map(choose, view.attributes) for bins in some]


def _at_changes(view: View, number: int, labels: Labels) -> Iterator[Bins]:
    """Cuts where the class changes along a number, if it does so too often for even bins."""
    cuts = np.array(mdl_cuts(view, number, labels, np.ones(len(labels), np.float32)))
    if len(cuts) > MANY_CUTS:
        for start in range(0, len(cuts), PER_COLUMN)[:MOST_COLUMNS]:
            yield Bins(number, cuts[start : start + PER_COLUMN])


def _of_order(number: int, counts: Array) -> Iterator[Bins]:
    lows, highs = _gaps(counts, MOST_VALUE_BINS)
    places = np.searchsorted((lows + highs - 1) // 2, np.arange(len(counts)))
    yield Bins(number, by_code=_by_code(FIRST_VALUE + places))


def _of_set(number: int, counts: Array) -> Iterator[Bins]:
    """The commonest categories come first. Those without a bin in a column share its last."""
    n_present = np.count_nonzero(counts)
    commonest = np.argsort(-counts, kind="stable")[:n_present]
    n_needed = max(1, int(np.count_nonzero(counts >= LEAST_CASES)))
    for start in range(0, n_needed, PER_COLUMN)[:MOST_COLUMNS]:
        own = commonest[start : start + PER_COLUMN]
        bins = np.where(counts, FIRST_VALUE + len(own), UNKNOWN)  # one never met says nothing
        bins[own] = FIRST_VALUE + np.arange(len(own))
        yield Bins(number, by_code=_by_code(bins), is_ordered=False)


def _by_code(by_value: Array) -> Array:
    return np.concatenate([[UNKNOWN, NOT_APPLICABLE], by_value]).astype(np.uint8)


def _gaps(counts: Array, most: int) -> Array:
    """The values just below and just above each edge. A common value uses up only one bin."""
    present = np.flatnonzero(counts)
    ends = np.arange(len(present) - 1)
    if len(present) > most:
        sizes = counts[present].astype(float)
        for _ in range(4):
            sizes = np.minimum(sizes, sizes.sum() / most)
        totals = sizes.cumsum()
        ends = np.flatnonzero(np.diff(((totals - sizes / 2) * (most / totals[-1])).astype(int)))
    return np.array([present[ends], present[ends + 1]])
