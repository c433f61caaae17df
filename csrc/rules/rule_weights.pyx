"""Fits a weight to each rule: ridge-penalised multinomial regression, by coordinate descent.

A class's odds for a case are exp(its bias + the weights of its rules that cover the case).
"""

cimport cython

import numpy as np

from libc.math cimport exp
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t

from ..core.intrinsics cimport count_bits, prefetch
from .covers cimport Cover, CoverWord, Covers, first_case
from .intersections cimport key_of


cdef double LONGEST_STEP = 2  # Newton's method overshoots where a probability is near 0 or 1
cdef double LEAST_ODDS = 1e-100  # rounding can leave the other classes none

cdef enum:
    AHEAD = 24  # cases or cells

cdef struct Cell:
    double against  # the odds of the other classes, over those of its own
    double weight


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
    cdef const int64_t[::1] class_starts  # in `rules`
    cdef double[::1] right  # by rule: the weight of its class that it covers
    cdef double[::1] group_weights
    cdef double[::1] group_odds  # summed over the classes
    cdef int64_t[::1] rule_starts  # in `rule_cells`
    cdef uint32_t[::1] rule_cells  # numbered within the class
    cdef int64_t[::1] cell_starts  # by class
    cdef uint32_t[::1] cell_groups
    cdef double[::1] cell_factors  # exp(the sum of the rules' weights)
    cdef double[:, ::1] in_hand  # one class's cells, each a `Cell`

    def __cinit__(self, Covers covers, rules, rule_labels, labels, weights, Py_ssize_t n_classes):
        self.covers, self.rules, self.rule_labels = covers, rules, rule_labels
        self.class_starts = np.searchsorted(rule_labels, np.arange(n_classes + 1))
        self.right = np.zeros(len(rules))
        firsts = np.zeros(len(labels) // 64 + 1, np.uint64)
        groups = self.group_cases(labels, weights, firsts)
        self.group_weights = np.bincount(groups, weights)
        self.group_odds = np.empty(self.group_weights.shape[0])
        self.make_cells(groups, firsts)
        self.in_hand = np.empty((np.diff(self.cell_starts).max(), 2))

    cdef object group_cases(
        self, const uint16_t[::1] labels, const float[::1] weights, uint64_t[::1] firsts
    ):
        """Cases are known by the sum of their rules' keys. Marks the first case of each group,
        and fills in `right`."""
        cdef Py_ssize_t i, case, slot, n_groups = 0, n_cases = labels.shape[0]
        cdef Py_ssize_t mask = (2 << n_cases.bit_length()) - 1
        cdef uint64_t[::1] keys = np.zeros(n_cases, np.uint64)
        cdef uint32_t[::1] groups = np.empty(n_cases, np.uint32)
        cdef uint32_t[::1] table = np.zeros(mask + 1, np.uint32)  # groups, from 1
        cdef uint64_t key
        cdef double right
        cdef CoverWord word
        cdef Cover cover
        with nogil:
            for i in range(self.rules.shape[0]):
                cover, key, right = self.covers.covers[self.rules[i]], key_of(i), 0
                for word in cover.words[:cover.count]:
                    while word.bits:
                        case = first_case(word)
                        keys[case] += key
                        right += weights[case] * (labels[case] == self.rule_labels[i])
                        word.bits &= word.bits - 1
                self.right[i] = right
            for case in range(n_cases):  # the groups' keys take the place of the first cases'
                prefetch(&table[keys[min(case + AHEAD, n_cases - 1)] & mask])
                key = keys[case]
                slot = key & mask
                while table[slot] and keys[table[slot] - 1] != key:
                    slot = (slot + 1) & mask
                if not table[slot]:
                    keys[n_groups] = key
                    n_groups += 1
                    table[slot] = n_groups
                    firsts[case >> 6] |= 1ULL << (case & 63)
                groups[case] = table[slot] - 1
        return groups.base

    cdef int make_cells(self, const uint32_t[::1] groups, const uint64_t[::1] firsts) except -1:
        """A group's first case stands for it."""
        cdef Py_ssize_t i, label, count = 0, n_cells = 0, n_classes = self.class_starts.shape[0] - 1
        cdef uint64_t[::1] reach = np.zeros(firsts.shape[0], np.uint64)
        cdef uint32_t[::1] cells = np.empty(groups.shape[0], np.uint32)  # by case
        cdef CoverWord word
        cdef Cover cover
        self.rule_starts = np.zeros(self.rules.shape[0] + 1, np.int64)
        self.cell_starts = np.zeros(n_classes + 1, np.int64)
        for i in range(self.rules.shape[0]):
            cover = self.covers.covers[self.rules[i]]
            for word in cover.words[:cover.count]:
                count += count_bits(word.bits & firsts[word.place])
        self.rule_cells, self.cell_groups = np.empty((2, count), np.uint32)
        with nogil:
            count = 0
            for label in range(n_classes):
                for i in range(self.class_starts[label], self.class_starts[label + 1]):
                    cover = self.covers.covers[self.rules[i]]
                    for word in cover.words[:cover.count]:
                        reach[word.place] |= word.bits
                for i in range(reach.shape[0]):
                    word, reach[i] = CoverWord(reach[i] & firsts[i], i), 0
                    while word.bits:
                        cells[first_case(word)] = n_cells - self.cell_starts[label]
                        self.cell_groups[n_cells] = groups[first_case(word)]
                        n_cells += 1
                        word.bits &= word.bits - 1
                self.cell_starts[label + 1] = n_cells
                for i in range(self.class_starts[label], self.class_starts[label + 1]):
                    cover = self.covers.covers[self.rules[i]]
                    for word in cover.words[:cover.count]:
                        word.bits &= firsts[word.place]
                        while word.bits:
                            self.rule_cells[count] = cells[first_case(word)]
                            count += 1
                            word.bits &= word.bits - 1
                    self.rule_starts[i + 1] = count
        self.cell_factors = np.ones(n_cells)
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
        cdef Py_ssize_t _sweep, label
        cdef double gain
        with nogil:
            for _sweep in range(most_sweeps):
                self.sum_odds(bases)
                gain = 0
                for label in range(bases.shape[0]):
                    gain += self.improve_class(label, weights, bases[label], ridge)
                self.improve_biases(class_weights, log_priors, ridge, biases, bases)
                if gain < least_gain or stop[0]:
                    break
        return weights.base, biases.base

    cdef void sum_odds(self, const double[::1] bases) noexcept nogil:
        cdef Py_ssize_t label, cell
        cdef double total = 0
        for label in range(bases.shape[0]):
            total += bases[label]
        self.group_odds[:] = total
        for label in range(bases.shape[0]):
            for cell in range(self.cell_starts[label], self.cell_starts[label + 1]):
                self.group_odds[self.cell_groups[cell]] += bases[label] * (
                    self.cell_factors[cell] - 1
                )

    cdef double improve_class(
        self, Py_ssize_t label, double[::1] weights, double base, double ridge
    ) noexcept nogil:
        """Returns about how much log-likelihood that gains."""
        cdef Py_ssize_t i, first = self.cell_starts[label]
        cdef Py_ssize_t n_cells = self.cell_starts[label + 1] - first
        cdef const uint32_t* groups = &self.cell_groups[first]
        cdef double* factors = &self.cell_factors[first]
        cdef Cell* cells = <Cell*>&self.in_hand[0, 0]
        cdef double own, others, gain = 0, per_base = 1 / base
        for i in range(n_cells):
            own = base * factors[i]
            self.group_odds[groups[i]] = others = max(self.group_odds[groups[i]] - own, LEAST_ODDS)
            cells[i] = Cell(others / own, self.group_weights[groups[i]])
        for i in range(self.class_starts[label], self.class_starts[label + 1]):
            gain += self.improve_weight(i, &weights[i], ridge)
        for i in range(n_cells):
            own = self.group_odds[groups[i]] / cells[i].against
            self.group_odds[groups[i]] += own
            factors[i] = own * per_base
        return gain

    cdef double improve_weight(self, Py_ssize_t rule, double* weight, double ridge) noexcept nogil:
        cdef const uint32_t* numbers = &self.rule_cells[self.rule_starts[rule]]
        cdef Py_ssize_t i, count = self.rule_starts[rule + 1] - self.rule_starts[rule]
        cdef Cell* cells = <Cell*>&self.in_hand[0, 0]
        cdef double share, expected, slope = self.right[rule] - ridge * weight[0], curvature = ridge
        for i in range(count):
            prefetch(&cells[numbers[min(i + AHEAD, count - 1)]])
            share = 1 / (1 + cells[numbers[i]].against)
            expected = cells[numbers[i]].weight * share
            slope -= expected
            curvature += expected * (1 - share)
        cdef double step = newton_step(slope, curvature), factor = exp(-step)
        weight[0] += step
        for i in range(count):
            cells[numbers[i]].against *= factor
        return step * slope / 2

    cdef void improve_biases(
        self,
        const double[::1] class_weights,
        const double[::1] log_priors,
        double ridge,
        double[::1] biases,
        double[::1] bases,
    ) noexcept nogil:
        """All at once, so each takes half its step. The groups' odds are left inverted."""
        cdef Py_ssize_t group, cell, label
        cdef double inverse, weight, factor, expected, curvature, more, more_squared
        cdef double plain = 0, squared = 0
        for group in range(self.group_odds.shape[0]):
            self.group_odds[group] = inverse = 1 / self.group_odds[group]
            plain += self.group_weights[group] * inverse
            squared += self.group_weights[group] * inverse * inverse
        for label in range(biases.shape[0]):
            more = more_squared = 0
            for cell in range(self.cell_starts[label], self.cell_starts[label + 1]):
                group, factor = self.cell_groups[cell], self.cell_factors[cell]
                inverse, weight = self.group_odds[group], self.group_weights[group]
                more += weight * inverse * (factor - 1)
                more_squared += weight * inverse * inverse * (factor * factor - 1)
            expected = bases[label] * (plain + more)
            curvature = expected - bases[label] * bases[label] * (squared + more_squared)
            biases[label] += 0.5 * newton_step(
                class_weights[label] - expected - ridge * (biases[label] - log_priors[label]),
                max(curvature, 0.0) + ridge,
            )
            bases[label] = exp(biases[label])
