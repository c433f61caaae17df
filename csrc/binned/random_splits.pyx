"""A random test on one column, as extremely randomised trees draw it (Geurts et al., 2006)."""

from libc.stdint cimport uint8_t

from ..core.dataset cimport FIRST_VALUE
from ..core.intrinsics cimport Quad
from .bins cimport BinSet, bins_below, has_bin, put_bin
from .draws cimport draw, draw_below, draw_fraction
from .statistics cimport MOST_WIDTH, merit_of, merit_of_split, spread


cdef float TESTS_OF_KNOWING = 0.15  # the share of cuts that only ask whether there is a value
cdef float SUBSETS = 0.5  # the share of tests on categories that divide them all at random
cdef Quad SHARES[2]
SHARES[0], SHARES[1] = spread(0), spread(1)


cdef enum:
    GLIMPSE = 64  # so many cases of a large node show its range well enough


cdef struct Range:
    uint8_t least, most
    uint8_t low  # the least that is a value


cdef inline Range range_of(const uint8_t* bins, Cases cases, Py_ssize_t step) noexcept nogil:
    cdef uint8_t number, least = 255, most = 0, low = 255
    cdef Py_ssize_t case = 0
    while case < cases.count:  # unknown and N/A wrap round, to above the values
        number = bins[cases.rows[case]]
        least, most = min(least, number), max(most, number)
        low = min(low, <uint8_t>(number - FIRST_VALUE))
        case += step
    return Range(least, most, min(low + FIRST_VALUE, most))


cdef bint try_random_split(
    BinnedCases table, const Search* search, int column, Cases cases, uint64_t* state, Split* best
) noexcept nogil:
    """`best` is replaced if the gain is greater. Returns whether the cases differ in the column."""
    cdef const uint8_t* bins = &table.bins[column, 0]
    cdef Range span = range_of(bins, cases, 1 + cases.count // (2 * GLIMPSE) * 2)
    if span.least == span.most and cases.count >= 2 * GLIMPSE:
        span = range_of(bins, cases, 1)
    if span.least == span.most:
        return False
    cdef BinSet left
    cdef int one
    if table.is_ordered[column]:
        left = random_cut(span, state)
    else:
        one = bins[cases.rows[draw_below(state, cases.count)]]
        left = random_subset(one, span, table.n_bins[column], state)
    cdef Quad[MOST_WIDTH] sums
    if cases.width == 1:
        sum_left(cases, bins, &left, sums, 1)
    elif cases.width == 2:
        sum_left(cases, bins, &left, sums, 2)
    else:
        sum_left(cases, bins, &left, sums, cases.width)
    cdef float gain = merit_of_split(&search.criterion, sums, search.whole, cases.width)
    gain -= merit_of(&search.criterion, search.whole, cases.width)
    if gain > best.gain:
        best[0] = Split(gain, column, left)
    return True


cdef inline BinSet random_cut(Range span, uint64_t* state) noexcept nogil:
    """Unknown and N/A each go as some value in the range would."""
    cdef BinSet left = bins_below(0)
    cdef int number, cut, size = span.most - span.low
    if not size or (span.least < FIRST_VALUE and draw_fraction(state) < TESTS_OF_KNOWING):
        put_bin(&left, span.least, True)
        return left
    cut = 1 + draw_below(state, size)
    left = bins_below(span.low + cut)
    for number in range(FIRST_VALUE):
        put_bin(&left, number, <int>draw_below(state, size + 1) < cut)
    return left


cdef inline BinSet random_subset(int one, Range span, int n_bins, uint64_t* state) noexcept nogil:
    """One category against the rest, or else with a random half of them."""
    cdef BinSet left = bins_below(0), every = bins_below(n_bins)
    cdef int word
    if draw_fraction(state) < SUBSETS:
        for word in range((n_bins + 63) // 64):
            left.words[word] = draw(state) & every.words[word]
        put_bin(&left, span.least if one != span.least else span.most, False)
    put_bin(&left, one, True)
    return left


cdef inline void sum_left(
    Cases cases, const uint8_t* bins, const BinSet* left, Quad* sums, int width
) noexcept nogil:
    cdef Py_ssize_t case
    cdef const Quad* share
    cdef int i
    for i in range(width):
        sums[i] = spread(0)
    for case in range(cases.count):
        share = SHARES + has_bin(left, bins[cases.rows[case]])
        for i in range(width):
            sums[i] += share[0] * cases.statistics[case * width + i]
