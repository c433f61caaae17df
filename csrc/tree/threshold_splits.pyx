"""Threshold tests (Quinlan, Improved use of continuous attributes in C4.5, JAIR 4, 1996)."""

from ..core.dataset cimport FIRST_VALUE, NOT_APPLICABLE, UNKNOWN, value_of
from ..core.entropy cimport Information, add_part, bits_in, quick_lg
from ..core.intrinsics cimport prefetch
from ..core.memory cimport borrow
from ..core.sorting cimport Entry
from .cut_blocks cimport Blocks, SortedCases, gather, sum_blocks
from .cut_costs cimport CutRange, count_gaps, gaps_to_cancel, threshold_choices
from .cut_search cimport Cut, best_cut
from .node_buffers cimport length_of, list_at
from .problem cimport Case, Problem, mass_reaching, weight_of
from .running_sums cimport masses_up_to, running_sums, suits_running_sums


cdef CutRange admissible_cuts(
    const SortedCases* listed, Mass least_below, Mass least_above, Mass* above_last
) noexcept nogil:
    cdef const Entry* entries = listed.entries
    cdef const Case* cases = listed.cases
    cdef Py_ssize_t first = 0, last = listed.count - 2
    cdef Mass below = cases[entries[0].index].mass, above = cases[entries[last + 1].index].mass
    while first <= last and below < least_below:
        first += 1
        below += cases[entries[first].index].mass
    while first <= last and above < least_above:
        above += cases[entries[last].index].mass
        last -= 1
    above_last[0] = above
    return CutRange(first, last)


cdef Cut cut_of_one_class(
    const SortedCases* listed,
    CutRange cuts,
    Mass above,
    Mass total,
    Mass least_above,
    Mass heaviest,
) noexcept nogil:
    """Where only N/A tells classes apart, every cut is as good. This is the one C5.0 takes."""
    cdef const Entry* entries = listed.entries
    cdef const Case* cases = listed.cases
    cdef Py_ssize_t position = cuts.last, count = listed.count
    while entries[position].key == entries[position + 1].key:
        above += cases[entries[position].index].mass
        position -= 1
    cdef Mass next_case = 0  # the heaviest of those that tie, so that their order does not matter
    cdef Py_ssize_t i = position + 1
    while i < count and entries[i].key == entries[position + 1].key:
        next_case = min(max(next_case, cases[entries[i].index].mass), heaviest)
        i += 1
    if count_gaps(entries, cuts, 2) > 1 and above - next_case < least_above:
        while True:
            above += cases[entries[position].index].mass
            position -= 1
            if entries[position].key != entries[position + 1].key:
                break
    return Cut(position, total - above, 0)


cdef inline double split_term(double part, double whole) noexcept nogil:
    return -part * quick_lg(part / whole) / whole


cdef void finish_cut(const NodeStats* stats, PendingCut* pending) noexcept nogil:
    cdef const Problem* problem = stats.problem
    if pending.column == NULL:
        return
    cdef double split = 0, choices = threshold_choices(
        value_of(pending.column, pending.least),
        value_of(pending.column, pending.below),
        value_of(pending.column, pending.above),
        value_of(pending.column, pending.most),
    )
    cdef double weight = weight_of(problem, pending.parts[1] + pending.parts[2] + pending.parts[3])
    cdef Mass part
    weight += weight_of(problem, pending.parts[0])
    if problem.policy.release_8 or not choices < pending.n_gaps:
        choices = pending.n_gaps
    cdef double gain = pending.gain - quick_lg(choices) / weight
    if gain > 0:
        for part in pending.parts[:4]:
            split += split_term(weight_of(problem, part), weight)
        pending.candidate[0] = SplitCandidate(gain, split, 3, pending.below, pending.above)
    pending.column = NULL


