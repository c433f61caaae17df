"""Turns each path of a tree into a rule, by dropping the conditions that do not help it
(Quinlan, C4.5: Programs for Machine Learning, chapter 5)."""

import numpy as np

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from .conditions cimport Conditions
from .entropy cimport lg
from .intrinsics cimport Lanes, leading_zeros, peek
from .memory cimport Arena, borrow, empty_arena, reallocate
from .near_misses cimport (
    LANES,
    Failures,
    Load,
    Scales,
    count_condition,
    find_covered,
    weigh_near_misses,
)


cdef enum:
    CACHE_BYTES = 48 << 20


cdef inline double information(double a, double b) noexcept nogil:
    return (a + b) * lg(a + b) - a * lg(a) - b * lg(b)


cdef inline float error_rate(Load load) noexcept nogil:
    return 0.5 if load.cases < 1e-4 else (load.errors + 1) / (load.cases + 2)


def sets_of_classes(const uint16_t[::1] labels, Py_ssize_t n_classes):
    """The cases of each class as a bit set, and then all the cases."""
    cdef Py_ssize_t case, n_words = LANES * ((labels.shape[0] + 64 * LANES - 1) // (64 * LANES))
    cdef uint64_t[:, ::1] sets = np.zeros((n_classes + 1, n_words), np.uint64)
    for case in range(labels.shape[0]):
        sets[labels[case], case >> 6] |= 1ULL << (case & 63)
        sets[n_classes, case >> 6] |= 1ULL << (case & 63)
    return sets.base


cdef class Evidence:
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
        self, Conditions conditions, condition_bits, nodes, lesson, workers
    ):
        labels, weights, losses = lesson.cases.labels, lesson.weights, lesson.losses
        n_classes = conditions.table.n_classes
        self.conditions, self.condition_bits, self.nodes = conditions, condition_bits, nodes
        self.n_words = lesson.class_sets.shape[1]
        self.class_weights = np.bincount(labels, weights, n_classes)
        self.losses = losses
        with_costs = not np.array_equal(losses[:n_classes], 1 - np.eye(n_classes))
        self.weights = weights if with_costs or (weights != 1).any() else None
        self.class_sets = lesson.class_sets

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

    cdef Evidence evidence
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
    cdef Load* without  # what the rule would cover without each condition
    cdef double* lg_factorials
    cdef uint64_t* covered
    cdef uint32_t* cover_places  # the words of all the rules' covers that are not zero
    cdef uint64_t* cover_words
    cdef Py_ssize_t n_cover_words, cover_room

    def __cinit__(self, Evidence evidence):
        cdef Py_ssize_t i, deepest = np.asarray(evidence.nodes[:, 1]).max() + 1
        cdef Py_ssize_t set_size = evidence.n_words * sizeof(uint64_t)
        cdef int n_digits = 64 - leading_zeros(deepest)
        cdef Arena* arena = &self.arena
        self.evidence = evidence
        self.path = <int32_t*>borrow(arena, deepest * sizeof(int32_t))
        self.numbers = <int32_t*>borrow(arena, deepest * sizeof(int32_t))
        self.path_sets = <const uint64_t**>borrow(arena, deepest * sizeof(uint64_t*))
        self.sets = <const uint64_t**>borrow(arena, deepest * sizeof(uint64_t*))
        self.without = <Load*>borrow(arena, deepest * sizeof(Load))
        self.lg_factorials = <double*>borrow(arena, deepest * sizeof(double))
        self.covered = <uint64_t*>borrow(arena, set_size)
        self.on_path = self.in_rule = Failures(NULL, evidence.n_words // LANES, n_digits)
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
            [self.evidence.nodes[candidates[i], 1] + 3 for i in range(n_candidates)]
        )
        cdef int32_t[::1] found = np.empty(room, np.int32)  # to be listed later, with the GIL
        with nogil:
            for i in range(n_candidates):
                if peek(&stop[0]):
                    break
                self.move_to(candidates[i])
                if self.generalise(self.evidence.nodes[candidates[i], 3]):
                    start = self.n_cover_words
                    self.record_cover()
                    found[end], found[end + 1] = self.evidence.nodes[candidates[i], 3], self.size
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
        cdef Py_ssize_t n_words = self.evidence.n_words, number, slot
        cdef int level, depth = self.evidence.nodes[node, 1], shared = depth
        while shared > 0 and (shared > self.depth or self.path[shared - 1] != node):
            shared -= 1
            self.path[shared] = node
            node = self.evidence.nodes[node, 0]
        for level in range(shared, self.depth):
            count_condition(self.on_path, self.path_sets[level], False)
        for level in range(shared, depth):
            number = self.evidence.nodes[self.path[level], 2]
            slot = self.evidence.slots[number]
            if slot >= 0:
                self.path_sets[level] = &self.evidence.cache[slot, 0]
            else:
                self.path_sets[level] = self.spare_sets + level * n_words
                self.evidence.conditions.fill(number, 0, n_words, self.spare_sets + level * n_words)
            count_condition(self.on_path, self.path_sets[level], True)
        self.depth = depth

    cdef bint pays(self, int label, Load load) noexcept nogil:
        """Whether the rule tells more about the class than it costs to state."""
        cdef double n = self.evidence.conditions.table.n_rows, price = 0
        cdef double of_class = self.evidence.class_weights[label], right = load.cases - load.errors
        cdef int i
        for i in range(self.size):
            price += self.evidence.condition_bits[self.numbers[i]]
        return theory_bits(price - self.lg_factorials[self.size]) <= (
            information(of_class, n - of_class)
            - information(right, load.errors)
            - information(of_class - right, n - of_class - load.errors)
        )

    cdef bint generalise(self, int label) noexcept nogil:
        cdef Scales scales = Scales(
            &self.evidence.class_sets[self.evidence.class_sets.shape[0] - 1, 0],
            &self.evidence.class_sets[label, 0],
            NULL,
            &self.evidence.losses[label, 0],
            self.evidence.conditions.table.labels,
        )
        cdef Load* without = self.without
        cdef Load load = Load(0, 0), gained
        cdef const uint64_t* removed
        cdef int i, weakest
        cdef bint pays
        if self.evidence.weights is not None:
            scales.weights = &self.evidence.weights[0]
        self.size = self.depth
        for i in range(self.size):
            self.numbers[i] = self.evidence.nodes[self.path[i], 2]
            self.sets[i], without[i] = self.path_sets[i], load
        weigh_near_misses(
            self.on_path, self.in_rule, NULL, self.sets, self.size, &scales, &load, without
        )
        gained = load
        while True:
            pays, weakest = self.pays(label, load), 0
            for i in range(self.size):
                without[i].cases += gained.cases
                without[i].errors = min(without[i].errors + gained.errors, without[i].cases)
                if error_rate(without[i]) <= error_rate(without[weakest]):
                    weakest = i
            load.errors = min(load.errors, load.cases)  # costs can take errors past the cases
            if self.size == 1 or (pays and error_rate(without[weakest]) > error_rate(load)):
                return pays and load.cases > 0.99
            gained = Load(
                without[weakest].cases - load.cases, without[weakest].errors - load.errors
            )
            load, removed = without[weakest], self.sets[weakest]
            self.size -= 1
            for i in range(weakest, self.size):
                self.numbers[i], self.sets[i] = self.numbers[i + 1], self.sets[i + 1]
                without[i] = without[i + 1]
            weigh_near_misses(
                self.in_rule, self.in_rule, removed, self.sets, self.size, &scales, NULL, without
            )

    cdef int record_cover(self) except -1 nogil:
        cdef Py_ssize_t place, n_words = self.evidence.n_words, count = self.n_cover_words
        if count + n_words > self.cover_room:
            self.cover_room = 2 * self.cover_room + n_words
            self.cover_places = <uint32_t*>reallocate(self.cover_places, 4 * self.cover_room)
            self.cover_words = <uint64_t*>reallocate(self.cover_words, 8 * self.cover_room)
        cdef const uint64_t* everyone = &self.evidence.class_sets[
            self.evidence.class_sets.shape[0] - 1, 0
        ]
        find_covered(self.in_rule, self.size, everyone, self.covered)
        for place in range(n_words):
            self.cover_places[count], self.cover_words[count] = place, self.covered[place]
            count += self.covered[place] != 0
        self.n_cover_words = count
        return 0
