from ..core.memory cimport Arena
from .node_buffers cimport NodeBuffers
from .problem cimport NodeStats, SplitCandidate


# Whether the node's weights are whole numbers whose logarithms are in a table.
cdef bint can_look_up(const NodeStats* stats, const NodeBuffers* buffers) noexcept nogil

# Fills in the multiway candidates, by attribute number, of the groups in positions start..stop.
# It stops if there are too many for any to win (see split_choice.pxd), and says whether it did.
cdef int grouped_splits(
    const NodeStats* stats,
    const NodeBuffers* buffers,
    int start,
    int stop,
    Arena* scratch,
    SplitCandidate* candidates,
) except -1 nogil
