"""Spares most of the exact logarithms of grouped_splits.pyx.

Gains are first estimated in single precision, for two codes of a group at once. Only the groups
whose attributes might be chosen, for all that the estimates can tell, are then scored exactly.
"""

from libc.math cimport fabs
from libc.stdint cimport uint32_t, uint64_t

from ..core.dataset cimport NOT_APPLICABLE, UNKNOWN
from ..core.intrinsics cimport (
    Lanes,
    Singles,
    any_bit,
    dispatched_void,
    lane_of_singles,
    leading_zeros,
    spread_single,
    spread_word,
)
from ..core.memory cimport borrow
from ..core.vector_entropy cimport pair_up, rough_x_lg_x
from .discrete_splits cimport multiway_width
from .grouped_splits cimport (
    BranchCounts,
    can_look_up,
    count_branch,
    grouped_splits,
    is_allowed,
    masses_at,
)
from .packed_rows cimport LANES, CodeRange, Positions, group_codes, group_end
from .problem cimport Mass
from .split_choice cimport LEAST_GAIN, TOLERANCE, gain_floor, is_counted, too_many_candidates


cdef enum:
    FEWEST_SCREENED = 9  # attributes; one group or more is likely to be scored twice
    MOST_CASES = 2048  # times the minimum: it limits what cancelling does to the known weight
    SHARE_BITS = 30

cdef struct Screening:
    const NodeStats* stats
    const Mass** bins  # of each class that occurs
    Mass mass  # of the node
    int shift  # which leaves that with SHARE_BITS
    float scale  # and then makes it one
    double error
    int position  # the next to be estimated
    int room  # for candidates, before there are too many
    bint is_doubtful  # whether an attribute of the last group may or may not count as a candidate

cdef struct Sums:
    BranchCounts counts
    Singles gains  # an attribute's is the sum of a pair
    Singles splits

cdef struct Contest:
    const SplitCandidate* candidates
    const int* attributes  # by position
    const int* entrants  # the positions whose gains may reach the floor
    int n_entrants
    double error
    double sure_gain  # from here on, they do
    double ratio  # which a contender may have
    int n_contenders
    int n_unsure  # of them


cdef bint is_worth_screening(
    const NodeStats* stats, const NodeBuffers* buffers, int stop
) noexcept nogil:
    return (
        stats.problem.policy.screens_gains
        and stop >= FEWEST_SCREENED
        and stats.weight <= MOST_CASES * stats.problem.policy.min_cases
        and not can_look_up(stats, buffers)
        and most_error(stats) < 1e-3
    )


cdef double most_error(const NodeStats* stats) noexcept nogil:
    """In a gain or a split, each of which has up to four sums over shares that total one."""
    cdef const Positions* positions = &stats.problem.positions
    cdef int widest = positions.attributes[positions.n_grouped - 1]
    cdef double n_codes = stats.problem.columns[widest].n_codes
    return (
        2e-5  # each logarithm is within 3e-6
        + 1e-6 * (n_codes + stats.n_present)  # exact scoring rounds a sum at each code and class
        + 1e-7 * n_codes * stats.n_present  # each bin loses up to 2^-29 by the shift
    )


cdef inline Singles terms_of(const Screening* screening, Lanes a, Lanes b) noexcept nogil:
    """p lg p, for each mass's share p of the node."""
    return rough_x_lg_x(pair_up(a >> screening.shift, b >> screening.shift) * screening.scale)


cdef inline void allow_for_unknown(
    const Screening* screening, Py_ssize_t place, Sums* sums
) noexcept nogil:
    """Start the gains from the information of the known cases."""
    cdef const NodeStats* stats = screening.stats
    cdef Lanes part, none = spread_word(0), unknown = none
    cdef int j
    for j in range(stats.n_present):
        unknown += masses_at(screening.bins[j], place)
    if not any_bit(unknown):
        return
    sums.splits = -terms_of(screening, unknown, none)
    sums.gains = terms_of(screening, <uint64_t>screening.mass - unknown, none)
    for j in range(stats.n_present):
        part = <uint64_t>stats.masses[stats.classes[j]] - masses_at(screening.bins[j], place)
        sums.gains -= terms_of(screening, part, none)


