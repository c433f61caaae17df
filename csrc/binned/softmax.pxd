"""The softmax, by plain arithmetic that the compiler can vectorise and every processor agrees on."""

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
    """For a block of cases, so that the exponentials are taken in one loop."""
    cdef Py_ssize_t case, cell
    cdef float top, total
    for case in range(count):
        top = scores[case * n_classes]
        for cell in range(case * n_classes, (case + 1) * n_classes):
            top = max(top, scores[cell])
        for cell in range(case * n_classes, (case + 1) * n_classes):
            shares[cell] = scores[cell] - top
    for cell in range(count * n_classes):
        shares[cell] = exponential(shares[cell])
    for case in range(count):
        total = 0
        for cell in range(case * n_classes, (case + 1) * n_classes):
            total += shares[cell]
        total = 1 / total
        for cell in range(case * n_classes, (case + 1) * n_classes):
            shares[cell] *= total
