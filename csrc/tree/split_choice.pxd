from .problem cimport NodeStats, SplitCandidate


cdef extern from *:
    """
    #define LEAST_GAIN 1e-4
    #define TOLERANCE 0.999
    """
    const double LEAST_GAIN  # of a candidate that counts
    const double TOLERANCE  # a gain or a ratio may fall short by this factor

# The least gain that is respectable, by C5.0's rule; infinite if there is no candidate.
cdef double gain_floor(const NodeStats* stats, const SplitCandidate* candidates) noexcept nogil

# The attribute to test, given each attribute's candidate, or -1 for none.
cdef int choose_attribute(const NodeStats* stats, const SplitCandidate* candidates) noexcept nogil

# So many candidates would raise the floor on gain above all that any test could gain.
cdef int too_many_candidates(const NodeStats* stats) noexcept nogil


cdef inline bint is_counted(const SplitCandidate* candidate) noexcept nogil:
    return candidate.gain >= LEAST_GAIN
