cimport cython
from libc.stdint cimport int32_t, uint8_t

from ..core.intrinsics cimport prefetch
from .forms cimport Span, trimmed


cdef enum:
    LOOK_AHEAD = 12


@cython.final
cdef class Texts:
    cdef object owners
    cdef const uint8_t* content
    cdef const int32_t* edges
    cdef const int32_t* firsts
    cdef Py_ssize_t count

    cdef inline Span at(self, Py_ssize_t row) noexcept nogil:
        cdef const int32_t* edge = self.edges + self.firsts[row]
        return trimmed(Span(self.content + edge[0], self.content + edge[1]))

    cdef inline void fetch_ahead(self, Py_ssize_t row) noexcept nogil:
        """A column's cells lie a row apart, which the processor does not foresee."""
        if row + 2 * LOOK_AHEAD < self.count:
            prefetch(self.edges + self.firsts[row + 2 * LOOK_AHEAD])
            prefetch(self.content + self.edges[self.firsts[row + LOOK_AHEAD]])


cdef inline str decoded(const uint8_t* text, Py_ssize_t length):
    return text[:length].decode("utf-8", "replace")
