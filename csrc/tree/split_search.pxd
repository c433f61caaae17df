from ..core.thread_pool cimport Worker
from .node_buffers cimport NodeBuffers
from .nodes cimport Test
from .problem cimport NodeStats, Problem, SplitCandidate


# One part of a node's attributes. So many of the parts also share those that are counted.
cdef struct Share:
    int part
    int n_parts
    int n_counting

cdef struct Span:
    int start
    int stop

# The counted positions that fall to a part.
cdef Span counted_span(const Problem* problem, int n_counted, Share share) noexcept nogil

# Fills in the candidates of a share, by attribute number.
cdef int find_candidates(
    const NodeStats* stats,
    NodeBuffers* buffers,
    Share share,
    Worker* worker,
    SplitCandidate* candidates,
) except -1 nogil
cdef int make_test(
    const NodeStats* stats,
    const NodeBuffers* buffers,
    int attribute,
    SplitCandidate candidate,
    Worker* worker,
    Test* test,
) except -1 nogil


cdef inline int part_start(int start, int stop, int part, int n_parts) noexcept nogil:
    return start + <Py_ssize_t>(stop - start) * part // n_parts
