cimport cython
from libc.stdint cimport uint64_t

from ..core.memory cimport Arena
from ..tree.nodes cimport Node
from ..tree.verdicts cimport Verdict
from .case_sets cimport CaseSet, CaseSets, Division
from .offers cimport Offers


cdef struct Pruned:
    const CaseSet* cases
    Node* result

# A node that has a test. It never changes, and there is only one with its division and children.
# A leaf is the `leaf` of its set.
cdef struct Subtree:
    Node node  # once it has a verdict, its `errors` are the pessimistic estimate
    Division* division
    Verdict verdict
    int raisable
    bint takes_extras  # whether its masses still hold if it gains cases
    Pruned[2] pruned  # the last time without leave to regrow, and with it
    double loss  # for whoever tests it as a whole tree; negative until then
    uint64_t hash
    Subtree* next  # with the same slot in the table

# One level of a walk.
cdef struct Frame:
    Frame* parent
    Arena mark
    Subtree* subtree
    CaseSet* cases
    Division* division
    Node** children
    int branch
    float estimate
    bint may_regrow
    bint has_gained  # whether its cases include all that the subtree was last pruned with
    bint is_passing  # whether a trial began here to keep no sets
    Subtree* given  # the subtree and leave that a visit began with
    bint given_leave
    Py_ssize_t n_regrown


@cython.final
cdef class Subtrees:
    cdef CaseSets sets
    cdef Offers offers
    cdef const int* subset
    cdef int size
    cdef Arena frames
    cdef Subtree** table
    cdef size_t n_slots
    cdef size_t n_subtrees
    cdef Py_ssize_t n_regrown

    cdef void forget(self) noexcept nogil
    cdef int enlarge_table(self) except -1 nogil
    cdef Subtree* subtree_of(
        self, Division* division, Node** children, int empty_label
    ) except NULL nogil
    cdef Frame* push(self, Frame* parent, CaseSet* cases, Division* division) except NULL nogil
    cdef Frame* pop(self, Frame* frame) noexcept nogil
    cdef Frame* begin_growth(self, Frame* parent, Division* division) except NULL nogil
    cdef Node* grow(self, Division* division, int empty_label, bint keeps_test) except NULL nogil
    cdef float estimate_of(self, Node* node) noexcept nogil
    cdef Frame* begin_trial(
        self, Frame* parent, CaseSet* cases, Subtree* subtree, bint is_extra
    ) except NULL nogil
    cdef float trial(self, CaseSet* cases, Subtree* subtree, bint is_extra) except -1 nogil
    cdef int judge(self, Subtree* subtree) except -1 nogil
    cdef Frame* begin_visit(
        self, Frame* parent, CaseSet* cases, Subtree* subtree, bint may_regrow, bint has_gained
    ) except NULL nogil
    cdef Frame* raise_branch(self, Frame* frame, Subtree* subtree) except NULL nogil
    cdef Node* prune(self, Subtree* grown) except NULL nogil
    cdef Node* build(self, const int* subset, int size) except NULL nogil
