from .node_buffers cimport NodeBuffers
from .problem cimport Case, NodeStats


# Counts positions start..stop, which cut no group. Only the classes that occur get valid bins.
cdef void fill_bins(
    const NodeStats* stats, NodeBuffers* buffers, int start, int stop
) noexcept nogil

# Takes over the cases, and returns them in an order that is quick to count.
cdef Case* in_runs(Case* cases, Py_ssize_t count) noexcept nogil
