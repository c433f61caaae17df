"""Grows a tree by divide and conquer. Each node is a task of four steps:

1. `search` gathers the attributes' offers,
2. `split` takes the best one and divides the cases among the children,
3. `descend` starts the children that may themselves split,
4. `collapse` undoes the split if the finished subtree makes no fewer errors.

Near the root, the work on attributes in the first two steps is shared among idle threads.
"""

from libc.limits cimport INT_MAX
from libc.math cimport rintf
from libc.stdint cimport int32_t
from libc.stdlib cimport free
from libc.string cimport memset

from .choice cimport choose_attribute
from .crew cimport Hand, hands_for, new_task, spawn
from .division cimport Division, complete_masses, copy_fractions, divide, share_out, weigh_branches
from .entropy cimport Information, add_part, bits_in
from .frames cimport Frame, Move, deal_lists, free_frame, prepare_frame, share_lists
from .memory cimport Arena, allocate, allocate_zeros, borrow
from .nodes cimport EVERY_BRANCH, NO_BRANCH, leaf_errors, make_leaf, no_cases, weigh
from .problem cimport Mass, Offer, Site, fraction_of, mass_reaching, weight_of
from .survey cimport make_test, part_start, survey


cdef struct Bud:
    Task task
    const Problem* problem
    Node* node
    bint keeps_test
    int branch  # of the parent
    Frame frame
    Site site
    Offer* offers  # the site's classes follow them
    Move* moves
    Bud** shoots  # the children that will be searched; the first inherits this frame's buffers
    int n_shoots

ctypedef int (*Chore)(Bud* bud, int part, int n_parts, Hand* hand) except -1 nogil

cdef struct Part:
    Task task
    Bud* bud
    Chore chore
    int number
    int n_parts


cdef void release_part(Task* task) noexcept nogil:
    free(task)


cdef int do_part(Task* task, Hand* hand) except -1 nogil:
    cdef Part* part = <Part*>task
    return part.chore(part.bud, part.number, part.n_parts, hand)


cdef int share_chore(Bud* bud, Chore chore, int n_attributes, Hand* hand) except -1 nogil:
    cdef Py_ssize_t effort = bud.frame.count * n_attributes
    cdef int number, n_parts = max(1, min(hands_for(hand, effort), n_attributes))
    cdef Part* part
    for number in range(1, n_parts):
        part = <Part*>new_task(sizeof(Part), do_part, release_part)
        part.bud, part.chore, part.number, part.n_parts = bud, chore, number, n_parts
        spawn(hand, &bud.task, &part.task, effort)
    return chore(bud, 0, n_parts, hand)


cdef void free_workings(Bud* bud) noexcept nogil:
    cdef int i
    for i in range(bud.n_shoots):
        if bud.shoots[i] != NULL:
            release_bud(&bud.shoots[i].task)
    free_frame(&bud.frame)
    free(bud.offers)
    free(bud.moves)
    free(bud.shoots)
    bud.offers, bud.moves, bud.shoots, bud.n_shoots = NULL, NULL, NULL, 0


cdef void release_bud(Task* task) noexcept nogil:
    free_workings(<Bud*>task)
    free((<Bud*>task).frame.own_lists)
    free(task)


cdef Bud* new_bud(const Problem* problem, Node* node, Py_ssize_t count) except NULL nogil:
    cdef Bud* bud = <Bud*>new_task(sizeof(Bud), search, release_bud)
    bud.problem, bud.node = problem, node
    bud.frame.count = count
    return bud


cdef Task* growth_task(
    const Problem* problem, Node* node, Case* cases, Py_ssize_t count
) except NULL nogil:
    cdef Bud* bud = new_bud(problem, node, count)
    bud.frame.cases = bud.frame.case_block = cases
    bud.keeps_test = node.test.n_branches > 0
    bud.task.step = begin
    return &bud.task


