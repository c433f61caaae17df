cimport cython
from libc.stdint cimport int32_t, uint16_t, uint32_t, uint8_t

from ..predict.trees cimport Path, TreeClassifier
from .builder cimport TreeBuilder
from .global_pruning cimport GlobalPruner
from .leaf_merging cimport Tidier
from .nodes cimport Node


cdef enum:
    BLOCK = 4096  # the most cases that are classified at a time


@cython.final
cdef class Finisher:
    cdef object blank_tree
    cdef object tree
    cdef object grouping
    cdef Py_ssize_t room
    cdef Py_ssize_t count  # of the nodes in hand
    cdef TreeClassifier untidy
    cdef TreeClassifier tidied
    cdef bint is_tidied
    cdef GlobalPruner pruner
    cdef Tidier tidier
    cdef Path[::1] paths
    cdef double[::1] scores
    cdef int32_t[BLOCK] reached
    cdef uint16_t[BLOCK] labels

    cdef int make_room(self, TreeBuilder builder, Py_ssize_t size) except -1
    cdef int lay_out(self, TreeBuilder builder, Node* root) except -1 nogil
    cdef bint tests_any(self, const uint8_t* attributes) noexcept nogil
    cdef void bind(self) noexcept nogil
    cdef void tidy(self) noexcept nogil
    cdef const uint16_t* classify(self, const uint32_t* rows, Py_ssize_t count) except NULL nogil
