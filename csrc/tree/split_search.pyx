"""Collects each attribute's candidate at a node, and turns the winning one into a test."""

from libc.stdint cimport int32_t
from libc.string cimport memset

from ..core.dataset cimport CONTINUOUS, FIRST_VALUE, ORDERED, UNORDERED, NativeColumn
from ..core.intrinsics cimport load_atomically
from ..core.memory cimport Arena, allocate, borrow, rewind
from .cut_table cimport tabulate_cuts
from .discrete_splits cimport (
    ValueCounts,
    count_values,
    find_occupied,
    multiway_split,
    ordered_split,
)
from .gain_screening cimport estimate_splits, is_worth_screening, settle_contenders
from .grouped_splits cimport grouped_splits
from .histograms cimport fill_bins
from .node_buffers cimport list_at
from .packed_rows cimport LANES, Positions, group_codes, group_end
from .problem cimport Mass, column_for
from .sorted_lists cimport fill_list, prefetch_list
from .subset_splits cimport subset_split
from .threshold_splits cimport (
    PendingCut,
    finish_cut,
    midpoint_code,
    threshold_from_bins,
    threshold_from_list,
)


cdef enum:
    FEWEST_LISTS_FOR_A_TABLE = 3


cdef inline bint takes_cut(const Problem* problem, const NativeColumn* column) noexcept nogil:
    return column.scale == ORDERED and not problem.policy.release_8


cdef inline bint takes_subsets(const Problem* problem, const NativeColumn* column) noexcept nogil:
    return problem.policy.subsets and column.scale == UNORDERED and column.n_codes > FIRST_VALUE + 2


cdef int read_bins(
    ValueCounts* histogram, const NodeBuffers* buffers, int position, Arena* scratch
) except -1 nogil:
    """Total a counted position's bins, first copying them out of any group."""
    cdef const NodeStats* stats = histogram.stats
    cdef const Positions* positions = &stats.problem.positions
    cdef Py_ssize_t code, j, size = histogram.column.n_codes, lowest = 0
    cdef Mass* totals = <Mass*>memset(borrow(scratch, size * sizeof(Mass)), 0, size * sizeof(Mass))
    cdef const Mass* bins
    cdef Mass* copy
    histogram.bins, histogram.totals = buffers.bins + positions.origins[position], totals
    if position < positions.n_grouped:
        lowest = group_codes(positions, position - position % LANES).start
        copy = <Mass*>borrow(scratch, stats.problem.n_classes * size * sizeof(Mass))
        for j in stats.classes[:stats.n_present]:
            bins = histogram.bins + j * histogram.stride
            for code in range(size):
                copy[j * size + code] = 0 if code < lowest else bins[LANES * code]
        histogram.bins, histogram.stride = copy, size
    for j in stats.classes[:stats.n_present]:
        bins = histogram.bins + j * histogram.stride
        for code in range(size):
            totals[code] += bins[code]
    return find_occupied(histogram, scratch)


cdef inline int discrete_split(
    const NodeStats* stats,
    const NodeBuffers* buffers,
    int position,
    Worker* worker,
    SplitCandidate* candidate,
    int32_t* routes,
) except -1 nogil:
    cdef const Problem* problem = stats.problem
    cdef int attribute = problem.positions.attributes[position]
    cdef const NativeColumn* column = &problem.columns[attribute]
    cdef ValueCounts histogram = ValueCounts(
        stats, column, NULL, buffers.bin_stride, NULL, NULL, NULL, 0, 0
    )
    histogram.spare = <Mass*>borrow(&worker.scratch, (stats.n_present + 1) * sizeof(Mass))
    if position < buffers.n_counted:
        read_bins(&histogram, buffers, position, &worker.scratch)
    else:
        count_values(
            &histogram,
            column_for(problem, attribute, buffers.count),
            buffers.cases,
            buffers.count,
            &worker.scratch,
        )
    if takes_cut(problem, column):
        ordered_split(&histogram, &worker.scratch, candidate)
    elif takes_subsets(problem, column):
        subset_split(&histogram, worker, candidate, routes)
    else:
        multiway_split(&histogram, candidate)
    return 0


cdef inline int ceiling(int dividend, int divisor) noexcept nogil:
    return (dividend + divisor - 1) // divisor


cdef inline int counted_start(
    const Positions* positions, int n_counted, int part, int n_parts
) noexcept nogil:
    cdef int position = part_start(0, n_counted, part, n_parts)
    return position - position % LANES if position < positions.n_grouped else position


cdef Span counted_span(const Problem* problem, int n_counted, Share share) noexcept nogil:
    cdef int first = ceiling(share.part * share.n_counting, share.n_parts)
    cdef int last = ceiling((share.part + 1) * share.n_counting, share.n_parts)
    return Span(
        counted_start(&problem.positions, n_counted, first, share.n_counting),
        counted_start(&problem.positions, n_counted, last, share.n_counting),
    )


