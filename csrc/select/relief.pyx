"""ReliefF (Kononenko, ECML 1994): an attribute is good if it differs between near cases of
different classes, and not between near cases of one class."""

import numpy as np

from libc.math cimport INFINITY, fabsf
from libc.stdint cimport int32_t, uint16_t, uint8_t

from ..core.intrinsics cimport dispatched_void, load_atomically


cdef enum:
    NEIGHBOURS = 10


cdef inline float difference(float own, float other, float unknown) noexcept nogil:
    """NaN is unknown. `unknown` is the difference that it makes to a discrete attribute, and is
    negative for a numeric one, whose values lie in 0..1."""
    cdef float known = other if own != own else own, gap = fabsf(own - other)
    cdef float farthest = max(known, <float>1 - known) if known == known else <float>1
    return min(gap, <float>1) if gap == gap else (farthest if unknown < 0 else unknown)


cdef dispatched_void add_differences(
    const float* values, Py_ssize_t count, float own, float unknown, float* distances
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        distances[i] += difference(own, values[i], unknown)


def weigh_attributes(
    const float[:, ::1] values,
    const float[::1] unknowns,
    const uint16_t[::1] labels,
    const float[::1] weights,
    const double[::1] priors,
    const Py_ssize_t[::1] queries,
    const uint8_t[::1] stop,
):
    """Each attribute's sum over the queried cases. `values` has a row for each attribute."""
    cdef Py_ssize_t n_attributes = values.shape[0], count = values.shape[1]
    cdef Py_ssize_t i, query, attribute, case, label, place, n_near
    cdef double[::1] sums = np.zeros(n_attributes)
    cdef float[::1] distances = np.empty(count, np.float32)
    cdef float[:, ::1] nearest = np.empty((priors.shape[0], NEIGHBOURS), np.float32)
    cdef int32_t[:, ::1] near = np.empty((priors.shape[0], NEIGHBOURS), np.int32)
    cdef double share
    with nogil:
        for i in range(queries.shape[0]):
            if load_atomically(&stop[0]):
                break
            query = queries[i]
            distances[:] = 0
            nearest[:, :] = INFINITY
            for attribute in range(n_attributes):
                add_differences(
                    &values[attribute, 0], count, values[attribute, query], unknowns[attribute],
                    &distances[0],
                )
            distances[query] = INFINITY
            for case in range(count):
                label, place = labels[case], NEIGHBOURS - 1
                if distances[case] < nearest[label, place]:
                    while place > 0 and distances[case] < nearest[label, place - 1]:
                        nearest[label, place] = nearest[label, place - 1]
                        near[label, place] = near[label, place - 1]
                        place -= 1
                    nearest[label, place], near[label, place] = distances[case], case
            for label in range(priors.shape[0]):
                n_near = 0
                while n_near < NEIGHBOURS and nearest[label, n_near] < INFINITY:
                    n_near += 1
                share = -1 if label == labels[query] else priors[label] / (
                    1 - priors[labels[query]]
                )
                for attribute in range(n_attributes):
                    for place in range(n_near):
                        sums[attribute] += weights[query] * share / n_near * difference(
                            values[attribute, query],
                            values[attribute, near[label, place]],
                            unknowns[attribute],
                        )
    return np.asarray(sums)
