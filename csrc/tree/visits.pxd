from ..core.memory cimport Arena
from ..core.thread_pool cimport Task
from .nodes cimport ClassMasses, Node
from .partition cimport Partition
from .problem cimport Case, Problem


cdef enum Purpose:
    PRUNE_AS_GROWN  # with the cases as growth left them (see growth.pxd)
    PRUNE
    PRUNE_AGAIN  # after raising, where each node has gained cases or is as it was
    TRY
    TRY_ADDING  # a trial given only the cases that the subtree's masses do not yet count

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
    Visit* judge  # in a trial that may be given up, the visit that it is for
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
    int spent  # the estimate of its trial so far, scaled so that ALL_SPENT rules out raising
    double per_error  # that scale


cdef Py_ssize_t divide_cases(
    Visit* visit, bint may_sift, Arena* scratch, Partition* partition
) except -1 nogil
cdef int group_cases(
    Visit* visit, const Partition* partition, Py_ssize_t count, Arena* scratch
) except -1 nogil
cdef int restore_unknown(Visit* visit, Arena* scratch) except -1 nogil
