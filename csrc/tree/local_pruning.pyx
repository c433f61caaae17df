"""Local pruning. Children first, each test is kept, made a leaf, or replaced by its largest
subtree ("raising"), whichever has the lowest estimate of errors.

A visit sends cases through one node and sums its branches' estimates. The same visit, storing
nothing, is the trial of a subtree that might be raised.
"""

from libc.math cimport INFINITY
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from ..core.intrinsics cimport add_atomically, load_atomically, store_atomically
from ..core.memory cimport allocate, allocate_to_fill, allocate_zeros, borrow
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
    complete_masses,
    copy_fractions,
    masses_of,
    share_out,
    weigh_branches,
)
from .problem cimport Mass
from .verdicts cimport (
    ALLOWANCE,
    MAKE_LEAF,
    RAISE,
    Verdict,
    is_pooled,
    is_worth_regrowing,
    may_raise,
    verdict_of,
)
from .visits cimport (
    PRUNE,
    PRUNE_AGAIN,
    PRUNE_AS_GROWN,
    TRY,
    TRY_ADDING,
    Branch,
    Purpose,
    Visit,
    divide_cases,
    group_cases,
    restore_unknown,
)


cdef enum:
    EFFORT_PER_CASE = 8  # a visit leads to several more
    FEWEST_TO_GIVE_UP = 64  # cases in a trial
    ALL_SPENT = 1 << 28  # a few threads can add so much more before they see that it is reached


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
    const Problem* problem, Node* node, Case* cases, Py_ssize_t count, bint as_grown
) except NULL nogil:
    cdef Purpose purpose = PRUNE_AS_GROWN if as_grown else PRUNE
    cdef Visit* visit = new_visit(problem, node, purpose, count, classes_of(node), &node.errors)
    visit.cases = visit.own_cases = cases
    visit.may_regrow = problem.policy.regrow
    return &visit.task


cdef inline bint is_trial(const Visit* visit) noexcept nogil:
    return visit.purpose >= TRY


cdef inline bint gives_up(Visit* visit) noexcept nogil:
    """Estimates only add up, so a trial is lost once those of some of its leaves are too high."""
    if visit.judge == NULL or load_atomically(&visit.judge.spent) < ALL_SPENT:
        return False
    visit.estimate[0] = INFINITY
    return True


cdef void charge_leaves(const Visit* visit, double estimate) noexcept nogil:
    cdef Visit* judge = visit.judge
    if estimate * judge.per_error >= ALL_SPENT - load_atomically(&judge.spent):
        store_atomically(&judge.spent, ALL_SPENT)
    else:
        add_atomically(&judge.spent, <int>(estimate * judge.per_error))


cdef int enter_with_fractions(Task* task, Worker* worker) except -1 nogil:
    """Copy this branch's cases only now, so that waiting visits hold no memory."""
    cdef Visit* visit = <Visit*>task
    if gives_up(visit):
        return 0
    cdef const Visit* parent = <Visit*>task.parent
    cdef const Branch* part = &parent.parts[visit.branch]
    visit.cases = visit.own_cases = <Case*>allocate(visit.count * sizeof(Case))
    memcpy(visit.cases, parent.cases + part.start, part.count * sizeof(Case))
    copy_fractions(
        visit.problem, parent.unknown, parent.n_unknown, part.share, visit.cases + part.count
    )
    return enter(task, worker)


cdef int enter_as_trial(Task* task, Worker* worker) except -1 nogil:
    """Take the cases of the node that this subtree might replace, or those it lacks. Without
    fractions a trial only reorders them, so it needs no copy if they lie together."""
    cdef Visit* visit = <Visit*>task
    cdef const Visit* parent = <Visit*>task.parent
    cdef Py_ssize_t before = min(parent.parts[parent.raisable].start, visit.count)
    cdef Py_ssize_t after = visit.count - before
    if (after == 0 or visit.count == parent.count) and not visit.problem.has_unknown:
        visit.cases = parent.cases
        return enter(task, worker)
    visit.cases = visit.own_cases = <Case*>allocate_to_fill(visit.count * sizeof(Case))
    memcpy(visit.cases, parent.cases, before * sizeof(Case))
    memcpy(visit.cases + before, parent.cases + parent.count - after, after * sizeof(Case))
    return enter(task, worker)


cdef inline bint has_subtrees(const Node* node) noexcept nogil:
    cdef int branch
    for branch in range(node.test.n_branches):
        if node.children[branch].test.n_branches:
            return True
    return False


cdef bint is_unchanged(const Visit* visit, const Partition* partition, int branch) noexcept nogil:
    """Whether a subtree gets just the cases that it was last pruned with."""
    cdef const Node* child = visit.node.children[branch]
    if visit.n_unknown or not child.pruned or visit.purpose in (PRUNE, TRY):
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
    child.branch, child.may_regrow, child.judge = branch, visit.may_regrow, visit.judge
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
    if node.test.n_branches == 0 or gives_up(visit):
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
    cdef double settled = 0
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
            settled += part.estimate
        elif child.test.n_branches:
            visit_child(visit, branch, classes, worker)
        elif is_trial(visit):
            part.estimate = estimate_leaf(problem, summarise(problem, classes))
            settled += part.estimate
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
    if visit.judge != NULL:
        charge_leaves(visit, settled + visit.pool_estimate)
    task.step = sum_up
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
    if trial.count >= FEWEST_TO_GIVE_UP:  # with a margin for the rounding of its sums
        trial.judge, visit.spent = visit, 0
        visit.per_error = ALL_SPENT / (1.01 * (visit.subtree_estimate + ALLOWANCE))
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
        spawn(worker, &visit.task, growth_task(visit.problem, node, cases, visit.count, False), 0)
    else:
        visit.purpose = PRUNE_AGAIN
        node.children = raised.children
    return 0
