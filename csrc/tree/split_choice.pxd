from .problem cimport NodeStats, SplitCandidate


# The attribute to test, given each attribute's candidate, or -1 for none.
cdef int choose_attribute(const NodeStats* stats, const SplitCandidate* candidates) noexcept nogil

# So many candidates would raise the floor on gain above all that any test could gain.
cdef int too_many_candidates(const NodeStats* stats) noexcept nogil


cdef inline bint is_counted(const SplitCandidate* candidate) noexcept nogil:
    return candidate.gain >= 1e-4
