"""The steps of the search for a small tree: growing below a leaf, and refitting the tests.

A draft is three arrays by node: the column tested, the bins that go left, and the first child.
Parents come before their children.
"""

cimport cython

import numpy as np

from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t

from ..core.intrinsics cimport Quad, make_quad
from .best_splits cimport HEAVIER, Search, improve_split
from .bins cimport BinSet, Split, has_bin
from .grower cimport Grower
from .histograms cimport BinnedCases, Cases, fill_histograms
from .statistics cimport Criterion, copy, dot, spread, sum_cases, weight_of


cdef struct Draft:
    int32_t* columns
    BinSet* bin_sets
    const int32_t* children


cdef Draft draft_of(draft) except *:
    cdef int32_t[::1] columns = draft.columns, children = draft.children
    cdef uint64_t[:, ::1] bin_sets = draft.bin_sets
    return Draft(&columns[0], <BinSet*>&bin_sets[0, 0], &children[0])


@cython.final
cdef class TreeSearch:
    cdef BinnedCases table
    cdef const float[:, ::1] statistics
    cdef int width

    def __cinit__(self, BinnedCases table, statistics):
        self.table, self.statistics, self.width = table, statistics, statistics.shape[1] // 4

    cdef inline const Quad* statistic(self, Py_ssize_t row) noexcept nogil:
        return <const Quad*>&self.statistics[row, 0]

    def grow(self, Grower grower, const uint32_t[::1] rows, const uint8_t[::1] stop):
        """A draft for some of the cases, and the sum of their statistics at each node."""
        cdef Py_ssize_t case, node
        cdef Cases cases
        cdef Quad* place
        with nogil:
            grower.cases.count = rows.shape[0]
            for case in range(rows.shape[0]):
                grower.cases.rows[case] = rows[case]
                place = grower.cases.statistics + case * self.width
                copy(place, self.statistic(rows[case]), self.width)
            grower.grow(&stop[0])
        cdef int32_t[::1] columns = np.zeros(grower.n_nodes, np.int32)
        cdef int32_t[::1] children = np.zeros(grower.n_nodes, np.int32)
        cdef uint64_t[:, ::1] bin_sets = np.zeros((grower.n_nodes, 4), np.uint64)
        cdef float[:, ::1] sums = np.empty((grower.n_nodes, 4 * self.width), np.float32)
        with nogil:
            for node in range(grower.n_nodes):
                cases = grower.cases_of(grower.nodes + node)
                sum_cases(<Quad*>&sums[node, 0], cases.statistics, cases.count, self.width)
                children[node] = grower.nodes[node].first_child
                if children[node]:
                    columns[node] = grower.nodes[node].split.column
                    (<BinSet*>&bin_sets[node, 0])[0] = grower.nodes[node].split.left
        return columns.base, bin_sets.base, children.base, sums.base

    def sum_of(self, const uint32_t[::1] rows):
        cdef double[::1] sums = np.zeros(4 * self.width)
        cdef Py_ssize_t case, place
        with nogil:
            for case in range(rows.shape[0]):
                for place in range(sums.shape[0]):
                    sums[place] += self.statistics[rows[case], place]
        return sums.base

    cdef inline int32_t step(self, Draft draft, int32_t node, Py_ssize_t row) noexcept nogil:
        cdef uint8_t number = self.table.bins[draft.columns[node], row]
        return draft.children[node] + 1 - has_bin(draft.bin_sets + node, number)

    cdef inline float merit_below(
        self, Draft draft, int32_t node, Py_ssize_t row, const Quad* means
    ) noexcept nogil:
        """What the leaf that the case reaches takes off its squared error."""
        while draft.children[node]:
            node = self.step(draft, node, row)
        cdef const Quad* mean = means + node * self.width
        cdef const Quad* own = self.statistic(row)
        return <float>2 * dot(own, mean, self.width) - weight_of(own) * dot(mean, mean, self.width)

    def refit(self, given, int node, uint32_t[::1] rows, const float[:, ::1] means, float margin):
        """Gives a node the best test for its cases while all below it, and its leaves' means, stay.

        That is a step of tree alternating optimisation (Carreira-Perpinan and Tavallali, 2018).
        Returns whether the test changed, which it does only to gain more than the margin.
        """
        cdef Draft draft = draft_of(given)
        cdef const Quad* by_node = <const Quad*>&means[0, 0]
        cdef float[:, ::1] gains = np.empty((rows.shape[0] + 1, 4), np.float32)
        cdef float[:, ::1] sums = np.empty((np.sum(self.table.n_bins), 4), np.float32)
        cdef int32_t[::1] columns = np.arange(self.table.n_bins.shape[0], dtype=np.int32)
        cdef Cases cases = Cases(&rows[0], <Quad*>&gains[0, 0], rows.shape[0], 1)
        cdef Quad* histogram = <Quad*>&sums[0, 0]
        cdef Quad whole, nothing = spread(0)
        cdef Search search = Search(Criterion(0, 1e-6, 0, True), 1, &whole, &nothing, HEAVIER)
        cdef int32_t left = draft.children[node]
        cdef Py_ssize_t case, row, column
        cdef double present = 0
        cdef float gain
        cdef Split best
        with nogil:
            for case in range(cases.count):
                row = rows[case]
                gain = self.merit_below(draft, left, row, by_node)
                gain -= self.merit_below(draft, left + 1, row, by_node)
                cases.statistics[case] = make_quad(weight_of(self.statistic(row)), gain, 0, 0)
                present += gain * (self.step(draft, node, row) == left)
            sum_cases(&whole, cases.statistics, cases.count, 1)
            fill_histograms(self.table, cases, &columns[0], columns.shape[0], histogram)
            best.gain, best.column = present + margin, -1
            for column in range(columns.shape[0]):
                improve_split(self.table, &search, column, histogram, &best)
                histogram += self.table.n_bins[column]
            if best.column >= 0:
                draft.columns[node], draft.bin_sets[node] = best.column, best.left
        return best.column >= 0
