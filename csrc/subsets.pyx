"""Tests on groups of values (-s).

Every value starts as its own group. Groups with the same class proportions are merged, then
repeatedly the pair whose merger loses least gain. Each partition on the way is scored by gain
ratio, after paying for the choice among all partitions of that size.
"""

from libc.math cimport INFINITY, fabs, isinf
from libc.stdint cimport uint32_t

from .discrete cimport Baseline, baseline_of, multiway_gain
from .entropy cimport Information, add_part, bits_in, quick_lg
from .intrinsics cimport peek
from .memory cimport Arena, borrow
from .nodes cimport EVERY_BRANCH, NO_BRANCH
from .problem cimport Mass, Site, weight_of
from .table cimport NOT_APPLICABLE, UNKNOWN


cdef double TOLERANCE = 1e-4

cdef struct Group:
    Mass* masses  # by position in site.classes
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
    const Site* site
    Group* groups
    int n_groups
    int* standing  # the groups that can still merge, in order
    int n_standing
    int size  # branches, which may also include N/A
    int n_large
    double* partitions  # Stirling numbers: ways to make each size from n_groups

cdef struct Incumbent:
    double score
    double gain
    double split
    int size


cdef inline bint is_large(const Site* site, Mass total) noexcept nogil:
    return weight_of(site.problem, total) >= site.problem.policy.min_cases - TOLERANCE


cdef inline double joint_bits(const Site* site, const Group* a, const Group* b) noexcept nogil:
    cdef Information information = Information(0, 0)
    cdef int j
    for j in range(site.n_present):
        add_part(&information, weight_of(site.problem, a.masses[j] + (b.masses[j] if b else 0)))
    return bits_in(information)


cdef int start_groups(const Spread* spread, Arena* scratch, Merging* merging) except -1 nogil:
    cdef const Site* site = spread.site
    cdef Py_ssize_t room = spread.n_occupied + 1
    cdef Mass* masses = <Mass*>borrow(scratch, room * site.n_present * sizeof(Mass))
    cdef Group* group
    cdef uint32_t code
    cdef int i, j
    merging.site = site
    merging.groups = <Group*>borrow(scratch, room * sizeof(Group))
    merging.standing = <int*>borrow(scratch, room * sizeof(int))
    merging.n_groups = merging.n_standing = 0
    merging.n_large = spread.n_heavy
    for i in range(-1 if spread.column.has_not_applicable else 0, spread.n_occupied):
        code = <uint32_t>NOT_APPLICABLE if i < 0 else spread.occupied[i]
        if i >= 0:
            if code == NOT_APPLICABLE or weight_of(site.problem, spread.totals[code]) <= TOLERANCE:
                continue
            merging.standing[merging.n_standing] = merging.n_groups
            merging.n_standing += 1
        group = &merging.groups[merging.n_groups]
        group.masses = masses + merging.n_groups * site.n_present
        for j in range(site.n_present):
            group.masses[j] = spread.bins[site.classes[j] * spread.stride + code]
        group.total, group.code, group.merged_at = spread.totals[code], code, 0
        group.large = is_large(site, group.total)
        merging.n_groups += 1
    merging.size = merging.n_groups
    return 0


cdef void merge(Merging* merging, int first, int second) noexcept nogil:
    """Merge two standing groups. The caller takes the second off the standing list."""
    cdef Group* a = &merging.groups[first]
    cdef Group* b = &merging.groups[second]
    cdef int j
    for j in range(merging.site.n_present):
        a.masses[j] += b.masses[j]
    a.total += b.total
    merging.n_large += is_large(merging.site, a.total) - a.large - b.large
    a.large = is_large(merging.site, a.total)
    merging.size -= 1
    b.merged_into, b.merged_at = first, merging.size


cdef bint look_alike(const Site* site, const Group* a, const Group* b) noexcept nogil:
    cdef int j
    for j in range(site.n_present):
        if fabs(<double>a.masses[j] / a.total - <double>b.masses[j] / b.total) > 0.001:
            return False
    return True


