"""Sends cases down the branches of a test, those with an unknown value in fractions."""

from libc.string cimport memset

from ..core.dataset cimport NativeColumn, code_address, code_at
from ..core.intrinsics cimport prefetch
from ..core.memory cimport borrow
from .nodes cimport EVERY_BRANCH, branch_of
from .problem cimport column_for, fraction_of, weight_of


cdef enum:
    LOOK_AHEAD = 64


cdef int divide(
    const Problem* problem,
    const Test* test,
    const Case* cases,
    Py_ssize_t count,
    Arena* scratch,
    Partition* partition,
) except -1 nogil:
    cdef Py_ssize_t i, n_classes = problem.n_classes, slots = test.n_branches + 1
    cdef size_t size = slots * (n_classes * sizeof(Mass) + sizeof(Py_ssize_t))
    cdef Mass* masses = <Mass*>memset(borrow(scratch, size), 0, size) + n_classes
    cdef Py_ssize_t* counts = <Py_ssize_t*>(masses + test.n_branches * n_classes) + 1
    cdef int32_t* branches = <int32_t*>borrow(scratch, count * sizeof(int32_t))
    cdef float* shares = <float*>borrow(scratch, 2 * slots * sizeof(float))
    cdef NativeColumn column = column_for(problem, test.attribute, count)
    cdef Test local = test[0]
    cdef int32_t branch
    for i in range(min(count, LOOK_AHEAD)):
        prefetch(code_address(&column, cases[i].row))
    for i in range(count):
        if i + LOOK_AHEAD < count:
            prefetch(code_address(&column, cases[i + LOOK_AHEAD].row))
        branches[i] = branch = branch_of(&local, code_at(&column, cases[i].row))
        counts[branch] += 1
        masses[branch * n_classes + cases[i].label] += cases[i].mass
    partition[0] = Partition(test.n_branches, branches, counts, masses, shares, shares + slots)
    return 0


cdef inline double branch_weight(
    const Problem* problem, const Partition* partition, int branch, bint plain
) noexcept nogil:
    """The weight of the cases that take only this branch; if plain, without the cost factors."""
    cdef const Mass* masses = partition.masses + <Py_ssize_t>branch * problem.n_classes
    cdef Mass total = 0
    cdef int label
    if plain and problem.policy.cost_weighted:
        return (
            weight_of(problem, masses[0]) / problem.policy.class_factors[0]
            + weight_of(problem, masses[1]) / problem.policy.class_factors[1]
        )
    for label in range(problem.n_classes):
        total += masses[label]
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


cdef Mass* complete_masses(
    const Problem* problem, Partition* partition, int branch, const Case* unknown
) noexcept nogil:
    cdef Mass* masses = partition.masses + <Py_ssize_t>branch * problem.n_classes
    cdef float share = partition.shares[branch]
    cdef Py_ssize_t i
    for i in range(partition.counts[EVERY_BRANCH]):
        masses[unknown[i].label] += fraction_of(problem, unknown[i].mass, share)
    return masses


cdef void copy_fractions(
    const Problem* problem, const Case* cases, Py_ssize_t count, float share, Case* fractions
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        fractions[i] = Case(
            fraction_of(problem, cases[i].mass, share), cases[i].row, cases[i].label
        )
