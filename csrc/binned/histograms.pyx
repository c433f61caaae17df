"""Sums the cases' statistics by bin."""

cimport cython

from libc.string cimport memset

from .statistics cimport add


@cython.final
cdef class BinnedCases:
    def __cinit__(self, bins, n_bins, is_ordered):
        self.bins, self.n_bins, self.is_ordered = bins, n_bins, is_ordered


cdef enum:
    TOGETHER = 4  # columns in a pass, so that a run of cases in one bin does not stall it


cdef inline void fill_some(
    Cases cases, const uint8_t** bins, Quad** sums, int n_columns, int width
) noexcept nogil:
    cdef Py_ssize_t case, row
    cdef Quad first
    cdef int i
    for case in range(cases.count):
        row, first = cases.rows[case], cases.statistics[case * width]
        for i in range(n_columns):
            if width == 1:
                sums[i][bins[i][row]] += first
            else:
                add(&sums[i][bins[i][row] * width], &cases.statistics[case * width], width)


cdef Py_ssize_t fill_histograms(
    BinnedCases table, Cases cases, const int32_t* columns, Py_ssize_t n_columns, Quad* histograms
) noexcept nogil:
    """The columns' histograms follow one another. Returns how many quads they take."""
    cdef const uint8_t* bins[TOGETHER]
    cdef Quad* sums[TOGETHER]
    cdef Py_ssize_t place = 0, used = 0, size
    cdef int i, count
    while place < n_columns:
        count = TOGETHER if place + TOGETHER <= n_columns else 1
        for i in range(count):
            size = table.n_bins[columns[place + i]] * cases.width
            bins[i], sums[i] = &table.bins[columns[place + i], 0], histograms + used
            memset(sums[i], 0, size * sizeof(Quad))
            used += size
        place += count
        # With constants, the compiler unrolls the usual widths.
        if count == 1 and cases.width == 1:
            fill_some(cases, bins, sums, 1, 1)
        elif count == 1:
            fill_some(cases, bins, sums, 1, cases.width)
        elif cases.width == 1:
            fill_some(cases, bins, sums, TOGETHER, 1)
        elif cases.width == 2:
            fill_some(cases, bins, sums, TOGETHER, 2)
        else:
            fill_some(cases, bins, sums, TOGETHER, cases.width)
    return used
