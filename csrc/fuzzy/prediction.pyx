"""Classifies cases with a fuzzy tree, down every branch to which they belong at all."""

import numpy as np

from libc.stdint cimport int32_t, uint8_t

from ..core.dataset cimport NOT_APPLICABLE, UNKNOWN
from ..core.flat_tree cimport LEAF, FlatNode
from ..core.intrinsics cimport load_atomically


def fuzzy_scores(
    const FlatNode[::1] nodes,
    const double[::1] shares,
    const double[:, ::1] proportions,
    const int32_t[::1] places,
    const double[:, ::1] positions,
    uint8_t[:, :] consulted,
    const uint8_t[::1] stop,
):
    """Scores by case and class. Attribute a is at positions[case, places[a]]."""
    cdef double[:, ::1] scores = np.zeros((positions.shape[0], proportions.shape[1]))
    cdef int32_t[::1] waiting = np.empty(nodes.shape[0] + 2, np.int32)
    cdef double[::1] degrees = np.empty(nodes.shape[0] + 2)
    cdef Py_ssize_t case, depth, node, label, child, code
    cdef const FlatNode* flat
    cdef double degree, position
    with nogil:
        for case in range(positions.shape[0]):
            waiting[0], degrees[0], depth = 0, 1, not load_atomically(&stop[0])
            while depth:
                depth -= 1
                node, degree = waiting[depth], degrees[depth]
                flat = &nodes[node]
                if flat.kind == LEAF:
                    for label in range(proportions.shape[1]):
                        scores[case, label] += degree * proportions[node, label]
                    continue
                position = positions[case, places[flat.attribute]]
                if position == UNKNOWN:
                    for child in range(flat.first_child, flat.first_child + flat.n_children):
                        waiting[depth], degrees[depth] = child, degree * shares[child]
                        depth += shares[child] > 0
                    continue
                if consulted is not None:
                    consulted[flat.attribute >> 3, case] |= 1 << (flat.attribute & 7)
                code = <Py_ssize_t>position
                child = flat.first_child + code - NOT_APPLICABLE
                waiting[depth], degrees[depth] = child, degree * (1 - (position - code))
                waiting[depth + 1], degrees[depth + 1] = child + 1, degree * (position - code)
                depth += 1 + (position > code)
    return np.asarray(scores)
