from ..core.memory cimport Arena
from .node_buffers cimport Heirs, NodeBuffers
from .partition cimport Partition
from .problem cimport NodeStats


# Gives the parent's histogram to the first heir, if correcting it is quicker than counting. The
# others that get one of their own must then have it filled by `count_heirs`. Returns their cases.
cdef Py_ssize_t pass_on_bins(
    const NodeStats* stats,
    NodeBuffers* parent,
    const Partition* partition,
    Heirs heirs,
    Arena* scratch,
) except -1 nogil

# For the positions start..stop, once the heirs have their cases.
cdef void count_heirs(const NodeStats* stats, Heirs heirs, int start, int stop) noexcept nogil
