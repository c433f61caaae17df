"""Picks the test with the best gain ratio among those whose gain is respectable."""

from libc.limits cimport INT_MAX
from libc.math cimport INFINITY, exp2

from ..core.dataset cimport CONTINUOUS, FIRST_VALUE, NativeColumn
from ..core.entropy cimport lg
from .problem cimport Policy


cdef int too_many_candidates(const NodeStats* stats) noexcept nogil:
    cdef const Policy* policy = &stats.problem.policy
    cdef double bits = 1.002 * stats.entropy * stats.weight + 0.001  # allowing for rounding
    if policy.release_8 or not bits < 16 * policy.coding_cost_factor:
        return INT_MAX
    return <int>exp2(bits / policy.coding_cost_factor) + 1


cdef double gain_floor(const NodeStats* stats, const SplitCandidate* candidates) noexcept nogil:
    cdef const Policy* policy = &stats.problem.policy
    cdef double total_gain = 0
    cdef int attribute, n_candidates = 0
    for attribute in range(stats.problem.n_attributes):
        n_candidates += is_counted(&candidates[attribute])
    if n_candidates == 0:
        return INFINITY
    if policy.mean_gain_factor:
        for attribute in range(stats.problem.n_attributes):
            total_gain += candidates[attribute].gain * is_counted(&candidates[attribute])
    return (
        policy.mean_gain_factor * (total_gain / n_candidates)
        + policy.coding_cost_factor * (lg(n_candidates) / stats.weight)
    )


cdef int choose_attribute(const NodeStats* stats, const SplitCandidate* candidates) noexcept nogil:
    if stats.problem.policy.release_8:
        return choose_as_release_8(stats, candidates)
    cdef const SplitCandidate* candidate
    cdef double least = max(TOLERANCE * gain_floor(stats, candidates), LEAST_GAIN)
    cdef float ratio, leading_ratio = 0
    cdef int attribute, leader = -1
    for attribute in range(stats.problem.n_attributes):
        candidate = &candidates[attribute]
        ratio = candidate.gain / candidate.split
        # One test, which seldom holds, is foreseen better than several.
        if (candidate.gain >= least) & (candidate.split > 0) & (ratio > TOLERANCE * leading_ratio):
            if ratio > leading_ratio or is_simpler(candidate, &candidates[leader]):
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
