"""Collects each attribute's candidate at a node, and turns the winning one into a test."""

from libc.stdint cimport int32_t
from libc.string cimport memset

from ..core.dataset cimport CONTINUOUS, FIRST_VALUE, ORDERED, UNORDERED, NativeColumn
from ..core.intrinsics cimport load_atomically
from ..core.memory cimport Arena, allocate, borrow, rewind
from ..core.sorting cimport Entry
from .cut_table cimport tabulate_cuts
from .discrete_splits cimport (
    ValueCounts,
    count_values,
    find_occupied,
    multiway_split,
    ordered_split,
)
from .node_buffers cimport fill_bins, fill_list, list_at, prefetch_list
from .problem cimport Mass, Problem, column_for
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


cdef Mass* sum_classes(
    const NodeStats* stats, const NodeBuffers* buffers, int start, int stop, Arena* scratch
) except NULL nogil:
    """The totals of the bins of some counted positions."""
    cdef const Py_ssize_t* first_bins = stats.problem.positions.first_bins
    cdef Py_ssize_t i, j, size = first_bins[max(start, stop)] - first_bins[start]
    cdef Mass* totals = <Mass*>memset(borrow(scratch, size * sizeof(Mass)), 0, size * sizeof(Mass))
    cdef const Mass* bins
    for j in range(stats.n_present):
        bins = buffers.bins + stats.classes[j] * buffers.bin_stride + first_bins[start]
        for i in range(size):
            totals[i] += bins[i]
    return totals


cdef inline int discrete_split(
    const NodeStats* stats,
    const NodeBuffers* buffers,
    int position,
    const Mass* totals,
    Worker* worker,
    SplitCandidate* candidate,
    int32_t* routes,
) except -1 nogil:
    """`totals` are the position's own, or NULL if they are yet to be summed."""
    cdef const Problem* problem = stats.problem
    cdef int attribute = problem.positions.attributes[position]
    cdef const NativeColumn* column = &problem.columns[attribute]
    cdef ValueCounts histogram = ValueCounts(
        stats, column, NULL, buffers.bin_stride, totals, NULL, NULL, 0, 0
    )
    histogram.spare = <Mass*>borrow(&worker.scratch, (stats.n_present + 1) * sizeof(Mass))
    if position < buffers.n_counted:
        histogram.bins = buffers.bins + problem.positions.first_bins[position]
        if totals == NULL:
            histogram.totals = sum_classes(stats, buffers, position, position + 1, &worker.scratch)
        find_occupied(&histogram, &worker.scratch)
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


cdef int find_candidates(
    const NodeStats* stats,
    NodeBuffers* buffers,
    int part,
    int n_parts,
    Worker* worker,
    SplitCandidate* candidates,
) except -1 nogil:
    cdef const Problem* problem = stats.problem
    cdef const int* attributes = problem.positions.attributes
    cdef const Py_ssize_t* first_bins = problem.positions.first_bins
    cdef Arena* scratch = &worker.scratch
    cdef const NativeColumn* column
    cdef const Mass* counted
    cdef const Entry* entries
    cdef SplitCandidate* candidate
    cdef PendingCut pending
    cdef int position, start, stop
    pending.column = NULL
    start = part_start(0, buffers.n_counted, part, n_parts)
    stop = part_start(0, buffers.n_counted, part + 1, n_parts)
    fill_bins(stats, buffers, start, stop)
    cdef int last_summed = min(stop, problem.positions.n_always_counted)
    cdef Mass* totals = sum_classes(stats, buffers, start, last_summed, scratch)
    cdef Arena mark = scratch[0]
    for position in range(start, stop):
        column = &problem.columns[attributes[position]]
        candidate = &candidates[attributes[position]]
        if column.scale == CONTINUOUS:
            counted = buffers.bins + first_bins[position]
            threshold_from_bins(
                stats, column, counted, buffers.bin_stride, scratch, candidate, &pending
            )
        elif position < last_summed:
            counted = totals + first_bins[position] - first_bins[start]
            discrete_split(stats, buffers, position, counted, worker, candidate, NULL)
        else:
            discrete_split(stats, buffers, position, NULL, worker, candidate, NULL)
        rewind(scratch, mark)

    start = part_start(buffers.n_counted, problem.positions.count, part, n_parts)
    stop = part_start(buffers.n_counted, problem.positions.count, part + 1, n_parts)
    cdef NodeStats with_table = stats[0]
    if buffers.is_whole and stop - start >= FEWEST_LISTS_FOR_A_TABLE:
        tabulate_cuts(&with_table, buffers.count, scratch)
    stats, mark = &with_table, scratch[0]
    for position in range(start, stop):
        if load_atomically(worker.queue.stop):
            break
        column = &problem.columns[attributes[position]]
        candidate = &candidates[attributes[position]]
        if column.scale == CONTINUOUS:
            if position < buffers.first_sorted:
                fill_list(problem, buffers, position, scratch)
            elif position + 1 < stop:
                prefetch_list(list_at(problem, buffers, position + 1), buffers.count)
            entries = list_at(problem, buffers, position)
            threshold_from_list(
                stats, column, entries, buffers.cases, buffers.count, scratch, candidate, &pending
            )
        else:
            discrete_split(stats, buffers, position, NULL, worker, candidate, NULL)
        rewind(scratch, mark)
    finish_cut(stats, &pending)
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
        test[0] = Test(attribute, 3, midpoint_code(column, candidate.below, candidate.above), NULL)
    elif takes_cut(problem, column):
        test[0] = Test(attribute, 3, candidate.below, NULL)
    elif takes_subsets(problem, column):
        # Only the winner's groups are needed, so they are found again rather than all kept.
        test.routes = <int32_t*>allocate(column.n_codes * sizeof(int32_t))
        while problem.positions.attributes[position] != attribute:
            position += 1
        discrete_split(stats, buffers, position, NULL, worker, &candidate, test.routes)
        test.attribute, test.n_branches = attribute, candidate.width
    else:
        test[0] = Test(attribute, column.n_codes - 1, 0, NULL)
    return 0
