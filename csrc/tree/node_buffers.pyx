"""Keeps the cases, histograms and sorted lists that the search for a test reads.

An attribute is counted while a node has many more cases than the attribute has values. Below
that a continuous one is sorted once, and its list is split among the children in order.
"""

from libc.stdlib cimport free

from ..core.intrinsics cimport add_atomically
from ..core.memory cimport HUGE_BLOCK, allocate, discard
from .packed_rows cimport Positions
from .partition cimport copy_fractions


cdef enum:
    FEWEST_TO_SUMMARISE = 64
    WORTH_DISCARDING = 1 << 18  # bytes of each list


cdef void leave_unknown(NodeBuffers* buffers) noexcept nogil:
    if buffers.unknown != NULL and add_atomically(&buffers.unknown.n_users, -1) == 0:
        free(buffers.unknown)
    buffers.unknown = NULL


cdef void free_buffers(NodeBuffers* buffers) noexcept nogil:
    """All but its own lists."""
    leave_unknown(buffers)
    free(buffers.case_block)
    free(buffers.ranks)
    free(buffers.signed_masses)
    free(buffers.bins)
    free(buffers.departed)
    buffers.case_block, buffers.bins, buffers.departed = NULL, NULL, NULL
    buffers.ranks, buffers.signed_masses = NULL, NULL


cdef void discard_lists(
    const Problem* problem, const NodeBuffers* buffers, Py_ssize_t start
) noexcept nogil:
    cdef Py_ssize_t i, n_lists = problem.positions.count - problem.positions.n_always_counted
    cdef Py_ssize_t size = (buffers.list_room - start) * <Py_ssize_t>sizeof(Entry)
    if buffers.lists == NULL or size < WORTH_DISCARDING:
        return
    if lists_size(problem, buffers.list_stride) >= HUGE_BLOCK:
        for i in range(n_lists):
            discard(buffers.lists + i * buffers.list_stride + start, size)


cdef int allocate_lists(const Problem* problem, NodeBuffers* buffers) except -1 nogil:
    # Children need more room than their parent, for their overheads and for unknown values.
    cdef Py_ssize_t spare = buffers.count // (8 if buffers.count > 65536 else 16)
    buffers.list_stride = buffers.list_room = buffers.count + spare + LIST_OVERHEAD
    buffers.lists = buffers.own_lists = <Entry*>allocate(lists_size(problem, buffers.list_room))
    return 0


cdef int summarise_cases(const NodeStats* stats, NodeBuffers* buffers) except -1 nogil:
    cdef const Case* cases = buffers.cases
    cdef Py_ssize_t i, count = buffers.count
    cdef uint8_t* ranks
    cdef uint8_t* by_label
    cdef float* masses
    cdef float[2] signs = [1, -1]
    cdef unsigned first = stats.classes[0]
    if buffers.is_whole and stats.n_present <= MOST_RANKED:
        buffers.ranks = ranks = <uint8_t*>allocate(count + stats.problem.n_classes)
        by_label = ranks + count
        for i in range(stats.n_present):
            by_label[stats.classes[i]] = i
        for i in range(count):
            ranks[i] = by_label[cases[i].label]
    elif stats.n_present == 2 and count >= FEWEST_TO_SUMMARISE:
        buffers.signed_masses = masses = <float*>allocate(count * sizeof(float))
        for i in range(count):  # a case's mass is a single-precision weight, so nothing is lost
            masses[i] = cases[i].mass * signs[cases[i].label != first]
    return 0


cdef int prepare_buffers(const NodeStats* stats, NodeBuffers* buffers) except -1 nogil:
    """Decide which positions to count, and make room."""
    cdef const Positions* positions = &stats.problem.positions
    cdef const Py_ssize_t* first_bins = positions.first_bins
    cdef int n = min(buffers.first_sorted, positions.n_packed)
    if buffers.unknown != NULL:
        copy_fractions(
            stats.problem, buffers.unknown.cases, buffers.unknown.count, buffers.share,
            buffers.cases,
        )
        leave_unknown(buffers)
    while n > positions.n_always_counted:
        if (first_bins[n] - first_bins[n - 1]) * stats.n_present <= 2 * buffers.count:
            break
        n -= 1
    buffers.n_counted = n
    if n < positions.count:
        summarise_cases(stats, buffers)
        if buffers.lists == NULL:
            allocate_lists(stats.problem, buffers)
    if buffers.bins == NULL:
        buffers.bin_stride = first_bins[n]
        buffers.bins = <Mass*>allocate(stats.problem.n_classes * buffers.bin_stride * sizeof(Mass))
    return 0
