from libc.stdint cimport int32_t, uint32_t, uint8_t

from ..core.intrinsics cimport Quad


cdef class BinnedCases:
    cdef const uint8_t[:, ::1] bins  # by column, then by case
    cdef const int32_t[::1] n_bins
    cdef const uint8_t[::1] is_ordered


# Some cases, with the statistic of each in the same order.
cdef struct Cases:
    uint32_t* rows
    Quad* statistics
    Py_ssize_t count
    int width


cdef Py_ssize_t fill_histograms(
    BinnedCases table, Cases cases, const int32_t* columns, Py_ssize_t n_columns, Quad* histograms
) noexcept nogil
