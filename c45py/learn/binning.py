"""Chooses the bins of each attribute from the cases to be learnt."""

import numpy as np

from c45py.arrays import Array
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE, UNKNOWN
from c45py.learn.discretising import mdl_cuts
from c45py.models.binning import MOST_VALUE_BINS, Bins
from c45py.workers import Workers

MANY_CUTS = 64


def choose_bins(view: View, most: int, workers: Workers) -> list[Bins]:
    """A number gets at most so many bins. An attribute whose cases are all alike gets no column.

    One along which the class changes too often for those bins gets more columns, cut where it does.
    """
    rows = view.rows.astype(np.intp)
    workers = workers.for_cells(len(view.rows) * len(view.attributes))
    labels, weights = view.labels, np.ones(len(view.rows), np.float32)

    def choose(number: int) -> list[Bins]:
        bins = _bins(view._replace(rows=rows), number, most)
        if bins is None or bins.edges is None or len(bins.edges) < MOST_VALUE_BINS // 2:
            return [bins] if bins else []
        cuts = np.array(mdl_cuts(view, number, labels, weights))
        starts = range(0, len(cuts) if len(cuts) > MANY_CUTS else 0, MOST_VALUE_BINS - 1)
        return [bins, *(Bins(number, cuts[at : at + MOST_VALUE_BINS - 1]) for at in starts)]

    return [bins for some in workers.map(choose, view.attributes) for bins in some]


def _bins(view: View, number: int, most: int) -> Bins | None:
    attribute, values = view.schema.attributes[number], view.dataset.columns[number].values
    n_values = len(attribute.values if values is None else values)
    counts = np.bincount(view.codes(number), minlength=FIRST_VALUE + n_values)
    if np.count_nonzero(counts) < 2:
        return None
    counts = counts[FIRST_VALUE:]
    present = np.flatnonzero(counts)
    if values is not None:
        ends = _ends(counts[present], most)
        lows, highs = values[present[ends]], values[present[ends + 1]]
        middles = (lows + highs) / 2
        return Bins(number, edges=np.where(middles < highs, middles, lows))
    if attribute.ordered:
        ends = _ends(counts[present], MOST_VALUE_BINS)
        places = np.searchsorted((present[ends] + present[ends + 1] - 1) // 2, np.arange(n_values))
        return Bins(number, by_code=_by_code(FIRST_VALUE + places))
    # The rarest categories share the last bin. Those that no case has are as good as unknown.
    commonest = present[np.argsort(-counts[present], kind="stable")]
    bins = np.full(n_values, UNKNOWN)
    bins[commonest] = FIRST_VALUE + np.arange(len(present)).clip(max=MOST_VALUE_BINS - 1)
    return Bins(number, by_code=_by_code(bins), is_ordered=False)


def _by_code(by_value: Array) -> Array:
    return np.concatenate([[UNKNOWN, NOT_APPLICABLE], by_value]).astype(np.uint8)


def _ends(counts: Array, most: int) -> Array:
    """The last value of each bin but the last. A common value uses up only one bin."""
    if len(counts) <= most:
        return np.arange(len(counts) - 1)
    sizes = counts.astype(float)
    for _ in range(4):
        if sizes.max() > (size := sizes.sum() / most):
            sizes = np.minimum(sizes, size)
    totals = sizes.cumsum()
    middles = (totals - sizes / 2) * (most / totals[-1])
    return np.flatnonzero(np.diff(middles.astype(int)))
