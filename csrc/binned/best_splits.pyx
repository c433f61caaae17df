"""The best test on one column, from its histogram."""

from libc.stdint cimport uint8_t

from ..core.dataset cimport FIRST_VALUE, NOT_APPLICABLE, UNKNOWN
from ..core.intrinsics cimport lane
from .bins cimport MOST_BINS, BinSet, bins_below, has_bin, put_bin
from .statistics cimport (
    MOST_WIDTH,
    add,
    clear,
    copy,
    dot,
    merit_of,
    merit_of_split,
    spread,
    subtract,
    weight_of,
)


cdef float RESIDUE = 2e-6  # of the whole weight: what subtracting histograms leaves in an empty bin
cdef int REORDERINGS = 2  # of categories, where there are several outputs


cdef inline bint is_empty(const Search* search, const Quad* histogram, int number) noexcept nogil:
    return weight_of(histogram + number * search.width) <= RESIDUE * weight_of(search.whole)


cdef void improve_split(
    BinnedCases table, const Search* search, int column, const Quad* histogram, Split* best
) noexcept nogil:
    """`best` is replaced if this column's gain is greater."""
    cdef int number, n_bins = table.n_bins[column], width = search.width
    cdef bint is_ordered = table.is_ordered[column]
    cdef float merit
    cdef BinSet left
    if not is_ordered:
        merit = best_subset(search, histogram, n_bins, &left)
    elif width == 1:
        merit = best_cut(search, histogram, n_bins, &left, 1)
    elif width == 2:
        merit = best_cut(search, histogram, n_bins, &left, 2)
    else:
        merit = best_cut(search, histogram, n_bins, &left, width)
    if not search.criterion.is_linear:
        merit -= merit_of(&search.criterion, search.whole, width)
    if merit <= best.gain:
        return
    cdef Quad[MOST_WIDTH] sums
    sum_bins(search, histogram, n_bins, &left, sums)
    cdef bint goes_left = search.absent == LEFT or (
        search.absent == HEAVIER and 2 * weight_of(sums) > weight_of(search.whole)
    )
    for number in range(FIRST_VALUE if is_ordered else n_bins):
        if is_empty(search, histogram, number):
            put_bin(&left, number, goes_left)
    if search.criterion.is_linear and 2 * lane(sums[0], 1) < lane(search.whole[0], 1):
        for number in range(n_bins):
            put_bin(&left, number, not has_bin(&left, number))
    best[0] = Split(merit, column, left)


cdef void sum_bins(
    const Search* search, const Quad* histogram, int n_bins, const BinSet* bins, Quad* sums
) noexcept nogil:
    cdef int number
    copy(sums, search.start, search.width)
    for number in range(n_bins):
        if has_bin(bins, number):
            add(sums, histogram + number * search.width, search.width)


cdef inline float best_cut(
    const Search* search, const Quad* histogram, int n_bins, BinSet* left, int width
) noexcept nogil:
    """Unknown and N/A are each tried on both sides. A cut may have no values below it."""
    cdef Quad[MOST_WIDTH] sums
    cdef float merit, most = -1e30
    cdef int number, sides, best_sides = 0, cut = FIRST_VALUE, gap = 0
    cdef int absent = is_empty(search, histogram, UNKNOWN) << UNKNOWN
    absent |= is_empty(search, histogram, NOT_APPLICABLE) << NOT_APPLICABLE
    for sides in range(4):
        if sides & absent:
            continue
        copy(sums, search.start, width)
        for number in range(FIRST_VALUE):
            if sides >> number & 1:
                add(sums, histogram + number * width, width)
        for number in range(FIRST_VALUE, n_bins + 1):
            merit = merit_of_split(&search.criterion, sums, search.whole, width)
            if merit > most:
                most, best_sides, cut = merit, sides, number
            if number < n_bins:
                add(sums, histogram + number * width, width)
    while cut + gap < n_bins and is_empty(search, histogram, cut + gap):
        gap += 1
    if cut + gap == n_bins:
        cut = n_bins
    elif cut > FIRST_VALUE:
        cut += gap // 2
    left[0] = bins_below(cut)
    for number in range(FIRST_VALUE):
        put_bin(left, number, best_sides >> number & 1)
    return most


