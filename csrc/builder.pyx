"""Python's entry to growing and locally pruning one tree."""

import numpy as np

from libc.math cimport frexp, ldexp
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free

from .crew cimport run_tasks
from .flat cimport GROUPS, LEAF, MULTIWAY, THRESHOLD, FlatNode
from .growth cimport growth_task
from .layout cimport Layout
from .memory cimport reallocate
from .nodes cimport Node, branch_of, make_leaf, weigh
from .problem cimport Case, Mass, Policy, Problem, mass_reaching, weight_of
from .pruning cimport pruning_task
from .table cimport CONTINUOUS, Column, value_of


cdef class TreeBuilder:
    cdef Layout layout
    cdef Problem problem
    cdef Node root
    cdef Case* cases
    cdef Py_ssize_t count
    cdef Node** order

    def __cinit__(self, Layout layout, Policy policy, double total_weight):
        cdef int exponent
        frexp(total_weight, &exponent)
        self.layout = layout
        # The root's mass is below 2^60, which leaves room for sums of two.
        self.problem = Problem(
            policy,
            layout.positions,
            layout.table.columns,
            layout.table.n_attributes,
            layout.table.n_classes,
            ldexp(1, exponent - 60),
            ldexp(1, 60 - exponent),
        )

    def __dealloc__(self):
        make_leaf(&self.root)
        free(self.root.masses)
        free(self.cases)
        free(self.order)

    cdef int load(self, const uint32_t[::1] rows, const float[::1] weights) except -1:
        """Take the rows of positive weight as the root's cases."""
        cdef Mass[::1] masses = np.zeros(self.problem.n_classes, np.int64)
        cdef Py_ssize_t i
        cdef Case case
        self.cases = <Case*>reallocate(self.cases, rows.shape[0] * sizeof(Case))
        self.count = 0
        with nogil:
            for i in range(rows.shape[0]):
                case.mass = mass_reaching(&self.problem, weights[i])
                case.row, case.label = rows[i], self.layout.table.labels[rows[i]]
                masses[case.label] += case.mass
                self.cases[self.count] = case
                self.count += case.mass > 0
        return weigh(&self.problem, &self.root, &masses[0])

    def grow(self, rows, weights, workers):
        self.load(rows, weights)
        if self.count:
            run_tasks(growth_task(&self.problem, &self.root, self.cases, self.count), workers)

    @property
    def has_tests(self):
        return self.root.test.n_branches > 0

    def prune(self, rows, weights, workers):
        self.load(rows, weights)
        if self.root.test.n_branches:
            run_tasks(pruning_task(&self.problem, &self.root, self.cases, self.count), workers)

    cdef Py_ssize_t list_nodes(self, Py_ssize_t* n_routes) except -1:
        """List the nodes in breadth-first order, and count them and their routes."""
        cdef Py_ssize_t i = 0, count = 1, room = 64, branch
        cdef Node* node
        self.order = <Node**>reallocate(self.order, room * sizeof(Node*))
        self.order[0] = &self.root
        n_routes[0] = 1
        while i < count:
            node = self.order[i]
            i += 1
            if count + node.test.n_branches > room:
                room = 2 * room + node.test.n_branches
                self.order = <Node**>reallocate(self.order, room * sizeof(Node*))
            for branch in range(node.test.n_branches):
                self.order[count] = &node.children[branch]
                count += 1
            if self.kind_of(node) == GROUPS:
                n_routes[0] += self.problem.columns[node.test.attribute].n_codes
        return count

    cdef int kind_of(self, const Node* node) noexcept nogil:
        if node.test.n_branches == 0:
            return LEAF
        if self.problem.columns[node.test.attribute].scale == CONTINUOUS:
            return THRESHOLD
        return GROUPS if node.test.cut or node.test.routes != NULL else MULTIWAY

    def arrays(self, node_type):
        """The nodes, class weights and routes of the tree as it stands."""
        cdef Py_ssize_t n_routes
        cdef Py_ssize_t count = self.list_nodes(&n_routes)
        arrays = (
            np.zeros(count, node_type),
            np.zeros((count, self.problem.n_classes), np.float32),
            np.zeros(n_routes, np.int32),
        )
        cdef FlatNode[::1] nodes = arrays[0]
        cdef float[:, ::1] frequencies = arrays[1]
        cdef int32_t[::1] routes = arrays[2]
        cdef Py_ssize_t i, j, next_child = 1, next_route = 0
        cdef const Column* column
        cdef const Node* node
        cdef FlatNode* flat
        with nogil:
            nodes[0].parent = -1
            for i in range(count):
                node, flat = self.order[i], &nodes[i]
                column = &self.problem.columns[node.test.attribute]
                flat.kind, flat.label, flat.weight = self.kind_of(node), node.label, node.weight
                flat.attribute, flat.n_children = node.test.attribute, node.test.n_branches
                flat.first_child = next_child
                for j in range(next_child, next_child + flat.n_children):
                    nodes[j].parent = i
                next_child += flat.n_children
                for j in range(self.problem.n_classes if node.masses != NULL else 0):
                    frequencies[i, j] = weight_of(&self.problem, node.masses[j])
                if flat.kind == THRESHOLD:
                    flat.threshold = value_of(column, node.test.cut)
                elif flat.kind == GROUPS:
                    flat.first_route = next_route
                    for j in range(column.n_codes):
                        routes[next_route] = branch_of(&node.test, j)
                        next_route += 1
        return arrays
