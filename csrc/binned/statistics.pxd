"""The additive statistic of some cases: a weight, then a sum for each output, in `width` quads.

Its merit is the sum of the outputs' squares over the weight. With class counts as the outputs,
a gain in merit is a fall in Gini's impurity. With gradients, and curvature as the weight, it is
the gain of a Newton step.
"""

from ..core.intrinsics cimport Quad, lane, make_quad


cdef enum:
    MOST_WIDTH = 16


cdef inline Quad spread(float number) noexcept nogil:
    return make_quad(number, number, number, number)


cdef inline float weight_of(const Quad* sums) noexcept nogil:
    return lane(sums[0], 0)


cdef inline float dot(const Quad* first, const Quad* second, int width) noexcept nogil:
    """Of the outputs alone."""
    cdef Quad products = first[0] * second[0] * make_quad(0, 1, 1, 1)
    cdef int i
    for i in range(1, width):
        products += first[i] * second[i]
    return (lane(products, 0) + lane(products, 2)) + (lane(products, 1) + lane(products, 3))


cdef inline void clear(Quad* sums, int width) noexcept nogil:
    cdef int i
    for i in range(width):
        sums[i] = spread(0)


cdef inline void copy(Quad* sums, const Quad* source, int width) noexcept nogil:
    cdef int i
    for i in range(width):
        sums[i] = source[i]


cdef inline void add(Quad* sums, const Quad* more, int width) noexcept nogil:
    cdef int i
    for i in range(width):
        sums[i] += more[i]


cdef inline void subtract(
    Quad* rest, const Quad* whole, const Quad* part, Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(width):
        rest[i] = whole[i] - part[i]


cdef inline void sum_cases(
    Quad* sums, const Quad* statistics, Py_ssize_t count, int width
) noexcept nogil:
    cdef Py_ssize_t case
    cdef Quad total
    cdef int i
    for i in range(width):
        total = spread(0)
        for case in range(count):
            total += statistics[case * width + i]
        sums[i] = total


cdef struct Criterion:
    float ridge  # added to each weight
    float least_weight  # of a branch
    float category_cost  # taken from a gain for each category that could go either way
    bint is_linear  # whether the aim is rather the greatest sum of the first output on the left


cdef inline float merit_of(const Criterion* criterion, const Quad* sums, int width) noexcept nogil:
    return dot(sums, sums, width) / (weight_of(sums) + criterion.ridge)


cdef inline float merit_of_split(
    const Criterion* criterion, const Quad* left, const Quad* whole, int width
) noexcept nogil:
    """It is very negative if a branch is too light."""
    cdef Quad[MOST_WIDTH] right
    subtract(right, whole, left, width)
    if min(weight_of(left), weight_of(right)) < criterion.least_weight:
        return -1e30
    if criterion.is_linear:
        return max(lane(left[0], 1), lane(right[0], 1))
    return merit_of(criterion, left, width) + merit_of(criterion, right, width)
