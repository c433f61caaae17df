"""Weighs sets of cases for a rule that predicts one class."""

cimport cython

import math

import numpy as np

from libc.stdint cimport int32_t

from ..core.intrinsics cimport Lanes, count_bits, dispatched_void, prefetch, trailing_zeros
from ..core.lane_counts cimport add_bit_counts, clear_lanes, has_avx2, sum_lanes
from .conditions cimport LANES, TILE_WORDS, tiles_for
from .covers cimport CoverWord, Covers, first_case
from .intersections cimport list_words


cdef enum:
    BATCH = 64  # blocks
    AHEAD = 12
    TOTAL_BITS = 61
    MANY_BITS = 12  # in a word, which are quicker to add four at a time

cdef int64_t lane_masks[16][LANES]
lane_masks = [[-(bits >> lane & 1) for lane in range(LANES)] for bits in range(16)]


cdef dispatched_void count_overlap(Overlap found, const Lanes* of_class, Load* load) noexcept nogil:
    cdef Lanes cases, others, total, errors
    cdef bint avx2 = has_avx2()
    cdef Py_ssize_t i, ahead
    clear_lanes(&total)
    clear_lanes(&errors)
    for i in range(found.cases.count):
        ahead = found.cases.places[min(i + AHEAD, found.cases.count - 1)]
        prefetch(&found.mask[ahead])
        prefetch(&of_class[ahead])
        cases = found.cases.blocks[i] & found.mask[found.cases.places[i]]
        others = cases & ~of_class[found.cases.places[i]]
        add_bit_counts(&cases, &total, avx2)
        add_bit_counts(&others, &errors, avx2)
    load[0] = Load(sum_lanes(total), sum_lanes(errors))


cdef dispatched_void weigh_words(
    Cover cover, const uint64_t* of_class, const int64_t* weights, Load* load
) noexcept nogil:
    cdef int64_t weight, total = 0, errors = 0
    cdef uint64_t others
    cdef CoverWord word
    cdef const Lanes* masks = <const Lanes*>&lane_masks[0][0]
    cdef const Lanes* blocks
    cdef Lanes totals, losses
    cdef int i
    clear_lanes(&totals)
    clear_lanes(&losses)
    for word in cover.words[:cover.count]:
        others = ~of_class[word.place]
        if weights == NULL:
            total += count_bits(word.bits)
            errors += count_bits(word.bits & others)
            continue
        if count_bits(word.bits) >= MANY_BITS:
            blocks = <const Lanes*>(weights + 64 * <Py_ssize_t>word.place)
            others &= word.bits
            for i in range(64 // LANES):
                totals += blocks[i] & masks[word.bits >> LANES * i & 15]
                losses += blocks[i] & masks[others >> LANES * i & 15]
            continue
        while word.bits:
            weight = weights[first_case(word)]
            total += weight
            errors += weight & -<int64_t>(others >> trailing_zeros(word.bits) & 1)
            word.bits &= word.bits - 1
    load[0] = Load(total + sum_lanes(totals), errors + sum_lanes(losses))


@cython.final
cdef class CaseWeights:
    def __cinit__(self, const uint16_t[::1] labels, weights, losses):
        cdef Py_ssize_t case, n_classes = losses.shape[1]
        cdef uint64_t[:, ::1] sets = np.zeros(
            (n_classes + 1, TILE_WORDS * tiles_for(labels.shape[0])), np.uint64
        )
        for case in range(labels.shape[0]):
            sets[labels[case], case >> 6] |= 1ULL << (case & 63)
        sets.base[n_classes] = np.bitwise_or.reduce(sets.base[:n_classes])
        self.labels, self.weights, self.class_sets = labels, weights, sets
        self.fixed, self.losses, self.unit = None, None, 1
        if not np.array_equal(losses[:n_classes], 1 - np.eye(n_classes)):
            self.losses = losses
        if self.losses is not None or (weights != 1).any():
            most = weights.sum(dtype=np.float64) * losses.max()
            self.unit = 2.0 ** (math.frexp(most)[1] - TOTAL_BITS)
            fixed = np.zeros(64 * sets.shape[1], np.int64)
            fixed[:len(weights)] = weights.astype(np.float64) / self.unit
            self.fixed = fixed

    @property
    def has_costs(self):
        return self.losses is not None

    def weigh_covers(self, Covers covers, const int32_t[::1] labels):
        """By rule, the weight that it covers, and how much of that is of its class."""
        cdef double[:, ::1] totals = np.empty((covers.count, 2))
        cdef Py_ssize_t rule
        cdef Load load
        with nogil:
            for rule in range(covers.count):
                load = self.weigh_cover(covers.covers[rule], labels[rule])
                totals[rule, 0] = self.unit * load.cases
                totals[rule, 1] = self.unit * (load.cases - load.errors)
        return totals.base

    cdef Load weigh_cover(self, Cover cover, int label) noexcept nogil:
        cdef const int64_t* weights = NULL
        cdef Load load
        if self.fixed is not None:
            weights = &self.fixed[0]
        weigh_words(cover, &self.class_sets[label, 0], weights, &load)
        return load

    cdef Load weigh(self, Overlap found, int label) noexcept nogil:
        cdef CoverWord words[LANES * BATCH]
        cdef Load load = Load(0, 0)
        cdef Cover cover = Cover(&words[0], 0)
        cdef Py_ssize_t first = 0, count = found.cases.count
        if self.fixed is None:
            count_overlap(found, <const Lanes*>&self.class_sets[label, 0], &load)
            return load
        while first < count:
            cover.count = list_words(found, first, min(first + BATCH, count), words)
            if self.losses is None:
                load = both(load, self.weigh_cover(cover, label))
            else:
                load = both(load, self.weigh_losses(cover, label))
            first += BATCH
        return load

    cdef Load weigh_losses(self, Cover cover, int label) noexcept nogil:
        cdef double scale = 1 / self.unit
        cdef Load load = Load(0, 0)
        cdef Py_ssize_t case
        cdef CoverWord word
        cdef float loss
        for word in cover.words[:cover.count]:
            while word.bits:
                case = first_case(word)
                loss = self.weights[case] * self.losses[label, self.labels[case]]
                load.cases += self.fixed[case]
                load.errors += <int64_t>(loss * scale)
                word.bits &= word.bits - 1
        return load
