"""Finds the cut of a sorted list that leaves the least information, taking few logarithms.

Only cuts that might beat the best so far are evaluated as C5.0 evaluates them. They are found by

- cut_table.pyx, in a small node of whole cases, unless there is a near tie;
- running_sums.pyx, in most other short lists of few classes;
- and otherwise cut_lines.pyx, in those blocks of the list that cut_blocks.pyx does not rule out.
"""

from libc.math cimport INFINITY, fabs

from ..core.dataset cimport FIRST_VALUE
from ..core.entropy cimport WHOLE_NUMBERS, lg, quick_lg, whole_lg, x_lg_x
from ..core.intrinsics cimport prefetch
from ..core.memory cimport borrow
from .cut_blocks cimport bound_blocks, gather
from .cut_costs cimport CutCosts, cut_costs, may_pay
from .cut_lines cimport Tallies, begin_tallies, bound_cuts
from .cut_table cimport CutRanking, rank_cuts
from .problem cimport weight_of
from .running_sums cimport Contenders, find_contenders, masses_up_to


cdef enum:
    MOST_COST = 11  # bits; it is not worth counting the gaps to show that a cut costs more

cdef struct Search:
    const NodeStats* stats
    const NativeColumn* column
    const SortedCases* listed
    const Blocks* blocks
    CutRange cuts
    const Mass* totals
    Tallies tallies
    Mass* start  # by class, before the cuts in hand
    Mass* below
    Mass* above
    Mass* below_best
    double* bounds
    double total
    double uncut_bits
    double slack  # covers the single-precision rounding in exact_bits
    Cut best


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


cdef inline double near_lg(double x, bint is_whole) noexcept nogil:
    return whole_lg[<int>x] if is_whole and x < WHOLE_NUMBERS else quick_lg(x)


cdef inline double near_bits(const NodeStats* stats, const Mass* masses) noexcept nogil:
    """As `exact_bits` for a few whole cases, and otherwise within a few last bits of it."""
    cdef double total = 0, terms = 0
    cdef float part
    cdef int label
    for label in stats.classes[:stats.n_present]:
        part = weight_of(stats.problem, masses[label])
        total += part
        terms += part * near_lg(part, stats.is_whole)
    return total * near_lg(total, stats.is_whole) - terms


cdef inline void copy_masses(const NodeStats* stats, const Mass* masses, Mass* copy) noexcept nogil:
    cdef int label
    for label in stats.classes[:stats.n_present]:
        copy[label] = masses[label]


cdef inline Mass fill_above(Search* search, const Mass* below) noexcept nogil:
    """Return the mass below."""
    cdef Mass total = 0
    cdef int label
    for label in search.stats.classes[:search.stats.n_present]:
        search.above[label] = search.totals[label] - below[label]
        total += below[label]
    return total


cdef double exact_bits_of_cut(Search* search, const Mass* below) noexcept nogil:
    fill_above(search, below)
    return exact_bits(search.stats, below) + exact_bits(search.stats, search.above)


cdef void evaluate(Search* search, Py_ssize_t position) noexcept nogil:
    cdef const NodeStats* stats = search.stats
    cdef Mass below = fill_above(search, search.below)
    cdef double bits = near_bits(stats, search.below) + near_bits(stats, search.above)
    if fabs(bits - search.best.bits) <= 1e-11 * search.total * stats.problem.unit:
        bits = exact_bits_of_cut(search, search.below)
        search.best.bits = exact_bits_of_cut(search, search.below_best)
    if bits < search.best.bits or (bits == search.best.bits and position < search.best.position):
        search.best = Cut(position, below, bits)
        copy_masses(stats, search.below, search.below_best)


