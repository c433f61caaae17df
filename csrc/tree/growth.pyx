"""Grows a tree by divide and conquer. Each node is a task of four steps:

1. `search` gathers the attributes' candidates,
2. `split` takes the best one and divides the cases among the children,
3. `descend` starts the children that may themselves split,
4. `collapse` undoes the split if the finished subtree makes no fewer errors.

Near the root, the work on attributes in the first two steps is shared among idle threads.
"""

from libc.stdlib cimport free
from libc.string cimport memset

from ..core.memory cimport Arena, allocate, borrow
from ..core.thread_pool cimport Worker, free_parts, new_task, parts_for, spawn
from .case_moves cimport hand_down
from .histogram_heirs cimport count_heirs
from .node_buffers cimport (
    LIST_OVERHEAD,
    Heirs,
    NodeBuffers,
    discard_lists,
    free_buffers,
    prepare_buffers,
)
from .nodes cimport (
    EVERY_BRANCH,
    classes_of,
    count_to_keep,
    keep_classes,
    leaf_errors,
    make_leaf,
    no_cases,
    refer_to,
    size_to_keep,
)
from .partition cimport (
    Partition,
    complete_masses,
    divide,
    drop_tiny,
    masses_of,
    share_out,
    weigh_branches,
)
from .problem cimport Mass, NodeStats, SplitCandidate, mass_reaching
from .sorted_lists cimport Moves, split_lists
from .split_choice cimport choose_attribute
from .split_search cimport Share, Span, counted_span, find_candidates, make_test, part_start
from .verdicts cimport SWARM_BRANCHES, collapses, may_split, stats_of, would_swarm


cdef struct NodeTask:
    Task task
    Node* node
    bint keeps_test
    int branch  # of the parent
    NodeBuffers buffers
    NodeStats stats
    Mass* masses  # one block, with the classes of `stats` and the candidates
    SplitCandidate* candidates
    int n_counting  # of the parts of its step
    Moves moves
    NodeTask** subtasks  # the children to be searched; the first inherits the buffers
    int n_subtasks

ctypedef int (*AttributeWork)(NodeTask* job, int part, int n_parts, Worker* worker) except -1 nogil

cdef struct Part:
    Task task
    NodeTask* job
    AttributeWork work
    int number
    int n_parts


cdef void release_part(Task* task) noexcept nogil:
    free(task)


cdef int do_part(Task* task, Worker* worker) except -1 nogil:
    cdef Part* part = <Part*>task
    return part.work(part.job, part.number, part.n_parts, worker)


cdef int share_attributes(
    NodeTask* job, AttributeWork work, Py_ssize_t n_rows, Worker* worker
) except -1 nogil:
    """Each part that counts must read all those rows, so only as many do as threads are free."""
    cdef int n_counted = job.buffers.n_counted
    job.n_counting = max(1, min(free_parts(worker, n_rows * n_counted), n_counted))
    cdef int number, n_lists = job.stats.problem.positions.count - job.buffers.n_counted
    cdef Py_ssize_t effort = job.buffers.count * n_lists
    cdef int n_parts = max(job.n_counting, min(parts_for(worker, effort), n_lists))
    cdef Part* part
    for number in range(1, n_parts):
        part = <Part*>new_task(sizeof(Part), do_part, release_part)
        part.job, part.work, part.number, part.n_parts = job, work, number, n_parts
        spawn(worker, &job.task, &part.task, job.buffers.count * job.stats.problem.positions.count)
    return work(job, 0, n_parts, worker)


cdef void free_scratch(NodeTask* job) noexcept nogil:
    cdef int i
    for i in range(job.n_subtasks):
        if job.subtasks[i] != NULL:
            release_job(&job.subtasks[i].task)
    free_buffers(&job.buffers)
    free(job.masses)
    free(job.moves.words)
    free(job.subtasks)
    job.masses, job.moves.words, job.subtasks, job.n_subtasks = NULL, NULL, NULL, 0


cdef void release_job(Task* task) noexcept nogil:
    free_scratch(<NodeTask*>task)
    free((<NodeTask*>task).buffers.own_lists)
    free(task)


cdef NodeTask* new_job(const Problem* problem, Node* node, Py_ssize_t count) except NULL nogil:
    cdef NodeTask* job = <NodeTask*>new_task(sizeof(NodeTask), search, release_job)
    job.stats.problem = problem
    job.node = node
    job.buffers.count = count
    return job


cdef Task* growth_task(
    const Problem* problem, Node* node, Case* cases, Py_ssize_t count, bint keeps_cases
) except NULL nogil:
    cdef NodeTask* job = new_job(problem, node, count)
    job.buffers.cases, job.buffers.keeps_cases = cases, keeps_cases
    job.buffers.case_block = NULL if keeps_cases else cases
    job.keeps_test = node.test.n_branches > 0
    job.task.step = begin
    return &job.task


