"""Tests on groups of values (-s).

Every value starts as its own group. Groups with the same class proportions are merged, then
repeatedly the pair whose merger loses least gain. Each partition on the way is scored by gain
ratio, after paying for the choice among all partitions of that size.
"""

from libc.math cimport INFINITY, fabs, isinf
from libc.stdint cimport uint32_t

from ..core.dataset cimport NOT_APPLICABLE, UNKNOWN
from ..core.entropy cimport Information, add_part, bits_in, quick_lg
from ..core.intrinsics cimport load_atomically
from ..core.memory cimport Arena, borrow
from .discrete_splits cimport Baseline, baseline_of, multiway_gain
from .nodes cimport EVERY_BRANCH, NO_BRANCH
from .problem cimport Mass, NodeStats, weight_of


cdef double TOLERANCE = 1e-4

cdef struct Group:
    Mass* masses  # by position in stats.classes
    Mass total
    double bits
    uint32_t code  # of its first value
    int merged_into
    int merged_at  # the number of groups that the merger left; zero while it stands
    bint large
    double* losses  # the bits lost by merging with each later rival
    double least_loss  # at most the least of them
    int rival  # its number among the groups left after look-alikes

cdef struct Merging:
    const NodeStats* stats
    Group* groups
    int n_groups
    int* standing  # the groups that can still merge, in order
    int n_standing
    int size  # branches, which may also include N/A
    int n_large
    double* partitions  # Stirling numbers: ways to make each size from n_groups

cdef struct BestGrouping:
    double score
    double gain
    double split
    int size


cdef inline bint is_large(const NodeStats* stats, Mass total) noexcept nogil:
    return weight_of(stats.problem, total) >= stats.problem.policy.min_cases - TOLERANCE


cdef inline double joint_bits(
    const NodeStats* stats, const Group* a, const Group* b
) noexcept nogil:
    cdef Information information = Information(0, 0)
    cdef int j
    for j in range(stats.n_present):
        add_part(&information, weight_of(stats.problem, a.masses[j] + (b.masses[j] if b else 0)))
    return bits_in(information)


cdef int start_groups(
    const ValueCounts* histogram, Arena* scratch, Merging* merging
) except -1 nogil:
    cdef const NodeStats* stats = histogram.stats
    cdef Py_ssize_t room = histogram.n_occupied + 1
    cdef Mass* masses = <Mass*>borrow(scratch, room * stats.n_present * sizeof(Mass))
    cdef Group* group
    cdef uint32_t code
    cdef int i, j
    merging.stats = stats
    merging.groups = <Group*>borrow(scratch, room * sizeof(Group))
    merging.standing = <int*>borrow(scratch, room * sizeof(int))
    merging.n_groups = merging.n_standing = 0
    merging.n_large = histogram.n_heavy
    for i in range(-1 if histogram.column.has_not_applicable else 0, histogram.n_occupied):
        code = <uint32_t>NOT_APPLICABLE if i < 0 else histogram.occupied[i]
        if i >= 0:
            if code == NOT_APPLICABLE or weight_of(
                stats.problem, histogram.totals[code]
            ) <= TOLERANCE:
                continue
            merging.standing[merging.n_standing] = merging.n_groups
            merging.n_standing += 1
        group = &merging.groups[merging.n_groups]
        group.masses = masses + merging.n_groups * stats.n_present
        for j in range(stats.n_present):
            group.masses[j] = histogram.bins[stats.classes[j] * histogram.stride + code]
        group.total, group.code, group.merged_at = histogram.totals[code], code, 0
        group.large = is_large(stats, group.total)
        merging.n_groups += 1
    merging.size = merging.n_groups
    return 0


cdef void merge(Merging* merging, int first, int second) noexcept nogil:
    """Merge two standing groups. The caller takes the second off the standing list."""
    cdef Group* a = &merging.groups[first]
    cdef Group* b = &merging.groups[second]
    cdef int j
    for j in range(merging.stats.n_present):
        a.masses[j] += b.masses[j]
    a.total += b.total
    merging.n_large += is_large(merging.stats, a.total) - a.large - b.large
    a.large = is_large(merging.stats, a.total)
    merging.size -= 1
    b.merged_into, b.merged_at = first, merging.size


