"""Turns estimates into probabilities, as models/calibration.py describes."""

cimport cython

import numpy as np

from libc.math cimport pow
from libc.stdint cimport uint16_t

from .costs cimport cheapest_class


cdef double TIE = 1e-12  # or the order of a sum would choose between equal expected costs


@cython.final
cdef class Calibrator:
    cdef double power, spread
    cdef const double[::1] factors
    cdef const float[:, ::1] costs

    def __cinit__(self, calibration, Py_ssize_t n_classes):
        self.power, self.spread = calibration.power, calibration.spread
        self.factors = np.array(calibration.class_factors or [1] * n_classes, float)
        self.costs = calibration.costs

    cdef inline void convert(
        self, const double* estimates, Py_ssize_t tied, double* shares
    ) noexcept nogil:
        """Unless `tied` is negative, that class is raised to the level of the likeliest."""
        cdef Py_ssize_t label, n_classes = self.factors.shape[0]
        cdef double share, top = 1e-300, highest = 0, total = 0
        for label in range(n_classes):
            top = max(top, estimates[label])
        for label in range(n_classes):
            share = estimates[label] / top
            if self.power != 1 and share != 1:
                share = pow(share, self.power)
            shares[label] = share = share * self.factors[label] + 1e-300
            highest = max(highest, share)
            total += share
        if tied >= 0:
            total += highest - shares[tied]
            shares[tied] = highest
        share = (1 - self.spread) / total
        for label in range(n_classes):
            shares[label] = shares[label] * share + self.spread / n_classes

    def apply(self, double[:, ::1] estimates, const uint16_t[::1] labels):
        """In place. The labels are the classes predicted."""
        cdef bint ties = self.costs is None
        cdef Py_ssize_t case
        with nogil:
            for case in range(estimates.shape[0]):
                self.convert(&estimates[case, 0], labels[case] if ties else -1, &estimates[case, 0])

    def cheapest(self, const double[:, ::1] estimates):
        """Each case's class of least expected cost, or its likeliest, and its probability."""
        cdef uint16_t[::1] labels = np.empty(estimates.shape[0], np.uint16)
        cdef float[::1] confidences = np.empty(estimates.shape[0], np.float32)
        cdef double[::1] shares = np.empty(estimates.shape[1])
        cdef bint has_costs = self.costs is not None
        cdef Py_ssize_t case, label, best
        with nogil:
            for case in range(estimates.shape[0]):
                self.convert(&estimates[case, 0], -1, &shares[0])
                best = cheapest_class(&shares[0], self.costs, TIE) if has_costs else 0
                for label in range(0 if has_costs else shares.shape[0]):
                    best = label if shares[label] > shares[best] else best
                labels[case], confidences[case] = best, shares[best]
        return labels.base, confidences.base
