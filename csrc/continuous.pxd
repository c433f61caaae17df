from libc.stdint cimport uint32_t

from .memory cimport Arena
from .problem cimport Case, Mass, Offer, Site
from .sorting cimport Entry
from .table cimport Column


# From a node's cases sorted by code, or from its histogram (`bins[label * stride + code]`).
cdef int offer_from_list(
    const Site* site,
    const Column* column,
    const Entry* entries,
    const Case* cases,
    Py_ssize_t count,
    Arena* scratch,
    Offer* offer,
) except -1 nogil
cdef int offer_from_bins(
    const Site* site,
    const Column* column,
    const Mass* bins,
    Py_ssize_t stride,
    Arena* scratch,
    Offer* offer,
) except -1 nogil

cdef uint32_t midpoint_code(const Column* column, uint32_t below, uint32_t above) noexcept nogil
