cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t


# The cases that each rule covers. Rule r has the words starts[r] up to stops[r], and word w has
# the bits of the cases from 64 * places[w] on.
@cython.final
cdef class Covers:
    cdef const int64_t[::1] starts
    cdef const int64_t[::1] stops
    cdef const uint32_t[::1] places
    cdef const uint64_t[::1] words