cdef void evaluate_afresh(Search* search, Py_ssize_t position) noexcept nogil:
    """Gather the shorter side of the cut."""
    cdef const NodeStats* stats = search.stats
    cdef Py_ssize_t count = search.listed.count
    cdef bint low = 2 * position < count
    cdef int label
    for label in stats.classes[:stats.n_present]:
        search.below[label] = 0
    gather(search.listed, 0 if low else position + 1, position + 1 if low else count, search.below)
    for label in stats.classes[:0 if low else stats.n_present]:
        search.below[label] = search.totals[label] - search.below[label]
    evaluate(search, position)


cdef inline double bound_to_beat(const Search* search) noexcept nogil:
    cdef double bits = min(search.best.bits, search.uncut_bits) + search.slack
    return (bits - search.uncut_bits) * search.stats.problem.per_weight


cdef void search_cuts(Search* search, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    cdef Py_ssize_t promising = bound_cuts(
        &search.tallies, search.listed, search.start, start, stop, search.bounds
    )
    if search.bounds[promising - start] > bound_to_beat(search):
        return
    copy_masses(search.stats, search.start, search.below)
    gather(search.listed, start, promising + 1, search.below)
    evaluate(search, promising)
    search.bounds[promising - start] = INFINITY

    cdef double limit = bound_to_beat(search)
    cdef Py_ssize_t i, gathered = start
    copy_masses(search.stats, search.start, search.below)
    for i in range(start, stop):
        if search.bounds[i - start] <= limit:
            gather(search.listed, gathered, i + 1, search.below)
            gathered = i + 1
            evaluate(search, i)
            limit = bound_to_beat(search)


cdef inline CutRange cuts_in_block(const Search* search, Py_ssize_t block) noexcept nogil:
    cdef Py_ssize_t start = block * search.blocks.size
    return CutRange(
        max(start, search.cuts.first), min(start + search.blocks.size - 1, search.cuts.last)
    )


cdef void search_block(Search* search, Py_ssize_t block) noexcept nogil:
    cdef const Blocks* blocks = search.blocks
    cdef CutRange cuts = cuts_in_block(search, block)
    cdef Py_ssize_t j, label
    for j in range(search.stats.n_present):
        label = search.stats.classes[j]
        search.start[label] = blocks.sums[j * blocks.stride + block] if block else 0
    gather(search.listed, block * blocks.size, cuts.first, search.start)
    search_cuts(search, cuts.first, cuts.last + 1)


cdef void measure_uncut(Search* search) noexcept nogil:
    cdef const NodeStats* stats = search.stats
    cdef double class_terms = 0, total = search.total * stats.problem.unit
    cdef int label
    for label in stats.classes[:stats.n_present]:
        class_terms += x_lg_x(weight_of(stats.problem, search.totals[label]))
    search.uncut_bits = x_lg_x(total) - class_terms
    search.slack = 2e-7 * search.uncut_bits + 1e-10 * total


cdef inline double most_gain(const Search* search, double bits) noexcept nogil:
    """Allowing for how threshold_splits.pyx rounds the weights."""
    cdef double rounding = (3 + search.stats.n_present) * search.slack + 1e-6 * search.stats.weight
    return search.uncut_bits - bits + rounding


cdef int search_blocks(Search* search, Arena* scratch) except -1 nogil:
    """A block whose cuts cannot pay matters only if another's best can, so it is left till last."""
    cdef Py_ssize_t first = search.cuts.first // search.blocks.size, block, promising = first
    cdef Py_ssize_t last = search.cuts.last // search.blocks.size
    cdef double* bounds = bound_blocks(search.stats, search.blocks, scratch)
    for block in range(first, last + 1):
        promising = block if bounds[block] < bounds[promising] else promising
    search_block(search, promising)
    bounds[promising] = INFINITY
    cdef CutCosts costs
    cdef double gain = most_gain(search, search.best.bits)
    if search.column != NULL and gain < lg(search.listed.count):
        costs = cut_costs(search.column, search.listed, search.cuts, min(gain + 4, MOST_COST))
        for block in range(first, last + 1):
            if bounds[block] <= search.best.bits + search.slack and may_pay(
                &costs, cuts_in_block(search, block), most_gain(search, bounds[block])
            ):
                search_block(search, block)
                bounds[block] = INFINITY
        block, gain = search.best.position, most_gain(search, search.best.bits)
        if search.best.bits < INFINITY and not may_pay(&costs, CutRange(block, block), gain):
            return 0
    for block in range(first, last + 1):
        if bounds[block] <= search.best.bits + search.slack and bounds[block] < INFINITY:
            search_block(search, block)
    return 1


cdef bint any_may_pay(const Search* search, const Contenders* contenders) noexcept nogil:
    cdef double gain = contenders.most_gains[contenders.cuts[0]]
    if search.column == NULL or gain > MOST_COST:
        return True
    cdef int cut
    for cut in contenders.cuts[:min(contenders.count, 2)]:
        prefetch(&search.column.values[search.listed.entries[cut].key - FIRST_VALUE])
        prefetch(&search.column.values[search.listed.entries[cut + 1].key - FIRST_VALUE])
    cdef CutCosts costs = cut_costs(search.column, search.listed, search.cuts, gain)
    for cut in contenders.cuts[:contenders.count]:
        if may_pay(&costs, CutRange(cut, cut), contenders.most_gains[cut]):
            return True
    return False


cdef int search_running_sums(Search* search, Arena* scratch) except -1 nogil:
    cdef Contenders contenders
    find_contenders(
        search.stats, search.listed, search.cuts.first, search.cuts.last, scratch, &contenders
    )
    if not any_may_pay(search, &contenders):
        return 0
    cdef bint are_few = contenders.count <= 2  # then ruling one out costs more than it saves
    if not are_few:
        measure_uncut(search)
    cdef int cut
    for cut in contenders.cuts[:contenders.count]:
        if are_few or contenders.most_gains[cut] >= search.uncut_bits - search.best.bits:
            masses_up_to(search.stats, search.listed, cut, search.below)
            evaluate(search, cut)
    return 1


cdef bint search_table(Search* search) noexcept nogil:
    """Say whether that settles it."""
    cdef const NodeStats* stats = search.stats
    cdef const SortedCases* cases = search.listed
    cdef CutRanking ranking
    if stats.cut_table == NULL or cases.ranks == NULL or cases.count != stats.weight:
        return False
    rank_cuts(stats, cases, search.cuts.first, search.cuts.last, &ranking)
    evaluate_afresh(search, ranking.position)
    return ranking.is_clear


cdef int search_list(Search* search, Arena* scratch) except -1 nogil:
    if search.listed.running_sums != NULL:
        return search_running_sums(search, scratch)
    if search_table(search):
        return 1
    measure_uncut(search)
    begin_tallies(search.stats, search.totals, scratch, &search.tallies)
    search.bounds = <double*>borrow(scratch, search.blocks.size * sizeof(double))
    if search.blocks.count > 1:
        return search_blocks(search, scratch)
    search_block(search, 0)
    return 1


cdef int best_cut(
    const NodeStats* stats,
    const NativeColumn* column,
    const SortedCases* cases,
    const Blocks* blocks,
    const Mass* totals,
    CutRange cuts,
    Arena* scratch,
    Cut* best,
) except -1 nogil:
    cdef Py_ssize_t label, n_classes = stats.problem.n_classes
    cdef Search search
    search.stats, search.column, search.listed = stats, column, cases
    search.blocks, search.totals, search.cuts = blocks, totals, cuts
    search.start = <Mass*>borrow(scratch, 4 * n_classes * sizeof(Mass))
    search.below, search.above = search.start + n_classes, search.start + 2 * n_classes
    search.below_best = search.start + 3 * n_classes
    search.best, search.total = Cut(cuts.first, 0, INFINITY), 0
    for label in stats.classes[:stats.n_present]:
        search.total += totals[label]
    cdef int is_found = search_list(&search, scratch)
    best[0] = search.best
    return is_found
