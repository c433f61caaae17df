"""Takes one tree after another from local pruning to classifying, in the same buffers.

A wrapper builds trees by the thousand, each in less time than Python takes to set one up.
"""

cimport cython

import numpy as np

from ..core.flat_tree cimport LEAF, FlatNode
from ..predict.trees cimport Workspace

from ..predict.trees import PATH


cdef void bind_nodes(TreeClassifier classifier, Py_ssize_t count, double* scores) noexcept nogil:
    cdef Py_ssize_t node
    for node in range(count):
        classifier.bind(node, scores)


cdef int classify_rows(
    TreeClassifier classifier,
    const uint32_t* rows,
    Py_ssize_t count,
    Workspace work,
    int32_t* reached,
    uint16_t* labels,
) except -1 nogil:
    cdef Py_ssize_t i
    classifier.descend(rows, count, reached)
    for i in range(count):
        if classifier.tests[reached[i]].attribute < 0:
            labels[i] = classifier.leaf_predictions[reached[i]].label
        else:
            labels[i] = classifier.classify_from(rows[i], reached[i], work).label
    return 0


@cython.final
cdef class Finisher:
    """For one thread. `blank_tree(size)` makes a tree of so many nodes to write into. Without a
    `grouping`, trees are neither pruned globally nor tidied."""

    def __cinit__(self, blank_tree, grouping=None):
        self.blank_tree, self.grouping = blank_tree, grouping

    cdef int make_room(self, TreeBuilder builder, Py_ssize_t size) except -1:
        dataset = builder.packed_rows.dataset
        self.tree = tree = self.blank_tree(size)
        self.untidy = TreeClassifier(tree, dataset)
        self.paths = np.empty(size + 1, PATH)
        self.scores = np.empty(builder.problem.n_classes)
        if self.grouping is not None:
            self.pruner = GlobalPruner(tree.nodes, tree.frequencies)
            self.tidier = Tidier(tree, dataset, self.grouping)
            tidied = tree._replace(
                nodes=self.tidier.nodes.base,
                frequencies=self.tidier.frequencies.base,
                routes=self.tidier.routes.base,
            )
            self.tidied = TreeClassifier(tidied, dataset)
        self.room = size
        return 0

    cdef int lay_out(self, TreeBuilder builder, Node* root) except -1 nogil:
        cdef Py_ssize_t n_routes
        self.count, self.is_tidied = builder.list_nodes(root, &n_routes), False
        if max(self.count, n_routes) > self.room:
            with gil:
                self.make_room(builder, 64 + 3 * max(self.count, n_routes) // 2)
        builder.flatten(
            self.count,
            <FlatNode*>&self.untidy.nodes[0],
            <float*>&self.untidy.frequencies[0, 0],
            <int32_t*>&self.untidy.routes[0],
        )
        return 0

    cdef bint tests_any(self, const uint8_t* attributes) noexcept nogil:
        """Of those that are marked, by number."""
        cdef Py_ssize_t node
        for node in range(self.count):
            if self.untidy.nodes[node].kind != LEAF:
                if attributes[self.untidy.nodes[node].attribute]:
                    return True
        return False

    cdef void bind(self) noexcept nogil:
        """Get ready to classify with the tree as it stands."""
        bind_nodes(self.untidy, self.count, &self.scores[0])

    cdef void tidy(self) noexcept nogil:
        """Get ready to classify with the tree tidied, which spoils it as it stood."""
        self.tidier.run()
        self.is_tidied = True
        bind_nodes(self.tidied, self.tidier.n_nodes, &self.scores[0])

    cdef const uint16_t* classify(self, const uint32_t* rows, Py_ssize_t count) except NULL nogil:
        """The classes of up to BLOCK rows, which last until the next call."""
        cdef Workspace work = Workspace(&self.paths[0], &self.scores[0], NULL, 0, NULL)
        if self.is_tidied:
            classify_rows(self.tidied, rows, count, work, self.reached, self.labels)
        else:
            classify_rows(self.untidy, rows, count, work, self.reached, self.labels)
        return self.labels
