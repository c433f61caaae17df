"""Fills the tables behind entropy.pxd."""

from libc.math cimport log2


cdef void fill_tables() noexcept nogil:
    cdef int i
    cdef double pivot
    for i in range(1 << PIVOT_BITS):
        pivot = 1 + <double>i / (1 << PIVOT_BITS)
        pivots[i] = Pivot(1 / pivot, log2(pivot))
    for i in range(1, WHOLE_NUMBERS):
        whole_lg[i] = log(i) / 0.69314718055994530942


fill_tables()
