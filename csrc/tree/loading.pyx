"""Turns weighted rows into cases."""

from libc.stdint cimport UINT16_MAX, uint16_t
from libc.string cimport memset

from ..core.memory cimport allocate, allocate_to_fill
from .problem cimport mass_reaching


cdef enum:
    KIND_BITS = 12
    N_KINDS = 1 << KIND_BITS
    FEWEST_TO_ORDER = 1000

cdef union Weight:
    float number
    uint32_t word


cdef inline size_t kind_of(float weight, uint16_t label) noexcept nogil:
    """Cases of one class and weight share it, and few others do."""
    cdef Weight bits
    bits.number = weight
    return <uint32_t>((bits.word + label * 0x10001u) * 0x9E3779B1u) >> (32 - KIND_BITS)


cdef bint place_kinds(const uint16_t* labels, Sample sample, uint32_t* places) noexcept nogil:
    """Say whether runs would be long enough to be worth more than the order of the rows."""
    cdef uint32_t size, place = 0
    cdef Py_ssize_t i, n_kinds = 0
    memset(places, 0, N_KINDS * sizeof(uint32_t))
    for i in range(sample.count):
        places[kind_of(sample.weights[i], labels[sample.rows[i]])] += sample.weights[i] > 0
    for i in range(N_KINDS):
        size, places[i] = places[i], place
        place += size
        n_kinds += size > 0
    return 2 * n_kinds <= N_KINDS


cdef Case* load_copies(
    const Problem* problem, Sample sample, Mass* masses, Py_ssize_t* count
) except NULL nogil:
    cdef Py_ssize_t i, left, room = sample.count
    for i in range(sample.count):
        room += sample.copies[i] // UINT16_MAX
    cdef Case* cases = <Case*>allocate(room * sizeof(Case))
    cdef Case case
    for i in range(sample.count):
        case.row, case.label = sample.rows[i], problem.row_labels[sample.rows[i]]
        left = sample.copies[i] if sample.weights[i] > 0 else 0
        while left:
            case.copies = min(left, UINT16_MAX)
            case.mass = case.copies * mass_reaching(problem, sample.weights[i])
            masses[case.label] += case.mass
            cases[count[0]] = case
            count[0] += 1
            left -= case.copies
    return cases


cdef Case* load_cases(
    const Problem* problem, Sample sample, bint in_runs, Mass* masses, Py_ssize_t* count
) except NULL nogil:
    count[0] = 0
    memset(masses, 0, problem.n_classes * sizeof(Mass))
    if sample.copies != NULL:
        return load_copies(problem, sample, masses, count)
    cdef const uint16_t* labels = problem.row_labels
    cdef uint32_t places[N_KINDS]
    in_runs = in_runs and sample.count >= FEWEST_TO_ORDER and place_kinds(labels, sample, places)
    cdef Case* cases = <Case*>allocate_to_fill(sample.count * sizeof(Case))
    cdef Py_ssize_t i, place, kept = 0
    cdef size_t kind
    cdef uint16_t label
    cdef Mass mass
    for i in range(sample.count):
        if sample.weights[i] > 0:
            label, mass = labels[sample.rows[i]], mass_reaching(problem, sample.weights[i])
            masses[label] += mass
            place, kept = kept, kept + 1
            if in_runs:
                kind = kind_of(sample.weights[i], label)
                place, places[kind] = places[kind], places[kind] + 1
            cases[place] = Case(mass, sample.rows[i], label, 1)
    count[0] = kept
    return cases
