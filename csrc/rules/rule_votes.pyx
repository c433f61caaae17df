"""Keeps, for a selection of rules, the effect that adding or removing each would have."""

cimport cython

import numpy as np

from libc.string cimport memset

from ..core.intrinsics cimport dispatched_void, trailing_zeros


LEADERS = np.dtype("i4, i4, i4, i4")
COVER_WORD = np.dtype("u8, i4, i4")

cdef enum:
    GREATEST_VOTE = 1000

cdef struct Flip:
    int32_t vote
    float changes[2]  # by whether a rule has that vote


cdef inline int32_t votes_to_beat(int32_t label, int32_t rival, int32_t rival_votes) noexcept nogil:
    return max(1, rival_votes + (label >= rival))


# One word of cases.
cdef struct CaseWord:
    const Leaders* leaders
    const int32_t* votes
    const uint16_t* labels
    const float* weights
    const float* losses
    Py_ssize_t n_classes


cdef dispatched_void mark_contested(
    CaseWord word, uint64_t cases, uint64_t* to_gain, uint64_t* to_lose
) noexcept nogil:
    """Mark, by class, the cases whose loss one rule more, or one fewer, could change. Most cases
    are too settled for that."""
    cdef Py_ssize_t bit, label, n_classes = word.n_classes
    cdef const int32_t* votes
    cdef const float* losses
    cdef Leaders lead
    cdef int32_t least
    cdef float loss
    while cases:
        bit = trailing_zeros(cases)
        cases &= cases - 1
        lead, votes = word.leaders[bit], word.votes + bit * n_classes
        least = lead.first_votes - GREATEST_VOTE
        if least > lead.second_votes:
            continue
        losses = word.losses + word.labels[bit] * (n_classes + 1)
        loss = losses[lead.first]
        for label in range(n_classes):
            to_gain[label] |= <uint64_t>((votes[label] >= least) & (losses[label] != loss)) << bit
        to_lose[lead.first] |= 1ULL << bit


cdef inline void find_flips(
    CaseWord word, int32_t label, bint removing, uint64_t cases, Flip* flips
) noexcept nogil:
    """For each case, the least vote of a rule that would change its class, and the change."""
    cdef Py_ssize_t bit
    cdef const float* losses
    cdef int32_t own, after
    cdef Leaders lead
    while cases:
        bit = trailing_zeros(cases)
        cases &= cases - 1
        lead, own = word.leaders[bit], word.votes[bit * word.n_classes + label]
        losses = word.losses + word.labels[bit] * (word.n_classes + 1)
        if removing:
            flips[bit].vote = own + 1 - votes_to_beat(label, lead.second, lead.second_votes)
        else:
            flips[bit].vote = votes_to_beat(label, lead.first, lead.first_votes) - own
        after = lead.second if removing else label
        flips[bit].changes[0] = 0
        flips[bit].changes[1] = word.weights[bit] * (losses[after] - losses[lead.first])


