"""Places probabilities among the levels of each class, as evaluate/ranking.py describes."""

cimport cython

import numpy as np

from libc.stdint cimport int64_t, uint16_t, uint32_t
from libc.string cimport memcpy

cdef enum:
    TILE = 256  # cases that go through one class's levels while those are in the cache
    BUCKETS_PER_LEVEL = 4


cdef inline int64_t bits_of(double probability) noexcept nogil:
    """They rise as it does."""
    cdef int64_t bits
    memcpy(&bits, &probability, sizeof(bits))
    return max(bits, 0)


cdef struct Buckets:
    int64_t first, last  # among those of every class
    int64_t least, shift  # from a probability's bits to its bucket


cdef inline int64_t bucket_of(const Buckets* buckets, double probability) noexcept nogil:
    cdef int64_t offset = max(bits_of(probability) - buckets.least, 0) >> buckets.shift
    return min(buckets.first + offset, buckets.last)


@cython.final
cdef class Levels:
    """Those of a class start at `starts[label]`, ascend, and end with infinity."""

    cdef const double[::1] levels
    cdef int64_t[:, ::1] buckets
    cdef uint32_t[::1] guide  # the first level of each bucket, from which a search is short

    def __cinit__(self, const double[::1] levels, const int64_t[::1] starts):
        cdef Py_ssize_t label, n_classes = starts.shape[0] - 1
        self.levels, self.buckets = levels, np.zeros((n_classes, 4), np.int64)
        self.guide = np.empty(BUCKETS_PER_LEVEL * levels.shape[0], np.uint32)
        with nogil:
            for label in range(n_classes):
                self.divide(<Buckets*>&self.buckets[label, 0], starts[label], starts[label + 1] - 1)

    cdef void divide(self, Buckets* buckets, int64_t first, int64_t end) noexcept nogil:
        """`end` is the place of the infinity. The last bucket has only that."""
        cdef int64_t bucket, level = first, top = bits_of(self.levels[max(first, end - 1)])
        buckets.first, buckets.last = BUCKETS_PER_LEVEL * first, BUCKETS_PER_LEVEL * end + 1
        buckets.least = bits_of(self.levels[first])
        while (top - buckets.least) >> buckets.shift >= buckets.last - buckets.first:
            buckets.shift += 1
        for bucket in range(buckets.first, buckets.last + 2):
            while level < end and bucket_of(buckets, self.levels[level]) < bucket:
                level += 1
            self.guide[bucket] = level

    cdef void place(
        self, const double[:, ::1] table, const uint16_t[::1] truth, Py_ssize_t first,
        Py_ssize_t count, Py_ssize_t label, Py_ssize_t* slots,
    ) noexcept nogil:
        """For each case, three times the first level that is not below it, plus its kind."""
        cdef double[TILE] scores
        cdef uint32_t[TILE] widths
        cdef const double* levels = &self.levels[0]
        cdef Buckets buckets = (<Buckets*>&self.buckets[label, 0])[0]
        cdef Py_ssize_t case, bucket, level, left, half
        for case in range(count):
            scores[case] = table[first + case, label]
            bucket = bucket_of(&buckets, scores[case])
            slots[case] = self.guide[bucket]
            widths[case] = self.guide[bucket + 1] - self.guide[bucket]
        for case in range(count):
            level, left = slots[case], widths[case]
            while left > 2:
                half = left // 2
                level += half * (levels[level + half - 1] < scores[case])
                left -= half
            level += levels[level] < scores[case]
            level += levels[level] < scores[case]
            slots[case] = (
                3 * level + (levels[level] == scores[case]) + (truth[first + case] == label)
            )

    def count(
        self, const double[:, ::1] table, const uint16_t[::1] truth, Py_ssize_t first_label,
        Py_ssize_t stop_label, double[::1] counts,
    ):
        """Adds the cases to their slots. Classes share none, so threads can divide them."""
        cdef Py_ssize_t[TILE] slots
        cdef Py_ssize_t tile, first, count, label, case, n_cases = table.shape[0]
        with nogil:
            for tile in range((n_cases + TILE - 1) // TILE):
                first = tile * TILE
                count = min(TILE, n_cases - first)
                for label in range(first_label, stop_label):
                    self.place(table, truth, first, count, label, slots)
                    for case in range(count):
                        counts[slots[case]] += 1

    def look_up(
        self, const double[:, ::1] table, const uint16_t[::1] truth,
        const double[:, ::1] by_slot, double[:, ::1] by_case,
    ):
        """Each case gains the pair of figures in its slot of every class."""
        cdef Py_ssize_t[TILE] slots
        cdef Py_ssize_t tile, first, count, label, case, n_cases = table.shape[0]
        with nogil:
            for tile in range((n_cases + TILE - 1) // TILE):
                first = tile * TILE
                count = min(TILE, n_cases - first)
                for label in range(table.shape[1]):
                    self.place(table, truth, first, count, label, slots)
                    for case in range(count):
                        by_case[first + case, 0] += by_slot[slots[case], 0]
                        by_case[first + case, 1] += by_slot[slots[case], 1]
