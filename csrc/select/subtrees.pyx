"""Grows and locally prunes C5.0's tree for one subset of the attributes after another.

It reaches the verdicts of growth.pyx and local_pruning.pyx, but walks over remembered sets of
cases. Trees share the subtrees that they have in common, and with them their verdicts, so cases
are touched only where a tree differs from all before it.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from ..core.intrinsics cimport prefetch
from ..core.memory cimport allocate_zeros, borrow, empty_arena, rewind
from ..tree.error_estimates cimport estimate_leaf
from ..tree.nodes cimport leaf_errors, no_cases, summary_of
from ..tree.problem cimport Mass, Problem
from ..tree.verdicts cimport (
    MAKE_LEAF,
    RAISE,
    UNDECIDED,
    collapses,
    is_worth_regrowing,
    may_raise,
    may_split,
    verdict_of,
    would_swarm,
)


cdef float FEW_TO_TRY = 500  # cases; so few are quicker to divide again than to remember
cdef uint64_t MIXER = 0x9E3779B97F4A7C15


cdef inline uint64_t hash_of(const Division* division, Node** children) noexcept nogil:
    cdef uint64_t hash = <size_t>division * MIXER
    cdef int branch
    for branch in range(division.test.n_branches):
        hash = (hash + <size_t>children[branch]) * MIXER
    return hash >> 32


cdef inline bint is_made_of(
    const Subtree* subtree, const Division* division, Node** children, int empty_label
) noexcept nogil:
    return (
        subtree.division == division
        and subtree.node.empty_label == empty_label
        and memcmp(subtree.node.children, children, division.test.n_branches * sizeof(Node*)) == 0
    )


cdef inline bint is_reached(const CaseSet* part) noexcept nogil:
    return part != NULL and part.reached


cdef inline bint is_unchanged(
    const Problem* problem, const Frame* frame, int branch
) noexcept nogil:
    """Whether a branch gets just the cases that it was last pruned with."""
    cdef const CaseSet* before = frame.subtree.division.parts[branch]
    if not (frame.has_gained and frame.division.n_unknown == 0 and is_reached(before)):
        return False
    cdef const Mass* masses = frame.division.parts[branch].leaf.masses
    return memcmp(masses, before.leaf.masses, problem.n_classes * sizeof(Mass)) == 0


@cython.final
cdef class Subtrees:
    def __cinit__(self, Offers offers):
        self.sets, self.offers = offers.sets, offers
        self.enlarge_table()

    def __dealloc__(self):
        free(self.table)
        empty_arena(&self.frames, 0)

    cdef void forget(self) noexcept nogil:
        """When the sets have been forgotten."""
        memset(self.table, 0, self.n_slots * sizeof(Subtree*))
        self.n_subtrees = 0

    cdef int enlarge_table(self) except -1 nogil:
        cdef size_t slot, n_slots = max(<size_t>256, 4 * self.n_slots)
        cdef Subtree** table = <Subtree**>allocate_zeros(n_slots * sizeof(Subtree*))
        cdef Subtree* subtree
        for slot in range(self.n_slots):
            while self.table[slot] != NULL:
                subtree = self.table[slot]
                self.table[slot] = subtree.next
                subtree.next = table[subtree.hash & (n_slots - 1)]
                table[subtree.hash & (n_slots - 1)] = subtree
        free(self.table)
        self.table, self.n_slots = table, n_slots
        return 0

    cdef Subtree* subtree_of(
        self, Division* division, Node** children, int empty_label
    ) except NULL nogil:
        """Most divisions only ever have one, so the first stays out of the table."""
        cdef size_t size = division.test.n_branches * sizeof(Node*)
        cdef Subtree* subtree = <Subtree*>division.first_subtree
        cdef uint64_t hash = 0
        if subtree != NULL and not is_made_of(subtree, division, children, empty_label):
            hash = hash_of(division, children)
            subtree = self.table[hash & (self.n_slots - 1)]
            while subtree != NULL and not is_made_of(subtree, division, children, empty_label):
                subtree = subtree.next
        if subtree != NULL:
            return subtree

        subtree = <Subtree*>self.sets.keep(sizeof(Subtree) + size)
        subtree.node = division.divided.leaf
        subtree.node.test, subtree.node.empty_label = division.test, empty_label
        subtree.node.children = <Node**>memcpy(subtree + 1, children, size)
        subtree.division, subtree.hash, subtree.loss = division, hash, -1
        if division.first_subtree == NULL:
            division.first_subtree = &subtree.node
            return subtree
        if 2 * self.n_subtrees > self.n_slots:
            self.enlarge_table()
        subtree.next = self.table[hash & (self.n_slots - 1)]
        self.table[hash & (self.n_slots - 1)] = subtree
        self.n_subtrees += 1
        return subtree

    cdef Frame* push(self, Frame* parent, CaseSet* cases, Division* division) except NULL nogil:
        cdef Arena mark = self.frames
        cdef Frame* frame = <Frame*>borrow(
            &self.frames, sizeof(Frame) + division.test.n_branches * sizeof(Node*)
        )
        frame.parent, frame.mark, frame.cases, frame.division = parent, mark, cases, division
        frame.children, frame.branch, frame.estimate = <Node**>(frame + 1), -1, 0
        return frame

    cdef Frame* pop(self, Frame* frame) noexcept nogil:
        rewind(&self.frames, frame.mark)
        return frame.parent

    cdef Frame* begin_growth(self, Frame* parent, Division* division) except NULL nogil:
        cdef CaseSet* cases = division.divided
        cdef const CaseSet* part
        if would_swarm(
            &self.sets.problem, cases.count, division.n_unknown, division.test.n_branches
        ):
            division = self.sets.division_of(cases, &division.test, NULL, True)
        # What is remembered lies far apart, and waiting for it is most of the time of a walk.
        prefetch(division.first_subtree)
        for part in division.parts[:division.test.n_branches]:
            if part != NULL and part.offers != NULL:
                prefetch(part.offers)
                prefetch(part.offers + part.n_offers // 2)
                prefetch(part.divisions)
        return self.push(parent, cases, division)

    cdef Node* grow(self, Division* division, int empty_label, bint keeps_test) except NULL nogil:
        """Below a test that is given. A frame's `estimate` sums the training errors."""
        cdef const Problem* problem = &self.sets.problem
        cdef Frame* frame = self.begin_growth(NULL, division)
        cdef CaseSet* part
        cdef Node* node
        cdef float errors
        while True:
            frame.branch += 1
            if frame.branch < frame.division.test.n_branches:
                part, node, errors = frame.division.parts[frame.branch], &no_cases, 0
                if part != NULL and part.grown:
                    node, errors = &part.leaf, leaf_errors(&part.leaf)
                    if may_split(problem, node):
                        self.offers.best_division(part, self.subset, self.size, &division)
                        if division != NULL:
                            frame = self.begin_growth(frame, division)
                            continue
            else:
                node, errors = &frame.cases.leaf, leaf_errors(&frame.cases.leaf)
                if (frame.parent == NULL and keeps_test) or not collapses(
                    problem, frame.estimate, errors
                ):
                    errors = frame.estimate
                    node = &self.subtree_of(
                        frame.division,
                        frame.children,
                        empty_label if frame.parent == NULL else node.label,
                    ).node
                frame = self.pop(frame)
                if frame == NULL:
                    return node
            frame.children[frame.branch] = node
            frame.estimate += errors

    cdef float estimate_of(self, Node* node) noexcept nogil:
        """Of a leaf, or of a subtree that has its verdict."""
        if node.errors < 0 and node.test.n_branches == 0:
            node.errors = estimate_leaf(&self.sets.problem, summary_of(node))
        return node.errors

    cdef Frame* begin_trial(
        self, Frame* parent, CaseSet* cases, Subtree* subtree, bint is_extra
    ) except NULL nogil:
        cdef Division* base = subtree.division if is_extra and subtree.takes_extras else NULL
        cdef CaseSet* listed = cases
        cdef bint is_passing = not self.sets.is_passing and cases.count <= FEW_TO_TRY
        # The sets of trials can grow with the square of the depth.
        is_passing &= cases.leaf.weight <= FEW_TO_TRY or self.sets.kept_bytes > self.sets.most_bytes
        if is_passing:
            listed = self.sets.passing_copy(cases)
        if is_extra and base == NULL:
            listed = self.sets.join(listed, subtree.division.divided)
        cdef Frame* frame = self.push(
            parent, cases, self.sets.division_of(listed, &subtree.node.test, base, False)
        )
        frame.subtree, frame.is_passing = subtree, is_passing
        return frame

    cdef float trial(self, CaseSet* cases, Subtree* subtree, bint is_extra) except -1 nogil:
        """A pruned subtree's estimate, if it had these cases."""
        if cases.tried == &subtree.node:
            return cases.tried_estimate
        cdef Frame* frame = self.begin_trial(NULL, cases, subtree, is_extra)
        cdef Division* division
        cdef CaseSet* part
        cdef Node* child
        while not self.offers.stop[0]:
            frame.branch += 1
            division = frame.division
            if frame.branch == division.test.n_branches:
                part = frame.cases
                part.tried = &frame.subtree.node
                part.tried_estimate = frame.estimate + division.pool_estimate
                self.sets.is_passing &= not frame.is_passing
                frame = self.pop(frame)
                if frame == NULL:
                    return part.tried_estimate
                frame.estimate += part.tried_estimate
                continue
            part, child = division.parts[frame.branch], frame.subtree.node.children[frame.branch]
            if not is_reached(part) or part.pooled:
                continue
            if child.test.n_branches == 0:
                frame.estimate += self.estimate_of(&part.leaf)
            elif part.source != division:  # it gains no cases
                frame.estimate += child.errors
            elif part.tried == child:
                frame.estimate += part.tried_estimate
            else:
                frame = self.begin_trial(frame, part, <Subtree*>child, division.base != NULL)
        return INFINITY

    cdef int judge(self, Subtree* subtree) except -1 nogil:
        """Reach a verdict on a test whose branches are pruned."""
        cdef Division* division = subtree.division
        cdef Node* node = &subtree.node
        cdef Node* child
        cdef float estimate = 0, if_raised = INFINITY
        cdef int branch, best = -1
        subtree.takes_extras = division.n_unknown == 0
        for branch in range(node.test.n_branches):
            child = node.children[branch]
            if not is_reached(division.parts[branch]):  # it is as other cases left it
                subtree.takes_extras &= child.test.n_branches == 0
                continue
            if not division.parts[branch].pooled:
                estimate += self.estimate_of(child)
            if may_raise(&self.sets.problem, node, child):
                if best < 0 or child.weight > node.children[best].weight:
                    best = branch
        if best >= 0 and division.n_unknown:
            if_raised = self.trial(division.divided, <Subtree*>node.children[best], False)
        elif best >= 0:
            if_raised = self.trial(
                self.sets.rest_of(division.parts[best]), <Subtree*>node.children[best], True
            )
        node.errors, subtree.raisable = estimate + division.pool_estimate, best
        subtree.verdict = verdict_of(
            self.estimate_of(&division.divided.leaf), node.errors, if_raised
        )
        return 0

    cdef Frame* begin_visit(
        self, Frame* parent, CaseSet* cases, Subtree* subtree, bint may_regrow, bint has_gained
    ) except NULL nogil:
        cdef Division* division = subtree.division
        if division.divided != cases or division.is_thinned:
            division = self.sets.division_of(cases, &division.test, NULL, False)
        cdef Frame* frame = self.push(parent, cases, division)
        frame.subtree, frame.may_regrow, frame.has_gained = subtree, may_regrow, has_gained
        frame.given, frame.given_leave, frame.n_regrown = subtree, may_regrow, self.n_regrown
        return frame

    cdef Frame* raise_branch(self, Frame* frame, Subtree* subtree) except NULL nogil:
        """Begin the visit again, with a branch in the place of its test."""
        cdef Frame before = frame[0]
        cdef Node* raised = subtree.node.children[subtree.raisable]
        cdef bint regrow = frame.may_regrow and is_worth_regrowing(&subtree.node, raised)
        self.pop(frame)
        if regrow:
            self.n_regrown += 1
            raised = self.grow(
                self.sets.division_of(before.cases, &raised.test, NULL, False), raised.label, True
            )
        frame = self.begin_visit(before.parent, before.cases, <Subtree*>raised, False, not regrow)
        frame.given, frame.given_leave = before.given, before.given_leave
        frame.n_regrown = before.n_regrown
        return frame

    cdef Node* prune(self, Subtree* grown) except NULL nogil:
        cdef Frame* frame = self.begin_visit(
            NULL, self.sets.root, grown, self.sets.problem.policy.regrow, False
        )
        cdef Subtree* subtree
        cdef CaseSet* part
        cdef Node* node
        cdef bint has_gained
        while not self.offers.stop[0]:
            frame.branch += 1
            if frame.branch < frame.division.test.n_branches:
                part = frame.division.parts[frame.branch]
                node = frame.subtree.node.children[frame.branch]
                subtree = <Subtree*>node
                if not is_reached(part):
                    pass
                elif node.test.n_branches == 0:
                    node = &part.leaf
                elif subtree.pruned[frame.may_regrow].cases == part:
                    node = subtree.pruned[frame.may_regrow].result
                elif not is_unchanged(&self.sets.problem, frame, frame.branch):
                    has_gained = frame.has_gained and frame.division.n_unknown == 0
                    has_gained &= is_reached(frame.subtree.division.parts[frame.branch])
                    frame = self.begin_visit(frame, part, subtree, frame.may_regrow, has_gained)
                    continue
            else:
                subtree = self.subtree_of(
                    frame.division, frame.children, frame.subtree.node.empty_label
                )
                if subtree.verdict == UNDECIDED:
                    self.judge(subtree)
                if subtree.verdict == RAISE:
                    frame = self.raise_branch(frame, subtree)
                    continue
                node = &frame.cases.leaf if subtree.verdict == MAKE_LEAF else &subtree.node
                if frame.n_regrown == self.n_regrown:  # or the result depends on the subset
                    frame.given.pruned[frame.given_leave] = Pruned(frame.cases, node)
                frame = self.pop(frame)
                if frame == NULL:
                    return node
            frame.children[frame.branch] = node
        return &self.sets.root.leaf

    cdef Node* build(self, const int* subset, int size) except NULL nogil:
        """The tree for some attributes, in ascending order. It lasts until all is forgotten, as
        it must be after a stop or a failure."""
        cdef Node* node = &self.sets.root.leaf
        cdef Division* division = NULL
        self.subset, self.size = subset, size
        empty_arena(&self.frames, self.frames.size)
        self.offers.search.drop_all_legacies()
        if self.sets.root.count and may_split(&self.sets.problem, node):
            self.offers.best_division(self.sets.root, subset, size, &division)
        if division != NULL:
            node = self.grow(division, node.label, False)
        return self.prune(<Subtree*>node) if node.test.n_branches else node
