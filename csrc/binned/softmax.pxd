"""The softmax, by plain arithmetic, which can be vectorised and is the same everywhere."""

from libc.stdint cimport int32_t


cdef union Bits:
    float number
    int32_t whole


cdef inline float exponential(float power) noexcept nogil:
    """To about six digits, for a power of at most 0. It never falls below exp(-60)."""
    cdef float scaled = max(power, <float>-60) * <float>1.44269504
    cdef int32_t whole = <int32_t>(scaled - <float>0.5)
    cdef float rest = (scaled - whole) * <float>0.69314718
    cdef float series = <float>(1.0 / 24) + rest * <float>(1.0 / 120)
    series = <float>0.5 + rest * (<float>(1.0 / 6) + rest * series)
    cdef Bits scale
    scale.whole = (whole + 127) << 23
    return (<float>1 + rest * (<float>1 + rest * series)) * scale.number


cdef inline void softmax(
    const float* scores, float* shares, Py_ssize_t count, Py_ssize_t n_classes
) noexcept nogil:
    """For a block of cases, perhaps in place."""
    if n_classes == 2:
        softmax_of(scores, shares, count, 2)
    else:
        softmax_of(scores, shares, count, n_classes)


cdef inline void softmax_of(
    const float* scores, float* shares, Py_ssize_t count, Py_ssize_t n_classes
) noexcept nogil:
    cdef Py_ssize_t case, label
    cdef float top, total
    cdef float* own
    for case in range(count):
        top, own = scores[case * n_classes], shares + case * n_classes
        for label in range(n_classes):
            top = max(top, scores[case * n_classes + label])
        for label in range(n_classes):
            own[label] = scores[case * n_classes + label] - top
    for case in range(count * n_classes):  # in one loop, however few the classes
        shares[case] = exponential(shares[case])
    for case in range(count):
        total, own = 0, shares + case * n_classes
        for label in range(n_classes):
            total += own[label]
        total = <float>1 / total
        for label in range(n_classes):
            own[label] *= total
