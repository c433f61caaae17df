"""Fuzzy sets for the attributes of a view."""

from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE
from c45py.models.fuzzy import Peaks, positions
from c45py.workers import Workers

# Mirrors Member in csrc/fuzzy/measures.pxd.
MEMBER = np.dtype([("degree", np.float64), ("case", np.uint32), ("label", np.uint32)])


class Fuzzified(NamedTuple):
    """By place in the view's attributes."""

    peaks: list[Peaks | None]  # none if discrete, and empty if constant
    positions: Doubles
    n_sets: Array  # counting every code
    usable: Array


def fuzzify(view: View, n_sets: int, workers: Workers) -> Fuzzified:
    table = np.empty((len(view.attributes), len(view.rows)))

    def fill(place: int) -> Peaks | None:
        peaks = find_peaks(view, view.attributes[place], n_sets)
        table[place] = positions(view, view.attributes[place], peaks) if peaks != () else 0
        return peaks

    found = workers.map(fill, range(len(table)))
    attributes = (view.schema.attributes[number] for number in view.attributes)
    counts = np.array(
        [len(p or a.values) for p, a in zip(found, attributes, strict=True)], np.int32
    )
    return Fuzzified(found, table, FIRST_VALUE + counts, np.array([p != () for p in found], bool))


def find_peaks(view: View, attribute: int, n_sets: int) -> Peaks | None:
    """At quantiles, so that each set holds about as many cases. Empty for a constant."""
    values = view.dataset.columns[attribute].values
    if values is None:
        return None
    counts = np.bincount(view.codes(attribute), minlength=FIRST_VALUE + len(values))[FIRST_VALUE:]
    for repeats in (counts, np.minimum(counts, 1)) if counts.any() else ():
        ordered = np.repeat(values, repeats)
        places = (np.arange(n_sets) + 0.5) / n_sets * (len(ordered) - 1)
        peaks = sorted(set(np.interp(places.round(9), np.arange(len(ordered)), ordered).tolist()))
        if len(peaks) > 1:
            return tuple(peaks)
    return ()


def whole_members(view: View, present: Array) -> Array:
    members = np.ones(np.count_nonzero(present), MEMBER)
    members["case"], members["label"] = np.flatnonzero(present), view.labels[present]
    return members
