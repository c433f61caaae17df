"""Prints a tree as See5 does. Widths count bytes, as they do there."""

import numpy as np

from libc.math cimport log10, rint
from libc.stdint cimport int32_t

from ..core.flat_tree cimport GROUPS, LEAF, MULTIWAY, THRESHOLD, FlatNode
from .tree_writer cimport TreeWriter


cdef enum:
    LINE_WIDTH = 80
    INDENT = 4


cdef int count_width(double count) noexcept:
    return 3 if count < 10 else <int>(3 + log10(count - 1))


cdef class TreeTextWriter(TreeWriter):
    """Its thresholds give the words after the name, low and high, and the room to allow them."""

    cdef int32_t[::1] heights
    cdef const float[::1] errors
    cdef const double[:, ::1] shown  # by node, its weight and its errors
    cdef set ordered
    cdef list subtrees

    def write(self, set ordered, errors, shown):
        cdef Py_ssize_t node, child, number = 0
        cdef const FlatNode* flat
        self.ordered, self.subtrees = ordered, []
        self.heights = np.zeros(self.nodes.shape[0], np.int32)
        self.errors, self.shown = errors.astype(np.float32), shown
        for node in range(self.nodes.shape[0] - 1, -1, -1):
            flat = &self.nodes[node]
            for child in range(flat.first_child, flat.first_child + flat.n_children):
                self.heights[node] = max(self.heights[node], self.heights[child] + 1)
        self.add_tree(0, b"")
        self.add(b"\n")
        while number < len(self.subtrees):
            number += 1
            self.add(b"\nSubTree [S%d]\n" % number)
            self.add_tree(self.subtrees[number - 1], b"")
            self.add(b"\n")
        return self.finish()

    cdef int add_tree(self, Py_ssize_t node, bytes margin) except -1:
        """Recursion is shallow: a test that would start beyond the line becomes a subtree."""
        cdef const FlatNode* flat = &self.nodes[node]
        if flat.kind == LEAF:
            return self.add_leaf(node)
        cdef list groups = self.groups(flat) if flat.kind == GROUPS else None
        cdef bytes name = self.names[flat.attribute]
        if margin and len(margin) + len(name) + 4 + self.widest_branch(flat, groups) > LINE_WIDTH:
            self.subtrees.append(node)
            return self.add(b" [S%d]" % len(self.subtrees))
        cdef list branches = self.branch_order(flat)
        cdef Py_ssize_t place, branch
        cdef bint last
        for place in range(len(branches)):
            branch, last = branches[place], place == len(branches) - 1
            if groups is not None and not groups[branch]:
                continue
            self.add(b"\n")
            self.add(margin[:len(margin) - INDENT] + b":..." if margin and place == 0 else margin)
            self.add(name)
            if flat.kind == THRESHOLD:
                self.add(self.thresholds[node][branch - 1] if branch else b" = N/A")
            elif flat.kind == MULTIWAY or len(groups[branch]) == 1:
                self.add(b" = ")
                self.add(groups[branch][0] if groups else self.values[flat.attribute][branch])
            elif flat.attribute in self.ordered:
                self.add(b" in [%b-%b]" % (groups[branch][0], groups[branch].pop()))
            else:
                self.add_group(node, flat.first_child + branch, groups[branch], margin, last)
            self.add(b":")
            self.add_tree(flat.first_child + branch, margin + (b"    " if last else b":   "))
        return 0

    cdef int add_leaf(self, Py_ssize_t node) except -1:
        self.add(b" ")
        self.add(self.classes[self.nodes[node].label])
        self.add(b" (")
        self.add_count(self.shown[node, 0])
        if self.errors[node] >= 0.05:
            self.add(b"/")
            self.add_count(self.shown[node, 1])
        return self.add(b")")

    cdef int add_count(self, double count) except -1:
        return self.add_number(count, 8) if count < 1e7 else self.add_whole(<long long>rint(count))

    cdef list branch_order(self, const FlatNode* test):
        """Empty leaves first, then by the height of the subtree."""
        cdef Py_ssize_t branch, count = test.n_children
        cdef const FlatNode* child
        cdef list keys = []
        for branch in range(self.nodes[test.first_child].weight < 0.01, count):
            child = &self.nodes[test.first_child + branch]
            if child.kind == LEAF and child.weight == 0:
                keys.append(-1 - branch)
            else:
                keys.append(self.heights[test.first_child + branch] * count + branch)
        keys.sort()
        return [-1 - key if key < 0 else key % count for key in keys]

    cdef Py_ssize_t widest_branch(self, const FlatNode* test, list groups) except -1:
        cdef Py_ssize_t branch, width, widest = 0
        cdef const FlatNode* child
        for branch in range(test.n_children):
            child = &self.nodes[test.first_child + branch]
            if test.kind == THRESHOLD:
                width = self.thresholds[test - &self.nodes[0]][2]
            elif test.kind == MULTIWAY:
                width = len(self.values[test.attribute][branch]) + 1
            else:
                width = 6
                for value in groups[branch]:
                    width = max(width, len(value) + 6)
            if child.kind == LEAF and (branch > 0 or child.weight > 0.01):
                width += len(self.classes[child.label]) + 6
            widest = max(widest, width)
        return widest

    cdef int add_group(
        self, Py_ssize_t node, Py_ssize_t child, list group, bytes margin, bint last
    ) except -1:
        cdef bint leaf = self.nodes[child].kind == LEAF
        cdef Py_ssize_t i, tail = 1, skip = len(self.names[self.nodes[node].attribute]) + 4
        cdef Py_ssize_t column = len(margin) + skip + 1
        self.add(b" in {")
        for i in range(len(group)):
            if leaf and i == len(group) - 1:
                # See5 sizes the leaf's counts from those of the test above it.
                tail = 5 + len(self.classes[self.nodes[child].label])
                tail += count_width(self.nodes[node].weight)
                if self.errors[node] >= 0.05:
                    tail += 1 + count_width(self.errors[node])
            if i and column + len(group[i]) + 1 + tail > LINE_WIDTH:
                self.add(b"\n" + margin + (b" " if last and leaf else b":"))
                self.add_spaces(skip)
                column = len(margin) + skip + 1
            self.add(group[i])
            self.add(b"," if i < len(group) - 1 else b"}")
            column += len(group[i]) + 1
        return 0
