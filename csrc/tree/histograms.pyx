"""Counts a node's cases by class and code.

Cases of one class and weight tend to be neighbours. In such a run, the attributes of few values are
counted many at a time, by comparing each row with each code.
"""

from libc.stdint cimport uint16_t, uint64_t, uint8_t
from libc.string cimport memset

from ..core.dataset cimport Code
from ..core.intrinsics cimport (
    Bytes,
    Lanes,
    dispatched_void,
    equal_bytes,
    load_word,
    prefetch,
    spread_byte,
    spread_bytes,
)
from .packed_rows cimport (
    LANES,
    MOST_COMPARED,
    CodeRange,
    Positions,
    group_codes,
    group_end,
    offset_in_row,
)
from .problem cimport Mass


cdef enum:
    LOOK_AHEAD = 16
    MOST_CACHED = 512  # cases; the parent has just read their rows
    COST_OF_A_RUN = 100  # in counts of one value
    LONGEST_RUN = 255  # a byte can count them
    WIDTH = 16  # of a vector
    VECTORS = 4  # of a row, which are copied at once


cdef inline void count_groups(
    const uint8_t* codes, const Py_ssize_t* origins, Py_ssize_t count, Mass mass, Mass* bins
) noexcept nogil:
    cdef const uint8_t* end = codes + count
    cdef Mass* group
    cdef size_t a, b, c, d
    while codes + LANES <= end:  # loads first, since a store might alias them
        group, a, b, c, d = bins + origins[0], codes[0], codes[1], codes[2], codes[3]
        group[LANES * a] += mass
        group[LANES * b + 1] += mass
        group[LANES * c + 2] += mass
        group[LANES * d + 3] += mass
        codes, origins = codes + LANES, origins + LANES
    while codes < end:
        bins[origins[0] + LANES * <size_t>codes[0]] += mass
        codes, origins = codes + 1, origins + 1


