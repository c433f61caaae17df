"""Spares counting the largest child, whose histogram is its parent's less the other children's."""

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

from ..core.intrinsics cimport dispatched_void
from ..core.memory cimport allocate, borrow
from .histograms cimport clear_bins, count_cases
from .nodes cimport EVERY_BRANCH, NO_BRANCH
from .problem cimport Case, Mass, fraction_of


cdef enum:
    COUNTS_PER_BIN = 2  # with fewer, subtracting a child's cases is quicker than its bins
    COUNTS_PER_FRACTION = 4  # that take as long as working one out
    SPARE_BYTES = 1 << 19  # the bins of children that wait take no more than this and their cases


cdef inline Py_ssize_t bins_in_use(
    const NodeStats* stats, const NodeBuffers* parent
) noexcept nogil:
    return stats.n_present * stats.problem.positions.first_bins[parent.n_counted]


cdef inline bint is_dense(
    const NodeStats* stats, const NodeBuffers* parent, Py_ssize_t count
) noexcept nogil:
    return count * parent.n_counted >= COUNTS_PER_BIN * bins_in_use(stats, parent)


cdef void list_departed(
    const NodeStats* stats,
    const NodeBuffers* parent,
    const Partition* partition,
    Heirs heirs,
    const uint8_t* departs,
) noexcept nogil:
    """What is left of the parent's cases when the heirs that have bins take theirs, negated."""
    cdef const Case* cases = parent.cases
    cdef const int32_t* branches = partition.branches
    cdef Case* departed = heirs.buffers[0].departed
    cdef Py_ssize_t i, j, n = 0
    for i in range(parent.count):
        departed[n] = cases[i]
        departed[n].mass = -cases[i].mass
        for j in range(heirs.count if branches[i] == EVERY_BRANCH else 0):
            if heirs.buffers[j].has_counts:
                departed[n].mass += fraction_of(
                    stats.problem, cases[i], partition.shares[heirs.branches[j]]
                )
        n += departs[branches[i]]


cdef Py_ssize_t pass_on_bins(
    const NodeStats* stats,
    NodeBuffers* parent,
    const Partition* partition,
    Heirs heirs,
    Arena* scratch,
) except -1 nogil:
    cdef NodeBuffers* first = heirs.buffers[0]
    cdef Py_ssize_t i, n_dense = 0, n_counted = 0
    if parent.bins == NULL or parent.n_counted == 0:
        return 0
    cdef size_t size = stats.problem.n_classes * parent.bin_stride * sizeof(Mass)
    cdef Py_ssize_t most_dense = (SPARE_BYTES + parent.count * sizeof(Case)) // size
    cdef Py_ssize_t n_departed = parent.count - partition.counts[heirs.branches[0]]
    cdef NodeBuffers** dense = <NodeBuffers**>borrow(scratch, heirs.count * sizeof(NodeBuffers*))
    for i in range(1, heirs.count):
        if n_dense < most_dense and is_dense(stats, parent, partition.counts[heirs.branches[i]]):
            n_departed -= partition.counts[heirs.branches[i]]
            dense[n_dense] = heirs.buffers[i]
            n_dense += 1
    cdef Py_ssize_t effort = n_departed * parent.n_counted + n_dense * (
        bins_in_use(stats, parent) // 2 + COUNTS_PER_FRACTION * partition.counts[EVERY_BRANCH]
    )
    if 3 * effort >= 2 * first.count * parent.n_counted:
        return 0
    cdef NodeBuffers* heir
    for heir in dense[:n_dense]:
        heir.bins, heir.bin_stride = <Mass*>allocate(size), parent.bin_stride
        heir.has_counts, n_counted = True, n_counted + heir.count
    first.bins, first.bin_stride, first.has_counts = parent.bins, parent.bin_stride, True
    parent.bins = NULL
    if n_departed == 0:
        return n_counted
    size = (n_departed + 1) * sizeof(Case)
    first.departed = <Case*>allocate(size + partition.n_branches + 2)
    first.n_departed = n_departed
    cdef uint8_t* departs = <uint8_t*>first.departed + size + 2
    memset(departs + <int>NO_BRANCH, True, partition.n_branches + 2)
    for i in range(heirs.count):
        departs[heirs.branches[i]] = not heirs.buffers[i].has_counts
    list_departed(stats, parent, partition, heirs, departs)
    return n_counted


cdef dispatched_void subtract(const Mass* taken, Py_ssize_t count, Mass* bins) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        bins[i] -= taken[i]


cdef void count_heirs(const NodeStats* stats, Heirs heirs, int start, int stop) noexcept nogil:
    cdef const Py_ssize_t* first_bins = stats.problem.positions.first_bins
    cdef Mass* bins = heirs.buffers[0].bins
    cdef NodeBuffers* heir
    cdef Py_ssize_t place, label
    for heir in heirs.buffers[1:heirs.count]:
        if heir.has_counts and start < stop:
            clear_bins(stats, heir, start, stop)
            count_cases(stats, heir.cases, heir.count, heir, start, stop)
            for label in stats.classes[:stats.n_present]:
                place = label * heir.bin_stride + first_bins[start]
                subtract(heir.bins + place, first_bins[stop] - first_bins[start], bins + place)
