"""A cut pays for its threshold: lg of the number of others that might have been chosen.

Most attributes have no cut that gains so much, and then it does not matter which is their best.
"""

from libc.math cimport fabs
from libc.stdint cimport uint32_t

from ..core.dataset cimport NativeColumn, value_of
from ..core.entropy cimport quick_lg
from ..core.sorting cimport Entry
from .cut_blocks cimport SortedCases


# The cuts that leave enough weight on both sides.
cdef struct CutRange:
    Py_ssize_t first
    Py_ssize_t last

# What sets a lower limit on the cost of a list's cuts.
cdef struct CutCosts:
    const NativeColumn* column
    const Entry* entries
    double span  # of the values
    double rounding  # of a gap between two of them, in single precision
    Py_ssize_t n_gaps  # or fewer


cdef inline Py_ssize_t count_gaps(
    const Entry* entries, CutRange cuts, Py_ssize_t enough
) noexcept nogil:
    """Those between distinct values. Counting may stop once there are enough."""
    cdef Py_ssize_t i, stop, start = cuts.first
    cdef uint32_t count = 0
    while start <= cuts.last and count < enough:
        stop = min(start + max(enough - count, 32), cuts.last + 1)
        for i in range(start, stop):
            count += entries[i].key != entries[i + 1].key
        start = stop
    return count


cdef inline Py_ssize_t gaps_to_cancel(double gain) noexcept nogil:
    """So many would cost more than these bits."""
    return <Py_ssize_t>4 << <int>min(max(gain, 0.0), 30.0)


cdef inline double threshold_choices(
    double least, double below, double above, double most
) noexcept nogil:
    """How many gaps as wide as the chosen one would fit in the node's range."""
    if <float>below == <float>above:
        return (most - least) / (above - below)
    return (<float>most - <float>least) / (<float>above - <float>below)


cdef inline CutCosts cut_costs(
    const NativeColumn* column, const SortedCases* cases, CutRange cuts, double most_gain
) noexcept nogil:
    cdef double least = value_of(column, cases.entries[0].key)
    cdef double most = value_of(column, cases.entries[cases.count - 1].key)
    cdef double rounding = 3e-7 * max(fabs(least), fabs(most)) + 1e-44
    cdef Py_ssize_t n_gaps = count_gaps(cases.entries, cuts, gaps_to_cancel(most_gain))
    return CutCosts(column, cases.entries, most - least - rounding, rounding, n_gaps)


cdef inline bint may_pay(const CutCosts* costs, CutRange cuts, double gain) noexcept nogil:
    """Whether a gain of so many bits could cover the cost of any of these cuts."""
    cdef double widest = (
        value_of(costs.column, costs.entries[cuts.last + 1].key)
        - value_of(costs.column, costs.entries[cuts.first].key)
    )
    cdef double choices = min(costs.span / (widest + costs.rounding), <double>costs.n_gaps)
    return not (choices > 1 and gain < quick_lg(choices) - 1e-3)
