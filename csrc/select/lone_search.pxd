cimport cython
from libc.stdint cimport uint32_t

from ..core.dataset cimport NativeColumn
from ..core.sorting cimport Entry
from ..core.thread_pool cimport TaskQueue, Worker
from ..tree.node_buffers cimport NodeBuffers
from ..tree.nodes cimport Test
from ..tree.problem cimport Case, Mass, NodeStats, Problem, SplitCandidate
from .case_sets cimport CaseSet, CaseSets


# What the search of a set leaves for the branch that takes most of its cases. A histogram
# follows it, or else a sorted list whose entries are indexed by row.
cdef struct Legacy:
    const CaseSet* cases
    Py_ssize_t length
    Legacy* older


@cython.final
cdef class LoneSearch:
    cdef CaseSets sets
    cdef Problem problem
    cdef int only_attribute
    cdef Py_ssize_t[2] first_bins
    cdef TaskQueue queue
    cdef Worker worker
    cdef Legacy** legacies  # by attribute, the newest first
    cdef int n_attributes
    cdef Py_ssize_t n_legacies
    cdef uint32_t[::1] places  # by row, among the cases in hand; stale for other rows

    # The set in hand.
    cdef const CaseSet* cases
    cdef const Case* listed
    cdef Case* departed
    cdef bint has_places
    cdef NodeStats stats
    cdef NodeBuffers listing
    cdef bint is_prepared

    cdef int take_up(self, const CaseSet* cases, int n_attributes) except -1 nogil
    cdef const NativeColumn* turn_to(self, int attribute) noexcept nogil
    cdef void drop_legacy(self, int attribute) noexcept nogil
    cdef void drop_all_legacies(self) noexcept nogil
    cdef Legacy* find_legacy(self, int attribute) noexcept nogil
    cdef void* new_legacy(self, int attribute, size_t size, Py_ssize_t length) except NULL nogil
    cdef const Case* departed_cases(self) except NULL nogil
    cdef Mass* histogram(self, int attribute, Legacy* legacy) except NULL nogil
    cdef void inherit_list(self, Legacy* legacy, Entry* entries) noexcept nogil
    cdef int bequeath_list(self, int attribute, const Entry* entries) except -1 nogil
    cdef int search_list(
        self, int attribute, Legacy* legacy, SplitCandidate* candidate
    ) except -1 nogil
    cdef int find_candidate(self, int attribute, SplitCandidate* candidate) except -1 nogil
    cdef int test_of(
        self, const CaseSet* cases, int attribute, SplitCandidate candidate, Test* test
    ) except -1 nogil
