"""Turns each path of a tree into a rule, by dropping the conditions that do not help it
(Quinlan, C4.5: Programs for Machine Learning, chapter 5)."""

cimport cython

import numpy as np

from libc.stdint cimport int32_t, uint64_t, uint8_t
from libc.string cimport memmove, memset

from ..core.entropy cimport lg
from ..core.intrinsics cimport load_atomically, prefetch
from ..core.memory cimport Arena, borrow, empty_arena
from .case_weights cimport CaseWeights, Load, both
from .conditions cimport LANES
from .covers cimport Cover, CoverWord
from .intersections cimport Intersections, Level, Overlap, key_of, list_words
from .rule_paths cimport PathNode, RulePaths


cdef enum:
    NONE = -1
    STALE = -1
    LOADS_PER_COVER = 4  # that are remembered
    FIRST_BLOCK = 1 << 14  # words
    MOST_DOUBLINGS = 7
    MANY_BLOCKS = 4  # a smaller set is soon weighed again, and would push out a larger

cdef struct Coverage:
    double cases
    double errors

# A condition of the rule in hand. Those of which each implies the one before form a chain, and
# only the last of a chain needs testing.
cdef struct Link:
    int looser  # levels, or NONE
    int tighter
    Load missed  # the cases that fail only this condition
    Coverage without  # what the rule would cover without it
    float rate  # of error that would be, or STALE

cdef struct KnownLoad:
    uint64_t key
    Load load

cdef struct KnownCover:
    uint64_t key
    Cover cover


cdef inline double information(double a, double b) noexcept nogil:
    return (a + b) * lg(a + b) - a * lg(a) - b * lg(b)


cdef inline float error_rate(Coverage coverage) noexcept nogil:
    return 0.5 if coverage.cases < 1e-4 else (coverage.errors + 1) / (coverage.cases + 2)


cdef inline void* borrow_zeros(Arena* arena, size_t size) except NULL nogil:
    return memset(borrow(arena, size), 0, size)


