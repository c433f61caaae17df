from .problem cimport NodeStats, SplitCandidate


# The attribute to test, given each attribute's candidate, or -1 for none.
cdef int choose_attribute(const NodeStats* stats, const SplitCandidate* candidates) noexcept nogil
