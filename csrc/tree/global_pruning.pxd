cimport cython
from libc.stdint cimport int32_t, uint8_t

from ..core.flat_tree cimport FlatNode


@cython.final
cdef class GlobalPruner:
    cdef FlatNode[::1] nodes
    cdef const float[:, ::1] frequencies
    cdef float[::1] errors  # of the leaves below
    cdef int32_t[::1] leaves
    cdef double[::1] least_price  # anywhere in the subtree, so that most can be passed over
    cdef int32_t[::1] chosen
    cdef int32_t[::1] chosen_before  # how many had been chosen when a node was entered

    cdef void start(self, Py_ssize_t count) noexcept nogil
    cdef float own_errors(self, Py_ssize_t node) noexcept nogil
    cdef float extra_errors(self, Py_ssize_t node) noexcept nogil
    cdef double price(self, Py_ssize_t node) noexcept nogil
    cdef void total_up(self, Py_ssize_t node) noexcept nogil
    cdef Py_ssize_t choose(self, double budget) noexcept nogil
    cdef void forget_ancestors(self, Py_ssize_t node) noexcept nogil
    cdef void spend(self, double errors, Py_ssize_t n_cases, const uint8_t* stop) noexcept nogil
