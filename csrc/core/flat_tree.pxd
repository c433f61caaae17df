"""A finished tree: nodes in breadth-first order, so that a node's children are adjacent."""

from libc.stdint cimport int32_t


# The numbers are those of C5.0's model files.
cdef enum Kind:
    LEAF = 0
    MULTIWAY = 1
    THRESHOLD = 2
    GROUPS = 3

# Mirrored by NODE in models/tree.py.
cdef packed struct FlatNode:
    double threshold
    int32_t kind
    int32_t attribute
    int32_t first_child
    int32_t n_children
    int32_t first_route  # of a GROUPS test: where its branch for each code starts in `routes`
    int32_t label
    float weight
    int32_t parent
