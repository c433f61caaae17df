"""What the tree-building kernels share.

Glossary (Quinlan, C4.5: Programs for Machine Learning, 1993)
  case      a row with a weight. Where a tested value is unknown, a fraction of the case goes
            down each branch.
  mass      a weight in fixed point. Sums of masses are exact, so no result depends on the order
            of the cases, on threads, or on whether a histogram was counted or subtracted.
  gain      the bits per case that a test reveals about the class.
  split     the bits per case that it reveals at all. Tests compete on gain / split.
  offer     the best test of one attribute at one node.

C5.0 keeps weights, counts and estimates in single precision, and its ties depend on that.
Every `float` in these kernels is therefore deliberate.
"""

from libc.stdint cimport int64_t, uint32_t

from .layout cimport Positions
from .table cimport Column


ctypedef int64_t Mass

cdef struct Case:
    Mass mass
    uint32_t row
    uint32_t label

# See learn/policy.py for how each is derived.
cdef struct Policy:
    float min_cases
    float confidence
    float deviate_squared
    float mean_gain_factor
    float coding_cost_factor
    float leaves_per_case  # zero for no limit
    double purity  # the share of one class that makes a node a leaf
    double least_branch  # lighter branches are empty
    double many_values  # from this many on, an attribute stays out of Release 8's mean gain
    bint release_8  # C4.5's rules where they differ in kind from C5.0's
    bint subsets
    bint regrow
    bint cost_weighted
    float class_factors[2]

cdef struct Problem:
    Policy policy
    Positions positions
    const Column* columns
    int n_attributes
    int n_classes
    double unit  # the weight of a mass of 1; a power of two
    double per_weight  # 1 / unit

# A node as the search for a test sees it.
cdef struct Site:
    const Problem* problem
    const Mass* masses  # by class
    const int* classes  # those that occur here, ascending
    int n_present
    float weight
    double entropy
    int most_branches
    Mass heavy  # the minimum of cases
    const int64_t* steps  # or NULL; see steps.pyx

cdef struct Offer:
    float gain
    float split
    int width  # zero if there is no test
    uint32_t below  # the codes on either side of a cut
    uint32_t above


cdef inline Column column_for(
    const Problem* problem, int attribute, Py_ssize_t count
) noexcept nogil:
    """Where to read so many cases' codes. The rows of a small subtree stay in the cache."""
    if count * 32 < problem.positions.n_rows:
        return problem.positions.by_row[attribute]
    return problem.columns[attribute]


cdef inline double weight_of(const Problem* problem, Mass mass) noexcept nogil:
    return mass * problem.unit


cdef inline Mass mass_reaching(const Problem* problem, double weight) noexcept nogil:
    """The least mass that weighs this much, capped above any that can occur."""
    cdef double exact = min(weight * problem.per_weight, 4e18)
    return <Mass>exact + (<Mass>exact < exact)


cdef inline Mass fraction_of(const Problem* problem, Mass mass, float share) noexcept nogil:
    """Never zero, so that a histogram bin is empty only if it has no cases."""
    cdef float weight = <float>weight_of(problem, mass) * share
    return max(<Mass>(weight * problem.per_weight), 1)
