"""Prints a tree as See5 does. Widths count bytes, as they do there."""

cimport cython

import numpy as np

from libc.math cimport log10, rint
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy

from ..core.flat_tree cimport GROUPS, LEAF, MULTIWAY, THRESHOLD, FlatNode
from ..core.memory cimport Arena, borrow, rewind
from ..core.sorting cimport Entry, sort_entries
from .text_buffer cimport Piece, add, add_number, add_piece, add_spaces, add_whole
from .tree_writer cimport THRESHOLD_DIGITS, Groups, TreeWriter, name_of, spellings_of


cdef enum:
    LINE_WIDTH = 80
    INDENT = 4

# The values that lead to one branch.
cdef struct Values:
    const Piece* first
    Py_ssize_t count


cdef int count_width(double count) noexcept nogil:
    return 3 if count < 10 else <int>(3 + log10(count - 1))


@cython.final
cdef class TreeTextWriter(TreeWriter):
    """A threshold is spelt as the words after the name, low and high."""

    cdef int32_t[::1] heights
    cdef const float[::1] errors
    cdef const double[:, ::1] shown  # by node, its weight and its errors
    cdef const uint8_t[::1] is_ordered  # by attribute
    cdef const int32_t[::1] threshold_widths  # by node
    cdef int32_t[::1] subtrees
    cdef Py_ssize_t n_subtrees
    cdef char margin[LINE_WIDTH + INDENT]

    def write(self, is_ordered, threshold_widths, errors, shown):
        cdef Py_ssize_t node, child, number = 0
        cdef const FlatNode* flat
        self.is_ordered, self.threshold_widths = is_ordered, threshold_widths
        self.heights, self.subtrees = np.zeros((2, self.nodes.shape[0]), np.int32)
        self.errors, self.shown = errors.astype(np.float32), shown
        with nogil:
            for node in range(self.nodes.shape[0] - 1, -1, -1):
                flat = &self.nodes[node]
                for child in range(flat.first_child, flat.first_child + flat.n_children):
                    self.heights[node] = max(self.heights[node], self.heights[child] + 1)
            self.add_tree(0, 0)
            add(self, b"\n")
            while number < self.n_subtrees:
                number += 1
                add(self, b"\nSubTree [S")
                add_whole(self, number)
                add(self, b"]\n")
                self.add_tree(self.subtrees[number - 1], 0)
                add(self, b"\n")
        return self.finish()

    cdef inline Values values_of(
        self, const FlatNode* test, Groups groups, Py_ssize_t branch
    ) noexcept nogil:
        if test.kind != GROUPS:
            return Values(name_of(self, test) + 1 + (branch if test.kind == MULTIWAY else 0), 1)
        cdef Py_ssize_t start = groups.starts[branch]
        return Values(groups.values + start, groups.starts[branch + 1] - start)

    cdef int add_tree(self, Py_ssize_t node, Py_ssize_t indent) except -1 nogil:
        """Recursion is shallow: a test that would start beyond the line becomes a subtree."""
        cdef const FlatNode* flat = &self.nodes[node]
        if flat.kind == LEAF:
            return self.add_leaf(node)
        cdef Arena mark = self.scratch
        cdef Groups groups = Groups(NULL, NULL)
        if flat.kind == GROUPS:
            self.list_groups(flat, &groups)
        cdef Py_ssize_t width = indent + name_of(self, flat).length + 4
        if indent and width + self.widest_branch(node, groups) > LINE_WIDTH:
            self.subtrees[self.n_subtrees] = node
            self.n_subtrees += 1
            add(self, b" [S")
            add_whole(self, self.n_subtrees)
            add(self, b"]")
        else:
            self.add_branches(node, groups, indent)
        rewind(&self.scratch, mark)
        return 0

    cdef int add_branches(self, Py_ssize_t node, Groups groups, Py_ssize_t indent) except -1 nogil:
        cdef const FlatNode* test = &self.nodes[node]
        cdef Entry* order = <Entry*>borrow(&self.scratch, 2 * test.n_children * sizeof(Entry))
        cdef Py_ssize_t place, branch, count = self.order_branches(test, order)
        cdef Values values
        cdef bint last
        for place in range(count):
            branch, last = order[place].index, place == count - 1
            values = self.values_of(test, groups, branch)
            if values.count == 0:
                continue
            add(self, b"\n")
            add_piece(self, Piece(&self.margin[0], indent))
            if indent and place == 0:
                memcpy(self.start + self.length - INDENT, b":...", INDENT)
            add_piece(self, name_of(self, test)[0])
            if test.kind == THRESHOLD and branch:
                self.add_threshold(node, branch - 1)
            elif values.count == 1:
                add(self, b" = ")
                add_piece(self, values.first[0])
            elif self.is_ordered[test.attribute]:
                add(self, b" in [")
                add_piece(self, values.first[0])
                add(self, b"-")
                add_piece(self, values.first[values.count - 1])
                add(self, b"]")
            else:
                self.add_group(node, test.first_child + branch, values, indent, last)
            add(self, b":")
            memcpy(self.margin + indent, b"    ", INDENT)
            self.margin[indent] = ord(" ") if last else ord(":")
            self.add_tree(test.first_child + branch, indent + INDENT)
        return 0

    cdef int add_threshold(self, Py_ssize_t node, bint is_high) except -1 nogil:
        if spellings_of(self, node) != NULL:
            return add_piece(self, spellings_of(self, node)[is_high])
        if is_high:
            add(self, b" > ")
        else:
            add(self, b" <= ")
        return add_number(self, self.nodes[node].threshold, THRESHOLD_DIGITS)

    cdef int add_leaf(self, Py_ssize_t node) except -1 nogil:
        add(self, b" ")
        add_piece(self, self.classes.pieces[self.nodes[node].label])
        add(self, b" (")
        self.add_count(self.shown[node, 0])
        if self.errors[node] >= 0.05:
            add(self, b"/")
            self.add_count(self.shown[node, 1])
        return add(self, b")")

    cdef int add_count(self, double count) except -1 nogil:
        if count < 1e7 and count != <long long>count:
            return add_number(self, count, 8)
        return add_whole(self, <long long>rint(count))

    cdef Py_ssize_t order_branches(self, const FlatNode* test, Entry* order) noexcept nogil:
        """Empty leaves first, from the last; then by the height of the subtree. Count them."""
        cdef Py_ssize_t branch, count = 0, first = self.nodes[test.first_child].weight < 0.01
        cdef const FlatNode* children = &self.nodes[test.first_child]
        for branch in range(test.n_children - 1, first - 1, -1):
            order[count] = Entry(0, branch)
            count += children[branch].kind == LEAF and children[branch].weight == 0
        for branch in range(first, test.n_children):
            order[count] = Entry(1 + self.heights[test.first_child + branch], branch)
            count += children[branch].kind != LEAF or children[branch].weight != 0
        sort_entries(order, order + test.n_children, count, self.heights[0])
        return count

    cdef Py_ssize_t widest_branch(self, Py_ssize_t node, Groups groups) noexcept nogil:
        cdef const FlatNode* test = &self.nodes[node]
        cdef Py_ssize_t branch, i, width, widest = 0
        cdef const FlatNode* child
        cdef Values values
        for branch in range(test.n_children):
            child = &self.nodes[test.first_child + branch]
            values = self.values_of(test, groups, branch)
            if test.kind == THRESHOLD:
                width = self.threshold_widths[node]
            elif test.kind == MULTIWAY:
                width = values.first.length + 1
            else:
                width = 6
                for i in range(values.count):
                    width = max(width, values.first[i].length + 6)
            if child.kind == LEAF and (branch > 0 or child.weight > 0.01):
                width += self.classes.pieces[child.label].length + 6
            widest = max(widest, width)
        return widest

    cdef int add_group(
        self, Py_ssize_t node, Py_ssize_t child, Values values, Py_ssize_t indent, bint last
    ) except -1 nogil:
        cdef bint leaf = self.nodes[child].kind == LEAF
        cdef Py_ssize_t i, tail = 1, skip = name_of(self, &self.nodes[node]).length + 4
        cdef Py_ssize_t column = indent + skip + 1
        add(self, b" in {")
        for i in range(values.count):
            if leaf and i == values.count - 1:
                # See5 sizes the leaf's counts from those of the test above it.
                tail = 5 + self.classes.pieces[self.nodes[child].label].length
                tail += count_width(self.nodes[node].weight)
                if self.errors[node] >= 0.05:
                    tail += 1 + count_width(self.errors[node])
            if i and column + values.first[i].length + 1 + tail > LINE_WIDTH:
                add(self, b"\n")
                add_piece(self, Piece(&self.margin[0], indent))
                add_spaces(self, 1 + skip)
                self.start[self.length - 1 - skip] = ord(" ") if last and leaf else ord(":")
                column = indent + skip + 1
            add_piece(self, values.first[i])
            add(self, b",")
            column += values.first[i].length + 1
        self.start[self.length - 1] = ord("}")
        return 0
