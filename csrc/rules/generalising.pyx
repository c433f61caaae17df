"""Turns each path of a tree into a rule, by dropping the conditions that do not help it
(Quinlan, C4.5: Programs for Machine Learning, chapter 5)."""

import numpy as np

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from ..core.entropy cimport lg
from ..core.intrinsics cimport Lanes, leading_zeros, load_atomically
from ..core.memory cimport Arena, borrow, empty_arena, reallocate
from .conditions cimport Conditions
from .near_misses cimport (
    LANES,
    Failures,
    Coverage,
    CaseWeights,
    count_condition,
    find_covered,
    weigh_near_misses,
)


cdef enum:
    CACHE_BYTES = 48 << 20


cdef inline double information(double a, double b) noexcept nogil:
    return (a + b) * lg(a + b) - a * lg(a) - b * lg(b)


cdef inline float error_rate(Coverage coverage) noexcept nogil:
    return 0.5 if coverage.cases < 1e-4 else (coverage.errors + 1) / (coverage.cases + 2)


def sets_of_classes(const uint16_t[::1] labels, Py_ssize_t n_classes):
    """The cases of each class as a bit set, and then all the cases."""
    cdef Py_ssize_t case, n_words = LANES * ((labels.shape[0] + 64 * LANES - 1) // (64 * LANES))
    cdef uint64_t[:, ::1] sets = np.zeros((n_classes + 1, n_words), np.uint64)
    for case in range(labels.shape[0]):
        sets[labels[case], case >> 6] |= 1ULL << (case & 63)
        sets[n_classes, case >> 6] |= 1ULL << (case & 63)
    return sets.base


cdef class RulePaths:
    """What all the candidates share: the tree's paths and the training cases as bit sets."""

    cdef Conditions conditions
    cdef const float[::1] condition_bits
    cdef const int32_t[:, ::1] nodes  # each one's parent, depth, condition and class
    cdef const float[::1] weights
    cdef const float[:, ::1] losses
    cdef const double[::1] class_weights
    cdef const uint64_t[:, ::1] class_sets  # the last has every case
    cdef const int32_t[::1] slots
    cdef uint64_t[:, ::1] cache
    cdef readonly Py_ssize_t n_words

    def __cinit__(
        self, Conditions conditions, condition_bits, nodes, training, workers
    ):
        labels, weights, losses = training.cases.labels, training.weights, training.losses
        n_classes = conditions.dataset.n_classes
        self.conditions, self.condition_bits, self.nodes = conditions, condition_bits, nodes
        self.n_words = training.class_sets.shape[1]
        self.class_weights = np.bincount(labels, weights, n_classes)
        self.losses = losses
        with_costs = not np.array_equal(losses[:n_classes], 1 - np.eye(n_classes))
        self.weights = weights if with_costs or (weights != 1).any() else None
        self.class_sets = training.class_sets

        # Conditions that occur only once are used straight after they are made.
        uses = np.bincount(nodes[1:, 2], minlength=conditions.count)
        cached = np.argsort(-uses, kind="stable")[:CACHE_BYTES // (8 * self.n_words)]
        cached = cached[uses[cached] > 1]
        slots = np.full(conditions.count, -1, np.int32)
        slots[cached] = np.arange(len(cached))
        self.slots, self.cache = slots, np.empty((len(cached), self.n_words), np.uint64)
        workers.map(self.fill_cache, np.array_split(cached, workers.count))

    def fill_cache(self, const Py_ssize_t[::1] numbers):
        cdef Py_ssize_t i
        with nogil:
            for i in range(numbers.shape[0]):
                self.conditions.fill(
                    numbers[i], 0, self.n_words, &self.cache[self.slots[numbers[i]], 0]
                )


cdef class Generaliser:
    """One thread's run through some candidates, in an order that keeps their paths alike."""

    cdef RulePaths paths
    cdef Arena arena
    cdef int depth
    cdef int32_t* path  # nodes
    cdef const uint64_t** path_sets
    cdef uint64_t* spare_sets
    cdef Failures on_path
    cdef Failures in_rule
    cdef int size  # of the rule in hand
    cdef int32_t* numbers
    cdef const uint64_t** sets
    cdef Coverage* without  # what the rule would cover without each condition
    cdef double* lg_factorials
    cdef uint64_t* covered
    cdef uint32_t* cover_places  # the words of all the rules' covers that are not zero
    cdef uint64_t* cover_words
    cdef Py_ssize_t n_cover_words, cover_room

    def __cinit__(self, RulePaths paths):
        cdef Py_ssize_t i, deepest = np.asarray(paths.nodes[:, 1]).max() + 1
        cdef Py_ssize_t set_size = paths.n_words * sizeof(uint64_t)
        cdef int n_digits = 64 - leading_zeros(deepest)
        cdef Arena* arena = &self.arena
        self.paths = paths
        self.path = <int32_t*>borrow(arena, deepest * sizeof(int32_t))
        self.numbers = <int32_t*>borrow(arena, deepest * sizeof(int32_t))
        self.path_sets = <const uint64_t**>borrow(arena, deepest * sizeof(uint64_t*))
        self.sets = <const uint64_t**>borrow(arena, deepest * sizeof(uint64_t*))
        self.without = <Coverage*>borrow(arena, deepest * sizeof(Coverage))
        self.lg_factorials = <double*>borrow(arena, deepest * sizeof(double))
        self.covered = <uint64_t*>borrow(arena, set_size)
        self.on_path = self.in_rule = Failures(NULL, paths.n_words // LANES, n_digits)
        self.on_path.digits = <Lanes*>borrow(arena, n_digits * set_size)
        self.in_rule.digits = <Lanes*>borrow(arena, n_digits * set_size)
        self.spare_sets = <uint64_t*>borrow(arena, deepest * set_size)
        memset(self.on_path.digits, 0, n_digits * set_size)
        for i in range(deepest):
            self.lg_factorials[i] = self.lg_factorials[i - 1] + lg(i) if i else 0

    def __dealloc__(self):
        empty_arena(&self.arena, 0)
        free(self.cover_places)
        free(self.cover_words)

    def run(self, const int32_t[::1] candidates, const uint8_t[::1] stop):
        """For each rule that pays its way: its class, its conditions in path order and the number
        of words in its cover. Then all those words' places, and their bits."""
        cdef Py_ssize_t i, j, start, end = 0, n_candidates = candidates.shape[0]
        cdef Py_ssize_t room = sum(
            [self.paths.nodes[candidates[i], 1] + 3 for i in range(n_candidates)]
        )
        cdef int32_t[::1] found = np.empty(room, np.int32)  # to be listed later, with the GIL
        with nogil:
            for i in range(n_candidates):
                if load_atomically(&stop[0]):
                    break
                self.move_to(candidates[i])
                if self.generalise(self.paths.nodes[candidates[i], 3]):
                    start = self.n_cover_words
                    self.record_cover()
                    found[end], found[end + 1] = self.paths.nodes[candidates[i], 3], self.size
                    found[end + 2] = self.n_cover_words - start
                    for j in range(self.size):
                        found[end + 3 + j] = self.numbers[j]
                    end += 3 + self.size
        rules, i = [], 0
        while i < end:
            numbers = [found[j] for j in range(i + 3, i + 3 + found[i + 1])]
            rules.append((found[i], numbers, found[i + 2]))
            i += 3 + found[i + 1]
        size = self.n_cover_words
        if not size:
            return [], np.empty(0, np.uint32), np.empty(0, np.uint64)
        places, words = <uint32_t[:size]>self.cover_places, <uint64_t[:size]>self.cover_words
        return rules, np.array(places), np.array(words)

    cdef void move_to(self, int32_t node) noexcept nogil:
        cdef Py_ssize_t n_words = self.paths.n_words, number, slot
        cdef int level, depth = self.paths.nodes[node, 1], shared = depth
        while shared > 0 and (shared > self.depth or self.path[shared - 1] != node):
            shared -= 1
            self.path[shared] = node
            node = self.paths.nodes[node, 0]
        for level in range(shared, self.depth):
            count_condition(self.on_path, self.path_sets[level], False)
        for level in range(shared, depth):
            number = self.paths.nodes[self.path[level], 2]
            slot = self.paths.slots[number]
            if slot >= 0:
                self.path_sets[level] = &self.paths.cache[slot, 0]
            else:
                self.path_sets[level] = self.spare_sets + level * n_words
                self.paths.conditions.fill(number, 0, n_words, self.spare_sets + level * n_words)
            count_condition(self.on_path, self.path_sets[level], True)
        self.depth = depth

    cdef bint pays(self, int label, Coverage coverage) noexcept nogil:
        """Whether the rule tells more about the class than it costs to state."""
        cdef double n = self.paths.conditions.dataset.n_rows, price = 0
        cdef double of_class = self.paths.class_weights[label]
        cdef double right = coverage.cases - coverage.errors
        cdef int i
        for i in range(self.size):
            price += self.paths.condition_bits[self.numbers[i]]
        return theory_bits(price - self.lg_factorials[self.size]) <= (
            information(of_class, n - of_class)
            - information(right, coverage.errors)
            - information(of_class - right, n - of_class - coverage.errors)
        )

    cdef bint generalise(self, int label) noexcept nogil:
        cdef CaseWeights weighing = CaseWeights(
            &self.paths.class_sets[self.paths.class_sets.shape[0] - 1, 0],
            &self.paths.class_sets[label, 0],
            NULL,
            &self.paths.losses[label, 0],
            self.paths.conditions.dataset.labels,
        )
        cdef Coverage* without = self.without
        cdef Coverage coverage = Coverage(0, 0), gained
        cdef const uint64_t* removed
        cdef int i, weakest
        cdef bint pays
        if self.paths.weights is not None:
            weighing.weights = &self.paths.weights[0]
        self.size = self.depth
        for i in range(self.size):
            self.numbers[i] = self.paths.nodes[self.path[i], 2]
            self.sets[i], without[i] = self.path_sets[i], coverage
        weigh_near_misses(
            self.on_path, self.in_rule, NULL, self.sets, self.size, &weighing, &coverage, without
        )
        gained = coverage
        while True:
            pays, weakest = self.pays(label, coverage), 0
            for i in range(self.size):
                without[i].cases += gained.cases
                without[i].errors = min(without[i].errors + gained.errors, without[i].cases)
                if error_rate(without[i]) <= error_rate(without[weakest]):
                    weakest = i
            coverage.errors = min(coverage.errors, coverage.cases)  # costs can take them past it
            if self.size == 1 or (pays and error_rate(without[weakest]) > error_rate(coverage)):
                return pays and coverage.cases > 0.99
            gained = Coverage(
                without[weakest].cases - coverage.cases, without[weakest].errors - coverage.errors
            )
            coverage, removed = without[weakest], self.sets[weakest]
            self.size -= 1
            for i in range(weakest, self.size):
                self.numbers[i], self.sets[i] = self.numbers[i + 1], self.sets[i + 1]
                without[i] = without[i + 1]
            weigh_near_misses(
                self.in_rule, self.in_rule, removed, self.sets, self.size, &weighing, NULL, without
            )

    cdef int record_cover(self) except -1 nogil:
        cdef Py_ssize_t place, n_words = self.paths.n_words, count = self.n_cover_words
        if count + n_words > self.cover_room:
            self.cover_room = 2 * self.cover_room + n_words
            self.cover_places = <uint32_t*>reallocate(self.cover_places, 4 * self.cover_room)
            self.cover_words = <uint64_t*>reallocate(self.cover_words, 8 * self.cover_room)
        cdef const uint64_t* everyone = &self.paths.class_sets[
            self.paths.class_sets.shape[0] - 1, 0
        ]
        find_covered(self.in_rule, self.size, everyone, self.covered)
        for place in range(n_words):
            self.cover_places[count], self.cover_words[count] = place, self.covered[place]
            count += self.covered[place] != 0
        self.n_cover_words = count
        return 0
