"""Classifies cases with a finished tree."""

cimport cython

import numpy as np

from libc.stdint cimport uint16_t
from libc.string cimport memset

from .flat cimport GROUPS, LEAF, THRESHOLD
from .intrinsics cimport load_item
from .nodes cimport EVERY_BRANCH, NO_BRANCH
from .table cimport FIRST_VALUE, UNKNOWN, Column, code_at, highest_code, value_of


TURN = np.dtype("i4, i4, u4, i4, u4, u4")
PAIR = np.dtype("i4, f4")

cdef enum:
    BATCH = 2048


cdef inline void mark(Desk desk, Py_ssize_t case, int attribute, uint32_t code) noexcept nogil:
    if desk.bits != NULL:
        desk.bits[(attribute >> 3) * desk.stride + case] |= (code != UNKNOWN) << (attribute & 7)


@cython.final
cdef class TreeClassifier:
    """One tree, bound to the codes of one table."""

    def __cinit__(self, tree, Table table):
        self.nodes, self.frequencies = tree.nodes, tree.frequencies
        self.routes = tree.routes if len(tree.routes) else np.zeros(1, np.int32)
        self.costs, self.soft_bounds, self.cut_off = tree.costs, tree.soft_bounds, tree.cut_off
        self.table = table
        self.turns = np.empty(len(tree.nodes), TURN)
        self.verdicts = np.empty(len(tree.nodes), PAIR)
        cdef double[::1] scores = np.empty(table.n_classes)
        cdef Py_ssize_t node
        with nogil:
            for node in range(self.nodes.shape[0]):
                self.bind(node, &scores[0])

    cdef void bind(self, Py_ssize_t node, double* scores) noexcept nogil:
        cdef const FlatNode* flat = &self.nodes[node]
        cdef const Column* column = &self.table.columns[flat.attribute]
        cdef Turn* turn = &self.turns[node]
        turn[0] = Turn(flat.attribute, flat.first_child, 0, -1, 0, 0)
        if flat.kind == LEAF:
            turn.attribute = -1
            memset(scores, 0, self.table.n_classes * sizeof(double))
            self.add_leaf(node, 1, scores)
            self.verdicts[node] = self.judge(scores)
        elif flat.kind == GROUPS:
            turn.first_route = flat.first_route
        elif flat.kind == THRESHOLD:
            turn.cut = highest_code(column, flat.threshold)
            if self.soft_bounds is None:
                return
            if self.soft_bounds[node, 2] > self.soft_bounds[node, 0]:
                turn.first_soft = highest_code(column, self.soft_bounds[node, 0]) + 1
                turn.n_soft = highest_code(column, self.soft_bounds[node, 2]) + 1 - turn.first_soft

    cdef void add_leaf(self, Py_ssize_t node, float fraction, double* scores) noexcept nogil:
        if self.nodes[node].weight < 1e-4 and node > 0:
            node = self.nodes[node].parent
        cdef const float* frequencies = &self.frequencies[node, 0]
        cdef float weight = self.nodes[node].weight
        cdef Py_ssize_t label
        for label in range(self.frequencies.shape[1]):
            scores[label] += fraction * frequencies[label] / weight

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

    cdef int32_t branch_at(self, Py_ssize_t node, uint32_t code) noexcept nogil:
        """What nodes.branch_of gives, but with no jump to mispredict as the kind of test varies."""
        cdef const Turn* turn = &self.turns[node]
        cdef int32_t routed = -(turn.first_route >= 0)
        cdef int32_t listed = self.routes[(turn.first_route + <int32_t>code) & routed]
        cdef int32_t counted = <int32_t>code - 1
        cdef int32_t side = min(counted, 1) + (code > turn.cut)
        counted += (side - counted) & -(turn.cut != 0)
        return counted + ((listed - counted) & routed)

    cdef float fraction_low(self, Py_ssize_t node, uint32_t code) noexcept nogil:
        """How much of a numeric value goes down a threshold's low branch."""
        cdef const Turn* turn = &self.turns[node]
        if code - turn.first_soft >= turn.n_soft:
            return code <= turn.cut
        cdef double value = value_of(&self.table.columns[turn.attribute], code)
        cdef const double* bounds = &self.soft_bounds[node, 0]
        cdef float x = value, low = bounds[0], middle = bounds[1], high = bounds[2]
        if value >= bounds[2]:
            return 0
        if x == middle and low == middle:  # too close for single precision to tell apart
            return code <= turn.cut
        if x <= middle:
            return 1 - 0.5 * (x - low) / ((middle - low) + 1e-6)
        return 0.5 - 0.5 * (x - middle) / ((high - middle) + 1e-6)

    cdef bint explore(self, Py_ssize_t row, int32_t node, double cut_off, Desk desk) noexcept nogil:
        """Add the scores of every leaf that a fraction of the case reaches; say if there is one."""
        cdef Path* paths = desk.paths
        cdef Py_ssize_t child, depth = 1
        cdef const FlatNode* flat
        cdef uint32_t code
        cdef int32_t branch
        cdef bint arrived = False
        cdef float fraction, share
        paths[0] = Path(node, 1)
        while depth:
            depth -= 1
            node, fraction = paths[depth].node, paths[depth].fraction
            flat = &self.nodes[node]
            branch, code = NO_BRANCH, UNKNOWN
            if flat.kind != LEAF:
                code = code_at(&self.table.columns[flat.attribute], row)
                branch = self.branch_at(node, code)
                mark(desk, 0, flat.attribute, code)
            if branch == NO_BRANCH:
                self.add_leaf(node, fraction, desk.scores)
                arrived = True
            elif branch == EVERY_BRANCH:
                for child in reversed(range(flat.first_child, flat.first_child + flat.n_children)):
                    paths[depth] = Path(child, fraction * self.nodes[child].weight / flat.weight)
                    depth += self.nodes[child].weight > 1e-4
            elif flat.kind == THRESHOLD and code >= FIRST_VALUE:
                share = self.fraction_low(node, code)
                paths[depth] = Path(flat.first_child + 2, fraction * (<float>1 - share))
                depth += (share < 1) & (paths[depth].fraction >= cut_off)
                paths[depth] = Path(flat.first_child + 1, fraction * share)
                depth += (share > 0) & (paths[depth].fraction >= cut_off)
            else:
                paths[depth] = Path(flat.first_child + branch, fraction)
                depth += 1
        return arrived

    cdef Verdict classify_from(self, Py_ssize_t row, int32_t node, Desk desk) noexcept nogil:
        if self.turns[node].attribute < 0:
            return self.verdicts[node]
        memset(desk.scores, 0, self.table.n_classes * sizeof(double))
        if not self.explore(row, node, self.cut_off, desk):
            self.explore(row, node, 0, desk)
        return self.judge(desk.scores)

    cdef void descend(
        self, const uint32_t* rows, Py_ssize_t count, int32_t* at, Desk desk
    ) noexcept nogil:
        """Take up to BATCH cases as far as they go whole, level by level so that misses overlap."""
        cdef const Column* columns = self.table.columns
        cdef const Turn* turns = &self.turns[0]
        cdef const Turn* turn
        cdef int32_t moving[BATCH]  # the cases still on their way
        cdef int32_t nodes[BATCH]  # where those are
        cdef int32_t steps[BATCH]  # where they go next; the complement if they stop there
        cdef uint32_t codes[BATCH]
        cdef Py_ssize_t j, n_left, n_moving = count if turns[0].attribute >= 0 else 0
        cdef int32_t branch, node, case, whole
        cdef const Column* column
        for j in range(count):
            at[j], nodes[j], moving[j] = 0, 0, j
        # Separate loops, so that no load waits behind a store whose address is still unknown.
        while n_moving:
            for j in range(n_moving):
                column = &columns[turns[nodes[j]].attribute]
                codes[j] = load_item(column.codes, rows[moving[j]], column.width)
            for j in range(n_moving):
                node = nodes[j]
                turn, branch = &turns[node], self.branch_at(node, codes[j])
                whole = (branch >= 0) & (codes[j] - turn.first_soft >= turn.n_soft)
                node += (turn.first_child + branch - node) & -whole
                steps[j] = node ^ ((whole & (turns[node].attribute >= 0)) - 1)
            for j in range(n_moving if desk.bits != NULL else 0):
                mark(desk, moving[j], turns[nodes[j]].attribute, codes[j])
            n_left = 0
            for j in range(n_moving):
                case, node = moving[j], steps[j]
                at[case], moving[n_left], nodes[n_left] = ~node, case, node
                n_left += node >= 0
            n_moving = n_left

    def locate(self, const uint32_t[::1] rows, int32_t[::1] at):
        """Fill in the last node that each row reaches whole."""
        cdef Py_ssize_t batch, start, count = rows.shape[0]
        with nogil:
            for batch in range((count + BATCH - 1) // BATCH):
                start = batch * BATCH
                self.descend(
                    &rows[start], min(BATCH, count - start), &at[start], Desk(NULL, NULL, NULL, 0)
                )

    def classify(
        self,
        const uint32_t[::1] rows,
        uint16_t[::1] labels,
        float[::1] confidences,
        uint8_t[:, :] consulted,
    ):
        """Fill in each row's class and confidence, and its column of any `consulted`."""
        cdef Path[::1] paths = np.empty(self.nodes.shape[0] + 1, PAIR)
        cdef double[::1] scores = np.empty(self.table.n_classes)
        cdef Desk desk = Desk(&paths[0], &scores[0], NULL, 0)
        cdef int32_t at[BATCH]
        cdef Py_ssize_t i
        cdef Verdict verdict
        with nogil:
            for i in range(rows.shape[0]):
                if consulted is not None:
                    desk.bits, desk.stride = &consulted[0, i], consulted.strides[0]
                if i % BATCH == 0:
                    self.descend(&rows[i], min(BATCH, rows.shape[0] - i), at, desk)
                verdict = self.verdicts[at[i % BATCH]]
                if self.turns[at[i % BATCH]].attribute >= 0:
                    verdict = self.classify_from(rows[i], at[i % BATCH], desk)
                labels[i], confidences[i] = verdict.label, verdict.confidence

    def score(self, const uint32_t[::1] rows, double[:, ::1] scores):
        """Add each row's class scores to a table of zeros."""
        cdef Path[::1] paths = np.empty(self.nodes.shape[0] + 1, PAIR)
        cdef Py_ssize_t i
        cdef Desk desk
        with nogil:
            for i in range(rows.shape[0]):
                desk = Desk(&paths[0], &scores[i, 0], NULL, 0)
                if not self.explore(rows[i], 0, self.cut_off, desk):
                    self.explore(rows[i], 0, 0, desk)
