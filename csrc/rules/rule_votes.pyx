"""Keeps, for a selection of rules, the effect that adding or removing each would have."""

cimport cython

import numpy as np

from libc.stdint cimport int64_t
from libc.stdlib cimport free

from ..core.intrinsics cimport prefetch, trailing_zeros
from ..core.memory cimport allocate_zeros, reallocate
from .covers cimport Cover, first_case, words_before


LEADERS = np.dtype("i4, i4, i4, i4")

cdef enum:
    GREATEST_VOTE = 1000
    NEVER = 1 << 30  # a vote that no rule has
    LEAST_WORDS_PER_PART = 64
    MOST_PARTS = 32
    RUN = 64  # rivals
    AHEAD = 4  # words
    CLASS_BITS = 17
    CLASS_MASK = (1 << CLASS_BITS) - 1

cdef union Single:
    float number
    int32_t bits

# What one rule would do to a case.
cdef struct Flip:
    int32_t vote  # the least that changes its class
    float change  # to the error

# How a case's share in a rule's effect changes, by how many of two votes the rule has.
cdef struct Revision:
    int32_t votes[2]
    double changes[3]


cdef inline int32_t votes_to_beat(int32_t label, int32_t rival, int32_t rival_votes) noexcept nogil:
    return max(1, rival_votes + (label >= rival))


cdef inline bint is_settled(Leaders lead) noexcept nogil:
    return lead.first_votes - lead.second_votes > GREATEST_VOTE


cdef inline Flip flip_of(int32_t vote, int32_t top_vote, float change) noexcept nogil:
    """Flips that cannot matter are all alike."""
    cdef int32_t matters = (vote <= top_vote) & (change != 0)
    return Flip(NEVER + (vote - NEVER & -matters), change)


cdef inline Flip flip_by_adding(
    Leaders lead, int32_t label, int32_t own, int32_t top_vote, float weight, const float* losses
) noexcept nogil:
    return flip_of(
        votes_to_beat(label, lead.first, lead.first_votes) - own,
        top_vote,
        weight * (losses[label] - losses[lead.first]),
    )


cdef inline Flip flip_by_removing(Leaders lead, float weight, const float* losses) noexcept nogil:
    """For a rule of the leading class."""
    return flip_of(
        lead.first_votes + 1 - votes_to_beat(lead.first, lead.second, lead.second_votes),
        GREATEST_VOTE,
        weight * (losses[lead.second] - losses[lead.first]),
    )


cdef inline double share(Flip flip, int32_t vote) noexcept nogil:
    """Without a branch, which would be a toss-up."""
    cdef Single change
    change.number = flip.change
    change.bits &= -<int32_t>(vote >= flip.vote)
    return change.number


cdef inline void set_revision(Revision* revision, Flip before, Flip now) noexcept nogil:
    cdef int32_t least = min(before.vote, now.vote)
    revision.votes[0], revision.votes[1] = least, max(before.vote, now.vote)
    revision.changes[0] = 0
    revision.changes[1] = share(now, least) - share(before, least)
    revision.changes[2] = <double>now.change - before.change


cdef inline void revise_rivals(
    Rivals rivals,
    uint64_t affected,
    int32_t least,
    const Revision* revisions,
    const int32_t* rule_votes,
    double* changes,
) noexcept nogil:
    """Few rivals cover an affected case, and those cover few, so no loop branches on either."""
    cdef const RuleWord* rival = rivals.words
    cdef const RuleWord* end = rival + rivals.count
    cdef const RuleWord* stop
    cdef const Revision* revision
    cdef uint64_t hits[RUN + 1]
    cdef int32_t rules[RUN + 1]
    cdef Py_ssize_t i, count, n_left
    cdef uint64_t bits
    cdef int32_t rule, vote
    while rival < end and rule_votes[rival.rule] >= least:
        stop, count = rival + min(<Py_ssize_t>RUN, end - rival), 0
        while rival < stop:
            prefetch(rival + 2 * RUN)
            hits[count] = bits = rival.bits & affected
            rules[count] = rival.rule
            count += bits != 0
            rival += 1
        while count:  # each round takes one case from every rival that has any left
            n_left, count = count, 0
            for i in range(n_left):
                bits, rule = hits[i], rules[i]
                revision, vote = &revisions[trailing_zeros(bits)], rule_votes[rule]
                changes[rule] += revision.changes[
                    (vote >= revision.votes[0]) + (vote >= revision.votes[1])
                ]
                hits[count] = bits = bits & bits - 1
                rules[count] = rule
                count += bits != 0