cdef int begin(Task* task, Hand* hand) except -1 nogil:
    cdef Bud* bud = <Bud*>task
    cdef Frame* frame = &bud.frame
    frame.first_sorted = frame.n_counted = bud.problem.positions.count
    cdef Mass one = mass_reaching(bud.problem, 1)
    cdef Case case
    frame.is_whole = True
    for case in frame.cases[:frame.count]:
        frame.is_whole &= case.mass == one
    if frame.count == 0:
        return 0
    if bud.keeps_test:
        return split(task, hand)
    bud.node.errors = leaf_errors(bud.problem, bud.node)
    return search(task, hand) if may_split(bud.problem, bud.node) else 0


cdef inline float leaf_allowance(const Problem* problem, const Node* node) noexcept nogil:
    return rintf(problem.policy.leaves_per_case * node.weight)


cdef inline bint may_split(const Problem* problem, const Node* node) noexcept nogil:
    return not (
        <float>weight_of(problem, node.masses[node.label]) >= problem.policy.purity * node.weight
        or node.weight < 2 * problem.policy.min_cases
        or (problem.policy.leaves_per_case > 0 and leaf_allowance(problem, node) < 2)
    )


cdef int search(Task* task, Hand* hand) except -1 nogil:
    cdef Bud* bud = <Bud*>task
    cdef const Problem* problem = bud.problem
    cdef const Node* node = bud.node
    bud.offers = <Offer*>allocate_zeros(
        problem.n_attributes * sizeof(Offer) + problem.n_classes * sizeof(int)
    )
    cdef int* classes = <int*>(bud.offers + problem.n_attributes)
    cdef Information information = Information(0, 0)
    cdef int label, n_present = 0, most_branches = INT_MAX
    for label in range(problem.n_classes):
        if node.masses[label]:
            classes[n_present] = label
            n_present += 1
            add_part(&information, weight_of(problem, node.masses[label]))
    if problem.policy.leaves_per_case > 0:
        most_branches = <int>leaf_allowance(problem, node) + 1
    bud.site = Site(
        problem,
        node.masses,
        classes,
        n_present,
        node.weight,
        bits_in(information) / node.weight,
        most_branches,
        mass_reaching(problem, problem.policy.min_cases),
        NULL,
    )
    prepare_frame(&bud.site, &bud.frame)
    task.step = split
    return share_chore(bud, survey_part, problem.positions.count, hand)


cdef int survey_part(Bud* bud, int part, int n_parts, Hand* hand) except -1 nogil:
    return survey(&bud.site, &bud.frame, part, n_parts, hand, bud.offers)


cdef Case* unknown_cases(const Bud* bud, Division* division, Arena* scratch) except NULL nogil:
    """The cases that go down every branch. Tiny fractions are dropped where they would swarm."""
    cdef const Case* cases = bud.frame.cases
    cdef Py_ssize_t i, kept = 0, count = bud.frame.count, n_unknown = division.counts[EVERY_BRANCH]
    cdef Case* unknown = <Case*>borrow(scratch, n_unknown * sizeof(Case))
    cdef bint thin = count > 1000 and 2 * n_unknown > count and division.n_branches >= 10
    thin &= not bud.problem.policy.release_8
    for i in range(count if n_unknown else 0):
        if division.branches[i] != EVERY_BRANCH:
            continue
        if thin and weight_of(bud.problem, cases[i].mass) < 0.1:
            division.branches[i] = NO_BRANCH
            division.masses[<int>cases[i].label - bud.problem.n_classes] -= cases[i].mass
        else:
            unknown[kept] = cases[i]
            kept += 1
    division.counts[EVERY_BRANCH] = kept
    return unknown


