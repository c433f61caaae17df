"""Passes over a flat tree that NumPy cannot make, or makes slowly."""

import numpy as np

from libc.stdint cimport int32_t

from .flat_tree cimport LEAF, FlatNode


def sum_leaves(const FlatNode[::1] nodes, values):
    """For each node, the values of the leaves below it, added up in their own precision."""
    cdef double[::1] sums = np.array(values, float)
    cdef bint single = values.dtype == np.float32
    cdef Py_ssize_t node, child
    for node in reversed(range(nodes.shape[0])):
        if nodes[node].n_children:
            sums[node] = 0
        for child in range(
            nodes[node].first_child, nodes[node].first_child + nodes[node].n_children
        ):
            sums[node] += sums[child]
            if single:
                sums[node] = <float>sums[node]
    return np.asarray(sums, values.dtype)


def sum_paths(const FlatNode[::1] nodes, values):
    """For each node, its own whole number plus those of its ancestors."""
    cdef int32_t[::1] sums = np.array(values, np.int32)
    cdef Py_ssize_t node
    for node in range(1, nodes.shape[0]):
        sums[node] += sums[nodes[node].parent]
    return np.asarray(sums)


def depth_first(const FlatNode[::1] nodes, bint children_first):
    """The nodes' numbers, with each test before its subtrees or after them."""
    cdef int32_t[::1] order = np.empty(nodes.shape[0], np.int32)
    cdef Py_ssize_t count = 0, node = 0, child = nodes[0].first_child
    if not children_first:
        order[0], count = 0, 1
    while node >= 0:
        if child < nodes[node].first_child + nodes[node].n_children:
            node, child = child, nodes[child].first_child
            if not children_first:
                order[count] = node
                count += 1
        else:
            if children_first:
                order[count] = node
                count += 1
            node, child = nodes[node].parent, node + 1
    return np.asarray(order)


def attributes_tested(const FlatNode[::1] nodes):
    """In ascending order."""
    cdef int32_t[::1] attributes = np.empty(nodes.shape[0], np.int32)
    cdef Py_ssize_t node, count = 0
    for node in range(nodes.shape[0]):
        attributes[count] = nodes[node].attribute
        count += nodes[node].kind != LEAF
    return np.flatnonzero(np.bincount(attributes.base[:count])).tolist()


def summed_weights(const float[:, ::1] frequencies):
    """The nodes' weights as a reader of the class weights works them out."""
    cdef float[::1] weights = np.empty(frequencies.shape[0], np.float32)
    cdef Py_ssize_t node, label
    cdef float weight
    with nogil:
        for node in range(frequencies.shape[0]):
            weight = 0
            for label in range(frequencies.shape[1]):
                weight += frequencies[node, label]
            weights[node] = weight
    return weights.base
