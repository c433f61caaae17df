"""Keeps the histograms and sorted lists that the search for a test reads.

A continuous attribute is counted while a node has many more cases than the attribute has
values. Below that it is sorted once, and its list is dealt out to the children in order.
"""

from libc.stdint cimport uint16_t
from libc.stdlib cimport free
from libc.string cimport memset

from .intrinsics cimport prefetch
from .layout cimport Positions
from .memory cimport allocate, borrow
from .nodes cimport EVERY_BRANCH
from .sorting cimport sort_entries
from .table cimport Column, code_at


cdef enum:
    LOOK_AHEAD = 8


cdef void free_frame(Frame* frame) noexcept nogil:
    free(frame.cases)
    free(frame.lists)
    free(frame.bins)
    free(frame.departed)
    memset(frame, 0, sizeof(Frame))


cdef int allocate_lists(const Problem* problem, Frame* frame) except -1 nogil:
    cdef Py_ssize_t n_lists = problem.positions.count - problem.positions.n_discrete
    frame.list_stride = frame.count + 1  # dealing may write one entry past the end
    frame.lists = <Entry*>allocate(n_lists * frame.list_stride * sizeof(Entry))
    return 0


cdef int prepare_frame(const Site* site, Frame* frame) except -1 nogil:
    """Decide which positions to count, and make room."""
    cdef const Positions* positions = &site.problem.positions
    cdef const Py_ssize_t* first_bins = positions.first_bins
    cdef int n = min(frame.first_sorted, positions.n_packed)
    while n > positions.n_discrete:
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


cdef void fill_bins(const Site* site, Frame* frame, int start, int stop) noexcept nogil:
    """Count positions start..stop. Only the classes that occur get valid bins."""
    cdef Positions positions = site.problem.positions
    cdef const Py_ssize_t* first_bins = positions.first_bins
    cdef const Case* cases = frame.departed
    cdef Py_ssize_t i, position, count = frame.n_departed, width = positions.n_packed
    cdef const uint16_t* codes
    cdef Mass* bins
    cdef Mass mass
    cdef Py_ssize_t a, b, c, d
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
        codes = positions.packed + cases[min(i + LOOK_AHEAD, count - 1)].row * width
        prefetch(codes + start)
        prefetch(codes + stop - 1)
        codes = positions.packed + cases[i].row * width
        bins = frame.bins + cases[i].label * frame.bin_stride
        mass = cases[i].mass
        position = start
        while position + 4 <= stop:  # loads first, since a store might alias them
            a = first_bins[position] + codes[position]
            b = first_bins[position + 1] + codes[position + 1]
            c = first_bins[position + 2] + codes[position + 2]
            d = first_bins[position + 3] + codes[position + 3]
            bins[a] += mass
            bins[b] += mass
            bins[c] += mass
            bins[d] += mass
            position += 4
        for position in range(position, stop):
            bins[first_bins[position] + codes[position]] += mass


cdef int fill_list(
    const Problem* problem, Frame* frame, int position, Arena* scratch
) except -1 nogil:
    cdef const Positions* positions = &problem.positions
    cdef Column column = problem.columns[positions.attributes[position]]
    cdef Entry* entries = list_at(problem, frame, position)
    cdef const Case* cases = frame.cases
    cdef Py_ssize_t i, width = positions.n_packed
    if position < width:
        for i in range(frame.count):
            entries[i] = Entry(positions.packed[cases[i].row * width + position], i)
    else:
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