cdef int make_children(Bud* bud, Division* division, const Case* unknown) except -1 nogil:
    """Make every child a leaf, and a shoot for each that may split, the largest first."""
    cdef const Problem* problem = bud.problem
    cdef Node* node = bud.node
    cdef Node* child
    cdef Bud* shoot
    cdef Py_ssize_t count
    cdef int branch
    cdef Py_ssize_t n_occupied = 0
    for branch in range(division.n_branches):
        n_occupied += not division.weights[branch] < problem.policy.least_branch
    cdef size_t size = sizeof(Node) + problem.n_classes * sizeof(Mass)
    node.children = <Node**>allocate(division.n_branches * sizeof(Node*) + n_occupied * size)
    node.empty_label = node.label
    cdef char* room = <char*>(node.children + division.n_branches)
    for branch in range(division.n_branches):
        node.children[branch] = &no_cases
    bud.shoots = <Bud**>allocate(n_occupied * sizeof(Bud*))
    for branch in range(division.n_branches):
        if division.weights[branch] < problem.policy.least_branch:
            continue
        node.children[branch] = child = <Node*>memset(room, 0, sizeof(Node))
        child.masses = <Mass*>(child + 1)
        room += size
        weigh(problem, child, complete_masses(problem, division, branch, unknown))
        child.errors = leaf_errors(problem, child)
        if may_split(problem, child):
            count = division.counts[branch] + division.counts[EVERY_BRANCH]
            bud.shoots[bud.n_shoots] = shoot = new_bud(problem, child, count)
            bud.n_shoots += 1
            shoot.branch, shoot.frame.first_sorted = branch, bud.frame.n_counted
            shoot.frame.is_whole = bud.frame.is_whole and count == division.counts[branch]
            if count > bud.shoots[0].frame.count:
                bud.shoots[0], bud.shoots[bud.n_shoots - 1] = shoot, bud.shoots[0]
    return 0


cdef struct Outlet:
    Case* cases
    Py_ssize_t place  # of the last one filled
    int step
    int32_t target


cdef int move_cases(
    Bud* bud, const Division* division, const Case* unknown, Arena* scratch
) except -1 nogil:
    """Fill the shoots with their cases, the unknown ones first, and record each case's move.
    Going backwards lets the first shoot close up at the end of the frame's own cases."""
    cdef Py_ssize_t i, n_unknown = division.counts[EVERY_BRANCH]
    cdef int branch, n_shoots = bud.n_shoots
    cdef bint bitwise = n_shoots <= 2
    cdef Case discarded
    cdef Case* cases = bud.frame.cases
    cdef Frame* frame
    cdef Outlet* outlet
    cdef Outlet* outlets = <Outlet*>borrow(scratch, (division.n_branches + 2) * sizeof(Outlet)) + 2
    for branch in range(NO_BRANCH, division.n_branches):
        outlets[branch] = Outlet(&discarded, 0, 0, 0 if bitwise else n_shoots)
    outlets[EVERY_BRANCH] = Outlet(
        <Case*>borrow(scratch, n_unknown * sizeof(Case)),
        n_unknown,
        1,
        (1 << n_shoots) - 1 if bitwise else <int>EVERY_BRANCH,
    )
    for i in range(n_shoots):
        frame = &bud.shoots[i].frame
        if i == 0:
            frame.case_block, bud.frame.case_block = bud.frame.case_block, NULL
            frame.cases = cases + bud.frame.count - frame.count
        else:
            frame.cases = frame.case_block = <Case*>allocate(frame.count * sizeof(Case))
        outlets[bud.shoots[i].branch] = Outlet(
            frame.cases, frame.count, 1, 1 << i if bitwise else i
        )
    if bud.frame.n_counted < bud.problem.positions.count:  # or there are no lists to deal
        bud.moves = <Move*>allocate(bud.frame.count * sizeof(Move))
    cdef Move* moves = bud.moves
    for i in reversed(range(bud.frame.count)):
        outlet = &outlets[division.branches[i]]
        outlet.place -= outlet.step
        if moves != NULL:
            moves[i] = Move(outlet.place, outlet.target)
        outlet.cases[outlet.place] = cases[i]
    for i in range(n_shoots):
        branch = bud.shoots[i].branch
        copy_fractions(
            bud.problem, unknown, n_unknown, division.shares[branch], outlets[branch].cases
        )
    return 0


