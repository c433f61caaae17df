"""Cross-validates trees that need only growing and local pruning, as C4.5's do.

A wrapper builds such trees by the thousand, each in less time than Python takes to set one up,
so here one call does a whole cross-validation.
"""

cimport cython

import numpy as np

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint8_t

from ..core.flat_tree cimport FlatNode
from ..core.thread_pool cimport run_alone
from ..predict.trees cimport Path, TreeClassifier, Workspace
from .builder cimport TreeBuilder


@cython.final
cdef class FoldTrees:
    """One thread's buffers. `blank_tree(size)` makes a tree of so many nodes to write into."""

    cdef object blank_tree
    cdef TreeClassifier classifier
    cdef Path[::1] paths
    cdef double[::1] scores

    def __cinit__(self, blank_tree):
        self.blank_tree = blank_tree

    cdef int make_room(self, TreeBuilder builder, Py_ssize_t size) except -1:
        self.classifier = TreeClassifier(self.blank_tree(size), builder.packed_rows.dataset)
        self.paths = np.empty(size + 1, "i4, f4")
        self.scores = np.empty(builder.problem.n_classes)
        return 0

    def predict(
        self,
        TreeBuilder builder,
        const uint32_t[::1] rows,
        const float[:, ::1] weights,
        const uint8_t[:, ::1] held_out,
        const uint8_t[::1] stop,
    ):
        """The class of each row that each fold holds out, given the fold's training weights."""
        cdef uint16_t[:, ::1] labels = np.empty((weights.shape[0], rows.shape[0]), np.uint16)
        cdef Py_ssize_t fold, i, count, n_routes
        cdef Workspace work
        if self.classifier is None:
            self.make_room(builder, 1)
        with nogil:
            for fold in range(weights.shape[0]):
                run_alone(builder.growth(&rows[0], &weights[fold, 0], rows.shape[0]), &stop[0])
                run_alone(builder.pruning(&rows[0], &weights[fold, 0], rows.shape[0]), &stop[0])
                if stop[0]:
                    break
                count = builder.list_nodes(&n_routes)
                if max(count, n_routes) > self.classifier.nodes.shape[0]:
                    with gil:
                        self.make_room(builder, 2 * max(count, n_routes))
                builder.flatten(
                    count,
                    <FlatNode*>&self.classifier.nodes[0],
                    <float*>&self.classifier.frequencies[0, 0],
                    <int32_t*>&self.classifier.routes[0],
                )
                for i in range(count):
                    self.classifier.bind(i, &self.scores[0])
                work = Workspace(&self.paths[0], &self.scores[0], NULL, 0, NULL)
                for i in range(rows.shape[0]):
                    if held_out[fold, i]:
                        labels[fold, i] = self.classifier.classify_from(rows[i], 0, work).label
        return np.asarray(labels)
