"""A case's *position* on an attribute is the code of a fuzzy set plus its membership of the next
one; the rest of it belongs to the first. Codes are a dataset's, so position 0 is unknown."""

from libc.stdint cimport uint32_t


cdef packed struct Member:
    double degree  # its membership of the node
    uint32_t case
    uint32_t label

cdef struct NodeMembers:
    const Member* members
    Py_ssize_t count
    const float* weights  # by case
    int n_classes

cdef struct Significance:
    double gain
    double dependency

# Both leave each set's class masses at the start of `room`, which holds
# 2 * (n_sets + 1) * (n_classes + 1) doubles. `n_sets` counts every code.
cdef double tally_sets(
    NodeMembers node, const double* positions, int n_sets, double* room
) noexcept nogil
cdef Significance measure(
    NodeMembers node, const double* positions, int n_sets, bint rough, double* room
) noexcept nogil
