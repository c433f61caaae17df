"""Sums a sorted list in blocks, and bounds each block's cuts as cut_lines.pyx explains."""

from libc.math cimport sqrt
from libc.string cimport memset

from ..core.intrinsics cimport Doubles, dispatched_void, prefetch
from ..core.memory cimport borrow
from ..core.vector_entropy cimport larger_of, lg_of_each, spread, to_doubles, x_lg_x_of_each


cdef enum:
    SHORT_LIST = 48  # entries for each class; fewer are not worth bounding
    SMALLEST_BLOCK = 6  # likewise
    MOST_CACHED = 1 << 15
    LOOK_AHEAD = 48


cdef inline Py_ssize_t block_end(
    const SortedCases* cases, const Blocks* blocks, Py_ssize_t block
) noexcept nogil:
    return min((block + 1) * blocks.size, cases.count)


cdef void sum_two_ranks(const SortedCases* cases, Mass one, const Blocks* blocks) noexcept nogil:
    cdef const Entry* entries = cases.entries
    cdef const uint8_t* ranks = cases.ranks
    cdef Py_ssize_t block, i, stop, n_second = 0
    for block in range(blocks.count):
        stop = block_end(cases, blocks, block)
        for i in range(block * blocks.size, stop):
            n_second += ranks[entries[i].index]
        blocks.sums[block + 1] = (stop - n_second) * one
        blocks.sums[blocks.stride + block + 1] = n_second * one


cdef void sum_ranks(
    const SortedCases* cases, Mass one, int n_present, Mass* counts, const Blocks* blocks
) noexcept nogil:
    cdef const Entry* entries = cases.entries
    cdef const uint8_t* ranks = cases.ranks
    cdef Py_ssize_t block, i, j
    memset(counts, 0, n_present * sizeof(Mass))
    for block in range(blocks.count):
        for i in range(block * blocks.size, block_end(cases, blocks, block)):
            counts[ranks[entries[i].index]] += one
        for j in range(n_present):
            blocks.sums[j * blocks.stride + block + 1] = counts[j]


cdef void sum_signed_masses(const SortedCases* cases, const Blocks* blocks) noexcept nogil:
    cdef const Entry* entries = cases.entries
    cdef const float* masses = cases.signed_masses
    cdef Py_ssize_t block, i
    cdef Mass mass, total = 0, lead = 0
    for block in range(blocks.count):
        for i in range(block * blocks.size, block_end(cases, blocks, block)):
            mass = <Mass>masses[entries[i].index]
            total += max(mass, -mass)
            lead += mass
        blocks.sums[block + 1] = (total + lead) >> 1
        blocks.sums[blocks.stride + block + 1] = (total - lead) >> 1


cdef void sum_cases(
    const NodeStats* stats, const SortedCases* cases, Mass* masses, const Blocks* blocks
) noexcept nogil:
    cdef Py_ssize_t block, i, j, start, stop
    for j in range(stats.n_present):
        masses[stats.classes[j]] = 0
    for block in range(blocks.count):
        start, stop = block * blocks.size, block_end(cases, blocks, block)
        if cases.count > MOST_CACHED:
            for i in range(start, min(stop, cases.count - LOOK_AHEAD)):
                prefetch(&cases.cases[cases.entries[i + LOOK_AHEAD].index])
                gather(cases, i, i + 1, masses)
                start += 1
        gather(cases, start, stop, masses)
        for j in range(stats.n_present):
            blocks.sums[j * blocks.stride + block + 1] = masses[stats.classes[j]]


cdef int sum_blocks(
    const NodeStats* stats,
    const SortedCases* cases,
    bint has_totals,
    Mass* totals,
    Arena* scratch,
    Blocks* blocks,
) except -1 nogil:
    cdef Py_ssize_t j, block, k = stats.n_present, count = cases.count
    cdef Mass one = <Mass>stats.problem.per_weight
    cdef Mass* sums
    blocks.size, blocks.count = count, 1
    if count > SHORT_LIST * k and not (has_totals and stats.cut_table != NULL):
        blocks.size = max(SMALLEST_BLOCK * k, <Py_ssize_t>(0.4 * sqrt(count)))
        blocks.count = (count + blocks.size - 1) // blocks.size
    elif has_totals:
        return 0
    blocks.stride = blocks.count + 4  # the last vector may run past the last block
    blocks.sums = <Mass*>borrow(scratch, k * blocks.stride * sizeof(Mass))
    if cases.signed_masses != NULL:
        sum_signed_masses(cases, blocks)
    elif cases.ranks == NULL:
        sum_cases(stats, cases, totals, blocks)
    elif k == 2:
        sum_two_ranks(cases, one, blocks)
    else:
        sum_ranks(cases, one, k, totals, blocks)
    for j in range(k):
        sums = blocks.sums + j * blocks.stride
        sums[0], totals[stats.classes[j]] = 0, sums[blocks.count]
        for block in range(blocks.count + 1, blocks.stride):
            sums[block] = sums[blocks.count]
    return 0


cdef inline Doubles four_at(const double* numbers) noexcept nogil:
    return (<const Doubles*>numbers)[0]


cdef dispatched_void fill_bounds(
    const NodeStats* stats, const Blocks* blocks, double* bounds, double* spare
) noexcept nogil:
    cdef Py_ssize_t j, block, at, k = stats.n_present, n_blocks = blocks.count
    cdef Py_ssize_t stride = blocks.stride + 4
    cdef double* below = spare
    cdef double* weights = below + stride
    cdef double* terms = weights + k * stride
    cdef const Mass* sums
    cdef double unit = stats.problem.unit, total = 0, class_total
    cdef Doubles weight, middle, lg_above, slope, bound
    memset(below, 0, stride * sizeof(double))
    for j in range(k):
        sums = blocks.sums + j * blocks.stride
        class_total = sums[n_blocks] * unit
        total += class_total
        for block in range(0, n_blocks + 1, 4):
            weight = to_doubles((<const Lanes*>(sums + block))[0]) * unit
            (<Doubles*>(below + block))[0] += weight
            (<Doubles*>(weights + j * stride + block))[0] = weight
            (<Doubles*>(terms + j * stride + block))[0] = (
                x_lg_x_of_each(weight) + x_lg_x_of_each(class_total - weight)
            )
        (<Doubles*>(weights + j * stride + (n_blocks // 4 + 1) * 4))[0] = spread(0)
        (<Doubles*>(terms + j * stride + (n_blocks // 4 + 1) * 4))[0] = spread(0)
    for block in range(0, n_blocks, 4):
        middle = 0.5 * (four_at(below + block) + four_at(below + block + 1))
        lg_above = lg_of_each(total - middle)
        slope = lg_of_each(middle) - lg_above
        bound = total * lg_above
        for j in range(k):
            at = j * stride + block
            bound -= larger_of(
                four_at(terms + at) - slope * four_at(weights + at),
                four_at(terms + at + 1) - slope * four_at(weights + at + 1),
            )
        (<Doubles*>(bounds + block))[0] = bound


cdef double* bound_blocks(
    const NodeStats* stats, const Blocks* blocks, Arena* scratch
) except NULL nogil:
    cdef Py_ssize_t stride = blocks.stride + 4
    cdef double* bounds = <double*>borrow(
        scratch, (2 * stats.n_present + 2) * stride * sizeof(double)
    )
    fill_bounds(stats, blocks, bounds, bounds + stride)
    return bounds
