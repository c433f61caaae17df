from .problem cimport Offer, Site


# The attribute to test, given each attribute's offer, or -1 for none.
cdef int choose_attribute(const Site* site, const Offer* offers) noexcept nogil
