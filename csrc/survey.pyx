"""Collects each attribute's offer at a node, and turns the winning offer into a test."""

from libc.stdint cimport int32_t
from libc.string cimport memset

from .continuous cimport midpoint_code, offer_from_bins, offer_from_list
from .discrete cimport Spread, measure_spread, offer_multiway, offer_ordered
from .frames cimport fill_bins, fill_list, list_at
from .intrinsics cimport peek
from .memory cimport Arena, allocate, borrow, rewind
from .problem cimport Mass, Problem
from .subsets cimport offer_subsets
from .table cimport CONTINUOUS, FIRST_VALUE, ORDERED, UNORDERED, Column


cdef inline bint takes_cut(const Problem* problem, const Column* column) noexcept nogil:
    return column.scale == ORDERED and not problem.policy.release_8


cdef inline bint takes_subsets(const Problem* problem, const Column* column) noexcept nogil:
    return problem.policy.subsets and column.scale == UNORDERED and column.n_codes > FIRST_VALUE + 2


cdef Mass* sum_classes(
    const Site* site, const Frame* frame, int start, int stop, Arena* scratch
) except NULL nogil:
    """The totals of some positions' bins, indexed as the bins are, after some spare room."""
    cdef const Py_ssize_t* first_bins = site.problem.positions.first_bins
    cdef Py_ssize_t i, j, first = first_bins[start], last = first_bins[max(start, stop)]
    cdef Mass* totals = <Mass*>borrow(scratch, (last + site.n_present + 1) * sizeof(Mass))
    cdef const Mass* bins
    memset(totals + site.n_present + 1 + first, 0, (last - first) * sizeof(Mass))
    totals += site.n_present + 1
    for j in range(site.n_present):
        bins = frame.bins + site.classes[j] * frame.bin_stride
        for i in range(first, last):
            totals[i] += bins[i]
    return totals


cdef inline int offer_counted(
    const Site* site,
    const Frame* frame,
    int position,
    Mass* totals,
    Hand* hand,
    Offer* offer,
    int32_t* routes,
) except -1 nogil:
    cdef const Problem* problem = site.problem
    cdef const Column* column = &problem.columns[problem.positions.attributes[position]]
    cdef const Mass* bins = frame.bins + problem.positions.first_bins[position]
    if column.scale == CONTINUOUS:
        return offer_from_bins(site, column, bins, frame.bin_stride, &hand.scratch, offer)
    cdef Spread spread = Spread(site, column, bins, frame.bin_stride, NULL, NULL, NULL, 0, 0)
    spread.totals = totals + problem.positions.first_bins[position]
    spread.spare = totals - site.n_present - 1
    measure_spread(&spread, &hand.scratch)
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
    cdef int position, start, stop
    start = part_start(0, frame.n_counted, part, n_parts)
    stop = part_start(0, frame.n_counted, part + 1, n_parts)
    fill_bins(site, frame, start, stop)
    cdef int last_discrete = min(stop, problem.positions.n_discrete)
    cdef Mass* totals = sum_classes(site, frame, start, last_discrete, &hand.scratch)
    cdef Arena mark = hand.scratch
    for position in range(start, stop):
        offer_counted(site, frame, position, totals, hand, &offers[attributes[position]], NULL)
        rewind(&hand.scratch, mark)
    start = part_start(frame.n_counted, problem.positions.count, part, n_parts)
    stop = part_start(frame.n_counted, problem.positions.count, part + 1, n_parts)
    for position in range(start, stop):
        if peek(hand.board.stop):
            break
        if position < frame.first_sorted:
            fill_list(problem, frame, position, &hand.scratch)
        offer_from_list(
            site,
            &problem.columns[attributes[position]],
            list_at(problem, frame, position),
            frame.cases,
            frame.count,
            &hand.scratch,
            &offers[attributes[position]],
        )
        rewind(&hand.scratch, mark)
    return 0


cdef int make_test(
    const Site* site, const Frame* frame, int attribute, Offer offer, Hand* hand, Test* test
) except -1 nogil:
    cdef const Problem* problem = site.problem
    cdef const Column* column = &problem.columns[attribute]
    cdef int position = 0
    cdef Mass* totals
    if column.scale == CONTINUOUS:
        test[0] = Test(attribute, 3, midpoint_code(column, offer.below, offer.above), NULL)
    elif takes_cut(problem, column):
        test[0] = Test(attribute, 3, offer.below, NULL)
    elif takes_subsets(problem, column):
        # Only the winner's groups are needed, so they are found again rather than all kept.
        test.routes = <int32_t*>allocate(column.n_codes * sizeof(int32_t))
        while problem.positions.attributes[position] != attribute:
            position += 1
        totals = sum_classes(site, frame, position, position + 1, &hand.scratch)
        offer_counted(site, frame, position, totals, hand, &offer, test.routes)
        test.attribute, test.n_branches = attribute, offer.width
    else:
        test[0] = Test(attribute, column.n_codes - 1, 0, NULL)
    return 0
