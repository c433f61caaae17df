from libc.stdint cimport uint32_t

from ..core.dataset cimport NativeColumn
from ..core.memory cimport Arena
from .node_buffers cimport NodeBuffers
from .problem cimport Mass, NodeStats, SplitCandidate


# A column's best cut, before it has paid for the choice of threshold. That needs values which are
# seldom in the cache, so they are fetched while the next column is searched.
cdef struct PendingCut:
    const NativeColumn* column  # NULL if there is none
    SplitCandidate* candidate
    double gain
    Py_ssize_t n_gaps  # or fewer, if that many would cost all the gain
    uint32_t least  # the codes at the ends of the node's range, and on either side of the cut
    uint32_t most
    uint32_t below
    uint32_t above
    Mass parts[4]  # unknown, N/A, below and above

# Each finishes the cut that is pending, and leaves its own for `candidate`. They work from
# a node's cases sorted by code, or from its histogram (`bins[label * stride + code]`).
cdef int threshold_from_list(
    const NodeStats* stats,
    const NativeColumn* column,
    const NodeBuffers* buffers,
    int position,
    Arena* scratch,
    SplitCandidate* candidate,
    PendingCut* pending,
) except -1 nogil
cdef int threshold_from_bins(
    const NodeStats* stats,
    const NativeColumn* column,
    const Mass* bins,
    Py_ssize_t stride,
    Arena* scratch,
    SplitCandidate* candidate,
    PendingCut* pending,
) except -1 nogil
cdef void finish_cut(const NodeStats* stats, PendingCut* pending) noexcept nogil

cdef uint32_t midpoint_code(
    const NativeColumn* column, uint32_t below, uint32_t above
) noexcept nogil
