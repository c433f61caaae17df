"""Local pruning. Children first, each test is kept, made a leaf, or replaced by its largest
subtree ("raising"), whichever has the lowest estimate of errors.

A visit sends cases through one node and sums its branches' estimates. The same visit, storing
nothing, is the trial of a subtree that might be raised.
"""

from libc.math cimport INFINITY
from libc.stdint cimport UINT32_MAX, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from ..core.dataset cimport FIRST_VALUE, NOT_APPLICABLE
from ..core.memory cimport Arena, allocate, allocate_zeros, borrow
from ..core.thread_pool cimport Worker, new_task, spawn
from .error_estimates cimport estimate_leaf
from .growth cimport growth_task
from .nodes cimport (
    EVERY_BRANCH,
    ClassMasses,
    Summary,
    classes_of,
    count_to_keep,
    keep_classes,
    lone_node,
    make_leaf,
    no_cases,
    size_to_keep,
    summarise,
    summary_of,
    weigh,
)
from .partition cimport (
    Partition,
    add_to_branch,
    complete_masses,
    copy_fractions,
    deal,
    divide,
    find_outside,
    masses_of,
    share_out,
    weigh_branches,
)
from .problem cimport Mass
from .verdicts cimport (
    MAKE_LEAF,
    RAISE,
    Verdict,
    is_pooled,
    is_worth_regrowing,
    may_raise,
    verdict_of,
)


cdef enum Purpose:
    PRUNE
    PRUNE_AGAIN  # after raising, where each node has gained cases or is as it was
    TRY
    TRY_ADDING  # a trial given only the cases that the subtree's masses do not yet count

cdef enum:
    EFFORT_PER_CASE = 8  # a visit leads to several more
    FEWEST_TO_SIFT = 32

cdef struct Branch:
    Py_ssize_t start  # of its known cases
    Py_ssize_t count
    float share
    float estimate
    bint reached
    bint pooled

cdef struct Visit:
    Task task
    const Problem* problem
    Node* node
    int branch  # of the parent
    Purpose purpose
    bint may_regrow
    float* estimate
    Case* cases
    Py_ssize_t count
    ClassMasses classes  # of them, and of any that the node's masses already count
    Case* own_cases  # if not a slice of the parent's
    Branch* parts
    int largest  # its cases come last, after the unknown ones, and it works on both in place
    Case* unknown  # at their full weights
    Py_ssize_t n_unknown
    float pool_estimate
    float subtree_estimate
    float raised_estimate
    int raisable


cdef void free_scratch(Visit* visit) noexcept nogil:
    free(visit.parts)
    free(visit.unknown)
    visit.parts, visit.unknown = NULL, NULL


cdef void release_visit(Task* task) noexcept nogil:
    free_scratch(<Visit*>task)
    free((<Visit*>task).own_cases)
    free(task)


cdef Visit* new_visit(
    const Problem* problem,
    Node* node,
    Purpose purpose,
    Py_ssize_t count,
    ClassMasses classes,
    float* estimate,
) except NULL nogil:
    cdef int n_kept = count_to_keep(problem, classes)
    cdef size_t size = sizeof(Visit) + size_to_keep(problem, n_kept)
    cdef Visit* visit = <Visit*>new_task(size, enter, release_visit)
    visit.classes = keep_classes(problem, classes, n_kept, <Mass*>(visit + 1))
    visit.problem, visit.node, visit.purpose = problem, node, purpose
    visit.count, visit.estimate = count, estimate
    return visit


cdef Task* pruning_task(
    const Problem* problem, Node* node, Case* cases, Py_ssize_t count
) except NULL nogil:
    cdef Visit* visit = new_visit(problem, node, PRUNE, count, classes_of(node), &node.errors)
    visit.cases = visit.own_cases = cases
    visit.may_regrow = problem.policy.regrow
    return &visit.task


cdef inline bint is_trial(const Visit* visit) noexcept nogil:
    return visit.purpose >= TRY


cdef int enter_with_fractions(Task* task, Worker* worker) except -1 nogil:
    """Copy this branch's cases only now, so that waiting visits hold no memory."""
    cdef Visit* visit = <Visit*>task
    cdef const Visit* parent = <Visit*>task.parent
    cdef const Branch* part = &parent.parts[visit.branch]
    visit.cases = visit.own_cases = <Case*>allocate(visit.count * sizeof(Case))
    memcpy(visit.cases, parent.cases + part.start, part.count * sizeof(Case))
    copy_fractions(
        visit.problem, parent.unknown, parent.n_unknown, part.share, visit.cases + part.count
    )
    return enter(task, worker)


