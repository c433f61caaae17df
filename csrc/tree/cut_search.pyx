"""Finds the cut of a sorted list that leaves the least information, taking few logarithms.

With t the total weight, l the weight below a cut and f(l, t) = l lg l + (t - l) lg (t - l),
a cut leaves f(l, t) - sum over classes of f(l_c, t_c) bits. As f is convex in l, replacing the
first term by a tangent and the others by chords gives a lower bound. That is used twice:

1. A long list is cut into blocks, each bounded from the class weights at its two ends.
2. In a block that could hold the best cut, each cut is bounded from tabulated lines.
3. Only cuts whose bound could beat the best so far are evaluated as C5.0 evaluates them.

A small node of whole cases needs the bounds only where cut_table.pyx finds a near tie.
"""

from libc.math cimport INFINITY, log2, sqrt

from ..core.entropy cimport lg, quick_lg, x_lg_x
from ..core.memory cimport borrow
from .cut_table cimport CutRanking, rank_cuts
from .problem cimport weight_of


cdef enum:
    SEGMENTS = 512
    ONE_BLOCK = 192  # shorter lists are not worth step 1

cdef struct Line:
    double intercept
    double slope

# Lines above and below f(p, 1) on each segment of 0..1. The extra one takes p = 1.
cdef Line chords[SEGMENTS + 1]
cdef Line tangents[SEGMENTS + 1]
cdef double[2] handicap = [INFINITY, 0]  # indexed by whether a cut is real

cdef struct Tally:
    Mass below
    double total
    double to_segment
    double term

cdef struct Search:
    const NodeStats* stats
    const Entry* entries
    const Case* cases
    const Mass* totals
    Tally* tallies  # by class, as are `below` and `above`
    Mass* below
    Mass* above
    double* bounds
    double total
    double uncut_bits
    double slack  # covers the single-precision rounding in exact_bits
    Cut best


cdef void tabulate() noexcept nogil:
    cdef int i
    cdef double low, high, middle, at_low, slope
    for i in range(SEGMENTS):
        low, high, middle = i / <double>SEGMENTS, (i + 1.0) / SEGMENTS, (i + 0.5) / SEGMENTS
        at_low = both_sides(low, 1)
        slope = (both_sides(high, 1) - at_low) * SEGMENTS
        chords[i] = Line(at_low - slope * low, slope)
        tangents[i] = Line(log2(1 - middle), log2(middle / (1 - middle)))
    chords[SEGMENTS] = chords[SEGMENTS - 1]
    tangents[SEGMENTS] = tangents[SEGMENTS - 1]


cdef inline double both_sides(double below, double total) noexcept nogil:
    return x_lg_x(below) + x_lg_x(total - below)


cdef double exact_bits(const NodeStats* stats, const Mass* masses) noexcept nogil:
    """I(masses), to the last bit as C5.0 has it."""
    cdef double total = 0, terms = 0
    cdef float part
    cdef int j
    for j in range(stats.n_present):
        part = weight_of(stats.problem, masses[stats.classes[j]])
        total += part
        terms += part * lg(part)
    return total * lg(total) - terms


