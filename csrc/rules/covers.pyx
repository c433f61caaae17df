"""Sparse bit sets of the cases that rules cover."""

cimport cython

import numpy as np

from libc.stdint cimport int32_t, uint16_t, uint8_t

from ..core.dataset cimport NativeColumn, NativeDataset, code_at
from ..core.intrinsics cimport count_bits, dispatched_void, trailing_zeros


cdef dispatched_void count_cover(
    const uint32_t* places,
    const uint64_t* words,
    Py_ssize_t n_words,
    const uint64_t* of_class,
    double* totals,
) noexcept nogil:
    cdef Py_ssize_t i, covered = 0, right = 0
    for i in range(n_words):
        covered += count_bits(words[i])
        right += count_bits(words[i] & of_class[places[i]])
    totals[0], totals[1] = covered, right


@cython.final
cdef class Covers:
    def __cinit__(self, starts, stops, places, words):
        self.starts, self.stops, self.places, self.words = starts, stops, places, words

    def weigh(
        self,
        Py_ssize_t first,
        Py_ssize_t last,
        const int32_t[::1] rule_labels,
        const uint16_t[::1] labels,
        const float[::1] plain_weights,
        const float[::1] weights,
        double[:, ::1] totals,
    ):
        """For rules first..last, sum the plain weights of the cases covered, and the weights of
        those of the rule's class."""
        cdef Py_ssize_t rule, word, case
        cdef double covered, right
        cdef uint64_t rest
        with nogil:
            for rule in range(first, last):
                covered = right = 0
                for word in range(self.starts[rule], self.stops[rule]):
                    rest = self.words[word]
                    while rest:
                        case = 64 * <Py_ssize_t>self.places[word] + trailing_zeros(rest)
                        covered += plain_weights[case]
                        right += weights[case] * (labels[case] == rule_labels[rule])
                        rest &= rest - 1
                totals[rule, 0], totals[rule, 1] = covered, right

    def count(self, const int32_t[::1] rule_labels, const uint64_t[:, ::1] class_sets):
        """What `weigh` gives for all the rules, if every case weighs one."""
        cdef double[:, ::1] totals = np.empty((rule_labels.shape[0], 2))
        cdef Py_ssize_t rule, start
        with nogil:
            for rule in range(rule_labels.shape[0]):
                start = self.starts[rule]
                count_cover(
                    &self.places[start],
                    &self.words[start],
                    self.stops[rule] - start,
                    &class_sets[rule_labels[rule], 0],
                    &totals[rule, 0],
                )
        return totals.base

    def codes_met(self, Py_ssize_t rule, NativeDataset dataset, int attribute, tuple codes):
        """Those of an attribute's codes that occur among the cases a rule covers."""
        cdef const NativeColumn* column = &dataset.columns[attribute]
        cdef bytearray flags = bytearray(column.n_codes)
        cdef uint8_t* met = flags
        cdef Py_ssize_t word, missing = len(codes)
        cdef uint64_t rest
        cdef uint32_t code
        for word in range(self.starts[rule], self.stops[rule]):
            rest = self.words[word]
            while rest:
                code = code_at(column, 64 * <Py_ssize_t>self.places[word] + trailing_zeros(rest))
                missing -= not met[code]
                met[code] = True
                rest &= rest - 1
            if not missing:
                return codes
        return tuple([each for each in codes if met[<uint32_t>each]])

    def choose_greedily(
        self, const int32_t[::1] rules, int label, labels, weights, double min_cases
    ):
        """Of one class's rules, in order, those that add more of its cases than of others."""
        cdef const uint16_t[::1] classes = labels
        cdef const float[::1] case_weights = weights
        cdef uint64_t[::1] taken = np.zeros(classes.shape[0] // 64 + 1, np.uint64)
        cdef double left = weights[labels == label].sum(dtype=np.float64), all_wrong = 0
        cdef double gained[2]
        cdef Py_ssize_t i, word, case
        cdef uint64_t rest
        chosen = []
        for i in range(rules.shape[0]):
            if left <= all_wrong:
                break
            gained[0] = gained[1] = 0
            for word in range(self.starts[rules[i]], self.stops[rules[i]]):
                rest = self.words[word] & ~taken[self.places[word]]
                while rest:
                    case = 64 * <Py_ssize_t>self.places[word] + trailing_zeros(rest)
                    gained[classes[case] == label] += case_weights[case]
                    rest &= rest - 1
            if gained[1] - gained[0] > min_cases + 1e-4:
                chosen.append(rules[i])
                left -= gained[1]
                all_wrong += gained[0]
                for word in range(self.starts[rules[i]], self.stops[rules[i]]):
                    taken[self.places[word]] |= self.words[word]
        return chosen
