"""Grows a tree of binary tests on binned columns, always dividing the leaf that gains most."""

cimport cython

import numpy as np

from libc.stdlib cimport free
from libc.string cimport memcpy

from ..core.memory cimport allocate
from .best_splits cimport HEAVIER, Search, improve_split
from .bins cimport has_bin
from .draws cimport draw_next, mixed
from .histograms cimport fill_histograms
from .random_splits cimport try_random_split
from .statistics cimport MOST_WIDTH, clear, copy, subtract, sum_cases, weight_of


cdef int make_room(Cases* cases, Py_ssize_t capacity, int width) except -1:
    cases.width = width
    cases.rows = <uint32_t*>allocate((capacity + 1) * sizeof(uint32_t))
    cases.statistics = <Quad*>allocate((capacity + 1) * width * sizeof(Quad))
    return 0


@cython.final
cdef class Grower:
    """`growth` is the record of learn/growth.py. There is room for `capacity` cases."""

    def __cinit__(self, BinnedCases table, growth, Py_ssize_t capacity, int width, uint64_t seed):
        assert 0 < width <= MOST_WIDTH
        self.table, self.state = table, mixed(seed)
        self.criterion = Criterion(growth.ridge, growth.least_weight, growth.category_cost, False)
        self.most_leaves = min(growth.leaves, max(capacity, 1))
        self.is_random, self.least_gain = growth.is_random, growth.least_gain
        self.least_weight, self.least_share = growth.least_weight, growth.least_share
        self.columns = np.arange(table.n_bins.shape[0], dtype=np.int32)
        self.n_columns = min(growth.columns, self.columns.shape[0])
        self.breadth_first = np.empty(2 * self.most_leaves, np.int32)
        self.heap = np.empty(self.most_leaves + 1, np.int32)
        self.nodes = <Node*>allocate(2 * self.most_leaves * sizeof(Node))
        make_room(&self.cases, capacity, width)
        make_room(&self.spare, capacity, width)
        if not self.is_random:
            size = int(np.sort(table.n_bins)[::-1][:self.n_columns].sum()) * width
            self.histograms = <Quad*>allocate(self.most_leaves * size * sizeof(Quad))

    def __dealloc__(self):
        free(self.nodes)
        free(self.cases.rows)
        free(self.cases.statistics)
        free(self.spare.rows)
        free(self.spare.statistics)
        free(self.histograms)

    cdef void grow(self, const uint8_t* stop) noexcept nogil:
        cdef int place, child, count = 1
        self.n_nodes, self.n_waiting, self.n_histograms = 1, 0, 0
        self.nodes[0].start, self.nodes[0].count = 0, self.cases.count
        if not self.is_random:
            for place in range(self.n_columns if self.n_columns < self.columns.shape[0] else 0):
                draw_next(&self.state, &self.columns[0], place, self.columns.shape[0])
            self.fill(self.nodes)
        self.search(0)
        while self.n_waiting and not stop[0] and self.n_nodes < 2 * self.most_leaves - 1:
            self.divide(self.pop())
        self.breadth_first[0] = 0
        for place in range(self.n_nodes):
            child = self.nodes[self.breadth_first[place]].first_child
            if child:
                self.breadth_first[count], self.breadth_first[count + 1] = child, child + 1
                count += 2

    cdef inline Cases cases_of(self, const Node* node) noexcept nogil:
        cdef int width = self.cases.width
        return Cases(
            self.cases.rows + node.start,
            self.cases.statistics + node.start * width,
            node.count,
            width,
        )

    cdef void divide(self, int number) noexcept nogil:
        cdef Node* parent = self.nodes + number
        cdef Node* left = self.nodes + self.n_nodes
        cdef Node* right = left + 1
        cdef Cases cases = self.cases_of(parent)
        if cases.width == 1:
            left.count = self.partition(cases, &parent.split, 1)
        else:
            left.count = self.partition(cases, &parent.split, cases.width)
        if left.count == 0 or left.count == parent.count:  # rounding had put weight on both sides
            return
        left.start, right.start = parent.start, parent.start + left.count
        right.count = parent.count - left.count
        parent.first_child = self.n_nodes
        self.n_nodes += 2
        cdef Node* smaller = left if left.count < right.count else right
        cdef Node* larger = right if left.count < right.count else left
        if not self.is_random and (self.may_split(left) or self.may_split(right)):
            self.fill(smaller)
            larger.histograms = parent.histograms
            subtract(larger.histograms, parent.histograms, smaller.histograms, self.histogram_size)
        self.search(parent.first_child)
        self.search(parent.first_child + 1)

    cdef inline Py_ssize_t partition(
        self, Cases cases, const Split* split, int width
    ) noexcept nogil:
        """In order, and without a branch to mispredict. Returns how many go left."""
        cdef const uint8_t* bins = &self.table.bins[split.column, 0]
        cdef Cases spare = self.spare
        cdef Py_ssize_t case, n_left = 0, n_right = 0
        cdef uint32_t row
        cdef int is_left
        for case in range(cases.count):
            row = cases.rows[case]
            is_left = has_bin(&split.left, bins[row])
            cases.rows[n_left] = spare.rows[n_right] = row
            copy(spare.statistics + n_right * width, cases.statistics + case * width, width)
            copy(cases.statistics + n_left * width, cases.statistics + case * width, width)
            n_left += is_left
            n_right += 1 - is_left
        memcpy(cases.rows + n_left, spare.rows, n_right * sizeof(uint32_t))
        memcpy(cases.statistics + n_left * width, spare.statistics, n_right * width * sizeof(Quad))
        return n_left

    cdef bint may_split(self, const Node* node) noexcept nogil:
        cdef const uint32_t* rows = self.cases.rows + node.start
        cdef Py_ssize_t case
        if node.count < 2 or self.n_nodes >= 2 * self.most_leaves - 1:
            return False
        if self.labels == NULL:
            return True
        for case in range(1, node.count):
            if self.labels[rows[case]] != self.labels[rows[0]]:
                return True
        return False

    cdef void fill(self, Node* node) noexcept nogil:
        node.histograms = self.histograms + self.n_histograms * self.histogram_size
        self.histogram_size = fill_histograms(
            self.table, self.cases_of(node), &self.columns[0], self.n_columns, node.histograms
        )
        self.n_histograms += 1

    cdef void search(self, int number) noexcept nogil:
        """Makes the node a leaf, which waits to be divided if that would gain."""
        cdef Node* node = self.nodes + number
        cdef Cases cases = self.cases_of(node)
        cdef Quad[MOST_WIDTH] whole, nothing
        cdef Search search = Search(self.criterion, cases.width, &whole[0], &nothing[0], HEAVIER)
        cdef Py_ssize_t place, n_tried = 0, total = self.columns.shape[0]
        cdef const Quad* histogram = node.histograms
        cdef int column
        sum_cases(whole, cases.statistics, cases.count, cases.width)
        clear(nothing, cases.width)
        node.first_child, node.weight = 0, weight_of(whole)
        node.split.gain, node.split.column = self.least_gain, -1
        if number == 0:
            self.criterion.least_weight = max(self.least_weight, self.least_share * node.weight)
        search.criterion = self.criterion
        if node.weight < 2 * self.criterion.least_weight or not self.may_split(node):
            return
        for place in range(total):
            if self.is_random:
                column = draw_next(&self.state, &self.columns[0], place, total)
                n_tried += try_random_split(
                    self.table, &search, column, cases, &self.state, &node.split
                )
            else:
                improve_split(self.table, &search, self.columns[place], histogram, &node.split)
                histogram += self.table.n_bins[self.columns[place]] * cases.width
                n_tried += 1
            if n_tried == self.n_columns:
                break
        if node.split.column >= 0:
            self.push(number)

    cdef void push(self, int number) noexcept nogil:
        cdef float gain = self.nodes[number].split.gain
        self.n_waiting += 1
        cdef int place = self.n_waiting
        while place > 1 and self.nodes[self.heap[place // 2]].split.gain < gain:
            self.heap[place] = self.heap[place // 2]
            place //= 2
        self.heap[place] = number

    cdef int pop(self) noexcept nogil:
        cdef int best = self.heap[1], last = self.heap[self.n_waiting], place = 1, child = 2
        self.n_waiting -= 1
        while child <= self.n_waiting:
            child += child < self.n_waiting and (
                self.nodes[self.heap[child + 1]].split.gain
                > self.nodes[self.heap[child]].split.gain
            )
            if self.nodes[self.heap[child]].split.gain <= self.nodes[last].split.gain:
                break
            self.heap[place] = self.heap[child]
            place, child = child, 2 * child
        self.heap[place] = last
        return best
