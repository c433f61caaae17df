"""Writes a tree as the lines of a C5.0 model file."""

cimport cython
from libc.stdint cimport int32_t

from ..core.flat_tree cimport GROUPS, LEAF, THRESHOLD, FlatNode
from ..core.memory cimport Arena, rewind
from .text_buffer cimport add, add_number, add_piece, add_single, add_whole
from .tree_writer cimport THRESHOLD_DIGITS, Groups, TreeWriter, name_of, spellings_of


@cython.final
cdef class TreeFileWriter(TreeWriter):
    """Its words come already quoted. A threshold is spelt as the fields that give it."""

    cdef const float[:, ::1] frequencies
    cdef const double[:, ::1] large_counts

    def write(self, const int32_t[::1] order, frequencies, large_counts):
        cdef Py_ssize_t i
        self.frequencies, self.large_counts, self.length = frequencies, large_counts, 0
        with nogil:
            for i in range(order.shape[0]):
                self.add_node(order[i])
        return self.finish()

    cdef int add_frequencies(self, Py_ssize_t node) except -1 nogil:
        cdef const float* frequencies = &self.frequencies[node, 0]
        cdef Py_ssize_t label
        add(self, b' freq="')
        for label in range(self.frequencies.shape[1]):
            if frequencies[label] == 0:
                add(self, b"0,")
                continue
            if frequencies[label] >= 1 << 24 and self.large_counts is not None:
                add_whole(self, <long long>self.large_counts[node, label])
            else:
                add_single(self, frequencies[label])
            add(self, b",")
        self.start[self.length - 1] = ord('"')
        return 0

    cdef int add_groups(self, const FlatNode* test) except -1 nogil:
        cdef Arena mark = self.scratch
        cdef Groups groups
        cdef Py_ssize_t branch, i
        self.list_groups(test, &groups)
        for branch in range(test.n_children):
            add(self, b" elts=")
            for i in range(groups.starts[branch], groups.starts[branch + 1]):
                add_piece(self, groups.values[i])
                add(self, b",")
            if groups.starts[branch] == groups.starts[branch + 1]:
                add(self, b'"N/A",')
            self.length -= 1
        rewind(&self.scratch, mark)
        return 0

    cdef int add_node(self, Py_ssize_t node) except -1 nogil:
        cdef const FlatNode* flat = &self.nodes[node]
        add(self, b'type="')
        add_whole(self, flat.kind)
        add(self, b'" class=')
        add_piece(self, self.classes.pieces[flat.label])
        if flat.weight > 0:
            self.add_frequencies(node)
        if flat.kind != LEAF:
            add(self, b" att=")
            add_piece(self, name_of(self, flat)[0])
            add(self, b' forks="')
            add_whole(self, flat.n_children)
            add(self, b'"')
        if flat.kind == GROUPS:
            self.add_groups(flat)
        elif spellings_of(self, node) != NULL:
            add_piece(self, spellings_of(self, node)[0])
        elif flat.kind == THRESHOLD:
            add(self, b' cut="')
            add_number(self, flat.threshold, THRESHOLD_DIGITS)
            add(self, b'"')
        return add(self, b"\n")
