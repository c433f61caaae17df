"""Fuzzy information gain, and fuzzy-rough dependency (Jensen and Shen)."""

import numpy as np

from libc.string cimport memset

from ..core.dataset cimport NOT_APPLICABLE, UNKNOWN
from ..core.entropy cimport x_lg_x


cdef double tally_sets(
    NodeMembers node, const double* positions, int n_sets, double* room
) noexcept nogil:
    """Also returns the greatest membership among the cases whose value is known."""
    cdef Py_ssize_t i, code, n_classes = node.n_classes
    cdef double mass, upper, greatest = 0
    cdef Member member
    memset(room, 0, (n_sets + 1) * n_classes * sizeof(double))
    for i in range(node.count):
        member = node.members[i]
        code = <Py_ssize_t>positions[member.case]
        mass, upper = member.degree * node.weights[member.case], positions[member.case] - code
        room[code * n_classes + member.label] += mass * (1 - upper)
        room[(code + 1) * n_classes + member.label] += mass * upper
        greatest = max(greatest, member.degree * (code != UNKNOWN))
    return greatest


cdef double dependency(
    NodeMembers node, const double* positions, int n_sets, double greatest, double* room
) noexcept nogil:
    """Classes are crisp, so a set's lower approximation is capped by its second strongest class."""
    cdef Py_ssize_t i, code, label, n_classes = node.n_classes
    cdef double* caps = room + (n_sets + 1) * n_classes
    cdef double* peak
    cdef double degree, upper, first, second, weight, certain = 0, total = 0
    cdef Member member
    memset(room, 0, (n_sets + 1) * n_classes * sizeof(double))
    for i in range(node.count):
        member = node.members[i]
        code = <Py_ssize_t>positions[member.case]
        degree, upper = member.degree / greatest, positions[member.case] - code
        peak = &room[code * n_classes + member.label]
        peak[0] = max(peak[0], min(degree, 1 - upper))
        peak[n_classes] = max(peak[n_classes], min(degree, upper))
    for code in range(n_sets + 1):
        first = second = 0
        for label in range(n_classes):
            second = max(second, min(first, room[code * n_classes + label]))
            first = max(first, room[code * n_classes + label])
        caps[code] = 1 - second
    for i in range(node.count):
        member = node.members[i]
        code = <Py_ssize_t>positions[member.case]
        degree, upper = member.degree / greatest, positions[member.case] - code
        weight = node.weights[member.case] * (code != UNKNOWN)
        certain += weight * min(degree, max(min(1 - upper, caps[code]), min(upper, caps[code + 1])))
        total += weight * degree
    return certain / total


cdef Significance measure(
    NodeMembers node, const double* positions, int n_sets, bint rough, double* room
) noexcept nogil:
    cdef double greatest = tally_sets(node, positions, n_sets, room)
    cdef Py_ssize_t code, label, n_classes = node.n_classes
    cdef double part, known = 0, unknown = 0, bits = 0
    for label in range(n_classes):
        part = 0
        for code in range(NOT_APPLICABLE, n_sets):
            part += room[code * n_classes + label]
            bits += x_lg_x(room[code * n_classes + label])
        bits -= x_lg_x(part)
        known += part
        unknown += room[label]
    for code in range(NOT_APPLICABLE, n_sets):
        part = 0
        for label in range(n_classes):
            part += room[code * n_classes + label]
        bits -= x_lg_x(part)
    cdef Significance result = Significance(0, 0)
    if known > 0:
        result.gain = (bits + x_lg_x(known)) / (known + unknown)
    if known > 0 and rough:
        room += (n_sets + 1) * n_classes
        result.dependency = dependency(node, positions, n_sets, greatest, room)
        result.dependency *= known / (known + unknown)
    return result


def significance(
    const Member[::1] members,
    const float[::1] weights,
    int n_classes,
    const double[::1] positions,
    int n_sets,
):
    """One attribute's gain and dependency."""
    cdef double[::1] room = np.empty(2 * (n_sets + 1) * (n_classes + 1))
    cdef NodeMembers node = NodeMembers(&members[0], members.shape[0], &weights[0], n_classes)
    cdef Significance result
    with nogil:
        result = measure(node, &positions[0], n_sets, True, &room[0])
    return result.gain, result.dependency
