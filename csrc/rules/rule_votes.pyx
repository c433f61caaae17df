"""Keeps, for a selection of rules, the effect that adding or removing each would have."""

cimport cython

import numpy as np

from libc.stdint cimport int64_t

from ..core.intrinsics cimport prefetch, trailing_zeros
from .cover_index cimport Page, Section
from .covers cimport Cover, first_case, words_before


LEADERS = np.dtype([(name, "i4") for name in ("first", "first_votes", "second", "second_votes")])

cdef enum:
    GREATEST_VOTE = 1000
    NEVER = 1 << 30  # a vote that no rule has
    LEAST_WORDS_PER_PART = 64
    MOST_PARTS = 16
    MOST_LINES = 32  # of the cache, fetched for one revision
    AHEAD = 4  # words
    CLASS_BITS = 17
    CLASS_MASK = (1 << CLASS_BITS) - 1

cdef union Single:
    float number
    int32_t bits


cdef inline int32_t votes_to_beat(int32_t label, int32_t rival, int32_t rival_votes) noexcept nogil:
    return max(1, rival_votes + (label >= rival))


cdef inline bint is_settled(Leaders lead) noexcept nogil:
    return lead.first_votes - lead.second_votes > GREATEST_VOTE


cdef inline Flip flip_of(int32_t vote, float change) noexcept nogil:
    """Flips that cannot matter are all alike."""
    cdef int32_t matters = (vote <= GREATEST_VOTE) & (change != 0)
    return Flip(NEVER + (vote - NEVER & -matters), change)


cdef inline Flip flip_by_adding(
    Leaders lead, int32_t label, int32_t own, float weight, const float* losses
) noexcept nogil:
    return flip_of(
        votes_to_beat(label, lead.first, lead.first_votes) - own,
        weight * (losses[label] - losses[lead.first]),
    )


cdef inline Flip flip_by_removing(Leaders lead, float weight, const float* losses) noexcept nogil:
    """For a rule of the leading class."""
    return flip_of(
        lead.first_votes + 1 - votes_to_beat(lead.first, lead.second, lead.second_votes),
        weight * (losses[lead.second] - losses[lead.first]),
    )


cdef inline double share(Flip flip, int32_t vote) noexcept nogil:
    """Without a branch, which would be a toss-up."""
    cdef Single change
    change.number = flip.change
    change.bits &= -<int32_t>(vote >= flip.vote)
    return change.number


cdef void revise(const Revision* revision, const int32_t* rule_votes) noexcept nogil:
    cdef Flip before = revision.before, now = revision.now
    cdef int32_t rule, least = min(before.vote, now.vote), most = max(before.vote, now.vote)
    cdef Py_ssize_t column, place = revision.start, stop = revision.stop
    cdef const int32_t* rules = revision.rules
    cdef double* changes = revision.changes
    cdef uint8_t* revised = revision.revised
    cdef double amounts[3]  # by how many of the two flips' votes a rule has
    cdef uint64_t rest
    amounts[0], amounts[1] = 0, share(now, least) - share(before, least)
    amounts[2] = <double>now.change - before.change
    while place < stop and rule_votes[rules[place]] >= least:
        column = place >> 6
        rest = revision.row[column] & ~0ULL << (place & 63)
        place = 64 * (column + 1)
        rest &= ~0ULL >> max(0, place - stop)
        if revision.marks != NULL:
            rest &= revision.marks[column]
        while rest:
            rule = rules[64 * column + trailing_zeros(rest)]
            changes[rule] += amounts[(rule_votes[rule] >= least) + (rule_votes[rule] >= most)]
            revised[rule >> RUN_BITS] = True
            rest &= rest - 1


