"""Counts a node's cases by class and code.

Cases of one class and weight tend to be neighbours. In such a run, the attributes of few values are
counted sixteen at a time, by comparing each row with each code.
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
from .problem cimport Case, Mass


cdef enum:
    LOOK_AHEAD = 32
    COST_OF_A_RUN = 100  # in counts of one value
    LONGEST_RUN = 255  # a byte can count them
    WIDTH = 16


cdef inline void count_codes(
    const Code* codes, const Py_ssize_t* origins, int step, Py_ssize_t count, Mass mass, Mass* bins
) noexcept nogil:
    cdef Py_ssize_t i = 0, a, b, c, d
    while i + 4 <= count:  # loads first, since a store might alias them
        a, b = origins[i] + step * codes[i], origins[i + 1] + step * codes[i + 1]
        c, d = origins[i + 2] + step * codes[i + 2], origins[i + 3] + step * codes[i + 3]
        bins[a] += mass
        bins[b] += mass
        bins[c] += mass
        bins[d] += mass
        i += 4
    for i in range(i, count):
        bins[origins[i] + step * codes[i]] += mass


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
    """Count the cases before `end`, and fetch rows ahead as far as `last`."""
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
        row = positions.packed + min(case + LOOK_AHEAD, last).row * positions.row_size
        prefetch(row + first_byte)
        prefetch(row + last_byte)
        row = positions.packed + case.row * positions.row_size
        bins, mass = all_bins + case.label * stride, case.mass
        count_codes(row + start, origins + start, LANES, ungrouped - start, mass, bins)
        count_codes(row + ungrouped, origins + ungrouped, 1, wide - ungrouped, mass, bins)
        count_codes(<uint16_t*>(row + wide_offset), origins + wide, 1, stop - wide, mass, bins)
        case += 1


cdef inline void count_four_codes(
    const uint8_t** rows, Py_ssize_t count, Py_ssize_t offset, int code, Bytes* tallies
) noexcept nogil:
    cdef Bytes row, a = spread_byte(0), b = a, c = a, d = a
    cdef Py_ssize_t i
    for i in range(count):
        row = (<const Bytes*>(rows[i] + offset))[0]
        a -= equal_bytes(row, spread_byte(code))
        b -= equal_bytes(row, spread_byte(code + 1))
        c -= equal_bytes(row, spread_byte(code + 2))
        d -= equal_bytes(row, spread_byte(code + 3))
    tallies[code], tallies[code + 1], tallies[code + 2], tallies[code + 3] = a, b, c, d


cdef dispatched_void count_run(
    const Positions* positions,
    const Case* cases,
    Py_ssize_t count,
    const Case* last,
    int start,
    int stop,
    Mass* bins,
) noexcept nogil:
    cdef const uint8_t* rows[LONGEST_RUN]
    cdef Bytes tallies[MOST_COMPARED + 4]
    cdef CodeRange codes
    cdef Lanes* group_bins
    cdef Lanes counts
    cdef Py_ssize_t i, code, lowest
    cdef int group, end
    cdef const uint8_t* packed = positions.packed
    cdef const uint8_t* ahead
    cdef size_t mass = cases.mass, row_size = positions.row_size
    cdef uint64_t in_use
    for i in range(count):
        rows[i] = packed + cases[i].row * row_size
        ahead = packed + min(cases + i + LOOK_AHEAD, last).row * row_size
        prefetch(ahead + start)
        prefetch(ahead + row_size - 1)
    while start < stop:
        end, lowest = min(start + WIDTH, stop), MOST_COMPARED
        for group in range(start, end, 4):
            codes = group_codes(positions, group)
            lowest = min(lowest, <Py_ssize_t>codes.start)
        for code in range(lowest, codes.stop, 4):
            count_four_codes(rows, count, start, code, tallies)
        for group in range(start, end, 4):
            codes = group_codes(positions, group)
            group_bins = <Lanes*>(bins + positions.origins[group])
            in_use = (1ULL << 8 * (group_end(positions, group) - group)) - 1
            for code in range(codes.start, codes.stop):
                counts = spread_bytes(load_word(<uint8_t*>&tallies[code] + group - start) & in_use)
                group_bins[code] += counts * mass
        start = end


cdef void fill_bins(
    const NodeStats* stats, NodeBuffers* buffers, int start, int stop
) noexcept nogil:
    cdef const Positions* positions = &stats.problem.positions
    cdef const Case* case = buffers.departed
    cdef Mass* bins = buffers.bins
    cdef Py_ssize_t i, count = buffers.n_departed, stride = buffers.bin_stride
    cdef Py_ssize_t first_bin = positions.first_bins[start]
    cdef size_t size = (positions.first_bins[stop] - first_bin) * sizeof(Mass)
    cdef int compared = min(stop, positions.n_compared)
    if start == stop:
        return
    if case == NULL:
        case, count = buffers.cases, buffers.count
        for i in range(stats.n_present):
            memset(bins + stats.classes[i] * stride + first_bin, 0, size)
    cdef const Case* end = case + count
    cdef const Case* uncounted = case
    cdef const Case* run
    cdef const Case* limit
    while case < end and start < compared:
        run, limit = case, case + min(end - case, <Py_ssize_t>LONGEST_RUN)
        while case < limit and case.mass == run.mass and case.label == run.label:
            case += 1
        if case - run > 4 and (case - run) * (compared - start - 4) > COST_OF_A_RUN:
            count_singly(positions, uncounted, run, end - 1, start, stop, bins, stride)
            count_run(
                positions, run, case - run, end - 1, start, compared, bins + run.label * stride
            )
            if compared < stop:
                count_singly(positions, run, case, end - 1, compared, stop, bins, stride)
            uncounted = case
    count_singly(positions, uncounted, end, end - 1, start, stop, bins, stride)
