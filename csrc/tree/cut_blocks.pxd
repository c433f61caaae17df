from libc.stdint cimport uint8_t

from ..core.intrinsics cimport Lanes
from ..core.memory cimport Arena
from ..core.sorting cimport Entry
from .problem cimport Case, Mass, NodeStats


# Some of a node's cases in order of value. The two pointers after `cases` are as in NodeBuffers.
cdef struct SortedCases:
    const Entry* entries
    Py_ssize_t count
    const Case* cases
    const uint8_t* ranks
    const float* signed_masses
    const Lanes* running_sums  # or NULL; see running_sums.pxd

# The masses before each block of a list and after the last: sums[j * stride + block] for the
# j-th class that occurs. A short list is one block, which is not summed if its totals are known.
cdef struct Blocks:
    Py_ssize_t size
    Py_ssize_t count
    Py_ssize_t stride
    Mass* sums

# Fills in the list's `totals`, by class, unless they are given.
cdef int sum_blocks(
    const NodeStats* stats,
    const SortedCases* cases,
    bint has_totals,
    Mass* totals,
    Arena* scratch,
    Blocks* blocks,
) except -1 nogil

# A lower bound on the bits that any cut in each block leaves.
cdef double* bound_blocks(
    const NodeStats* stats, const Blocks* blocks, Arena* scratch
) except NULL nogil


cdef inline void gather(
    const SortedCases* cases, Py_ssize_t start, Py_ssize_t stop, Mass* masses
) noexcept nogil:
    """Add some entries' cases to masses by class."""
    cdef const Entry* entries = cases.entries
    cdef const Case* listed = cases.cases
    cdef const Case* case
    cdef Py_ssize_t i
    for i in range(start, stop):
        case = &listed[entries[i].index]
        masses[case.label] += case.mass
