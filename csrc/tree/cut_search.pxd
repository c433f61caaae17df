from ..core.dataset cimport NativeColumn
from ..core.memory cimport Arena
from .cut_blocks cimport Blocks, SortedCases
from .cut_costs cimport CutRange
from .problem cimport Mass, NodeStats


# Cut i lies between entries i and i + 1, and is real only where their keys differ.
cdef struct Cut:
    Py_ssize_t position
    Mass below
    double bits  # I(below) + I(above)

# Finds the real cut with the fewest bits, the lowest of equals. One must exist. Given the `column`,
# it may instead see that this cut cannot pay for its threshold, and return 0.
cdef int best_cut(
    const NodeStats* stats,
    const NativeColumn* column,
    const SortedCases* cases,
    const Blocks* blocks,
    const Mass* totals,
    CutRange cuts,
    Arena* scratch,
    Cut* best,
) except -1 nogil

cdef double exact_bits(const NodeStats* stats, const Mass* masses) noexcept nogil