cdef inline void put_off(
    Backlog* backlog,
    const Page* page,
    const Section* section,
    Py_ssize_t bit,
    bint removing,
    Flip before,
    Flip now,
) noexcept nogil:
    cdef Revision* revision = &backlog.revisions[backlog.count % WAITING]
    cdef const int32_t* fetched = backlog.revisions[(backlog.count - 1) % WAITING].rules
    cdef Py_ssize_t line
    if backlog.count >= WAITING:
        revise(revision, backlog.rule_votes)
    revision.row, revision.rules = page.rows + bit * page.width, page.rules
    revision.marks = page.marks if removing else NULL
    revision.changes = backlog.if_removed if removing else backlog.if_added
    revision.revised = backlog.revised[removing]
    revision.start, revision.stop = section.start, section.stop
    revision.before, revision.now = before, now
    backlog.count += 1
    prefetch(revision.row + (section.start >> 6))
    prefetch(revision.row + (section.stop >> 6))
    prefetch(page.rules + section.start)
    if removing:
        prefetch(page.marks + (section.start >> 6))
    elif fetched != page.rules:
        for line in range(min((section.stop - section.start) // 16, MOST_LINES)):
            prefetch(page.rules + section.start + 16 * (line + 1))


cdef inline void catch_up(const Backlog* backlog) noexcept nogil:
    cdef size_t i
    for i in range(min(backlog.count, <size_t>WAITING)):
        revise(&backlog.revisions[i], backlog.rule_votes)


cdef inline void start_backlog(
    Backlog* backlog,
    const int32_t* rule_votes,
    double* if_added,
    double* if_removed,
    uint8_t[:, ::1] revised,
) noexcept nogil:
    backlog.rule_votes, backlog.if_added, backlog.if_removed = rule_votes, if_added, if_removed
    backlog.revised[0], backlog.revised[1] = &revised[0, 0], &revised[1, 0]
    backlog.count, backlog.revisions[WAITING - 1].rules = 0, NULL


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
        cdef Py_ssize_t n_cases = len(training.labels), n_words = (n_cases + 63) // 64, n_parts
        self.covers, self.rule_labels, self.rule_votes = pool.covers, pool.labels, pool.votes
        self.labels, self.weights, self.scales = training.labels, training.weights, training.scales
        self.losses, self.n_classes = training.losses.T.copy(), training.losses.shape[1]
        self.index = CoverIndex(pool, by_vote, n_words, self.n_classes)
        self.votes = np.zeros((n_cases, self.n_classes), np.int32)
        self.revised = np.ones((2, (self.covers.count >> RUN_BITS) + 1), np.uint8)
        self.leaders = np.empty(n_cases, LEADERS)
        self.selected, self.marked = selection.astype(np.uint8), selection.astype(np.uint8)

        # The parts do not depend on the threads, so neither do the sums.
        n_parts = max(1, min(<Py_ssize_t>MOST_PARTS, n_words // LEAST_WORDS_PER_PART))
        ends = (n_words * np.arange(n_parts + 1) // n_parts).tolist()
        self.if_added, self.if_removed = sum(workers.map(self.start_part, zip(ends, ends[1:])))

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
        cdef uint8_t[:, ::1] revised = np.empty_like(self.revised)
        cdef Py_ssize_t first = span[0], stop = span[1], place, case, bit
        cdef Leaders lead
        cdef Shift shift
        cdef Backlog backlog
        self.index.fill(first, stop, &self.marked[0])
        with nogil:
            self.cast_votes(first, stop)
            start_backlog(&backlog, &self.rule_votes[0], &changes[0, 0], &changes[1, 0], revised)
            shift.label = shift.votes = 0
            for bit in range(64):
                shift.before[bit] = Leaders(self.n_classes, NEVER, self.n_classes, 0)
            for place in range(first, stop):
                shift.place, shift.close, shift.right = place, 0, 0
                for case in range(64 * place, min(64 * (place + 1), self.labels.shape[0])):
                    self.leaders[case] = lead = find_leaders(&self.votes[case, 0], self.n_classes)
                    shift.close |= <uint64_t>(not is_settled(lead)) << (case & 63)
                    shift.right |= <uint64_t>(lead.first == self.labels[case]) << (case & 63)
                shift.moved = shift.close
                self.revise_additions(&shift, &backlog)
                self.revise_removals(&shift, &backlog)
            catch_up(&backlog)
        return changes.base

    cdef void cast_votes(self, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
        cdef Py_ssize_t rule, n_classes = self.n_classes
        cdef int32_t* votes
        cdef int32_t vote
        cdef CoverWord word
        cdef Cover cover
        for rule in range(self.covers.count):
            if not self.selected[rule]:
                continue
            cover, vote = self.covers.covers[rule], self.rule_votes[rule]
            votes = &self.votes[0, self.rule_labels[rule]]
            for word in cover.words[words_before(cover, first):cover.count]:
                if word.place >= stop:
                    break
                while word.bits:
                    votes[first_case(word) * n_classes] += vote
                    word.bits &= word.bits - 1

    cdef void recount(self, CoverWord word, Shift* shift) noexcept nogil:
        """Give the shift's votes to a word of cases, and fill in the rest of it."""
        cdef Py_ssize_t case
        cdef int32_t label = shift.label, change = shift.votes, truth
        cdef int32_t* votes
        cdef uint64_t close = 0, moved = 0, right = 0, bit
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
            truth = self.labels[case]
            right |= bit & -<uint64_t>((old.first == truth) | (new.first == truth))
            close |= bit & <uint64_t>((is_settled(old) & is_settled(new)) - 1)
            moved |= bit & -<uint64_t>((label == old.first) | (label == new.first))
        shift.place, shift.close, shift.moved, shift.right = word.place, close, moved & close, right

    cdef void revise_additions(self, const Shift* shift, Backlog* backlog) noexcept nogil:
        cdef Py_ssize_t bit, first = 64 * shift.place, n_classes = self.n_classes
        cdef const Page* page = &self.index.pages[shift.place]
        cdef const Section* sections = self.index.sections + shift.place * n_classes
        cdef const Leaders* leaders = &self.leaders[first]
        cdef const int32_t* votes
        cdef const float* losses
        cdef int32_t label, own, cast, top, lead
        cdef uint64_t rest, near
        cdef Flip before, now
        cdef float weight
        for label in range(n_classes):
            rest = sections[label].reach & (shift.close if label == shift.label else shift.moved)
            if self.scales.losses is None:  # then one wrong class is as good as another
                rest &= shift.right | self.scales.class_sets[label, shift.place]
            if not rest:
                continue
            cast, top = shift.votes if label == shift.label else 0, sections[label].top_vote
            votes, near = &self.votes[first, label], 0
            while rest:  # with many classes, most are too far behind to matter
                bit = trailing_zeros(rest)
                rest &= rest - 1
                lead = min(leaders[bit].first_votes, shift.before[bit].first_votes + cast)
                near |= <uint64_t>(votes[bit * n_classes] + top >= lead) << bit
            while near:
                bit = trailing_zeros(near)
                near &= near - 1
                own, weight = votes[bit * n_classes], self.weights[first + bit]
                losses = &self.losses[self.labels[first + bit], 0]
                before = flip_by_adding(shift.before[bit], label, own - cast, weight, losses)
                now = flip_by_adding(leaders[bit], label, own, weight, losses)
                if min(before.vote, now.vote) <= top:
                    put_off(backlog, page, &sections[label], bit, False, before, now)

    cdef void revise_removals(self, const Shift* shift, Backlog* backlog) noexcept nogil:
        cdef Py_ssize_t bit, first = 64 * shift.place
        cdef const Page* page = &self.index.pages[shift.place]
        cdef const Section* sections = self.index.sections + shift.place * self.n_classes
        cdef const float* losses
        cdef uint64_t rest = shift.close
        cdef Flip before, now, never = Flip(NEVER, 0)
        cdef Leaders old, new
        while rest:
            bit = trailing_zeros(rest)
            rest &= rest - 1
            old, new = shift.before[bit], self.leaders[first + bit]
            losses = &self.losses[self.labels[first + bit], 0]
            before = flip_by_removing(old, self.weights[first + bit], losses)
            now = flip_by_removing(new, self.weights[first + bit], losses)
            if old.first != new.first and before.vote != NEVER:
                put_off(backlog, page, &sections[old.first], bit, True, before, never)
                before = never
            if min(before.vote, now.vote) != NEVER and (
                before.vote != now.vote or before.change != now.change
            ):
                put_off(backlog, page, &sections[new.first], bit, True, before, now)

    cdef void toggle(self, Py_ssize_t rule) noexcept nogil:
        cdef Cover cover = self.covers.covers[rule]
        cdef double undoing = -self.if_added[rule]
        cdef Py_ssize_t i, case
        cdef Shift shift
        cdef Backlog backlog
        self.selected[rule] = not self.selected[rule]
        shift.label = self.rule_labels[rule]
        shift.votes = self.rule_votes[rule] * (1 if self.selected[rule] else -1)
        start_backlog(
            &backlog, &self.rule_votes[0], &self.if_added[0], &self.if_removed[0], self.revised
        )
        for i in range(cover.count):
            if i + AHEAD < cover.count:
                case = first_case(cover.words[i + AHEAD])
                prefetch(&self.votes[case, shift.label])
                prefetch(&self.leaders[case])
                prefetch(&self.labels[case])
                prefetch(&self.weights[case])
                prefetch(&self.index.pages[case >> 6])
                prefetch(&self.index.sections[(case >> 6) * self.n_classes])
            self.recount(cover.words[i], &shift)
            if shift.close:
                self.revise_additions(&shift, &backlog)
                self.revise_removals(&shift, &backlog)
        catch_up(&backlog)
        self.if_removed[rule] = undoing
        self.revised[0, rule >> RUN_BITS] = self.revised[1, rule >> RUN_BITS] = True
        if not self.marked[rule]:
            self.marked[rule] = True
            self.index.mark(rule)
