"""Python's entry to growing and locally pruning one tree."""

cimport cython

import numpy as np

from libc.math cimport frexp, ldexp
from libc.stdlib cimport free
from libc.string cimport memset

from ..core.dataset cimport CONTINUOUS, NativeColumn, value_of
from ..core.flat_tree cimport GROUPS, LEAF, MULTIWAY, THRESHOLD
from ..core.memory cimport allocate, reallocate
from ..core.thread_pool cimport run_tasks
from .growth cimport growth_task
from .histograms cimport in_runs
from .local_pruning cimport pruning_task
from .nodes cimport branch_of, lone_node, make_leaf, no_cases, weigh
from .problem cimport Policy, mass_reaching, weight_of


@cython.final
cdef class TreeBuilder:
    def __cinit__(self, PackedRows packed_rows, Policy policy, double total_weight):
        cdef int exponent
        frexp(total_weight, &exponent)
        self.packed_rows = packed_rows
        self.masses = <Mass*>allocate(packed_rows.dataset.n_classes * sizeof(Mass))
        # The root's mass is below 2^60, which leaves room for sums of two.
        self.problem = Problem(
            policy,
            packed_rows.positions,
            packed_rows.dataset.columns,
            packed_rows.dataset.n_attributes,
            packed_rows.dataset.n_classes,
            ldexp(1, exponent - 60),
            ldexp(1, 60 - exponent),
        )
        self.root = lone_node(&self.problem)

    def __dealloc__(self):
        if self.root != NULL:
            make_leaf(self.root)
        free(self.root)
        free(self.masses)
        free(self.order)

    cdef Case* load(
        self, const uint32_t* rows, const float* weights, Py_ssize_t* count
    ) except NULL nogil:
        """Weigh the root, and return the cases of the rows of positive weight."""
        cdef Case* cases = <Case*>allocate(count[0] * sizeof(Case))
        cdef Py_ssize_t i, kept = 0
        cdef Case case
        memset(self.masses, 0, self.problem.n_classes * sizeof(Mass))
        for i in range(count[0]):
            case.mass = mass_reaching(&self.problem, weights[i])
            case.row, case.label = rows[i], self.packed_rows.dataset.labels[rows[i]]
            self.masses[case.label] += case.mass
            cases[kept] = case
            kept += case.mass > 0
        count[0] = kept
        weigh(&self.problem, self.root, self.masses)
        return cases

    cdef Task* growth(
        self, const uint32_t* rows, const float* weights, Py_ssize_t count
    ) except NULL nogil:
        make_leaf(self.root)
        cdef Case* cases = self.load(rows, weights, &count)
        if self.problem.positions.n_compared:
            cases = in_runs(cases, count)
        return growth_task(&self.problem, self.root, cases, count)

    cdef Task* pruning(
        self, const uint32_t* rows, const float* weights, Py_ssize_t count
    ) except NULL nogil:
        cdef Case* cases = self.load(rows, weights, &count)
        return pruning_task(&self.problem, self.root, cases, count)

    def grow(self, const uint32_t[::1] rows, const float[::1] weights, workers):
        cdef Task* task
        with nogil:
            task = self.growth(&rows[0], &weights[0], rows.shape[0])
        run_tasks(task, workers)

    @property
    def has_tests(self):
        return self.root.test.n_branches > 0

    def prune(self, const uint32_t[::1] rows, const float[::1] weights, workers):
        cdef Task* task
        with nogil:
            task = self.pruning(&rows[0], &weights[0], rows.shape[0])
        run_tasks(task, workers)

    cdef Py_ssize_t list_nodes(self, Node* root, Py_ssize_t* n_routes) except -1 nogil:
        """List the nodes in breadth-first order, and count them and their routes."""
        cdef Py_ssize_t i = 0, count = 1, branch
        cdef Node* node = root
        n_routes[0] = 1
        while i < count:
            node = self.order[i] if i else node
            if count + node.test.n_branches > self.room:
                self.order = <Node**>reallocate(
                    self.order, 2 * (count + node.test.n_branches) * sizeof(Node*)
                )
                self.room = 2 * (count + node.test.n_branches)
            self.order[i] = node
            i += 1
            for branch in range(node.test.n_branches):
                self.order[count] = node.children[branch]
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

    cdef void flatten(
        self, Py_ssize_t count, FlatNode* nodes, float* frequencies, int32_t* routes
    ) noexcept nogil:
        """Write out the nodes last listed."""
        cdef Py_ssize_t i, j, next_child = 1, next_route = 0, n_classes = self.problem.n_classes
        cdef const NativeColumn* column
        cdef const Node* node
        cdef FlatNode* flat
        nodes[0].parent = -1
        memset(frequencies, 0, count * n_classes * sizeof(float))
        for i in range(count):
            node, flat = self.order[i], &nodes[i]
            column = &self.problem.columns[node.test.attribute]
            flat.kind, flat.weight = self.kind_of(node), node.weight
            flat.label = self.order[flat.parent].empty_label if node == &no_cases else node.label
            flat.attribute, flat.n_children = node.test.attribute, node.test.n_branches
            flat.first_child = next_child
            for j in range(next_child, next_child + flat.n_children):
                nodes[j].parent = i
            next_child += flat.n_children
            for j in range(0 if node == &no_cases else n_classes):
                frequencies[i * n_classes + j] = weight_of(&self.problem, node.masses[j])
            if flat.kind == THRESHOLD:
                flat.threshold = value_of(column, node.test.cut)
            elif flat.kind == GROUPS:
                flat.first_route = next_route
                for j in range(column.n_codes):
                    routes[next_route] = branch_of(&node.test, j)
                    next_route += 1

    def arrays(self, node_type):
        """The nodes, class weights and routes of the tree as it stands."""
        cdef Py_ssize_t n_routes
        cdef Py_ssize_t count = self.list_nodes(self.root, &n_routes)
        arrays = (
            np.zeros(count, node_type),
            np.empty((count, self.problem.n_classes), np.float32),
            np.zeros(n_routes, np.int32),
        )
        cdef FlatNode[::1] nodes = arrays[0]
        cdef float[:, ::1] frequencies = arrays[1]
        cdef int32_t[::1] routes = arrays[2]
        with nogil:
            self.flatten(count, &nodes[0], &frequencies[0, 0], &routes[0])
        return arrays

    def full_frequencies(self):
        """Those of `arrays`, in double precision."""
        cdef Py_ssize_t i, label, n_routes
        cdef Py_ssize_t count = self.list_nodes(self.root, &n_routes)
        cdef double[:, ::1] weights = np.zeros((count, self.problem.n_classes))
        for i in range(weights.shape[0]):
            for label in range(0 if self.order[i] == &no_cases else self.problem.n_classes):
                weights[i, label] = weight_of(&self.problem, self.order[i].masses[label])
        return weights.base
