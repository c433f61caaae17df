from libc.stdint cimport int64_t

from ..core.intrinsics cimport dispatched_void
from ..core.memory cimport Arena
from .cut_blocks cimport SortedCases
from .problem cimport NodeStats


cdef struct CutRanking:
    Py_ssize_t position  # of the cut that leaves the fewest bits
    bint is_clear  # whether every other leaves more, beyond any doubt from rounding

# Sets `stats.cut_table` for a node of whole cases, if it is small enough.
cdef int tabulate_cuts(NodeStats* stats, Py_ssize_t count, Arena* scratch) except -1 nogil

# Of the real cuts in first..last, for a list that has all the node's cases.
cdef dispatched_void rank_cuts(
    const NodeStats* stats,
    const SortedCases* cases,
    Py_ssize_t first,
    Py_ssize_t last,
    CutRanking* ranking,
) noexcept nogil
