"""Tests with one branch per value, and tests that cut an ordered attribute in two."""

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from ..core.dataset cimport FIRST_VALUE, NOT_APPLICABLE, UNKNOWN
from ..core.entropy cimport Information, add_part, bits_in, lg
from ..core.intrinsics cimport trailing_zeros
from ..core.memory cimport borrow
from .cut_search cimport exact_bits
from .partition cimport read_codes
from .problem cimport Problem, weight_of


cdef int find_occupied(ValueCounts* histogram, Arena* scratch) except -1 nogil:
    """List the occupied codes, given everything before them."""
    cdef uint32_t code, n_codes = histogram.column.n_codes
    cdef uint32_t* occupied = <uint32_t*>borrow(scratch, n_codes * sizeof(uint32_t))
    cdef int n_occupied = 0, n_heavy = 0
    for code in range(NOT_APPLICABLE, n_codes):
        occupied[n_occupied] = code
        n_occupied += histogram.totals[code] != 0
        n_heavy += histogram.totals[code] >= histogram.stats.heavy
    histogram.occupied, histogram.n_occupied, histogram.n_heavy = occupied, n_occupied, n_heavy
    return 0


cdef int count_values(
    ValueCounts* histogram, NativeColumn codes, const Case* cases, Py_ssize_t count, Arena* scratch
) except -1 nogil:
    """Count an attribute that has more values than the node has cases, touching only their bins."""
    cdef const NodeStats* stats = histogram.stats
    cdef Py_ssize_t i, j, stride = codes.n_codes, n_words = stride // 64 + 1
    cdef uint64_t* met = <uint64_t*>memset(borrow(scratch, 8 * n_words), 0, 8 * n_words)
    cdef Mass* totals = <Mass*>borrow(
        scratch, (stats.problem.n_classes + 1) * stride * sizeof(Mass)
    )
    cdef Mass* bins = totals + stride
    cdef uint32_t* listed = <uint32_t*>borrow(scratch, (count + FIRST_VALUE) * sizeof(uint32_t))
    cdef uint32_t code
    cdef uint64_t rest
    cdef int n_listed = 0
    cdef uint32_t* by_case = <uint32_t*>borrow(scratch, count * sizeof(uint32_t))
    read_codes(&codes, cases, count, <int32_t*>by_case)
    met[0] = (1 << FIRST_VALUE) - 1
    for code in by_case[:count]:
        met[code >> 6] |= 1ULL << (code & 63)
    for i in range(n_words):
        rest = met[i]
        while rest:
            listed[n_listed] = code = 64 * i + trailing_zeros(rest)
            n_listed += 1
            rest &= rest - 1
            totals[code] = 0
            for j in range(stats.n_present):
                bins[stats.classes[j] * stride + code] = 0
    for i in range(count):
        code = by_case[i]
        totals[code] += cases[i].mass
        bins[cases[i].label * stride + code] += cases[i].mass
    cdef int n_skipped = NOT_APPLICABLE if totals[<int>NOT_APPLICABLE] else FIRST_VALUE
    histogram.bins, histogram.stride, histogram.totals, histogram.n_heavy = bins, stride, totals, 0
    histogram.occupied, histogram.n_occupied = listed + n_skipped, n_listed - n_skipped
    for code in histogram.occupied[:histogram.n_occupied]:
        histogram.n_heavy += totals[code] >= stats.heavy
    return 0


cdef Baseline baseline_of(const ValueCounts* histogram) noexcept nogil:
    cdef const NodeStats* stats = histogram.stats
    cdef double unknown = weight_of(stats.problem, histogram.totals[UNKNOWN])
    if unknown == 0:
        return baseline_given(stats, 0, 0)
    cdef Information information = Information(0, 0)
    cdef const Mass* bins
    cdef float total
    cdef int i, j
    for j in range(stats.n_present):
        bins = histogram.bins + stats.classes[j] * histogram.stride
        total = 0
        for i in range(histogram.n_occupied):
            total = total + weight_of(stats.problem, bins[histogram.occupied[i]])
        add_part(&information, total)
    return baseline_given(stats, unknown, bits_in(information))


