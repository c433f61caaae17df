from libc.stdint cimport int32_t

from ..core.thread_pool cimport Worker
from .discrete_splits cimport ValueCounts
from .problem cimport SplitCandidate


# If `routes` is not NULL, it receives the branch of every code.
cdef int subset_split(
    const ValueCounts* histogram, Worker* worker, SplitCandidate* candidate, int32_t* routes
) except -1 nogil
