from ..core.memory cimport Arena
from .node_buffers cimport Heirs, NodeBuffers
from .partition cimport Partition
from .problem cimport Case, NodeStats
from .sorted_lists cimport Moves


# Gives the heirs their cases, and perhaps bins, and returns what `pass_on_bins` does. If lists are
# to be split too, it fills in `moves`, whose words the caller must free.
cdef Py_ssize_t hand_down(
    const NodeStats* stats,
    NodeBuffers* parent,
    const Partition* partition,
    const Case* unknown,
    Heirs heirs,
    Arena* scratch,
    Moves* moves,
) except -1 nogil
