from .memory cimport Arena


cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_mutex_t:
        pass
    ctypedef struct pthread_cond_t:
        pass


cdef struct Task
cdef struct Worker

ctypedef int (*TaskFunction)(Task* task, Worker* worker) except -1 nogil
ctypedef void (*Release)(Task* task) noexcept nogil

# The first member of each kind of task. A step may spawn children and name a further step,
# which runs once they are all done. `release` always runs, even after a failure.
cdef struct Task:
    TaskFunction step
    Release release
    Task* parent
    Task* below
    int unfinished

cdef struct TaskQueue:
    pthread_mutex_t lock
    pthread_cond_t changed
    Task* top
    int n_threads
    int n_busy
    bint done
    bint shared  # whether other threads may be at work
    unsigned char* stop

# One thread's state. Scratch space lasts for one step.
cdef struct Worker:
    TaskQueue* queue
    Task* top
    Task* current
    Arena scratch

cdef Task* new_task(size_t size, TaskFunction step, Release release) except NULL nogil
cdef void spawn(Worker* worker, Task* parent, Task* child, Py_ssize_t effort) noexcept nogil
cdef int free_parts(Worker* worker, Py_ssize_t effort) noexcept nogil
cdef int parts_for(Worker* worker, Py_ssize_t effort) noexcept nogil
cdef int run_tasks(Task* root, object workers) except -1
cdef int run_alone(Task* root, const unsigned char* stop) except -1 nogil
