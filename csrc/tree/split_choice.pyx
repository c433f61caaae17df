"""Picks the test with the best gain ratio among those whose gain is respectable."""

from ..core.dataset cimport CONTINUOUS, FIRST_VALUE, NativeColumn
from ..core.entropy cimport lg
from .problem cimport Policy


cdef double LEAST_GAIN = 1e-4


cdef int choose_attribute(const NodeStats* stats, const SplitCandidate* candidates) noexcept nogil:
    cdef const Policy* policy = &stats.problem.policy
    if policy.release_8:
        return choose_as_release_8(stats, candidates)
    cdef const SplitCandidate* candidate
    cdef double total_gain = 0
    cdef bint counts
    cdef int attribute, n_candidates = 0, leader = -1
    for attribute in range(stats.problem.n_attributes):
        counts = candidates[attribute].gain >= LEAST_GAIN
        total_gain += candidates[attribute].gain * counts
        n_candidates += counts
    if n_candidates == 0:
        return -1
    cdef double floor = (
        policy.mean_gain_factor * (total_gain / n_candidates)
        + policy.coding_cost_factor * (lg(n_candidates) / stats.weight)
    )
    floor = max(0.999 * floor, LEAST_GAIN)
    cdef float ratio, leading_ratio = 0
    for attribute in range(stats.problem.n_attributes):
        candidate = &candidates[attribute]
        ratio = candidate.gain / candidate.split
        # One test, which seldom holds, is foreseen better than three.
        counts = (candidate.gain >= floor) & (candidate.split > 0) & (ratio > 0.999 * leading_ratio)
        if counts and (ratio > leading_ratio or is_simpler(candidate, &candidates[leader])):
            leader, leading_ratio = attribute, ratio
    return leader


cdef inline bint is_simpler(
    const SplitCandidate* candidate, const SplitCandidate* rival
) noexcept nogil:
    return candidate.width < rival.width or (
        candidate.width == rival.width and candidate.gain > rival.gain
    )


cdef int choose_as_release_8(
    const NodeStats* stats, const SplitCandidate* candidates
) noexcept nogil:
    """The floor is always the mean gain, and a simpler test has no advantage."""
    cdef const NativeColumn* column
    cdef const SplitCandidate* candidate
    cdef double total_gain = 0, ratio, leading_ratio = 0
    cdef int attribute, n_counted = 0, leader = -1
    for attribute in range(stats.problem.n_attributes):
        column = &stats.problem.columns[attribute]
        if candidates[attribute].width and (
            column.scale == CONTINUOUS
            or column.n_codes - FIRST_VALUE < stats.problem.policy.many_values
        ):
            total_gain += candidates[attribute].gain
            n_counted += 1
    for attribute in range(stats.problem.n_attributes if n_counted else 0):
        candidate = &candidates[attribute]
        if candidate.split > 0 and candidate.gain >= total_gain / n_counted - 1e-3:
            ratio = <double>candidate.gain / candidate.split
            if ratio > leading_ratio + 1e-6:
                leader, leading_ratio = attribute, ratio
    return leader
