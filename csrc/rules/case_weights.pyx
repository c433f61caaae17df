"""Weighs sets of cases for a rule that predicts one class."""

cimport cython

import math

import numpy as np

from libc.stdint cimport int32_t

from ..core.intrinsics cimport count_bits, dispatched_void, trailing_zeros
from .conditions cimport LANES, TILE_WORDS, tiles_for
from .covers cimport CoverWord, Covers, first_case
from .intersections cimport list_words


cdef enum:
    BATCH = 64  # blocks
    TOTAL_BITS = 61


cdef dispatched_void count_cases(CaseSet cases, const uint64_t* of_class, Load* load) noexcept nogil:
    cdef const uint64_t* words = <const uint64_t*>cases.blocks
    cdef Py_ssize_t i, lane, place, total = 0, right = 0
    cdef uint64_t word
    for i in range(cases.count):
        place = LANES * <Py_ssize_t>cases.places[i]
        for lane in range(LANES):
            word = words[LANES * i + lane]
            total += count_bits(word)
            right += count_bits(word & of_class[place + lane])
    load[0] = Load(total, total - right)


cdef dispatched_void weigh_words(
    Cover cover, const uint64_t* of_class, const int64_t* weights, Load* load
) noexcept nogil:
    cdef int64_t weight, total = 0, errors = 0
    cdef uint64_t others
    cdef CoverWord word
    for word in cover.words[:cover.count]:
        others = ~of_class[word.place]
        if weights == NULL:
            total += count_bits(word.bits)
            errors += count_bits(word.bits & others)
            continue
        while word.bits:
            weight = weights[first_case(word)]
            total += weight
            errors += weight & -<int64_t>(others >> trailing_zeros(word.bits) & 1)
            word.bits &= word.bits - 1
    load[0] = Load(total, errors)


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
            self.fixed = (weights.astype(np.float64) / self.unit).astype(np.int64)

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

    cdef Load weigh(self, CaseSet cases, const Lanes* excused, int label) noexcept nogil:
        cdef const uint64_t* skipped = <const uint64_t*>excused
        cdef CoverWord words[LANES * BATCH]
        cdef Load part, load = Load(0, 0)
        cdef Cover cover = Cover(&words[0], 0)
        cdef Py_ssize_t first = 0
        if self.fixed is None:
            count_cases(cases, &self.class_sets[label, 0], &load)
            return load
        while first < cases.count:
            cover.count = list_words(cases, first, min(first + BATCH, cases.count), skipped, words)
            if self.losses is None:
                part = self.weigh_cover(cover, label)
            else:
                part = self.weigh_losses(cover, label)
            load = Load(load.cases + part.cases, load.errors + part.errors)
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
