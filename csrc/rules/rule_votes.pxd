cimport cython
from libc.stdint cimport int32_t, uint16_t, uint64_t, uint8_t

from .case_weights cimport CaseWeights
from .cover_index cimport CoverIndex
from .covers cimport CoverWord, Covers


# The two leading classes of one case. A class with no votes is "none", which is n_classes.
cdef packed struct Leaders:
    int32_t first
    int32_t first_votes
    int32_t second
    int32_t second_votes

# What one rule would do to a case.
cdef struct Flip:
    int32_t vote  # the least that changes its class
    float change  # to the error

# A change to one case's share in the effects of a section's rules, or of its marked ones.
cdef struct Revision:
    const uint64_t* row
    const uint64_t* marks
    const int32_t* rules
    double* changes
    uint8_t* revised
    int32_t start
    int32_t stop
    Flip before
    Flip now

cdef enum:
    WAITING = 16
    RUN_BITS = 5  # rules are flagged as revised in runs

# Revisions wait here while their part of the index is fetched from memory.
cdef struct Backlog:
    const int32_t* rule_votes
    double* if_added
    double* if_removed
    uint8_t* revised[2]
    size_t count  # of all that have been put off
    Revision revisions[WAITING]

# How a word of cases has changed.
cdef struct Shift:
    Py_ssize_t place
    uint64_t close  # those that one rule could decide, before or now
    uint64_t moved  # those of them whose leader or its votes changed
    uint64_t right  # those that were or are given their own class
    int32_t label  # the class whose votes changed, and by how many
    int32_t votes
    Leaders before[64]


@cython.final
cdef class RuleVotes:
    cdef Covers covers
    cdef CoverIndex index  # in which every rule that has ever been selected is marked
    cdef const int32_t[::1] rule_labels
    cdef const int32_t[::1] rule_votes
    cdef const uint16_t[::1] labels
    cdef const float[::1] weights
    cdef CaseWeights scales
    cdef const float[:, ::1] losses  # losses[true, predicted]
    cdef Py_ssize_t n_classes
    cdef int32_t[:, ::1] votes  # by case and class
    cdef Leaders[::1] leaders
    cdef uint8_t[::1] selected
    cdef uint8_t[::1] marked
    cdef double[::1] if_added  # the change in error if a rule's vote were cast, even once more
    cdef double[::1] if_removed  # and if a selected rule's were not
    cdef uint8_t[:, ::1] revised  # for each of those, by run of rules; its user clears it

    cdef void cast_votes(self, Py_ssize_t first, Py_ssize_t stop) noexcept nogil
    cdef void recount(self, CoverWord word, Shift* shift) noexcept nogil
    cdef void revise_additions(self, const Shift* shift, Backlog* backlog) noexcept nogil
    cdef void revise_removals(self, const Shift* shift, Backlog* backlog) noexcept nogil
    cdef void toggle(self, Py_ssize_t rule) noexcept nogil
