cimport cython
from libc.stdint cimport int32_t, uint16_t, uint64_t, uint8_t

from .covers cimport CoverWord, Covers


# The two leading classes of one case. A class with no votes is "none", which is n_classes.
cdef packed struct Leaders:
    int32_t first
    int32_t first_votes
    int32_t second
    int32_t second_votes

cdef packed struct RuleWord:
    uint64_t bits
    int32_t rule

# The rules of one class that cover any of a word of cases, the greatest vote first.
cdef struct Rivals:
    RuleWord* words
    uint64_t reach  # the cases that any of them covers
    int32_t count
    int32_t top_vote

# The selected rules that cover any of a word of cases.
cdef struct Voters:
    RuleWord* words
    int32_t count
    int32_t room

# How a word of cases has changed.
cdef struct Shift:
    Py_ssize_t place
    uint64_t close  # those that one rule could decide, before or now
    uint64_t moved  # those of them whose leader or its votes changed
    int32_t label  # the class whose votes changed, and by how many
    int32_t votes
    Leaders before[64]


@cython.final
cdef class RuleVotes:
    cdef Covers covers
    cdef const int32_t[::1] by_vote
    cdef const int32_t[::1] rule_labels
    cdef const int32_t[::1] rule_votes
    cdef const uint16_t[::1] labels
    cdef const float[::1] weights
    cdef const float[:, ::1] losses  # losses[true, predicted]
    cdef Py_ssize_t n_classes
    cdef Py_ssize_t n_words
    cdef int32_t[:, ::1] votes  # by case and class
    cdef Leaders[::1] leaders
    cdef Rivals* rivals  # by word and class
    cdef Voters* voters  # by word
    cdef list owners  # of the rivals' words
    cdef uint8_t[::1] selected
    cdef double[::1] if_added  # the change in error if a rule's vote were cast, even once more
    cdef double[::1] if_removed  # and if a selected rule's were not

    cdef int index_covers(self, Py_ssize_t first, Py_ssize_t stop) except -1
    cdef int enrol(self, Py_ssize_t rule, CoverWord word) except -1 nogil
    cdef void strike_off(self, Py_ssize_t rule, Py_ssize_t place) noexcept nogil
    cdef void recount(self, CoverWord word, Shift* shift) noexcept nogil
    cdef void revise_additions(self, const Shift* shift, double* changes) noexcept nogil
    cdef void revise_removals(self, const Shift* shift, double* changes) noexcept nogil
    cdef int toggle(self, Py_ssize_t rule) except -1 nogil
