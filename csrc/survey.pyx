"""Collects each attribute's offer at a node, and turns the winning offer into a test."""

from libc.stdint cimport int32_t
from libc.string cimport memset

from .continuous cimport Bid, midpoint_code, offer_from_bins, offer_from_list, settle
from .discrete cimport Spread, count_spread, measure_spread, offer_multiway, offer_ordered
from .frames cimport fill_bins, fill_list, list_at, prefetch_list
from .intrinsics cimport peek
from .memory cimport Arena, allocate, borrow, rewind
from .problem cimport Mass, Problem, column_for
from .sorting cimport Entry
from .steps cimport tabulate_steps
from .subsets cimport offer_subsets
from .table cimport CONTINUOUS, FIRST_VALUE, ORDERED, UNORDERED, Column


cdef enum:
    FEWEST_LISTS_FOR_STEPS = 3


cdef inline bint takes_cut(const Problem* problem, const Column* column) noexcept nogil:
    return column.scale == ORDERED and not problem.policy.release_8


cdef inline bint takes_subsets(const Problem* problem, const Column* column) noexcept nogil:
    return problem.policy.subsets and column.scale == UNORDERED and column.n_codes > FIRST_VALUE + 2


cdef Mass* sum_classes(
    const Site* site, const Frame* frame, int start, int stop, Arena* scratch
) except NULL nogil:
    """The totals of the bins of some counted positions."""
    cdef const Py_ssize_t* first_bins = site.problem.positions.first_bins
    cdef Py_ssize_t i, j, size = first_bins[max(start, stop)] - first_bins[start]
    cdef Mass* totals = <Mass*>memset(borrow(scratch, size * sizeof(Mass)), 0, size * sizeof(Mass))
    cdef const Mass* bins
    for j in range(site.n_present):
        bins = frame.bins + site.classes[j] * frame.bin_stride + first_bins[start]
        for i in range(size):
            totals[i] += bins[i]
    return totals


cdef inline int offer_discrete(
    const Site* site,
    const Frame* frame,
    int position,
    const Mass* totals,
    Hand* hand,
    Offer* offer,
    int32_t* routes,
) except -1 nogil:
    """`totals` are the position's own, or NULL if they are yet to be summed."""
    cdef const Problem* problem = site.problem
    cdef int attribute = problem.positions.attributes[position]
    cdef const Column* column = &problem.columns[attribute]
    cdef Spread spread = Spread(site, column, NULL, frame.bin_stride, totals, NULL, NULL, 0, 0)
    spread.spare = <Mass*>borrow(&hand.scratch, (site.n_present + 1) * sizeof(Mass))
    if position < frame.n_counted:
        spread.bins = frame.bins + problem.positions.first_bins[position]
        if totals == NULL:
            spread.totals = sum_classes(site, frame, position, position + 1, &hand.scratch)
        measure_spread(&spread, &hand.scratch)
    else:
        count_spread(
            &spread,
            column_for(problem, attribute, frame.count),
            frame.cases,
            frame.count,
            &hand.scratch,
        )
    if takes_cut(problem, column):
        offer_ordered(&spread, &hand.scratch, offer)
    elif takes_subsets(problem, column):
        offer_subsets(&spread, hand, offer, routes)
    else:
        offer_multiway(&spread, offer)
    return 0


cdef int survey(
    const Site* site, Frame* frame, int part, int n_parts, Hand* hand, Offer* offers
) except -1 nogil:
    cdef const Problem* problem = site.problem
    cdef const int* attributes = problem.positions.attributes
    cdef const Py_ssize_t* first_bins = problem.positions.first_bins
    cdef Arena* scratch = &hand.scratch
    cdef const Column* column
    cdef const Mass* counted
    cdef const Entry* entries
    cdef Offer* offer
    cdef Bid bid
    cdef int position, start, stop
    bid.column = NULL
    start = part_start(0, frame.n_counted, part, n_parts)
    stop = part_start(0, frame.n_counted, part + 1, n_parts)
    fill_bins(site, frame, start, stop)
    cdef int last_summed = min(stop, problem.positions.n_always_counted)
    cdef Mass* totals = sum_classes(site, frame, start, last_summed, scratch)
    cdef Arena mark = scratch[0]
    for position in range(start, stop):
        column, offer = &problem.columns[attributes[position]], &offers[attributes[position]]
        if column.scale == CONTINUOUS:
            counted = frame.bins + first_bins[position]
            offer_from_bins(site, column, counted, frame.bin_stride, scratch, offer, &bid)
        elif position < last_summed:
            counted = totals + first_bins[position] - first_bins[start]
            offer_discrete(site, frame, position, counted, hand, offer, NULL)
        else:
            offer_discrete(site, frame, position, NULL, hand, offer, NULL)
        rewind(scratch, mark)

    start = part_start(frame.n_counted, problem.positions.count, part, n_parts)
    stop = part_start(frame.n_counted, problem.positions.count, part + 1, n_parts)
    cdef Site with_steps = site[0]
    if frame.is_whole and stop - start >= FEWEST_LISTS_FOR_STEPS:
        tabulate_steps(&with_steps, frame.count, scratch)
    site, mark = &with_steps, scratch[0]
    for position in range(start, stop):
        if peek(hand.board.stop):
            break
        column, offer = &problem.columns[attributes[position]], &offers[attributes[position]]
        if column.scale == CONTINUOUS:
            if position < frame.first_sorted:
                fill_list(problem, frame, position, scratch)
            elif position + 1 < stop:
                prefetch_list(list_at(problem, frame, position + 1), frame.count)
            entries = list_at(problem, frame, position)
            offer_from_list(site, column, entries, frame.cases, frame.count, scratch, offer, &bid)
        else:
            offer_discrete(site, frame, position, NULL, hand, offer, NULL)
        rewind(scratch, mark)
    settle(site, &bid)
    return 0


cdef int make_test(
    const Site* site, const Frame* frame, int attribute, Offer offer, Hand* hand, Test* test
) except -1 nogil:
    cdef const Problem* problem = site.problem
    cdef const Column* column = &problem.columns[attribute]
    cdef int position = 0
    if column.scale == CONTINUOUS:
        test[0] = Test(attribute, 3, midpoint_code(column, offer.below, offer.above), NULL)
    elif takes_cut(problem, column):
        test[0] = Test(attribute, 3, offer.below, NULL)
    elif takes_subsets(problem, column):
        # Only the winner's groups are needed, so they are found again rather than all kept.
        test.routes = <int32_t*>allocate(column.n_codes * sizeof(int32_t))
        while problem.positions.attributes[position] != attribute:
            position += 1
        offer_discrete(site, frame, position, NULL, hand, &offer, test.routes)
        test.attribute, test.n_branches = attribute, offer.width
    else:
        test[0] = Test(attribute, column.n_codes - 1, 0, NULL)
    return 0
