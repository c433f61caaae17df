from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uint8_t

from ..core.intrinsics cimport Quad
from .bins cimport Split
from .histograms cimport BinnedCases, Cases
from .statistics cimport Criterion


cdef struct Node:
    Py_ssize_t start, count  # among the grower's cases
    int first_child  # 0 at a leaf
    float weight
    Split split
    Quad* histograms


cdef class Grower:
    cdef BinnedCases table
    cdef Criterion criterion
    cdef int most_leaves, n_columns
    cdef bint is_random
    cdef float least_gain, least_weight, least_share
    cdef uint64_t state
    cdef const uint16_t* labels  # by row. If given, a node of one class is a leaf.
    cdef Cases cases  # which the caller fills in, and growing sorts by leaf
    cdef Node* nodes
    cdef int n_nodes
    cdef int32_t[::1] breadth_first
    cdef int32_t[::1] columns
    cdef int32_t[::1] heap
    cdef int n_waiting, n_histograms
    cdef Py_ssize_t histogram_size
    cdef Quad* histograms
    cdef Cases spare

    cdef void grow(self, const uint8_t* stop) noexcept nogil
    cdef Cases cases_of(self, const Node* node) noexcept nogil
    cdef void divide(self, int number) noexcept nogil
    cdef Py_ssize_t partition(self, Cases cases, const Split* split, int width) noexcept nogil
    cdef bint may_split(self, const Node* node) noexcept nogil
    cdef void fill(self, Node* node) noexcept nogil
    cdef void search(self, int number) noexcept nogil
    cdef void push(self, int number) noexcept nogil
    cdef int pop(self) noexcept nogil
