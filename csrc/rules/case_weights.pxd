cimport cython
from libc.stdint cimport int64_t, uint16_t, uint64_t

from .covers cimport Cover
from .intersections cimport Overlap


# In fixed point, so that a sum does not depend on how it was reached.
cdef struct Load:
    int64_t cases
    int64_t errors


@cython.final
cdef class CaseWeights:
    cdef const uint16_t[::1] labels
    cdef const float[::1] weights
    cdef const int64_t[::1] fixed  # None if every weight and every loss is 1
    cdef const float[:, ::1] losses  # None if every loss is 1
    cdef const uint64_t[:, ::1] class_sets  # the last has every case
    cdef double unit  # of a load

    # The weight of the cases, and their loss if they are given the label.
    cdef Load weigh(self, Overlap found, int label) noexcept nogil

    # The weight of a cover, and of its cases that have another label. Losses play no part.
    cdef Load weigh_cover(self, Cover cover, int label) noexcept nogil
    cdef Load weigh_losses(self, Cover cover, int label) noexcept nogil


cdef inline Load both(Load one, Load other) noexcept nogil:
    return Load(one.cases + other.cases, one.errors + other.errors)
