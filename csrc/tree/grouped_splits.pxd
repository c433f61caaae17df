from libc.stdint cimport uint64_t

from ..core.intrinsics cimport Lanes, lane_of_words
from ..core.memory cimport Arena
from .node_buffers cimport NodeBuffers
from .problem cimport Mass, NodeStats, SplitCandidate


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


# Of each attribute in a group, the branches that have the minimum of cases, or over half a case.
cdef struct BranchCounts:
    Lanes n_heavy
    Lanes n_outcomes


cdef inline Lanes masses_at(const Mass* bins, Py_ssize_t place) noexcept nogil:
    return (<const Lanes*>(bins + place))[0]


cdef inline void count_branch(
    const NodeStats* stats, Lanes mass, BranchCounts* counts
) noexcept nogil:
    counts.n_heavy += (<uint64_t>(stats.heavy - 1) - mass) >> 63
    counts.n_outcomes += (<uint64_t><Mass>(0.5 * stats.problem.per_weight) - mass) >> 63


cdef inline bint is_allowed(const NodeStats* stats, BranchCounts counts, int lane) noexcept nogil:
    return (lane_of_words(counts.n_heavy, lane) >= 2) & (
        lane_of_words(counts.n_outcomes, lane) <= <uint64_t>stats.most_branches
    )
