cimport cython
from libc.stdint cimport uint32_t, uint8_t

from ..tree.problem cimport SplitCandidate
from .case_sets cimport CaseSet, CaseSets, Division
from .lone_search cimport LoneSearch


@cython.final
cdef class Offers:
    cdef CaseSets sets
    cdef LoneSearch search
    cdef const uint8_t* stop
    cdef const uint32_t[::1] rows
    cdef uint8_t** is_present  # by attribute and code, among those rows; NULL until it is needed
    cdef int n_attributes
    cdef SplitCandidate* candidates  # room for all the attributes, as is the next
    cdef int* missing
    cdef uint8_t batch
    cdef const int* wanted  # by any subset of the batch
    cdef int n_wanted

    cdef void start_batch(self, const int* wanted, int count, const uint8_t* stop) noexcept nogil
    cdef int look_up(self, const CaseSet* cases, const int* subset, int size) noexcept nogil
    cdef int add_missing(self, CaseSet* cases, int count) except -1 nogil
    cdef int gather(self, CaseSet* cases, const int* subset, int size) except -1 nogil
    cdef uint32_t lowered(self, int attribute, uint32_t cut) except 0 nogil
    cdef Division* follow(
        self, CaseSet* cases, int attribute, SplitCandidate candidate
    ) except NULL nogil
    cdef int best_division(
        self, CaseSet* cases, const int* subset, int size, Division** best
    ) except -1 nogil