cdef int begin(Task* task, Worker* worker) except -1 nogil:
    cdef NodeTask* job = <NodeTask*>task
    cdef NodeBuffers* buffers = &job.buffers
    buffers.first_sorted = buffers.n_counted = job.stats.problem.positions.count
    cdef Mass one = mass_reaching(job.stats.problem, 1)
    cdef Case case
    buffers.is_whole = True
    for case in buffers.cases[:buffers.count]:
        buffers.is_whole &= case.mass == one
    if buffers.count == 0:
        return 0
    if job.keeps_test:
        return split(task, worker)
    job.node.errors = leaf_errors(job.node)
    return search(task, worker) if may_split(job.stats.problem, job.node) else 0


cdef int search(Task* task, Worker* worker) except -1 nogil:
    cdef NodeTask* job = <NodeTask*>task
    cdef const Problem* problem = job.stats.problem
    cdef size_t size = problem.n_attributes * sizeof(SplitCandidate)
    job.masses = <Mass*>allocate(problem.n_classes * (sizeof(Mass) + sizeof(int)) + size)
    cdef int* classes = <int*>(job.masses + problem.n_classes)
    job.candidates = <SplitCandidate*>memset(classes + problem.n_classes, 0, size)
    job.stats = stats_of(problem, job.node, job.buffers.is_whole, job.masses, classes)
    prepare_buffers(&job.stats, &job.buffers)
    task.step = split
    cdef Py_ssize_t n_rows = job.buffers.n_departed if job.buffers.has_counts else job.buffers.count
    return share_attributes(job, search_part, n_rows, worker)


cdef int search_part(NodeTask* job, int part, int n_parts, Worker* worker) except -1 nogil:
    cdef Share share = Share(part, n_parts, job.n_counting)
    return find_candidates(&job.stats, &job.buffers, share, worker, job.candidates)


cdef Case* unknown_cases(
    const NodeTask* job, Partition* partition, Arena* scratch
) except NULL nogil:
    """The cases that go down every branch. Tiny fractions are dropped where they would swarm."""
    cdef const Case* cases = job.buffers.cases
    cdef Py_ssize_t i, kept = 0, count = job.buffers.count, n_all = 0, n_unknown = 0
    cdef bint may_swarm = partition.counts[EVERY_BRANCH] and partition.n_branches >= SWARM_BRANCHES
    for i in range(count if may_swarm else 0):
        n_all += cases[i].copies
        n_unknown += cases[i].copies * (partition.branches[i] == EVERY_BRANCH)
    if would_swarm(job.stats.problem, n_all, n_unknown, partition.n_branches):
        drop_tiny(job.stats.problem, cases, count, partition)
    n_unknown = partition.counts[EVERY_BRANCH]
    cdef Case* unknown = <Case*>borrow(scratch, (n_unknown + 1) * sizeof(Case))
    for i in range(count if n_unknown else 0):
        unknown[kept] = cases[i]
        kept += partition.branches[i] == EVERY_BRANCH
    return unknown


cdef int make_children(
    NodeTask* job, Partition* partition, const Case* unknown, Arena* scratch
) except -1 nogil:
    """Make every child a leaf, and a subtask for each that may split, the largest first."""
    cdef const Problem* problem = job.stats.problem
    cdef Node* node = job.node
    cdef Node* child
    cdef NodeTask* subtask
    cdef Py_ssize_t count, n_occupied = 0
    cdef size_t size = partition.n_branches * sizeof(Node*)
    cdef int* n_kept = <int*>borrow(scratch, partition.n_branches * sizeof(int))
    cdef int branch
    for branch in range(partition.n_branches):
        n_kept[branch] = -1
        if not partition.weights[branch] < problem.policy.least_branch:
            n_kept[branch] = count_to_keep(
                problem, complete_masses(problem, partition, branch, unknown)
            )
            size += sizeof(Node) + size_to_keep(problem, n_kept[branch])
            n_occupied += 1
    node.children = <Node**>allocate(size)
    node.empty_label = node.label
    cdef char* room = <char*>(node.children + partition.n_branches)
    for branch in range(partition.n_branches):
        node.children[branch] = &no_cases
    job.subtasks = <NodeTask**>allocate(n_occupied * sizeof(NodeTask*))
    for branch in range(partition.n_branches):
        if n_kept[branch] < 0:
            continue
        node.children[branch] = child = <Node*>memset(room, 0, sizeof(Node))
        child.room = n_kept[branch]
        room += sizeof(Node) + size_to_keep(problem, child.room)
        refer_to(
            problem,
            child,
            keep_classes(problem, masses_of(partition, branch), child.room, <Mass*>(child + 1)),
        )
        child.errors = leaf_errors(child)
        child.count = count = partition.counts[branch] + partition.counts[EVERY_BRANCH]
        if may_split(problem, child):
            job.subtasks[job.n_subtasks] = subtask = new_job(problem, child, count)
            job.n_subtasks += 1
            subtask.branch, subtask.buffers.first_sorted = branch, job.buffers.n_counted
            subtask.buffers.is_whole = job.buffers.is_whole and count == partition.counts[branch]
            if count > job.subtasks[0].buffers.count:
                job.subtasks[0], job.subtasks[job.n_subtasks - 1] = subtask, job.subtasks[0]
    return 0


