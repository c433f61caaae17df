from libc.stdint cimport int32_t, uint32_t

from .memory cimport Arena
from .problem cimport Case, Mass, Problem, Site
from .sorting cimport Entry


# A node's cases, indexed for the search. Positions (see layout.pxd) below `n_counted` are in
# the histogram; the others each have a list of the cases sorted by code.
cdef struct Frame:
    Case* cases
    Py_ssize_t count
    int n_counted
    int first_sorted  # lists before this position have yet to be made
    Entry* lists
    Py_ssize_t list_stride
    Mass* bins  # bins[label * bin_stride + first_bins[position] + code]
    Py_ssize_t bin_stride
    Case* departed  # if not NULL, `bins` are the parent's and these negative cases correct them
    Py_ssize_t n_departed

# Where one of a parent's cases goes. With one or two children `target` has a bit for each; with
# more it is the child's number, EVERY_BRANCH, or the number of children for none.
cdef struct Move:
    uint32_t index
    int32_t target

cdef void free_frame(Frame* frame) noexcept nogil
cdef int allocate_lists(const Problem* problem, Frame* frame) except -1 nogil
cdef int prepare_frame(const Site* site, Frame* frame) except -1 nogil
cdef void fill_bins(const Site* site, Frame* frame, int start, int stop) noexcept nogil
cdef int fill_list(
    const Problem* problem, Frame* frame, int position, Arena* scratch
) except -1 nogil
cdef int deal_list(
    const Entry* entries,
    Py_ssize_t count,
    const Move* moves,
    Entry** targets,
    int n_targets,
    Arena* scratch,
) except -1 nogil


cdef inline Entry* list_at(const Problem* problem, const Frame* frame, int position) noexcept nogil:
    return frame.lists + (position - problem.positions.n_discrete) * frame.list_stride