cdef inline Leaders find_leaders(const int32_t* votes, int32_t n_classes) noexcept nogil:
    """A class and its votes make one number, so that no comparison needs a branch."""
    cdef int64_t key, first = CLASS_MASK - n_classes, second = first
    cdef int32_t label
    for label in range(n_classes):
        key = (<int64_t>votes[label] << CLASS_BITS | CLASS_MASK - label) & -<int64_t>(
            votes[label] > 0
        )
        second = max(second, min(first, key))
        first = max(first, key)
    return Leaders(
        CLASS_MASK - (first & CLASS_MASK),
        first >> CLASS_BITS,
        CLASS_MASK - (second & CLASS_MASK),
        second >> CLASS_BITS,
    )


cdef inline Leaders after_gain(Leaders lead, int32_t label, int32_t votes) noexcept nogil:
    if label == lead.first:
        return Leaders(label, votes, lead.second, lead.second_votes)
    if votes >= votes_to_beat(label, lead.first, lead.first_votes):
        return Leaders(label, votes, lead.first, lead.first_votes)
    if votes >= votes_to_beat(label, lead.second, lead.second_votes):
        return Leaders(lead.first, lead.first_votes, label, votes)
    return lead


@cython.final
cdef class RuleVotes:
    def __cinit__(self, pool, training, by_vote, selection, workers):
        cdef Py_ssize_t n_cases = len(training.labels), n_parts
        self.covers, self.rule_labels, self.rule_votes = pool.covers, pool.labels, pool.votes
        self.labels, self.weights = training.labels, training.weights
        self.by_vote, self.losses, self.owners = by_vote, training.losses.T.copy(), []
        self.n_classes, self.n_words = self.losses.shape[0], (n_cases + 63) // 64
        self.votes = np.zeros((n_cases, self.n_classes), np.int32)
        self.leaders = np.empty(n_cases, LEADERS)
        self.rivals = <Rivals*>allocate_zeros(self.n_words * self.n_classes * sizeof(Rivals))
        self.voters = <Voters*>allocate_zeros(self.n_words * sizeof(Voters))
        self.selected = selection.astype(np.uint8)

        # The parts do not depend on the threads, so neither do the sums.
        n_parts = max(1, min(<Py_ssize_t>MOST_PARTS, self.n_words // LEAST_WORDS_PER_PART))
        ends = (self.n_words * np.arange(n_parts + 1) // n_parts).tolist()
        self.if_added, self.if_removed = sum(workers.map(self.start_part, zip(ends, ends[1:])))

    def __dealloc__(self):
        cdef Py_ssize_t place
        for place in range(self.n_words if self.voters != NULL else 0):
            free(self.voters[place].words)
        free(self.voters)
        free(self.rivals)

    @property
    def selection(self):
        return np.asarray(self.selected).astype(bool)

    @property
    def winners(self):
        """Each case's class under the selection, or the number of classes for none."""
        return np.asarray(self.leaders).view(np.int32)[::4]

    def start_part(self, tuple span):
        """Count the votes on some words of cases. Returns their parts in the two changes."""
        cdef double[:, ::1] changes = np.zeros((2, self.covers.count))
        cdef Py_ssize_t first = span[0], stop = span[1], place, case, bit
        cdef int32_t* votes
        cdef RuleWord voter
        cdef Shift shift
        self.index_covers(first, stop)
        with nogil:
            shift.label = shift.votes = 0
            for bit in range(64):
                shift.before[bit] = Leaders(self.n_classes, NEVER, self.n_classes, 0)
            for place in range(first, stop):
                for voter in self.voters[place].words[:self.voters[place].count]:
                    votes = &self.votes[64 * place, self.rule_labels[voter.rule]]
                    while voter.bits:
                        bit = trailing_zeros(voter.bits)
                        votes[bit * self.n_classes] += self.rule_votes[voter.rule]
                        voter.bits &= voter.bits - 1
                shift.place, shift.close = place, 0
                for case in range(64 * place, min(64 * (place + 1), self.labels.shape[0])):
                    self.leaders[case] = find_leaders(&self.votes[case, 0], self.n_classes)
                    shift.close |= <uint64_t>(not is_settled(self.leaders[case])) << (case & 63)
                shift.moved = shift.close
                self.revise_additions(&shift, &changes[0, 0])
                self.revise_removals(&shift, &changes[1, 0])
        return changes.base

    cdef int index_covers(self, Py_ssize_t first, Py_ssize_t stop) except -1:
        """List the rivals and the voters of some words."""
        cdef Py_ssize_t[:, ::1] spans = np.empty((self.covers.count, 2), np.intp)
        cdef Py_ssize_t i, rule, total = 0, n_classes = self.n_classes
        cdef Rivals* rivals
        cdef Rivals* of_class
        cdef CoverWord word
        cdef Cover cover
        with nogil:
            for rule in range(self.covers.count):
                cover, of_class = self.covers.covers[rule], self.rivals + self.rule_labels[rule]
                spans[rule, 0] = i = words_before(cover, first)
                while i < cover.count and cover.words[i].place < stop:
                    of_class[cover.words[i].place * n_classes].count += 1
                    i += 1
                spans[rule, 1] = i
                total += i - spans[rule, 0]
        cdef uint8_t[::1] room = np.empty(total * sizeof(RuleWord), np.uint8)
        self.owners.append(room)
        with nogil:
            total = 0
            for i in range(first * n_classes, stop * n_classes):  # each is filled from its end
                total += self.rivals[i].count
                self.rivals[i].words = <RuleWord*>&room[0] + total
            for i in range(self.covers.count - 1, -1, -1):
                rule = self.by_vote[i]
                cover, of_class = self.covers.covers[rule], self.rivals + self.rule_labels[rule]
                for word in cover.words[spans[rule, 0]:spans[rule, 1]]:
                    rivals = &of_class[word.place * n_classes]
                    rivals.words -= 1
                    rivals.words.bits, rivals.words.rule = word.bits, rule
                    rivals.reach |= word.bits
                    rivals.top_vote = self.rule_votes[rule]
                    if self.selected[rule]:
                        self.enrol(rule, word)
        return 0

    cdef int enrol(self, Py_ssize_t rule, CoverWord word) except -1 nogil:
        cdef Voters* voters = &self.voters[word.place]
        if voters.count == voters.room:
            voters.room = 2 * voters.room + 16
            voters.words = <RuleWord*>reallocate(voters.words, voters.room * sizeof(RuleWord))
        voters.words[voters.count] = RuleWord(word.bits, rule)
        voters.count += 1
        return 0

    cdef void strike_off(self, Py_ssize_t rule, Py_ssize_t place) noexcept nogil:
        cdef Voters* voters = &self.voters[place]
        cdef RuleWord* word = voters.words
        while word.rule != rule:
            word += 1
        voters.count -= 1
        word[0] = voters.words[voters.count]

    cdef void recount(self, CoverWord word, Shift* shift) noexcept nogil:
        """Give the shift's votes to a word of cases, and fill in the rest of it."""
        cdef Py_ssize_t case
        cdef int32_t label = shift.label, change = shift.votes
        cdef int32_t* votes
        cdef uint64_t close = 0, moved = 0, bit
        cdef Leaders old, new
        while word.bits:
            case, bit = first_case(word), word.bits & -word.bits
            word.bits ^= bit
            votes = &self.votes[case, 0]
            votes[label] += change
            shift.before[case & 63] = old = new = self.leaders[case]
            if change > 0:
                new = after_gain(old, label, votes[label])
            elif label == old.first and votes[label] > old.second_votes:
                new.first_votes = votes[label]
            elif label == old.first or label == old.second:
                new = find_leaders(votes, self.n_classes)
            self.leaders[case] = new
            close |= bit & <uint64_t>((is_settled(old) & is_settled(new)) - 1)
            moved |= bit & -<uint64_t>((label == old.first) | (label == new.first))
        shift.place, shift.close, shift.moved = word.place, close, moved & close

    cdef void revise_additions(self, const Shift* shift, double* changes) noexcept nogil:
        cdef Py_ssize_t bit, first = 64 * shift.place, n_classes = self.n_classes
        cdef const Rivals* rivals = self.rivals + shift.place * n_classes
        cdef const Leaders* leaders = &self.leaders[first]
        cdef const int32_t* votes
        cdef const float* losses
        cdef Revision revisions[64]
        cdef int32_t label, own, cast, least, top, lead
        cdef uint64_t rest, near, affected
        cdef float weight
        for label in range(n_classes):
            rest = rivals[label].reach & (shift.close if label == shift.label else shift.moved)
            if not rest:
                continue
            cast, top = shift.votes if label == shift.label else 0, rivals[label].top_vote
            votes, near = &self.votes[first, label], 0
            while rest:  # with many classes, most are too far behind to matter
                bit = trailing_zeros(rest)
                rest &= rest - 1
                lead = min(leaders[bit].first_votes, shift.before[bit].first_votes + cast)
                near |= <uint64_t>(votes[bit * n_classes] + top >= lead) << bit
            affected, least = 0, NEVER
            while near:
                bit = trailing_zeros(near)
                near &= near - 1
                own, weight = votes[bit * n_classes], self.weights[first + bit]
                losses = &self.losses[self.labels[first + bit], 0]
                set_revision(
                    &revisions[bit],
                    flip_by_adding(shift.before[bit], label, own - cast, top, weight, losses),
                    flip_by_adding(leaders[bit], label, own, top, weight, losses),
                )
                affected |= <uint64_t>(revisions[bit].votes[0] != NEVER) << bit
                least = min(least, revisions[bit].votes[0])
            if affected:
                revise_rivals(
                    rivals[label], affected, least, revisions, &self.rule_votes[0], changes
                )

    cdef void revise_removals(self, const Shift* shift, double* changes) noexcept nogil:
        cdef Py_ssize_t bit, first = 64 * shift.place
        cdef const Leaders* leaders = &self.leaders[first]
        cdef const float* losses
        cdef Flip before[64]
        cdef Flip now[64]
        cdef int32_t label, vote
        cdef uint64_t rest = shift.close, affected = 0
        cdef RuleWord voter
        cdef double change
        while rest:
            bit = trailing_zeros(rest)
            rest &= rest - 1
            losses = &self.losses[self.labels[first + bit], 0]
            before[bit] = flip_by_removing(shift.before[bit], self.weights[first + bit], losses)
            now[bit] = flip_by_removing(leaders[bit], self.weights[first + bit], losses)
            affected |= <uint64_t>(min(before[bit].vote, now[bit].vote) != NEVER) << bit
        if not affected:
            return
        for voter in self.voters[shift.place].words[:self.voters[shift.place].count]:
            rest = voter.bits & affected
            if not rest:
                continue
            label, vote, change = self.rule_labels[voter.rule], self.rule_votes[voter.rule], 0
            while rest:
                bit = trailing_zeros(rest)
                change += share(now[bit], vote * (label == leaders[bit].first))
                change -= share(before[bit], vote * (label == shift.before[bit].first))
                rest &= rest - 1
            changes[voter.rule] += change

    cdef int toggle(self, Py_ssize_t rule) except -1 nogil:
        cdef Cover cover = self.covers.covers[rule]
        cdef bint adding = not self.selected[rule]
        cdef Py_ssize_t i, case
        cdef Shift shift
        shift.label, shift.votes = self.rule_labels[rule], self.rule_votes[rule]
        if not adding:
            shift.votes = -shift.votes
        self.selected[rule], self.if_removed[rule] = adding, -self.if_added[rule]
        for i in range(cover.count):
            if i + AHEAD < cover.count:
                case = first_case(cover.words[i + AHEAD])
                prefetch(&self.votes[case, shift.label])
                prefetch(&self.leaders[case])
            if not adding:
                self.strike_off(rule, cover.words[i].place)
            self.recount(cover.words[i], &shift)
            if shift.close:
                self.revise_additions(&shift, &self.if_added[0])
                self.revise_removals(&shift, &self.if_removed[0])
            if adding:
                self.enrol(rule, cover.words[i])
        return 0
