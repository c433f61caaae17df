from libc.stdint cimport int32_t

from ..core.memory cimport Arena
from .nodes cimport Test
from .problem cimport Case, Mass, Problem


# How a test divides some cases. Index EVERY_BRANCH, which is -1, holds the unknown ones.
cdef struct Partition:
    int n_branches
    int32_t* branches  # by case
    Py_ssize_t* counts  # by branch
    Mass* masses  # masses[branch * n_classes + label]
    float* shares  # of the unknown cases, by branch
    float* weights  # by branch, with that share

cdef int divide(
    const Problem* problem,
    const Test* test,
    const Case* cases,
    Py_ssize_t count,
    Arena* scratch,
    Partition* partition,
) except -1 nogil
cdef void share_out(const Problem* problem, Partition* partition, float weight) noexcept nogil
cdef void weigh_branches(const Problem* problem, Partition* partition, bint plain) noexcept nogil

# Adds a branch's share of the unknown cases to its masses, and returns them.
cdef Mass* complete_masses(
    const Problem* problem, Partition* partition, int branch, const Case* unknown
) noexcept nogil
cdef void copy_fractions(
    const Problem* problem, const Case* cases, Py_ssize_t count, float share, Case* fractions
) noexcept nogil
