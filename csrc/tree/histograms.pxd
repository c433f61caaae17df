from .node_buffers cimport NodeBuffers
from .problem cimport NodeStats


# Counts positions start..stop, which cut no group. Only the classes that occur get valid bins.
cdef void fill_bins(
    const NodeStats* stats, NodeBuffers* buffers, int start, int stop
) noexcept nogil
