"""Fits a weight to each rule: ridge-penalised multinomial regression, by coordinate descent.

A class's odds for a case are exp(its bias + the weights of its rules that cover the case).
"""

cimport cython

import numpy as np

from libc.math cimport exp
from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t, uint8_t

from ..core.intrinsics cimport count_bits, trailing_zeros
from .covers cimport Covers


cdef double LONGEST_STEP = 2  # Newton's method overshoots where a probability is near 0 or 1


cdef inline double newton_step(double slope, double curvature) noexcept nogil:
    return min(max(slope / curvature, -LONGEST_STEP), LONGEST_STEP)


@cython.final
cdef class RuleRegression:
    """Cases that the same rules cover form a group, and are fitted as one.

    A group has a cell for each class whose rules cover it, so absent classes cost nothing.
    """

    cdef Covers covers
    cdef const int32_t[::1] rules  # in order of class
    cdef const int32_t[::1] rule_labels
    cdef double[::1] right  # by rule: the weight of its class that it covers
    cdef double[::1] group_weights
    cdef double[::1] group_odds  # summed over the classes
    cdef int64_t[::1] rule_starts  # in `rule_cells`
    cdef int64_t[::1] rule_cells
    cdef int64_t[::1] cell_groups
    cdef uint16_t[::1] cell_labels
    cdef double[::1] cell_factors  # exp(the sum of the rules' weights)
    cdef Py_ssize_t n_cells

    def __cinit__(self, Covers covers, rules, rule_labels, labels, weights):
        self.covers, self.rules, self.rule_labels = covers, rules, rule_labels
        self.right = np.zeros(len(rules))
        cdef Py_ssize_t n_covered = self.count_covered()
        groups = self.group_cases(labels, weights, n_covered)
        self.group_weights = np.bincount(groups, weights)
        self.group_odds = np.empty(self.group_weights.shape[0])
        self.make_cells(groups, n_covered)

    cdef Py_ssize_t count_covered(self) noexcept:
        cdef Py_ssize_t i, word, count = 0
        for i in range(self.rules.shape[0]):
            for word in range(self.covers.starts[self.rules[i]], self.covers.stops[self.rules[i]]):
                count += count_bits(self.covers.words[word])
        return count

    cdef object group_cases(
        self, const uint16_t[::1] labels, const float[::1] weights, Py_ssize_t n_covered
    ):
        """Each rule moves the cases that it covers to new groups. Also fills in `right`."""
        cdef int64_t[::1] groups = np.zeros(labels.shape[0], np.int64)
        cdef int64_t[::1] moved_to = np.zeros(n_covered + 1, np.int64)
        cdef int64_t[::1] numbers = np.zeros(n_covered + 1, np.int64)
        cdef Py_ssize_t i, word, case, first_new, n_groups = 1, n_left = 0
        cdef uint64_t rest
        cdef double right
        with nogil:
            for i in range(self.rules.shape[0]):
                first_new, right = n_groups, 0
                for word in range(
                    self.covers.starts[self.rules[i]], self.covers.stops[self.rules[i]]
                ):
                    rest = self.covers.words[word]
                    while rest:
                        case = 64 * <Py_ssize_t>self.covers.places[word] + trailing_zeros(rest)
                        if moved_to[groups[case]] < first_new:
                            moved_to[groups[case]] = n_groups
                            n_groups += 1
                        groups[case] = moved_to[groups[case]]
                        right += weights[case] * (labels[case] == self.rule_labels[i])
                        rest &= rest - 1
                self.right[i] = right
            for case in range(groups.shape[0]):  # most groups have been emptied
                if not numbers[groups[case]]:
                    n_left += 1
                    numbers[groups[case]] = n_left
                groups[case] = numbers[groups[case]] - 1
        return groups.base

    cdef int make_cells(self, const int64_t[::1] groups, Py_ssize_t n_covered) except -1:
        cdef Py_ssize_t n_groups = self.group_weights.shape[0]
        cdef int64_t[::1] last_cell = np.full(n_groups, -1, np.int64)
        cdef int32_t[::1] last_rule = np.full(n_groups, -1, np.int32)
        cdef Py_ssize_t i, word, group, cell, count = 0
        cdef uint64_t rest
        self.rule_starts = np.zeros(self.rules.shape[0] + 1, np.int64)
        self.rule_cells = np.empty(n_covered, np.int64)
        self.cell_groups = np.empty(n_covered, np.int64)
        self.cell_labels = np.empty(n_covered, np.uint16)
        with nogil:
            for i in range(self.rules.shape[0]):
                for word in range(
                    self.covers.starts[self.rules[i]], self.covers.stops[self.rules[i]]
                ):
                    rest = self.covers.words[word]
                    while rest:
                        group = groups[
                            64 * <Py_ssize_t>self.covers.places[word] + trailing_zeros(rest)
                        ]
                        rest &= rest - 1
                        if last_rule[group] == i:
                            continue
                        last_rule[group], cell = i, last_cell[group]
                        if cell < 0 or self.cell_labels[cell] != self.rule_labels[i]:
                            last_cell[group] = cell = self.n_cells
                            self.cell_groups[cell] = group
                            self.cell_labels[cell] = self.rule_labels[i]
                            self.n_cells += 1
                        self.rule_cells[count] = cell
                        count += 1
                self.rule_starts[i + 1] = count
        return 0

    def fit(
        self,
        const double[::1] class_weights,
        const double[::1] log_priors,
        double ridge,
        double least_gain,
        int most_sweeps,
        const uint8_t[::1] stop,
    ):
        """The rules' weights, and the classes' biases, which are drawn towards the priors."""
        cdef double[::1] weights = np.zeros(self.rules.shape[0])
        cdef double[::1] biases = np.array(log_priors)
        cdef double[::1] bases = np.exp(log_priors)
        cdef double[:, ::1] sums = np.empty((biases.shape[0], 2))
        cdef Py_ssize_t _sweep, i
        cdef double gain
        self.cell_factors = np.ones(self.n_cells)
        with nogil:
            for _sweep in range(most_sweeps):
                self.sum_odds(bases)
                gain = 0
                for i in range(weights.shape[0]):
                    gain += self.improve_weight(i, &weights[i], bases[self.rule_labels[i]], ridge)
                self.improve_biases(class_weights, log_priors, ridge, biases, bases, sums)
                if gain < least_gain or stop[0]:
                    break
        return weights.base, biases.base

    cdef void sum_odds(self, const double[::1] bases) noexcept nogil:
        cdef Py_ssize_t label, cell
        cdef double total = 0
        for label in range(bases.shape[0]):
            total += bases[label]
        self.group_odds[:] = total
        for cell in range(self.n_cells):
            self.group_odds[self.cell_groups[cell]] += bases[self.cell_labels[cell]] * (
                self.cell_factors[cell] - 1
            )

    cdef double improve_weight(
        self, Py_ssize_t rule, double* weight, double base, double ridge
    ) noexcept nogil:
        """Returns about how much log-likelihood that gains."""
        cdef const int64_t* cells = &self.rule_cells[0]
        cdef const int64_t* groups = &self.cell_groups[0]
        cdef const double* group_weights = &self.group_weights[0]
        cdef double* factors = &self.cell_factors[0]
        cdef double* odds = &self.group_odds[0]
        cdef double share, expected, slope = self.right[rule] - ridge * weight[0], curvature = ridge
        cdef int64_t cell
        for cell in cells[self.rule_starts[rule]:self.rule_starts[rule + 1]]:
            share = min(base * factors[cell] / odds[groups[cell]], 1.0)
            expected = group_weights[groups[cell]] * share
            slope -= expected
            curvature += expected * (1 - share)
        cdef double step = newton_step(slope, curvature), factor = exp(step)
        weight[0] += step
        for cell in cells[self.rule_starts[rule]:self.rule_starts[rule + 1]]:
            odds[groups[cell]] += base * factors[cell] * (factor - 1)
            factors[cell] *= factor
        return step * slope / 2

    cdef void improve_biases(
        self,
        const double[::1] class_weights,
        const double[::1] log_priors,
        double ridge,
        double[::1] biases,
        double[::1] bases,
        double[:, ::1] sums,
    ) noexcept nogil:
        """All at once, so each takes half its step. `sums` is room for two figures by class."""
        cdef Py_ssize_t group, cell, label
        cdef double inverse, weight, factor, expected, curvature, plain = 0, squared = 0
        for group in range(self.group_odds.shape[0]):
            inverse = 1 / self.group_odds[group]
            plain += self.group_weights[group] * inverse
            squared += self.group_weights[group] * inverse * inverse
        sums[:, :] = 0
        for cell in range(self.n_cells):
            group, factor = self.cell_groups[cell], self.cell_factors[cell]
            inverse, weight = 1 / self.group_odds[group], self.group_weights[group]
            sums[self.cell_labels[cell], 0] += weight * inverse * (factor - 1)
            sums[self.cell_labels[cell], 1] += weight * inverse * inverse * (factor * factor - 1)
        for label in range(biases.shape[0]):
            expected = bases[label] * (plain + sums[label, 0])
            curvature = expected - bases[label] * bases[label] * (squared + sums[label, 1])
            biases[label] += 0.5 * newton_step(
                class_weights[label] - expected - ridge * (biases[label] - log_priors[label]),
                max(curvature, 0.0) + ridge,
            )
            bases[label] = exp(biases[label])
