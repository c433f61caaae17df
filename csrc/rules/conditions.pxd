cimport cython
from libc.stdint cimport uint32_t, uint64_t, uint8_t

from ..core.dataset cimport NativeDataset


# The codes that satisfy a condition: a range, or a flag for each.
cdef struct CodeSet:
    int attribute
    uint32_t first
    uint32_t count
    const uint8_t* members


@cython.final
cdef class Conditions:
    cdef NativeDataset dataset
    cdef CodeSet* sets
    cdef readonly Py_ssize_t count
    cdef list owners

    # Bit i of the words says whether row `start` + i satisfies the condition.
    cdef void fill(
        self, Py_ssize_t number, Py_ssize_t start, Py_ssize_t n_words, uint64_t* words
    ) noexcept nogil
