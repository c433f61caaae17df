"""Classifies cases with a ruleset: the rules that cover a case vote."""

import numpy as np

from libc.math cimport exp
from libc.stdint cimport int32_t, uint16_t, uint64_t, uint8_t

from ..core.intrinsics cimport trailing_zeros
from ..rules.conditions cimport Conditions


cdef enum:
    WORDS = 16
    BATCH = 64 * WORDS
    MOST_WEIGHT = 300  # so that odds never overflow


def vote(
    Conditions conditions,
    const int32_t[::1] members,
    const int32_t[:, ::1] rules,
    int default_class,
    Py_ssize_t start,
    uint16_t[::1] labels,
    float[::1] confidences,
    uint8_t[:, :] consulted,
    int32_t[:, ::1] totals,
    const double[::1] weights,
    const double[::1] base_odds,
    double[:, ::1] estimates,
):
    """Classify the dataset's rows from `start` on, as many as `labels` holds.

    A row of `rules` gives a rule's class, its vote and the range of `members` that numbers its
    conditions. The last rule to cover a case for the winning class gives the confidence. Unless
    it is None, `totals` holds the votes of earlier rules, and gains these. Unless it is None,
    `estimates` gains each case's, from the rules' `weights` and the classes' `base_odds`.
    """
    cdef Py_ssize_t n_classes = conditions.dataset.n_classes, count = labels.shape[0]
    cdef uint64_t[:, ::1] bits = np.empty((conditions.count + 1, WORDS), np.uint64)
    cdef uint64_t[:, ::1] fired = np.empty((conditions.count + 1, WORDS), np.uint64)
    cdef int32_t[:, :, ::1] tallies = np.empty((BATCH, n_classes, 2), np.int32)
    cdef double[:, ::1] sums = np.zeros((BATCH, n_classes))
    cdef uint64_t covered[WORDS]
    cdef Py_ssize_t batch, first, rule, i, j, word, case, best
    cdef uint64_t rest
    with nogil:
        for batch in range((count + BATCH - 1) // BATCH):
            first = batch * BATCH
            for i in range(conditions.count):
                conditions.fill(i, start + first, WORDS, &bits[i, 0])
            fired[:, :] = 0
            tallies[:, :, :] = 0
            for rule in range(rules.shape[0]):
                for word in range(WORDS):
                    covered[word] = ~0ULL
                for i in range(rules[rule, 2], rules[rule, 3]):
                    for word in range(WORDS):
                        covered[word] &= bits[members[i], word]
                for i in range(rules[rule, 2], rules[rule, 3]):
                    for word in range(WORDS):
                        fired[members[i], word] |= covered[word]
                for word in range(WORDS):
                    rest = covered[word]
                    while rest:
                        case = 64 * word + trailing_zeros(rest)
                        tallies[case, rules[rule, 0], 0] += rules[rule, 1]
                        tallies[case, rules[rule, 0], 1] = rules[rule, 1]
                        if estimates is not None:
                            sums[case, rules[rule, 0]] += weights[rule]
                        rest &= rest - 1
            for case in range(min(BATCH, count - first)):
                if estimates is not None:
                    add_estimates(&sums[case, 0], base_odds, &estimates[first + case, 0])
                if totals is not None:
                    for j in range(n_classes):
                        totals[first + case, j] += tallies[case, j, 0]
                        tallies[case, j, 0] = totals[first + case, j]
                best = default_class
                for j in range(n_classes):
                    if tallies[case, j, 0] > tallies[case, best, 0]:
                        best = j
                labels[first + case] = best
                confidences[first + case] = (
                    tallies[case, best, 1] / 1000.0 if tallies[case, best, 0] else 0.5
                )
            if consulted is not None:
                mark_consulted(conditions, fired, consulted[:, first:min(first + BATCH, count)])


cdef inline void add_estimates(
    double* sums, const double[::1] base_odds, double* estimates
) noexcept nogil:
    """The sums of the weights are left at zero for the next case."""
    cdef Py_ssize_t label
    cdef double total = 0, factor
    for label in range(base_odds.shape[0]):
        factor = exp(min(max(sums[label], -MOST_WEIGHT), MOST_WEIGHT)) if sums[label] else 1
        sums[label] = base_odds[label] * factor
        total += sums[label]
    for label in range(base_odds.shape[0]):
        estimates[label] += sums[label] / total
        sums[label] = 0


cdef void mark_consulted(
    Conditions conditions, uint64_t[:, ::1] fired, uint8_t[:, :] consulted
) noexcept nogil:
    """Conditions come sorted by attribute, so each attribute's cases are gathered first."""
    cdef Py_ssize_t i, word, case
    cdef int attribute
    cdef uint64_t rest
    for i in range(conditions.count):
        attribute = conditions.sets[i].attribute
        for word in range(WORDS):
            rest = fired[i, word]
            if i + 1 < conditions.count and conditions.sets[i + 1].attribute == attribute:
                fired[i + 1, word] |= rest
                continue
            while rest:
                case = 64 * word + trailing_zeros(rest)
                if case < consulted.shape[1]:
                    consulted[attribute >> 3, case] |= 1 << (attribute & 7)
                rest &= rest - 1
