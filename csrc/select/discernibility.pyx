"""How far each case is from the nearest case of another class, with each attribute added.

The cases are in the leaves of a k-d tree, so that those too far away to matter go unvisited.
"""

import numpy as np

from libc.math cimport fabs
from libc.stdint cimport uint16_t, uint8_t

from ..core.intrinsics cimport dispatched_void, load_atomically


cdef enum:
    MOST_LEVELS = 64

cdef struct Search:
    const double* chosen
    Py_ssize_t n_chosen
    const double* others
    Py_ssize_t n_others
    const uint16_t* labels
    Py_ssize_t case
    double* nearest
    double farthest  # of those; a rival beyond it can change nothing

cdef struct Waiting:
    Py_ssize_t node
    double distance


cdef inline double positive(double x) noexcept nogil:
    return x if x > 0 else 0  # which is also the answer for NaN


cdef dispatched_void approach(Search* search, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    cdef Py_ssize_t rival, i, n_chosen = search.n_chosen, n_others = search.n_others
    cdef const double* place = search.chosen + search.case * n_chosen
    cdef const double* own = search.others + search.case * n_others
    cdef const double* theirs
    cdef double* nearest = search.nearest
    cdef double distance, farthest = search.farthest
    cdef bint met = False
    for rival in range(start, stop):
        if search.labels[rival] == search.labels[search.case]:
            continue
        distance = 0
        for i in range(n_chosen):
            distance += positive(fabs(place[i] - search.chosen[rival * n_chosen + i]))
        if distance >= farthest:
            continue
        theirs, met = search.others + rival * n_others, True
        for i in range(n_others):
            nearest[i] = min(nearest[i], distance + positive(fabs(own[i] - theirs[i])))
    if met:
        farthest = 0
        for i in range(n_others):
            farthest = max(farthest, nearest[i])
        search.farthest = farthest


cdef inline Waiting measured(
    const Search* search, const double* boxes, Py_ssize_t node
) noexcept nogil:
    """No case in the node's box is nearer, even after rounding."""
    cdef const double* place = search.chosen + search.case * search.n_chosen
    cdef const double* lows = boxes + 2 * node * search.n_chosen
    cdef const double* highs = lows + search.n_chosen
    cdef double distance = 0
    cdef Py_ssize_t i
    for i in range(search.n_chosen):
        distance += positive(max(lows[i] - place[i], place[i] - highs[i]))
    return Waiting(node, distance)


cdef void visit_leaves(
    Search* search, const double* boxes, const Py_ssize_t* bounds, Py_ssize_t n_leaves
) noexcept nogil:
    cdef Waiting[MOST_LEVELS] stack
    cdef Waiting low, high
    cdef Py_ssize_t node, depth = 1
    stack[0] = Waiting(1, 0)
    while depth:
        depth -= 1
        node = stack[depth].node
        if stack[depth].distance >= search.farthest:
            continue
        if node >= n_leaves:
            approach(search, bounds[node - n_leaves], bounds[node - n_leaves + 1])
            continue
        low, high = measured(search, boxes, 2 * node), measured(search, boxes, 2 * node + 1)
        if low.distance > high.distance:
            low, high = high, low
        stack[depth], stack[depth + 1] = high, low
        depth += 2


def separations(
    const double[:, ::1] chosen,
    const double[:, ::1] others,
    const uint16_t[::1] labels,
    const double[:, :, ::1] boxes,
    const Py_ssize_t[::1] bounds,
    const Py_ssize_t[::1] cases,
    const uint8_t[::1] stop,
):
    """For each of `cases` and each of the other attributes, the least distance to another class,
    up to 1. Both tables have a row for every case, scaled so that a difference of 1 is decisive.

    The boxes and bounds are as in select/kd_tree.py."""
    cdef double[:, ::1] nearest = np.ones((cases.shape[0], others.shape[1]))
    cdef Search search = Search(
        &chosen[0, 0], chosen.shape[1], &others[0, 0], others.shape[1], &labels[0], 0, NULL, 1
    )
    cdef Py_ssize_t i
    with nogil:
        for i in range(cases.shape[0]):
            if not load_atomically(&stop[0]):
                search.case, search.nearest, search.farthest = cases[i], &nearest[i, 0], 1
                visit_leaves(&search, &boxes[0, 0, 0], &bounds[0], bounds.shape[0] - 1)
    return np.asarray(nearest)
