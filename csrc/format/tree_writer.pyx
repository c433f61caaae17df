"""What the report's tree and the model file's tree have in common: a tree and its words."""

import numpy as np

from libc.string cimport memset

from ..core.dataset cimport NOT_APPLICABLE
from ..core.flat_tree cimport THRESHOLD
from ..core.memory cimport borrow, empty_arena
from .text_buffer cimport is_short


cdef class TreeWriter(Writer):
    def __init__(self, tree, schema, spell, spell_threshold, const unsigned char[::1] is_plain):
        """`spell` turns a name into the bytes to be written. A short threshold on an attribute
        that `is_plain` is written as a number. For any other, `spell_threshold(node)` gives a tuple
        of bytes."""
        self.nodes, self.routes = tree.nodes, tree.routes
        self.classes = Pieces(map(spell, schema.classes))
        self.spans = np.zeros((len(schema.attributes), 2), np.int32)
        words, spellings = [], []
        cdef Py_ssize_t node, number
        for number in tree.tested_attributes:
            attribute = schema.attributes[number]
            self.spans[number, 0] = len(words)
            words += map(spell, (attribute.name, "N/A", *attribute.values))
            self.spans[number, 1] = len(words)
        self.first_spellings = np.full(self.nodes.shape[0], -1, np.int32)
        cdef const FlatNode* flat
        for node in range(self.nodes.shape[0]):
            flat = &self.nodes[node]
            if flat.kind == THRESHOLD and not (
                is_plain[flat.attribute] and is_short(flat.threshold, THRESHOLD_DIGITS)
            ):
                self.first_spellings[node] = len(spellings)
                spellings += spell_threshold(node)
        self.words, self.spellings = Pieces(words), Pieces(spellings)

    def __dealloc__(self):
        empty_arena(&self.scratch, 0)

    cdef int list_groups(self, const FlatNode* test, Groups* groups) except -1 nogil:
        """They are borrowed from the scratch space."""
        cdef const Piece* values = name_of(self, test) + 1
        cdef const int32_t* routes = &self.routes[test.first_route + NOT_APPLICABLE]
        cdef Py_ssize_t i, count = self.spans[test.attribute, 1] - self.spans[test.attribute, 0] - 1
        cdef size_t size = (test.n_children + 2) * sizeof(int32_t)
        cdef int32_t* starts = <int32_t*>memset(borrow(&self.scratch, size), 0, size)
        cdef Piece* grouped = <Piece*>borrow(&self.scratch, count * sizeof(Piece))
        for i in range(count):
            starts[max(routes[i], -1) + 2] += routes[i] >= 0
        for i in range(test.n_children):
            starts[i + 2] += starts[i + 1]
        for i in range(count):
            if routes[i] >= 0:
                grouped[starts[routes[i] + 1]] = values[i]
                starts[routes[i] + 1] += 1
        groups[0] = Groups(grouped, starts)
        return 0
