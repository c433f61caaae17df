from libc.stdint cimport uint32_t

from .memory cimport Arena
from .problem cimport Case, Mass, Offer, Site
from .table cimport Column


# One discrete attribute's histogram at one node. Only the bins of unknown, N/A and the occupied
# codes need be valid.
cdef struct Spread:
    const Site* site
    const Column* column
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

cdef int measure_spread(Spread* spread, Arena* scratch) except -1 nogil
cdef int count_spread(
    Spread* spread, Column codes, const Case* cases, Py_ssize_t count, Arena* scratch
) except -1 nogil
cdef Baseline baseline_of(const Spread* spread) noexcept nogil
cdef double multiway_gain(const Spread* spread, Baseline baseline, double* split) noexcept nogil

cdef void offer_multiway(const Spread* spread, Offer* offer) noexcept nogil
cdef int offer_ordered(const Spread* spread, Arena* scratch, Offer* offer) except -1 nogil
