cimport cython
from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t, uint8_t

from .covers cimport Covers


# The two leading classes of one case. A class with no votes is "none", which is n_classes.
cdef packed struct Leaders:
    int32_t first
    int32_t first_votes
    int32_t second
    int32_t second_votes

cdef packed struct CoverWord:
    uint64_t word
    int32_t rule
    int32_t vote


@cython.final
cdef class RuleVotes:
    cdef Covers covers
    cdef const int32_t[::1] rule_labels
    cdef const int32_t[::1] rule_votes
    cdef const uint16_t[::1] labels
    cdef const float[::1] weights
    cdef const float[:, ::1] losses  # losses[true, predicted]
    cdef Py_ssize_t n_classes
    cdef int32_t[:, ::1] votes  # by case and class
    cdef Leaders[::1] leaders
    cdef CoverWord[::1] cover_words  # the covers again, grouped by word and then by class
    cdef int64_t[::1] group_starts
    cdef uint64_t[:, ::1] contested  # for rules to be added and removed, by class
    cdef uint8_t[::1] selected
    cdef double[::1] changes  # to the error, if each rule were put in or taken out

    cdef void index_covers(self) noexcept nogil
    cdef void add_votes(self, Py_ssize_t rule, Py_ssize_t word) noexcept nogil
    cdef inline void find_leaders(self, Py_ssize_t case) noexcept nogil
    cdef void tally_changes(self, Py_ssize_t place, uint64_t cases, double sign) noexcept nogil
    cdef void toggle(self, Py_ssize_t rule) noexcept nogil
