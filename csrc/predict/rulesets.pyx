"""Classifies cases with a ruleset: the rules that cover a case vote."""

import numpy as np

from libc.math cimport exp
from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from ..core.intrinsics cimport Lanes, any_bit, dispatched_void, trailing_zeros
from ..rules.conditions cimport TILE_BLOCKS, TILE_ROWS, TILE_WORDS, Conditions, tiles_for


cdef enum:
    MOST_WEIGHT = 300  # so that odds never overflow
    HITS = 1024

cdef struct Rule:
    int32_t label
    int32_t vote
    int32_t start  # in the members
    int32_t stop

cdef struct Ballot:
    const Rule* rules
    Py_ssize_t n_rules
    const int32_t* members
    const double* weights
    const Lanes* satisfied  # a tile for each condition
    Lanes* used  # likewise, the cases covered by a rule that has it; or NULL

# A word of the cases that a rule covers.
cdef struct Hit:
    uint64_t bits
    int32_t rule
    int32_t first  # the tally of its first case

# One class's, for one case.
cdef struct Tally:
    int32_t votes
    int32_t last_vote
    double weight


cdef inline void count_hits(Ballot ballot, Hit* hits, Hit* end, Tally* tallies) noexcept nogil:
    """Words have few bits, so one loop runs through them all with no branch to mispredict."""
    cdef Tally* tally
    cdef uint64_t bits = hits.bits, following
    cdef int32_t vote
    while hits < end:
        tally, vote = tallies + hits.first + trailing_zeros(bits), ballot.rules[hits.rule].vote
        tally.votes += vote
        tally.last_vote = vote
        tally.weight += ballot.weights[hits.rule]
        bits &= bits - 1
        following = hits[1].bits & -<uint64_t>(bits == 0)
        hits += bits == 0
        bits |= following


cdef dispatched_void count_votes(Ballot ballot, Tally* tallies) noexcept nogil:
    cdef Hit hits[HITS + TILE_WORDS + 1]
    cdef Hit* end = hits
    cdef Lanes covered[TILE_BLOCKS]
    cdef Py_ssize_t number, block, word
    cdef int32_t member
    cdef Rule rule
    hits[0].bits = 0
    for number in range(ballot.n_rules):
        rule = ballot.rules[number]
        for block in range(TILE_BLOCKS):
            covered[block] = ballot.satisfied[TILE_BLOCKS * ballot.members[rule.start] + block]
        for member in ballot.members[rule.start + 1:rule.stop]:
            for block in range(TILE_BLOCKS):
                covered[block] &= ballot.satisfied[TILE_BLOCKS * member + block]
        if not any_bit(covered[0] | covered[1] | covered[2] | covered[3]):
            continue
        if ballot.used != NULL:
            for member in ballot.members[rule.start:rule.stop]:
                for block in range(TILE_BLOCKS):
                    ballot.used[TILE_BLOCKS * member + block] |= covered[block]
        for word in range(TILE_WORDS):
            end[0] = Hit((<uint64_t*>covered)[word], number, TILE_ROWS * rule.label + 64 * word)
            end += end.bits != 0
        if end - &hits[0] >= HITS:
            count_hits(ballot, hits, end, tallies)
            end = hits
    count_hits(ballot, hits, end, tallies)


