"""Picks the test with the best gain ratio among those whose gain is respectable."""

from .entropy cimport lg
from .problem cimport Policy


cdef double LEAST_GAIN = 1e-4


cdef int choose_attribute(const Site* site, const Offer* offers) noexcept nogil:
    cdef const Policy* policy = &site.problem.policy
    cdef const Offer* offer
    cdef double total_gain = 0
    cdef int attribute, n_candidates = 0, leader = -1
    for attribute in range(site.problem.n_attributes):
        if offers[attribute].gain >= LEAST_GAIN:
            total_gain += offers[attribute].gain
            n_candidates += 1
    if n_candidates == 0:
        return -1
    cdef double floor = (
        policy.mean_gain_factor * (total_gain / n_candidates)
        + policy.coding_cost_factor * (lg(n_candidates) / site.weight)
    )
    cdef float ratio, leading_ratio = 0
    for attribute in range(site.problem.n_attributes):
        offer = &offers[attribute]
        if not (offer.gain >= LEAST_GAIN and offer.gain >= 0.999 * floor and offer.split > 0):
            continue
        ratio = offer.gain / offer.split
        if (
            leader < 0
            or ratio > leading_ratio
            or (ratio > 0.999 * leading_ratio and is_simpler(offer, &offers[leader]))
        ):
            leader, leading_ratio = attribute, ratio
    return leader


cdef inline bint is_simpler(const Offer* offer, const Offer* rival) noexcept nogil:
    return offer.width < rival.width or (offer.width == rival.width and offer.gain > rival.gain)
