from .node_buffers cimport NodeBuffers
from .problem cimport Case, NodeStats


# Each works on the bins of positions start..stop, for the classes that `stats` has.
cdef void clear_bins(
    const NodeStats* stats, const NodeBuffers* buffers, int start, int stop
) noexcept nogil
cdef void count_cases(
    const NodeStats* stats,
    const Case* case,
    Py_ssize_t count,
    const NodeBuffers* buffers,
    int start,
    int stop,
) noexcept nogil

# Makes them the node's own, by counting its cases or by correcting the counts that it was given.
cdef void fill_bins(
    const NodeStats* stats, const NodeBuffers* buffers, int start, int stop
) noexcept nogil
