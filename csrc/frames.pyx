"""Keeps the histograms and sorted lists that the search for a test reads.

An attribute is counted while a node has many more cases than the attribute has values. Below
that a continuous one is sorted once, and its list is dealt out to the children in order.
"""

from libc.stdint cimport uint8_t, uint16_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from .layout cimport Positions, offset_in_row
from .memory cimport allocate, borrow, rewind
from .nodes cimport EVERY_BRANCH
from .problem cimport column_for
from .sorting cimport sort_entries
from .table cimport CONTINUOUS, Code, Column, code_at


cdef enum:
    LOOK_AHEAD = 32
    LEAST_SLICE = 1 << 20  # bytes; smaller lists are better off in memory that is still cached


cdef void free_frame(Frame* frame) noexcept nogil:
    """All but its own lists."""
    free(frame.case_block)
    free(frame.bins)
    free(frame.departed)
    frame.case_block, frame.bins, frame.departed = NULL, NULL, NULL


cdef inline size_t lists_size(const Problem* problem, Py_ssize_t room) noexcept nogil:
    return (problem.positions.count - problem.positions.n_always_counted) * room * sizeof(Entry)


cdef int allocate_lists(const Problem* problem, Frame* frame) except -1 nogil:
    # Dealing may write one entry past the end, and unknown values go to more than one child.
    frame.list_stride = frame.list_room = frame.count + 1 + frame.count // 8 * (frame.count > 65536)
    frame.lists = frame.own_lists = <Entry*>allocate(lists_size(problem, frame.list_room))
    return 0


cdef int share_lists(
    const Problem* problem, const Frame* frame, Frame** shoots, int n_shoots
) except -1 nogil:
    """The first shoot keeps the start of the frame's lists. Others take the end, while it lasts."""
    cdef Py_ssize_t i, room = frame.list_room, needed = shoots[0].count
    for i in range(1, n_shoots):
        if lists_size(problem, shoots[i].count) < LEAST_SLICE or needed + shoots[i].count > room:
            allocate_lists(problem, shoots[i])
            continue
        shoots[i].list_room = shoots[i].count + (room - needed - shoots[i].count) // 4
        room -= shoots[i].list_room
        shoots[i].lists, shoots[i].list_stride = frame.lists + room, frame.list_stride
    shoots[0].lists, shoots[0].list_stride = frame.lists, frame.list_stride
    shoots[0].list_room = room
    return 0


cdef int prepare_frame(const Site* site, Frame* frame) except -1 nogil:
    """Decide which positions to count, and make room."""
    cdef const Positions* positions = &site.problem.positions
    cdef const Py_ssize_t* first_bins = positions.first_bins
    cdef int n = min(frame.first_sorted, positions.n_packed)
    while n > positions.n_always_counted:
        if (first_bins[n] - first_bins[n - 1]) * site.n_present <= 2 * frame.count:
            break
        n -= 1
    frame.n_counted = n
    if frame.lists == NULL and n < positions.count:
        allocate_lists(site.problem, frame)
    if frame.bins == NULL:
        frame.bin_stride = first_bins[n]
        frame.bins = <Mass*>allocate(site.problem.n_classes * frame.bin_stride * sizeof(Mass))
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


cdef void fill_bins(const Site* site, Frame* frame, int start, int stop) noexcept nogil:
    """Count positions start..stop. Only the classes that occur get valid bins."""
    cdef Positions positions = site.problem.positions
    cdef const Py_ssize_t* first_bins = positions.first_bins
    cdef const Case* cases = frame.departed
    cdef int middle = min(max(start, positions.n_narrow), stop)
    cdef Py_ssize_t i, count = frame.n_departed, stride = frame.bin_stride
    cdef Py_ssize_t narrow = offset_in_row(&positions, start)
    cdef Py_ssize_t wide = offset_in_row(&positions, middle)
    cdef Py_ssize_t last = offset_in_row(&positions, stop) - 1
    cdef const uint8_t* row
    cdef Mass* bins
    if start == stop:
        return
    if cases == NULL:
        cases, count = frame.cases, frame.count
        for i in range(site.n_present):
            bins = frame.bins + site.classes[i] * frame.bin_stride
            memset(
                bins + first_bins[start], 0, (first_bins[stop] - first_bins[start]) * sizeof(Mass)
            )
    for i in range(count):
        row = positions.packed + cases[min(i + LOOK_AHEAD, count - 1)].row * positions.row_size
        prefetch(row + narrow)
        prefetch(row + last)
        row = positions.packed + cases[i].row * positions.row_size
        bins = frame.bins + cases[i].label * stride
        count_codes(row + narrow, first_bins + start, middle - start, cases[i].mass, bins)
        count_codes(
            <const uint16_t*>(row + wide), first_bins + middle, stop - middle, cases[i].mass, bins
        )


cdef int fill_list(
    const Problem* problem, Frame* frame, int position, Arena* scratch
) except -1 nogil:
    cdef Column column = column_for(problem, problem.positions.attributes[position], frame.count)
    cdef Entry* entries = list_at(problem, frame, position)
    cdef const Case* cases = frame.cases
    cdef Py_ssize_t i
    for i in range(frame.count):
        entries[i] = Entry(code_at(&column, cases[i].row), i)
    cdef Entry* spare = <Entry*>borrow(scratch, frame.count * sizeof(Entry))
    sort_entries(entries, spare, frame.count, column.n_codes - 1)
    return 0


cdef int deal_list(
    const Entry* entries,
    Py_ssize_t count,
    const Move* moves,
    Entry** targets,
    int n_targets,
    Arena* scratch,
) except -1 nogil:
    """Deal entries to `targets`, which has one spare slot. One target may be `entries` itself."""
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


cdef int deal_lists(
    const Problem* problem,
    const Frame* frame,
    const Move* moves,
    Frame** shoots,
    int n_shoots,
    int start,
    int stop,
    Arena* scratch,
) except -1 nogil:
    """A slice is filled only afterwards, since the list being dealt still lies there."""
    cdef Entry** targets = <Entry**>borrow(scratch, (2 * n_shoots + 1) * sizeof(Entry*))
    cdef Entry** waiting = targets + n_shoots + 1
    cdef int i, position
    for i in range(n_shoots):
        waiting[i] = NULL
        if i > 0 and shoots[i].own_lists == NULL:
            waiting[i] = <Entry*>borrow(scratch, (shoots[i].count + 1) * sizeof(Entry))
    cdef Arena mark = scratch[0]
    for position in range(start, stop):
        if problem.columns[problem.positions.attributes[position]].scale != CONTINUOUS:
            continue
        if position + 1 < stop:
            prefetch_list(list_at(problem, frame, position + 1), frame.count)
        for i in range(n_shoots):
            targets[i] = list_at(problem, shoots[i], position) if waiting[i] == NULL else waiting[i]
        deal_list(targets[0], frame.count, moves, targets, n_shoots, scratch)
        for i in range(n_shoots):
            if waiting[i] != NULL:
                memcpy(
                    list_at(problem, shoots[i], position),
                    waiting[i],
                    shoots[i].count * sizeof(Entry),
                )
        rewind(scratch, mark)
    return 0
