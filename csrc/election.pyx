"""Keeps, for a selection of rules, the effect that adding or removing each would have."""

cimport cython

import numpy as np

from .intrinsics cimport trailing_zeros


STANDING = np.dtype("i4, i4, i4, i4")
SHARE = np.dtype("u8, i4, i4")

cdef enum:
    GREATEST_VOTE = 1000


cdef inline bint beats(
    int32_t votes, int32_t label, int32_t rival_votes, int32_t rival
) noexcept nogil:
    return (votes > 0) & ((votes > rival_votes) | ((votes == rival_votes) & (label < rival)))


@cython.final
cdef class Election:
    def __cinit__(self, Covers covers, rule_labels, rule_votes, labels, weights, losses, selection):
        cdef Py_ssize_t rule, word, place, n_cases = len(labels), n_words = (n_cases + 63) // 64
        self.covers, self.rule_labels, self.rule_votes = covers, rule_labels, rule_votes
        self.labels, self.weights, self.losses = labels, weights, losses
        self.n_classes = losses.shape[1]
        self.votes = np.zeros((n_cases, self.n_classes), np.int32)
        self.standings = np.full(n_cases, np.array((self.n_classes, 0) * 2, STANDING))
        self.shares = np.empty(np.sum(np.subtract(covers.stops, covers.starts)), SHARE)
        self.first_shares = np.zeros(n_words * self.n_classes + 2, np.int64)
        self.at_stake = np.empty((self.n_classes + 1, 2), np.uint64)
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
        cdef const Standing* standings = &self.standings[64 * place]
        cdef Py_ssize_t label, truth, i, bit, case, group
        cdef uint64_t rest = cases, either
        cdef const int32_t* votes
        cdef Standing lead
        cdef Share share
        cdef int32_t after, own_votes, rival, rival_votes
        cdef double change
        cdef bint selected
        # Most cases are so settled that no single rule could change their loss.
        self.at_stake[:, :] = 0
        while rest:
            bit = trailing_zeros(rest)
            rest &= rest - 1
            case, lead = 64 * place + bit, standings[bit]
            truth = self.labels[case]
            votes = &self.votes[case, 0]
            for label in range(self.n_classes):
                self.at_stake[label, 0] |= <uint64_t>(
                    (votes[label] + GREATEST_VOTE >= lead.first_votes)
                    & (
                        self.losses[label, truth] != self.losses[lead.first, truth]
                    )
                ) << bit
            self.at_stake[lead.first, 1] |= <uint64_t>(
                lead.first_votes - GREATEST_VOTE <= lead.second_votes
            ) << bit
        for label in range(self.n_classes):
            either = self.at_stake[label, 0] | self.at_stake[label, 1]
            if not either:
                continue
            group = place * self.n_classes + label
            for i in range(self.first_shares[group], self.first_shares[group + 1]):
                if not self.shares[i].word & either:
                    continue
                share = self.shares[i]
                selected = self.selected[share.rule]
                rest, change = share.word & self.at_stake[label, selected], 0
                while rest:
                    bit = trailing_zeros(rest)
                    rest &= rest - 1
                    case, lead = 64 * place + bit, standings[bit]
                    truth = self.labels[case]
                    if selected:
                        rival, rival_votes = lead.second, lead.second_votes
                    else:
                        rival, rival_votes = lead.first, lead.first_votes
                    own_votes = self.votes[case, label] + (-share.vote if selected else share.vote)
                    after = label if beats(own_votes, label, rival_votes, rival) else rival
                    change += self.weights[case] * (
                        self.losses[after, truth]
                        - self.losses[lead.first, truth]
                    )
                self.changes[share.rule] += sign * change

    cdef void toggle(self, Py_ssize_t rule) noexcept nogil:
        cdef Py_ssize_t word
        for word in range(self.covers.starts[rule], self.covers.stops[rule]):
            self.tally_changes(self.covers.places[word], self.covers.words[word], -1)
        self.selected[rule] = not self.selected[rule]
        for word in range(self.covers.starts[rule], self.covers.stops[rule]):
            self.cast(rule, word)
            self.tally_changes(self.covers.places[word], self.covers.words[word], 1)
