"""How far each case is from the nearest case of another class, with each attribute added."""

import numpy as np

from libc.math cimport fabs
from libc.stdint cimport uint16_t, uint8_t

from ..core.intrinsics cimport dispatched_void, load_atomically


cdef inline double gap(double a, double b) noexcept nogil:
    cdef double difference = fabs(a - b)
    return difference if difference > 0 else 0  # which is also the answer for NaN


cdef dispatched_void approach(
    const double* chosen,
    Py_ssize_t n_chosen,
    const double* others,
    Py_ssize_t n_others,
    const uint16_t* labels,
    Py_ssize_t count,
    Py_ssize_t case,
    double* nearest,
) noexcept nogil:
    cdef const double* own = others + case * n_others
    cdef Py_ssize_t rival, i, met = 0
    cdef double distance, farthest = 1
    for rival in range(count):
        if labels[rival] == labels[case]:
            continue
        distance = 0
        for i in range(n_chosen):
            distance += gap(chosen[case * n_chosen + i], chosen[rival * n_chosen + i])
            if distance >= farthest:
                break
        if distance >= farthest:
            continue
        for i in range(n_others):
            nearest[i] = min(nearest[i], distance + gap(own[i], others[rival * n_others + i]))
        met += 1
        if met % 16 == 0:  # a rival beyond every attribute's nearest can change nothing
            farthest = 0
            for i in range(n_others):
                farthest = max(farthest, nearest[i])


def separations(
    const double[:, ::1] chosen,
    const double[:, ::1] others,
    const uint16_t[::1] labels,
    const Py_ssize_t[::1] cases,
    const uint8_t[::1] stop,
):
    """For each of `cases` and each of the other attributes, the least distance to another class,
    up to 1. Both tables have a row for every case, scaled so that a difference of 1 is decisive."""
    cdef double[:, ::1] nearest = np.ones((cases.shape[0], others.shape[1]))
    cdef Py_ssize_t i
    with nogil:
        for i in range(cases.shape[0]):
            if not load_atomically(&stop[0]):
                approach(
                    &chosen[0, 0],
                    chosen.shape[1],
                    &others[0, 0],
                    others.shape[1],
                    &labels[0],
                    labels.shape[0],
                    cases[i],
                    &nearest[i, 0],
                )
    return np.asarray(nearest)