cdef int bequeath_bins(Bud* bud, const Division* division) except -1 nogil:
    """Hand the histogram to the largest shoot, if correcting it is quicker than counting."""
    cdef Frame* frame = &bud.frame
    cdef Frame* heir = &bud.shoots[0].frame
    cdef int32_t branch = bud.shoots[0].branch
    cdef Py_ssize_t i, n = 0, n_departed = frame.count - division.counts[branch]
    if frame.bins == NULL or frame.n_counted == 0 or n_departed >= heir.count:
        return 0
    cdef Case* departed = <Case*>allocate((n_departed + 1) * sizeof(Case))
    for i in range(frame.count):
        departed[n] = Case(-frame.cases[i].mass, frame.cases[i].row, frame.cases[i].label)
        if division.branches[i] == EVERY_BRANCH:
            departed[n].mass += fraction_of(
                bud.problem, frame.cases[i].mass, division.shares[branch]
            )
        n += division.branches[i] != branch
    heir.departed, heir.n_departed = departed, n_departed
    heir.bins, heir.bin_stride = frame.bins, frame.bin_stride
    frame.bins = NULL
    return 0


cdef int split(Task* task, Hand* hand) except -1 nogil:
    cdef Bud* bud = <Bud*>task
    cdef const Problem* problem = bud.problem
    cdef Frame* frame = &bud.frame
    cdef Node* node = bud.node
    cdef int attribute
    if not bud.keeps_test:
        attribute = choose_attribute(&bud.site, bud.offers)
        if attribute < 0:
            return 0
        make_test(&bud.site, frame, attribute, bud.offers[attribute], hand, &node.test)

    cdef Division division
    divide(problem, &node.test, frame.cases, frame.count, &hand.scratch, &division)
    share_out(problem, &division, node.weight)
    cdef Case* unknown = unknown_cases(bud, &division, &hand.scratch)
    weigh_branches(problem, &division, False)
    make_children(bud, &division, unknown)
    task.step = descend
    if bud.n_shoots == 0:
        return 0
    bequeath_bins(bud, &division)
    move_cases(bud, &division, unknown, &hand.scratch)
    if bud.moves == NULL:
        return 0
    share_lists(problem, frame, shoot_frames(bud, &hand.scratch), bud.n_shoots)
    return share_chore(bud, deal_part, problem.positions.count - frame.n_counted, hand)


cdef Frame** shoot_frames(const Bud* bud, Arena* scratch) except NULL nogil:
    cdef Frame** frames = <Frame**>borrow(scratch, bud.n_shoots * sizeof(Frame*))
    cdef int i
    for i in range(bud.n_shoots):
        frames[i] = &bud.shoots[i].frame
    return frames


cdef int deal_part(Bud* bud, int part, int n_parts, Hand* hand) except -1 nogil:
    cdef int start = bud.frame.n_counted, stop = bud.problem.positions.count
    return deal_lists(
        bud.problem,
        &bud.frame,
        bud.moves,
        shoot_frames(bud, &hand.scratch),
        bud.n_shoots,
        part_start(start, stop, part, n_parts),
        part_start(start, stop, part + 1, n_parts),
        &hand.scratch,
    )


cdef int descend(Task* task, Hand* hand) except -1 nogil:
    cdef Bud* bud = <Bud*>task
    cdef Bud* shoot
    cdef int i
    for i in range(bud.n_shoots):
        shoot, bud.shoots[i] = bud.shoots[i], NULL
        spawn(hand, task, &shoot.task, shoot.frame.count * bud.problem.positions.count)
    free_workings(bud)
    if not bud.keeps_test:
        task.step = collapse
    return 0


cdef int collapse(Task* task, Hand* hand) except -1 nogil:
    cdef Node* node = (<Bud*>task).node
    cdef float errors = 0
    cdef int branch
    for branch in range(node.test.n_branches):
        errors += node.children[branch].errors
    cdef bint release_8 = (<Bud*>task).problem.policy.release_8
    if errors >= (node.errors - 1e-3 if release_8 else 0.999 * node.errors):
        make_leaf(node)
    else:
        node.errors = errors
    return 0
