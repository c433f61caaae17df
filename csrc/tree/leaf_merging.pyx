"""Copies a pruned tree into its final form: values that cannot reach a test leave its sets,
leaves that say the same thing share a branch, and unreachable nodes are left behind."""

cimport cython

import numpy as np

from libc.string cimport memmove

from ..core.dataset cimport FIRST_VALUE, NOT_APPLICABLE, ORDERED, UNKNOWN
from ..core.flat_tree cimport GROUPS, LEAF, MULTIWAY
from .nodes cimport EVERY_BRANCH, NO_BRANCH


cdef inline bint is_empty(float weight) noexcept nogil:
    return weight < 0.05


@cython.final
cdef class Tidier:
    def __cinit__(self, tree, NativeDataset dataset, Grouping grouping):
        nodes = tree.nodes
        self.old, self.frequencies, self.old_routes = nodes, tree.frequencies, tree.routes
        self.dataset, self.grouping = dataset, grouping
        self.nodes = np.zeros(len(nodes), nodes.dtype)
        self.routes = np.empty(len(tree.routes) + 2 * len(nodes), np.int32)
        self.new_branches = np.empty(len(nodes), np.int32)
        self.group_branches = np.empty(2 * dataset.n_classes, np.int32)
        self.new_places = np.full(len(nodes), -1, np.int32)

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
        cdef size_t size = self.frequencies.shape[1] * sizeof(float)
        self.nodes[node].first_child = first
        for branch in range(test.n_children):
            source, child = test.first_child + branch, first + self.new_branches[branch]
            self.new_places[source] = child
            if child == self.n_nodes:
                self.nodes[child] = self.old[source]
                self.nodes[child].parent = node
                self.n_nodes += 1
                memmove(&self.frequencies[child, 0], &self.frequencies[source, 0], size)
                continue
            self.nodes[child].weight += self.old[source].weight
            for label in range(self.frequencies.shape[1]):
                self.frequencies[child, label] += self.frequencies[source, label]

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

    cdef void run(self) noexcept nogil:
        """The frequencies, which can be large, close up in place: no node moves to a later row."""
        cdef Py_ssize_t node = 0
        self.nodes[0] = self.old[0]
        self.new_places[0], self.n_nodes, self.n_routes = 0, 1, 0
        while node < self.n_nodes:
            if self.nodes[node].kind != LEAF:
                self.tidy_test(node)
            node += 1


def tidy(tree, NativeDataset dataset, Grouping grouping):
    """New nodes, frequencies and routes, and the new place of each old node. The old tree's
    frequencies are overwritten."""
    cdef Tidier tidier = Tidier(tree, dataset, grouping)
    with nogil:
        tidier.run()
    nodes, routes = tidier.nodes.base, tidier.routes.base
    tidier.nodes, tidier.routes = None, None
    nodes.resize(tidier.n_nodes, refcheck=False)
    frequencies = tree.frequencies[:tidier.n_nodes]
    if 4 * len(frequencies) < 3 * len(tree.frequencies):  # to let go of the rest
        frequencies = frequencies.copy()
    routes.resize(tidier.n_routes, refcheck=False)
    return nodes, frequencies, routes, tidier.new_places.base
