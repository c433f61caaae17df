"""Turns estimates into probabilities, as models/calibration.py describes."""

cimport cython

import numpy as np

from libc.stdint cimport uint16_t
from libc.string cimport memcpy

from ..core.intrinsics cimport Doubles, as_doubles, as_lanes, dispatched_void
from ..core.vector_entropy cimport exp2_of_each, larger_of, lg_of_each, spread
from .costs cimport cheapest_class


cdef double TIE = 1e-12  # or the order of a sum would choose between equal expected costs


cdef enum:
    SHARES_AT_ONCE = 2048  # they stay in the cache


cdef inline Doubles raised(Doubles shares, double power) noexcept nogil:
    cdef Doubles lg = lg_of_each(shares * 2.0 ** 60) - 60.0  # which takes in subnormal numbers
    cdef Doubles powers = exp2_of_each(larger_of(lg * power, spread(-1022)))
    return as_doubles(as_lanes(powers) & (0 - ((0 - as_lanes(shares)) >> 63)))  # zero stays so


cdef dispatched_void raise_all(double* shares, Py_ssize_t count, double power) noexcept nogil:
    """None is above one."""
    cdef Doubles last = spread(1)
    cdef Py_ssize_t i, n_last = count % 4
    for i in range(count // 4):
        (<Doubles*>shares)[i] = raised((<Doubles*>shares)[i], power)
    memcpy(&last, shares + count - n_last, n_last * sizeof(double))
    last = raised(last, power)
    memcpy(shares + count - n_last, &last, n_last * sizeof(double))


@cython.final
cdef class Calibrator:
    cdef double power, spread
    cdef const double[::1] factors
    cdef const float[:, ::1] costs

    def __cinit__(self, calibration, Py_ssize_t n_classes):
        self.power, self.spread = calibration.power, calibration.spread
        self.factors = np.array(calibration.class_factors or [1] * n_classes, float)
        self.costs = calibration.costs

    cdef void sharpen(
        self, const double* estimates, Py_ssize_t n_cases, double* shares
    ) noexcept nogil:
        """Each case's estimates over its highest, to the power."""
        cdef Py_ssize_t case, place, n_classes = self.factors.shape[0]
        cdef double top
        for case in range(n_cases):
            top = 1e-300
            for place in range(case * n_classes, (case + 1) * n_classes):
                top = max(top, estimates[place])
            for place in range(case * n_classes, (case + 1) * n_classes):
                shares[place] = estimates[place] / top
        if self.power != 1:
            raise_all(shares, n_cases * n_classes, self.power)

    cdef inline void normalise(self, double* shares, Py_ssize_t tied) noexcept nogil:
        """Unless `tied` is negative, that class is raised to the level of the likeliest."""
        cdef Py_ssize_t label, n_classes = self.factors.shape[0]
        cdef double share, highest = 0, total = 0, even = 1.0 / n_classes
        for label in range(n_classes):
            shares[label] = share = shares[label] * self.factors[label] + 1e-300
            highest = max(highest, share)
            total += 0 if label == tied else share
        if tied >= 0:
            shares[tied] = highest
            total += highest
        # In this order, two tied classes get exactly a half, which a cut-off of 0.5 must not split.
        for label in range(n_classes):
            share = shares[label] / total
            shares[label] = share + self.spread * (even - share)

    def apply(self, double[:, ::1] estimates, const uint16_t[::1] labels):
        """In place. The labels are the classes predicted; without them, none is favoured."""
        cdef bint ties = self.costs is None and labels is not None
        cdef Py_ssize_t case, stop = 0, step = max(1, SHARES_AT_ONCE // estimates.shape[1])
        with nogil:
            for case in range(estimates.shape[0]):
                if case == stop:
                    stop = min(case + step, estimates.shape[0])
                    self.sharpen(&estimates[case, 0], stop - case, &estimates[case, 0])
                self.normalise(&estimates[case, 0], labels[case] if ties else -1)

    def cheapest(self, const double[:, ::1] estimates):
        """Each case's class of least expected cost, or its likeliest, and its probability."""
        cdef uint16_t[::1] labels = np.empty(estimates.shape[0], np.uint16)
        cdef float[::1] confidences = np.empty(estimates.shape[0], np.float32)
        cdef double[::1] shares = np.empty(estimates.shape[1])
        cdef bint has_costs = self.costs is not None
        cdef Py_ssize_t case, label, best
        with nogil:
            for case in range(estimates.shape[0]):
                self.sharpen(&estimates[case, 0], 1, &shares[0])
                self.normalise(&shares[0], -1)
                best = cheapest_class(&shares[0], self.costs, TIE) if has_costs else 0
                for label in range(0 if has_costs else shares.shape[0]):
                    best = label if shares[label] > shares[best] else best
                labels[case], confidences[case] = best, shares[best]
        return labels.base, confidences.base
