"""Base-2 logarithms. All weights are at least zero, and 0 lg 0 is 0."""

from libc.math cimport log
from libc.stdint cimport int64_t, uint64_t


cdef enum:
    PIVOT_BITS = 9
    WHOLE_NUMBERS = 1024

cdef struct Pivot:
    double reciprocal
    double lg

cdef Pivot pivots[1 << PIVOT_BITS]
cdef double whole_lg[WHOLE_NUMBERS]

cdef union Bits:
    double number
    uint64_t word


cdef inline double lg(double x) noexcept nogil:
    """C5.0's logarithm to the last bit, for comparisons that have no tolerance."""
    if x <= 0:
        return 0
    if x < WHOLE_NUMBERS and <int>x == x:
        return whole_lg[<int>x]
    return log(x) / 0.69314718055994530942


cdef inline double quick_lg(double x) noexcept nogil:
    """Within a few last bits of lg, with no call and no branch. Finite at zero."""
    cdef Bits given, excess
    given.number = x
    cdef Pivot pivot = pivots[(given.word >> (52 - PIVOT_BITS)) & ((1 << PIVOT_BITS) - 1)]
    excess.word = (given.word & ((1ULL << (52 - PIVOT_BITS)) - 1)) | (1023ULL << 52)
    cdef double r = (excess.number - 1) * pivot.reciprocal
    # The series of lg(1 + r), for r below 1/512.
    cdef double series = r * (
        1.4426950408889634 - r * 0.7213475204444817
        + r * r * (0.4808983469629878 - r * (0.36067376022224085 - r * 0.28853900817779266))
    )
    return (<int64_t>(given.word >> 52) - 1023) + pivot.lg + series


cdef inline double x_lg_x(double x) noexcept nogil:
    return x * quick_lg(x)


# Accumulates I(v), the entropy of a vector times its total, from single-precision elements.
cdef struct Information:
    double total
    double terms


cdef inline void add_part(Information* information, float part) noexcept nogil:
    information.total += part
    information.terms += x_lg_x(part)


cdef inline double bits_in(Information information) noexcept nogil:
    return x_lg_x(information.total) - information.terms
