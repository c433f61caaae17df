"""The inner loops of naive Bayes."""

import numpy as np

from libc.math cimport M_SQRT1_2, erfc, exp, log, rint
from libc.stdint cimport uint16_t

from .costs cimport cheapest_class


cdef inline double normal_below(double z) noexcept nogil:
    cdef double tail = 0.5 * erfc(abs(z) * M_SQRT1_2)
    return 1 - tail if z > 0 else tail


def log_normal_masses(
    const double[::1] values, double step, const double[::1] means, const double[::1] deviations,
    double floor,
):
    """For each value and class, the log of the normal mass within half a step of the value."""
    cdef double[:, ::1] logs = np.empty((values.shape[0], means.shape[0]))
    cdef Py_ssize_t i, label
    cdef double offset, mass
    with nogil:
        for i in range(values.shape[0]):
            for label in range(means.shape[0]):
                offset = rint(values[i] / step) * step - means[label]
                # Plain subtraction, as in Weka: the far upper tail cancels and meets the floor.
                mass = normal_below((offset + step / 2) / deviations[label])
                mass -= normal_below((offset - step / 2) / deviations[label])
                logs[i, label] = log(max(mass, floor))
    return np.asarray(logs)


def decide(
    const double[:, ::1] logs,
    const double[:, ::1] more,
    double sign,
    const float[:, ::1] costs,
):
    """Each case's class, from its log-scores `logs + sign * more`: the likeliest or cheapest."""
    cdef Py_ssize_t case, label, best, n_classes = logs.shape[1]
    cdef uint16_t[::1] labels = np.empty(logs.shape[0], np.uint16)
    cdef double[::1] odds = np.empty(n_classes)
    cdef const double* own
    cdef const double* added
    cdef double score, top
    with nogil:
        for case in range(logs.shape[0]):
            own, added = &logs[case, 0], &more[case, 0]
            best, top = 0, own[0] + sign * added[0]
            for label in range(1, n_classes):
                score = own[label] + sign * added[label]
                best = label if score > top else best
                top = max(score, top)
            if costs is not None:
                for label in range(n_classes):
                    odds[label] = exp(own[label] + sign * added[label] - top)
                best = cheapest_class(&odds[0], costs, 0)
            labels[case] = best
    return np.asarray(labels)
