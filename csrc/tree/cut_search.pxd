from ..core.memory cimport Arena
from .cut_blocks cimport Blocks, SortedCases
from .problem cimport Mass, NodeStats


# Cut i lies between entries i and i + 1, and is real only where their keys differ.
cdef struct Cut:
    Py_ssize_t position
    Mass below
    double bits  # I(below) + I(above)

# The real cut in first..last with the fewest bits, the lowest of equals. One must exist.
cdef int best_cut(
    const NodeStats* stats,
    const SortedCases* cases,
    const Blocks* blocks,
    const Mass* totals,
    Py_ssize_t first,
    Py_ssize_t last,
    Arena* scratch,
    Cut* best,
) except -1 nogil

cdef double exact_bits(const NodeStats* stats, const Mass* masses) noexcept nogil
