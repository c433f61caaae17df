"""Fork and join over threads, with no recursion: the depth of a tree is the data's to choose.

Effort is counted in visits to one value of one case. Light tasks stay with the thread that
made them; the others go on a queue for any thread to take.
"""

from .intrinsics cimport add_atomically, load_atomically, store_atomically
from .memory cimport allocate_zeros, empty_arena


cdef extern from "<pthread.h>" nogil:
    int pthread_mutex_init(pthread_mutex_t*, void*)
    int pthread_mutex_destroy(pthread_mutex_t*)
    int pthread_mutex_lock(pthread_mutex_t*)
    int pthread_mutex_unlock(pthread_mutex_t*)
    int pthread_cond_init(pthread_cond_t*, void*)
    int pthread_cond_destroy(pthread_cond_t*)
    int pthread_cond_wait(pthread_cond_t*, pthread_mutex_t*)
    int pthread_cond_signal(pthread_cond_t*)
    int pthread_cond_broadcast(pthread_cond_t*)


cdef enum:
    WORTH_SHARING = 16384  # about what it costs to wake a thread
    LONG_PART = 1 << 16
    SCRATCH_KEPT = 6 << 20


cdef Task* new_task(size_t size, TaskFunction step, Release release) except NULL nogil:
    cdef Task* task = <Task*>allocate_zeros(size)
    task.step = step
    task.release = release
    return task


cdef void spawn(Worker* worker, Task* parent, Task* child, Py_ssize_t effort) noexcept nogil:
    cdef TaskQueue* queue = worker.queue
    child.parent = parent
    add_atomically(&parent.unfinished, 1)
    if effort < WORTH_SHARING or not queue.shared:
        child.below = worker.top
        worker.top = child
        return
    pthread_mutex_lock(&queue.lock)
    child.below = queue.top
    queue.top = child
    pthread_mutex_unlock(&queue.lock)
    pthread_cond_signal(&queue.changed)


cdef int free_parts(Worker* worker, Py_ssize_t effort) noexcept nogil:
    """Into how many parts to cut this effort now, for the threads that are free."""
    if effort < 4 * WORTH_SHARING or not worker.queue.shared:
        return 1
    cdef int n_free = 1 + worker.queue.n_threads - load_atomically(&worker.queue.n_busy)
    return min(n_free, effort // (2 * WORTH_SHARING))


cdef int parts_for(Worker* worker, Py_ssize_t effort) noexcept nogil:
    """Likewise, where more parts cost little. Others may come free, and parts may be uneven."""
    cdef int n_parts = free_parts(worker, effort)
    if not worker.queue.shared or worker.queue.n_threads == 1:
        return n_parts
    return max(n_parts, min(4 * worker.queue.n_threads, effort // LONG_PART))


cdef Task* take(Worker* worker) noexcept nogil:
    """The next task, or NULL when the root task is done."""
    cdef TaskQueue* queue = worker.queue
    cdef Task* task = worker.top
    if task != NULL:
        worker.top = task.below
    if task != NULL or not queue.shared:
        return task
    pthread_mutex_lock(&queue.lock)
    store_atomically(&queue.n_busy, queue.n_busy - 1)
    while queue.top == NULL and not queue.done:
        pthread_cond_wait(&queue.changed, &queue.lock)
    store_atomically(&queue.n_busy, queue.n_busy + 1)
    task = queue.top
    if task != NULL:
        queue.top = task.below
    pthread_mutex_unlock(&queue.lock)
    return task


cdef Task* count_off(Worker* worker, Task* task) noexcept nogil:
    """Note that one thing `task` waits for is done, and return whichever task can now go on."""
    cdef Task* parent
    while add_atomically(&task.unfinished, -1) == 0:
        if task.step != NULL and not load_atomically(worker.queue.stop):
            return task
        parent = task.parent
        task.release(task)
        if parent == NULL and worker.queue.shared:
            pthread_mutex_lock(&worker.queue.lock)
            worker.queue.done = True
            pthread_cond_broadcast(&worker.queue.changed)
            pthread_mutex_unlock(&worker.queue.lock)
        if parent == NULL:
            break
        task = parent
    return NULL


cdef int serve(Worker* worker) except -1 nogil:
    cdef Task* task
    cdef TaskFunction step
    while True:
        task = NULL if worker.current == NULL else count_off(worker, worker.current)
        worker.current = task = task if task != NULL else take(worker)
        if task == NULL:
            return 0
        step = task.step
        task.step = NULL
        task.unfinished = 1  # the step itself, so that its children cannot finish the task early
        if not load_atomically(worker.queue.stop):
            step(task, worker)
            empty_arena(&worker.scratch, SCRATCH_KEPT)


cdef int work_through(Worker* worker) except -1 nogil:
    cdef bint failed = True
    try:
        serve(worker)
        failed = False
    finally:
        if failed:
            store_atomically(worker.queue.stop, 1)
            serve(worker)  # now only releases the tasks
        empty_arena(&worker.scratch, 0)
    return 0


cdef int run_alone(Task* root, const unsigned char* stop) except -1 nogil:
    """Run `root` and all that it spawns on this thread."""
    cdef TaskQueue queue
    queue.shared, queue.stop = False, <unsigned char*>stop
    cdef Worker worker = Worker(&queue, root, NULL, Arena(NULL, 0, 0))
    return work_through(&worker)


cdef class TaskPool:
    cdef TaskQueue queue
    cdef object stop

    def __cinit__(self, bytearray stop):
        self.stop = stop
        self.queue.stop, self.queue.shared = stop, True
        pthread_mutex_init(&self.queue.lock, NULL)
        pthread_cond_init(&self.queue.changed, NULL)

    def __dealloc__(self):
        if self.queue.top != NULL:  # no thread ever started
            self.queue.top.release(self.queue.top)
        pthread_mutex_destroy(&self.queue.lock)
        pthread_cond_destroy(&self.queue.changed)


cdef int run_tasks(Task* root, object workers) except -1:
    """Run `root` and all that it spawns. Every thread has left them when this returns."""
    cdef TaskPool pool = TaskPool(workers.stop)
    pool.queue.top, pool.queue.n_threads = root, workers.count

    def work(_number):
        cdef Worker worker = Worker(&pool.queue, NULL, NULL, Arena(NULL, 0, 0))
        with nogil:
            pthread_mutex_lock(&pool.queue.lock)
            store_atomically(&pool.queue.n_busy, pool.queue.n_busy + 1)
            pthread_mutex_unlock(&pool.queue.lock)
            work_through(&worker)

    workers.map(work, range(workers.count))
    return 0