cdef inline Sums sum_branches(const Screening* screening, int first) noexcept nogil:
    cdef const NodeStats* stats = screening.stats
    cdef CodeRange codes = group_codes(&stats.problem.positions, first)
    cdef Py_ssize_t place, second, origin = stats.problem.positions.origins[first]
    cdef Lanes a, b, total_a, total_b, is_paired, none = spread_word(0)
    cdef Sums sums = Sums(
        BranchCounts(none, none), spread_single(0.5 * stats.entropy), spread_single(0)
    )
    cdef Singles terms
    cdef uint32_t code
    cdef int j
    if codes.start == UNKNOWN:
        allow_for_unknown(screening, origin, &sums)
        codes.start = NOT_APPLICABLE
    for code in range(codes.start, codes.stop, 2):
        place, second = origin + LANES * code, origin + LANES * min(code + 1, codes.stop - 1)
        total_a, total_b, is_paired = none, none, spread_word(-<uint64_t>(second > place))
        for j in range(stats.n_present):
            a = masses_at(screening.bins[j], place)
            b = masses_at(screening.bins[j], second) & is_paired
            total_a, total_b = total_a + a, total_b + b
            sums.gains += terms_of(screening, a, b)
        count_branch(stats, total_a, &sums.counts)
        count_branch(stats, total_b, &sums.counts)
        terms = terms_of(screening, total_a, total_b)
        sums.gains -= terms
        sums.splits -= terms
    return sums


cdef inline float sum_of_pair(Singles singles, int pair) noexcept nogil:
    return lane_of_singles(singles, 2 * pair) + lane_of_singles(singles, 2 * pair + 1)


cdef dispatched_void estimate_groups(
    Screening* progress, int stop, SplitCandidate* candidates
) noexcept nogil:
    """Go on until there is no room or some doubt. A doubtful group takes no room yet."""
    cdef Screening screening = progress[0]
    cdef const NodeStats* stats = screening.stats
    cdef const Positions* positions = &stats.problem.positions
    cdef SplitCandidate* candidate
    cdef Sums sums
    cdef float entropy = stats.entropy
    cdef int i, attribute, n_counted, first = screening.position
    cdef bint has_test, is_doubtful = False
    while first < stop and screening.room > 0:
        sums, n_counted = sum_branches(&screening, first), 0
        for i in range(group_end(positions, first) - first):
            attribute = positions.attributes[first + i]
            has_test = is_allowed(stats, sums.counts, i)
            candidate = &candidates[attribute]
            candidate.gain = has_test * min(sum_of_pair(sums.gains, i), entropy)
            candidate.split = has_test * sum_of_pair(sums.splits, i)
            candidate.width = has_test * multiway_width(&stats.problem.columns[attribute])
            n_counted += is_counted(candidate)
            is_doubtful |= has_test & (fabs(candidate.gain - LEAST_GAIN) <= screening.error)
        if is_doubtful:
            break
        screening.room -= n_counted
        first += LANES
    progress.position, progress.room, progress.is_doubtful = first, screening.room, is_doubtful


