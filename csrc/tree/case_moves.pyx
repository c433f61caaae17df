"""Hands a node's cases down to its children. Each gets the unknown ones first, and then its own
in the order that they had."""

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..core.intrinsics cimport leading_zeros
from ..core.memory cimport HUGE_BLOCK, allocate, borrow, discard, to_fill
from ..core.sorting cimport Entry
from .histogram_heirs cimport pass_on_bins
from .node_buffers cimport SharedCases, discard_lists
from .nodes cimport EVERY_BRANCH, NO_BRANCH
from .partition cimport TILE, copy_fractions, largest_branch
from .problem cimport Problem
from .sorted_lists cimport Move, share_lists


cdef enum:
    MOST_BYTES_COPIED = 12 << 20

cdef struct Destination:
    Case* cases
    Py_ssize_t place  # of the last one filled
    int step
    uint32_t target


cdef inline void send_to(Destination* destination, Case* cases, Py_ssize_t count) noexcept nogil:
    destination.cases, destination.place, destination.step = cases, count, 1


cdef inline void move_each(
    const NodeBuffers* parent,
    const int32_t* branches,
    Destination* destinations,
    Move* moves,
    int target_bits,
) noexcept nogil:
    """Going backwards lets one branch close up at the end of the parent's own cases."""
    cdef const Case* cases = parent.cases
    cdef Destination* destination
    cdef Case* places[TILE]
    cdef Py_ssize_t i, place, start, stop = parent.count
    while stop > 0:
        start = max(stop - TILE, 0)
        for i in reversed(range(start, stop)):
            destination = &destinations[branches[i]]
            destination.place = place = destination.place - destination.step
            places[i - start] = destination.cases + place
            if moves != NULL:
                moves[i] = place << target_bits | destination.target
        for i in reversed(range(start, stop)):
            places[i - start][0] = cases[i]
        stop = start


cdef int give_own_blocks(
    NodeBuffers* parent, Py_ssize_t n_unknown, Heirs heirs, Destination* destinations
) except -1 nogil:
    """The first heir takes over the parent's."""
    cdef NodeBuffers* heir
    cdef int i
    for i in range(heirs.count):
        heir = heirs.buffers[i]
        if i == 0:
            heir.case_block, parent.case_block = parent.case_block, NULL
            heir.cases = parent.cases + parent.count - heir.count
        else:
            heir.cases = heir.case_block = <Case*>allocate(heir.count * sizeof(Case))
            to_fill(heir.cases + n_unknown, (heir.count - n_unknown) * sizeof(Case))
        send_to(&destinations[heirs.branches[i]], heir.cases, heir.count)
    return 0


cdef void give_slices(
    NodeBuffers* parent,
    const Partition* partition,
    int largest,
    Heirs heirs,
    Case* waiting,
    Destination* destinations,
) noexcept nogil:
    """All but the largest branch's cases wait elsewhere until those have made room."""
    cdef int i, branch
    cdef Py_ssize_t count, start = 0
    for branch in range(partition.n_branches):
        count = partition.counts[branch]
        if branch == largest:
            send_to(&destinations[branch], parent.cases + parent.count - count, count)
        else:
            send_to(&destinations[branch], waiting + start, count)
            start += count
    for i in range(heirs.count):
        heirs.buffers[i].cases = destinations[heirs.branches[i]].cases
        heirs.buffers[i].keeps_cases = True
        if heirs.branches[i] != largest:
            heirs.buffers[i].cases = parent.cases + (heirs.buffers[i].cases - waiting)


