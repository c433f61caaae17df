from libc.stdint cimport int64_t

from ..core.memory cimport Arena
from ..core.sorting cimport Entry
from .problem cimport Case, NodeStats


cdef struct CutRanking:
    Py_ssize_t position  # of the cut that leaves the fewest bits
    double runner_up  # the bits that the next best leaves, less those of no cut

# Sets `stats.cut_table` for a node of whole cases, if it is small enough.
cdef int tabulate_cuts(NodeStats* stats, Py_ssize_t count, Arena* scratch) except -1 nogil

# Of the real cuts in first..last, for a list that has all the node's cases.
cdef int rank_cuts(
    const NodeStats* stats,
    const Entry* entries,
    const Case* cases,
    Py_ssize_t first,
    Py_ssize_t last,
    Arena* scratch,
    CutRanking* ranking,
) except -1 nogil
