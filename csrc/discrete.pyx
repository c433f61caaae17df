"""Tests with one branch per value, and tests that cut an ordered attribute in two."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from .cuts cimport exact_bits
from .entropy cimport Information, add_part, bits_in, lg
from .intrinsics cimport trailing_zeros
from .memory cimport borrow
from .problem cimport Problem, weight_of
from .table cimport FIRST_VALUE, NOT_APPLICABLE, UNKNOWN, code_at


cdef int measure_spread(Spread* spread, Arena* scratch) except -1 nogil:
    """List the occupied codes, given everything before them."""
    cdef uint32_t code, n_codes = spread.column.n_codes
    cdef uint32_t* occupied = <uint32_t*>borrow(scratch, n_codes * sizeof(uint32_t))
    cdef int n_occupied = 0, n_heavy = 0
    for code in range(NOT_APPLICABLE, n_codes):
        occupied[n_occupied] = code
        n_occupied += spread.totals[code] != 0
        n_heavy += spread.totals[code] >= spread.site.heavy
    spread.occupied, spread.n_occupied, spread.n_heavy = occupied, n_occupied, n_heavy
    return 0


cdef int count_spread(
    Spread* spread, Column codes, const Case* cases, Py_ssize_t count, Arena* scratch
) except -1 nogil:
    """Count an attribute that has more values than the node has cases, touching only their bins."""
    cdef const Site* site = spread.site
    cdef Py_ssize_t i, j, stride = codes.n_codes, n_words = stride // 64 + 1
    cdef uint64_t* met = <uint64_t*>memset(borrow(scratch, 8 * n_words), 0, 8 * n_words)
    cdef Mass* totals = <Mass*>borrow(scratch, (site.problem.n_classes + 1) * stride * sizeof(Mass))
    cdef Mass* bins = totals + stride
    cdef uint32_t* listed = <uint32_t*>borrow(scratch, (count + FIRST_VALUE) * sizeof(uint32_t))
    cdef uint32_t code
    cdef uint64_t rest
    cdef int n_listed = 0
    met[0] = (1 << FIRST_VALUE) - 1
    for i in range(count):
        code = code_at(&codes, cases[i].row)
        met[code >> 6] |= 1ULL << (code & 63)
    for i in range(n_words):
        rest = met[i]
        while rest:
            listed[n_listed] = code = 64 * i + trailing_zeros(rest)
            n_listed += 1
            rest &= rest - 1
            totals[code] = 0
            for j in range(site.n_present):
                bins[site.classes[j] * stride + code] = 0
    for i in range(count):
        code = code_at(&codes, cases[i].row)
        totals[code] += cases[i].mass
        bins[cases[i].label * stride + code] += cases[i].mass
    cdef int n_skipped = NOT_APPLICABLE if totals[<int>NOT_APPLICABLE] else FIRST_VALUE
    spread.bins, spread.stride, spread.totals, spread.n_heavy = bins, stride, totals, 0
    spread.occupied, spread.n_occupied = listed + n_skipped, n_listed - n_skipped
    for code in spread.occupied[:spread.n_occupied]:
        spread.n_heavy += totals[code] >= site.heavy
    return 0


cdef Baseline baseline_of(const Spread* spread) noexcept nogil:
    cdef const Site* site = spread.site
    if spread.totals[UNKNOWN] == 0:
        return Baseline(0, site.entropy, site.weight, 1)
    cdef double unknown = weight_of(site.problem, spread.totals[UNKNOWN])
    cdef float known = site.weight - unknown, unknown_share = unknown / site.weight
    cdef Information information = Information(0, 0)
    cdef const Mass* bins
    cdef float total
    cdef int i, j
    for j in range(site.n_present):
        bins = spread.bins + site.classes[j] * spread.stride
        total = 0
        for i in range(spread.n_occupied):
            total = total + weight_of(site.problem, bins[spread.occupied[i]])
        add_part(&information, total)
    return Baseline(unknown, bits_in(information) / known, known, <float>1 - unknown_share)


cdef inline double raw_gain(Baseline baseline, double bits) noexcept nogil:
    cdef double gain = baseline.known_share * (baseline.entropy - bits / baseline.known)
    return gain if gain > 0 and baseline.known > 0 else 0


cdef double multiway_gain(const Spread* spread, Baseline baseline, double* split) noexcept nogil:
    cdef const Site* site = spread.site
    cdef Information outcomes = Information(0, 0), classes
    cdef double bits = 0, unit = site.problem.unit
    cdef uint32_t code
    cdef Mass* parts = spread.spare
    cdef int i, j, n_parts
    if baseline.unknown:
        add_part(&outcomes, baseline.unknown)
    for i in range(spread.n_occupied):
        code = spread.occupied[i]
        classes = Information(0, 0)
        n_parts = 0
        for j in range(site.n_present):  # most bins are empty where there are many classes
            parts[n_parts] = spread.bins[site.classes[j] * spread.stride + code]
            n_parts += parts[n_parts] != 0
        if n_parts > 1:
            for j in range(n_parts):
                add_part(&classes, parts[j] * unit)
            bits += bits_in(classes)
        add_part(&outcomes, spread.totals[code] * unit)
    split[0] = bits_in(outcomes) / site.weight
    return raw_gain(baseline, bits)


cdef void offer_multiway(const Spread* spread, Offer* offer) noexcept nogil:
    cdef const Site* site = spread.site
    cdef int i, outcomes = 0
    cdef double split
    if spread.n_heavy < 2:
        return
    if spread.n_occupied > site.most_branches:
        for i in range(spread.n_occupied):
            outcomes += weight_of(site.problem, spread.totals[spread.occupied[i]]) > 0.5
        if outcomes > site.most_branches:
            return
    offer.gain = multiway_gain(spread, baseline_of(spread), &split)
    offer.split = split
    offer.width = max(3, <int>spread.column.n_codes - 1)


cdef int offer_ordered(const Spread* spread, Arena* scratch, Offer* offer) except -1 nogil:
    cdef const Site* site = spread.site
    cdef const Problem* problem = site.problem
    cdef Mass* low = <Mass*>borrow(scratch, 2 * problem.n_classes * sizeof(Mass))
    cdef Mass* high = low + problem.n_classes
    cdef Mass low_mass = 0, high_mass = 0, best_low = 0, best_high = 0
    cdef const Mass* bins
    cdef uint32_t code
    cdef int i, j, label, n_cuts = 0
    for j in range(site.n_present):
        label = site.classes[j]
        bins = spread.bins + label * spread.stride
        low[label] = bins[NOT_APPLICABLE]
        high[label] = site.masses[label] - bins[UNKNOWN] - bins[NOT_APPLICABLE]
        high_mass += high[label]
    cdef double not_applicable_bits = exact_bits(site, low), gain, best_gain = 0
    cdef Baseline baseline = baseline_of(spread)
    for j in range(site.n_present):
        low[site.classes[j]] = 0
    for i in range(spread.n_occupied):
        code = spread.occupied[i]
        if code < FIRST_VALUE:
            continue
        if low_mass >= site.heavy and high_mass >= site.heavy:
            n_cuts += 1
            gain = raw_gain(
                baseline, not_applicable_bits + exact_bits(site, low) + exact_bits(site, high)
            )
            if gain > best_gain:
                best_gain, best_low, best_high = gain, low_mass, high_mass
                offer.below, offer.above = code - 1, code
        for j in range(site.n_present):
            label = site.classes[j]
            low[label] += spread.bins[label * spread.stride + code]
            high[label] -= spread.bins[label * spread.stride + code]
        low_mass += spread.totals[code]
        high_mass -= spread.totals[code]

    cdef Information outcomes = Information(0, 0)
    best_gain -= lg(n_cuts) / site.weight
    if best_gain > 0:
        add_part(&outcomes, baseline.unknown)
        add_part(&outcomes, weight_of(problem, spread.totals[NOT_APPLICABLE]))
        add_part(&outcomes, weight_of(problem, best_low))
        add_part(&outcomes, weight_of(problem, best_high))
        offer.gain = best_gain
        offer.split = bits_in(outcomes) / site.weight
        offer.width = 3
    return 0
