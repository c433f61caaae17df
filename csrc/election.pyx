"""Keeps, for a selection of rules, the effect that adding or removing each would have."""

cimport cython

import numpy as np

from libc.string cimport memset

from .intrinsics cimport dispatched_void, trailing_zeros


STANDING = np.dtype("i4, i4, i4, i4")
SHARE = np.dtype("u8, i4, i4")

cdef enum:
    GREATEST_VOTE = 1000


cdef inline bint beats(
    int32_t votes, int32_t label, int32_t rival_votes, int32_t rival
) noexcept nogil:
    return (votes > 0) & ((votes > rival_votes) | ((votes == rival_votes) & (label < rival)))


cdef dispatched_void mark_challengers(
    const int32_t* votes,
    const float* losses,
    Py_ssize_t n_classes,
    Standing lead,
    uint64_t case,
    uint64_t* marks,
) noexcept nogil:
    """Mark the classes to which one more rule could give a case, and so change its loss."""
    cdef int32_t least = lead.first_votes - GREATEST_VOTE
    cdef float loss = losses[lead.first]
    cdef Py_ssize_t label
    for label in range(n_classes):
        marks[label] |= case & -<uint64_t>((votes[label] >= least) & (losses[label] != loss))


@cython.final
cdef class Election:
    def __cinit__(self, Covers covers, rule_labels, rule_votes, labels, weights, losses, selection):
        cdef Py_ssize_t rule, word, place, n_cases = len(labels), n_words = (n_cases + 63) // 64
        self.covers, self.rule_labels, self.rule_votes = covers, rule_labels, rule_votes
        self.labels, self.weights, self.losses = labels, weights, losses.T.copy()
        self.n_classes = losses.shape[1]
        self.votes = np.zeros((n_cases, self.n_classes), np.int32)
        self.standings = np.full(n_cases, np.array((self.n_classes, 0) * 2, STANDING))
        self.shares = np.empty(np.sum(np.subtract(covers.stops, covers.starts)), SHARE)
        self.first_shares = np.zeros(n_words * self.n_classes + 2, np.int64)
        self.at_stake = np.empty((2, self.n_classes + 1), np.uint64)
        self.selected = selection.astype(np.uint8)
        self.changes = np.zeros(len(rule_labels))
        with nogil:
            self.index_covers()
            for rule in range(self.selected.shape[0]):
                if self.selected[rule]:
                    for word in range(covers.starts[rule], covers.stops[rule]):
                        self.cast(rule, word)
            for place in range(n_words):
                self.tally_changes(place, ~0ULL >> max(0, 64 * (place + 1) - n_cases), 1)

    @property
    def selection(self):
        return np.asarray(self.selected).astype(bool)

    @property
    def winners(self):
        """Each case's class under the selection, or the number of classes for none."""
        return np.asarray(self.standings).view(np.int32)[::4]

    cdef void index_covers(self) noexcept nogil:
        cdef int64_t* firsts = &self.first_shares[0]
        cdef Py_ssize_t rule, word, group
        for rule in range(self.selected.shape[0]):
            for word in range(self.covers.starts[rule], self.covers.stops[rule]):
                firsts[self.covers.places[word] * self.n_classes + self.rule_labels[rule] + 2] += 1
        for group in range(2, self.first_shares.shape[0]):
            firsts[group] += firsts[group - 1]
        for rule in range(self.selected.shape[0]):
            for word in range(self.covers.starts[rule], self.covers.stops[rule]):
                group = self.covers.places[word] * self.n_classes + self.rule_labels[rule] + 1
                self.shares[firsts[group]] = Share(
                    self.covers.words[word], rule, self.rule_votes[rule]
                )
                firsts[group] += 1

    cdef void cast(self, Py_ssize_t rule, Py_ssize_t word) noexcept nogil:
        """Give or take back a rule's vote, as it is now selected or not, for one word of cases."""
        cdef int32_t change = self.rule_votes[rule] * (1 if self.selected[rule] else -1)
        cdef uint64_t rest = self.covers.words[word]
        cdef Py_ssize_t case, label
        cdef int32_t* votes
        cdef Standing lead
        while rest:
            case = 64 * <Py_ssize_t>self.covers.places[word] + trailing_zeros(rest)
            rest &= rest - 1
            votes = &self.votes[case, 0]
            votes[self.rule_labels[rule]] += change
            lead = Standing(self.n_classes, 0, self.n_classes, 0)
            for label in range(self.n_classes):
                if votes[label] > lead.first_votes:
                    lead = Standing(label, votes[label], lead.first, lead.first_votes)
                elif votes[label] > lead.second_votes:
                    lead.second, lead.second_votes = label, votes[label]
            self.standings[case] = lead

    cdef void tally_changes(self, Py_ssize_t place, uint64_t cases, double sign) noexcept nogil:
        """Add or subtract some cases' parts in every rule's change."""
        cdef Py_ssize_t label, i, bit, case, n_classes = self.n_classes
        cdef const Standing* standings = &self.standings[64 * place]
        cdef const int64_t* firsts = &self.first_shares[place * n_classes]
        cdef uint64_t* to_gain = &self.at_stake[0, 0]
        cdef uint64_t* to_lose = &self.at_stake[1, 0]
        cdef const Share* share
        cdef uint64_t either
        cdef Standing lead
        # Most cases are so settled that no single rule could change their loss.
        memset(to_gain, 0, 2 * (n_classes + 1) * sizeof(uint64_t))
        while cases:
            bit = trailing_zeros(cases)
            cases &= cases - 1
            case, lead = 64 * place + bit, standings[bit]
            mark_challengers(
                &self.votes[case, 0],
                &self.losses[self.labels[case], 0],
                n_classes,
                lead,
                1ULL << bit,
                to_gain,
            )
            to_lose[lead.first] |= (
                <uint64_t>(lead.first_votes - GREATEST_VOTE <= lead.second_votes) << bit
            )
        for label in range(n_classes):
            either = to_gain[label] | to_lose[label]
            for i in range(firsts[label], firsts[label + 1] if either else 0):
                share = &self.shares[i]
                if share.word & either:
                    self.changes[share.rule] += sign * self.change_by(share[0], place, label)

    cdef inline double change_by(self, Share share, Py_ssize_t place, int label) noexcept nogil:
        """How toggling a rule would change the loss of its cases that are at stake in one word."""
        cdef bint selected = self.selected[share.rule]
        cdef uint64_t rest = share.word & self.at_stake[selected, label]
        cdef int32_t after, rival, rival_votes, vote = -share.vote if selected else share.vote
        cdef const float* losses
        cdef double change = 0
        cdef Py_ssize_t case
        cdef Standing lead
        while rest:
            case = 64 * place + trailing_zeros(rest)
            rest &= rest - 1
            lead, losses = self.standings[case], &self.losses[self.labels[case], 0]
            rival = lead.second if selected else lead.first
            rival_votes = lead.second_votes if selected else lead.first_votes
            after = rival + (label - rival) * beats(
                self.votes[case, label] + vote, label, rival_votes, rival
            )
            change += self.weights[case] * (losses[after] - losses[lead.first])
        return change

    cdef void toggle(self, Py_ssize_t rule) noexcept nogil:
        cdef Py_ssize_t word
        for word in range(self.covers.starts[rule], self.covers.stops[rule]):
            self.tally_changes(self.covers.places[word], self.covers.words[word], -1)
        self.selected[rule] = not self.selected[rule]
        for word in range(self.covers.starts[rule], self.covers.stops[rule]):
            self.cast(rule, word)
            self.tally_changes(self.covers.places[word], self.covers.words[word], 1)
