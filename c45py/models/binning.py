"""Sorts the values of attributes into at most 256 bins each, numbered as codes are."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from c45py._kernels.binned.binning import fill_bins
from c45py.arrays import Array, Doubles, Mask
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE
from c45py.models.value_sets import ValueSet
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
    def size(self) -> int:
        if self.edges is not None:
            return FIRST_VALUE + len(self.edges) + 1
        assert self.by_code is not None
        return max(FIRST_VALUE, int(self.by_code.max())) + 1

    def values_in(self, chosen: Mask) -> ValueSet:
        """The chosen bins of a number's values must be the lowest, or the highest."""
        if self.edges is None:
            assert self.by_code is not None
            return ValueSet(self.attribute, tuple(np.flatnonzero(chosen[self.by_code]).tolist()))
        values = ValueSet(self.attribute, tuple(np.flatnonzero(chosen[:FIRST_VALUE]).tolist()))
        if not len(places := np.flatnonzero(chosen[FIRST_VALUE : self.size])):
            return values
        bounds = [-math.inf, *self.edges.tolist(), math.inf]
        return values._replace(low=bounds[places[0]], high=bounds[places[-1] + 1])


def attributes_of(columns: Sequence[Bins]) -> tuple[Array, Array]:
    """The columns' attributes, ascending, and the place of each column's among them."""
    attributes, places = np.unique([column.attribute for column in columns], return_inverse=True)
    return attributes, places.astype(np.int32)


def bins_in(bin_set: Array) -> Mask:
    """From four words of bits."""
    return np.unpackbits(bin_set.astype("<u8").view(np.uint8), bitorder="little").view(bool)


def binned(columns: Sequence[Bins], view: View, workers: Workers) -> Array:
    """By column and case."""
    table = np.empty((len(columns), len(view.rows)), np.uint8)
    native, threads = view.dataset.native, workers.for_cells(table.size)

    def fill(span: tuple[int, int]) -> None:
        fill_bins(native, columns[slice(*span)], view.rows, table[slice(*span)])

    threads.map(fill, threads.split(len(columns), 4))
    return table
