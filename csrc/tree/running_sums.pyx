"""Bounds every cut of a short list of few classes, eight at a time and with no logarithm.

A cut gains o ln(o / e) - d nats from each class on each side, where o is the weight there, e what
chance would put there, and d = o - e. That lies between d^2 / (2 e + 2 d / 3) and
d^2 / (2 e + min(d, d / 2, e)), which are close where d is small beside e, as it usually is.
"""

from ..core.intrinsics cimport (
    HalfWords,
    Quad,
    Singles,
    as_half_words,
    dispatched_void,
    equal_half_words,
    even_half_words,
    lane,
    lane_of_half_words,
    larger_half_words,
    leading_zeros,
    make_lanes,
    make_quad,
    numbered_half_words,
    sign_bits,
    smaller_singles,
    split_lanes,
    spread_word,
    trailing_zeros,
    transpose_lanes,
    whole_singles,
)
from ..core.memory cimport borrow
from ..core.sorting cimport Entry
from .problem cimport Case


cdef enum:
    SHARE_BITS = 30

cdef struct Fraction:
    Singles numerator
    Singles denominator

cdef struct Bounding:
    const SortedCases* cases
    int first
    int last
    int shift  # which leaves the list's mass with SHARE_BITS
    float mass
    Quad shares  # of that, by class
    float to_bits
    float error  # in bits
    float* most_gains


cdef dispatched_void add_up(
    const SortedCases* listed, const Lanes* masks, Lanes* sums
) noexcept nogil:
    cdef const Entry* entries = listed.entries
    cdef const Case* cases = listed.cases
    cdef const Case* case
    cdef Lanes running = spread_word(0)
    cdef Py_ssize_t i, count = listed.count
    for i in range(count):
        case = &cases[entries[i].index]
        running += spread_word(case.mass) & masks[case.label]
        sums[i] = running


cdef Lanes* running_sums(
    const NodeStats* stats, const SortedCases* cases, Arena* scratch
) except NULL nogil:
    cdef Lanes* masks = <Lanes*>borrow(scratch, stats.problem.n_classes * sizeof(Lanes))
    cdef Lanes* sums = <Lanes*>borrow(scratch, cases.count * sizeof(Lanes))
    cdef int j
    for j in range(stats.n_present):
        masks[stats.classes[j]] = 0 - make_lanes(j == 0, j == 1, j == 2, j == 3)
    add_up(cases, masks, sums)
    return sums


