"""Chooses rules by hill climbing on the length of a message that states them and their errors."""

import numpy as np

from libc.math cimport rint
from libc.stdint cimport uint8_t

from ..core.entropy cimport lg
from ..core.intrinsics cimport load_atomically
from .generalising cimport theory_bits
from .rule_votes cimport RuleVotes


cdef struct Code:
    float n_cases
    float per_error
    float per_right
    double per_correction


cdef inline double message_length(Code code, double theory, float errors) noexcept nogil:
    """In hundredths of a bit. It is compared when rounded, so that near ties are ties."""
    return 100 * (
        theory_bits(max(0.0, theory))
        + errors * code.per_error
        + (code.n_cases - errors) * code.per_right
        + errors * code.per_correction
    )


def climb(
    RuleVotes rule_votes,
    const float[::1] lengths,
    double errors,
    float error_rate,
    const uint8_t[::1] stop,
):
    """Add or remove one rule at a time, for as long as that shortens the message."""
    cdef Code code = Code(
        rule_votes.labels.shape[0], -lg(error_rate), -lg(1 - error_rate), lg(
            rule_votes.n_classes - 1
        )
    )
    cdef Py_ssize_t rule, best, last = -1, size = 0, n_rules = lengths.shape[0]
    cdef double[::1] lg_factorials = np.zeros(n_rules + 2)
    cdef double total = 0, shortest, length, theory
    cdef bint removing
    with nogil:
        for rule in range(n_rules):
            lg_factorials[rule + 2] = lg_factorials[rule + 1] + lg(rule + 2)
            if rule_votes.selected[rule]:
                size += 1
                total += lengths[rule]
        while not load_atomically(&stop[0]):
            shortest, best = rint(message_length(code, total - lg_factorials[size], errors)), -1
            for rule in range(n_rules):
                removing = rule_votes.selected[rule]
                if removing:
                    theory = total - lengths[rule] - lg_factorials[size - 1]
                else:
                    theory = total + lengths[rule] - lg_factorials[size + 1]
                length = message_length(code, theory, errors + rule_votes.changes[rule])
                if length > shortest + 1:
                    continue
                length = rint(length)
                if length <= shortest and rule != last:
                    if removing or (length < shortest and errors >= 0.001):
                        shortest, best = length, rule
            if best < 0:
                break
            last = best
            errors += rule_votes.changes[best]
            rule_votes.toggle(best)
            size += 1 if rule_votes.selected[best] else -1
            total += lengths[best] if rule_votes.selected[best] else -lengths[best]


def order_by_utility(RuleVotes rule_votes, const float[::1] lengths, const uint8_t[::1] stop):
    """Remove the selected rules one by one, the least useful first, and list them so."""
    cdef Py_ssize_t[::1] rules = np.flatnonzero(rule_votes.selection)
    cdef Py_ssize_t first, i, least, rule
    cdef double margin
    with nogil:
        for first in range(rules.shape[0]):
            if load_atomically(&stop[0]):
                break
            least = first
            for i in range(first + 1, rules.shape[0]):
                margin = rule_votes.changes[rules[i]] - rule_votes.changes[rules[least]]
                if margin < -0.001 or (
                    margin < 0.001 and lengths[rules[i]] > lengths[rules[least]]
                ):
                    least = i
            rule = rules[least]
            for i in range(least, first, -1):
                rules[i] = rules[i - 1]
            rules[first] = rule
            rule_votes.toggle(rule)
    return np.asarray(rules).tolist()
