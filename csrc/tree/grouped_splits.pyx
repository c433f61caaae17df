"""What `multiway_split` finds, for a group of attributes at once: one in each lane of a vector."""

from libc.stdint cimport uint32_t, uint64_t

from ..core.dataset cimport UNKNOWN
from ..core.entropy cimport x_lg_x
from ..core.intrinsics cimport (
    Doubles,
    Lanes,
    any_bit,
    dispatched_void,
    lane_of_doubles,
    lane_of_words,
    make_doubles,
    spread_word,
    to_singles,
    trailing_zeros,
)
from ..core.memory cimport borrow
from ..core.vector_entropy cimport lg_of_each, spread, to_doubles, x_lg_x_of_each
from .discrete_splits cimport Baseline, baseline_given, multiway_width, raw_gain
from .packed_rows cimport LANES, CodeRange, Positions, group_codes, group_end
from .problem cimport Mass, weight_of
from .split_choice cimport is_counted, too_many_candidates


cdef enum:
    MOST_TABULATED = 4096

cdef double whole_terms[MOST_TABULATED + 1]  # n lg n

cdef struct Scoring:
    const NodeStats* stats
    const Mass** bins  # of each class that occurs
    Doubles* known  # likewise, the weight whose value is known
    int unit_bits  # where a weight of one is in a mass, if weights can be looked up; or else -1

cdef struct Sums:
    Lanes unknown
    BranchCounts counts
    Doubles bits  # of the classes, within the branches
    Doubles outcome_total
    Doubles outcome_terms


cdef void tabulate() noexcept nogil:
    cdef int n
    for n in range(MOST_TABULATED + 1):
        whole_terms[n] = x_lg_x(n)


cdef bint can_look_up(const NodeStats* stats, const NodeBuffers* buffers) noexcept nogil:
    return buffers.is_whole and stats.weight <= MOST_TABULATED


cdef inline Doubles looked_up(const Mass* masses, int unit_bits) noexcept nogil:
    return make_doubles(
        whole_terms[masses[0] >> unit_bits],
        whole_terms[masses[1] >> unit_bits],
        whole_terms[masses[2] >> unit_bits],
        whole_terms[masses[3] >> unit_bits],
    )


cdef inline void add_whole_branch(
    const Scoring* scoring, Py_ssize_t place, Lanes total, Sums* sums
) noexcept nogil:
    cdef Doubles terms = spread(0), term = looked_up(<Mass*>&total, scoring.unit_bits)
    cdef int j
    for j in range(scoring.stats.n_present):
        terms += looked_up(scoring.bins[j] + place, scoring.unit_bits)
    sums.bits += term - terms
    sums.outcome_terms += term


cdef inline void add_branch(
    const Scoring* scoring, Py_ssize_t place, Lanes total, Sums* sums
) noexcept nogil:
    cdef double unit = scoring.stats.problem.unit
    cdef Doubles part, exact, summed = spread(0), terms = spread(0)
    cdef int j
    for j in range(scoring.stats.n_present):
        exact = to_doubles(masses_at(scoring.bins[j], place)) * unit
        part = to_singles(exact)
        summed += part
        terms += x_lg_x_of_each(part)
        if any_bit(sums.unknown):
            scoring.known[j] = to_singles(scoring.known[j] + exact)
    part = to_singles(to_doubles(total) * unit)
    cdef Doubles lg = lg_of_each(part)
    # The sum of the rounded parts is so near the rounded total that a tangent gives its term.
    sums.bits += (part * lg - terms) + (summed - part) * (lg + 1.4426950408889634)
    sums.outcome_total += part
    sums.outcome_terms += part * lg


