"""Bounds the information that each cut leaves, by looking up straight lines.

With t the total weight, l the weight below a cut and f(l, t) = l lg l + (t - l) lg (t - l),
a cut leaves f(l, t) - sum over classes of f(l_c, t_c) bits. As f is convex in l, replacing the
first term by a tangent and the others by chords gives a lower bound.
"""

from libc.math cimport INFINITY, log2

from ..core.entropy cimport x_lg_x
from ..core.memory cimport borrow
from ..core.sorting cimport Entry
from .problem cimport Case


cdef enum:
    SEGMENTS = 512

cdef struct Line:
    double intercept
    double slope

# Lines above and below f(p, 1) on each segment of 0..1. The extra one takes p = 1.
cdef Line chords[SEGMENTS + 1]
cdef Line tangents[SEGMENTS + 1]
cdef double[2] handicap = [INFINITY, 0]  # indexed by whether a cut is real


cdef void tabulate() noexcept nogil:
    cdef int i
    cdef double low, high, middle, at_low, slope
    for i in range(SEGMENTS):
        low, high, middle = i / <double>SEGMENTS, (i + 1.0) / SEGMENTS, (i + 0.5) / SEGMENTS
        at_low = both_sides(low, 1)
        slope = (both_sides(high, 1) - at_low) * SEGMENTS
        chords[i] = Line(at_low - slope * low, slope)
        tangents[i] = Line(log2(1 - middle), log2(middle / (1 - middle)))
    chords[SEGMENTS] = chords[SEGMENTS - 1]
    tangents[SEGMENTS] = tangents[SEGMENTS - 1]


cdef inline double both_sides(double below, double total) noexcept nogil:
    return x_lg_x(below) + x_lg_x(total - below)


cdef inline double on_line(
    const Line* lines, double below, double total, double to_segment
) noexcept nogil:
    cdef const Line* line = &lines[<Py_ssize_t>(below * to_segment)]
    return total * line.intercept + below * line.slope


cdef int begin_tallies(
    const NodeStats* stats, const Mass* totals, Arena* scratch, Tallies* tallies
) except -1 nogil:
    cdef double total
    cdef int label
    tallies[0] = Tallies(stats, <Tally*>borrow(scratch, stats.problem.n_classes * sizeof(Tally)), 0)
    for label in stats.classes[:stats.n_present]:
        total = totals[label]
        tallies.by_class[label] = Tally(0, total, SEGMENTS / max(total, 1), 0)
        tallies.total += total
    return 0


cdef Py_ssize_t bound_cuts(
    const Tallies* tallies,
    const SortedCases* listed,
    const Mass* before,
    Py_ssize_t start,
    Py_ssize_t stop,
    double* bounds,
) noexcept nogil:
    cdef const Entry* entries = listed.entries
    cdef const Case* cases = listed.cases
    cdef const NodeStats* stats = tallies.stats
    cdef Tally* by_class = tallies.by_class
    cdef const Case* case
    cdef Tally* tally
    cdef double total = tallies.total, to_segment = SEGMENTS / total
    cdef double terms = 0, term, bound, lowest = INFINITY
    cdef Py_ssize_t i, promising = start
    cdef Mass below = 0, class_below
    for i in range(stats.n_present):
        tally = &by_class[stats.classes[i]]
        tally.below = before[stats.classes[i]]
        tally.term = on_line(chords, tally.below, tally.total, tally.to_segment)
        terms += tally.term
        below += tally.below
    for i in range(start, stop):
        case = &cases[entries[i].index]
        tally = &by_class[case.label]
        below += case.mass
        tally.below = class_below = tally.below + case.mass
        term = on_line(chords, class_below, tally.total, tally.to_segment)
        terms += term - tally.term
        tally.term = term
        bound = on_line(tangents, below, total, to_segment) - terms
        bound += handicap[entries[i].key != entries[i + 1].key]
        bounds[i - start] = bound
        promising = i if bound < lowest else promising
        lowest = min(bound, lowest)
    return promising


tabulate()
