cimport cython
from libc.stdint cimport int32_t, uint32_t, uint8_t

from ..core.dataset cimport NativeDataset
from ..core.flat_tree cimport FlatNode


# A test in the dataset's codes.
cdef packed struct CodedTest:
    int32_t attribute  # -1 at a leaf
    int32_t first_child
    uint32_t cut
    int32_t first_route  # -1 for none
    uint32_t first_soft  # the codes that a soft threshold sends both ways
    uint32_t n_soft

cdef packed struct Path:
    int32_t node
    float fraction

cdef packed struct Prediction:
    int32_t label
    float confidence

# Room for classifying one case: a path for each node and a score for each class. Unless `bits`
# is NULL, bit a % 8 of bits[a // 8 * stride] is set when a known value of attribute a is tested.
# Unless `estimates` is NULL, it gains those of the nodes where the case stops.
cdef struct Workspace:
    Path* paths
    double* scores
    uint8_t* bits
    Py_ssize_t stride
    double* estimates

cdef struct RowRef:
    uint32_t row
    uint32_t place

# The rows that have reached a node whole.
cdef struct NodeRows:
    int32_t node
    uint32_t start
    uint32_t stop

# Room for taking many cases down together. New groups are written from `groups` on.
cdef struct Router:
    RowRef* refs
    RowRef* spare
    int32_t* branches  # by place in `spare`
    NodeRows* groups
    uint32_t* places  # by branch, from -1 for those that stay


@cython.final
cdef class TreeClassifier:
    cdef const FlatNode[::1] nodes
    cdef const float[:, ::1] frequencies
    cdef const float[:, ::1] estimates
    cdef const int32_t[::1] routes
    cdef const float[:, ::1] costs
    cdef const double[:, ::1] soft_bounds
    cdef double cut_off
    cdef NativeDataset dataset
    cdef CodedTest[::1] tests
    cdef Prediction[::1] leaf_predictions  # for a whole case that ends at each leaf
    cdef uint8_t[:, ::1] path_bits  # by node

    cdef void bind(self, Py_ssize_t node, double* scores) noexcept nogil
    cdef void add_leaf(self, Py_ssize_t node, float fraction, double* scores) noexcept nogil
    cdef void add_estimates(self, Py_ssize_t node, double fraction, double* sums) noexcept nogil
    cdef Prediction choose_class(self, const double* scores) noexcept nogil
    cdef int32_t branch_at(self, Py_ssize_t node, uint32_t code) noexcept nogil
    cdef float fraction_low(self, Py_ssize_t node, uint32_t code) noexcept nogil
    cdef bint explore(
        self, Py_ssize_t row, int32_t node, double cut_off, Workspace work
    ) noexcept nogil
    cdef Prediction classify_from(self, Py_ssize_t row, int32_t node, Workspace work) noexcept nogil
    cdef Py_ssize_t fork(self, NodeRows group, Router router) noexcept nogil
    cdef Py_ssize_t fan_out(self, NodeRows group, Router router) noexcept nogil
    cdef inline int32_t walk(self, Py_ssize_t row, int32_t node) noexcept nogil
    cdef void route(self, Router router, Py_ssize_t count, int32_t* at) noexcept nogil
    cdef int descend(self, const uint32_t* rows, Py_ssize_t count, int32_t* at) except -1 nogil
    cdef void mark_paths(self, const int32_t* at, Py_ssize_t count, Workspace work) noexcept nogil
