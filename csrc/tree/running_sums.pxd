from ..core.intrinsics cimport Lanes
from ..core.memory cimport Arena
from .cut_blocks cimport SortedCases
from .problem cimport Mass, NodeStats


cdef enum:
    MOST_SUMMED = 4  # classes, each in a lane
    WIDTH = 8  # cuts in a vector
    MOST_ENTRIES = 2048  # a power of two: the low bits of a bound hold its cut's position
    MOST_MINIMUMS = 4096  # of cases in a node's weight, or single precision would blur the cuts

# The real cuts that might be the best, the most promising first.
cdef struct Contenders:
    int* cuts
    int count
    const float* most_gains  # by cut, in bits

# The masses up to and including each entry, with a lane for each class that occurs.
cdef Lanes* running_sums(
    const NodeStats* stats, const SortedCases* cases, Arena* scratch
) except NULL nogil

cdef int find_contenders(
    const NodeStats* stats,
    const SortedCases* cases,
    Py_ssize_t first,
    Py_ssize_t last,
    Arena* scratch,
    Contenders* contenders,
) except -1 nogil


cdef inline bint suits_running_sums(const NodeStats* stats, Py_ssize_t count) noexcept nogil:
    return (
        stats.n_present <= MOST_SUMMED
        and WIDTH < count <= MOST_ENTRIES
        and stats.weight <= MOST_MINIMUMS * stats.problem.policy.min_cases
    )


cdef inline void masses_up_to(
    const NodeStats* stats, const SortedCases* cases, Py_ssize_t entry, Mass* masses
) noexcept nogil:
    cdef const Mass* sums = <const Mass*>(cases.running_sums + entry)
    cdef int j
    for j in range(stats.n_present):
        masses[stats.classes[j]] = sums[j]