cdef bint look_alike(const NodeStats* stats, const Group* a, const Group* b) noexcept nogil:
    cdef int j
    for j in range(stats.n_present):
        if fabs(<double>a.masses[j] / a.total - <double>b.masses[j] / b.total) > 0.001:
            return False
    return True


cdef void merge_look_alikes(Merging* merging) noexcept nogil:
    cdef int* standing = merging.standing
    cdef int i = 0, j, kept
    while i < merging.n_standing:
        kept = i + 1
        for j in range(i + 1, merging.n_standing):
            if look_alike(
                merging.stats, &merging.groups[standing[i]], &merging.groups[standing[j]]
            ):
                merge(merging, standing[i], standing[j])
            else:
                standing[kept] = standing[j]
                kept += 1
        merging.n_standing = kept
        i += 1


cdef int count_partitions(Merging* merging, Arena* scratch) except -1 nogil:
    cdef double* ways = <double*>borrow(scratch, (merging.size + 1) * sizeof(double))
    cdef int n, size
    for size in range(merging.size + 1):
        ways[size] = size == 1
    for n in range(2, merging.n_groups + 1):
        for size in range(min(n, merging.size), 1, -1):
            ways[size] = size * ways[size] + ways[size - 1]
    merging.partitions = ways
    return 0


cdef void consider(
    const Merging* merging,
    BestGrouping* best,
    double gain,
    double split,
    float known,
    bint look_alikes,
) noexcept nogil:
    cdef double penalty = quick_lg(merging.partitions[merging.size])
    if isinf(merging.partitions[merging.size]):
        penalty = (merging.n_groups - merging.size + look_alikes) * quick_lg(merging.size)
    cdef double score = (gain - penalty / merging.stats.weight) / split
    if score >= best.score:
        best[0] = BestGrouping(score, gain - penalty / known, split, merging.size)


cdef inline bint may_pay(const Merging* merging, double gain, int most) noexcept nogil:
    """Whether this gain could cover the penalty of a partition into at most so many groups.

    Mergers only lose gain. There are at least k^(n-k) partitions into k groups, and that is
    smallest at k = 2 or k = `most`.
    """
    cdef double bits = min(merging.n_groups - 2, (merging.n_groups - most) * quick_lg(most))
    return (gain + TOLERANCE) * merging.stats.weight >= bits


cdef inline void price_pair(const NodeStats* stats, Group* a, const Group* b) noexcept nogil:
    cdef double loss = joint_bits(stats, a, b) - (a.bits + b.bits)
    a.losses[b.rival - a.rival - 1] = loss
    a.least_loss = min(a.least_loss, loss)


