"""Ranks the cuts of a small node of whole cases by adding up tabulated whole numbers.

With f as in cut_search.pyx, a node's table has f(l, t) for each cut, and then for each class how
one more of its cases changes f(l_c, t_c). One table serves all the node's attributes.
"""

from libc.math cimport rint
from libc.stdint cimport INT64_MAX

from ..core.entropy cimport x_lg_x
from ..core.memory cimport borrow
from .problem cimport weight_of


cdef enum:
    MOST_CASES = 2048  # a power of two: the low bits of a sum hold its cut's position

cdef double ONE_BIT = 2.0 ** 30 * MOST_CASES
cdef int64_t NOT_A_CUT = 1LL << 61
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


cdef int rank_cuts(
    const NodeStats* stats,
    const Entry* entries,
    const Case* cases,
    Py_ssize_t first,
    Py_ssize_t last,
    Arena* scratch,
    CutRanking* ranking,
) except -1 nogil:
    cdef const int64_t** next_terms = <const int64_t**>borrow(
        scratch, stats.problem.n_classes * sizeof(int64_t*)
    )
    cdef const int64_t* by_cut = stats.cut_table
    cdef const int64_t* term = by_cut + <Py_ssize_t>stats.weight
    cdef int64_t of_classes = 0, bits, lowest = INT64_MAX, runner_up = INT64_MAX
    cdef int64_t not_a_cut = NOT_A_CUT
    cdef Py_ssize_t i, label
    for label in stats.classes[:stats.n_present]:
        next_terms[label] = term
        term += class_size(stats, label)
    for i in range(last + 1):
        label = cases[entries[i].index].label
        term = next_terms[label]
        next_terms[label] = term + 1
        of_classes += term[0]
        if i >= first:
            bits = by_cut[i] - of_classes
            bits += not_a_cut & -<int64_t>(entries[i].key == entries[i + 1].key)
            runner_up = min(runner_up, max(bits, lowest))
            lowest = min(lowest, bits)
    ranking[0] = CutRanking(lowest & (MOST_CASES - 1), runner_up / ONE_BIT)
    return 0


tabulate_terms()