cdef int threshold_split(
    const NodeStats* stats,
    const NativeColumn* column,
    SortedCases listed,
    const Mass* totals,
    Mass heaviest_case,
    Arena* scratch,
    SplitCandidate* candidate,
    PendingCut* pending,
) except -1 nogil:
    """The list has the cases whose value is known. Their `totals` by class may be NULL."""
    cdef const Problem* problem = stats.problem
    cdef Mass* numeric = <Mass*>borrow(scratch, 2 * problem.n_classes * sizeof(Mass))
    cdef Mass* not_applicable = numeric + problem.n_classes
    cdef Mass node_mass = 0, known_mass = 0, numeric_mass = 0
    cdef int label, numeric_classes = 0
    for label in stats.classes[:stats.n_present]:
        not_applicable[label] = 0
    while listed.count > 0 and listed.entries.key == NOT_APPLICABLE:
        gather(&listed, 0, 1, not_applicable)
        listed.entries += 1
        listed.count -= 1
    cdef const Entry* entries = listed.entries
    cdef Py_ssize_t count = listed.count
    if count < 2 or entries[0].key == entries[count - 1].key:
        return 0
    for label in stats.classes[:0 if totals == NULL else stats.n_present]:
        numeric[label] = totals[label] - not_applicable[label]
    cdef Blocks blocks
    prefetch(&column.values[entries[0].key - FIRST_VALUE])
    prefetch(&column.values[entries[count - 1].key - FIRST_VALUE])
    if suits_running_sums(stats, count) and (stats.cut_table == NULL or totals == NULL):
        listed.running_sums = running_sums(stats, &listed, scratch)
        masses_up_to(stats, &listed, count - 1, numeric)
    else:
        sum_blocks(stats, &listed, totals != NULL, numeric, scratch, &blocks)
    for label in stats.classes[:stats.n_present]:
        node_mass += stats.masses[label]
        known_mass += numeric[label] + not_applicable[label]
        numeric_mass += numeric[label]
        numeric_classes += numeric[label] > 0
    cdef Mass unknown_mass = node_mass - known_mass
    if weight_of(problem, numeric_mass) < 2 * problem.policy.min_cases:
        return 0

    cdef double known_weight = weight_of(problem, known_mass)
    cdef double least = max(
        problem.policy.min_cases, min(25.0, 0.1 * known_weight / problem.n_classes)
    )
    cdef Mass above_last, least_above = mass_reaching(problem, least)
    cdef CutRange cuts = admissible_cuts(
        &listed, mass_reaching(problem, least - 1e-5), least_above, &above_last
    )
    if cuts.first > cuts.last or entries[cuts.first].key == entries[cuts.last + 1].key:
        return 0
    # Cases that are N/A add to the gain, which may then pay for any cut.
    cdef const NativeColumn* costed = column if known_mass == numeric_mass else NULL
    cdef Cut cut
    if numeric_classes == 1:
        cut = cut_of_one_class(&listed, cuts, above_last, numeric_mass, least_above, heaviest_case)
    elif not best_cut(stats, costed, &listed, &blocks, numeric, cuts, scratch, &cut):
        return 0

    cdef double entropy = stats.entropy, bits = cut.bits
    cdef Information of_known = Information(0, 0), of_not_applicable = Information(0, 0)
    if unknown_mass:
        for label in stats.classes[:stats.n_present]:
            add_part(&of_known, weight_of(problem, numeric[label] + not_applicable[label]))
        entropy = bits_in(of_known) / known_weight
    if known_mass > numeric_mass:
        for label in stats.classes[:stats.n_present]:
            add_part(&of_not_applicable, weight_of(problem, not_applicable[label]))
        bits += bits_in(of_not_applicable)
    cdef double unknown = weight_of(problem, unknown_mass), weight = known_weight + unknown
    finish_cut(stats, pending)
    pending.column, pending.candidate = column, candidate
    pending.gain = (1 - unknown / weight) * (entropy - bits / known_weight)
    pending.n_gaps = count_gaps(entries, cuts, gaps_to_cancel(pending.gain * weight))
    pending.least, pending.most = entries[0].key, entries[count - 1].key
    pending.below, pending.above = entries[cut.position].key, entries[cut.position + 1].key
    pending.parts[0], pending.parts[1] = unknown_mass, known_mass - numeric_mass
    pending.parts[2], pending.parts[3] = cut.below, numeric_mass - cut.below
    prefetch(&column.values[pending.below - FIRST_VALUE])
    prefetch(&column.values[pending.above - FIRST_VALUE])
    return 0


cdef int threshold_from_list(
    const NodeStats* stats,
    const NativeColumn* column,
    const NodeBuffers* buffers,
    int position,
    Arena* scratch,
    SplitCandidate* candidate,
    PendingCut* pending,
) except -1 nogil:
    cdef const Entry* entries = list_at(stats.problem, buffers, position)
    cdef SortedCases listed = SortedCases(
        entries, length_of(entries), buffers.cases, buffers.ranks, buffers.signed_masses, NULL
    )
    cdef const Mass* totals = stats.masses if listed.count == buffers.count else NULL
    cdef Mass no_limit = mass_reaching(stats.problem, stats.weight)
    return threshold_split(stats, column, listed, totals, no_limit, scratch, candidate, pending)


cdef int threshold_from_bins(
    const NodeStats* stats,
    const NativeColumn* column,
    const Mass* bins,
    Py_ssize_t stride,
    Arena* scratch,
    SplitCandidate* candidate,
    PendingCut* pending,
) except -1 nogil:
    """Each occupied bin stands in for its cases, as one heavy case of a sorted list."""
    cdef Py_ssize_t room = <Py_ssize_t>column.n_codes * stats.n_present + 1
    cdef Entry* entries = <Entry*>borrow(scratch, room * sizeof(Entry))
    cdef Case* cells = <Case*>borrow(scratch, room * sizeof(Case))
    cdef uint32_t code, count = 0
    cdef int j, label
    cdef Mass mass
    for code in range(NOT_APPLICABLE, column.n_codes):
        for j in range(stats.n_present):
            label = stats.classes[j]
            mass = bins[label * stride + code]
            entries[count] = Entry(code, count)
            cells[count] = Case(mass, 0, label, 1)
            count += mass != 0
    cdef Mass* totals = <Mass*>borrow(scratch, stats.problem.n_classes * sizeof(Mass))
    for label in stats.classes[:stats.n_present]:
        totals[label] = stats.masses[label] - bins[label * stride + UNKNOWN]
    cdef SortedCases listed = SortedCases(entries, count, cells, NULL, NULL, NULL)
    cdef Mass one_case = mass_reaching(stats.problem, 1)
    return threshold_split(stats, column, listed, totals, one_case, scratch, candidate, pending)


cdef uint32_t midpoint_code(
    const NativeColumn* column, uint32_t below, uint32_t above
) noexcept nogil:
    """The highest code at or below the midpoint, in single precision if that tells them apart."""
    cdef double low = value_of(column, below), high = value_of(column, above), value
    cdef bint single = <float>low != <float>high
    cdef double midpoint = low + 0.5 * (high - low)
    cdef uint32_t code
    if single:
        low, high = <float>low, <float>high
        midpoint = <float>(0.5 * (<float>low + <float>high))
    if not low <= midpoint < high:
        midpoint = low
    while above - below > 1:
        code = below + (above - below) // 2
        value = <float>value_of(column, code) if single else value_of(column, code)
        if value <= midpoint:
            below = code
        else:
            above = code
    return below
