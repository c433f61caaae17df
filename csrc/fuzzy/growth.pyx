"""Grows one level of a fuzzy tree."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t

from ..core.dataset cimport NOT_APPLICABLE, UNKNOWN
from ..core.intrinsics cimport load_atomically
from .measures cimport Member, NodeMembers, Significance, measure, tally_sets


cdef double TIE = 1e-9
cdef double LEAST_DEGREE = 0.05


cdef class FuzzyGrower:
    """Node i of a level has the members from bounds[i] up to bounds[i + 1]."""

    cdef const double[:, ::1] positions  # by attribute and case
    cdef const int32_t[::1] n_sets
    cdef const float[::1] weights
    cdef int n_classes
    cdef bint rough
    cdef const uint8_t[::1] stop

    def __cinit__(self, positions, n_sets, weights, int n_classes, bint rough, stop):
        self.positions, self.n_sets, self.weights = positions, n_sets, weights
        self.n_classes, self.rough, self.stop = n_classes, rough, stop

    cdef double[::1] make_room(self):
        return np.empty(2 * (np.asarray(self.n_sets).max(initial=0) + 1) * (self.n_classes + 1))

    cdef inline NodeMembers at_node(
        self, const Member* members, const int64_t* bounds
    ) noexcept nogil:
        return NodeMembers(
            members + bounds[0], bounds[1] - bounds[0], &self.weights[0], self.n_classes
        )

    def choose(
        self, const Member[::1] members, const int64_t[::1] bounds, const uint8_t[:, ::1] used
    ):
        """Each node's attribute, or -1, and whether that leaves no doubt about any class."""
        cdef int32_t[::1] chosen = np.full(used.shape[0], -1, np.int32)
        cdef uint8_t[::1] decisive = np.zeros(used.shape[0], np.uint8)
        cdef double[::1] room = self.make_room()
        cdef Significance best, found
        cdef double lead
        cdef Py_ssize_t node, attribute
        with nogil:
            for node in range(used.shape[0]):
                best = Significance(0, -1)
                for attribute in range(used.shape[1]):
                    if used[node, attribute] or load_atomically(&self.stop[0]):
                        continue
                    found = measure(
                        self.at_node(&members[0], &bounds[node]),
                        &self.positions[attribute, 0],
                        self.n_sets[attribute],
                        self.rough,
                        &room[0],
                    )
                    lead = found.dependency - best.dependency
                    if abs(lead) < TIE:
                        lead = found.gain - best.gain
                    if found.gain > TIE and lead >= TIE:
                        best, chosen[node] = found, attribute
                decisive[node] = best.dependency > 1 - TIE
        return np.asarray(chosen), np.asarray(decisive).view(bool)

    def divide(
        self,
        const Member[::1] members,
        const int64_t[::1] bounds,
        const int32_t[::1] chosen,
        double[::1] shares,
        double[:, ::1] masses,
        int64_t[::1] places,
        Member[::1] out,
    ):
        """Send members to the children, a child for each known code of each chosen attribute.

        Without `out`, fill in the children's shares and masses, and count members in `places`.
        With it, write the members of each child from its place on, unless that is negative.
        """
        cdef double[::1] room = self.make_room()
        cdef Py_ssize_t node, i, code, first = 0, n_sets
        cdef const double* positions
        cdef NodeMembers at_node
        cdef Member member
        cdef double position, degree
        cdef bint counting = out is None
        with nogil:
            for node in range(chosen.shape[0]):
                if chosen[node] < 0:
                    continue
                at_node = self.at_node(&members[0], &bounds[node])
                positions, n_sets = &self.positions[chosen[node], 0], self.n_sets[chosen[node]]
                if counting:
                    self.share_out(at_node, positions, n_sets, &room[0], &shares[first])
                first -= NOT_APPLICABLE  # so that a code indexes its child
                for i in range(at_node.count):
                    member, position = at_node.members[i], positions[at_node.members[i].case]
                    for code in range(
                        max(<Py_ssize_t>position, NOT_APPLICABLE),
                        n_sets if position == UNKNOWN else min(<Py_ssize_t>position + 2, n_sets),
                    ):
                        degree = shares[first + code] if position == UNKNOWN else 1 - abs(
                            position - code
                        )
                        degree *= member.degree
                        if degree < LEAST_DEGREE or places[first + code] < 0:
                            continue
                        if counting:
                            masses[first + code, member.label] += degree * self.weights[member.case]
                        else:
                            out[places[first + code]] = Member(degree, member.case, member.label)
                        places[first + code] += 1
                first += n_sets

    cdef void share_out(
        self, NodeMembers at_node, const double* positions, int n_sets, double* room, double* shares
    ) noexcept nogil:
        cdef Py_ssize_t child, label
        cdef double known = 0
        tally_sets(at_node, positions, n_sets, room)
        for child in range(n_sets - NOT_APPLICABLE):
            shares[child] = 0
            for label in range(self.n_classes):
                shares[child] += room[(child + NOT_APPLICABLE) * self.n_classes + label]
            known += shares[child]
        for child in range(n_sets - NOT_APPLICABLE):
            shares[child] /= known
