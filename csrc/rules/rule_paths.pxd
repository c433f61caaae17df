cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from .conditions cimport Conditions


cdef packed struct PathNode:
    int32_t parent
    int32_t depth
    int32_t condition
    int32_t label


@cython.final
cdef class RulePaths:
    cdef Conditions conditions
    cdef const PathNode[::1] nodes
    cdef const uint32_t[::1] rows
    cdef Py_ssize_t n_words
    cdef uint64_t[:, ::1] digits
    cdef const int32_t[::1] slots  # by condition: its row in the cache, or -1
    cdef uint64_t[:, ::1] cache
    cdef uint64_t[:, ::1] valued  # by ranking: the cases that are neither unknown nor N/A

    cdef void fill(self, Py_ssize_t condition, uint64_t* words) noexcept nogil

    # The cases that satisfy a condition, which are put in `spare` unless they are in the cache.
    # They may be found from the `earlier` cases of another condition, or -1.
    cdef const uint64_t* satisfying(
        self, Py_ssize_t condition, uint64_t* spare, Py_ssize_t other, const uint64_t* earlier
    ) noexcept nogil
