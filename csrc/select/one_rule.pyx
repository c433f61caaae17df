"""The buckets of OneR (Holte, Machine Learning 11, 1993)."""

import numpy as np

from libc.stdint cimport int32_t


cdef enum:
    LEAST_MAJORITY = 6


cdef inline int majority(const double* counts, Py_ssize_t n_classes) noexcept nogil:
    cdef int label, best = 0
    for label in range(n_classes):
        if counts[label] > counts[best]:
            best = label
    return best


def bucket_classes(const double[:, ::1] counts):
    """The class predicted for each value, given the class weights of the ascending values."""
    cdef Py_ssize_t value, label, start = 0, n_values = counts.shape[0], n_classes = counts.shape[1]
    cdef int32_t[::1] classes = np.empty(n_values, np.int32)
    cdef double[::1] bucket = np.zeros(n_classes)
    cdef int best
    with nogil:
        for value in range(n_values):
            for label in range(n_classes):
                bucket[label] += counts[value, label]
            best = majority(&bucket[0], n_classes)
            if value + 1 == n_values or (
                bucket[best] >= LEAST_MAJORITY and majority(
                    &counts[value + 1, 0], n_classes
                ) != best
            ):
                classes[start:value + 1] = best
                bucket[:] = 0
                start = value + 1
    return np.asarray(classes)
