"""Fork and join over threads, with no recursion: the depth of a tree is the data's to choose.

Effort is counted in visits to one value of one case. Light tasks stay with the thread that
made them; the others go on a board for any thread to take.
"""

from .intrinsics cimport add_atomically, peek, poke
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
    SCRATCH_KEPT = 6 << 20


cdef Task* new_task(size_t size, Step step, Release release) except NULL nogil:
    cdef Task* task = <Task*>allocate_zeros(size)
    task.step = step
    task.release = release
    return task


cdef void spawn(Hand* hand, Task* parent, Task* child, Py_ssize_t effort) noexcept nogil:
    cdef Board* board = hand.board
    child.parent = parent
    add_atomically(&parent.unfinished, 1)
    if effort < WORTH_SHARING or not board.shared:
        child.below = hand.top
        hand.top = child
        return
    pthread_mutex_lock(&board.lock)
    child.below = board.top
    board.top = child
    pthread_mutex_unlock(&board.lock)
    pthread_cond_signal(&board.changed)


cdef int hands_for(Hand* hand, Py_ssize_t effort) noexcept nogil:
    """How many threads could usefully share this effort now."""
    if effort < 4 * WORTH_SHARING:
        return 1
    return min(1 + peek(&hand.board.idle_hands), effort // (2 * WORTH_SHARING))


cdef Task* take(Hand* hand) noexcept nogil:
    """The next task, or NULL when the root task is done."""
    cdef Board* board = hand.board
    cdef Task* task = hand.top
    if task != NULL:
        hand.top = task.below
    if task != NULL or not board.shared:
        return task
    pthread_mutex_lock(&board.lock)
    poke(&board.idle_hands, board.idle_hands + 1)
    while board.top == NULL and not board.done:
        pthread_cond_wait(&board.changed, &board.lock)
    poke(&board.idle_hands, board.idle_hands - 1)
    task = board.top
    if task != NULL:
        board.top = task.below
    pthread_mutex_unlock(&board.lock)
    return task


cdef Task* count_off(Hand* hand, Task* task) noexcept nogil:
    """Note that one thing `task` waits for is done, and return whichever task can now go on."""
    cdef Task* parent
    while add_atomically(&task.unfinished, -1) == 0:
        if task.step != NULL and not peek(hand.board.stop):
            return task
        parent = task.parent
        task.release(task)
        if parent == NULL and hand.board.shared:
            pthread_mutex_lock(&hand.board.lock)
            hand.board.done = True
            pthread_cond_broadcast(&hand.board.changed)
            pthread_mutex_unlock(&hand.board.lock)
        if parent == NULL:
            break
        task = parent
    return NULL


cdef int serve(Hand* hand) except -1 nogil:
    cdef Task* task
    cdef Step step
    while True:
        task = NULL if hand.current == NULL else count_off(hand, hand.current)
        hand.current = task = task if task != NULL else take(hand)
        if task == NULL:
            return 0
        step = task.step
        task.step = NULL
        task.unfinished = 1  # the step itself, so that its children cannot finish the task early
        if not peek(hand.board.stop):
            step(task, hand)
            empty_arena(&hand.scratch, SCRATCH_KEPT)


cdef int work_through(Hand* hand) except -1 nogil:
    cdef bint failed = True
    try:
        serve(hand)
        failed = False
    finally:
        if failed:
            poke(hand.board.stop, 1)
            serve(hand)  # now only releases the tasks
        empty_arena(&hand.scratch, 0)
    return 0


cdef int run_alone(Task* root, const unsigned char* stop) except -1 nogil:
    """Run `root` and all that it spawns on this thread."""
    cdef Board board
    board.idle_hands, board.shared, board.stop = 0, False, <unsigned char*>stop
    cdef Hand hand = Hand(&board, root, NULL, Arena(NULL, 0, 0))
    return work_through(&hand)


cdef class Crew:
    cdef Board board
    cdef object stop

    def __cinit__(self, bytearray stop):
        self.stop = stop
        self.board.stop, self.board.shared = stop, True
        pthread_mutex_init(&self.board.lock, NULL)
        pthread_cond_init(&self.board.changed, NULL)

    def __dealloc__(self):
        if self.board.top != NULL:  # no thread ever started
            self.board.top.release(self.board.top)
        pthread_mutex_destroy(&self.board.lock)
        pthread_cond_destroy(&self.board.changed)


cdef int run_tasks(Task* root, object workers) except -1:
    """Run `root` and all that it spawns. Every thread has left them when this returns."""
    cdef Crew crew = Crew(workers.stop)
    crew.board.top = root

    def work(_number):
        cdef Hand hand = Hand(&crew.board, NULL, NULL, Arena(NULL, 0, 0))
        with nogil:
            work_through(&hand)

    workers.map(work, range(workers.count))
    return 0
