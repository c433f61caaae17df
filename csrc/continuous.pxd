from libc.stdint cimport uint32_t

from .memory cimport Arena
from .problem cimport Case, Mass, Offer, Site
from .sorting cimport Entry
from .table cimport Column


# A column's best cut, before it has paid for the choice of threshold. That needs values which are
# seldom in the cache, so they are fetched while the next column is searched.
cdef struct Bid:
    const Column* column  # NULL for no bid
    Offer* offer
    double gain
    Py_ssize_t n_gaps
    uint32_t least  # the codes at the ends of the node's range, and on either side of the cut
    uint32_t most
    uint32_t below
    uint32_t above
    Mass parts[4]  # unknown, N/A, below and above

# Each settles the bid that is pending, and leaves its own for `offer`. They work from
# a node's cases sorted by code, or from its histogram (`bins[label * stride + code]`).
cdef int offer_from_list(
    const Site* site,
    const Column* column,
    const Entry* entries,
    const Case* cases,
    Py_ssize_t count,
    Arena* scratch,
    Offer* offer,
    Bid* pending,
) except -1 nogil
cdef int offer_from_bins(
    const Site* site,
    const Column* column,
    const Mass* bins,
    Py_ssize_t stride,
    Arena* scratch,
    Offer* offer,
    Bid* pending,
) except -1 nogil
cdef void settle(const Site* site, Bid* bid) noexcept nogil

cdef uint32_t midpoint_code(const Column* column, uint32_t below, uint32_t above) noexcept nogil
