from ..core.memory cimport Arena
from .cut_blocks cimport SortedCases
from .problem cimport Mass, NodeStats


cdef struct Tally:
    Mass below
    double total
    double to_segment
    double term

cdef struct Tallies:
    const NodeStats* stats
    Tally* by_class
    double total

# For a list with these masses by class.
cdef int begin_tallies(
    const NodeStats* stats, const Mass* totals, Arena* scratch, Tallies* tallies
) except -1 nogil

# Bounds, in units of mass, how each of the cuts start..stop changes the bits, given the masses
# before them. Returns the most promising cut.
cdef Py_ssize_t bound_cuts(
    const Tallies* tallies,
    const SortedCases* listed,
    const Mass* before,
    Py_ssize_t start,
    Py_ssize_t stop,
    double* bounds,
) noexcept nogil