cdef int enter_as_trial(Task* task, Worker* worker) except -1 nogil:
    """Copy the cases of the node that this subtree might replace, or those it lacks."""
    cdef Visit* visit = <Visit*>task
    cdef const Visit* parent = <Visit*>task.parent
    cdef Py_ssize_t before = min(parent.parts[parent.raisable].start, visit.count)
    cdef Py_ssize_t after = visit.count - before
    visit.cases = visit.own_cases = <Case*>allocate(visit.count * sizeof(Case))
    memcpy(visit.cases, parent.cases, before * sizeof(Case))
    memcpy(visit.cases + before, parent.cases + parent.count - after, after * sizeof(Case))
    return enter(task, worker)


cdef int majority_branch(const Node* node) noexcept nogil:
    """The one with most of the weight, if it takes a range of codes; or else -1."""
    cdef int branch
    for branch in range(1, node.test.n_branches if node.test.routes == NULL else 0):
        if 2 * node.children[branch].weight >= node.weight:
            return branch
    return -1


cdef Py_ssize_t sift(Visit* visit, int branch, Arena* scratch) except -1 nogil:
    """Bring the cases that do not take just this branch to the front, and count them."""
    cdef uint32_t cut = visit.node.test.cut, low = branch + 1, high = low
    if cut:
        low = <uint32_t>FIRST_VALUE if branch == 1 else cut + 1
        high = cut if branch == 1 else UINT32_MAX
    cdef uint32_t* places = <uint32_t*>borrow(scratch, (visit.count + 1) * sizeof(uint32_t))
    cdef Case* cases = visit.cases
    cdef Py_ssize_t i, count = find_outside(
        visit.problem, visit.node.test.attribute, low, high, cases, visit.count, places
    )
    for i in range(count):
        cases[i], cases[places[i]] = cases[places[i]], cases[i]
    return count


cdef Py_ssize_t divide_cases(
    Visit* visit, bint may_sift, Arena* scratch, Partition* partition
) except -1 nogil:
    """Most tests set a few cases aside, so the others' masses are found by subtraction. Return how
    many cases, from the first, `partition` has branches for; the rest take the largest."""
    cdef const Node* node = visit.node
    cdef Py_ssize_t j, count = visit.count
    cdef int branch, largest = majority_branch(node) if may_sift and count >= FEWEST_TO_SIFT else -1
    if largest >= 0:
        count = sift(visit, largest, scratch)
    divide(visit.problem, &node.test, visit.cases, count, visit.classes, scratch, partition)
    for branch in range(partition.n_branches if visit.purpose == TRY_ADDING else 0):
        if branch != largest:
            add_to_branch(partition, branch, classes_of(node.children[branch]))
    visit.largest = max(largest, 0)
    if largest < 0:
        for branch in range(partition.n_branches):
            if partition.counts[branch] > partition.counts[visit.largest]:
                visit.largest = branch
        return count
    cdef Mass* masses = masses_of(partition, largest).masses
    memcpy(masses, visit.classes.masses, partition.n_labels * sizeof(Mass))
    for branch in range(EVERY_BRANCH, partition.n_branches):
        for j in range(0 if branch == largest else partition.n_labels):
            masses[j] -= masses_of(partition, branch).masses[j]
    partition.counts[largest] = visit.count - count
    return count


cdef int group_cases(
    Visit* visit, const Partition* partition, Py_ssize_t count, Arena* scratch
) except -1 nogil:
    """Order so many of the cases by branch, and set the unknown ones aside."""
    cdef Case** targets = <Case**>borrow(scratch, (partition.n_branches + 1) * sizeof(Case*)) + 1
    cdef Py_ssize_t place = 0
    cdef int branch
    for branch in range(partition.n_branches):
        visit.parts[branch].start, visit.parts[branch].share = place, partition.shares[branch]
        targets[branch] = visit.cases + place
        place += partition.counts[branch] * (branch != visit.largest)
    visit.parts[visit.largest].start = place
    targets[EVERY_BRANCH] = visit.cases + place
    targets[visit.largest] = visit.cases + place + visit.n_unknown
    cdef size_t size = count * sizeof(Case)
    deal(partition, <Case*>memcpy(borrow(scratch, size), visit.cases, size), count, targets)
    if visit.n_unknown:
        size = visit.n_unknown * sizeof(Case)
        visit.unknown = <Case*>memcpy(allocate(size), visit.cases + place, size)
    return 0


