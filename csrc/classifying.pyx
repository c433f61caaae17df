"""Classifies cases with a finished tree."""

cimport cython

import numpy as np

from libc.stdint cimport uint16_t
from libc.string cimport memcpy, memset

from .flat cimport GROUPS, LEAF, MULTIWAY, THRESHOLD
from .memory cimport Arena, borrow, empty_arena
from .nodes cimport EVERY_BRANCH, NO_BRANCH
from .table cimport FIRST_VALUE, UNKNOWN, Code, Column, code_at, highest_code, value_of


TURN = np.dtype("i4, i4, u4, i4, u4, u4")
PAIR = np.dtype("i4, f4")

cdef enum:
    MOST_CLASSES = 4096  # as in data/schema.py

cdef struct Sides:
    Py_ssize_t n_low
    Py_ssize_t n_high


cdef inline void mark(Desk desk, Py_ssize_t case, int attribute, uint32_t code) noexcept nogil:
    if desk.bits != NULL:
        desk.bits[(attribute >> 3) * desk.stride + case] |= (code != UNKNOWN) << (attribute & 7)


cdef inline int32_t branch_of(
    const Turn* turn, const int32_t* routes, uint32_t code
) noexcept nogil:
    if turn.first_route >= 0:
        return routes[turn.first_route + code]
    return min(<int32_t>code - 1, 1) + (code > turn.cut) if turn.cut else <int32_t>code - 1


cdef inline int32_t whole_branch(
    const Turn* turn, const int32_t* routes, uint32_t code
) noexcept nogil:
    """The branch that all of a case takes, or -1."""
    return max(branch_of(turn, routes, code), -1) | -(code - turn.first_soft < turn.n_soft)


cdef inline Sides bisect(
    const Code* codes, Turn turn, Traveller* travellers, Py_ssize_t count, Traveller* spare
) noexcept nogil:
    cdef Py_ssize_t i, n_low = 0, n_high = 0, n_other = 0
    cdef Traveller traveller
    cdef uint32_t code
    for i in range(count):
        traveller = travellers[i]
        code = codes[traveller.row]
        if code < FIRST_VALUE or code - turn.first_soft < turn.n_soft:
            n_other += 1
            spare[count - n_other] = traveller
            continue
        travellers[n_low] = spare[n_high] = traveller
        n_low += code <= turn.cut
        n_high += code > turn.cut
    memcpy(travellers + n_low, spare, n_high * sizeof(Traveller))
    if n_other:
        memcpy(travellers + count - n_other, spare + count - n_other, n_other * sizeof(Traveller))
    return Sides(n_low, n_high)


