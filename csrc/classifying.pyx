"""Classifies cases with a finished tree."""

import numpy as np

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from .flat cimport GROUPS, LEAF, THRESHOLD, FlatNode
from .nodes cimport EVERY_BRANCH, NO_BRANCH, Test, branch_of
from .table cimport FIRST_VALUE, UNKNOWN, Column, Table, code_at, value_of


cdef packed struct Turn:
    int32_t attribute  # -1 at a leaf
    int32_t first_child
    uint32_t cut
    int32_t first_route  # -1 for none

cdef packed struct Path:
    int32_t node
    float fraction

cdef packed struct Verdict:
    int32_t label
    float confidence

# One case's bits in the `consulted` matrix.
cdef struct Marks:
    uint8_t* bits
    Py_ssize_t stride
    Py_ssize_t case

TURN = np.dtype("i4, i4, u4, i4")
PAIR = np.dtype("i4, f4")

cdef enum:
    BATCH = 512

cdef double CUT_OFF = 0.01


cdef uint32_t highest_code(const Column* column, double threshold) noexcept nogil:
    """The highest code at or below a threshold, which is N/A's if no value is."""
    cdef uint32_t code, low = FIRST_VALUE - 1, high = column.n_codes
    while high - low > 1:
        code = low + (high - low) // 2
        if value_of(column, code) <= threshold:
            low = code
        else:
            high = code
    return low


cdef inline void mark(Marks marks, int attribute, uint32_t code) noexcept nogil:
    if marks.bits != NULL:
        marks.bits[(attribute >> 3) * marks.stride + marks.case] |= (
            code != UNKNOWN
        ) << (attribute & 7)


