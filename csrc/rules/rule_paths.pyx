"""A tree's paths, and the training cases that satisfy each of their conditions."""

cimport cython

import numpy as np

from .conditions cimport TILE_WORDS, tiles_for


PATH_NODE = np.dtype([(name, "i4") for name in ("parent", "depth", "condition", "label")])

cdef enum:
    CACHE_BYTES_PER_CASE = 48
    LEAST_USES = 6  # fresh memory costs as much as making a set several times


@cython.final
cdef class RulePaths:
    def __cinit__(self, Conditions conditions, nodes, rows, workers):
        """A row of `nodes` has a node's parent, depth, condition and class."""
        self.conditions, self.rows = conditions, rows
        self.nodes = nodes.view(PATH_NODE).ravel()
        self.n_words = TILE_WORDS * tiles_for(len(rows))
        self.digits = np.empty((conditions.n_digits, self.n_words), np.uint64)
        self.valued = np.empty((conditions.n_rankings, self.n_words), np.uint64)
        uses = np.bincount(nodes[:, 2] + 1, minlength=conditions.count + 1)[1:]
        cached = np.argsort(-uses, kind="stable")[:8 * CACHE_BYTES_PER_CASE]
        cached = cached[uses[cached] >= LEAST_USES]
        slots = np.full(conditions.count, -1, np.int32)
        slots[cached] = np.arange(len(cached))
        self.slots, self.cache = slots, np.empty((len(cached), self.n_words), np.uint64)
        workers = workers.for_cells(len(rows) * conditions.n_rankings // 16)
        workers.map(self.slice_ranks, range(conditions.n_rankings))
        workers.map(self.fill_cache, np.array_split(cached, workers.count))

    def slice_ranks(self, int ranking):
        cdef uint64_t* digits = &self.digits[self.conditions.rankings[ranking].first_digit, 0]
        with nogil:
            self.conditions.slice_ranks(ranking, &self.rows[0], self.rows.shape[0], digits)
            self.conditions.fill_valued(
                ranking, self.rows.shape[0], digits, &self.valued[ranking, 0]
            )

    def fill_cache(self, const Py_ssize_t[::1] numbers):
        cdef Py_ssize_t i
        with nogil:
            for i in range(numbers.shape[0]):
                self.fill(numbers[i], &self.cache[self.slots[numbers[i]], 0])

    cdef void fill(self, Py_ssize_t condition, uint64_t* words) noexcept nogil:
        cdef int ranking = self.conditions.sets[condition].ranking
        cdef uint64_t* digits = &self.digits[self.conditions.rankings[ranking].first_digit, 0]
        self.conditions.fill(condition, &self.rows[0], self.rows.shape[0], digits, words)

    cdef const uint64_t* satisfying(
        self, Py_ssize_t condition, uint64_t* spare, Py_ssize_t other, const uint64_t* earlier
    ) noexcept nogil:
        cdef const uint64_t* valued = &self.valued[self.conditions.sets[condition].ranking, 0]
        cdef Py_ssize_t i, n_words = self.n_words
        if self.slots[condition] >= 0:
            return &self.cache[self.slots[condition], 0]
        if other >= 0 and self.conditions.are_opposite(other, condition):
            for i in range(n_words):
                spare[i] = valued[i] ^ earlier[i]
        else:
            self.fill(condition, spare)
        return spare
