"""Reads the lines of a tree in a C5.0 model file. Anything amiss raises ValueError."""

from itertools import takewhile

import numpy as np

from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memchr, memcmp, memcpy

from ..core.flat_tree cimport LEAF
from ..parse.numerals cimport Decimal, decimal_value, read_decimal
from .text_buffer cimport Writer, extend


LISTED = np.dtype([(name, np.int32) for name in ("kind", "n_children", "parent", "depth", "label")])
COUNT = np.dtype([("node", np.int32), ("label", np.int32), ("count", np.float64)])

cdef struct Listed:
    int32_t kind
    int32_t n_children
    int32_t parent
    int32_t depth
    int32_t label

cdef struct Count:
    int32_t node
    int32_t label
    double count


cdef class TreeReader:
    """`labels` maps a class, as it is spelt in the file, to its number. `add_test` is called
    with a test's place, kind, attribute as spelt, number of branches, and the rest of its line."""

    cdef const char* at
    cdef const char* end
    cdef Py_ssize_t n_classes
    cdef object labels, add_test
    cdef Writer nodes, counts

    def __cinit__(self, Py_ssize_t n_classes, labels, add_test):
        self.n_classes, self.labels, self.add_test = n_classes, labels, add_test
        self.nodes, self.counts = Writer(), Writer()

    def read(self, lines):
        """The nodes, depth first, and their counts. Zeros are left out, since with many classes
        they are nearly all."""
        cdef list waiting = []  # for each test above, its place and the branches still to come
        cdef Py_ssize_t size, place = 0
        cdef Listed node
        for line in takewhile(len, lines):
            self.at = PyUnicode_AsUTF8AndSize(line, &size)
            self.end = self.at + size
            node = self.read_node(place)
            node.parent, node.depth = -1, len(waiting) // 2
            if waiting:
                node.parent = waiting[len(waiting) - 2]
                waiting[len(waiting) - 1] -= 1
            memcpy(extend(self.nodes, sizeof(Listed)), &node, sizeof(Listed))
            if node.n_children:
                waiting += [place, node.n_children]
            while waiting and waiting[len(waiting) - 1] == 0:
                del waiting[len(waiting) - 2:]
            if not waiting:
                nodes = np.frombuffer(self.nodes.finish(), LISTED)
                return nodes, np.frombuffer(self.counts.finish(), COUNT)
            place += 1
        raise StopIteration

    cdef Listed read_node(self, Py_ssize_t place) except *:
        cdef Listed node = Listed(0, 0, 0, 0, 0)
        self.require(self.skip(b'type="') and ord("0") <= self.at[0] <= ord("3"))
        node.kind = self.at[0] - ord("0")
        self.at += 1
        self.require(self.skip(b'" class='))
        node.label = self.labels[self.read_string()]
        if self.skip(b' freq="'):
            self.read_counts(place)
        if node.kind == LEAF:
            self.require(self.at == self.end)
            return node
        self.require(self.skip(b" att="))
        name = self.read_string()
        self.require(self.skip(b" forks="))
        forks = self.read_string()
        self.require(len(forks) <= 5 and forks.isdecimal())
        node.n_children = int(forks)
        self.add_test(place, node.kind, name, node.n_children, self.text_to(self.end))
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

    cdef str text_to(self, const char* stop):
        return self.at[:stop - self.at].decode("utf-8")

    cdef str read_string(self):
        """What stands between quotes, escapes and all."""
        self.require(self.skip(b'"'))
        cdef const char* stop = self.at
        while stop < self.end and stop[0] != ord('"'):
            stop += 1 + (stop[0] == ord("\\"))
        self.require(stop < self.end)
        text = self.text_to(stop)
        self.at = stop + 1
        return text

    cdef int read_counts(self, Py_ssize_t place) except -1:
        cdef const char* close = <const char*>memchr(self.at, ord('"'), self.end - self.at)
        cdef const char* stop
        cdef Decimal plain = Decimal(0, 0)
        cdef Py_ssize_t label
        cdef Count entry = Count(place, 0, 0)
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
                entry.count = float(self.text_to(stop))
            if entry.count != 0:
                entry.label = label
                memcpy(extend(self.counts, sizeof(Count)), &entry, sizeof(Count))
            self.at = stop + 1
        return 0