cdef inline void read_sums(const Lanes* sums, int shift, int k, Singles* own) noexcept nogil:
    """A vector for each class, with its mass below each of eight cuts."""
    cdef Lanes pairs[MOST_SUMMED]
    cdef int j
    for j in range(WIDTH // 2):
        pairs[j] = sums[2 * j] >> shift | sums[2 * j + 1] >> shift << 32
    transpose_lanes(pairs)
    for j in range(k):
        own[j] = whole_singles(split_lanes(pairs[j]))


cdef inline void bound_classes(
    const Bounding* bounding, const Singles* own, int k, Fraction* terms
) noexcept nogil:
    cdef Singles low, high, excess, half, below = own[0]
    cdef int j
    for j in range(1, k):
        below += own[j]
    for j in range(k):
        low = below * lane(bounding.shares, j)
        high, excess = bounding.mass * lane(bounding.shares, j) - low, own[j] - low
        half = <float>0.5 * excess
        low = low + low + smaller_singles(smaller_singles(excess, low), half)
        high = high + high + smaller_singles(smaller_singles(-excess, high), -half)
        terms[j] = Fraction(excess * excess * (low + high), low * high)


cdef inline Singles sum_of_terms(
    const Bounding* bounding, const Fraction* terms, int k
) noexcept nogil:
    cdef Singles gains = terms[0].numerator / (terms[0].denominator + <float>1e-3)
    cdef int j
    for j in range(1, k):
        gains += terms[j].numerator / (terms[j].denominator + <float>1e-3)
    return gains * bounding.to_bits + bounding.error


cdef inline Quad quad_of(const Lanes* sums, int shift) noexcept nogil:
    cdef const Mass* masses = <const Mass*>sums
    return make_quad(masses[0] >> shift, masses[1] >> shift, masses[2] >> shift, masses[3] >> shift)


cdef inline float sum_of(Quad quad) noexcept nogil:
    return (lane(quad, 0) + lane(quad, 1)) + (lane(quad, 2) + lane(quad, 3))


cdef inline float least_gain(const Bounding* bounding, int cut) noexcept nogil:
    cdef Quad own = quad_of(bounding.cases.running_sums + cut, bounding.shift)
    cdef Quad low = sum_of(own) * bounding.shares
    cdef Quad high = (bounding.mass - sum_of(own)) * bounding.shares, excess = own - low
    low, high = low + excess * <float>(1 / 3.0), high - excess * <float>(1 / 3.0)
    cdef float twice = sum_of(excess * excess * (low + high) / (low * high + <float>1e-3))
    return <float>0.4999 * twice * bounding.to_bits - bounding.error


cdef inline HalfWords ties_of(const Entry* entries) noexcept nogil:
    return even_half_words(
        equal_half_words((<HalfWords*>entries)[0], (<HalfWords*>(entries + 1))[0]),
        equal_half_words((<HalfWords*>(entries + 4))[0], (<HalfWords*>(entries + 5))[0]),
    )


cdef inline int bound_gains(Bounding bounding, int k) noexcept nogil:
    """Return the most promising. A cut that is not real, or is out of range, gets zero.

    Each turn takes three vectors of cuts a step further, so that none waits for its last step."""
    cdef const Entry* entries = bounding.cases.entries
    cdef const Lanes* sums = bounding.cases.running_sums
    cdef HalfWords cuts, gains, is_out, highest = split_lanes(spread_word(0))
    cdef int j, best = 0, start = bounding.first, latest = bounding.cases.count - 1 - WIDTH
    cdef Singles own[MOST_SUMMED]
    cdef Fraction terms[MOST_SUMMED]
    read_sums(sums + min(start, latest), bounding.shift, k, own)
    bound_classes(&bounding, own, k, terms)
    read_sums(sums + min(start + WIDTH, latest), bounding.shift, k, own)
    while start <= bounding.last:
        start = min(start, latest)
        cuts = numbered_half_words() + start
        is_out = ties_of(entries + start) | (cuts - bounding.first | bounding.last - cuts) >> 31
        gains = as_half_words(sum_of_terms(&bounding, terms, k)) & ~is_out
        bound_classes(&bounding, own, k, terms)
        read_sums(sums + min(start + 2 * WIDTH, latest), bounding.shift, k, own)
        (<HalfWords*>(bounding.most_gains + start))[0] = gains
        highest = larger_half_words(highest, gains & -MOST_ENTRIES | cuts)
        start += WIDTH
    for j in range(WIDTH):
        best = max(best, lane_of_half_words(highest, j))
    return best & (MOST_ENTRIES - 1)


cdef inline void list_rivals(const Bounding* bounding, Contenders* contenders) noexcept nogil:
    cdef int cut, promising = contenders.cuts[0], count = 1
    cdef int start = bounding.first, latest = bounding.cases.count - 1 - WIDTH, skipped
    cdef float least = max(least_gain(bounding, promising), <float>1e-30)
    cdef unsigned rivals
    while start <= bounding.last:
        skipped = max(start - latest, 0)
        rivals = sign_bits(least - (<Singles*>(bounding.most_gains + start - skipped))[0])
        rivals >>= skipped
        while rivals:
            contenders.cuts[count] = cut = start + trailing_zeros(rivals)
            count += cut != promising
            rivals &= rivals - 1
        start += WIDTH
    contenders.count = count


cdef dispatched_void list_contenders(
    const Bounding* bounding, int k, Contenders* contenders
) noexcept nogil:
    if k == 2:  # as a constant, so that the loops over the classes unroll
        contenders.cuts[0] = bound_gains(bounding[0], 2)
    elif k == 3:
        contenders.cuts[0] = bound_gains(bounding[0], 3)
    else:
        contenders.cuts[0] = bound_gains(bounding[0], 4)
    list_rivals(bounding, contenders)


cdef int find_contenders(
    const NodeStats* stats,
    const SortedCases* cases,
    Py_ssize_t first,
    Py_ssize_t last,
    Arena* scratch,
    Contenders* contenders,
) except -1 nogil:
    cdef const Lanes* totals = cases.running_sums + cases.count - 1
    cdef const Mass* masses = <const Mass*>totals
    cdef Mass mass = masses[0] + masses[1] + masses[2] + masses[3]
    cdef int shift = max(0, 64 - leading_zeros(mass) - SHARE_BITS)
    cdef Bounding bounding = Bounding(
        cases,
        first,
        last,
        shift,
        mass >> shift,
        quad_of(totals, shift) * <float>(1.0 / (mass >> shift)),
        1.4427 * stats.problem.unit * (1LL << shift),
        2e-5 * stats.weight,  # rounding moves 4e-7 of the weight, at 25 bits a case or less
        <float*>borrow(scratch, cases.count * (sizeof(float) + sizeof(int))),
    )
    contenders.most_gains = bounding.most_gains
    contenders.cuts = <int*>(bounding.most_gains + cases.count)
    list_contenders(&bounding, stats.n_present, contenders)
    return 0
