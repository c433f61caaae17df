"""Pessimistic error estimates: the upper end of a binomial confidence interval."""

from libc.math cimport exp, sqrt

from .problem cimport Policy


cdef float extra_errors(const Problem* problem, float cases, float errors) noexcept nogil:
    cdef const Policy* policy = &problem.policy
    cdef float at_zero, rate
    cdef double c = policy.deviate_squared, corrected = errors + 0.5
    if errors < 1e-6:
        return cases * (1 - exp(problem.log_confidence / cases))
    if cases > 1 and errors < 0.9999:
        at_zero = extra_errors(problem, cases, 0)
        return at_zero + errors * (extra_errors(problem, cases, 1) - at_zero)
    if corrected >= cases:
        return 0.67 * (cases - errors)
    rate = (corrected + c / 2 + sqrt(c * (corrected * (1 - corrected / cases) + c / 4))) / (
        cases + policy.deviate_squared
    )
    return cases * rate - errors


cdef float estimate_leaf(const Problem* problem, Summary leaf) noexcept nogil:
    cdef const Policy* policy = &problem.policy
    cdef float errors = leaf.weight - leaf.heaviest
    if not policy.cost_weighted:
        return errors + extra_errors(problem, leaf.weight, errors)
    # The interval is about numbers of cases, so the cost factors are taken out and put back.
    cdef float own = policy.class_factors[leaf.label], other = policy.class_factors[1 - leaf.label]
    cdef float plain_errors = errors / other
    return errors + other * extra_errors(
        problem, (leaf.weight - errors) / own + plain_errors, plain_errors
    )
