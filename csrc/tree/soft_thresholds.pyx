"""Soft thresholds (-p). On each side of a threshold, the bound moves outwards for as long as
the other branch would classify the cases passed about as well as their own."""

import numpy as np

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free

from ..core.dataset cimport FIRST_VALUE, NativeColumn, code_at, value_of
from ..core.flat_tree cimport LEAF, THRESHOLD, FlatNode
from ..core.memory cimport allocate, borrow
from ..core.sorting cimport Entry, sort_entries
from ..core.thread_pool cimport Task, Worker, new_task, run_tasks, spawn
from ..predict.trees cimport Path, TreeClassifier, Workspace
from .nodes cimport EVERY_BRANCH


cdef struct Member:
    uint32_t row
    float weight
    uint32_t copies  # the cases that it stands for; several only if it has no known number

cdef struct Softening:
    void* classifier  # a TreeClassifier of the hard tree
    const float* errors
    double* bounds

cdef struct NodeTask:
    Task task
    const Softening* job
    int32_t node
    Member* members
    Py_ssize_t count


cdef void release_node_task(Task* task) noexcept nogil:
    free((<NodeTask*>task).members)
    free(task)


cdef NodeTask* new_node_task(
    const Softening* job, int32_t node, Py_ssize_t count
) except NULL nogil:
    cdef NodeTask* here = <NodeTask*>new_task(sizeof(NodeTask), soften_node, release_node_task)
    here.job, here.node, here.count = job, node, count
    here.members = <Member*>allocate((count + 1) * sizeof(Member))
    return here


cdef uint32_t walk(
    TreeClassifier tree,
    const NodeTask* here,
    const Entry* entry,
    const Entry* last,
    int step,
    double margin,
    Workspace work,
) noexcept nogil:
    """The code at which the walk from `entry` towards `last` ends."""
    cdef int32_t own_child = tree.nodes[here.node].first_child + (1 if step < 0 else 2)
    cdef double own = 0, other = 0
    cdef uint32_t code
    cdef Member member
    cdef int label
    while entry.key != last.key:
        code = entry.key
        while entry.key == code:
            member = here.members[entry.index]
            label = tree.dataset.labels[member.row]
            if tree.classify_from(member.row, own_child, work).label != label:
                own += member.weight
            if tree.classify_from(member.row, own_child - step, work).label != label:
                other += member.weight
            entry += step
        if other > 2 * own + 1 or other - own > margin:
            return code
    return last.key


cdef int find_bounds(
    TreeClassifier tree, const NodeTask* here, float known, Worker* worker
) except -1 nogil:
    cdef const NativeColumn* column = &tree.dataset.columns[tree.nodes[here.node].attribute]
    cdef Entry* entries = <Entry*>borrow(&worker.scratch, 2 * here.count * sizeof(Entry))
    cdef Py_ssize_t i, count = 0, n_low = 0
    cdef uint32_t code, cut = tree.tests[here.node].cut
    for i in range(here.count):
        code = code_at(column, here.members[i].row)
        entries[count] = Entry(code, i)
        count += code >= FIRST_VALUE
        n_low += FIRST_VALUE <= code <= cut
    if n_low == 0 or n_low == count:
        return 0
    sort_entries(entries, entries + count, count, column.n_codes - 1)
    cdef Workspace work = Workspace(
        <Path*>borrow(&worker.scratch, (tree.nodes.shape[0] + 1) * sizeof(Path)),
        <double*>borrow(&worker.scratch, tree.dataset.n_classes * sizeof(double)),
        NULL,
        0, NULL,
    )
    cdef float errors = here.job.errors[here.node]
    cdef float margin = INFINITY  # where costs make the errors outweigh the cases
    if errors <= known:
        margin = sqrt(errors * (known - errors) / (known + 0.001))
    cdef float below = value_of(column, entries[n_low - 1].key)
    cdef float above = value_of(column, entries[n_low].key)
    cdef double* bounds = here.job.bounds + 3 * <Py_ssize_t>here.node
    code = walk(tree, here, entries + n_low - 1, entries, -1, margin, work)
    bounds[0] = value_of(column, code)
    bounds[1] = <float>(0.5 * below + 0.5 * above)
    code = walk(tree, here, entries + n_low, entries + count - 1, 1, margin, work)
    bounds[2] = value_of(column, code)
    return 0


cdef int soften_node(Task* task, Worker* worker) except -1 nogil:
    return soften_with(<TreeClassifier>(<NodeTask*>task).job.classifier, <NodeTask*>task, worker)


cdef int soften_with(TreeClassifier tree, NodeTask* here, Worker* worker) except -1 nogil:
    cdef const FlatNode* flat = &tree.nodes[here.node]
    cdef const NativeColumn* column = &tree.dataset.columns[flat.attribute]
    cdef int32_t* branches = <int32_t*>borrow(&worker.scratch, here.count * sizeof(int32_t))
    cdef double* weights = <double*>borrow(
        &worker.scratch, (flat.n_children + 2) * sizeof(double)
    ) + 2
    cdef Py_ssize_t* counts = <Py_ssize_t*>borrow(
        &worker.scratch, (flat.n_children + 2) * sizeof(Py_ssize_t)
    ) + 2
    cdef Py_ssize_t i, branch, kept
    cdef double known = 0
    for branch in range(-2, flat.n_children):
        weights[branch], counts[branch] = 0, 0
    for i in range(here.count):
        branches[i] = branch = tree.branch_at(here.node, code_at(column, here.members[i].row))
        weights[branch] += <double>here.members[i].weight * here.members[i].copies
        counts[branch] += 1
    for branch in range(flat.n_children):
        known += weights[branch]
    if flat.kind == THRESHOLD:
        find_bounds(tree, here, known, worker)

    cdef NodeTask* child
    cdef float share
    for branch in range(flat.n_children):
        share = <float>weights[branch] / <float>known
        if tree.nodes[flat.first_child + branch].kind == LEAF or not share > 1e-6:
            continue
        child = new_node_task(
            here.job, flat.first_child + branch, counts[branch] + counts[EVERY_BRANCH]
        )
        kept = 0
        for i in range(here.count):
            child.members[kept] = here.members[i]
            if branches[i] == EVERY_BRANCH:
                child.members[kept].weight *= share
            kept += (branches[i] == branch) | (branches[i] == EVERY_BRANCH)
        spawn(worker, &here.task, &child.task, 16 * kept)
    free(here.members)
    here.members = NULL
    return 0


def soften(
    TreeClassifier tree,
    const float[::1] errors,
    const uint32_t[::1] rows,
    const float[::1] weights,
    const uint32_t[::1] copies,
    workers,
):
    """Each node's lower bound, middle and upper bound; all zero where it is not soft."""
    bounds = np.zeros((tree.nodes.shape[0], 3))
    if tree.nodes[0].kind == LEAF:
        return bounds
    cdef double[:, ::1] view = bounds
    cdef Softening job = Softening(<void*>tree, &errors[0], &view[0, 0])
    cdef NodeTask* root = new_node_task(&job, 0, rows.shape[0])
    cdef Py_ssize_t i
    for i in range(rows.shape[0]):
        root.members[i] = Member(rows[i], weights[i], 1 if copies is None else copies[i])
    run_tasks(&root.task, workers)
    return bounds
