"""A random test on one column, as extremely randomised trees draw it (Geurts et al., 2006)."""

from ..core.dataset cimport FIRST_VALUE
from ..core.intrinsics cimport Quad
from .bins cimport BinSet, bins_below, has_bin, put_bin
from .draws cimport draw, draw_below, draw_fraction
from .statistics cimport MOST_WIDTH, merit_of, merit_of_split, spread


cdef float TESTS_OF_KNOWING = 0.15  # the share of cuts that only ask whether there is a value
cdef float SUBSETS = 0.5  # the share of tests on categories that divide them all at random


cdef bint try_random_split(
    BinnedCases table,
    const Search* search,
    int column,
    Cases cases,
    uint8_t* scratch,
    uint64_t* state,
    Split* best,
) noexcept nogil:
    """`best` is replaced if the gain is greater. Returns whether the cases differ in the column."""
    cdef const uint8_t* source = &table.bins[column, 0]
    cdef uint8_t number, least = 255, low = 255, high = 0
    cdef Py_ssize_t case
    for case in range(cases.count):
        scratch[case] = source[cases.rows[case]]
    for case in range(cases.count):  # unknown and N/A wrap round, to above the values
        number = scratch[case]
        least, high, low = min(least, number), max(high, number), min(low, <uint8_t>(number - 2))
    if least == high:
        return False
    cdef BinSet left
    if table.is_ordered[column]:
        left = random_cut(least, low + FIRST_VALUE, high, state)
    else:
        left = random_subset(scratch, cases.count, table.n_bins[column], least, high, state)
    cdef Quad[MOST_WIDTH] sums
    if cases.width == 1:
        sum_left(cases, scratch, &left, sums, 1)
    elif cases.width == 2:
        sum_left(cases, scratch, &left, sums, 2)
    else:
        sum_left(cases, scratch, &left, sums, cases.width)
    cdef float gain = merit_of_split(&search.criterion, sums, search.whole, cases.width)
    gain -= merit_of(&search.criterion, search.whole, cases.width)
    if gain > best.gain:
        best[0] = Split(gain, column, left)
    return True


cdef inline BinSet random_cut(int least, int low, int high, uint64_t* state) noexcept nogil:
    """`low` is the lowest bin of a value. Unknown and N/A go as a value in the range would."""
    cdef BinSet left = bins_below(0)
    cdef int number, cut
    if low >= high or (least < FIRST_VALUE and draw_fraction(state) < TESTS_OF_KNOWING):
        put_bin(&left, least, True)
        return left
    cut = low + 1 + draw_below(state, high - low)
    left = bins_below(cut)
    for number in range(FIRST_VALUE):
        put_bin(&left, number, low + <int>draw_below(state, high - low + 1) < cut)
    return left


cdef inline BinSet random_subset(
    const uint8_t* bins, Py_ssize_t count, int n_bins, int least, int high, uint64_t* state
) noexcept nogil:
    """One case's category against the rest, or else each category on a side of its own."""
    cdef BinSet left = bins_below(0), every = bins_below(n_bins)
    cdef int word, one = bins[draw_below(state, count)]
    if draw_fraction(state) < SUBSETS:
        for word in range((n_bins + 63) // 64):
            left.words[word] = draw(state) & every.words[word]
        put_bin(&left, least if one != least else high, False)
    put_bin(&left, one, True)
    return left


cdef inline void sum_left(
    Cases cases, const uint8_t* bins, const BinSet* left, Quad* sums, int width
) noexcept nogil:
    cdef Py_ssize_t case
    cdef Quad share
    cdef int i
    for i in range(width):
        sums[i] = spread(0)
    for case in range(cases.count):
        share = spread(has_bin(left, bins[case]))
        for i in range(width):
            sums[i] += share * cases.statistics[case * width + i]
