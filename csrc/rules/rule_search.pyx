"""Chooses rules by hill climbing on the length of a message that states them and their errors."""

import numpy as np

from libc.math cimport INFINITY, fabs, rint
from libc.stdint cimport int32_t, uint64_t, uint8_t

from ..core.entropy cimport lg
from ..core.intrinsics cimport dispatched_void, load_atomically
from .case_weights cimport CaseWeights, Load
from .covers cimport Cover, CoverWord, Covers
from .generalising cimport theory_bits
from .rule_votes cimport RUN_BITS, RuleVotes


cdef double ROUNDING = 2e-7  # more than single precision can take from a length, as a share

cdef enum:
    RUN = 1 << RUN_BITS

cdef struct Code:
    float n_cases
    float per_error
    float per_right
    double per_correction

# All the additions, or all the removals.
cdef struct Moves:
    const double* changes  # to the errors
    const double* prices  # of the rules' bits, and infinite for a rule that cannot so move
    const float* lengths
    uint8_t* revised  # by run
    double* least  # of each run's estimates
    Py_ssize_t count
    double sign
    double total  # of the selected rules' lengths
    double orderings  # the bits saved since the rules have no order

cdef struct Choice:
    double length
    Py_ssize_t rule


cdef inline double message_length(Code code, double theory, float errors) noexcept nogil:
    """In hundredths of a bit. It is compared when rounded, so that near ties are ties."""
    return 100 * (
        theory_bits(max(0.0, theory))
        + errors * code.per_error
        + (code.n_cases - errors) * code.per_right
        + errors * code.per_correction
    )


cdef inline void set_prices(
    double[:, ::1] prices, Py_ssize_t rule, float length, bint is_selected
) noexcept nogil:
    prices[0, rule] = INFINITY if is_selected else 100 * theory_bits(length)
    prices[1, rule] = -100 * theory_bits(length) if is_selected else INFINITY


cdef inline double estimate(const Moves* moves, double slope, Py_ssize_t rule) noexcept nogil:
    """The part of the length that varies, which is all but linear in the change and the bits."""
    return slope * moves.changes[rule] + moves.prices[rule]


cdef inline double least_estimate(const Moves* moves, double slope, Py_ssize_t run) noexcept nogil:
    cdef Py_ssize_t i, first = run * RUN
    cdef double estimates[RUN]
    cdef Py_ssize_t size = RUN // 2
    if first + RUN > moves.count:
        return -INFINITY
    for i in range(RUN):
        estimates[i] = estimate(moves, slope, first + i)
    while size:  # by halves, which the compiler can vectorize
        for i in range(size):
            estimates[i] = min(estimates[i], estimates[i + size])
        size //= 2
    return estimates[0]