@cython.final
cdef class TreeClassifier:
    """One tree, bound to the codes of one table."""

    def __cinit__(self, tree, Table table):
        self.nodes, self.frequencies = tree.nodes, tree.frequencies
        self.routes = tree.routes if len(tree.routes) else np.zeros(1, np.int32)
        self.costs, self.soft_bounds, self.cut_off = tree.costs, tree.soft_bounds, tree.cut_off
        self.table = table
        assert table.n_classes <= MOST_CLASSES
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
        elif flat.kind == MULTIWAY and flat.n_children == 3:  # two values, so a cut will do
            turn.cut = FIRST_VALUE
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
        cdef double total = 0
        if self.costs is None:
            for label in range(n_classes):
                if scores[label] > scores[best]:
                    best = label
            return Verdict(best, scores[best])
        cdef double risks[MOST_CLASSES]
        memset(risks, 0, n_classes * sizeof(double))
        for truth in range(n_classes):
            for label in range(n_classes if scores[truth] else 0):  # a leaf has few of many
                risks[label] += scores[truth] * self.costs[label, truth]
        for label in range(n_classes):
            total += risks[label]
            if risks[label] < risks[best]:
                best = label
        return Verdict(best, 1 - risks[best] / total if total > 0 else 1)

    cdef int32_t branch_at(self, Py_ssize_t node, uint32_t code) noexcept nogil:
        return branch_of(&self.turns[node], &self.routes[0], code)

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

    cdef Py_ssize_t fork(self, Party party, Road road) noexcept nogil:
        """Make parties for a cut's two sides, and count the other travellers, which come last."""
        cdef Turn turn = self.turns[party.node]
        cdef const Column* column = &self.table.columns[turn.attribute]
        cdef Traveller* start = road.travellers + party.start
        cdef Py_ssize_t count = party.stop - party.start
        cdef Sides sides
        if column.width == 1:
            sides = bisect(<const uint8_t*>column.codes, turn, start, count, road.spare)
        elif column.width == 2:
            sides = bisect(<const uint16_t*>column.codes, turn, start, count, road.spare)
        else:
            sides = bisect(<const uint32_t*>column.codes, turn, start, count, road.spare)
        cdef uint32_t middle = party.start + sides.n_low
        road.parties[0] = Party(turn.first_child + 1, party.start, middle)
        road.parties[1] = Party(turn.first_child + 2, middle, middle + sides.n_high)
        return count - sides.n_low - sides.n_high

    cdef Py_ssize_t fan_out(self, Party party, Road road) noexcept nogil:
        """Make a party for each branch taken, and count them. Those that stay come first."""
        cdef Turn turn = self.turns[party.node]
        cdef Column column = self.table.columns[turn.attribute]
        cdef const int32_t* routes = &self.routes[0]
        cdef Py_ssize_t i, count = party.stop - party.start, n_parties = 0
        cdef int32_t branch, n_branches = self.nodes[party.node].n_children
        cdef uint32_t size, place = party.start
        memcpy(road.spare, road.travellers + party.start, count * sizeof(Traveller))
        memset(road.places - 1, 0, (n_branches + 1) * sizeof(uint32_t))
        for i in range(count):
            road.branches[i] = whole_branch(&turn, routes, code_at(&column, road.spare[i].row))
            road.places[road.branches[i]] += 1
        for branch in range(-1, n_branches):
            size, road.places[branch] = road.places[branch], place
            road.parties[n_parties] = Party(turn.first_child + branch, place, place + size)
            n_parties += (size > 0) & (branch >= 0)
            place += size
        for i in range(count):
            place = road.places[road.branches[i]]
            road.places[road.branches[i]] = place + 1
            road.travellers[place] = road.spare[i]
        return n_parties

    cdef void travel(self, Road road, Py_ssize_t count, int32_t* at, Desk desk) noexcept nogil:
        cdef const Party* bottom = road.parties
        cdef Party party
        cdef Traveller traveller
        cdef int attribute
        road.parties[0] = Party(0, 0, count)
        road.parties += 1
        while road.parties > bottom:
            road.parties -= 1
            party = road.parties[0]
            attribute = self.turns[party.node].attribute
            if attribute >= 0 and party.start < party.stop:
                if desk.bits != NULL:
                    for traveller in road.travellers[party.start:party.stop]:
                        mark(
                            desk,
                            traveller.place,
                            attribute,
                            code_at(&self.table.columns[attribute], traveller.row),
                        )
                if self.turns[party.node].cut:
                    party.start = party.stop - self.fork(party, road)
                    road.parties += 2
                if party.start < party.stop:
                    road.parties += self.fan_out(party, road)
                    party.stop = road.places[<int>EVERY_BRANCH]
            for traveller in road.travellers[party.start:party.stop]:
                at[traveller.place] = party.node

    cdef int descend(
        self, const uint32_t* rows, Py_ssize_t count, int32_t* at, Desk desk
    ) except -1 nogil:
        """Take cases as far as they go whole. They go together, so that each test is one loop."""
        cdef Arena scratch = Arena(NULL, 0, 0)
        cdef Py_ssize_t i, n_nodes = self.nodes.shape[0]
        cdef Road road
        try:
            road.travellers = <Traveller*>borrow(&scratch, 2 * count * sizeof(Traveller))
            road.spare = road.travellers + count
            road.branches = <int32_t*>borrow(&scratch, count * sizeof(int32_t))
            road.parties = <Party*>borrow(&scratch, (n_nodes + 1) * sizeof(Party))
            road.places = <uint32_t*>borrow(&scratch, (n_nodes + 1) * sizeof(uint32_t)) + 1
            for i in range(count):
                road.travellers[i] = Traveller(rows[i], i)
            self.travel(road, count, at, desk)
        finally:
            empty_arena(&scratch, 0)
        return 0

    def locate(self, const uint32_t[::1] rows, int32_t[::1] at):
        """Fill in the last node that each row reaches whole."""
        with nogil:
            self.descend(&rows[0], rows.shape[0], &at[0], Desk(NULL, NULL, NULL, 0))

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
        cdef int32_t[::1] at = np.empty(rows.shape[0], np.int32)
        cdef Py_ssize_t i
        cdef Verdict verdict
        if consulted is not None:
            desk.bits, desk.stride = &consulted[0, 0], consulted.strides[0]
        with nogil:
            self.descend(&rows[0], rows.shape[0], &at[0], desk)
            for i in range(rows.shape[0]):
                verdict = self.verdicts[at[i]]
                if self.turns[at[i]].attribute >= 0:
                    if consulted is not None:
                        desk.bits = &consulted[0, i]
                    verdict = self.classify_from(rows[i], at[i], desk)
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