cdef inline bint has_subtrees(const Node* node) noexcept nogil:
    cdef int branch
    for branch in range(node.test.n_branches):
        if node.children[branch].test.n_branches:
            return True
    return False


cdef bint is_unchanged(const Visit* visit, const Partition* partition, int branch) noexcept nogil:
    """Whether a subtree gets just the cases that it was last pruned with."""
    cdef const Node* child = visit.node.children[branch]
    if visit.n_unknown or not child.pruned or visit.purpose == PRUNE or visit.purpose == TRY:
        return False
    if visit.purpose == TRY_ADDING:
        return partition.counts[branch] == 0
    cdef const Mass* masses = masses_of(partition, branch).masses
    cdef Mass surplus
    cdef int j, kept = 0
    for j in range(partition.n_labels):
        surplus = masses[j]
        if kept < child.n_labels and child.labels[kept] == partition.labels[j]:
            surplus -= child.masses[kept]
            kept += 1
        if surplus:
            return False
    return kept == child.n_labels


cdef int visit_child(Visit* visit, int branch, ClassMasses classes, Worker* worker) except -1 nogil:
    cdef Branch* part = &visit.parts[branch]
    cdef Purpose purpose = visit.purpose
    if purpose == PRUNE_AGAIN and visit.n_unknown:  # a share may have shrunk
        purpose = PRUNE
    cdef Visit* child = new_visit(
        visit.problem,
        visit.node.children[branch],
        purpose,
        part.count + visit.n_unknown,
        classes,
        &part.estimate,
    )
    child.branch, child.may_regrow = branch, visit.may_regrow
    if visit.n_unknown and branch != visit.largest:
        child.task.step = enter_with_fractions
    else:
        child.cases = visit.cases + part.start
        copy_fractions(visit.problem, visit.unknown, visit.n_unknown, part.share, child.cases)
    spawn(worker, &visit.task, &child.task, child.count * EFFORT_PER_CASE)
    return 0


cdef int enter(Task* task, Worker* worker) except -1 nogil:
    cdef Visit* visit = <Visit*>task
    cdef const Problem* problem = visit.problem
    cdef Node* node = visit.node
    cdef Partition partition
    if node.test.n_branches == 0:
        return 0
    cdef bint goes_on = has_subtrees(node)
    cdef Py_ssize_t n_divided = divide_cases(visit, goes_on, &worker.scratch, &partition)
    if not is_trial(visit):
        weigh(problem, node, visit.classes)
    share_out(problem, &partition, summarise(problem, visit.classes).weight)
    weigh_branches(problem, &partition, True)
    visit.n_unknown = partition.counts[EVERY_BRANCH]
    visit.parts = <Branch*>allocate_zeros(partition.n_branches * sizeof(Branch))
    if visit.n_unknown or goes_on:
        group_cases(visit, &partition, n_divided, &worker.scratch)

    cdef size_t size = partition.n_labels * sizeof(Mass)
    cdef ClassMasses classes, pool = visit.classes
    pool.masses = <Mass*>memset(borrow(&worker.scratch, size), 0, size)
    cdef float pool_weight = 0
    cdef Node* child
    cdef Branch* part
    cdef int branch, j
    for branch in range(partition.n_branches):
        child, part = node.children[branch], &visit.parts[branch]
        part.count = partition.counts[branch]
        if partition.weights[branch] < problem.policy.least_branch:
            continue
        part.reached = True
        part.pooled = is_pooled(problem, partition.weights[branch])
        classes = masses_of(&partition, branch)
        if visit.n_unknown:
            complete_masses(problem, &partition, branch, visit.unknown)
        if part.pooled:
            pool_weight += partition.weights[branch]
            for j in range(pool.count):
                pool.masses[j] += classes.masses[j]
            if is_trial(visit):
                continue
        if is_unchanged(visit, &partition, branch):
            part.estimate = child.errors
        elif child.test.n_branches:
            visit_child(visit, branch, classes, worker)
        elif is_trial(visit):
            part.estimate = estimate_leaf(problem, summarise(problem, classes))
        else:
            if child == &no_cases:
                node.children[branch] = child = lone_node()
            weigh(problem, child, classes)
            child.errors = part.estimate = estimate_leaf(problem, summary_of(child))
            child.pruned = True
    cdef Summary pooled
    visit.pool_estimate = 0
    if pool_weight > 0:
        pooled = summarise(problem, pool)
        pooled.weight = pool_weight
        visit.pool_estimate = estimate_leaf(problem, pooled)
    task.step = sum_up
    return 0


