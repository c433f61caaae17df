"""The decisions of growing and local pruning, apart from the ways in which cases reach a node."""

from libc.limits cimport INT_MAX
from libc.math cimport rintf

from ..core.dataset cimport CONTINUOUS
from ..core.entropy cimport Information, add_part, bits_in
from .nodes cimport Node
from .problem cimport Mass, NodeStats, Problem, mass_reaching, weight_of


cdef enum:
    SWARM_BRANCHES = 10

cdef extern from *:
    """
    #define ALLOWANCE 0.1
    """
    const double ALLOWANCE  # a smaller tree may be expected to make so many more errors

cdef enum Verdict:
    UNDECIDED
    KEEP
    MAKE_LEAF
    RAISE


cdef inline float leaf_allowance(const Problem* problem, const Node* node) noexcept nogil:
    return rintf(problem.policy.leaves_per_case * node.weight)


cdef inline bint may_split(const Problem* problem, const Node* node) noexcept nogil:
    return not (
        node.heaviest >= problem.policy.purity * node.weight
        or node.weight < 2 * problem.policy.min_cases
        or (problem.policy.leaves_per_case > 0 and leaf_allowance(problem, node) < 2)
    )


cdef inline NodeStats stats_of(
    const Problem* problem, const Node* node, bint is_whole, Mass* masses, int* classes
) noexcept nogil:
    """The last two are room for every class. A node that lists them all needs none for masses."""
    cdef Information information = Information(0, 0)
    cdef int j, n_present = 0, most_branches = INT_MAX
    masses = node.masses if node.n_labels == problem.n_classes else masses
    for j in range(node.n_labels):
        if node.masses[j]:
            classes[n_present], masses[node.labels[j]] = node.labels[j], node.masses[j]
            n_present += 1
            add_part(&information, weight_of(problem, node.masses[j]))
    if problem.policy.leaves_per_case > 0:
        most_branches = <int>leaf_allowance(problem, node) + 1
    return NodeStats(
        problem,
        masses,
        classes,
        n_present,
        node.weight,
        bits_in(information) / node.weight,
        most_branches,
        mass_reaching(problem, problem.policy.min_cases),
        is_whole,
        NULL,
    )


cdef inline bint would_swarm(
    const Problem* problem, Py_ssize_t count, Py_ssize_t n_unknown, int n_branches
) noexcept nogil:
    """Whether growth drops the tiny fractions among the cases that go down every branch."""
    cdef bint many = count > 1000 and 2 * n_unknown > count and n_branches >= SWARM_BRANCHES
    return many and not problem.policy.release_8


cdef inline bint collapses(const Problem* problem, float errors, float as_leaf) noexcept nogil:
    """Whether a subtree just grown makes no fewer training errors than a leaf."""
    return errors >= (as_leaf - 1e-3 if problem.policy.release_8 else 0.999 * as_leaf)


cdef inline bint is_pooled(const Problem* problem, float weight) noexcept nogil:
    """Branches too light to be trusted one by one are estimated together, as one leaf."""
    return weight < problem.policy.min_cases and not problem.policy.release_8


cdef inline bint may_raise(
    const Problem* problem, const Node* node, const Node* child
) noexcept nogil:
    cdef bint continuous = problem.columns[node.test.attribute].scale == CONTINUOUS
    return (
        child.test.n_branches
        and child.weight >= 0.1 * node.weight
        and not (continuous and child.test.attribute == node.test.attribute)
    )


cdef inline Verdict verdict_of(float as_leaf, float as_it_is, float if_raised) noexcept nogil:
    """Given the estimates of errors."""
    if as_leaf <= if_raised + ALLOWANCE and as_leaf <= as_it_is + ALLOWANCE:
        return MAKE_LEAF
    return RAISE if if_raised <= as_it_is + ALLOWANCE else KEEP


cdef inline bint is_worth_regrowing(const Node* node, const Node* raised) noexcept nogil:
    return raised.weight / node.weight < 0.95