def vote(
    Conditions conditions,
    const int32_t[::1] members,
    const int32_t[:, ::1] rules,
    int default_class,
    const uint32_t[::1] rows,
    uint16_t[::1] labels,
    float[::1] confidences,
    uint8_t[:, :] consulted,
    int32_t[:, ::1] totals,
    const double[::1] weights,
    const double[::1] base_odds,
    double[:, ::1] estimates,
):
    """Classify some rows of the conditions' dataset.

    A row of `rules` gives a rule's class, its vote and the range of `members` that numbers its
    conditions. The last rule to cover a case for the winning class gives the confidence. Unless
    it is None, `totals` holds the votes of earlier rules, and gains these. Unless it is None,
    `estimates` gains each case's, from the rules' `weights` and the classes' `base_odds`.
    """
    cdef Py_ssize_t n_classes = conditions.dataset.n_classes, tile, first, count, case, label
    cdef uint64_t[:, ::1] spare = np.empty((conditions.n_spare, TILE_WORDS), np.uint64)
    cdef uint64_t[:, ::1] satisfied = np.empty((conditions.count, TILE_WORDS), np.uint64)
    cdef uint64_t[:, ::1] used = np.zeros((conditions.count, TILE_WORDS), np.uint64)
    cdef uint64_t[:, ::1] by_attribute = np.zeros((conditions.n_rankings, TILE_WORDS), np.uint64)
    cdef uint8_t[::1] room = np.empty(n_classes * TILE_ROWS * sizeof(Tally), np.uint8)
    cdef Tally* tallies = <Tally*>&room[0]  # by class and case
    cdef Ballot ballot = Ballot(
        <const Rule*>&rules[0, 0],
        rules.shape[0],
        &members[0],
        &weights[0],
        <const Lanes*>&satisfied[0, 0],
        NULL,
    )
    if consulted is not None:
        ballot.used = <Lanes*>&used[0, 0]
    with nogil:
        for tile in range(tiles_for(rows.shape[0])):
            first = tile * TILE_ROWS
            count = min(TILE_ROWS, rows.shape[0] - first)
            conditions.fill_all(&rows[first], count, &spare[0, 0], &satisfied[0, 0])
            for label in range(n_classes):
                memset(tallies + label * TILE_ROWS, 0, count * sizeof(Tally))
            count_votes(ballot, tallies)
            if totals is not None:
                for case in range(count):
                    for label in range(n_classes):
                        totals[first + case, label] += tallies[label * TILE_ROWS + case].votes
                        tallies[label * TILE_ROWS + case].votes = totals[first + case, label]
            decide(tallies, n_classes, count, default_class, &labels[first], &confidences[first])
            if estimates is not None:
                add_estimates(tallies, base_odds, count, &estimates[first, 0])
            if consulted is not None:
                mark_consulted(conditions, used, by_attribute, consulted[:, first:first + count])


cdef dispatched_void decide(
    const Tally* tallies,
    Py_ssize_t n_classes,
    Py_ssize_t count,
    int default_class,
    uint16_t* labels,
    float* confidences,
) noexcept nogil:
    cdef int32_t most[TILE_ROWS]
    cdef int32_t best[TILE_ROWS]
    cdef Py_ssize_t case
    cdef int32_t label, votes
    for case in range(count):
        best[case], most[case] = default_class, tallies[default_class * TILE_ROWS + case].votes
    for label in range(n_classes):
        for case in range(count):
            votes = tallies[label * TILE_ROWS + case].votes
            best[case] += (label - best[case]) & -<int32_t>(votes > most[case])
            most[case] = max(most[case], votes)
    for case in range(count):
        votes = tallies[best[case] * TILE_ROWS + case].last_vote
        labels[case], confidences[case] = best[case], (votes if most[case] else 500) / 1000.0


cdef void add_estimates(
    Tally* tallies, const double[::1] base_odds, Py_ssize_t count, double* estimates
) noexcept nogil:
    """The tallies' weights become odds."""
    cdef Py_ssize_t label, case, i, n_voted, n_classes = base_odds.shape[0]
    cdef double totals[TILE_ROWS]
    cdef int32_t voted[TILE_ROWS + 1]
    cdef double factors[TILE_ROWS]
    cdef Tally* of_class
    memset(totals, 0, count * sizeof(double))
    for label in range(n_classes):
        of_class, n_voted = tallies + label * TILE_ROWS, 0
        for case in range(count):
            voted[n_voted], factors[case] = case, 1
            n_voted += of_class[case].weight != 0
        for i in range(n_voted):
            factors[voted[i]] = exp(min(max(of_class[voted[i]].weight, -MOST_WEIGHT), MOST_WEIGHT))
        for case in range(count):
            of_class[case].weight = base_odds[label] * factors[case]
            totals[case] += of_class[case].weight
    for label in range(n_classes):
        of_class = tallies + label * TILE_ROWS
        for case in range(count):
            estimates[case * n_classes + label] += of_class[case].weight / totals[case]


cdef void mark_consulted(
    Conditions conditions,
    uint64_t[:, ::1] used,
    uint64_t[:, ::1] by_attribute,
    uint8_t[:, :] consulted,
) noexcept nogil:
    """Both tables of bits are left clear."""
    cdef Py_ssize_t i, word, attribute
    cdef uint64_t rest
    for i in range(conditions.count):
        for word in range(TILE_WORDS):
            by_attribute[conditions.sets[i].ranking, word] |= used[i, word]
            used[i, word] = 0
    for i in range(conditions.n_rankings):
        attribute = conditions.rankings[i].column - conditions.dataset.columns
        for word in range(TILE_WORDS):
            rest, by_attribute[i, word] = by_attribute[i, word], 0
            while rest:
                consulted[attribute >> 3, 64 * word + trailing_zeros(rest)] |= 1 << (attribute & 7)
                rest &= rest - 1
