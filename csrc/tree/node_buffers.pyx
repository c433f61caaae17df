"""Keeps the histograms and sorted lists that the search for a test reads.

An attribute is counted while a node has many more cases than the attribute has values. Below
that a continuous one is sorted once, and its list is split among the children in order.
"""

from libc.stdint cimport uint16_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from ..core.dataset cimport CONTINUOUS, Code, NativeColumn, code_at
from ..core.memory cimport allocate, borrow, rewind
from ..core.sorting cimport sort_entries
from .nodes cimport EVERY_BRANCH
from .packed_rows cimport Positions, offset_in_row
from .problem cimport column_for


cdef enum:
    LOOK_AHEAD = 32
    LEAST_SLICE = 1 << 20  # bytes; smaller lists are better off in memory that is still cached


cdef void free_buffers(NodeBuffers* buffers) noexcept nogil:
    """All but its own lists."""
    free(buffers.case_block)
    free(buffers.bins)
    free(buffers.departed)
    buffers.case_block, buffers.bins, buffers.departed = NULL, NULL, NULL


cdef inline size_t lists_size(const Problem* problem, Py_ssize_t room) noexcept nogil:
    return (problem.positions.count - problem.positions.n_always_counted) * room * sizeof(Entry)


cdef int allocate_lists(const Problem* problem, NodeBuffers* buffers) except -1 nogil:
    # Splitting may write one entry past the end, and unknown values go to more than one child.
    buffers.list_stride = buffers.list_room = buffers.count + 1 + buffers.count // 8 * (
        buffers.count > 65536
    )
    buffers.lists = buffers.own_lists = <Entry*>allocate(lists_size(problem, buffers.list_room))
    return 0


cdef int share_lists(
    const Problem* problem, const NodeBuffers* buffers, NodeBuffers** children, int n_children
) except -1 nogil:
    """The first child keeps the start of the parent's lists. Others take what is left."""
    cdef Py_ssize_t i, room = buffers.list_room, needed = children[0].count
    for i in range(1, n_children):
        if lists_size(
            problem, children[i].count
        ) < LEAST_SLICE or needed + children[i].count > room:
            allocate_lists(problem, children[i])
            continue
        children[i].list_room = children[i].count + (room - needed - children[i].count) // 4
        room -= children[i].list_room
        children[i].lists, children[i].list_stride = buffers.lists + room, buffers.list_stride
    children[0].lists, children[0].list_stride = buffers.lists, buffers.list_stride
    children[0].list_room = room
    return 0


cdef int prepare_buffers(const NodeStats* stats, NodeBuffers* buffers) except -1 nogil:
    """Decide which positions to count, and make room."""
    cdef const Positions* positions = &stats.problem.positions
    cdef const Py_ssize_t* first_bins = positions.first_bins
    cdef int n = min(buffers.first_sorted, positions.n_packed)
    while n > positions.n_always_counted:
        if (first_bins[n] - first_bins[n - 1]) * stats.n_present <= 2 * buffers.count:
            break
        n -= 1
    buffers.n_counted = n
    if buffers.lists == NULL and n < positions.count:
        allocate_lists(stats.problem, buffers)
    if buffers.bins == NULL:
        buffers.bin_stride = first_bins[n]
        buffers.bins = <Mass*>allocate(stats.problem.n_classes * buffers.bin_stride * sizeof(Mass))
    return 0


cdef inline void count_codes(
    const Code* codes, const Py_ssize_t* first_bins, Py_ssize_t count, Mass mass, Mass* bins
) noexcept nogil:
    cdef Py_ssize_t i = 0, a, b, c, d
    while i + 4 <= count:  # loads first, since a store might alias them
        a, b = first_bins[i] + codes[i], first_bins[i + 1] + codes[i + 1]
        c, d = first_bins[i + 2] + codes[i + 2], first_bins[i + 3] + codes[i + 3]
        bins[a] += mass
        bins[b] += mass
        bins[c] += mass
        bins[d] += mass
        i += 4
    for i in range(i, count):
        bins[first_bins[i] + codes[i]] += mass


