"""Notices held-out cases that are copies of training cases, which flatter a classifier."""

__lazy_modules__ = ["c45py._kernels.core.hashing"]

from itertools import batched

import numpy as np

from c45py._kernels.core.hashing import mix_codes
from c45py.arrays import Array
from c45py.data.columns import Column
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE
from c45py.workers import Workers

MANY_DUPLICATES = 0.2
SAMPLE_CASES = 1000
MOST_ATTRIBUTES = 200  # cases that agree on so many are copies
ATTRIBUTES_AT_ONCE = 8
MOST_CHANCE = 1e-4  # of a match, were the attributes independent; otherwise matches are natural
MIXER, SLOT_SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(48)


def duplicate_share(training: View, test: View | None) -> float:
    """Of a sample of the test cases; or with None, of the cases that other groups' cases match."""
    held_out = test or training
    step = -(-len(held_out.rows) // SAMPLE_CASES)
    sample, others = held_out.take(np.arange(0, len(held_out.rows), step)), training
    if len(others.rows) * _chance_of_a_match(sample) > MOST_CHANCE:
        return 0
    ours, theirs = (np.zeros(len(view.rows), np.uint64) for view in (sample, others))
    places = np.arange(len(sample.rows), dtype=np.uint32)
    for numbers in batched(training.attributes[:MOST_ATTRIBUTES], ATTRIBUTES_AT_ONCE, strict=False):
        for number in numbers:
            column = training.dataset.columns[number]
            mix_codes(_coded_like(column, sample, number), places, ours)
            mix_codes(column.codes, others.rows, theirs)
        is_taken = np.zeros(1 << 16, bool)
        is_taken[ours >> SLOT_SHIFT] = True
        may_match = np.flatnonzero(is_taken[theirs >> SLOT_SHIFT])  # later columns then cost little
        others, theirs = others.take(may_match), theirs[may_match]
    if test is None:
        groups = others.rows if others.groups is None else others.groups
        pairs = np.unique(np.column_stack([theirs, groups.astype(np.uint64)]), axis=0)
        hashes, n_groups = np.unique(pairs[:, 0], return_counts=True)
        theirs = hashes[n_groups > 1]
    matched = set(theirs.tolist())  # np.isin would import much
    return sum(each in matched for each in ours.tolist()) / len(ours)


def runs_of_copies(view: View) -> Array | None:
    """A number for each run of equal cases, if many cases are copies of the one before."""
    alike = np.arange(1, len(view.rows))
    for number in view.attributes[:MOST_ATTRIBUTES]:
        codes = view.dataset.columns[number].codes
        alike = alike[codes[view.rows[alike]] == codes[view.rows[alike - 1]]]
        if len(alike) < MANY_DUPLICATES * len(view.rows):
            return None
    starts_run = np.ones(len(view.rows), bool)
    starts_run[alike] = False
    return starts_run.cumsum() if starts_run[1:].any() and duplicate_share(view, None) else None


def in_content_order(view: View) -> View:
    """The same cases, shuffled into an order that does not depend on the order of the rows."""
    return view.take(content_order(view, Workers().alone()))


def content_order(view: View, workers: Workers) -> Array:
    """The places of the cases, in that order."""
    weight = view.schema.case_weight
    # Equal weights are as good as none.
    weights = [weight] if weight is not None and np.ptp(view.codes(weight)) else []
    hashes = view.labels * MIXER

    def mix(start: int, stop: int) -> None:
        for number in [*view.attributes[:MOST_ATTRIBUTES], *weights]:
            codes = view.dataset.columns[number].codes
            mix_codes(codes, view.rows[start:stop], hashes[start:stop])

    workers.map_ranges(mix, len(hashes))
    # Sorting hashes that end in their places is several times as quick as argsort.
    ending = np.uint64((1 << len(hashes).bit_length()) - 1)
    order: Array = np.sort(hashes & ~ending | np.arange(len(hashes), dtype=np.uint64)) & ending
    return order.astype(np.intp)


def _chance_of_a_match(sample: View) -> float:
    chance = 1.0
    for number in sample.attributes[:MOST_ATTRIBUTES]:
        codes = sample.codes(number)
        counts = np.unique(codes, return_counts=True)[1]
        chance *= (float(counts @ (counts - 1)) + 1) / (len(codes) * (len(codes) - 1) + 1)
    return chance


def _coded_like(column: Column, view: View, number: int) -> Array:
    """Two files code their numbers differently. Those that the column lacks get a spare code."""
    own, codes = view.dataset.columns[number], view.codes(number)
    if column.values is None or own is column:
        return codes
    numbers, values = own.numbers(view.rows), np.append(column.values, np.nan)
    places = column.values.searchsorted(numbers)
    places[values[places] != numbers] = len(column.values)
    return np.where(codes < FIRST_VALUE, codes, FIRST_VALUE + places).astype(np.uint32)