cdef int price_pairs(Merging* merging, Arena* scratch) except -1 nogil:
    cdef Py_ssize_t i, j, n = merging.n_standing
    cdef double* losses = <double*>borrow(scratch, n * n // 2 * sizeof(double))
    cdef Group* group
    for i in range(n - 1, -1, -1):
        group = &merging.groups[merging.standing[i]]
        group.bits = joint_bits(merging.stats, group, NULL)
        group.rival, group.losses, group.least_loss = i, losses, INFINITY
        losses += n - i - 1
        for j in range(i + 1, n):
            price_pair(merging.stats, group, &merging.groups[merging.standing[j]])
    return 0


cdef double leading_pair(Merging* merging, double gain, double rate, int* pair) noexcept nogil:
    """The gain left by the next merger. A pair takes the lead only by a margin, as in C5.0."""
    # A merger that leaves no gain at all must not lead on the strength of a rounding error.
    cdef double leading = 1e-12 - TOLERANCE, loss
    cdef Group* a
    cdef Group* b
    cdef int i, j
    pair[0] = -1
    for i in range(merging.n_standing):
        a = &merging.groups[merging.standing[i]]
        if not gain - rate * a.least_loss > leading + TOLERANCE:
            continue
        a.least_loss = INFINITY
        for j in range(i + 1, merging.n_standing):
            b = &merging.groups[merging.standing[j]]
            loss = a.losses[b.rival - a.rival - 1]
            a.least_loss = min(a.least_loss, loss)
            if gain - rate * loss > leading + TOLERANCE:
                if not (merging.n_large == 2 and a.large and b.large):
                    leading = gain - rate * loss
                    pair[0], pair[1] = i, j
    return leading


cdef double merge_pair(Merging* merging, int first, int second) noexcept nogil:
    """Merge the groups at two standing positions; return the change in split information."""
    cdef const NodeStats* stats = merging.stats
    cdef Group* a = &merging.groups[merging.standing[first]]
    cdef Group* b = &merging.groups[merging.standing[second]]
    cdef double x = weight_of(stats.problem, a.total), y = weight_of(stats.problem, b.total)
    cdef float both = x + y
    cdef int i
    merge(merging, merging.standing[first], merging.standing[second])
    merging.n_standing -= 1
    for i in range(second, merging.n_standing):
        merging.standing[i] = merging.standing[i + 1]
    a.bits = joint_bits(stats, a, NULL)
    for i in range(first):
        price_pair(stats, &merging.groups[merging.standing[i]], a)
    for i in range(first + 1, merging.n_standing):
        price_pair(stats, a, &merging.groups[merging.standing[i]])
    return (
        x * quick_lg(x / stats.weight)
        + y * quick_lg(y / stats.weight)
        - both * quick_lg(both / stats.weight)
    ) / stats.weight


cdef double split_of(const Merging* merging, double unknown) noexcept nogil:
    cdef Information outcomes = Information(0, 0)
    cdef int i
    add_part(&outcomes, unknown)
    for i in range(merging.n_groups):
        if not merging.groups[i].merged_at:
            add_part(&outcomes, weight_of(merging.stats.problem, merging.groups[i].total))
    return bits_in(outcomes) / merging.stats.weight


cdef void write_routes(
    const Merging* merging, int size, uint32_t n_codes, int32_t* routes
) noexcept nogil:
    """Replay the mergers that led to `size` groups. Absent values share a last branch."""
    cdef const Group* group
    cdef uint32_t code
    cdef int i, branch = 0
    for code in range(n_codes):
        routes[code] = size
    routes[UNKNOWN], routes[NOT_APPLICABLE] = EVERY_BRANCH, NO_BRANCH
    for i in range(merging.n_groups):
        group = &merging.groups[i]
        if group.merged_at >= size:
            routes[group.code] = routes[merging.groups[group.merged_into].code]
        else:
            routes[group.code] = branch
            branch += 1


cdef int try_mergers(
    Merging* merging, Baseline baseline, BestGrouping* best, Worker* worker
) except -1 nogil:
    """`best` starts as the test with a branch for each value."""
    cdef double gain = best.gain, split = best.split
    merge_look_alikes(merging)
    if merging.size < 2 or not may_pay(merging, gain, min(merging.size, merging.n_groups - 1)):
        return 0
    count_partitions(merging, &worker.scratch)
    if merging.size < merging.n_groups:
        split = split_of(merging, baseline.unknown)
        if merging.n_large >= 2:
            consider(merging, best, gain, split, baseline.known, True)

    cdef double rate = (1 - baseline.unknown / merging.stats.weight) / baseline.known
    cdef int pair[2]
    price_pairs(merging, &worker.scratch)
    while merging.size > 2 and may_pay(merging, gain, merging.size - 1):
        gain = leading_pair(merging, gain, rate, pair)
        if pair[0] < 0 or load_atomically(worker.queue.stop):
            break
        split += merge_pair(merging, pair[0], pair[1])
        consider(merging, best, gain, split, baseline.known, False)
    return 0


cdef int subset_split(
    const ValueCounts* histogram, Worker* worker, SplitCandidate* candidate, int32_t* routes
) except -1 nogil:
    if histogram.n_heavy == 0 or histogram.n_occupied < 2:
        return 0
    cdef const NodeStats* stats = histogram.stats
    cdef Baseline baseline = baseline_of(histogram)
    cdef double split
    cdef double gain = multiway_gain(histogram, baseline, &split)
    cdef Merging merging
    start_groups(histogram, &worker.scratch, &merging)
    cdef int n_absent = histogram.column.n_codes - 2 - merging.n_standing
    cdef BestGrouping best = BestGrouping(gain / split, gain, split, merging.size)
    try_mergers(&merging, baseline, &best, worker)
    candidate.width = best.size + (n_absent > 0)
    if candidate.width <= stats.most_branches:
        candidate.gain, candidate.split = best.gain, best.split
    if routes != NULL:
        write_routes(&merging, best.size, histogram.column.n_codes, routes)
    return 0
