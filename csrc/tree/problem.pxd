"""What the tree-building kernels share.

The terms are Quinlan's (C4.5: Programs for Machine Learning, 1993). A case is a row with a weight;
where a tested value is unknown, a fraction of it goes down each branch. Tests compete on gain over
split information, both in bits per case.

C5.0 keeps weights, counts and estimates in single precision, and its ties depend on that.
Every `float` in these kernels is therefore deliberate.
"""

from libc.stdint cimport int64_t, uint16_t, uint32_t

from ..core.dataset cimport NativeColumn
from .packed_rows cimport Positions


# A weight in fixed point. Sums are exact, so no result depends on the order of the cases, on
# threads, or on whether a histogram was counted or subtracted.
ctypedef int64_t Mass

cdef struct Case:
    Mass mass
    uint32_t row
    uint16_t label
    uint16_t copies  # it may stand for several (see data/twins.py), and then has the mass of all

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
    bint screens_gains  # see gain_screening.pyx, which knows only C5.0's choice
    bint subsets
    bint regrow
    bint cost_weighted
    float class_factors[2]

cdef struct Problem:
    Policy policy
    Positions positions
    const NativeColumn* columns
    const uint16_t* row_labels
    const int* labels  # 0, 1, 2 and so on
    int n_attributes
    int n_classes
    double unit  # the weight of a mass of 1; a power of two
    double per_weight  # 1 / unit
    double log_confidence
    bint has_unknown  # in any column

# A node as the search for a test sees it.
cdef struct NodeStats:
    const Problem* problem
    const Mass* masses  # by class
    const int* classes  # those that occur here, ascending
    int n_present
    float weight
    double entropy
    int most_branches
    Mass heavy  # the minimum of cases
    bint is_whole  # whether every case weighs one
    const int64_t* cut_table  # or NULL; see cut_table.pyx

# The best test of one attribute at one node.
cdef struct SplitCandidate:
    float gain
    float split
    int width  # zero if there is no test
    uint32_t below  # the codes on either side of a cut
    uint32_t above


cdef inline NativeColumn column_for(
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


cdef inline Mass fraction_of(const Problem* problem, Case case, float share) noexcept nogil:
    """Never zero, so that a histogram bin is empty only if it has no cases."""
    cdef Mass mass = case.mass // case.copies if case.copies > 1 else case.mass
    cdef float weight = <float>weight_of(problem, mass) * share
    return case.copies * max(<Mass>(weight * problem.per_weight), 1)
