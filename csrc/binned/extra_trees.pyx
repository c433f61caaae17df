"""Grows extremely randomised trees, whose leaves hold the classes' shares."""

import numpy as np

from libc.stdint cimport uint16_t, uint32_t, uint8_t

from ..core.intrinsics cimport Quad
from .grower cimport Grower, Node
from .statistics cimport spread
from .tree_list cimport TreeList


def add_extra_tree(
    TreeList trees,
    Grower grower,
    const uint32_t[::1] rows,
    const uint16_t[::1] labels,
    const float[::1] weights,
    const float[:, ::1] class_statistics,
    const uint8_t[::1] stop,
):
    """`class_statistics` are those of a case of weight 1."""
    cdef int i, label, width = grower.cases.width, n_classes = class_statistics.shape[0]
    cdef const Quad* by_class = <const Quad*>&class_statistics[0, 0]
    cdef float[::1] counts = np.zeros(n_classes, np.float32)
    cdef Py_ssize_t case, place
    cdef const Node* node
    cdef uint32_t row
    cdef int low, high
    with nogil:
        grower.cases.count, grower.labels = rows.shape[0], &labels[0]
        for case in range(rows.shape[0]):
            grower.cases.rows[case] = row = rows[case]
            for i in range(width):
                grower.cases.statistics[case * width + i] = (
                    by_class[labels[row] * width + i] * spread(weights[row])
                )
        grower.grow(&stop[0])
        trees.start_tree(grower.n_nodes, rows.shape[0])
        for place in range(grower.n_nodes):
            node = grower.nodes + grower.breadth_first[place]
            trees.add_node(node, 0 if node.first_child else node.count)
            if node.first_child:
                continue
            low, high = n_classes, 0
            for row in grower.cases.rows[node.start:node.start + node.count]:
                counts[labels[row]] += weights[row]
                low, high = min(low, labels[row]), max(high, labels[row])
            if n_classes == 2:
                trees.add_score(1, counts[1] / node.weight)
            for label in range(low, high + 1):
                if n_classes != 2 and counts[label]:
                    trees.add_score(label, counts[label] / node.weight)
                counts[label] = 0
