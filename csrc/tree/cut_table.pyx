"""Ranks the cuts of a small node of whole cases by adding up tabulated whole numbers.

With f as in cut_lines.pyx, a node's table has f(l, t) for each cut, and then for each class how
one more of its cases changes f(l_c, t_c). One table serves all the node's attributes.
"""

from libc.math cimport rint
from libc.stdint cimport INT64_MAX, uint16_t, uint32_t, uint64_t, uint8_t

from ..core.entropy cimport x_lg_x
from ..core.memory cimport borrow
from ..core.sorting cimport Entry
from .node_buffers cimport MOST_RANKED
from .problem cimport weight_of


cdef enum:
    MOST_CASES = 2048  # a power of two: the low bits of a sum hold its cut's position

cdef double ONE_BIT = 2.0 ** 30 * MOST_CASES
cdef int64_t CLEAR_LEAD = <int64_t>(1e-5 * ONE_BIT)
cdef int64_t terms[MOST_CASES + 1]  # n lg n


cdef void tabulate_terms() noexcept nogil:
    cdef int n
    for n in range(MOST_CASES + 1):
        terms[n] = <int64_t>rint(x_lg_x(n) * (ONE_BIT / MOST_CASES)) * MOST_CASES


cdef inline Py_ssize_t class_size(const NodeStats* stats, int label) noexcept nogil:
    return <Py_ssize_t>weight_of(stats.problem, stats.masses[label])


cdef int tabulate_cuts(NodeStats* stats, Py_ssize_t count, Arena* scratch) except -1 nogil:
    if count > MOST_CASES:
        return 0
    cdef int64_t* cut_table = <int64_t*>borrow(scratch, 2 * count * sizeof(int64_t))
    cdef Py_ssize_t i, size
    cdef int label
    stats.cut_table = cut_table
    for i in range(count):
        cut_table[i] = terms[i + 1] + terms[count - 1 - i] - terms[count] + i
    cut_table += count
    for label in stats.classes[:stats.n_present]:
        size = class_size(stats, label)
        for i in range(size):
            cut_table[i] = terms[i + 1] - terms[i] + terms[size - 1 - i] - terms[size - i]
        cut_table += size
    return 0


cdef inline void rank_each(
    const NodeStats* stats,
    const SortedCases* cases,
    Py_ssize_t first,
    Py_ssize_t last,
    bint has_few_classes,
    CutRanking* ranking,
) noexcept nogil:
    """Each class has a place in the table. Four fit in one register, which is quicker."""
    cdef uint32_t places[MOST_RANKED]
    cdef uint64_t few_places = 0
    cdef const int64_t* table = stats.cut_table
    cdef const Entry* entries = cases.entries
    cdef const uint8_t* ranks = cases.ranks
    cdef int64_t of_classes = 0, bits, lowest = INT64_MAX, runner_up = INT64_MAX
    cdef Py_ssize_t i, place = cases.count
    cdef size_t rank
    for i in range(stats.n_present):
        places[i] = place
        few_places |= <uint64_t>place << 16 * (i & 3)
        place += class_size(stats, stats.classes[i])
    for i in range(last + 1):
        rank = ranks[entries[i].index]
        if has_few_classes:
            place = <uint16_t>(few_places >> 16 * rank)
            few_places += 1ULL << 16 * rank
        else:
            place = places[rank]
            places[rank] = place + 1
        of_classes += table[place]
        if i >= first:
            bits = table[i] - of_classes
            bits += <int64_t>(entries[i].key == entries[i + 1].key) << 61
            runner_up = min(runner_up, max(bits, lowest))
            lowest = min(lowest, bits)
    ranking[0] = CutRanking(lowest & (MOST_CASES - 1), runner_up > lowest + CLEAR_LEAD)


cdef dispatched_void rank_cuts(
    const NodeStats* stats,
    const SortedCases* cases,
    Py_ssize_t first,
    Py_ssize_t last,
    CutRanking* ranking,
) noexcept nogil:
    if stats.n_present <= 4:
        rank_each(stats, cases, first, last, True, ranking)
    else:
        rank_each(stats, cases, first, last, False, ranking)


tabulate_terms()
