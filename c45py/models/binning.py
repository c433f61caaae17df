"""Sorts the values of attributes into at most 256 bins each, numbered as codes are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE
from c45py.workers import Workers

MOST_BINS = 256
MOST_VALUE_BINS = MOST_BINS - FIRST_VALUE


class Bins(NamedTuple):
    """Of one column."""

    attribute: int
    edges: Doubles | None = None  # of a number: the highest value in each bin but the last
    by_code: Array | None = None  # of a discrete attribute
    is_ordered: bool = True

    @property
    def count(self) -> int:
        if self.edges is not None:
            return FIRST_VALUE + len(self.edges) + 1
        assert self.by_code is not None
        return max(FIRST_VALUE, int(self.by_code.max())) + 1

    def of(self, view: View) -> Array:
        """Each case's bin."""
        table, values = self.by_code, view.dataset.columns[self.attribute].values
        if self.edges is not None:
            assert values is not None
            ends = np.searchsorted(values, self.edges, "right")
            sizes = np.diff(ends, prepend=[-2, -1, 0], append=len(values))
            table = np.arange(self.count, dtype=np.uint8).repeat(sizes)
        assert table is not None
        return table.take(view.codes(self.attribute))


def binned(columns: Sequence[Bins], view: View, workers: Workers) -> Array:
    """By column and case."""
    table = np.empty((len(columns), len(view.rows)), np.uint8)
    view = view._replace(rows=view.rows.astype(np.intp))  # or each column would convert them

    def fill(place: int) -> None:
        table[place] = columns[place].of(view)

    workers.for_cells(table.size).map(fill, range(len(columns)))
    return table
