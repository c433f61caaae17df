"""Applies a list of trees to binned cases."""

cimport cython

import numpy as np

from libc.stdint cimport int32_t, uint16_t, uint64_t, uint8_t

from .bins cimport BinSet, Test
from .tree_list cimport Trees
from .walking cimport BLOCK, add_leaf, add_tree, child_of


cdef enum:
    CASES_PER_PASS = 16 * BLOCK  # over the trees, so that a large tree is reused while in the cache


@cython.final
cdef class Scorer:
    cdef object owner
    cdef Trees trees
    cdef const int32_t[::1] roots, sizes

    def __cinit__(self, trees):
        cdef const Test[::1] tests = trees.tests
        cdef const uint64_t[:, ::1] bin_sets = trees.bin_sets
        cdef const int32_t[::1] starts = trees.starts
        cdef const uint16_t[::1] labels = trees.labels
        cdef const float[::1] scores = trees.scores, weights = trees.weights
        self.owner, self.roots = trees, trees.roots
        self.sizes = np.diff(trees.roots, append=np.int32(len(tests)))
        self.trees = Trees(
            <Test*>&tests[0],
            <BinSet*>&bin_sets[0, 0],
            <int32_t*>&starts[0],
            <uint16_t*>&labels[0],
            <float*>&scores[0],
            <float*>&weights[0],
        )

    def add_scores(self, const uint8_t[:, :] bins, float[:, ::1] totals, const uint8_t[::1] stop):
        """The bins are by column and case, and the totals by case and class."""
        cdef Py_ssize_t tree, first, end, start = 0, count = totals.shape[0]
        with nogil:
            while start < count and not stop[0]:
                end = min(start + CASES_PER_PASS, count)
                for tree in range(self.roots.shape[0]):
                    first = start
                    while first < end:
                        add_tree(
                            self.trees,
                            self.roots[tree],
                            self.sizes[tree],
                            &bins[0, first],
                            bins.strides[0],
                            min(<Py_ssize_t>BLOCK, end - first),
                            &totals[first, 0],
                            totals.shape[1],
                        )
                        first += BLOCK
                start = end

    def add_exchanges(
        self,
        const uint8_t[:, ::1] bins,
        const uint8_t[:, ::1] others,
        const int32_t[::1] attributes,
        float[:, :, ::1] changes,
    ):
        """How each case's scores change if one attribute takes the value of another case.

        Here the bins are by case and column. `attributes` has the place of each column's attribute
        in the changes. Only a test that the other value answers differently needs a second look.
        """
        cdef Py_ssize_t tree, case, visit = 0, n_classes = changes.shape[2]
        cdef Py_ssize_t[::1] visits = np.zeros(changes.shape[1], np.intp)
        cdef int32_t node, other, leaf, attribute
        cdef Test test
        with nogil:
            for tree in range(self.roots.shape[0]):
                for case in range(bins.shape[0]):
                    visit += 1
                    node = self.roots[tree]
                    leaf = self.leaf_of(node, &bins[case, 0], NULL, &attributes[0], -1)
                    while node != leaf:
                        test = self.trees.tests[node]
                        node = child_of(&self.trees, test, bins[case, test.column])
                        other = child_of(&self.trees, test, others[case, test.column])
                        attribute = attributes[test.column]
                        if other == node or visits[attribute] == visit:
                            continue
                        visits[attribute] = visit
                        other = self.leaf_of(
                            other, &bins[case, 0], &others[case, 0], &attributes[0], attribute
                        )
                        add_leaf(&self.trees, other, 1, &changes[case, attribute, 0], n_classes)
                        add_leaf(&self.trees, leaf, -1, &changes[case, attribute, 0], n_classes)

    cdef inline int32_t leaf_of(
        self,
        int32_t node,
        const uint8_t* bins,
        const uint8_t* others,
        const int32_t* attributes,
        int32_t exchanged,
    ) noexcept nogil:
        cdef Test test = self.trees.tests[node]
        while test.first_child:
            node = child_of(
                &self.trees,
                test,
                (others if attributes[test.column] == exchanged else bins)[test.column],
            )
            test = self.trees.tests[node]
        return node

    def add_paths(
        self,
        const uint8_t[:, ::1] bins,
        int label,
        const int32_t[::1] attributes,
        double[:, ::1] changes,
    ):
        """How much the tests of each attribute change each case's expected score for one class.

        The bins are by case and column.
        """
        cdef Py_ssize_t n_nodes = len(self.owner.tests), tree, case, entry, node, child
        cdef float[::1] means = np.zeros(n_nodes, np.float32), weights = np.empty_like(means)
        cdef Test test
        with nogil:
            for node in range(n_nodes - 1, -1, -1):
                child, weights[node] = self.trees.tests[node].first_child, self.trees.weights[node]
                for entry in range(self.trees.starts[node], self.trees.starts[node + 1]):
                    means[node] += self.trees.scores[entry] * (self.trees.labels[entry] == label)
                if child:
                    weights[node] = weights[child] + weights[child + 1] + 1e-30
                    means[node] = means[child + 1] + (means[child] - means[child + 1]) * (
                        weights[child] / weights[node]
                    )
            for tree in range(self.roots.shape[0]):
                for case in range(bins.shape[0]):
                    node = self.roots[tree]
                    while self.trees.tests[node].first_child:
                        test = self.trees.tests[node]
                        child = child_of(&self.trees, test, bins[case, test.column])
                        changes[case, attributes[test.column]] += means[child] - means[node]
                        node = child
