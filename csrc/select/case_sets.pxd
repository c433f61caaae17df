cimport cython
from libc.stdint cimport uint32_t, uint8_t

from ..core.memory cimport Arena
from ..tree.nodes cimport Node, Test
from ..tree.problem cimport Case, Mass, Problem, SplitCandidate


cdef struct Division

cdef struct Offer:
    int attribute
    SplitCandidate candidate

# The cases that reach some node. In the trial of a raised subtree, a set may be `extra`: it then
# lists only the cases that the subtree lacks, though its masses count them all.
cdef struct CaseSet:
    Node leaf  # its `errors` are the pessimistic estimate, or negative until that is needed
    Division* source
    uint32_t start  # of its known cases among those of the source
    uint32_t n_known
    uint32_t count
    float share  # of the source's unknown cases
    uint8_t is_rest  # whether it has all the source's cases but those
    uint8_t is_whole  # whether every case weighs one
    uint8_t grown  # whether growth gives its branch a node
    uint8_t reached  # and the same for pruning
    uint8_t pooled
    uint8_t n_searches  # in the last batch of subsets to search it
    uint8_t batch
    float tried_estimate
    const Node* tried  # the last subtree to be tried with these cases
    CaseSet* joined  # if not NULL, it has the cases of this set too
    CaseSet* derived  # what `rest_of` or `join` made of it
    Division* divisions
    Offer* offers  # in order of attribute
    int n_offers
    int offers_room

# What a test makes of a set.
cdef struct Division:
    Test test
    CaseSet* divided
    CaseSet** parts  # by branch; NULL for one without cases
    Division* base  # of an extra set: how the test divides the cases that are not listed
    Division* next  # of the same set
    Node* first_subtree
    bint is_thinned
    bint is_best  # whether it is what growth makes of the attribute
    uint32_t count
    uint32_t n_unknown
    float pool_estimate
    Case* cases  # by branch, the unknown ones last; NULL while they are not stored
    Division* older  # of those that store theirs
    Division* newer


@cython.final
cdef class CaseSets:
    cdef Problem problem
    cdef CaseSet* root
    cdef Division whole  # the root's source, which also closes the ring of stored cases
    cdef Arena kept
    cdef size_t kept_bytes
    cdef size_t most_bytes  # beyond which all should be forgotten before the next tree
    cdef Arena passing
    cdef bint is_passing  # whether new sets go there, and are not to be kept
    cdef Arena scratch
    cdef Py_ssize_t n_stored
    cdef Py_ssize_t most_stored

    cdef void* keep(self, size_t size) except NULL nogil
    cdef CaseSet* new_set(self, Division* source, const Mass* masses) except NULL nogil
    cdef int start(
        self, const Problem* problem, Case* cases, Py_ssize_t count, const Mass* masses
    ) except -1 nogil
    cdef int forget(self, const Mass* masses) except -1 nogil
    cdef void drop_cases(self, Py_ssize_t most) noexcept nogil
    cdef Case* write_out(self, const CaseSet* cases, Case* target) noexcept nogil
    cdef const Case* stored_cases(self, const CaseSet* cases) except NULL nogil
    cdef Division* unstored_source(self, const CaseSet* cases) noexcept nogil
    cdef const Case* cases_of(self, const CaseSet* cases) except NULL nogil
    cdef int split(self, Division* division, const Case* cases, bint is_new) except -1 nogil
    cdef Division* division_of(
        self, CaseSet* cases, const Test* test, Division* base, bint thin
    ) except NULL nogil
    cdef CaseSet* passing_copy(self, const CaseSet* cases) except NULL nogil
    cdef CaseSet* rest_of(self, CaseSet* part) except NULL nogil
    cdef CaseSet* join(self, CaseSet* extra, CaseSet* base) except NULL nogil
