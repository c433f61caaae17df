"""Sends cases down the branches of a test, those with an unknown value in fractions."""

from libc.stdint cimport uint16_t, uint8_t
from libc.string cimport memset

from ..core.dataset cimport Code, code_address
from ..core.intrinsics cimport prefetch
from ..core.memory cimport borrow
from .nodes cimport EVERY_BRANCH, NO_BRANCH, branch_of
from .problem cimport column_for, fraction_of, weight_of


cdef enum:
    LOOK_AHEAD = 48


cdef inline const Code* code_of(const Code* codes, size_t stride, const Case* case) noexcept nogil:
    return <const Code*>(<const char*>codes + case.row * stride)


cdef inline Py_ssize_t fetch_first(
    const NativeColumn* column, const Case* cases, Py_ssize_t count
) noexcept nogil:
    """Return how many cases have another to fetch in their turn."""
    cdef Py_ssize_t i
    for i in range(min(count, LOOK_AHEAD)):
        prefetch(code_address(column, cases[i].row))
    return max(count - LOOK_AHEAD, 0)


cdef inline void copy_codes(
    const Code* codes, const NativeColumn* column, const Case* cases, Py_ssize_t count, int32_t* out
) noexcept nogil:
    cdef Py_ssize_t i, n_early = fetch_first(column, cases, count), stride = column.stride
    for i in range(n_early):
        prefetch(code_of(codes, stride, cases + i + LOOK_AHEAD))
        out[i] = code_of(codes, stride, cases + i)[0]
    for i in range(n_early, count):
        out[i] = code_of(codes, stride, cases + i)[0]


cdef void read_codes(
    const NativeColumn* column, const Case* cases, Py_ssize_t count, int32_t* codes
) noexcept nogil:
    if column.width == 1:
        copy_codes(<const uint8_t*>column.codes, column, cases, count, codes)
    elif column.width == 2:
        copy_codes(<const uint16_t*>column.codes, column, cases, count, codes)
    else:
        copy_codes(<const uint32_t*>column.codes, column, cases, count, codes)


cdef int begin_partition(
    const Problem* problem,
    int n_branches,
    ClassMasses classes,
    Arena* scratch,
    Partition* partition,
) except -1 nogil:
    cdef Py_ssize_t i, n_labels = classes.count, slots = n_branches + 1
    cdef size_t size = slots * (n_labels * sizeof(Mass) + sizeof(Py_ssize_t))
    cdef Mass* masses = <Mass*>memset(borrow(scratch, size), 0, size) + n_labels
    cdef Py_ssize_t* counts = <Py_ssize_t*>(masses + n_branches * n_labels) + 1
    cdef float* shares = <float*>borrow(scratch, 2 * slots * sizeof(float))
    cdef int* ranks = <int*>problem.labels
    if n_labels < problem.n_classes:
        ranks = <int*>borrow(scratch, problem.n_classes * sizeof(int))
        for i in range(n_labels):
            ranks[classes.labels[i]] = i
    partition[0] = Partition(
        n_branches, n_labels, classes.labels, ranks, NULL, counts, masses, shares, shares + slots
    )
    return 0


cdef int divide(
    const Problem* problem,
    const Test* test,
    const Case* cases,
    Py_ssize_t count,
    ClassMasses classes,
    Arena* scratch,
    Partition* partition,
) except -1 nogil:
    begin_partition(problem, test.n_branches, classes, scratch, partition)
    cdef int32_t* branches = <int32_t*>borrow(scratch, count * sizeof(int32_t))
    cdef Py_ssize_t i, branch, n_labels = classes.count
    cdef Py_ssize_t* counts = partition.counts
    cdef Mass* masses = partition.masses
    cdef const int* ranks = partition.ranks
    partition.branches = branches

    # Apart from the counting, which would hold up the reading, and in a loop that vectorises.
    cdef Test local = test[0]
    cdef NativeColumn column = column_for(problem, test.attribute, count)
    read_codes(&column, cases, count, branches)
    for i in range(count):
        branches[i] = branch_of(&local, branches[i])
    for i in range(count):
        branch = branches[i]
        counts[branch] += 1
        masses[branch * n_labels + ranks[cases[i].label]] += cases[i].mass
    return 0


cdef inline Py_ssize_t list_outside(
    const Code* codes,
    const NativeColumn* column,
    uint32_t low,
    uint32_t span,
    const Case* cases,
    Py_ssize_t count,
    uint32_t* places,
) noexcept nogil:
    cdef Py_ssize_t i, n = 0, n_early = fetch_first(column, cases, count), stride = column.stride
    for i in range(n_early):
        prefetch(code_of(codes, stride, cases + i + LOOK_AHEAD))
        places[n] = i
        n += <uint32_t>(code_of(codes, stride, cases + i)[0] - low) > span
    for i in range(n_early, count):
        places[n] = i
        n += <uint32_t>(code_of(codes, stride, cases + i)[0] - low) > span
    return n


