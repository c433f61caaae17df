cdef inline Py_ssize_t cheapest_class(
    const double* odds, const float[:, ::1] costs, double tie
) noexcept nogil:
    """The first class of least expected cost. Costs within the share `tie` are equal."""
    cdef Py_ssize_t label, truth, best = 0
    cdef double risk, least = 0
    for label in range(costs.shape[0]):
        risk = 0
        for truth in range(costs.shape[0]):
            risk += odds[truth] * costs[label, truth]
        if label == 0 or risk < least * (1 - tie):
            best, least = label, risk
    return best
