from libc.stdint cimport int32_t, uint32_t

from ..core.intrinsics cimport prefetch
from ..core.memory cimport Arena
from ..core.sorting cimport Entry
from .problem cimport Case, Mass, NodeStats, Problem


# A node's cases, indexed for the search. Positions (see packed_rows.pxd) below `n_counted` are in
# the histogram; of the others, each continuous one has a list of the cases sorted by code.
cdef struct NodeBuffers:
    Case* cases
    Case* case_block  # the allocation that ends with them
    Py_ssize_t count
    bint is_whole  # whether every case weighs one
    int n_counted
    int first_sorted  # lists before this position have yet to be made
    Entry* lists  # they may be a slice of an ancestor's
    Py_ssize_t list_stride
    Py_ssize_t list_room  # how much of each stride is this node's to use
    Entry* own_lists  # kept until the whole subtree is grown
    Mass* bins  # bins[label * bin_stride + first_bins[position] + code]
    Py_ssize_t bin_stride
    Case* departed  # if not NULL, `bins` are the parent's and these negative cases correct them
    Py_ssize_t n_departed

# Where one of a parent's cases goes. With one or two children `target` has a bit for each; with
# more it is the child's number, EVERY_BRANCH, or the number of children for none.
cdef struct Move:
    uint32_t index
    int32_t target

cdef void free_buffers(NodeBuffers* buffers) noexcept nogil
cdef int share_lists(
    const Problem* problem, const NodeBuffers* buffers, NodeBuffers** children, int n_children
) except -1 nogil
cdef int prepare_buffers(const NodeStats* stats, NodeBuffers* buffers) except -1 nogil
cdef void fill_bins(
    const NodeStats* stats, NodeBuffers* buffers, int start, int stop
) noexcept nogil
cdef int fill_list(
    const Problem* problem, NodeBuffers* buffers, int position, Arena* scratch
) except -1 nogil
cdef int split_lists(
    const Problem* problem,
    const NodeBuffers* buffers,
    const Move* moves,
    NodeBuffers** children,
    int n_children,
    int start,
    int stop,
    Arena* scratch,
) except -1 nogil


cdef inline Entry* list_at(
    const Problem* problem, const NodeBuffers* buffers, int position
) noexcept nogil:
    return buffers.lists + (position - problem.positions.n_always_counted) * buffers.list_stride


cdef inline void prefetch_list(const Entry* entries, Py_ssize_t count) noexcept nogil:
    """A short list ends before the processor would have noticed it being read in order."""
    cdef Py_ssize_t i
    for i in range(0, min(count, 512), 8):
        prefetch(entries + i)