cdef double multiway_gain(
    const ValueCounts* histogram, Baseline baseline, double* split
) noexcept nogil:
    cdef const NodeStats* stats = histogram.stats
    cdef Information outcomes = Information(0, 0), classes
    cdef double bits = 0, unit = stats.problem.unit
    cdef uint32_t code
    cdef Mass* parts = histogram.spare
    cdef int i, j, n_parts
    if baseline.unknown:
        add_part(&outcomes, baseline.unknown)
    for i in range(histogram.n_occupied):
        code = histogram.occupied[i]
        classes = Information(0, 0)
        n_parts = 0
        for j in range(stats.n_present):  # most bins are empty where there are many classes
            parts[n_parts] = histogram.bins[stats.classes[j] * histogram.stride + code]
            n_parts += parts[n_parts] != 0
        if n_parts > 1:
            for j in range(n_parts):
                add_part(&classes, parts[j] * unit)
            bits += bits_in(classes)
        add_part(&outcomes, histogram.totals[code] * unit)
    split[0] = bits_in(outcomes) / stats.weight
    return raw_gain(baseline, bits)


cdef void multiway_split(const ValueCounts* histogram, SplitCandidate* candidate) noexcept nogil:
    cdef const NodeStats* stats = histogram.stats
    cdef int i, outcomes = 0
    cdef double split
    if histogram.n_heavy < 2:
        return
    if histogram.n_occupied > stats.most_branches:
        for i in range(histogram.n_occupied):
            outcomes += weight_of(stats.problem, histogram.totals[histogram.occupied[i]]) > 0.5
        if outcomes > stats.most_branches:
            return
    candidate.gain = multiway_gain(histogram, baseline_of(histogram), &split)
    candidate.split = split
    candidate.width = multiway_width(histogram.column)


cdef int ordered_split(
    const ValueCounts* histogram, Arena* scratch, SplitCandidate* candidate
) except -1 nogil:
    cdef const NodeStats* stats = histogram.stats
    cdef const Problem* problem = stats.problem
    cdef Mass* low = <Mass*>borrow(scratch, 2 * problem.n_classes * sizeof(Mass))
    cdef Mass* high = low + problem.n_classes
    cdef Mass low_mass = 0, high_mass = 0, best_low = 0, best_high = 0
    cdef const Mass* bins
    cdef uint32_t code
    cdef int i, j, label, n_cuts = 0
    for j in range(stats.n_present):
        label = stats.classes[j]
        bins = histogram.bins + label * histogram.stride
        low[label] = bins[NOT_APPLICABLE]
        high[label] = stats.masses[label] - bins[UNKNOWN] - bins[NOT_APPLICABLE]
        high_mass += high[label]
    cdef double not_applicable_bits = exact_bits(stats, low), gain, best_gain = 0
    cdef Baseline baseline = baseline_of(histogram)
    for j in range(stats.n_present):
        low[stats.classes[j]] = 0
    for i in range(histogram.n_occupied):
        code = histogram.occupied[i]
        if code < FIRST_VALUE:
            continue
        if low_mass >= stats.heavy and high_mass >= stats.heavy:
            n_cuts += 1
            gain = raw_gain(
                baseline, not_applicable_bits + exact_bits(stats, low) + exact_bits(stats, high)
            )
            if gain > best_gain:
                best_gain, best_low, best_high = gain, low_mass, high_mass
                candidate.below, candidate.above = code - 1, code
        for j in range(stats.n_present):
            label = stats.classes[j]
            low[label] += histogram.bins[label * histogram.stride + code]
            high[label] -= histogram.bins[label * histogram.stride + code]
        low_mass += histogram.totals[code]
        high_mass -= histogram.totals[code]

    cdef Information outcomes = Information(0, 0)
    best_gain -= lg(n_cuts) / stats.weight
    if best_gain > 0:
        add_part(&outcomes, baseline.unknown)
        add_part(&outcomes, weight_of(problem, histogram.totals[NOT_APPLICABLE]))
        add_part(&outcomes, weight_of(problem, best_low))
        add_part(&outcomes, weight_of(problem, best_high))
        candidate.gain = best_gain
        candidate.split = bits_in(outcomes) / stats.weight
        candidate.width = 3
    return 0