@cython.final
cdef class RuleVotes:
    def __cinit__(self, Covers covers, rule_labels, rule_votes, labels, weights, losses, selection):
        cdef Py_ssize_t rule, word, place, n_cases = len(labels), n_words = (n_cases + 63) // 64
        self.covers, self.rule_labels, self.rule_votes = covers, rule_labels, rule_votes
        self.labels, self.weights, self.losses = labels, weights, losses.T.copy()
        self.n_classes = losses.shape[1]
        self.votes = np.zeros((n_cases, self.n_classes), np.int32)
        self.leaders = np.empty(n_cases, LEADERS)
        self.cover_words = np.empty(np.sum(np.subtract(covers.stops, covers.starts)), COVER_WORD)
        self.group_starts = np.zeros(n_words * self.n_classes + 2, np.int64)
        self.contested = np.empty((2, self.n_classes + 1), np.uint64)
        self.selected = selection.astype(np.uint8)
        self.changes = np.zeros(len(rule_labels))
        with nogil:
            self.index_covers()
            for rule in range(self.selected.shape[0]):
                if self.selected[rule]:
                    for word in range(covers.starts[rule], covers.stops[rule]):
                        self.add_votes(rule, word)
            for place in range(n_cases):
                self.find_leaders(place)
            for place in range(n_words):
                self.tally_changes(place, ~0ULL >> max(0, 64 * (place + 1) - n_cases), 1)

    @property
    def selection(self):
        return np.asarray(self.selected).astype(bool)

    @property
    def winners(self):
        """Each case's class under the selection, or the number of classes for none."""
        return np.asarray(self.leaders).view(np.int32)[::4]

    cdef void index_covers(self) noexcept nogil:
        cdef int64_t* firsts = &self.group_starts[0]
        cdef Py_ssize_t rule, word, group
        for rule in range(self.selected.shape[0]):
            for word in range(self.covers.starts[rule], self.covers.stops[rule]):
                firsts[self.covers.places[word] * self.n_classes + self.rule_labels[rule] + 2] += 1
        for group in range(2, self.group_starts.shape[0]):
            firsts[group] += firsts[group - 1]
        for rule in range(self.selected.shape[0]):
            for word in range(self.covers.starts[rule], self.covers.stops[rule]):
                group = self.covers.places[word] * self.n_classes + self.rule_labels[rule] + 1
                self.cover_words[firsts[group]] = CoverWord(
                    self.covers.words[word], rule, self.rule_votes[rule]
                )
                firsts[group] += 1

    cdef void add_votes(self, Py_ssize_t rule, Py_ssize_t word) noexcept nogil:
        """Give or take back a rule's vote, as it is now selected or not, for one word of cases."""
        cdef int32_t change = self.rule_votes[rule] * (1 if self.selected[rule] else -1)
        cdef uint64_t rest = self.covers.words[word]
        cdef int32_t* votes = &self.votes[64 * <Py_ssize_t>self.covers.places[word], 0]
        cdef Py_ssize_t n_classes = self.n_classes, label = self.rule_labels[rule]
        while rest:
            votes[trailing_zeros(rest) * n_classes + label] += change
            rest &= rest - 1

    cdef inline void find_leaders(self, Py_ssize_t case) noexcept nogil:
        cdef const int32_t* votes = &self.votes[case, 0]
        cdef Leaders lead = Leaders(self.n_classes, 0, self.n_classes, 0)
        cdef int32_t label
        for label in range(self.n_classes):
            if votes[label] > lead.first_votes:
                lead = Leaders(label, votes[label], lead.first, lead.first_votes)
            elif votes[label] > lead.second_votes:
                lead.second, lead.second_votes = label, votes[label]
        self.leaders[case] = lead

    cdef void tally_changes(self, Py_ssize_t place, uint64_t cases, double sign) noexcept nogil:
        """Add or subtract some cases' parts in every rule's change."""
        cdef Py_ssize_t label, first = 64 * place, n_classes = self.n_classes
        cdef const int64_t* firsts = &self.group_starts[place * n_classes]
        cdef uint64_t* to_gain = &self.contested[0, 0]
        cdef uint64_t* to_lose = &self.contested[1, 0]
        cdef CaseWord word = CaseWord(
            &self.leaders[first],
            &self.votes[first, 0],
            &self.labels[first],
            &self.weights[first],
            &self.losses[0, 0],
            n_classes,
        )
        cdef const uint8_t* selected = &self.selected[0]
        cdef double* changes = &self.changes[0]
        cdef const CoverWord* cover_words
        cdef uint64_t close[2]
        cdef Flip flips[2][64]
        cdef const Flip* flip
        cdef uint64_t rest
        cdef double change
        cdef CoverWord cover
        memset(to_gain, 0, 2 * (n_classes + 1) * sizeof(uint64_t))
        mark_contested(word, cases, to_gain, to_lose)
        for label in range(n_classes):
            if not (to_gain[label] | to_lose[label]) or firsts[label] == firsts[label + 1]:
                continue
            cover_words, rest = &self.cover_words[firsts[label]], 0
            for cover in cover_words[:firsts[label + 1] - firsts[label]]:
                rest |= cover.word
            close[0], close[1] = rest & to_gain[label], rest & to_lose[label]
            find_flips(word, label, False, close[0], flips[0])
            find_flips(word, label, True, close[1], flips[1])
            for cover in cover_words[:firsts[label + 1] - firsts[label]]:
                rest, change = cover.word & close[selected[cover.rule]], 0
                if not rest:
                    continue
                while rest:
                    flip = &flips[selected[cover.rule]][trailing_zeros(rest)]
                    change += flip.changes[cover.vote >= flip.vote]
                    rest &= rest - 1
                changes[cover.rule] += sign * change

    cdef void toggle(self, Py_ssize_t rule) noexcept nogil:
        cdef Py_ssize_t word
        cdef uint64_t rest
        for word in range(self.covers.starts[rule], self.covers.stops[rule]):
            self.tally_changes(self.covers.places[word], self.covers.words[word], -1)
        self.selected[rule] = not self.selected[rule]
        for word in range(self.covers.starts[rule], self.covers.stops[rule]):
            self.add_votes(rule, word)
            rest = self.covers.words[word]
            while rest:
                self.find_leaders(64 * <Py_ssize_t>self.covers.places[word] + trailing_zeros(rest))
                rest &= rest - 1
            self.tally_changes(self.covers.places[word], self.covers.words[word], 1)
