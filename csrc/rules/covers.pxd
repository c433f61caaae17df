cimport cython
from libc.stdint cimport int32_t, uint64_t

from ..core.intrinsics cimport trailing_zeros


cdef packed struct CoverWord:
    uint64_t bits
    int32_t place  # the bits are those of the cases from 64 times this on

# The words of a bit set that are not zero, in order.
cdef struct Cover:
    const CoverWord* words
    Py_ssize_t count


# The cases that each rule covers.
@cython.final
cdef class Covers:
    cdef const Cover* covers
    cdef Py_ssize_t count
    cdef object owners  # of the words


cdef inline Py_ssize_t first_case(CoverWord word) noexcept nogil:
    return 64 * <Py_ssize_t>word.place + trailing_zeros(word.bits)


cdef inline Py_ssize_t words_before(Cover cover, Py_ssize_t place) noexcept nogil:
    cdef Py_ssize_t middle, low = 0, high = cover.count
    while low < high:
        middle = (low + high) // 2
        if cover.words[middle].place < place:
            low = middle + 1
        else:
            high = middle
    return low