cdef void merge_look_alikes(Merging* merging) noexcept nogil:
    cdef int* standing = merging.standing
    cdef int i = 0, j, kept
    while i < merging.n_standing:
        kept = i + 1
        for j in range(i + 1, merging.n_standing):
            if look_alike(merging.site, &merging.groups[standing[i]], &merging.groups[standing[j]]):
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
    Incumbent* best,
    double gain,
    double split,
    float known,
    bint look_alikes,
) noexcept nogil:
    cdef double penalty = quick_lg(merging.partitions[merging.size])
    if isinf(merging.partitions[merging.size]):
        penalty = (merging.n_groups - merging.size + look_alikes) * quick_lg(merging.size)
    cdef double score = (gain - penalty / merging.site.weight) / split
    if score >= best.score:
        best[0] = Incumbent(score, gain - penalty / known, split, merging.size)


cdef inline void price_pair(const Site* site, Group* a, const Group* b) noexcept nogil:
    cdef double loss = joint_bits(site, a, b) - (a.bits + b.bits)
    a.losses[b.rival - a.rival - 1] = loss
    a.least_loss = min(a.least_loss, loss)


cdef int price_pairs(Merging* merging, Arena* scratch) except -1 nogil:
    cdef Py_ssize_t i, j, n = merging.n_standing
    cdef double* losses = <double*>borrow(scratch, n * n // 2 * sizeof(double))
    cdef Group* group
    for i in range(n - 1, -1, -1):
        group = &merging.groups[merging.standing[i]]
        group.bits = joint_bits(merging.site, group, NULL)
        group.rival, group.losses, group.least_loss = i, losses, INFINITY
        losses += n - i - 1
        for j in range(i + 1, n):
            price_pair(merging.site, group, &merging.groups[merging.standing[j]])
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
    cdef const Site* site = merging.site
    cdef Group* a = &merging.groups[merging.standing[first]]
    cdef Group* b = &merging.groups[merging.standing[second]]
    cdef double x = weight_of(site.problem, a.total), y = weight_of(site.problem, b.total)
    cdef float both = x + y
    cdef int i
    merge(merging, merging.standing[first], merging.standing[second])
    merging.n_standing -= 1
    for i in range(second, merging.n_standing):
        merging.standing[i] = merging.standing[i + 1]
    a.bits = joint_bits(site, a, NULL)
    for i in range(first):
        price_pair(site, &merging.groups[merging.standing[i]], a)
    for i in range(first + 1, merging.n_standing):
        price_pair(site, a, &merging.groups[merging.standing[i]])
    return (
        x * quick_lg(x / site.weight)
        + y * quick_lg(y / site.weight)
        - both * quick_lg(both / site.weight)
    ) / site.weight


cdef double split_of(const Merging* merging, double unknown) noexcept nogil:
    cdef Information outcomes = Information(0, 0)
    cdef int i
    add_part(&outcomes, unknown)
    for i in range(merging.n_groups):
        if not merging.groups[i].merged_at:
            add_part(&outcomes, weight_of(merging.site.problem, merging.groups[i].total))
    return bits_in(outcomes) / merging.site.weight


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


cdef int offer_subsets(
    const Spread* spread, Hand* hand, Offer* offer, int32_t* routes
) except -1 nogil:
    if spread.n_heavy == 0 or spread.n_occupied < 2:
        return 0
    cdef const Site* site = spread.site
    cdef Baseline baseline = baseline_of(spread)
    cdef double split
    cdef double gain = multiway_gain(spread, baseline, &split)
    cdef Merging merging
    start_groups(spread, &hand.scratch, &merging)
    cdef int n_absent = spread.column.n_codes - 2 - merging.n_standing
    cdef Incumbent best = Incumbent(gain / split, gain, split, merging.size)

    merge_look_alikes(&merging)
    count_partitions(&merging, &hand.scratch)
    if merging.size < merging.n_groups:
        split = split_of(&merging, baseline.unknown)
        if merging.size >= 2 and merging.n_large >= 2:
            consider(&merging, &best, gain, split, baseline.known, True)

    cdef double rate = (1 - baseline.unknown / site.weight) / baseline.known
    cdef int pair[2]
    price_pairs(&merging, &hand.scratch)
    while merging.size > 2 and not peek(hand.board.stop):
        gain = leading_pair(&merging, gain, rate, pair)
        if pair[0] < 0:
            break
        split += merge_pair(&merging, pair[0], pair[1])
        consider(&merging, &best, gain, split, baseline.known, False)

    offer.width = best.size + (n_absent > 0)
    if offer.width <= site.most_branches:
        offer.gain, offer.split = best.gain, best.split
    if routes != NULL:
        write_routes(&merging, best.size, spread.column.n_codes, routes)
    return 0
