from libc.stdint cimport int32_t, uint16_t

from .bins cimport BinSet, Test
from .grower cimport Node


# Trees one after another, each breadth first. models/binned_trees.py describes the arrays.
cdef struct Trees:
    Test* tests
    BinSet* bin_sets
    int32_t* starts
    uint16_t* labels
    float* scores
    float* weights


cdef class TreeList:
    cdef Trees trees
    cdef Py_ssize_t n_nodes, n_entries, n_sets, node_room, entry_room, set_room
    cdef Py_ssize_t last_root, next_child
    cdef int32_t* slots  # a hash table of the bin sets

    cdef int start_tree(self, Py_ssize_t n_nodes, Py_ssize_t most_entries) except -1 nogil
    cdef void add_node(self, const Node* node, float weight) noexcept nogil
    cdef void add_score(self, int label, float score) noexcept nogil
    cdef int32_t* slot_of(self, const BinSet* bins) noexcept nogil
