from libc.stdint cimport int32_t

from .crew cimport Hand
from .discrete cimport Spread
from .problem cimport Offer


# If `routes` is not NULL, it receives the branch of every code.
cdef int offer_subsets(
    const Spread* spread, Hand* hand, Offer* offer, int32_t* routes
) except -1 nogil