cdef inline void count_codes(
    const Code* codes, const Py_ssize_t* origins, Py_ssize_t count, Mass mass, Mass* bins
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        bins[origins[i] + codes[i]] += mass


cdef void count_singly(
    const Positions* shared,
    const Case* case,
    const Case* end,
    const Case* last,
    int start,
    int stop,
    Mass* all_bins,
    Py_ssize_t stride,
) noexcept nogil:
    """Count the cases before `end`, and fetch rows ahead for those before `last`."""
    cdef Positions positions = shared[0]
    cdef int ungrouped = min(max(start, positions.n_grouped), stop)
    cdef int wide = min(max(start, positions.n_narrow), stop)
    cdef Py_ssize_t wide_offset = offset_in_row(&positions, wide)
    cdef Py_ssize_t first_byte = offset_in_row(&positions, start)
    cdef Py_ssize_t last_byte = offset_in_row(&positions, stop) - 1
    cdef const Py_ssize_t* origins = positions.origins
    cdef const uint8_t* row
    cdef Mass* bins
    cdef Mass mass
    while case < end:
        if case < last:
            row = positions.packed + case[LOOK_AHEAD].row * positions.row_size
            prefetch(row + first_byte)
            prefetch(row + last_byte)
        row = positions.packed + case.row * positions.row_size
        bins, mass = all_bins + case.label * stride, case.mass
        count_groups(row + start, origins + start, ungrouped - start, mass, bins)
        count_codes(row + ungrouped, origins + ungrouped, wide - ungrouped, mass, bins)
        count_codes(<uint16_t*>(row + wide_offset), origins + wide, stop - wide, mass, bins)
        case += 1


cdef inline void count_four_codes(
    const Bytes* rows, Py_ssize_t count, int code, Bytes* tallies
) noexcept nogil:
    cdef Bytes a = spread_byte(0), b = a, c = a, d = a
    cdef Py_ssize_t i
    for i in range(count):
        a -= equal_bytes(rows[VECTORS * i], spread_byte(code))
        b -= equal_bytes(rows[VECTORS * i], spread_byte(code + 1))
        c -= equal_bytes(rows[VECTORS * i], spread_byte(code + 2))
        d -= equal_bytes(rows[VECTORS * i], spread_byte(code + 3))
    tallies[code], tallies[code + 1], tallies[code + 2], tallies[code + 3] = a, b, c, d


cdef inline void count_vectors(
    const Positions* positions,
    const Bytes* rows,
    Py_ssize_t count,
    size_t mass,
    int start,
    int stop,
    Mass* bins,
) noexcept nogil:
    """Each case's codes from position `start` on are in one of every VECTORS `rows`."""
    cdef Bytes tallies[MOST_COMPARED + 4]
    cdef CodeRange codes
    cdef Lanes* group_bins
    cdef const uint8_t* counts
    cdef Py_ssize_t code, lowest = MOST_COMPARED
    cdef int group = start
    cdef uint64_t word, in_use
    while group < stop:
        codes = group_codes(positions, group)
        lowest, group = min(lowest, <Py_ssize_t>codes.start), group + LANES
    for code in range(lowest, codes.stop, 4):
        count_four_codes(rows, count, code, tallies)
    group = start
    while group < stop:
        codes, group_bins = group_codes(positions, group), <Lanes*>(bins + positions.origins[group])
        in_use = (1ULL << 8 * (group_end(positions, group) - group)) - 1
        counts = <uint8_t*>tallies + group - start
        for code in range(codes.start, codes.stop):
            word = load_word(counts + code * WIDTH) & in_use
            group_bins[code] += spread_bytes(word) * mass
        group += LANES


cdef inline void copy_lanes(Bytes* target, const uint8_t* source) noexcept nogil:
    """Fewer stores than memcpy's let the processor wait for more rows at once."""
    (<Lanes*>target)[0] = (<const Lanes*>source)[0]


cdef dispatched_void count_run(
    const Positions* positions,
    const Case* cases,
    Py_ssize_t count,
    int start,
    int stop,
    Mass* bins,
) noexcept nogil:
    """Rows are first copied together, since they are read several times, and lie on many pages."""
    cdef Bytes rows[VECTORS * LONGEST_RUN]
    cdef const uint8_t* packed
    cdef const uint8_t* row
    cdef size_t row_size = positions.row_size
    cdef Py_ssize_t i
    cdef int vector, end
    while start < stop:
        packed = positions.packed + start
        if stop - start > VECTORS * WIDTH // 2:
            for i in range(count):
                row = packed + cases[i].row * row_size
                copy_lanes(&rows[VECTORS * i], row)
                copy_lanes(&rows[VECTORS * i + 2], row + 2 * WIDTH)
        else:
            for i in range(count):
                copy_lanes(&rows[VECTORS * i], packed + cases[i].row * row_size)
        for vector in range(min(<int>VECTORS, (stop - start + WIDTH - 1) // WIDTH)):
            end = min(start + WIDTH, stop)
            count_vectors(positions, rows + vector, count, cases.mass, start, end, bins)
            start = end


cdef void clear_bins(
    const NodeStats* stats, const NodeBuffers* buffers, int start, int stop
) noexcept nogil:
    cdef const Py_ssize_t* first_bins = stats.problem.positions.first_bins
    cdef size_t size = (first_bins[stop] - first_bins[start]) * sizeof(Mass)
    cdef Py_ssize_t label
    for label in stats.classes[:stats.n_present]:
        memset(buffers.bins + label * buffers.bin_stride + first_bins[start], 0, size)


cdef void count_cases(
    const NodeStats* stats,
    const Case* case,
    Py_ssize_t count,
    const NodeBuffers* buffers,
    int start,
    int stop,
) noexcept nogil:
    cdef const Positions* positions = &stats.problem.positions
    cdef Mass* bins = buffers.bins
    cdef Py_ssize_t stride = buffers.bin_stride
    cdef int compared = min(stop, positions.n_compared)
    cdef const Case* end = case + count
    cdef const Case* last = end - LOOK_AHEAD if count > MOST_CACHED else case
    cdef const Case* uncounted = case
    cdef const Case* run
    cdef const Case* limit
    while case < end and start < compared:
        run, limit = case, case + min(end - case, <Py_ssize_t>LONGEST_RUN)
        while case < limit and case.mass == run.mass and case.label == run.label:
            case += 1
        if case - run > 4 and (case - run) * (compared - start - 4) > COST_OF_A_RUN:
            count_singly(positions, uncounted, run, last, start, stop, bins, stride)
            count_run(positions, run, case - run, start, compared, bins + run.label * stride)
            if compared < stop:
                count_singly(positions, run, case, last, compared, stop, bins, stride)
            uncounted = case
    count_singly(positions, uncounted, end, last, start, stop, bins, stride)


cdef void fill_bins(
    const NodeStats* stats, const NodeBuffers* buffers, int start, int stop
) noexcept nogil:
    if start < stop and not buffers.has_counts:
        clear_bins(stats, buffers, start, stop)
        count_cases(stats, buffers.cases, buffers.count, buffers, start, stop)
    elif start < stop and buffers.n_departed:
        count_cases(stats, buffers.departed, buffers.n_departed, buffers, start, stop)
