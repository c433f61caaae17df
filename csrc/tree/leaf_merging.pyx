"""Copies a pruned tree into its final form: values that cannot reach a test leave its sets,
leaves that say the same thing share a branch, and unreachable nodes are left behind."""

import numpy as np

from libc.stdint cimport int32_t

from ..core.dataset cimport FIRST_VALUE, NOT_APPLICABLE, ORDERED, UNKNOWN, NativeDataset
from ..core.flat_tree cimport GROUPS, LEAF, MULTIWAY, FlatNode
from .nodes cimport EVERY_BRANCH, NO_BRANCH


cpdef enum Grouping:
    NO_GROUPING  # of multiway tests
    EMPTY_LEAVES
    SAME_CLASS


cdef inline bint is_empty(float weight) noexcept nogil:
    return weight < 0.05


cdef class Tidier:
    cdef const FlatNode[::1] old
    cdef const float[:, ::1] old_frequencies
    cdef const int32_t[::1] old_routes
    cdef NativeDataset dataset
    cdef Grouping grouping
    cdef FlatNode[::1] nodes
    cdef float[:, ::1] frequencies
    cdef int32_t[::1] routes
    cdef int32_t[::1] new_places  # for each old node; -1 if it is left behind
    cdef int32_t[::1] new_branches  # for each old branch of the test in hand
    cdef int32_t[::1] group_branches  # for each kind of leaf, the branch that collects it
    cdef Py_ssize_t n_nodes, n_routes

    cdef bint drop_impossible(self, Py_ssize_t node, int32_t* routes, int branch) noexcept nogil:
        """Take out of one branch, or all, what the nearest earlier test on the attribute ruled out.
        Return whether the branch keeps a value."""
        cdef int attribute = self.nodes[node].attribute, taken = 0
        cdef Py_ssize_t code, ancestor = self.nodes[node].parent
        cdef const FlatNode* above = NULL
        cdef bint kept = False
        while ancestor >= 0 and self.nodes[ancestor].attribute != attribute:
            node, ancestor = ancestor, self.nodes[ancestor].parent
        if ancestor < 0:
            return True
        above = &self.nodes[ancestor]
        for code in range(NOT_APPLICABLE, self.dataset.columns[attribute].n_codes):
            if routes[code] == branch or branch == EVERY_BRANCH:
                taken = self.routes[above.first_route + code] if above.kind == GROUPS else code - 1
                if taken == node - above.first_child:
                    kept = True
                else:
                    routes[code] = NO_BRANCH
        return kept

    cdef int plan_branches(
        self, const FlatNode* test, int first_free, Grouping grouping
    ) noexcept nogil:
        """Number the new branches, merging leaves from `first_free` on; return their count."""
        cdef int branch, kind, count = 0
        cdef const FlatNode* child
        self.group_branches[:] = NO_BRANCH
        for branch in range(test.n_children):
            child = &self.old[test.first_child + branch]
            kind = -1
            if child.kind == LEAF and branch >= first_free:
                if grouping == SAME_CLASS:
                    kind = 2 * child.label + (test.kind == MULTIWAY and is_empty(child.weight))
                elif grouping == EMPTY_LEAVES and is_empty(child.weight):
                    kind = 0
            if kind >= 0 and self.group_branches[kind] != NO_BRANCH:
                self.new_branches[branch] = self.group_branches[kind]
                continue
            self.new_branches[branch] = count
            if kind >= 0:
                self.group_branches[kind] = count
            count += 1
        return count

    cdef void copy_children(self, Py_ssize_t node, const FlatNode* test) noexcept nogil:
        cdef Py_ssize_t branch, source, child, label, first = self.n_nodes
        self.nodes[node].first_child = first
        for branch in range(test.n_children):
            source, child = test.first_child + branch, first + self.new_branches[branch]
            self.new_places[source] = child
            if child == self.n_nodes:
                self.nodes[child] = self.old[source]
                self.nodes[child].parent = node
                self.n_nodes += 1
            else:
                self.nodes[child].weight += self.old[source].weight
            for label in range(self.frequencies.shape[1]):
                self.frequencies[child, label] += self.old_frequencies[source, label]

    cdef void tidy_test(self, Py_ssize_t node) noexcept nogil:
        cdef FlatNode test = self.nodes[node]  # still pointing into the old arrays
        cdef Py_ssize_t code, n_codes = self.dataset.columns[test.attribute].n_codes
        cdef int32_t* routes = &self.routes[self.n_routes]
        cdef Grouping grouping = NO_GROUPING
        cdef int first_free = 1
        if test.kind == MULTIWAY and n_codes > FIRST_VALUE + 2:
            grouping = self.grouping
            for code in range(n_codes):
                routes[code] = code - 1
        elif test.kind == GROUPS:
            for code in range(n_codes):
                routes[code] = self.old_routes[test.first_route + code]
            if self.dataset.columns[test.attribute].scale == ORDERED:
                self.drop_impossible(node, routes, EVERY_BRANCH)
            else:
                grouping, first_free = SAME_CLASS, routes[NOT_APPLICABLE] == 0
                if not self.drop_impossible(node, routes, test.n_children - 1):
                    test.n_children -= 1
        cdef int count = self.plan_branches(&test, first_free, grouping)
        self.nodes[node].n_children = count
        if test.kind == GROUPS or count < test.n_children:
            for code in range(UNKNOWN + 1, n_codes):
                if routes[code] >= 0:
                    routes[code] = self.new_branches[routes[code]]
            self.nodes[node].kind, self.nodes[node].first_route = GROUPS, self.n_routes
            self.n_routes += n_codes
        self.copy_children(node, &test)


def tidy(tree, NativeDataset dataset, Grouping grouping):
    """New nodes, frequencies and routes, and the new place of each old node."""
    nodes, frequencies, routes = tree.nodes, tree.frequencies, tree.routes
    cdef Tidier tidier = Tidier()
    tidier.old, tidier.old_frequencies, tidier.old_routes = nodes, frequencies, routes
    tidier.dataset, tidier.grouping = dataset, grouping
    new_nodes, new_frequencies = np.empty_like(nodes), np.zeros(frequencies.shape, np.float32)
    new_routes = np.empty(len(routes) + 2 * len(nodes), np.int32)
    tidier.nodes, tidier.frequencies, tidier.routes = new_nodes, new_frequencies, new_routes
    tidier.new_branches = np.empty(len(nodes), np.int32)
    tidier.group_branches = np.empty(2 * dataset.n_classes, np.int32)
    new_nodes[0], new_frequencies[0] = nodes[0], frequencies[0]
    tidier.new_places = np.full(len(nodes), -1, np.int32)
    tidier.new_places[0], tidier.n_nodes = 0, 1
    cdef Py_ssize_t node = 0
    with nogil:
        while node < tidier.n_nodes:
            if tidier.nodes[node].kind != LEAF:
                tidier.tidy_test(node)
            node += 1
    tidier.nodes, tidier.frequencies, tidier.routes = None, None, None
    new_nodes.resize(node, refcheck=False)
    new_frequencies.resize((node, dataset.n_classes), refcheck=False)
    new_routes.resize(tidier.n_routes, refcheck=False)
    return new_nodes, new_frequencies, new_routes, tidier.new_places.base