cdef int restore_unknown(Visit* visit, Arena* scratch) except -1 nogil:
    """Put the unknown cases back at full weight, wherever the largest branch has left them."""
    cdef Case* cases = visit.cases + visit.parts[visit.largest].start
    cdef Py_ssize_t i, count = visit.cases + visit.count - cases
    cdef uint32_t* places = <uint32_t*>borrow(scratch, (count + 1) * sizeof(uint32_t))
    find_outside(
        visit.problem, visit.node.test.attribute, NOT_APPLICABLE, UINT32_MAX, cases, count, places
    )
    for i in range(visit.n_unknown):
        cases[places[i]] = visit.unknown[i]
    return 0


cdef int raisable_branch(const Visit* visit) noexcept nogil:
    cdef const Node* node = visit.node
    cdef const Node* child
    cdef int branch, best = -1
    if visit.problem.policy.release_8:  # the heaviest, whatever it is; a leaf adds no new choice
        best = 0
        for branch in range(node.test.n_branches):
            if node.children[branch].weight >= node.children[best].weight:
                best = branch
        return best if node.children[best].test.n_branches else -1
    for branch in range(node.test.n_branches):
        child = node.children[branch]
        if (
            visit.parts[branch].reached
            and may_raise(visit.problem, node, child)
            and (best < 0 or child.weight > node.children[best].weight)
        ):
            best = branch
    return best


cdef int sum_up(Task* task, Worker* worker) except -1 nogil:
    cdef Visit* visit = <Visit*>task
    cdef Node* node = visit.node
    cdef Node* child
    cdef float estimate = 0
    cdef int branch
    for branch in range(node.test.n_branches):
        if not visit.parts[branch].pooled:
            estimate += visit.parts[branch].estimate
    visit.estimate[0] = visit.subtree_estimate = estimate + visit.pool_estimate
    if is_trial(visit):
        return 0

    node.has_fractions = visit.n_unknown > 0
    for branch in range(node.test.n_branches):
        child = node.children[branch]
        if child == &no_cases:
            node.has_fractions |= visit.parts[branch].count > 0
        elif not visit.parts[branch].reached:  # it keeps masses that are now out of date
            child.pruned, node.has_fractions = False, True
        node.has_fractions |= child.has_fractions
    if visit.n_unknown:
        restore_unknown(visit, &worker.scratch)

    visit.raised_estimate = INFINITY
    visit.raisable = raisable_branch(visit)
    task.step = decide
    if visit.raisable < 0:
        return 0
    child = node.children[visit.raisable]
    cdef bint adding = visit.n_unknown == 0 and not child.has_fractions
    cdef Visit* trial = new_visit(
        visit.problem,
        child,
        TRY_ADDING if adding else TRY,
        visit.count - (visit.parts[visit.raisable].count if adding else 0),
        visit.classes,
        &visit.raised_estimate,
    )
    trial.task.step = enter_as_trial
    spawn(worker, task, &trial.task, 0)
    return 0


cdef int decide(Task* task, Worker* worker) except -1 nogil:
    cdef Visit* visit = <Visit*>task
    cdef const Problem* problem = visit.problem
    cdef Node* node = visit.node
    cdef float as_leaf = estimate_leaf(problem, summary_of(node))
    free_scratch(visit)
    cdef Verdict verdict = verdict_of(as_leaf, visit.subtree_estimate, visit.raised_estimate)
    if verdict == MAKE_LEAF:
        make_leaf(node)
        visit.estimate[0] = as_leaf
    elif verdict == RAISE:
        return raise_subtree(visit, worker)
    node.errors, node.pruned = visit.estimate[0], True
    return 0


cdef int raise_subtree(Visit* visit, Worker* worker) except -1 nogil:
    cdef Node* node = visit.node
    cdef Node* child = node.children[visit.raisable]
    cdef Node raised = child[0]
    cdef bint regrow = visit.may_regrow and is_worth_regrowing(node, &raised)
    cdef size_t size = visit.count * sizeof(Case)
    cdef Case* cases
    child.test.routes = NULL
    if not regrow:
        child.children = NULL
    make_leaf(node)
    node.test, node.label, node.empty_label = raised.test, raised.label, raised.empty_label
    visit.may_regrow = False
    visit.task.step = enter
    if regrow:
        visit.purpose = PRUNE
        cases = <Case*>memcpy(allocate(size), visit.cases, size)
        spawn(worker, &visit.task, growth_task(visit.problem, node, cases, visit.count), 0)
    else:
        visit.purpose = PRUNE_AGAIN
        node.children = raised.children
    return 0
