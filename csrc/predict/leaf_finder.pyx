"""Finds the leaves of cases that are not coded, since ranking numbers costs far more than this."""

import numpy as np

from cython cimport floating
from libc.math cimport fabs
from libc.stdint cimport int32_t


cdef enum:
    TILE_ROWS = 128
    TILE_CELLS = 4096  # these stay in the nearest cache

cdef packed struct Test:
    double threshold
    int32_t column  # negative at a leaf
    int32_t first_child  # at a threshold, that of the low branch
    int32_t first_route  # negative at a threshold

cdef struct Place:
    int32_t row
    int32_t node


TEST = np.dtype(
    [("threshold", "f8"), ("column", "i4"), ("first_child", "i4"), ("first_route", "i4")]
)


cdef void descend(
    const Test* tests,
    const int32_t* routes,
    const double* tile,
    Py_ssize_t width,
    Place* places,
    Py_ssize_t count,
    int32_t* leaves,
) noexcept nogil:
    """Every row takes a step in turn, so that none waits for the step before it."""
    cdef Py_ssize_t i, n_going
    cdef const Test* test
    cdef Place place
    cdef int32_t branch, is_lost
    cdef double value
    while count:
        n_going = 0
        for i in range(count):
            place = places[i]
            test = &tests[place.node]
            value = tile[place.row * width + test.column]
            if test.first_route < 0:
                branch, is_lost = value > test.threshold, value != value
            else:
                branch = routes[test.first_route + <int32_t>value]
                branch, is_lost = max(branch, 0), branch < 0
            place.node = test.first_child + branch
            leaves[place.row] = place.node | -is_lost
            places[n_going] = place
            n_going += (tests[place.node].column >= 0) & (is_lost ^ 1)
        count = n_going


def find_leaves(
    const Test[::1] tests,
    const int32_t[::1] routes,
    const floating[:, :] table,
    const Py_ssize_t[::1] columns,
    double limit,
):
    """The table holds numbers and codes, and the tests count among its chosen `columns`.

    A row gets -1 if it does not reach a leaf whole, or has a number beyond the limit.
    """
    cdef Py_ssize_t start = 0, row, column, n_rows, count, width = columns.shape[0]
    cdef Py_ssize_t step = max(1, min(TILE_CELLS // width, TILE_ROWS, table.shape[0]))
    cdef int32_t[::1] leaves = np.empty(table.shape[0], np.int32)
    cdef double[::1] tile = np.empty(step * width)
    cdef Place places[TILE_ROWS]
    cdef double value
    cdef bint is_beyond
    with nogil:
        while start < table.shape[0]:
            n_rows, count = min(step, table.shape[0] - start), 0
            for row in range(n_rows):
                is_beyond = False
                for column in range(width):
                    tile[row * width + column] = value = table[start + row, columns[column]]
                    is_beyond |= fabs(value) > limit
                leaves[start + row] = -1
                places[count] = Place(row, 0)
                count += not is_beyond
            descend(&tests[0], &routes[0], &tile[0], width, places, count, &leaves[start])
            start += n_rows
    return leaves.base