cdef inline Sums sum_branches(const Scoring* scoring, int first) noexcept nogil:
    cdef const NodeStats* stats = scoring.stats
    cdef const Positions* positions = &stats.problem.positions
    cdef CodeRange codes = group_codes(positions, first)
    cdef Lanes total, none = spread_word(0)
    cdef Sums sums = Sums(none, BranchCounts(none, none), spread(0), spread(0), spread(0))
    cdef bint is_whole = scoring.unit_bits >= 0
    cdef Py_ssize_t place
    cdef uint32_t code
    cdef int j
    for code in range(codes.start, codes.stop):
        place, total = positions.origins[first] + LANES * code, none
        for j in range(stats.n_present):
            total += masses_at(scoring.bins[j], place)
        if not any_bit(total):
            continue
        if code == UNKNOWN:
            sums.unknown, is_whole = total, False
            sums.outcome_total = to_singles(to_doubles(total) * stats.problem.unit)
            sums.outcome_terms = x_lg_x_of_each(sums.outcome_total)
            for j in range(stats.n_present):
                scoring.known[j] = spread(0)
            continue
        count_branch(stats, total, &sums.counts)
        if is_whole:
            add_whole_branch(scoring, place, total, &sums)
        else:
            add_branch(scoring, place, total, &sums)
    if is_whole:
        sums.outcome_total = spread(stats.weight)
    return sums


cdef inline Doubles known_bits(const Scoring* scoring) noexcept nogil:
    cdef Doubles total = spread(0), terms = spread(0)
    cdef int j
    for j in range(scoring.stats.n_present):
        total += scoring.known[j]
        terms += x_lg_x_of_each(scoring.known[j])
    return x_lg_x_of_each(total) - terms


cdef dispatched_void score_groups(
    const Scoring* given, int start, int stop, SplitCandidate* candidates, int* room
) noexcept nogil:
    """Each candidate takes one from the `room`, and scoring stops when none is left."""
    cdef Scoring scoring = given[0]
    cdef const NodeStats* stats = scoring.stats
    cdef const Positions* positions = &stats.problem.positions
    cdef Doubles splits, of_known = spread(0)
    cdef SplitCandidate* candidate
    cdef Baseline baseline
    cdef Sums sums
    cdef int first, i, attribute, group
    cdef bint has_test
    for group in range((stop - start + LANES - 1) // LANES):
        first = start + LANES * group
        sums = sum_branches(&scoring, first)
        if not any_bit(sums.counts.n_heavy >> 1):
            continue
        splits = (x_lg_x_of_each(sums.outcome_total) - sums.outcome_terms) / spread(stats.weight)
        if any_bit(sums.unknown):
            of_known = known_bits(&scoring)
        for i in range(group_end(positions, first) - first):
            attribute = positions.attributes[first + i]
            baseline = baseline_given(
                stats,
                weight_of(stats.problem, lane_of_words(sums.unknown, i)),
                lane_of_doubles(of_known, i),
            )
            has_test = is_allowed(stats, sums.counts, i)
            candidate = &candidates[attribute]
            candidate.gain = has_test * raw_gain(baseline, lane_of_doubles(sums.bits, i))
            candidate.split = has_test * lane_of_doubles(splits, i)
            candidate.width = has_test * multiway_width(&stats.problem.columns[attribute])
            room[0] -= is_counted(candidate)
        if room[0] <= 0:
            break


cdef int grouped_splits(
    const NodeStats* stats,
    const NodeBuffers* buffers,
    int start,
    int stop,
    Arena* scratch,
    SplitCandidate* candidates,
) except -1 nogil:
    cdef Scoring scoring = Scoring(stats, NULL, NULL, -1)
    cdef int j
    scoring.bins = <const Mass**>borrow(scratch, stats.n_present * sizeof(Mass*))
    scoring.known = <Doubles*>borrow(scratch, stats.n_present * sizeof(Doubles))
    for j in range(stats.n_present):
        scoring.bins[j] = buffers.bins + stats.classes[j] * buffers.bin_stride
    if can_look_up(stats, buffers):
        scoring.unit_bits = trailing_zeros(<uint64_t>stats.problem.per_weight)
    cdef int room = too_many_candidates(stats)
    score_groups(&scoring, start, stop, candidates, &room)
    return room <= 0


tabulate()
