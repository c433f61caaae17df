from .crew cimport Hand
from .frames cimport Frame
from .nodes cimport Test
from .problem cimport Offer, Site


# Fills in the offers, by attribute number, of one of `n_parts` shares of the attributes.
cdef int survey(
    const Site* site, Frame* frame, int part, int n_parts, Hand* hand, Offer* offers
) except -1 nogil
cdef int make_test(
    const Site* site, const Frame* frame, int attribute, Offer offer, Hand* hand, Test* test
) except -1 nogil


cdef inline int part_start(int start, int stop, int part, int n_parts) noexcept nogil:
    return start + <Py_ssize_t>(stop - start) * part // n_parts