cdef float best_subset(
    const Search* search, const Quad* histogram, int n_bins, BinSet* left
) noexcept nogil:
    """Each category alone, and then cuts of the categories in the order of their mean outputs.

    That is exact for one output. For more, the order is along the difference between the branches
    of the best test so far.
    """
    cdef Quad[MOST_WIDTH] sums, direction
    cdef uint8_t[MOST_BINS] order
    cdef int i, number, _round, count = 0, width = search.width
    cdef float merit, cost, most = -1e30
    for number in range(n_bins):
        if not is_empty(search, histogram, number):
            order[count] = number
            count += 1
    left[0] = bins_below(0)
    if count < 2:
        return most
    for i in range(count):
        number = order[i]
        copy(sums, search.start, width)
        add(sums, histogram + number * width, width)
        merit = merit_of_split(&search.criterion, sums, search.whole, width)
        if merit > most:
            most, left[0] = merit, bins_below(0)
            put_bin(left, number, True)
    if count == 2:
        return most
    cost = search.criterion.category_cost * (count - 2)
    for _round in range(REORDERINGS):
        contrast(search, histogram, n_bins, left, direction)
        sort_along(search, histogram, direction, order, count)
        merit = best_prefix(search, histogram, order, count, most + cost, left) - cost
        if search.absent != HEAVIER:  # the sides differ then, so either end may be the left
            for i in range(count // 2):
                order[i], order[count - 1 - i] = order[count - 1 - i], order[i]
            merit = best_prefix(search, histogram, order, count, merit + cost, left) - cost
        if merit <= most:
            break
        most = merit
    return most


cdef float best_prefix(
    const Search* search, const Quad* histogram, const uint8_t* order, int count, float most,
    BinSet* left,
) noexcept nogil:
    """`left` is replaced if some first few of the bins have more merit than `most`."""
    cdef Quad[MOST_WIDTH] sums
    cdef int i, length = 0, width = search.width
    cdef float merit
    copy(sums, search.start, width)
    for i in range(count - 1):
        add(sums, histogram + order[i] * width, width)
        merit = merit_of_split(&search.criterion, sums, search.whole, width)
        if merit > most:
            most, length = merit, i + 1
    if length:
        left[0] = bins_below(0)
    for i in range(length):
        put_bin(left, order[i], True)
    return most


cdef void contrast(
    const Search* search, const Quad* histogram, int n_bins, const BinSet* left, Quad* direction
) noexcept nogil:
    """The mean outputs on the right less those on the left; or the first output, if it is none."""
    cdef Quad[MOST_WIDTH] on_left, on_right
    cdef int i, width = search.width
    sum_bins(search, histogram, n_bins, left, on_left)
    subtract(on_right, search.whole, on_left, width)
    for i in range(width):
        direction[i] = on_right[i] * spread(weight_of(on_left) / weight_of(search.whole))
        direction[i] -= on_left[i] * spread(weight_of(on_right) / weight_of(search.whole))
    if dot(direction, direction, width) == 0:
        clear(direction, width)
        direction[0] = spread(1)


cdef void sort_along(
    const Search* search, const Quad* histogram, const Quad* direction, uint8_t* order, int count
) noexcept nogil:
    cdef float[MOST_BINS] keys
    cdef const Quad* sums
    cdef int i, place
    cdef uint8_t number
    cdef float key
    for i in range(count):
        number, place = order[i], i
        sums = histogram + number * search.width
        key = dot(sums, direction, search.width) / (weight_of(sums) + search.criterion.ridge)
        while place and keys[place - 1] > key:
            keys[place], order[place] = keys[place - 1], order[place - 1]
            place -= 1
        keys[place], order[place] = key, number
