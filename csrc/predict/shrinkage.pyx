"""Estimates the classes' probabilities at each node of a tree."""

import numpy as np

from ..core.flat_tree cimport FlatNode


def shrunk_estimates(
    const FlatNode[::1] nodes,
    const float[:, ::1] frequencies,
    const double[::1] factors,
    double pseudo_cases,
    double shrinkage,
):
    """By node and class, from the frequencies times the classes' factors.

    A node's shares are smoothed with `pseudo_cases` that are distributed as its parent's. Its step
    from the parent's shares then counts for n / (n + shrinkage), where the parent has n cases:
    hierarchical shrinkage (Agarwal et al., 2022).
    """
    cdef Py_ssize_t node, label, parent, n_classes = frequencies.shape[1]
    cdef float[:, ::1] estimates = np.empty((nodes.shape[0], n_classes), np.float32)
    # Only the root and the tests have rows of smoothed shares, in the order of the nodes.
    cdef Py_ssize_t[::1] row_of = np.zeros(nodes.shape[0], np.intp)
    cdef Py_ssize_t above, n_rows = 1
    for node in range(1, nodes.shape[0]):
        row_of[node] = n_rows
        n_rows += nodes[node].n_children > 0
    cdef float[:, ::1] smoothed = np.empty((n_rows, n_classes), np.float32)
    cdef double[::1] totals = np.zeros(nodes.shape[0])
    cdef double count, share, trust, scale
    with nogil:
        for node in range(nodes.shape[0]):
            count = 0
            for label in range(n_classes):
                count += frequencies[node, label] * factors[label]
            totals[node] = count
        for label in range(n_classes):
            count = frequencies[0, label] * factors[label]
            estimates[0, label] = smoothed[0, label] = (count + 1.0 / n_classes) / (totals[0] + 1)
        for node in range(1, nodes.shape[0]):
            parent, scale = nodes[node].parent, 1 / (totals[node] + pseudo_cases)
            above = row_of[parent]
            trust = totals[parent] / (totals[parent] + shrinkage)
            for label in range(n_classes):
                count = frequencies[node, label] * factors[label]
                share = (count + pseudo_cases * smoothed[above, label]) * scale
                estimates[node, label] = max(
                    estimates[parent, label] + (share - smoothed[above, label]) * trust, 0.0
                )
                if nodes[node].n_children:
                    smoothed[row_of[node], label] = share
    return estimates.base
