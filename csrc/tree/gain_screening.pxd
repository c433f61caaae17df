from ..core.memory cimport Arena
from .node_buffers cimport NodeBuffers
from .problem cimport NodeStats, SplitCandidate


cdef bint is_worth_screening(
    const NodeStats* stats, const NodeBuffers* buffers, int stop
) noexcept nogil

# As `grouped_splits` for the positions before `stop`, but gains and splits are only estimates.
cdef int estimate_splits(
    const NodeStats* stats,
    const NodeBuffers* buffers,
    int stop,
    Arena* scratch,
    SplitCandidate* candidates,
) except -1 nogil

# Given every attribute's candidate, makes exact enough of those that the choice is the true one.
cdef int settle_contenders(
    const NodeStats* stats,
    const NodeBuffers* buffers,
    int stop,
    Arena* scratch,
    SplitCandidate* candidates,
) except -1 nogil
