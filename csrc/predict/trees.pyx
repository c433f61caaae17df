"""Classifies cases with a finished tree."""

cimport cython

import numpy as np

from libc.stdint cimport uint16_t
from libc.string cimport memcpy, memset

from ..core.dataset cimport (
    FIRST_VALUE,
    UNKNOWN,
    Code,
    NativeColumn,
    code_at,
    highest_code,
    value_of,
)
from ..core.flat_tree cimport GROUPS, LEAF, MULTIWAY, THRESHOLD
from ..core.intrinsics cimport prefetch
from ..core.memory cimport Arena, borrow, empty_arena
from ..tree.nodes cimport EVERY_BRANCH, NO_BRANCH


CODED_TEST = np.dtype([
    ("attribute", "i4"),
    ("first_child", "i4"),
    ("cut", "u4"),
    ("first_route", "i4"),
    ("first_soft", "u4"),
    ("n_soft", "u4"),
])
PATH = np.dtype([("node", "i4"), ("fraction", "f4")])
PREDICTION = np.dtype([("label", "i4"), ("confidence", "f4")])

cdef enum:
    MOST_CLASSES = 4096  # as in data/schema.py
    FEW_ROWS = 6  # they are quicker taken one by one
    LOOK_AHEAD = 12

cdef struct Sides:
    Py_ssize_t n_low
    Py_ssize_t n_high


cdef inline void mark(Workspace work, int attribute, uint32_t code) noexcept nogil:
    if work.bits != NULL:
        work.bits[(attribute >> 3) * work.stride] |= (code != UNKNOWN) << (attribute & 7)


cdef inline int32_t branch_of(
    const CodedTest* test, const int32_t* routes, uint32_t code
) noexcept nogil:
    if test.first_route >= 0:
        return routes[test.first_route + code]
    return min(<int32_t>code - 1, 1) + (code > test.cut) if test.cut else <int32_t>code - 1


cdef inline int32_t whole_branch(
    const CodedTest* test, const int32_t* routes, uint32_t code
) noexcept nogil:
    """The branch that all of a case takes, or -1."""
    return max(branch_of(test, routes, code), -1) | -(code - test.first_soft < test.n_soft)


cdef inline Sides bisect(
    const Code* codes, CodedTest test, RowRef* refs, Py_ssize_t count, RowRef* spare
) noexcept nogil:
    cdef Py_ssize_t i, n_low = 0, n_high = 0, n_other = 0
    cdef RowRef ref
    cdef uint32_t code
    for i in range(count):
        ref = refs[i]
        code = codes[ref.row]
        if code < FIRST_VALUE or code - test.first_soft < test.n_soft:
            n_other += 1
            spare[count - n_other] = ref
            continue
        refs[n_low] = spare[n_high] = ref
        n_low += code <= test.cut
        n_high += code > test.cut
    memcpy(refs + n_low, spare, n_high * sizeof(RowRef))
    if n_other:
        memcpy(refs + count - n_other, spare + count - n_other, n_other * sizeof(RowRef))
    return Sides(n_low, n_high)