cdef int split(Task* task, Worker* worker) except -1 nogil:
    cdef NodeTask* job = <NodeTask*>task
    cdef const Problem* problem = job.stats.problem
    cdef NodeBuffers* buffers = &job.buffers
    cdef Node* node = job.node
    cdef int attribute
    if not job.keeps_test:
        attribute = choose_attribute(&job.stats, job.candidates)
        if attribute < 0:
            return 0
        make_test(&job.stats, buffers, attribute, job.candidates[attribute], worker, &node.test)

    cdef Partition partition
    divide(
        problem, &node.test, buffers.cases, buffers.count, classes_of(node), &worker.scratch,
        &partition,
    )
    share_out(problem, &partition, node.weight)
    cdef Case* unknown = unknown_cases(job, &partition, &worker.scratch)
    weigh_branches(problem, &partition, False)
    make_children(job, &partition, unknown, &worker.scratch)
    task.step = descend
    if job.n_subtasks == 0:
        return 0
    cdef Heirs heirs
    list_heirs(job, &worker.scratch, &heirs)
    cdef Py_ssize_t n_to_count = hand_down(
        &job.stats, buffers, &partition, unknown, heirs, &worker.scratch, &job.moves
    )
    if job.moves.words == NULL and n_to_count == 0:
        return 0
    return share_attributes(job, index_heirs, n_to_count, worker)


cdef int list_heirs(const NodeTask* job, Arena* scratch, Heirs* heirs) except -1 nogil:
    cdef int i
    heirs.count = job.n_subtasks
    heirs.buffers = <NodeBuffers**>borrow(scratch, heirs.count * sizeof(NodeBuffers*))
    heirs.branches = <int*>borrow(scratch, heirs.count * sizeof(int))
    for i in range(heirs.count):
        heirs.buffers[i], heirs.branches[i] = &job.subtasks[i].buffers, job.subtasks[i].branch
    return 0


cdef int index_heirs(NodeTask* job, int part, int n_parts, Worker* worker) except -1 nogil:
    """Fill a part of their histograms and lists."""
    cdef int start = job.buffers.n_counted, stop = job.stats.problem.positions.count
    cdef Heirs heirs
    list_heirs(job, &worker.scratch, &heirs)
    cdef Span counted = counted_span(job.stats.problem, start, Share(part, n_parts, job.n_counting))
    count_heirs(&job.stats, heirs, counted.start, counted.stop)
    if job.moves.words == NULL:
        return 0
    return split_lists(
        job.stats.problem,
        &job.buffers,
        job.moves,
        heirs.buffers,
        heirs.count,
        part_start(start, stop, part, n_parts),
        part_start(start, stop, part + 1, n_parts),
        &worker.scratch,
    )


cdef int descend(Task* task, Worker* worker) except -1 nogil:
    cdef NodeTask* job = <NodeTask*>task
    cdef const Problem* problem = job.stats.problem
    cdef NodeTask* subtask
    cdef int i
    for i in range(job.n_subtasks):
        subtask, job.subtasks[i] = job.subtasks[i], NULL
        discard_lists(problem, &subtask.buffers, subtask.buffers.count + LIST_OVERHEAD)
        spawn(worker, task, &subtask.task, subtask.buffers.count * problem.positions.count)
    free_scratch(job)
    if not job.keeps_test:
        task.step = collapse
    return 0


cdef int collapse(Task* task, Worker* worker) except -1 nogil:
    cdef NodeTask* job = <NodeTask*>task
    cdef Node* node = job.node
    cdef float errors = 0
    cdef int branch
    discard_lists(job.stats.problem, &job.buffers, 0)
    for branch in range(node.test.n_branches):
        errors += node.children[branch].errors
    if collapses(job.stats.problem, errors, node.errors):
        make_leaf(node)
    else:
        node.errors = errors
    return 0
