from libc.stdint cimport uint32_t

from ..core.dataset cimport NativeColumn
from ..core.memory cimport Arena
from .problem cimport Case, Mass, NodeStats, SplitCandidate


# One discrete attribute's histogram at one node. Only the bins of unknown, N/A and the occupied
# codes need be valid.
cdef struct ValueCounts:
    const NodeStats* stats
    const NativeColumn* column
    const Mass* bins  # bins[label * stride + code]
    Py_ssize_t stride
    const Mass* totals  # by code
    Mass* spare  # room for one more than the classes
    uint32_t* occupied  # the known codes that have cases, ascending
    int n_occupied
    int n_heavy  # those with at least the minimum of cases

# What a gain is measured against.
cdef struct Baseline:
    double unknown
    double entropy
    float known
    float known_share

cdef int find_occupied(ValueCounts* histogram, Arena* scratch) except -1 nogil
cdef int count_values(
    ValueCounts* histogram, NativeColumn codes, const Case* cases, Py_ssize_t count, Arena* scratch
) except -1 nogil
cdef Baseline baseline_of(const ValueCounts* histogram) noexcept nogil
cdef double multiway_gain(
    const ValueCounts* histogram, Baseline baseline, double* split
) noexcept nogil

cdef void multiway_split(const ValueCounts* histogram, SplitCandidate* candidate) noexcept nogil
cdef int ordered_split(
    const ValueCounts* histogram, Arena* scratch, SplitCandidate* candidate
) except -1 nogil


cdef inline Baseline baseline_given(
    const NodeStats* stats, double unknown, double known_bits
) noexcept nogil:
    if unknown == 0:
        return Baseline(0, stats.entropy, stats.weight, 1)
    cdef float known = stats.weight - unknown, unknown_share = unknown / stats.weight
    return Baseline(unknown, known_bits / known, known, <float>1 - unknown_share)


cdef inline double raw_gain(Baseline baseline, double bits) noexcept nogil:
    cdef double gain = baseline.known_share * (baseline.entropy - bits / baseline.known)
    return gain if gain > 0 and baseline.known > 0 else 0


cdef inline int multiway_width(const NativeColumn* column) noexcept nogil:
    return max(3, <int>column.n_codes - 1)
