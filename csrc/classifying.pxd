cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

from .flat cimport FlatNode
from .table cimport Table


# A test in the table's codes.
cdef packed struct Turn:
    int32_t attribute  # -1 at a leaf
    int32_t first_child
    uint32_t cut
    int32_t first_route  # -1 for none
    uint32_t first_soft  # the codes that a soft threshold sends both ways
    uint32_t n_soft

cdef packed struct Path:
    int32_t node
    float fraction

cdef packed struct Verdict:
    int32_t label
    float confidence

# Room for classifying one case: a path for each node and a score for each class. Unless `bits`
# is NULL, bit a % 8 of bits[a // 8 * stride] is set when a known value of attribute a is tested.
cdef struct Desk:
    Path* paths
    double* scores
    uint8_t* bits
    Py_ssize_t stride

cdef struct Traveller:
    uint32_t row
    uint32_t place

# The travellers that have reached a node whole.
cdef struct Party:
    int32_t node
    uint32_t start
    uint32_t stop

# Room for taking many cases down together. New parties are written from `parties` on.
cdef struct Road:
    Traveller* travellers
    Traveller* spare
    int32_t* branches  # by spare traveller
    Party* parties
    uint32_t* places  # by branch, from -1 for those that stay


@cython.final
cdef class TreeClassifier:
    cdef const FlatNode[::1] nodes
    cdef const float[:, ::1] frequencies
    cdef const int32_t[::1] routes
    cdef const float[:, ::1] costs
    cdef const double[:, ::1] soft_bounds
    cdef double cut_off
    cdef Table table
    cdef Turn[::1] turns
    cdef Verdict[::1] verdicts  # for a whole case that ends at each leaf

    cdef void bind(self, Py_ssize_t node, double* scores) noexcept nogil
    cdef void add_leaf(self, Py_ssize_t node, float fraction, double* scores) noexcept nogil
    cdef Verdict judge(self, const double* scores) noexcept nogil
    cdef int32_t branch_at(self, Py_ssize_t node, uint32_t code) noexcept nogil
    cdef float fraction_low(self, Py_ssize_t node, uint32_t code) noexcept nogil
    cdef bint explore(self, Py_ssize_t row, int32_t node, double cut_off, Desk desk) noexcept nogil
    cdef Verdict classify_from(self, Py_ssize_t row, int32_t node, Desk desk) noexcept nogil
    cdef Py_ssize_t fork(self, Party party, Road road) noexcept nogil
    cdef Py_ssize_t fan_out(self, Party party, Road road) noexcept nogil
    cdef void travel(self, Road road, Py_ssize_t count, int32_t* at, Desk desk) noexcept nogil
    cdef int descend(
        self, const uint32_t* rows, Py_ssize_t count, int32_t* at, Desk desk
    ) except -1 nogil
