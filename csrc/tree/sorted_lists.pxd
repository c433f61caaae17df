from libc.stdint cimport uint32_t, uint64_t

from ..core.intrinsics cimport prefetch
from ..core.memory cimport Arena
from ..core.sorting cimport Entry
from .node_buffers cimport NodeBuffers
from .problem cimport Problem


# Where each of a parent's cases goes: its place in the child, and below that its target. With one
# or two children the target has a bit for each. With more it is the child's number, or the number
# of children for none, or one more for all. Lists look them up in no order, so they are narrow
# if they can be.
cdef struct Moves:
    void* words
    int target_bits
    bint is_wide
    Py_ssize_t n_shared  # the cases that go to all

ctypedef fused Move:
    uint32_t
    uint64_t

cdef int share_lists(
    const Problem* problem, const NodeBuffers* buffers, NodeBuffers** children, int n_children
) except -1 nogil
cdef int fill_list(
    const Problem* problem, NodeBuffers* buffers, int position, Arena* scratch
) except -1 nogil
cdef int split_lists(
    const Problem* problem,
    const NodeBuffers* buffers,
    Moves moves,
    NodeBuffers** children,
    int n_children,
    int start,
    int stop,
    Arena* scratch,
) except -1 nogil


cdef inline void prefetch_list(const Entry* entries, Py_ssize_t count) noexcept nogil:
    """A short list ends before the processor would have noticed it being read in order."""
    cdef Py_ssize_t i
    for i in range(0, min(count + 1, 512), 8):
        prefetch(entries - 1 + i)