cdef Py_ssize_t find_outside(
    const Problem* problem,
    int attribute,
    uint32_t low,
    uint32_t high,
    const Case* cases,
    Py_ssize_t count,
    uint32_t* places,
) noexcept nogil:
    cdef NativeColumn column = column_for(problem, attribute, count)
    cdef uint32_t span = high - low
    if column.width == 1:
        return list_outside(<const uint8_t*>column.codes, &column, low, span, cases, count, places)
    if column.width == 2:
        return list_outside(<const uint16_t*>column.codes, &column, low, span, cases, count, places)
    return list_outside(<const uint32_t*>column.codes, &column, low, span, cases, count, places)


cdef void deal(
    const Partition* partition, const Case* cases, Py_ssize_t count, Case** targets
) noexcept nogil:
    cdef const int32_t* branches = partition.branches
    cdef Case* places[TILE]
    cdef Py_ssize_t i, size
    while count > 0:
        size = min(count, TILE)
        for i in range(size):
            places[i] = targets[branches[i]]
            targets[branches[i]] = places[i] + 1
        for i in range(size):
            places[i][0] = cases[i]
        cases, branches, count = cases + size, branches + size, count - size


cdef void drop_tiny(
    const Problem* problem, const Case* cases, Py_ssize_t count, Partition* partition
) noexcept nogil:
    cdef Mass* masses = masses_of(partition, EVERY_BRANCH).masses
    cdef Py_ssize_t i
    for i in range(count):
        if partition.branches[i] == EVERY_BRANCH:
            if weight_of(problem, cases[i].mass // cases[i].copies) < 0.1:
                partition.branches[i] = NO_BRANCH
                masses[partition.ranks[cases[i].label]] -= cases[i].mass
                partition.counts[EVERY_BRANCH] -= 1


cdef inline double branch_weight(
    const Problem* problem, const Partition* partition, int branch, bint plain
) noexcept nogil:
    """The weight of the cases that take only this branch; if plain, without the cost factors."""
    cdef const Mass* masses = masses_of(partition, branch).masses
    cdef Mass total = 0
    cdef int j
    if plain and problem.policy.cost_weighted:
        return (
            weight_of(problem, masses[0]) / problem.policy.class_factors[0]
            + weight_of(problem, masses[1]) / problem.policy.class_factors[1]
        )
    if partition.n_labels == 2:
        return weight_of(problem, masses[0] + masses[1])
    for j in range(partition.n_labels):
        total += masses[j]
    return weight_of(problem, total)


cdef void share_out(const Problem* problem, Partition* partition, float weight) noexcept nogil:
    """Give each branch the share of the unknown cases that it has of the known ones."""
    cdef int branch
    cdef double exact = 0, part
    if partition.counts[EVERY_BRANCH] == 0:
        memset(partition.shares, 0, partition.n_branches * sizeof(float))
        return
    for branch in range(partition.n_branches):
        part = branch_weight(problem, partition, branch, True)
        partition.shares[branch] = part
        exact += part
    cdef float known = weight - <float>branch_weight(problem, partition, EVERY_BRANCH, False)
    # The second case: so little is known that rounding has swallowed it.
    if problem.policy.cost_weighted or known < 0.99 * exact:
        known = exact
    for branch in range(partition.n_branches):
        if partition.shares[branch] > 0:
            partition.shares[branch] /= known


cdef void weigh_branches(const Problem* problem, Partition* partition, bint plain) noexcept nogil:
    cdef float unknown = branch_weight(problem, partition, EVERY_BRANCH, plain)
    cdef int branch
    for branch in range(partition.n_branches):
        partition.weights[branch] = (
            <float>branch_weight(problem, partition, branch, False)
            + partition.shares[branch] * unknown
        )


cdef ClassMasses complete_masses(
    const Problem* problem, Partition* partition, int branch, const Case* unknown
) noexcept nogil:
    cdef ClassMasses classes = masses_of(partition, branch)
    cdef const int* ranks = partition.ranks
    cdef float share = partition.shares[branch]
    cdef Py_ssize_t i
    for i in range(partition.counts[EVERY_BRANCH]):
        classes.masses[ranks[unknown[i].label]] += fraction_of(problem, unknown[i], share)
    return classes


cdef void copy_fractions(
    const Problem* problem, const Case* cases, Py_ssize_t count, float share, Case* fractions
) noexcept nogil:
    cdef Py_ssize_t i
    cdef Mass mass
    for i in range(count):
        mass = fraction_of(problem, cases[i], share)
        fractions[i] = cases[i]
        fractions[i].mass = mass