cdef int multiway_end(const Problem* problem, int start, int stop) noexcept nogil:
    """Where the groups end, from `start` on, whose tests all have a branch for each value."""
    cdef const Positions* positions = &problem.positions
    cdef int end, position = start
    if not problem.policy.subsets:
        return max(start, min(stop, positions.n_grouped))
    while position < min(stop, positions.n_grouped):
        end = group_end(positions, position)
        if takes_subsets(problem, &problem.columns[positions.attributes[end - 1]]):
            break
        position = end
    return position


cdef int search_bins(
    const NodeStats* stats,
    NodeBuffers* buffers,
    int start,
    int stop,
    Worker* worker,
    SplitCandidate* candidates,
    PendingCut* pending,
) except -1 nogil:
    cdef const Problem* problem = stats.problem
    cdef const Positions* positions = &problem.positions
    cdef Arena* scratch = &worker.scratch
    cdef Arena mark = scratch[0]
    cdef const NativeColumn* column
    cdef SplitCandidate* candidate
    cdef const Mass* bins
    cdef int position
    for position in range(start, stop):
        rewind(scratch, mark)
        column = &problem.columns[positions.attributes[position]]
        candidate = &candidates[positions.attributes[position]]
        if column.scale == CONTINUOUS:
            bins = buffers.bins + positions.origins[position]
            threshold_from_bins(
                stats, column, bins, buffers.bin_stride, scratch, candidate, pending
            )
        else:
            discrete_split(stats, buffers, position, worker, candidate, NULL)
    rewind(scratch, mark)
    return 0


cdef int search_lists(
    NodeStats stats,
    NodeBuffers* buffers,
    int start,
    int stop,
    Worker* worker,
    SplitCandidate* candidates,
    PendingCut* pending,
) except -1 nogil:
    cdef const Problem* problem = stats.problem
    cdef Arena* scratch = &worker.scratch
    cdef const NativeColumn* column
    cdef SplitCandidate* candidate
    cdef int position
    if buffers.ranks != NULL and stop - start >= FEWEST_LISTS_FOR_A_TABLE:
        tabulate_cuts(&stats, buffers.count, scratch)
    cdef Arena mark = scratch[0]
    for position in range(start, stop):
        if load_atomically(worker.queue.stop):
            break
        column = &problem.columns[problem.positions.attributes[position]]
        candidate = &candidates[problem.positions.attributes[position]]
        if column.scale == CONTINUOUS:
            if position < buffers.first_sorted:
                fill_list(problem, buffers, position, scratch)
                rewind(scratch, mark)
            elif position + 1 < stop:
                prefetch_list(list_at(problem, buffers, position + 1), buffers.count)
            threshold_from_list(&stats, column, buffers, position, scratch, candidate, pending)
        else:
            discrete_split(&stats, buffers, position, worker, candidate, NULL)
        rewind(scratch, mark)
    return 0


cdef int find_candidates(
    const NodeStats* stats,
    NodeBuffers* buffers,
    Share share,
    Worker* worker,
    SplitCandidate* candidates,
) except -1 nogil:
    cdef const Positions* positions = &stats.problem.positions
    cdef Span counted = counted_span(stats.problem, buffers.n_counted, share)
    cdef int part = share.part, n_parts = share.n_parts, start = counted.start, stop = counted.stop
    cdef PendingCut pending
    pending.column = NULL
    cdef int end = multiway_end(stats.problem, start, stop)
    cdef bint screens = n_parts == 1 and is_worth_screening(stats, buffers, end)
    fill_bins(stats, buffers, start, stop)
    if screens:
        if estimate_splits(stats, buffers, end, &worker.scratch, candidates):
            return 0
    elif end > start and grouped_splits(stats, buffers, start, end, &worker.scratch, candidates):
        return 0
    search_bins(stats, buffers, end, stop, worker, candidates, &pending)
    start = part_start(buffers.n_counted, positions.count, part, n_parts)
    stop = part_start(buffers.n_counted, positions.count, part + 1, n_parts)
    search_lists(stats[0], buffers, start, stop, worker, candidates, &pending)
    finish_cut(stats, &pending)
    if screens:
        settle_contenders(stats, buffers, end, &worker.scratch, candidates)
    return 0


cdef int make_test(
    const NodeStats* stats,
    const NodeBuffers* buffers,
    int attribute,
    SplitCandidate candidate,
    Worker* worker,
    Test* test,
) except -1 nogil:
    cdef const Problem* problem = stats.problem
    cdef const NativeColumn* column = &problem.columns[attribute]
    cdef int position = 0
    if column.scale == CONTINUOUS:
        test[0] = Test(NULL, attribute, 3, midpoint_code(column, candidate.below, candidate.above))
    elif takes_cut(problem, column):
        test[0] = Test(NULL, attribute, 3, candidate.below)
    elif takes_subsets(problem, column):
        # Only the winner's groups are needed, so they are found again rather than all kept.
        test.routes = <int32_t*>allocate(column.n_codes * sizeof(int32_t))
        while problem.positions.attributes[position] != attribute:
            position += 1
        discrete_split(stats, buffers, position, worker, &candidate, test.routes)
        test.attribute, test.n_branches = attribute, candidate.width
    else:
        test[0] = Test(NULL, attribute, column.n_codes - 1, 0)
    return 0
