"""Finds the cases that have no known number and are alike in all else, as a left join leaves them.

Each goes down every branch of every numeric test, so a tree does better to take them as one.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Mask, Rows, Singles
from c45py.data.dataset import View
from c45py.data.schema import UNKNOWN

FEWEST_BLANK = 200


class Twins(NamedTuple):
    kept: Mask  # the cases that stand for all
    stand_ins: Array  # by case, a place among those

    @property
    def copies(self) -> Array:
        return np.bincount(self.stand_ins).astype(np.uint32)


def blank_cases(view: View, attributes: Collection[int], fewest: int = 1) -> Array | None:
    """The places of those whose numbers among these attributes are all unknown, unless too few."""
    columns = view.dataset.columns
    numeric = [number for number in attributes if columns[number].values is not None]
    if not numeric or not all(columns[number].has_unknown for number in numeric):
        return None
    is_blank = np.ones(len(view.rows), bool)
    for number in numeric:
        is_blank &= view.codes(number) == UNKNOWN
        if np.count_nonzero(is_blank) < fewest:
            return None
    return np.flatnonzero(is_blank)


def blank_twins(
    view: View, attributes: Collection[int], weights: Singles | None = None
) -> Twins | None:
    """They share these attributes' values, a class and a weight. None if there are few."""
    if (blank := blank_cases(view, attributes, FEWEST_BLANK)) is None:
        return None
    cases = view.take(blank)
    kinds = _ranks(cases.labels if weights is None else _pairs(cases.labels, weights[blank]))
    for number in sorted(n for n in attributes if view.dataset.columns[n].values is None):
        if 2 * kinds.max(initial=0) > len(blank):
            return None
        kinds = _ranks(_pairs(kinds, cases.codes(number)))
    firsts = blank[np.unique(kinds, return_index=True)[1]]
    if len(blank) - len(firsts) < max(FEWEST_BLANK, len(firsts)):
        return None
    is_kept = np.ones(len(view.rows), bool)
    is_kept[blank], is_kept[firsts] = False, True
    stand_ins = is_kept.cumsum(dtype=np.int32)
    stand_ins -= 1
    stand_ins[blank] = stand_ins[firsts][kinds]
    return Twins(is_kept, stand_ins)


def merged_rows(
    view: View, attributes: Collection[int], weights: Singles
) -> tuple[Rows, Singles, Array | None]:
    """Rows and their weights, and if any have twins, how many cases each stands for."""
    if twins := blank_twins(view, attributes, weights):
        return view.rows[twins.kept], weights[twins.kept], twins.copies
    return view.rows, weights, None


def _pairs(firsts: Array, seconds: Array) -> Array:
    """Of numbers of at most four bytes."""
    pairs: Array = firsts.astype(np.int64) << 32 | seconds.view(f"u{seconds.itemsize}")
    return pairs


def _ranks(keys: Array) -> Array:
    ranks: Array = np.unique(keys, return_inverse=True)[1]
    return ranks
