"""Reads the lines of a tree in a C5.0 model file. Anything amiss raises ValueError."""

import numpy as np

from cython cimport floating
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memchr, memcmp

from ..core.flat_tree cimport LEAF, THRESHOLD, FlatNode
from ..parse.numerals cimport Decimal, decimal_value, read_decimal
from .text_buffer cimport Writer, extend


# A node in the order of the file, which is depth first.
cdef struct Listed:
    double threshold
    int32_t kind
    int32_t label
    int32_t test
    int32_t n_children
    int32_t n_awaited  # of those
    int32_t parent
    int32_t depth
    int32_t place  # breadth first

# One that is not zero. With many classes, few are.
cdef struct Count:
    int32_t node
    int32_t label
    double count


cdef class TreeReader:
    """Reads one tree. `label_of` gives the number of a class as it is spelt in the file. `test_of`
    takes a test's kind, attribute and forks as spelt, and what follows those and any cut. It gives
    a number for the test, and how many branches it has."""

    cdef const char* at
    cdef const char* end  # of the line
    cdef Py_ssize_t n_classes
    cdef readonly Py_ssize_t n_nodes
    cdef object label_of, test_of
    cdef Writer nodes, counts

    def __cinit__(self, Py_ssize_t n_classes, label_of, test_of):
        self.n_classes, self.label_of, self.test_of = n_classes, label_of, test_of
        self.nodes, self.counts = Writer(), Writer()

    def read(self, const char* content, Py_ssize_t start, Py_ssize_t stop):
        """Return where the next line starts."""
        cdef int32_t parent = -1
        cdef Listed* listed
        cdef Listed node
        while parent >= 0 or not self.n_nodes:
            if start >= stop or content[start] == ord("\n"):
                raise StopIteration
            self.at = content + start
            self.end = <const char*>memchr(self.at, ord("\n"), stop - start)
            self.end = content + stop if self.end == NULL else self.end
            node, start = self.read_node(), self.end + 1 - content
            extend(self.nodes, sizeof(Listed))
            listed, node.parent = <Listed*>self.nodes.start, parent
            if parent >= 0:
                node.depth = listed[parent].depth + 1
                listed[parent].n_awaited -= 1
            listed[self.n_nodes], parent = node, self.n_nodes
            self.n_nodes += 1
            while parent >= 0 and listed[parent].n_awaited == 0:
                parent = listed[parent].parent
        return start

    def lay_out(self, FlatNode[::1] nodes):
        """Fill in what the lines say, and return the number of each node's test, or -1."""
        cdef Listed* listed = <Listed*>self.nodes.start
        cdef int32_t[::1] tests = np.empty(self.n_nodes, np.int32)
        cdef int32_t[::1] starts = np.zeros(self.n_nodes + 1, np.int32)  # by depth
        cdef Py_ssize_t i
        cdef Listed* node
        cdef FlatNode* flat
        for i in range(self.n_nodes):
            starts[listed[i].depth + 1] += 1
        for i in range(self.n_nodes):
            starts[i + 1] += starts[i]
        for i in range(self.n_nodes):
            node = &listed[i]
            node.place = starts[node.depth]
            starts[node.depth] += 1
            flat, tests[node.place] = &nodes[node.place], node.test
            flat.threshold, flat.kind, flat.label = node.threshold, node.kind, node.label
            flat.n_children, flat.parent = node.n_children, listed[node.parent].place if i else -1
        return tests.base

    def fill_counts(self, floating[:, ::1] table):
        """By node, once they are laid out, and class."""
        cdef const Listed* listed = <Listed*>self.nodes.start
        cdef Count entry
        for entry in (<Count*>self.counts.start)[:self.counts.length // sizeof(Count)]:
            table[listed[entry.node].place, entry.label] = entry.count

    cdef Listed read_node(self) except *:
        cdef Listed node = Listed(0, LEAF, 0, -1, 0, 0, 0, 0, 0)
        self.require(self.skip(b'type="') and ord("0") <= self.at[0] <= ord("3"))
        node.kind = self.at[0] - ord("0")
        self.at += 1
        self.require(self.skip(b'" class='))
        node.label = self.label_of(self.read_string())
        if self.skip(b' freq="'):
            self.read_counts()
        if node.kind == LEAF:
            self.require(self.at == self.end)
            return node
        self.require(self.skip(b" att="))
        name = self.read_string()
        self.require(self.skip(b" forks="))
        forks = self.read_string()
        if node.kind == THRESHOLD:
            self.require(self.skip(b" cut="))
            node.threshold = float(self.read_string().decode())
        rest = self.at[:self.end - self.at]
        node.test, node.n_children = self.test_of(node.kind, name, forks, rest)
        node.n_awaited = node.n_children
        return node

    cdef int require(self, bint holds) except -1:
        if not holds:
            raise ValueError("a line is not a node of a tree")
        return 0

    cdef bint skip(self, bytes words) noexcept:
        cdef Py_ssize_t size = len(words)
        if self.end - self.at < size or memcmp(self.at, <const char*>words, size) != 0:
            return False
        self.at += size
        return True

    cdef bytes read_string(self):
        """What stands between quotes, escapes and all."""
        self.require(self.skip(b'"'))
        cdef const char* start = self.at
        while self.at < self.end and self.at[0] != ord('"'):
            self.at += 1 + (self.at[0] == ord("\\"))
        self.require(self.at < self.end)
        self.at += 1
        return start[:self.at - 1 - start]

    cdef int read_counts(self) except -1:
        cdef const char* close = <const char*>memchr(self.at, ord('"'), self.end - self.at)
        cdef const char* stop
        cdef Decimal plain = Decimal(0, 0)
        cdef Py_ssize_t label
        cdef Count entry = Count(self.n_nodes, 0, 0)
        self.require(close != NULL)
        for label in range(self.n_classes):
            stop = self.at
            while stop < close and stop[0] != ord(","):
                stop += 1
            if (stop == close) != (label == self.n_classes - 1):
                raise ValueError("it has another number of classes")
            if stop == self.at + 1 and self.at[0] == ord("0"):
                entry.count = 0
            elif read_decimal(<const uint8_t*>self.at, ord("."), &plain) == <const uint8_t*>stop:
                entry.count = decimal_value(plain)
            else:
                entry.count = float(self.at[:stop - self.at].decode())
            if entry.count != 0:
                entry.label = label
                (<Count*>extend(self.counts, sizeof(Count)))[0] = entry
            self.at = stop + 1
        return 0
