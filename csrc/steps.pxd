from libc.stdint cimport int64_t

from .memory cimport Arena
from .problem cimport Case, Site
from .sorting cimport Entry


cdef struct Lead:
    Py_ssize_t position  # of the cut that leaves the fewest bits
    double runner_up  # the bits that the next best leaves, less those of no cut

# Sets `site.steps` for a node of whole cases, if it is small enough.
cdef int tabulate_steps(Site* site, Py_ssize_t count, Arena* scratch) except -1 nogil

# Of the real cuts in first..last, for a list that has all the node's cases.
cdef int step_through(
    const Site* site,
    const Entry* entries,
    const Case* cases,
    Py_ssize_t first,
    Py_ssize_t last,
    Arena* scratch,
    Lead* lead,
) except -1 nogil