cdef int estimate_splits(
    const NodeStats* stats,
    const NodeBuffers* buffers,
    int stop,
    Arena* scratch,
    SplitCandidate* candidates,
) except -1 nogil:
    cdef const Positions* positions = &stats.problem.positions
    cdef Screening screening = Screening(
        stats, NULL, 0, 0, 0, most_error(stats), 0, too_many_candidates(stats), False
    )
    cdef int j, first
    screening.bins = <const Mass**>borrow(scratch, stats.n_present * sizeof(Mass*))
    for j in range(stats.n_present):
        screening.bins[j] = buffers.bins + stats.classes[j] * buffers.bin_stride
        screening.mass += stats.masses[stats.classes[j]]
    screening.shift = max(0, 64 - leading_zeros(screening.mass) - SHARE_BITS)
    screening.scale = 1.0 / (screening.mass >> screening.shift)
    estimate_groups(&screening, stop, candidates)
    while screening.is_doubtful:
        first = screening.position
        screening.position = group_end(positions, first)
        grouped_splits(stats, buffers, first, screening.position, scratch, candidates)
        for j in range(first, screening.position):
            screening.room -= is_counted(&candidates[positions.attributes[j]])
        estimate_groups(&screening, stop, candidates)
    return screening.room <= 0


cdef inline const SplitCandidate* candidate_of(const Contest* contest, int entrant) noexcept nogil:
    return &contest.candidates[contest.attributes[contest.entrants[entrant]]]


cdef inline bint is_contender(const Contest* contest, int entrant) noexcept nogil:
    cdef const SplitCandidate* candidate = candidate_of(contest, entrant)
    return candidate.gain + contest.error > contest.ratio * (candidate.split - contest.error)


cdef inline double sure_ratio(const Contest* contest) noexcept nogil:
    """One that some eligible test certainly has."""
    cdef const SplitCandidate* candidate
    cdef double error = contest.error, ratio = 0
    cdef int entrant
    for entrant in range(contest.n_entrants):
        candidate = candidate_of(contest, entrant)
        if (candidate.gain >= contest.sure_gain) & (candidate.split > 0):
            ratio = max(ratio, (candidate.gain - error) / (candidate.split + error))
    return ratio


cdef inline void find_contenders(Contest* contest) noexcept nogil:
    """A simpler test can take the lead with a slightly lower ratio, and lose it to another so.
    Each contender therefore lowers the ratio that the others need."""
    cdef double lead = sure_ratio(contest)
    cdef int entrant, n_allowed_for = 0
    cdef bint contends
    contest.n_contenders = 1
    while contest.n_contenders > n_allowed_for:
        n_allowed_for, contest.n_contenders, contest.n_unsure = contest.n_contenders, 0, 0
        contest.ratio = lead * (1 - (1 - TOLERANCE) * (n_allowed_for + 1))
        for entrant in range(contest.n_entrants):
            contends = is_contender(contest, entrant)
            contest.n_contenders += contends
            contest.n_unsure += contends & (candidate_of(contest, entrant).gain < contest.sure_gain)


cdef int settle_contenders(
    const NodeStats* stats,
    const NodeBuffers* buffers,
    int stop,
    Arena* scratch,
    SplitCandidate* candidates,
) except -1 nogil:
    cdef const Positions* positions = &stats.problem.positions
    cdef double error = most_error(stats), floor = TOLERANCE * gain_floor(stats, candidates)
    cdef double least_gain = max(floor - 2 * error, LEAST_GAIN)
    cdef int* entrants = <int*>borrow(scratch, (positions.count + 1) * sizeof(int))
    cdef int position, entrant, first, n_entrants = 0, settled = 0
    for position in range(positions.count):
        entrants[n_entrants] = position
        n_entrants += candidates[positions.attributes[position]].gain >= least_gain
    cdef Contest contest = Contest(
        candidates, positions.attributes, entrants, n_entrants, error, floor + 2 * error, 0, 0, 0
    )
    find_contenders(&contest)
    if contest.n_contenders <= 1 and contest.n_unsure == 0:
        return 0
    if contest.n_unsure and stats.problem.policy.mean_gain_factor:  # every gain moves the floor
        return grouped_splits(stats, buffers, 0, stop, scratch, candidates)
    for entrant in range(n_entrants):
        if settled <= entrants[entrant] < stop and is_contender(&contest, entrant):
            first = entrants[entrant] - entrants[entrant] % LANES
            settled = group_end(positions, first)
            grouped_splits(stats, buffers, first, settled, scratch, candidates)
    return 0
