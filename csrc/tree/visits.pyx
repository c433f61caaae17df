"""Arranges by branch, and in place, the cases with which local pruning visits a node."""

from libc.stdint cimport UINT32_MAX, uint32_t
from libc.string cimport memcpy

from ..core.dataset cimport FIRST_VALUE, NOT_APPLICABLE
from ..core.memory cimport allocate, borrow, to_fill
from .nodes cimport EVERY_BRANCH, classes_of
from .partition cimport (
    add_to_branch,
    begin_partition,
    deal,
    divide,
    find_outside,
    largest_branch,
    masses_of,
)
from .problem cimport Mass


cdef enum:
    FEWEST_TO_SIFT = 32


cdef int majority_branch(const Node* node) noexcept nogil:
    """The one with most of the weight, if it takes a range of codes; or else -1."""
    cdef int branch
    for branch in range(1, node.test.n_branches if node.test.routes == NULL else 0):
        if 2 * node.children[branch].weight >= node.weight:
            return branch
    return -1


cdef Py_ssize_t sift(Visit* visit, int branch, Arena* scratch) except -1 nogil:
    """Bring the cases that do not take just this branch to the front, and count them."""
    cdef uint32_t cut = visit.node.test.cut, low = branch + 1, high = low
    if cut:
        low = <uint32_t>FIRST_VALUE if branch == 1 else cut + 1
        high = cut if branch == 1 else UINT32_MAX
    cdef uint32_t* places = <uint32_t*>borrow(scratch, (visit.count + 1) * sizeof(uint32_t))
    cdef Case* cases = visit.cases
    cdef Py_ssize_t i, count = find_outside(
        visit.problem, visit.node.test.attribute, low, high, cases, visit.count, places
    )
    for i in range(count):
        cases[i], cases[places[i]] = cases[places[i]], cases[i]
    return count


cdef bint is_all_in_children(const Visit* visit) noexcept nogil:
    """Growth keeps no node for a branch that is very light."""
    cdef Py_ssize_t branch, count = 0
    for branch in range(visit.node.test.n_branches):
        count += visit.node.children[branch].count
    return count == visit.count


cdef int recall_division(Visit* visit, Arena* scratch, Partition* partition) except -1 nogil:
    cdef const Node* node = visit.node
    cdef int branch
    begin_partition(visit.problem, node.test.n_branches, visit.classes, scratch, partition)
    for branch in range(partition.n_branches):
        partition.counts[branch] = node.children[branch].count
        add_to_branch(partition, branch, classes_of(node.children[branch]))
    visit.largest = largest_branch(partition)
    return 0


cdef Py_ssize_t divide_cases(
    Visit* visit, bint may_sift, Arena* scratch, Partition* partition
) except -1 nogil:
    """Most tests set a few cases aside, so the others' masses are found by subtraction. Return how
    many cases, from the first, `partition` has branches for; the rest are in their places."""
    if visit.purpose == PRUNE_AS_GROWN:
        if is_all_in_children(visit):
            return recall_division(visit, scratch, partition)
        visit.purpose = PRUNE
    cdef const Node* node = visit.node
    cdef Py_ssize_t j, count = visit.count
    cdef int branch, largest = majority_branch(node) if may_sift and count >= FEWEST_TO_SIFT else -1
    if largest >= 0:
        count = sift(visit, largest, scratch)
    divide(visit.problem, &node.test, visit.cases, count, visit.classes, scratch, partition)
    for branch in range(partition.n_branches if visit.purpose == TRY_ADDING else 0):
        if branch != largest:
            add_to_branch(partition, branch, classes_of(node.children[branch]))
    visit.largest = largest_branch(partition) if largest < 0 else largest
    if largest < 0:
        return count
    cdef Mass* masses = masses_of(partition, largest).masses
    memcpy(masses, visit.classes.masses, partition.n_labels * sizeof(Mass))
    for branch in range(EVERY_BRANCH, partition.n_branches):
        for j in range(0 if branch == largest else partition.n_labels):
            masses[j] -= masses_of(partition, branch).masses[j]
    partition.counts[largest] = visit.count - count
    return count


cdef int group_cases(
    Visit* visit, const Partition* partition, Py_ssize_t count, Arena* scratch
) except -1 nogil:
    """Order so many of the cases by branch, and set the unknown ones aside."""
    cdef Case** targets = <Case**>borrow(scratch, (partition.n_branches + 1) * sizeof(Case*)) + 1
    cdef Py_ssize_t place = 0
    cdef int branch
    for branch in range(partition.n_branches):
        visit.parts[branch].start, visit.parts[branch].share = place, partition.shares[branch]
        targets[branch] = visit.cases + place
        place += partition.counts[branch] * (branch != visit.largest)
    visit.parts[visit.largest].start = place
    targets[EVERY_BRANCH] = visit.cases + place
    targets[visit.largest] = visit.cases + place + visit.n_unknown
    cdef size_t size = count * sizeof(Case)
    cdef void* copy = memcpy(to_fill(borrow(scratch, size), size), visit.cases, size)
    deal(partition, <Case*>copy, count, targets)
    if visit.n_unknown:
        size = visit.n_unknown * sizeof(Case)
        visit.unknown = <Case*>memcpy(allocate(size), visit.cases + place, size)
    return 0


cdef int restore_unknown(Visit* visit, Arena* scratch) except -1 nogil:
    """Put the unknown cases back at full weight, wherever the largest branch has left them."""
    cdef Case* cases = visit.cases + visit.parts[visit.largest].start
    cdef Py_ssize_t i, count = visit.cases + visit.count - cases
    cdef uint32_t* places = <uint32_t*>borrow(scratch, (count + 1) * sizeof(uint32_t))
    find_outside(
        visit.problem, visit.node.test.attribute, NOT_APPLICABLE, UINT32_MAX, cases, count, places
    )
    for i in range(visit.n_unknown):
        cases[places[i]] = visit.unknown[i]
    return 0
