"""Sorts a node's cases by a continuous attribute, and deals the lists to its children in order."""

from libc.stdint cimport int32_t
from libc.string cimport memcpy

from ..core.dataset cimport CONTINUOUS, UNKNOWN, NativeColumn
from ..core.intrinsics cimport dispatched_void
from ..core.memory cimport borrow, to_fill
from ..core.sorting cimport sort_entries
from .node_buffers cimport (
    LIST_OVERHEAD,
    allocate_lists,
    length_of,
    list_at,
    lists_size,
    set_length,
)
from .partition cimport read_codes
from .problem cimport column_for


cdef extern from "entry_shuffles.h" nogil:
    bint has_entry_shuffles()
    void deal_entries(
        const Entry* entries, Py_ssize_t count, const uint32_t* moves, int ahead, Entry** targets
    )


cdef enum:
    CODES_AT_ONCE = 2048
    LOOK_AHEAD = 48
    MOST_CACHED = 1 << 16  # moves; more are fetched ahead
    LEAST_SLICE = 2 << 20  # bytes; smaller lists are better off in memory that is still cached


cdef int share_lists(
    const Problem* problem, const NodeBuffers* buffers, NodeBuffers** children, int n_children
) except -1 nogil:
    """The first child keeps the start of the parent's lists. Others take what is left."""
    cdef Py_ssize_t i, size, room = buffers.list_room, needed = children[0].count + LIST_OVERHEAD
    for i in range(1, n_children):
        size = children[i].count + LIST_OVERHEAD
        if lists_size(problem, size) < LEAST_SLICE or needed + size > room:
            allocate_lists(problem, children[i])
            continue
        children[i].list_room = size + (room - needed - size) // 4
        room -= children[i].list_room
        children[i].lists, children[i].list_stride = buffers.lists + room, buffers.list_stride
    children[0].lists, children[0].list_stride = buffers.lists, buffers.list_stride
    children[0].list_room = room
    return 0


cdef int fill_list(
    const Problem* problem, NodeBuffers* buffers, int position, Arena* scratch
) except -1 nogil:
    cdef int attribute = problem.positions.attributes[position]
    cdef NativeColumn column = column_for(problem, attribute, buffers.count)
    cdef Entry* entries = list_at(problem, buffers, position)
    cdef Py_ssize_t i, size, start = 0, length = 0
    cdef int32_t codes[CODES_AT_ONCE]
    if not column.has_unknown:
        to_fill(entries, buffers.count * sizeof(Entry))
    while start < buffers.count:
        size = min(buffers.count - start, CODES_AT_ONCE)
        read_codes(&column, buffers.cases + start, size, codes)
        for i in range(size):
            entries[length] = Entry(codes[i], start + i)
            length += codes[i] != UNKNOWN
        start += size
    set_length(entries, length)
    sort_entries(
        entries, <Entry*>borrow(scratch, length * sizeof(Entry)), length, column.n_codes - 1
    )
    return 0


cdef inline void split_in_two(
    const Entry* entries, Py_ssize_t count, const uint32_t* moves, bint fetches, Entry** targets
) noexcept nogil:
    cdef Py_ssize_t i, n_dealt = count & ~3 if has_entry_shuffles() else 0
    if n_dealt:
        deal_entries(entries, n_dealt, moves, fetches * LOOK_AHEAD, targets)
    cdef Entry* first = targets[0]
    cdef Entry* second = targets[1]
    cdef Entry entry
    cdef size_t move
    for i in range(n_dealt, count):
        if fetches:
            prefetch(moves + entries[i + LOOK_AHEAD].index)
        move = moves[entries[i].index]
        entry = Entry(entries[i].key, move >> 2)
        first[0] = second[0] = entry
        first += move & 1
        second += move >> 1 & 1
    targets[0], targets[1] = first, second


cdef inline void split_in_many(
    const Entry* entries,
    Py_ssize_t count,
    const Move* moves,
    int target_bits,
    bint fetches,
    Entry** targets,
    size_t n_targets,
) noexcept nogil:
    cdef Entry entry
    cdef Py_ssize_t i
    cdef size_t move, target
    for i in range(count):
        if fetches:
            prefetch(moves + entries[i + LOOK_AHEAD].index)
        move = moves[entries[i].index]
        entry = Entry(entries[i].key, move >> target_bits)
        target = move & ((<size_t>1 << target_bits) - 1)
        if target > n_targets:
            for target in range(n_targets):
                targets[target][0] = entry
                targets[target] += 1
        else:
            targets[target][0] = entry
            targets[target] += 1


cdef inline void split_part(
    const Entry* entries,
    Py_ssize_t count,
    Moves moves,
    bint fetches,
    Entry** targets,
    int n_targets,
) noexcept nogil:
    """Copy entries, and advance the `targets`. One of them may be `entries` itself."""
    if n_targets <= 2:
        split_in_two(entries, count, <uint32_t*>moves.words, fetches, targets)
    elif moves.is_wide:
        split_in_many(
            entries, count, <uint64_t*>moves.words, moves.target_bits, fetches, targets, n_targets
        )
    else:
        split_in_many(
            entries, count, <uint32_t*>moves.words, moves.target_bits, fetches, targets, n_targets
        )


cdef dispatched_void split_list(
    const Entry* entries, const Moves* moves, Entry** targets, int n_targets
) noexcept nogil:
    cdef Py_ssize_t count = length_of(entries), n_early = 0
    if count > MOST_CACHED:
        n_early = count - LOOK_AHEAD
        split_part(entries, n_early, moves[0], True, targets, n_targets)
    split_part(entries + n_early, count - n_early, moves[0], False, targets, n_targets)


cdef int split_lists(
    const Problem* problem,
    const NodeBuffers* buffers,
    Moves moves,
    NodeBuffers** children,
    int n_children,
    int start,
    int stop,
    Arena* scratch,
) except -1 nogil:
    """A slice is filled only afterwards, since the list being split still lies there."""
    cdef Entry** targets = <Entry**>borrow(scratch, (2 * n_children + 1) * sizeof(Entry*))
    cdef Entry** waiting = targets + n_children + 1
    cdef Entry* entries
    cdef Py_ssize_t n_discarded = buffers.count if n_children > 2 else 0
    cdef size_t size
    cdef int i, position
    for i in range(n_children):
        waiting[i] = NULL
        n_discarded -= children[i].count - moves.n_shared
        if i > 0 and children[i].own_lists == NULL:
            size = (children[i].count + LIST_OVERHEAD) * sizeof(Entry)
            waiting[i] = <Entry*>borrow(scratch, size)
    n_discarded = max(n_discarded, 0) + LIST_OVERHEAD
    cdef Entry* discarded = <Entry*>borrow(scratch, n_discarded * sizeof(Entry))
    for position in range(start, stop):
        if problem.columns[problem.positions.attributes[position]].scale != CONTINUOUS:
            continue
        if position + 1 < stop:
            prefetch_list(list_at(problem, buffers, position + 1), buffers.count)
        for i in range(n_children):
            entries = list_at(problem, children[i], position)
            targets[i] = entries if waiting[i] == NULL else waiting[i]
        targets[n_children] = discarded
        split_list(targets[0], &moves, targets, n_children)
        for i in range(n_children):
            entries = list_at(problem, children[i], position)
            set_length(entries, targets[i] - (entries if waiting[i] == NULL else waiting[i]))
            if waiting[i] != NULL:
                memcpy(entries, waiting[i], length_of(entries) * sizeof(Entry))
    return 0
