"""Places probabilities among the levels of each class, as evaluate/ranking.py describes."""

cimport cython

from libc.stdint cimport int64_t, uint16_t

cdef enum:
    TILE = 64  # so many searches go on side by side, and none waits for memory alone


@cython.final
cdef class Levels:
    """Those of a class start at `starts[label]`, ascend, and end with infinity."""

    cdef const double[::1] levels
    cdef const int64_t[::1] starts

    def __cinit__(self, levels, starts):
        self.levels, self.starts = levels, starts

    cdef void place(
        self, const double[:, ::1] table, const uint16_t[::1] truth, Py_ssize_t first,
        Py_ssize_t count, Py_ssize_t label, Py_ssize_t* slots,
    ) noexcept nogil:
        """For each case, three times the first level that is not below it, plus its kind."""
        cdef double[TILE] scores
        cdef const double* levels = &self.levels[0]
        cdef Py_ssize_t case, half, left = self.starts[label + 1] - self.starts[label]
        for case in range(count):
            scores[case], slots[case] = table[first + case, label], self.starts[label]
        while left > 1:
            half = left // 2
            for case in range(count):
                slots[case] += half * (levels[slots[case] + half - 1] < scores[case])
            left -= half
        for case in range(count):
            slots[case] = (
                3 * slots[case]
                + (levels[slots[case]] == scores[case])
                + (truth[first + case] == label)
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