@cython.final
cdef class TreeClassifier:
    """One tree, bound to the codes of one dataset. Without one, it gives only `by_leaf`."""

    def __cinit__(self, tree, NativeDataset dataset, estimates=None):
        self.estimates = estimates
        self.nodes, self.frequencies = tree.nodes, tree.frequencies
        self.routes = tree.routes if len(tree.routes) else np.zeros(1, np.int32)
        self.costs, self.soft_bounds, self.cut_off = tree.costs, tree.soft_bounds, tree.cut_off
        self.dataset = dataset
        assert self.frequencies.shape[1] <= MOST_CLASSES
        self.tests = np.empty(len(tree.nodes), CODED_TEST)
        cdef bint has_tables = tree.tables is not None
        self.leaf_predictions = (
            tree.tables.predictions if has_tables else np.zeros(len(tree.nodes), PREDICTION)
        )
        cdef double[::1] scores = np.empty(self.frequencies.shape[1])
        cdef Py_ssize_t node
        with nogil:
            for node in range(self.nodes.shape[0]):
                if dataset is not None or self.nodes[node].kind == LEAF:
                    self.bind(node, NULL if has_tables else &scores[0])

    cdef void bind(self, Py_ssize_t node, double* scores) noexcept nogil:
        """Without room for `scores`, a leaf keeps the prediction that it has."""
        cdef const FlatNode* flat = &self.nodes[node]
        cdef const NativeColumn* column
        cdef CodedTest* test = &self.tests[node]
        test[0] = CodedTest(flat.attribute, flat.first_child, 0, -1, 0, 0)
        if flat.kind == LEAF:
            test.attribute = -1
            if scores != NULL:
                memset(scores, 0, self.frequencies.shape[1] * sizeof(double))
                self.add_leaf(node, 1, scores)
                self.leaf_predictions[node] = self.choose_class(scores)
        elif flat.kind == GROUPS:
            test.first_route = flat.first_route
        elif flat.kind == MULTIWAY and flat.n_children == 3:  # two values, so a cut will do
            test.cut = FIRST_VALUE
        elif flat.kind == THRESHOLD:
            column = &self.dataset.columns[flat.attribute]
            test.cut = highest_code(column, flat.threshold)
            if self.soft_bounds is None:
                return
            if self.soft_bounds[node, 2] > self.soft_bounds[node, 0]:
                test.first_soft = highest_code(column, self.soft_bounds[node, 0]) + 1
                test.n_soft = highest_code(column, self.soft_bounds[node, 2]) + 1 - test.first_soft

    cdef void add_leaf(self, Py_ssize_t node, float fraction, double* scores) noexcept nogil:
        if self.nodes[node].weight < 1e-4 and node > 0:
            node = self.nodes[node].parent
        cdef const float* frequencies = &self.frequencies[node, 0]
        cdef float weight = self.nodes[node].weight
        cdef Py_ssize_t label
        for label in range(self.frequencies.shape[1]):
            scores[label] += fraction * frequencies[label] / weight

    cdef void add_estimates(self, Py_ssize_t node, double fraction, double* sums) noexcept nogil:
        cdef const float* estimates = &self.estimates[node, 0]
        cdef Py_ssize_t label
        for label in range(self.estimates.shape[1]):
            sums[label] += fraction * estimates[label]

    cdef Prediction choose_class(self, const double* scores) noexcept nogil:
        cdef Py_ssize_t label, truth, best = 0, n_classes = self.frequencies.shape[1]
        cdef double total = 0
        if self.costs is None:
            for label in range(n_classes):
                if scores[label] > scores[best]:
                    best = label
            return Prediction(best, scores[best])
        cdef double risks[MOST_CLASSES]
        memset(risks, 0, n_classes * sizeof(double))
        for truth in range(n_classes):
            for label in range(n_classes if scores[truth] else 0):  # a leaf has few of many
                risks[label] += scores[truth] * self.costs[label, truth]
        for label in range(n_classes):
            total += risks[label]
            if risks[label] < risks[best]:
                best = label
        return Prediction(best, 1 - risks[best] / total if total > 0 else 1)

    cdef int32_t branch_at(self, Py_ssize_t node, uint32_t code) noexcept nogil:
        return branch_of(&self.tests[node], &self.routes[0], code)

    cdef float fraction_low(self, Py_ssize_t node, uint32_t code) noexcept nogil:
        """How much of a numeric value goes down a threshold's low branch."""
        cdef const CodedTest* test = &self.tests[node]
        if code - test.first_soft >= test.n_soft:
            return code <= test.cut
        cdef double value = value_of(&self.dataset.columns[test.attribute], code)
        cdef const double* bounds = &self.soft_bounds[node, 0]
        cdef float x = value, low = bounds[0], middle = bounds[1], high = bounds[2]
        if value >= bounds[2]:
            return 0
        if x == middle and low == middle:  # too close for single precision to tell apart
            return code <= test.cut
        if x <= middle:
            return 1 - 0.5 * (x - low) / ((middle - low) + 1e-6)
        return 0.5 - 0.5 * (x - middle) / ((high - middle) + 1e-6)

    cdef bint explore(
        self, Py_ssize_t row, int32_t node, double cut_off, Workspace work
    ) noexcept nogil:
        """Add the scores of every leaf that a fraction of the case reaches; say if there is one."""
        cdef Path* paths = work.paths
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
                code = code_at(&self.dataset.columns[flat.attribute], row)
                branch = self.branch_at(node, code)
                mark(work, flat.attribute, code)
            if branch == NO_BRANCH:
                self.add_leaf(node, fraction, work.scores)
                if work.estimates != NULL:
                    self.add_estimates(node, fraction, work.estimates)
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

    cdef Prediction classify_from(
        self, Py_ssize_t row, int32_t node, Workspace work
    ) noexcept nogil:
        if self.tests[node].attribute < 0:
            return self.leaf_predictions[node]
        memset(work.scores, 0, self.dataset.n_classes * sizeof(double))
        if not self.explore(row, node, self.cut_off, work):
            self.explore(row, node, 0, work)
        return self.choose_class(work.scores)

    cdef Py_ssize_t fork(self, NodeRows group, Router router) noexcept nogil:
        """Make groups for a cut's two sides, and count the other rows, which come last."""
        cdef CodedTest test = self.tests[group.node]
        cdef const NativeColumn* column = &self.dataset.columns[test.attribute]
        cdef RowRef* start = router.refs + group.start
        cdef Py_ssize_t count = group.stop - group.start
        cdef Sides sides
        if column.width == 1:
            sides = bisect(<const uint8_t*>column.codes, test, start, count, router.spare)
        elif column.width == 2:
            sides = bisect(<const uint16_t*>column.codes, test, start, count, router.spare)
        else:
            sides = bisect(<const uint32_t*>column.codes, test, start, count, router.spare)
        cdef uint32_t middle = group.start + sides.n_low
        router.groups[0] = NodeRows(test.first_child + 1, group.start, middle)
        router.groups[1] = NodeRows(test.first_child + 2, middle, middle + sides.n_high)
        return count - sides.n_low - sides.n_high

    cdef Py_ssize_t fan_out(self, NodeRows group, Router router) noexcept nogil:
        """Make a group for each branch taken, and count them. Those that stay come first."""
        cdef CodedTest test = self.tests[group.node]
        cdef NativeColumn column = self.dataset.columns[test.attribute]
        cdef const int32_t* routes = &self.routes[0]
        cdef Py_ssize_t i, count = group.stop - group.start, n_groups = 0
        cdef int32_t branch, n_branches = self.nodes[group.node].n_children
        cdef uint32_t size, place = group.start
        memcpy(router.spare, router.refs + group.start, count * sizeof(RowRef))
        memset(router.places - 1, 0, (n_branches + 1) * sizeof(uint32_t))
        for i in range(count):  # apart from the counting, which would hold up the reading
            router.branches[i] = code_at(&column, router.spare[i].row)
        for i in range(count):
            router.branches[i] = branch = whole_branch(&test, routes, router.branches[i])
            router.places[branch] += 1
        for branch in range(-1, n_branches):
            size, router.places[branch] = router.places[branch], place
            router.groups[n_groups] = NodeRows(test.first_child + branch, place, place + size)
            n_groups += (size > 0) & (branch >= 0)
            place += size
        for i in range(count):  # likewise apart from the moving
            branch = router.branches[i]
            router.branches[i] = place = router.places[branch]
            router.places[branch] = place + 1
        for i in range(count):
            router.refs[router.branches[i]] = router.spare[i]
        return n_groups

    cdef inline int32_t walk(self, Py_ssize_t row, int32_t node) noexcept nogil:
        """As far as one case goes whole."""
        cdef const CodedTest* test = &self.tests[node]
        cdef int32_t branch
        while test.attribute >= 0:
            branch = whole_branch(
                test, &self.routes[0], code_at(&self.dataset.columns[test.attribute], row)
            )
            if branch < 0:
                break
            node = test.first_child + branch
            test = &self.tests[node]
        return node

    cdef void route(self, Router router, Py_ssize_t count, int32_t* at) noexcept nogil:
        cdef const NodeRows* bottom = router.groups
        cdef NodeRows group
        cdef RowRef ref
        cdef int attribute
        router.groups[0] = NodeRows(0, 0, count)
        router.groups += 1
        while router.groups > bottom:
            router.groups -= 1
            group = router.groups[0]
            attribute = self.tests[group.node].attribute
            if group.stop - group.start <= FEW_ROWS:
                for ref in router.refs[group.start:group.stop]:
                    at[ref.place] = self.walk(ref.row, group.node)
                continue
            if attribute >= 0:
                if self.tests[group.node].cut:
                    group.start = group.stop - self.fork(group, router)
                    router.groups += 2
                if group.start < group.stop:
                    router.groups += self.fan_out(group, router)
                    group.stop = router.places[<int>EVERY_BRANCH]
            for ref in router.refs[group.start:group.stop]:
                at[ref.place] = group.node

    cdef int descend(self, const uint32_t* rows, Py_ssize_t count, int32_t* at) except -1 nogil:
        """Take cases as far as they go whole. They go together, so that each test is one loop."""
        cdef Arena scratch = Arena(NULL, 0, 0)
        cdef Py_ssize_t i, n_nodes = self.nodes.shape[0]
        cdef Router router
        try:
            router.refs = <RowRef*>borrow(&scratch, 2 * count * sizeof(RowRef))
            router.spare = router.refs + count
            router.branches = <int32_t*>borrow(&scratch, count * sizeof(int32_t))
            router.groups = <NodeRows*>borrow(&scratch, (n_nodes + 1) * sizeof(NodeRows))
            router.places = <uint32_t*>borrow(&scratch, (n_nodes + 1) * sizeof(uint32_t)) + 1
            for i in range(count):
                router.refs[i] = RowRef(rows[i], i)
            self.route(router, count, at)
        finally:
            empty_arena(&scratch, 0)
        return 0

    def trace_paths(self):
        """Find the attributes tested above each node, which `classify` needs for `consulted`."""
        cdef Py_ssize_t node, parent, attribute, n_nodes = self.nodes.shape[0]
        self.path_bits = np.zeros((n_nodes, (self.dataset.n_attributes + 7) // 8), np.uint8)
        cdef Py_ssize_t size = self.path_bits.shape[1]
        with nogil:
            for node in range(1, n_nodes):
                parent = self.nodes[node].parent
                attribute = self.nodes[parent].attribute
                memcpy(&self.path_bits[node, 0], &self.path_bits[parent, 0], size)
                self.path_bits[node, attribute >> 3] |= 1 << (attribute & 7)

    cdef void mark_paths(self, const int32_t* at, Py_ssize_t count, Workspace work) noexcept nogil:
        cdef Py_ssize_t byte, i, size = self.path_bits.shape[1]
        cdef const uint8_t* by_node
        cdef uint8_t* bits
        for byte in range(size):
            by_node, bits = &self.path_bits[0, byte], work.bits + byte * work.stride
            for i in range(count):
                bits[i] |= by_node[at[i] * size]

    def by_leaf(self):
        """By node: the class and confidence of a whole case that ends there; zeros at a test."""
        return self.leaf_predictions.base

    def locate(self, const uint32_t[::1] rows, int32_t[::1] at):
        """Fill in the last node that each row reaches whole."""
        with nogil:
            self.descend(&rows[0], rows.shape[0], &at[0])

    def classify(
        self,
        const uint32_t[::1] rows,
        uint16_t[::1] labels,
        float[::1] confidences,
        uint8_t[:, :] consulted,
        double[:, ::1] estimates,
    ):
        """Fill in each row's class and confidence, and add to any `consulted` and `estimates`."""
        cdef Path[::1] paths = np.empty(self.nodes.shape[0] + 1, PATH)
        cdef double[::1] scores = np.empty(self.dataset.n_classes)
        cdef Workspace work = Workspace(&paths[0], &scores[0], NULL, 0, NULL)
        cdef int32_t[::1] at = np.empty(rows.shape[0], np.int32)
        cdef Py_ssize_t i, ahead
        cdef Prediction prediction
        if consulted is not None:
            work.bits, work.stride = &consulted[0, 0], consulted.strides[0]
        with nogil:
            self.descend(&rows[0], rows.shape[0], &at[0])
            if consulted is not None:
                self.mark_paths(&at[0], rows.shape[0], work)
            for i in range(rows.shape[0]):
                ahead = at[min(i + LOOK_AHEAD, rows.shape[0] - 1)]
                prefetch(&self.leaf_predictions[ahead])
                prefetch(&self.tests[ahead])
                if estimates is not None:
                    prefetch(&self.estimates[ahead, 0])
                prediction = self.leaf_predictions[at[i]]
                if estimates is not None:
                    work.estimates = &estimates[i, 0]
                if self.tests[at[i]].attribute >= 0:
                    if consulted is not None:
                        work.bits = &consulted[0, i]
                    prediction = self.classify_from(rows[i], at[i], work)
                elif estimates is not None:
                    self.add_estimates(at[i], 1, work.estimates)
                labels[i], confidences[i] = prediction.label, prediction.confidence
