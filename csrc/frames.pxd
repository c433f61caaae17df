from libc.stdint cimport int32_t, uint32_t

from .intrinsics cimport prefetch
from .memory cimport Arena
from .problem cimport Case, Mass, Problem, Site
from .sorting cimport Entry


# A node's cases, indexed for the search. Positions (see layout.pxd) below `n_counted` are in
# the histogram; of the others, each continuous one has a list of the cases sorted by code.
cdef struct Frame:
    Case* cases
    Case* case_block  # the allocation that ends with them
    Py_ssize_t count
    bint is_whole  # whether every case weighs one
    int n_counted
    int first_sorted  # lists before this position have yet to be made
    Entry* lists  # they may be a slice of an ancestor's
    Py_ssize_t list_stride
    Py_ssize_t list_room  # how much of each stride is this frame's to use
    Entry* own_lists  # kept until the whole subtree is grown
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
cdef int share_lists(
    const Problem* problem, const Frame* frame, Frame** shoots, int n_shoots
) except -1 nogil
cdef int prepare_frame(const Site* site, Frame* frame) except -1 nogil
cdef void fill_bins(const Site* site, Frame* frame, int start, int stop) noexcept nogil
cdef int fill_list(
    const Problem* problem, Frame* frame, int position, Arena* scratch
) except -1 nogil
cdef int deal_lists(
    const Problem* problem,
    const Frame* frame,
    const Move* moves,
    Frame** shoots,
    int n_shoots,
    int start,
    int stop,
    Arena* scratch,
) except -1 nogil


cdef inline Entry* list_at(const Problem* problem, const Frame* frame, int position) noexcept nogil:
    return frame.lists + (position - problem.positions.n_always_counted) * frame.list_stride


cdef inline void prefetch_list(const Entry* entries, Py_ssize_t count) noexcept nogil:
    """A short list ends before the processor would have noticed it being read in order."""
    cdef Py_ssize_t i
    for i in range(0, min(count, 512), 8):
        prefetch(entries + i)
