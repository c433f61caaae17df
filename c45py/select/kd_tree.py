"""Sorts points into the leaves of a balanced k-d tree."""

from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles

LEAF_SIZE = 16  # at least, and under twice as many


class KDTree(NamedTuple):
    order: Array  # of the points, by leaf
    bounds: Array  # of the leaves in that order
    # The lows and highs of each node, which are NaN if any of its points' are. The root is node 1,
    # and the children of node n are 2n and 2n + 1.
    boxes: Doubles


def kd_tree(points: Doubles) -> KDTree:
    """Each level halves its nodes along the next of the columns."""
    count, width = points.shape
    n_levels = max(1, count // LEAF_SIZE).bit_length() - 1
    bounds = np.arange((1 << n_levels) + 1) * count >> n_levels
    leaves = np.repeat(np.arange(1 << n_levels), np.diff(bounds))
    order = np.arange(count)
    for level in range(n_levels if width > 1 else 1):
        order = order[np.lexsort((points[order, level % width], leaves >> n_levels - level))]
    boxes = np.zeros((2 << n_levels, 2, width))
    for side, end in enumerate((np.minimum, np.maximum)):
        ends = end.reduceat(points[order], bounds[:-1])
        while len(ends):
            boxes[len(ends) : 2 * len(ends), side] = ends
            ends = end(ends[:-1:2], ends[1::2])
    return KDTree(order, bounds, boxes)
