cimport cython
from libc.stdint cimport int32_t, uint64_t

from .covers cimport Covers


# The rules that cover any of a word of cases, by class and then by descending vote. Each case has
# a row of `width` words, with a bit for each of those rules that covers it.
cdef struct Page:
    int32_t* rules
    uint64_t* rows
    uint64_t* marks  # one more row, for the index's user
    Py_ssize_t width

# One class's part of a page.
cdef packed struct Section:
    uint64_t reach  # the cases that any of its rules covers
    int32_t start
    int32_t stop
    int32_t top_vote


@cython.final
cdef class CoverIndex:
    cdef Covers covers
    cdef const int32_t[::1] by_vote
    cdef const int32_t[::1] ranks  # in `by_vote`
    cdef const int32_t[::1] rule_labels
    cdef const int32_t[::1] rule_votes
    cdef Py_ssize_t n_classes
    cdef Page* pages  # by word
    cdef Section* sections  # by word and class
    cdef list owners

    # Make the pages of some words, and mark some rules. Threads may take different words.
    cdef int fill(self, Py_ssize_t first, Py_ssize_t stop, const unsigned char* marked) except -1
    cdef void mark(self, Py_ssize_t rule) noexcept nogil
