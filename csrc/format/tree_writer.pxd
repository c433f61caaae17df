from libc.stdint cimport int32_t

from ..core.flat_tree cimport FlatNode
from ..core.memory cimport Arena
from .text_buffer cimport Piece, Pieces, Writer


cdef enum:
    THRESHOLD_DIGITS = 7

# The values that take each branch of a test, in declared order.
cdef struct Groups:
    const Piece* values
    const int32_t* starts  # by branch, and then the end


cdef class TreeWriter(Writer):
    cdef const FlatNode[::1] nodes
    cdef const int32_t[::1] routes
    cdef Pieces classes
    cdef Pieces words  # each tested attribute's name, and then its values from N/A on
    cdef int32_t[:, ::1] spans  # of them, by attribute number
    cdef Pieces spellings
    cdef int32_t[::1] first_spellings  # by node; -1 if its threshold is a short plain number
    cdef Arena scratch

    cdef int list_groups(self, const FlatNode* test, Groups* groups) except -1 nogil


cdef inline const Piece* name_of(TreeWriter writer, const FlatNode* test) noexcept nogil:
    return writer.words.pieces + writer.spans[test.attribute, 0]


cdef inline const Piece* spellings_of(TreeWriter writer, Py_ssize_t node) noexcept nogil:
    if writer.first_spellings[node] < 0:
        return NULL
    return writer.spellings.pieces + writer.first_spellings[node]