cdef class TreeClassifier:
    """One tree, bound to the codes of one table."""

    cdef const FlatNode[::1] nodes
    cdef const float[:, ::1] frequencies
    cdef const int32_t[::1] routes
    cdef const float[:, ::1] costs
    cdef Table table
    cdef Turn[::1] turns
    cdef Verdict[::1] verdicts  # for a whole case that ends at each node

    def __cinit__(self, tree, Table table):
        self.nodes, self.frequencies, self.routes = tree.nodes, tree.frequencies, tree.routes
        self.costs, self.table = tree.costs, table
        self.turns = np.empty(len(tree.nodes), TURN)
        self.verdicts = np.empty(len(tree.nodes), PAIR)
        cdef double[::1] scores = np.empty(table.n_classes)
        cdef const FlatNode* flat
        cdef Py_ssize_t node
        with nogil:
            for node in range(self.nodes.shape[0]):
                flat = &self.nodes[node]
                self.turns[node] = Turn(flat.attribute, flat.first_child, 0, -1)
                if flat.kind == THRESHOLD:
                    self.turns[node].cut = highest_code(
                        &table.columns[flat.attribute], flat.threshold
                    )
                elif flat.kind == GROUPS:
                    self.turns[node].first_route = flat.first_route
                elif flat.kind == LEAF:
                    self.turns[node].attribute = -1
                    scores[:] = 0
                    self.add_leaf(node, 1, &scores[0])
                    self.verdicts[node] = self.judge(&scores[0])

    cdef inline void add_leaf(self, Py_ssize_t node, float fraction, double* scores) noexcept nogil:
        cdef Py_ssize_t label
        if self.nodes[node].weight < 1e-4 and node > 0:
            node = self.nodes[node].parent
        for label in range(self.frequencies.shape[1]):
            scores[label] += fraction * self.frequencies[node, label] / self.nodes[node].weight

    cdef Verdict judge(self, const double* scores) noexcept nogil:
        cdef Py_ssize_t label, truth, best = 0, n_classes = self.frequencies.shape[1]
        cdef double risk, least = 0, total = 0
        if self.costs is None:
            for label in range(n_classes):
                if scores[label] > scores[best]:
                    best = label
            return Verdict(best, scores[best])
        for label in range(n_classes):
            risk = 0
            for truth in range(n_classes):
                risk += scores[truth] * self.costs[label, truth]
            total += risk
            if label == 0 or risk < least:
                best, least = label, risk
        return Verdict(best, 1 - least / total if total > 0 else 1)

    cdef inline int32_t branch_at(self, const Turn* turn, uint32_t code) noexcept nogil:
        cdef Test test = Test(0, 0, turn.cut, NULL)
        if turn.first_route >= 0:
            test.routes = <int32_t*>&self.routes[turn.first_route]
        return branch_of(&test, code)

    cdef bint explore(
        self, Py_ssize_t row, Path start, double cut_off, Path* paths, double* scores, Marks marks
    ) noexcept nogil:
        """Add the scores of every leaf that a fraction of the case reaches; say if there is one."""
        cdef Py_ssize_t child, depth = 1
        cdef const FlatNode* flat
        cdef uint32_t code
        cdef int32_t branch
        cdef bint arrived = False
        cdef Path path
        paths[0] = start
        while depth:
            depth -= 1
            path = paths[depth]
            flat = &self.nodes[path.node]
            branch, code = NO_BRANCH, UNKNOWN
            if flat.kind != LEAF:
                code = code_at(&self.table.columns[flat.attribute], row)
                branch = self.branch_at(&self.turns[path.node], code)
                mark(marks, flat.attribute, code)
            if branch == NO_BRANCH:
                self.add_leaf(path.node, path.fraction, scores)
                arrived = True
            elif branch == EVERY_BRANCH:
                for child in range(
                    flat.first_child + flat.n_children - 1, flat.first_child - 1, -1
                ):
                    if self.nodes[child].weight > 1e-4:
                        paths[depth] = Path(
                            child, path.fraction * self.nodes[child].weight / flat.weight
                        )
                        depth += 1
            elif flat.kind != THRESHOLD or code < FIRST_VALUE or path.fraction >= cut_off:
                paths[depth] = Path(flat.first_child + branch, path.fraction)
                depth += 1
        return arrived

    def classify(
        self,
        const uint32_t[::1] rows,
        uint16_t[::1] labels,
        float[::1] confidences,
        uint8_t[:, :] consulted,
    ):
        """Fill in each row's class and confidence. Unless `consulted` is None, also set bit a % 8
        of consulted[a // 8, i] for each attribute a whose known value is tested for rows[i]."""
        cdef Path[::1] paths = np.empty(self.nodes.shape[0], PAIR)
        cdef double[::1] scores = np.empty(self.frequencies.shape[1])
        cdef const Column* columns = self.table.columns
        cdef const Turn* turns = &self.turns[0]
        cdef uint8_t* bits = NULL if consulted is None else &consulted[0, 0]
        cdef Py_ssize_t stride = 0 if consulted is None else consulted.strides[0]
        cdef int32_t at[BATCH]
        cdef int32_t moving[BATCH]
        cdef Py_ssize_t start = 0, size, i, j, n_moving, n_left
        cdef int32_t branch, node
        cdef uint32_t code
        cdef Marks marks
        cdef Verdict verdict
        with nogil:
            while start < rows.shape[0]:
                size = min(<Py_ssize_t>BATCH, rows.shape[0] - start)
                for i in range(size):
                    at[i], moving[i] = 0, i
                # Whole cases go down a level at a time, so that their cache misses overlap.
                n_moving = size if turns[0].attribute >= 0 else 0
                while n_moving:
                    n_left = 0
                    for j in range(n_moving):
                        i = moving[j]
                        node = at[i]
                        code = code_at(&columns[turns[node].attribute], rows[start + i])
                        branch = self.branch_at(&turns[node], code)
                        mark(Marks(bits, stride, start + i), turns[node].attribute, code)
                        at[i] = node = turns[node].first_child + branch if branch >= 0 else node
                        moving[n_left] = i
                        n_left += (branch >= 0) & (turns[node].attribute >= 0)
                    n_moving = n_left
                for i in range(size):
                    verdict = self.verdicts[at[i]]
                    if turns[at[i]].attribute >= 0:
                        marks = Marks(bits, stride, start + i)
                        memset(&scores[0], 0, scores.shape[0] * sizeof(double))
                        if not self.explore(
                            rows[start + i], Path(at[i], 1), CUT_OFF, &paths[0], &scores[0], marks
                        ):
                            self.explore(
                                rows[start + i], Path(at[i], 1), 0, &paths[0], &scores[0], marks
                            )
                        verdict = self.judge(&scores[0])
                    labels[start + i], confidences[start + i] = verdict.label, verdict.confidence
                start += size
