"""Python's entry to growing and locally pruning one tree."""

cimport cython

import numpy as np

from libc.math cimport frexp, ldexp, log
from libc.stdlib cimport free
from libc.string cimport memset

from ..core.dataset cimport CONTINUOUS, NativeColumn, value_of
from ..core.flat_tree cimport GROUPS, LEAF, MULTIWAY, THRESHOLD
from ..core.memory cimport allocate, reallocate
from ..core.thread_pool cimport run_tasks
from .growth cimport growth_task
from .loading cimport load_cases
from .local_pruning cimport pruning_task
from .nodes cimport branch_of, free_tree, lone_node, make_leaf, no_cases, of_every_class, weigh
from .problem cimport Policy, weight_of


cdef Sample sample_of(
    const uint32_t[::1] rows, const float[::1] weights, const uint32_t[::1] copies
) noexcept:
    cdef Sample sample = Sample(&rows[0], &weights[0], NULL, rows.shape[0])
    if copies is not None:
        sample.copies = &copies[0]
    return sample


@cython.final
cdef class TreeBuilder:
    def __cinit__(self, PackedRows packed_rows, Policy policy, double total_weight):
        cdef int exponent
        frexp(total_weight, &exponent)
        self.packed_rows, self.dataset = packed_rows, packed_rows.dataset
        cdef int attribute, label, n_classes = packed_rows.dataset.n_classes
        self.masses = <Mass*>allocate(n_classes * (sizeof(Mass) + sizeof(int)))
        cdef int* labels = <int*>(self.masses + n_classes)
        for label in range(n_classes):
            labels[label] = label
        # The root's mass is below 2^60, which leaves room for sums of two.
        self.problem = Problem(
            policy,
            packed_rows.positions,
            packed_rows.dataset.columns,
            packed_rows.dataset.labels,
            labels,
            packed_rows.dataset.n_attributes,
            n_classes,
            ldexp(1, exponent - 60),
            ldexp(1, 60 - exponent),
            log(policy.confidence),
            False,
        )
        for attribute in range(self.problem.n_attributes):
            self.problem.has_unknown |= self.problem.columns[attribute].has_unknown
        self.root = lone_node()

    def __dealloc__(self):
        if self.root != NULL:
            free_tree(self.root)
        free(self.masses)
        free(self.kept_cases)
        free(self.order)

    cdef Case* load(self, Sample sample, bint in_runs, Py_ssize_t* count) except NULL nogil:
        """Weigh the root, and return its cases."""
        cdef Case* cases = load_cases(&self.problem, sample, in_runs, self.masses, count)
        weigh(&self.problem, self.root, of_every_class(&self.problem, self.masses))
        return cases

    cdef Task* growth(self, Sample sample, bint prunes_alike) except NULL nogil:
        """If the tree is to be pruned with the same sample, its cases may be kept for that."""
        cdef Py_ssize_t count
        cdef bint keeps_cases = prunes_alike and not self.problem.has_unknown
        make_leaf(self.root)
        cdef Case* cases = self.load(sample, self.problem.positions.n_compared > 0, &count)
        free(self.kept_cases)
        self.kept_cases, self.root.count = cases if keeps_cases else NULL, count
        return growth_task(&self.problem, self.root, cases, count, keeps_cases)

    cdef Task* pruning(self, Sample sample) except NULL nogil:
        """Where growth was told that it `prunes_alike`, the sample must be the one that it had."""
        cdef Py_ssize_t count = self.root.count
        cdef bint as_grown = self.kept_cases != NULL
        cdef Case* cases = self.kept_cases if as_grown else self.load(sample, False, &count)
        self.kept_cases = NULL
        return pruning_task(&self.problem, self.root, cases, count, as_grown)

    def grow(self, rows, weights, copies, bint prunes_alike, workers):
        assert self.packed_rows is not None
        cdef Sample sample = sample_of(rows, weights, copies)
        cdef Task* task
        with nogil:
            task = self.growth(sample, prunes_alike)
        run_tasks(task, workers)

    @property
    def has_tests(self):
        return self.root.test.n_branches > 0

    def prune(self, rows, weights, copies, workers):
        assert self.packed_rows is not None
        cdef Sample sample = sample_of(rows, weights, copies)
        cdef Task* task
        with nogil:
            task = self.pruning(sample)
        run_tasks(task, workers)

    def drop_rows(self):
        """The tree can then be read, but no longer grown or pruned."""
        self.packed_rows = None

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
            for j in range(node.n_labels):
                frequencies[i * n_classes + node.labels[j]] = weight_of(
                    &self.problem, node.masses[j]
                )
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

    def clear(self):
        """Give back the tree's memory, without holding up other threads."""
        with nogil:
            make_leaf(self.root)
            free(self.order)
        self.order, self.room = NULL, 0

    def full_frequencies(self):
        """Those of `arrays`, in double precision."""
        cdef const Node* node
        cdef Py_ssize_t i, j, n_routes
        cdef Py_ssize_t count = self.list_nodes(self.root, &n_routes)
        cdef double[:, ::1] weights = np.zeros((count, self.problem.n_classes))
        for i in range(weights.shape[0]):
            node = self.order[i]
            for j in range(node.n_labels):
                weights[i, node.labels[j]] = weight_of(&self.problem, node.masses[j])
        return weights.base
