from libc.stdint cimport uint8_t

from ..core.sorting cimport Entry
from .problem cimport Case, Mass, NodeStats, Problem


# Cases that several children are yet to take their fractions of. The last to do so frees them.
cdef struct SharedCases:
    int n_users
    Py_ssize_t count
    Case* cases

# A node's cases, indexed for the search. Positions (see packed_rows.pxd) below `n_counted` are in
# the histogram; of the others, each continuous one has a list of the cases sorted by code.
cdef struct NodeBuffers:
    Case* cases
    Case* case_block  # the allocation that ends with them, unless they are kept
    bint keeps_cases  # see growth.pxd
    Py_ssize_t count
    SharedCases* unknown  # if not NULL, the first of `cases` are yet to be made from these
    float share
    bint is_whole  # whether every case weighs one
    int n_counted
    int first_sorted  # lists before this position have yet to be made
    Entry* lists  # they may be a slice of an ancestor's
    Py_ssize_t list_stride
    Py_ssize_t list_room  # how much of each stride is this node's to use
    Entry* own_lists  # kept until the whole subtree is grown
    # A list leads to its cases in no order, so one of these may hold what matters in less room.
    uint8_t* ranks  # of whole cases' classes, among those that occur
    float* signed_masses  # negative for the second of two classes
    Mass* bins  # bins[label * bin_stride + origins[position] + step * code]
    Py_ssize_t bin_stride
    bint has_counts  # whether `bins` are filled, but for these negative cases that correct them
    Case* departed
    Py_ssize_t n_departed

# The children of a test that are to be searched. The first has the most cases.
cdef struct Heirs:
    NodeBuffers** buffers
    int* branches
    int count

cdef void free_buffers(NodeBuffers* buffers) noexcept nogil
# Gives back the room of any lists from this entry on, if they lie in a very large block.
cdef void discard_lists(
    const Problem* problem, const NodeBuffers* buffers, Py_ssize_t start
) noexcept nogil

cdef int allocate_lists(const Problem* problem, NodeBuffers* buffers) except -1 nogil
cdef int prepare_buffers(const NodeStats* stats, NodeBuffers* buffers) except -1 nogil


cdef enum:
    MOST_RANKED = 256
    LIST_OVERHEAD = 5  # an entry for its length before it, and four after it for splitting to write


cdef inline size_t lists_size(const Problem* problem, Py_ssize_t room) noexcept nogil:
    return (problem.positions.count - problem.positions.n_always_counted) * room * sizeof(Entry)


cdef inline Entry* list_at(
    const Problem* problem, const NodeBuffers* buffers, int position
) noexcept nogil:
    """It leaves out the cases whose value is unknown."""
    return buffers.lists + (position - problem.positions.n_always_counted) * buffers.list_stride + 1


cdef inline Py_ssize_t length_of(const Entry* entries) noexcept nogil:
    return (entries - 1).index


cdef inline void set_length(Entry* entries, Py_ssize_t length) noexcept nogil:
    (entries - 1).index = length