cdef dispatched_void consider(
    Code code, Moves moves, double errors, Py_ssize_t barred, Choice* choice
) noexcept nogil:
    """Estimates rule out most moves, a run at a time."""
    cdef double slope = 100 * (<double>code.per_error - code.per_right + code.per_correction)
    cdef double base = 100 * theory_bits(moves.total - moves.orderings) + slope * errors
    cdef double length
    cdef Py_ssize_t run, rule
    base += 100 * <double>code.n_cases * code.per_right
    base -= 1 + ROUNDING * (fabs(choice.length) + fabs(base))
    cdef double limit = choice.length - base
    for run in range((moves.count + RUN - 1) // RUN):
        if moves.revised[run]:
            moves.revised[run], moves.least[run] = False, least_estimate(&moves, slope, run)
        if moves.least[run] > limit:
            continue
        for rule in range(run * RUN, min((run + 1) * RUN, moves.count)):
            if estimate(&moves, slope, rule) > limit or rule == barred:
                continue
            length = rint(
                message_length(
                    code,
                    moves.total + moves.sign * moves.lengths[rule] - moves.orderings,
                    errors + moves.changes[rule],
                )
            )
            if length < choice.length or (length == choice.length and moves.sign < 0):
                choice[0], limit = Choice(length, rule), length - base


def choose_greedily(
    Covers covers,
    const int32_t[::1] rules,
    int label,
    CaseWeights weights,
    double class_weight,
    double min_cases,
    const uint8_t[::1] stop,
):
    """Of one class's rules, in order, those that add more of its cases than of others."""
    cdef Py_ssize_t i, n_words = weights.class_sets.shape[1]
    cdef uint64_t[::1] taken = np.zeros(n_words, np.uint64)
    cdef uint8_t[::1] room = np.empty((n_words + 1) * sizeof(CoverWord), np.uint8)
    cdef uint8_t[::1] chosen = np.zeros(rules.shape[0], np.uint8)
    cdef CoverWord* words = <CoverWord*>&room[0]
    cdef double right, wrong, left = class_weight, all_wrong = 0
    cdef Cover cover, fresh = Cover(words, 0)
    cdef CoverWord word
    cdef Load load
    with nogil:
        for i in range(rules.shape[0]):
            if left <= all_wrong or load_atomically(&stop[0]):
                break
            cover, fresh.count = covers.covers[rules[i]], 0
            for word in cover.words[:cover.count]:
                word.bits &= ~taken[word.place]
                words[fresh.count].bits, words[fresh.count].place = word.bits, word.place
                fresh.count += word.bits != 0
            load = weights.weigh_cover(fresh, label)
            right, wrong = weights.unit * (load.cases - load.errors), weights.unit * load.errors
            if right - wrong > min_cases + 1e-4:
                chosen[i] = True
                left -= right
                all_wrong += wrong
                for word in words[:fresh.count]:
                    taken[word.place] |= word.bits
    return chosen.base.view(bool)


def climb(
    RuleVotes rule_votes,
    const float[::1] lengths,
    double errors,
    float error_rate,
    const uint8_t[::1] stop,
):
    """Add or remove one rule at a time, for as long as that shortens the message."""
    cdef Py_ssize_t rule, last = -1, size = 0, n_rules = lengths.shape[0]
    cdef double[::1] lg_factorials = np.zeros(n_rules + 2)
    cdef double[:, ::1] prices = np.empty((2, n_rules))  # to add each rule, and to remove it
    cdef double total = 0
    cdef Code code = Code(
        rule_votes.labels.shape[0],
        -lg(error_rate),
        -lg(1 - error_rate),
        lg(rule_votes.n_classes - 1),
    )
    cdef double[:, ::1] least = np.empty_like(rule_votes.revised, float)
    cdef Moves adding, removing
    cdef Choice choice
    adding.lengths, adding.count = &lengths[0], n_rules
    removing.lengths, removing.count = &lengths[0], n_rules
    adding.changes, adding.prices, adding.sign = &rule_votes.if_added[0], &prices[0, 0], 1
    removing.changes, removing.prices, removing.sign = &rule_votes.if_removed[0], &prices[1, 0], -1
    adding.revised, adding.least = &rule_votes.revised[0, 0], &least[0, 0]
    removing.revised, removing.least = &rule_votes.revised[1, 0], &least[1, 0]
    with nogil:
        for rule in range(n_rules):
            lg_factorials[rule + 2] = lg_factorials[rule + 1] + lg(rule + 2)
            set_prices(prices, rule, lengths[rule], rule_votes.selected[rule])
            if rule_votes.selected[rule]:
                size += 1
                total += lengths[rule]
        while not load_atomically(&stop[0]):
            choice = Choice(rint(message_length(code, total - lg_factorials[size], errors)), -1)
            adding.total = removing.total = total
            if size:
                removing.orderings = lg_factorials[size - 1]
                consider(code, removing, errors, last, &choice)
            if errors >= 0.001:
                adding.orderings = lg_factorials[size + 1]
                consider(code, adding, errors, last, &choice)
            if choice.rule < 0:
                break
            last = rule = choice.rule
            if rule_votes.selected[rule]:
                errors += rule_votes.if_removed[rule]
                size, total = size - 1, total - lengths[rule]
            else:
                errors += rule_votes.if_added[rule]
                size, total = size + 1, total + lengths[rule]
            rule_votes.toggle(rule)
            set_prices(prices, rule, lengths[rule], rule_votes.selected[rule])


def order_by_utility(RuleVotes rule_votes, const float[::1] lengths, const uint8_t[::1] stop):
    """Remove the selected rules one by one, the least useful first, and list them so."""
    cdef Py_ssize_t[::1] rules = np.flatnonzero(rule_votes.selection)
    cdef Py_ssize_t first, i, least, rule
    cdef const double[::1] changes = rule_votes.if_removed
    cdef double margin
    with nogil:
        for first in range(rules.shape[0]):
            if load_atomically(&stop[0]):
                break
            least = first
            for i in range(first + 1, rules.shape[0]):
                margin = changes[rules[i]] - changes[rules[least]]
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
