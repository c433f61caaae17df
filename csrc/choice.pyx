"""Picks the test with the best gain ratio among those whose gain is respectable."""

from .entropy cimport lg
from .problem cimport Policy
from .table cimport CONTINUOUS, FIRST_VALUE, Column


cdef double LEAST_GAIN = 1e-4


cdef int choose_attribute(const Site* site, const Offer* offers) noexcept nogil:
    cdef const Policy* policy = &site.problem.policy
    if policy.release_8:
        return choose_as_release_8(site, offers)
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


cdef int choose_as_release_8(const Site* site, const Offer* offers) noexcept nogil:
    """The floor is always the mean gain, and a simpler test has no advantage."""
    cdef const Column* column
    cdef double total_gain = 0, ratio, leading_ratio = 0
    cdef int attribute, n_counted = 0, leader = -1
    for attribute in range(site.problem.n_attributes):
        column = &site.problem.columns[attribute]
        if offers[attribute].width and (
            column.scale == CONTINUOUS
            or column.n_codes - FIRST_VALUE < site.problem.policy.many_values
        ):
            total_gain += offers[attribute].gain
            n_counted += 1
    for attribute in range(site.problem.n_attributes if n_counted else 0):
        if offers[attribute].split > 0 and offers[attribute].gain >= total_gain / n_counted - 1e-3:
            ratio = <double>offers[attribute].gain / offers[attribute].split
            if ratio > leading_ratio + 1e-6:
                leader, leading_ratio = attribute, ratio
    return leader
