from libc.stdint cimport int32_t, uint32_t

from ..core.dataset cimport NativeColumn
from ..core.memory cimport Arena
from .nodes cimport ClassMasses, Test
from .problem cimport Case, Mass, Problem


# Cases are given their places so many at a time, and only then moved. In one loop, each would wait
# to see whether the last one's move had overwritten its branch's next place.
cdef enum:
    TILE = 128

# How a test divides some cases. Index EVERY_BRANCH, which is -1, holds the unknown ones.
cdef struct Partition:
    int n_branches
    int n_labels
    const int* labels  # every class that may occur
    const int* ranks  # by class, its place among them
    int32_t* branches  # by case
    Py_ssize_t* counts  # by branch
    Mass* masses  # masses[branch * n_labels + rank]
    float* shares  # of the unknown cases, by branch
    float* weights  # by branch, with that share

cdef void read_codes(
    const NativeColumn* column, const Case* cases, Py_ssize_t count, int32_t* codes
) noexcept nogil

# With no cases yet. Only the labels of `classes` matter.
cdef int begin_partition(
    const Problem* problem,
    int n_branches,
    ClassMasses classes,
    Arena* scratch,
    Partition* partition,
) except -1 nogil

cdef int divide(
    const Problem* problem,
    const Test* test,
    const Case* cases,
    Py_ssize_t count,
    ClassMasses classes,
    Arena* scratch,
    Partition* partition,
) except -1 nogil

# Lists the places of the cases whose code is outside low..high, in room for one more than all.
cdef Py_ssize_t find_outside(
    const Problem* problem,
    int attribute,
    uint32_t low,
    uint32_t high,
    const Case* cases,
    Py_ssize_t count,
    uint32_t* places,
) noexcept nogil

# Copies each case to its branch's target, which it advances.
cdef void deal(
    const Partition* partition, const Case* cases, Py_ssize_t count, Case** targets
) noexcept nogil

# Sends those unknown cases down no branch that weigh too little to be worth copying.
cdef void drop_tiny(
    const Problem* problem, const Case* cases, Py_ssize_t count, Partition* partition
) noexcept nogil

cdef void share_out(const Problem* problem, Partition* partition, float weight) noexcept nogil
cdef void weigh_branches(const Problem* problem, Partition* partition, bint plain) noexcept nogil

# Adds a branch's share of the unknown cases to its masses, and returns them.
cdef ClassMasses complete_masses(
    const Problem* problem, Partition* partition, int branch, const Case* unknown
) noexcept nogil
cdef void copy_fractions(
    const Problem* problem, const Case* cases, Py_ssize_t count, float share, Case* fractions
) noexcept nogil


cdef inline ClassMasses masses_of(const Partition* partition, Py_ssize_t branch) noexcept nogil:
    return ClassMasses(
        partition.masses + branch * partition.n_labels, partition.labels, partition.n_labels
    )


cdef inline int largest_branch(const Partition* partition) noexcept nogil:
    """The first of those with most cases."""
    cdef int branch, largest = 0
    for branch in range(partition.n_branches):
        largest = branch if partition.counts[branch] > partition.counts[largest] else largest
    return largest


cdef inline void add_to_branch(
    Partition* partition, Py_ssize_t branch, ClassMasses classes
) noexcept nogil:
    """Each of these classes must be one of the partition's."""
    cdef Mass* masses = masses_of(partition, branch).masses
    cdef int j
    for j in range(classes.count):
        masses[partition.ranks[classes.labels[j]]] += classes.masses[j]
