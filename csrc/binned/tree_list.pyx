"""Collects grown trees in flat arrays."""

cimport cython

import numpy as np

from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memset

from ..core.memory cimport reallocate
from .draws cimport mixed


cdef object copied(const void* start, Py_ssize_t count, dtype):
    return np.frombuffer((<const char*>start)[:count * np.dtype(dtype).itemsize], dtype)


@cython.final
cdef class TreeList:
    def __dealloc__(self):
        free(self.trees.tests)
        free(self.trees.bin_sets)
        free(self.trees.starts)
        free(self.trees.labels)
        free(self.trees.scores)
        free(self.trees.weights)
        free(self.slots)

    cdef int start_tree(self, Py_ssize_t n_nodes, Py_ssize_t most_entries) except -1 nogil:
        cdef Trees* trees = &self.trees
        cdef Py_ssize_t room, number
        if self.n_nodes + n_nodes >= self.node_room:
            room = 2 * (self.n_nodes + n_nodes)
            trees.tests = <Test*>reallocate(trees.tests, room * sizeof(Test))
            trees.starts = <int32_t*>reallocate(trees.starts, room * sizeof(int32_t))
            trees.weights = <float*>reallocate(trees.weights, room * sizeof(float))
            self.node_room, trees.starts[0] = room, 0
        if self.n_entries + most_entries >= self.entry_room:
            room = 2 * (self.n_entries + most_entries)
            trees.labels = <uint16_t*>reallocate(trees.labels, room * sizeof(uint16_t))
            trees.scores = <float*>reallocate(trees.scores, room * sizeof(float))
            self.entry_room = room
        if self.n_sets + n_nodes >= self.set_room:
            room = 2 * (self.n_sets + n_nodes)
            trees.bin_sets = <BinSet*>reallocate(trees.bin_sets, room * sizeof(BinSet))
            self.slots = <int32_t*>reallocate(self.slots, 2 * room * sizeof(int32_t))
            memset(self.slots, -1, 2 * room * sizeof(int32_t))
            self.set_room = room
            for number in range(self.n_sets):
                self.slot_of(trees.bin_sets + number)[0] = number
        self.last_root, self.next_child = self.n_nodes, self.n_nodes + 1
        return 0

    cdef int32_t* slot_of(self, const BinSet* bins) noexcept nogil:
        cdef uint64_t slot = 0, n_slots = 2 * self.set_room
        cdef int word
        for word in range(4):
            slot = mixed(slot ^ bins.words[word])
        slot = ((slot >> 32) * n_slots) >> 32
        while self.slots[slot] >= 0 and memcmp(
            self.trees.bin_sets + self.slots[slot], bins, sizeof(BinSet)
        ):
            slot = (slot + 1) % n_slots
        return self.slots + slot

    cdef void add_node(self, const Node* node, float weight) noexcept nogil:
        """The next, breadth first."""
        cdef Test test = Test(0, 0, 0)
        cdef int32_t* slot
        if node.first_child:
            slot = self.slot_of(&node.split.left)
            if slot[0] < 0:
                slot[0], self.trees.bin_sets[self.n_sets] = self.n_sets, node.split.left
                self.n_sets += 1
            test = Test(node.split.column, slot[0], self.next_child)
            self.next_child += 2
        self.trees.tests[self.n_nodes], self.trees.weights[self.n_nodes] = test, weight
        self.n_nodes += 1
        self.trees.starts[self.n_nodes] = self.n_entries

    cdef void add_score(self, int label, float score) noexcept nogil:
        """To the last node, in the order of the classes."""
        self.trees.labels[self.n_entries], self.trees.scores[self.n_entries] = label, score
        self.n_entries += 1
        self.trees.starts[self.n_nodes] = self.n_entries

    def arrays(self, test_type):
        """Copies. There must be at least one tree."""
        cdef Py_ssize_t n_nodes = self.n_nodes, n_entries = self.n_entries
        return (
            copied(self.trees.tests, n_nodes, test_type),
            copied(self.trees.bin_sets, 4 * self.n_sets, np.uint64).reshape(-1, 4),
            copied(self.trees.starts, n_nodes + 1, np.int32),
            copied(self.trees.labels, n_entries, np.uint16),
            copied(self.trees.scores, n_entries, np.float32),
            copied(self.trees.weights, n_nodes, np.float32),
        )