cdef inline void gather(
    const Search* search, Mass* masses, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    cdef const Entry* entries = search.entries
    cdef const Case* cases = search.cases
    cdef const Case* case
    cdef Py_ssize_t i
    for i in range(start, stop):
        case = &cases[entries[i].index]
        masses[case.label] += case.mass


cdef inline void restore(Search* search, const Mass* snapshot) noexcept nogil:
    cdef int j
    for j in range(search.stats.n_present):
        search.below[search.stats.classes[j]] = snapshot[j]


cdef void evaluate(Search* search, Py_ssize_t position) noexcept nogil:
    cdef const NodeStats* stats = search.stats
    cdef Mass below = 0
    cdef int j, label
    for j in range(stats.n_present):
        label = stats.classes[j]
        search.above[label] = search.totals[label] - search.below[label]
        below += search.below[label]
    cdef double bits = exact_bits(stats, search.below) + exact_bits(stats, search.above)
    if bits < search.best.bits or (bits == search.best.bits and position < search.best.position):
        search.best = Cut(position, below, bits)


cdef void evaluate_afresh(Search* search, Py_ssize_t position, Py_ssize_t count) noexcept nogil:
    """Gather the shorter side of the cut."""
    cdef const NodeStats* stats = search.stats
    cdef bint low = 2 * position < count
    cdef int label
    for label in stats.classes[:stats.n_present]:
        search.below[label] = 0
    gather(search, search.below, 0 if low else position + 1, position + 1 if low else count)
    for label in stats.classes[:0 if low else stats.n_present]:
        search.below[label] = search.totals[label] - search.below[label]
    evaluate(search, position)


cdef inline double on_line(
    const Line* lines, double below, double total, double to_segment
) noexcept nogil:
    cdef const Line* line = &lines[<Py_ssize_t>(below * to_segment)]
    return total * line.intercept + below * line.slope


cdef Py_ssize_t bound_cuts(
    Search* search, Py_ssize_t start, Py_ssize_t stop, const Mass* snapshot
) noexcept nogil:
    """Bound, in units of mass, how each cut changes the bits. Return the most promising cut."""
    cdef const Entry* entries = search.entries
    cdef const Case* cases = search.cases
    cdef Tally* tallies = search.tallies
    cdef double* bounds = search.bounds
    cdef const Case* case
    cdef Tally* tally
    cdef double total = search.total, to_segment = SEGMENTS / total
    cdef double terms = 0, term, bound, lowest = INFINITY
    cdef Py_ssize_t i, promising = start
    cdef Mass below = 0, class_below
    for i in range(search.stats.n_present):
        tally = &tallies[search.stats.classes[i]]
        tally.below = snapshot[i]
        tally.term = on_line(chords, tally.below, tally.total, tally.to_segment)
        terms += tally.term
        below += tally.below
    for i in range(start, stop):
        case = &cases[entries[i].index]
        tally = &tallies[case.label]
        below += case.mass
        tally.below = class_below = tally.below + case.mass
        term = on_line(chords, class_below, tally.total, tally.to_segment)
        terms += term - tally.term
        tally.term = term
        bound = on_line(tangents, below, total, to_segment) - terms
        bound += handicap[entries[i].key != entries[i + 1].key]
        bounds[i - start] = bound
        promising = i if bound < lowest else promising
        lowest = min(bound, lowest)
    return promising


cdef inline double bound_to_beat(const Search* search) noexcept nogil:
    cdef double bits = min(search.best.bits, search.uncut_bits) + search.slack
    return (bits - search.uncut_bits) * search.stats.problem.per_weight


cdef void search_block(
    Search* search, Py_ssize_t start, Py_ssize_t stop, const Mass* snapshot
) noexcept nogil:
    cdef Py_ssize_t promising = bound_cuts(search, start, stop, snapshot)
    if search.bounds[promising - start] > bound_to_beat(search):
        return
    restore(search, snapshot)
    gather(search, search.below, start, promising + 1)
    evaluate(search, promising)
    search.bounds[promising - start] = INFINITY

    cdef double limit = bound_to_beat(search)
    cdef Py_ssize_t i, gathered = start
    restore(search, snapshot)
    for i in range(start, stop):
        if search.bounds[i - start] <= limit:
            gather(search, search.below, gathered, i + 1)
            gathered = i + 1
            evaluate(search, i)
            limit = bound_to_beat(search)


cdef void bound_blocks(
    const Search* search, const Mass* snapshots, Py_ssize_t n_blocks, double* terms, double* bounds
) noexcept nogil:
    """A lower bound on the bits of the cuts between each snapshot and the next."""
    cdef const NodeStats* stats = search.stats
    cdef double unit = stats.problem.unit, total = search.total * unit
    cdef double middle, lg_above, slope, bound, term
    cdef const Mass* start
    cdef const Mass* stop
    cdef Mass ends
    cdef Py_ssize_t block, j
    for j in range(stats.n_present):
        terms[j] = both_sides(snapshots[j] * unit, search.totals[stats.classes[j]] * unit)
    for block in range(n_blocks):
        start = snapshots + block * stats.n_present
        stop = start + stats.n_present
        ends = 0
        for j in range(stats.n_present):
            ends += start[j] + stop[j]
        middle = 0.5 * ends * unit
        lg_above = quick_lg(total - middle)
        slope = (quick_lg(middle) - lg_above) * unit
        bound = total * lg_above
        for j in range(stats.n_present):
            term = both_sides(stop[j] * unit, search.totals[stats.classes[j]] * unit)
            bound -= max(terms[j] - slope * start[j], term - slope * stop[j])
            terms[j] = term
        bounds[block] = bound


cdef int best_cut(
    const NodeStats* stats,
    const Entry* entries,
    const Case* cases,
    Py_ssize_t count,
    const Mass* totals,
    Py_ssize_t first,
    Py_ssize_t last,
    Arena* scratch,
    Cut* best,
) except -1 nogil:
    cdef Py_ssize_t n_cuts = last + 1 - first, size = n_cuts, n_blocks = 1
    cdef Py_ssize_t k = stats.n_present, n_classes = stats.problem.n_classes
    if n_cuts > ONE_BLOCK * k // 2:
        size = max(12 * k, <Py_ssize_t>(0.5 * sqrt(n_cuts)))
        n_blocks = (n_cuts + size - 1) // size

    cdef Search search
    search.stats, search.entries, search.cases, search.totals = stats, entries, cases, totals
    search.tallies = <Tally*>borrow(scratch, n_classes * sizeof(Tally))
    search.below = <Mass*>borrow(scratch, (2 * n_classes + (n_blocks + 1) * k) * sizeof(Mass))
    search.above = search.below + n_classes
    search.bounds = <double*>borrow(scratch, (size + n_blocks + k) * sizeof(double))
    search.best = Cut(first, 0, INFINITY)
    search.total = 0
    cdef Mass* snapshots = search.above + n_classes
    cdef double* block_bounds = search.bounds + size
    cdef double class_terms = 0, total
    cdef Py_ssize_t j, block, start, promising = 0
    for j in range(k):
        total = totals[stats.classes[j]]
        search.tallies[stats.classes[j]] = Tally(0, total, SEGMENTS / max(total, 1), 0)
        search.total += total
        class_terms += x_lg_x(total * stats.problem.unit)
    total = search.total * stats.problem.unit
    search.uncut_bits = x_lg_x(total) - class_terms
    search.slack = 2e-7 * search.uncut_bits + 1e-10 * total

    cdef CutRanking ranking
    if stats.cut_table != NULL and count == stats.weight:
        rank_cuts(stats, entries, cases, first, last, scratch, &ranking)
        evaluate_afresh(&search, ranking.position, count)
        if search.uncut_bits + ranking.runner_up > search.best.bits + search.slack:
            best[0] = search.best
            return 0

    for j in range(k):
        search.below[stats.classes[j]] = 0
    start = 0
    for block in range(n_blocks + (n_blocks > 1)):
        gather(&search, search.below, start, min(first + block * size, last + 1))
        start = first + block * size
        for j in range(k):
            snapshots[block * k + j] = search.below[stats.classes[j]]
    if n_blocks > 1:
        bound_blocks(&search, snapshots, n_blocks, block_bounds + n_blocks, block_bounds)
        for block in range(n_blocks):
            if block_bounds[block] < block_bounds[promising]:
                promising = block

    start = first + promising * size
    search_block(&search, start, min(start + size, last + 1), snapshots + promising * k)
    for block in range(n_blocks):
        if block != promising and block_bounds[block] <= search.best.bits + search.slack:
            start = first + block * size
            search_block(&search, start, min(start + size, last + 1), snapshots + block * k)
    best[0] = search.best
    return 0


tabulate()