cdef void fill_bins(
    const NodeStats* stats, NodeBuffers* buffers, int start, int stop
) noexcept nogil:
    """Count positions start..stop. Only the classes that occur get valid bins."""
    cdef Positions positions = stats.problem.positions
    cdef const Py_ssize_t* first_bins = positions.first_bins
    cdef const Case* cases = buffers.departed
    cdef int middle = min(max(start, positions.n_narrow), stop)
    cdef Py_ssize_t i, count = buffers.n_departed, stride = buffers.bin_stride
    cdef Py_ssize_t narrow = offset_in_row(&positions, start)
    cdef Py_ssize_t wide = offset_in_row(&positions, middle)
    cdef Py_ssize_t last = offset_in_row(&positions, stop) - 1
    cdef const uint8_t* row
    cdef Mass* bins
    if start == stop:
        return
    if cases == NULL:
        cases, count = buffers.cases, buffers.count
        for i in range(stats.n_present):
            bins = buffers.bins + stats.classes[i] * buffers.bin_stride
            memset(
                bins + first_bins[start], 0, (first_bins[stop] - first_bins[start]) * sizeof(Mass)
            )
    for i in range(count):
        row = positions.packed + cases[min(i + LOOK_AHEAD, count - 1)].row * positions.row_size
        prefetch(row + narrow)
        prefetch(row + last)
        row = positions.packed + cases[i].row * positions.row_size
        bins = buffers.bins + cases[i].label * stride
        count_codes(row + narrow, first_bins + start, middle - start, cases[i].mass, bins)
        count_codes(
            <const uint16_t*>(row + wide), first_bins + middle, stop - middle, cases[i].mass, bins
        )


cdef int fill_list(
    const Problem* problem, NodeBuffers* buffers, int position, Arena* scratch
) except -1 nogil:
    cdef NativeColumn column = column_for(
        problem, problem.positions.attributes[position], buffers.count
    )
    cdef Entry* entries = list_at(problem, buffers, position)
    cdef const Case* cases = buffers.cases
    cdef Py_ssize_t i
    for i in range(buffers.count):
        entries[i] = Entry(code_at(&column, cases[i].row), i)
    cdef Entry* spare = <Entry*>borrow(scratch, buffers.count * sizeof(Entry))
    sort_entries(entries, spare, buffers.count, column.n_codes - 1)
    return 0


cdef int split_list(
    const Entry* entries,
    Py_ssize_t count,
    const Move* moves,
    Entry** targets,
    int n_targets,
    Arena* scratch,
) except -1 nogil:
    """Copy entries to `targets`, which has one spare slot. One target may be `entries` itself."""
    cdef Entry entry, discarded
    cdef Entry* first = targets[0]
    cdef Entry* second = targets[1] if n_targets == 2 else &discarded
    cdef Move move
    cdef Py_ssize_t i
    cdef int target
    if n_targets <= 2:
        for i in range(count):
            move = moves[entries[i].index]
            entry = Entry(entries[i].key, move.index)
            first[0] = second[0] = entry
            first += move.target & 1
            second += move.target >> 1
        return 0
    targets[n_targets] = <Entry*>borrow(scratch, count * sizeof(Entry))
    for i in range(count):
        move = moves[entries[i].index]
        entry = Entry(entries[i].key, move.index)
        if move.target == EVERY_BRANCH:
            for target in range(n_targets):
                targets[target][0] = entry
                targets[target] += 1
        else:
            targets[move.target][0] = entry
            targets[move.target] += 1
    return 0


cdef int split_lists(
    const Problem* problem,
    const NodeBuffers* buffers,
    const Move* moves,
    NodeBuffers** children,
    int n_children,
    int start,
    int stop,
    Arena* scratch,
) except -1 nogil:
    """A slice is filled only afterwards, since the list being split still lies there."""
    cdef Entry** targets = <Entry**>borrow(scratch, (2 * n_children + 1) * sizeof(Entry*))
    cdef Entry** waiting = targets + n_children + 1
    cdef int i, position
    for i in range(n_children):
        waiting[i] = NULL
        if i > 0 and children[i].own_lists == NULL:
            waiting[i] = <Entry*>borrow(scratch, (children[i].count + 1) * sizeof(Entry))
    cdef Arena mark = scratch[0]
    for position in range(start, stop):
        if problem.columns[problem.positions.attributes[position]].scale != CONTINUOUS:
            continue
        if position + 1 < stop:
            prefetch_list(list_at(problem, buffers, position + 1), buffers.count)
        for i in range(n_children):
            targets[i] = list_at(
                problem, children[i], position
            ) if waiting[i] == NULL else waiting[i]
        split_list(targets[0], buffers.count, moves, targets, n_children, scratch)
        for i in range(n_children):
            if waiting[i] != NULL:
                memcpy(
                    list_at(problem, children[i], position),
                    waiting[i],
                    children[i].count * sizeof(Entry),
                )
        rewind(scratch, mark)
    return 0