@cython.final
cdef class Generaliser:
    """One thread's run through some candidates, in an order that keeps their paths alike.

    It holds the words of their covers.
    """

    cdef RulePaths paths
    cdef CaseWeights weights
    cdef const float[::1] condition_bits
    cdef const double[::1] class_weights
    cdef Intersections intersections
    cdef Arena scratch
    cdef list blocks  # that hold the words of the covers
    cdef CoverWord* next_word
    cdef Py_ssize_t room
    cdef double* lg_factorials
    cdef size_t load_mask
    cdef size_t cover_mask
    cdef KnownLoad* known_loads
    cdef KnownCover* known_covers

    # By level of the path in hand.
    cdef int depth
    cdef int32_t* path  # nodes
    cdef int32_t* numbers  # of the conditions
    cdef int* implied  # the level before in the same chain
    cdef uint64_t* spare_sets
    cdef Link* links

    # The rule in hand.
    cdef int label
    cdef int size
    cdef int* kept  # levels, ascending
    cdef int n_tested
    cdef int* tested  # those that end their chains
    cdef int* others  # room for another such list
    cdef uint64_t key
    cdef Load load

    def __cinit__(self, RulePaths paths, CaseWeights weights, condition_bits, class_weights):
        cdef Py_ssize_t i, deepest = 1
        cdef Arena* arena = &self.scratch
        for i in range(paths.nodes.shape[0]):
            deepest = max(deepest, paths.nodes[i].depth + 1)
        self.paths, self.weights, self.blocks = paths, weights, []
        self.condition_bits, self.class_weights = condition_bits, class_weights
        self.intersections = Intersections(weights.class_sets[len(class_weights)], deepest)
        self.lg_factorials = <double*>borrow(arena, deepest * sizeof(double))
        self.path = <int32_t*>borrow(arena, deepest * sizeof(int32_t))
        self.numbers = <int32_t*>borrow(arena, deepest * sizeof(int32_t))
        self.implied = <int*>borrow(arena, deepest * sizeof(int))
        self.links = <Link*>borrow(arena, deepest * sizeof(Link))
        self.kept = <int*>borrow(arena, deepest * sizeof(int))
        self.tested = <int*>borrow(arena, deepest * sizeof(int))
        self.others = <int*>borrow(arena, deepest * sizeof(int))
        cdef size_t n_covers = 1 << paths.nodes.shape[0].bit_length()
        cdef size_t n_loads = LOADS_PER_COVER * n_covers
        self.load_mask, self.cover_mask = n_loads - 1, n_covers - 1
        self.known_loads = <KnownLoad*>borrow_zeros(arena, n_loads * sizeof(KnownLoad))
        self.known_covers = <KnownCover*>borrow_zeros(arena, n_covers * sizeof(KnownCover))
        self.spare_sets = <uint64_t*>borrow(arena, deepest * paths.n_words * sizeof(uint64_t))
        for i in range(deepest):
            self.lg_factorials[i] = self.lg_factorials[i - 1] + lg(i) if i else 0
            self.numbers[i] = NONE

    def __dealloc__(self):
        empty_arena(&self.scratch, 0)

    def run(
        self,
        const int32_t[::1] candidates,
        int32_t[::1] sizes,
        Py_ssize_t[:, ::1] covers,
        double[:, ::1] totals,
        const uint8_t[::1] stop,
    ):
        """Give each candidate that pays its way a size, a cover, and its weight of cases with and
        less their loss. Returns the numbers of all their conditions, each rule's in path order."""
        cdef Py_ssize_t i, j, end = 0
        cdef double unit = self.weights.unit
        for i in range(candidates.shape[0]):
            end += self.paths.nodes[candidates[i]].depth
        cdef int32_t[::1] members = np.empty(end, np.int32)
        with nogil:
            end = 0
            for i in range(candidates.shape[0]):
                if load_atomically(&stop[0]):
                    break
                self.move_to(candidates[i])
                self.start_rule(self.paths.nodes[candidates[i]].label)
                if self.generalise():
                    self.record_cover(<Cover*>&covers[i, 0])
                    sizes[i] = self.size
                    totals[i, 0] = unit * self.load.cases
                    totals[i, 1] = unit * (self.load.cases - self.load.errors)
                    for j in range(self.size):
                        members[end + j] = self.numbers[self.kept[j]]
                    end += self.size
        return members.base[:end].copy()

    def finish(self):
        """Let go of all but the covers."""
        self.paths = self.weights = self.intersections = None
        empty_arena(&self.scratch, 0)

    cdef void move_to(self, int32_t node) noexcept nogil:
        cdef const PathNode* nodes = &self.paths.nodes[0]
        cdef int level, depth = nodes[node].depth, shared = depth
        cdef const uint64_t* satisfied
        cdef int32_t number
        while shared > 0 and (shared > self.depth or self.path[shared - 1] != node):
            shared -= 1
            self.path[shared] = node
            node = nodes[node].parent
        for level in range(shared, depth):
            number = nodes[self.path[level]].condition
            satisfied = self.paths.satisfying(
                number,
                self.spare_sets + level * self.paths.n_words,
                self.numbers[level],
                <const uint64_t*>self.intersections.levels[level].satisfied,
            )
            self.numbers[level] = number
            self.intersections.enter(level, key_of(number), satisfied)
            self.implied[level] = level - 1
            while self.implied[level] != NONE and not self.paths.conditions.implies(
                number, self.numbers[self.implied[level]]
            ):
                self.implied[level] -= 1
        self.depth = depth

    cdef int start_rule(self, int label) except -1 nogil:
        cdef Link* links = self.links
        cdef int level, looser
        self.label, self.size = label, self.depth
        for level in range(self.depth):
            self.kept[level], looser = level, self.implied[level]
            if looser != NONE and links[looser].tighter != NONE:
                looser = NONE
            links[level] = Link(looser, NONE, Load(0, 0), Coverage(0, 0), STALE)
            if looser != NONE:
                links[looser].tighter = level
        self.list_tested()
        self.weigh_without(NONE, NONE, &self.load)
        return self.weigh_near_misses(NONE)

    cdef void list_tested(self) noexcept nogil:
        cdef int level
        self.n_tested, self.key = 0, key_of(~<uint64_t>self.label - 1)
        for level in self.kept[:self.size]:
            if self.links[level].tighter == NONE:
                self.tested[self.n_tested] = level
                self.n_tested += 1
                self.key += self.intersections.levels[level].key

    cdef int find_without(self, int omitted, Overlap* found) except -1 nogil:
        cdef int level, count = 0, looser = NONE if omitted == NONE else self.links[omitted].looser
        for level in self.tested[:self.n_tested]:
            if NONE < looser < level:
                self.others[count], looser = looser, NONE
                count += 1
            self.others[count] = level
            count += level != omitted
        return self.intersections.find(self.others, count, self.depth - 1, found)

    cdef inline uint64_t key_without(self, int level) noexcept nogil:
        cdef const Level* levels = self.intersections.levels
        cdef int looser = self.links[level].looser
        return self.key - levels[level].key + (0 if looser == NONE else levels[looser].key)

    cdef int weigh_without(self, int level, int dropped, Load* load) except -1 nogil:
        """What the rule would cover without the condition at a level, or as it is."""
        cdef uint64_t key = self.key if level == NONE else self.key_without(level)
        cdef Overlap found
        cdef Load old = Load(0, 0)
        cdef KnownLoad* known = &self.known_loads[key & self.load_mask]
        if known.key == key:
            load[0] = known.load
            return 0
        self.find_without(level, &found)
        cdef bint is_large = found.cases.count >= MANY_BLOCKS
        if level != NONE and self.weights.fixed is not None:  # then each case costs an addition
            self.intersections.keep_failing(level, level if dropped == NONE else dropped, &found)
            old = both(self.load, self.links[level].missed)
        load[0] = both(old, self.weights.weigh(found, self.label))
        if is_large:
            known[0] = KnownLoad(key, load[0])
        return 0

    cdef int weigh_misses_of(self, int level, int dropped) except -1 nogil:
        """With costs `without` may have been capped, so it only gains what is new."""
        cdef Link* link = &self.links[level]
        cdef Load load
        self.weigh_without(level, dropped, &load)
        load = Load(load.cases - self.load.cases, load.errors - self.load.errors)
        link.without.cases += self.weights.unit * (load.cases - link.missed.cases)
        link.without.errors += self.weights.unit * (load.errors - link.missed.errors)
        link.missed, link.rate = load, STALE
        return 0

    cdef int weigh_near_misses(self, int dropped) except -1 nogil:
        cdef int level
        for level in self.tested[:self.n_tested]:
            prefetch(&self.known_loads[self.key_without(level) & self.load_mask])
        for level in self.tested[:self.n_tested]:
            self.weigh_misses_of(level, dropped)
        return 0

    cdef int drop(self, int place) except -1 nogil:
        cdef int level = self.kept[place]
        cdef Link link = self.links[level]
        self.size -= 1
        memmove(self.kept + place, self.kept + place + 1, (self.size - place) * sizeof(int))
        if link.looser != NONE:
            self.links[link.looser].tighter = link.tighter
        if link.tighter != NONE:
            self.links[link.tighter].looser = link.looser
            if self.links[link.tighter].tighter == NONE:
                self.weigh_misses_of(link.tighter, level)
            return 0
        self.load = both(self.load, link.missed)
        self.list_tested()
        return self.weigh_near_misses(level)

    cdef bint pays(self, Coverage coverage) noexcept nogil:
        """Whether the rule tells more about the class than it costs to state."""
        cdef double n = self.paths.rows.shape[0], price = 0
        cdef double of_class = self.class_weights[self.label]
        cdef double right = coverage.cases - coverage.errors
        cdef int level
        for level in self.kept[:self.size]:
            price += self.condition_bits[self.numbers[level]]
        return theory_bits(price - self.lg_factorials[self.size]) <= (
            information(of_class, n - of_class)
            - information(right, coverage.errors)
            - information(of_class - right, n - of_class - coverage.errors)
        )

    cdef int generalise(self) except -1 nogil:
        """Whether what is left of the rule is worth having."""
        cdef double unit = self.weights.unit
        cdef Coverage coverage = Coverage(unit * self.load.cases, unit * self.load.errors)
        cdef Coverage uncapped, gained = coverage
        cdef Coverage* without
        cdef int i, weakest = 0
        cdef Link* link
        cdef bint has_gained
        cdef float least
        while True:
            least, has_gained = 2, gained.cases != 0 or gained.errors != 0
            for i in range(self.size):
                link = &self.links[self.kept[i]]
                if has_gained or link.rate == STALE:
                    without = &link.without
                    without.cases += gained.cases
                    without.errors = min(without.errors + gained.errors, without.cases)
                    link.rate = error_rate(without[0])
                if link.rate <= least:
                    least, weakest = link.rate, i
            uncapped = coverage
            coverage.errors = min(coverage.errors, coverage.cases)  # costs can take them past it
            if self.size == 1:
                return self.pays(uncapped) and coverage.cases > 0.99
            if least > error_rate(coverage) and self.pays(uncapped):
                return coverage.cases > 0.99
            without = &self.links[self.kept[weakest]].without
            gained = Coverage(without.cases - coverage.cases, without.errors - coverage.errors)
            coverage = without[0]
            self.drop(weakest)

    cdef int record_cover(self, Cover* cover) except -1 nogil:
        cdef KnownCover* known = &self.known_covers[self.key & self.cover_mask]
        cdef Py_ssize_t count
        cdef Overlap found
        if known.key != self.key:
            self.find_without(NONE, &found)
            if self.room < LANES * found.cases.count:
                self.add_block()
            count = list_words(found, 0, found.cases.count, self.next_word)
            known[0] = KnownCover(self.key, Cover(self.next_word, count))
            self.next_word += count
            self.room -= count
        cover[0] = known.cover
        return 0

    cdef int add_block(self) except -1 with gil:
        """NumPy asks for huge pages, which are much the quicker to map."""
        self.room = self.paths.n_words + (FIRST_BLOCK << min(len(self.blocks), MOST_DOUBLINGS))
        cdef uint8_t[::1] block = np.empty(self.room * sizeof(CoverWord), np.uint8)
        self.blocks.append(block)
        self.next_word = <CoverWord*>&block[0]
        return 0
