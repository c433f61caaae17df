"""The votes of a boosted classifier's members, summed in single precision as C5.0 sums them."""

import numpy as np

from libc.float cimport FLT_MIN
from libc.stdint cimport uint16_t, uint8_t


cdef class Votes:
    cdef float[:, ::1] votes
    cdef float[::1] totals

    def __cinit__(self, Py_ssize_t n_cases, Py_ssize_t n_classes):
        self.votes = np.zeros((n_cases, n_classes), np.float32)
        self.totals = np.zeros(n_cases, np.float32)

    def add(self, const uint16_t[::1] labels, const float[::1] confidences):
        cdef Py_ssize_t case
        with nogil:
            for case in range(labels.shape[0]):
                self.votes[case, labels[case]] += confidences[case]
                self.totals[case] += confidences[case]

    def outcome(self, int default_class):
        """Each case's class and its share. The default class wins ties, and after it the first."""
        cdef uint16_t[::1] labels = np.empty(self.totals.shape[0], np.uint16)
        cdef float[::1] shares = np.empty(self.totals.shape[0], np.float32)
        cdef Py_ssize_t case, label, best
        cdef float total, share, lead
        with nogil:
            for case in range(labels.shape[0]):
                total, best = max(self.totals[case], <float>FLT_MIN), default_class
                lead = self.votes[case, best] / total
                for label in range(self.votes.shape[1]):
                    share = self.votes[case, label] / total
                    best += (label - best) * (share > lead)
                    lead = max(lead, share)
                labels[case], shares[case] = best, lead
        return labels.base, shares.base

    def give_up(self, const uint16_t[::1] labels, int trial, int n_trials, uint8_t[::1] active):
        """Clear the flags of cases whose own class the remaining members cannot give the lead."""
        cdef Py_ssize_t case, label
        cdef float reach
        with nogil:
            for case in range(labels.shape[0]):
                reach = (self.votes[case, labels[case]] + <float>(n_trials - 1)) - <float>trial
                for label in range(self.votes.shape[1]):
                    active[case] &= self.votes[case, label] <= reach