cdef int move_known_cases(
    NodeBuffers* parent, const Partition* partition, Heirs heirs, Arena* scratch, Moves moves
) except -1 nogil:
    cdef Py_ssize_t n_unknown = partition.counts[EVERY_BRANCH]
    cdef bint bitwise = heirs.count <= 2
    cdef Case discarded
    cdef Case* waiting = NULL
    cdef size_t size = 0
    cdef Destination* destinations = <Destination*>borrow(
        scratch, (partition.n_branches + 2) * sizeof(Destination)
    ) + 2
    cdef int i, largest
    for i in range(NO_BRANCH, partition.n_branches):
        destinations[i] = Destination(&discarded, 0, 0, 0 if bitwise else heirs.count)
    if moves.words != NULL:  # which need their places
        destinations[EVERY_BRANCH] = Destination(
            <Case*>borrow(scratch, n_unknown * sizeof(Case)),
            n_unknown,
            1,
            (1 << heirs.count) - 1 if bitwise else heirs.count + 1,
        )
    for i in range(heirs.count):
        destinations[heirs.branches[i]].target = 1 << i if bitwise else i
    if parent.keeps_cases:
        largest = largest_branch(partition)
        size = (parent.count - partition.counts[largest]) * sizeof(Case)
        waiting = <Case*>to_fill(borrow(scratch, size), size)
        give_slices(parent, partition, largest, heirs, waiting, destinations)
    else:
        give_own_blocks(parent, n_unknown, heirs, destinations)
    if moves.is_wide:
        move_each(parent, partition.branches, destinations, <uint64_t*>moves.words, 32)
    else:
        move_each(
            parent, partition.branches, destinations, <uint32_t*>moves.words, moves.target_bits
        )
    if parent.keeps_cases:
        memcpy(parent.cases, waiting, size)
    elif parent.count * sizeof(Case) >= HUGE_BLOCK // 4:
        discard(parent.cases, (parent.count - heirs.buffers[0].count) * sizeof(Case))
    return 0


cdef bint would_swell(
    const Problem* problem, const NodeBuffers* parent, Py_ssize_t n_unknown, Heirs heirs
) noexcept nogil:
    """Whether copies of the unknown cases, waiting for their turn, would take much memory."""
    cdef Py_ssize_t n_lists = problem.positions.count - parent.n_counted
    cdef Py_ssize_t n_copies = n_unknown * (heirs.count - 1)
    return 2 * n_copies > parent.count and (
        (parent.count + n_copies) * (sizeof(Case) + n_lists * sizeof(Entry)) > MOST_BYTES_COPIED
    )


cdef int start_afresh(
    const Problem* problem,
    NodeBuffers* parent,
    const Partition* partition,
    const Case* unknown,
    Heirs heirs,
) except -1 nogil:
    """Leave each heir to take its fractions, and to sort and count, when its turn comes."""
    cdef Py_ssize_t count = partition.counts[EVERY_BRANCH]
    cdef SharedCases* shared = <SharedCases*>allocate(sizeof(SharedCases) + count * sizeof(Case))
    shared[0] = SharedCases(heirs.count, count, <Case*>(shared + 1))
    memcpy(shared.cases, unknown, count * sizeof(Case))
    cdef NodeBuffers* heir
    cdef int i
    for i in range(heirs.count):
        heir = heirs.buffers[i]
        heir.unknown, heir.share = shared, partition.shares[heirs.branches[i]]
        heir.first_sorted = problem.positions.count
    discard_lists(problem, parent, 0)
    free(parent.own_lists)
    parent.lists = parent.own_lists = NULL
    return 0


cdef Py_ssize_t hand_down(
    const NodeStats* stats,
    NodeBuffers* parent,
    const Partition* partition,
    const Case* unknown,
    Heirs heirs,
    Arena* scratch,
    Moves* moves,
) except -1 nogil:
    cdef Py_ssize_t n_unknown = partition.counts[EVERY_BRANCH]
    cdef const Problem* problem = stats.problem
    cdef int i
    if would_swell(problem, parent, n_unknown, heirs):
        start_afresh(problem, parent, partition, unknown, heirs)
        return move_known_cases(parent, partition, heirs, scratch, moves[0])
    cdef Py_ssize_t n_to_count = pass_on_bins(stats, parent, partition, heirs, scratch)
    if parent.n_counted < problem.positions.count:
        moves.target_bits, moves.n_shared = 64 - leading_zeros(heirs.count + 1), n_unknown
        moves.is_wide = parent.count << moves.target_bits >> 32 != 0
        moves.target_bits = 32 if moves.is_wide else moves.target_bits
        moves.words = allocate(parent.count * (8 if moves.is_wide else 4))
        share_lists(problem, parent, heirs.buffers, heirs.count)
    move_known_cases(parent, partition, heirs, scratch, moves[0])
    for i in range(heirs.count if n_unknown else 0):
        copy_fractions(
            problem, unknown, n_unknown, partition.shares[heirs.branches[i]], heirs.buffers[i].cases
        )
    return n_to_count
