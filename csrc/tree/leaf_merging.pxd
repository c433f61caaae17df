cimport cython
from libc.stdint cimport int32_t

from ..core.dataset cimport NativeDataset
from ..core.flat_tree cimport FlatNode


cpdef enum Grouping:
    NO_GROUPING  # of multiway tests
    EMPTY_LEAVES
    SAME_CLASS


@cython.final
cdef class Tidier:
    cdef const FlatNode[::1] old
    cdef const int32_t[::1] old_routes
    cdef NativeDataset dataset
    cdef Grouping grouping
    cdef FlatNode[::1] nodes
    cdef float[:, ::1] frequencies
    cdef int32_t[::1] routes
    cdef int32_t[::1] new_places  # for each old node; -1 if it is left behind
    cdef int32_t[::1] new_branches  # for each old branch of the test in hand
    cdef int32_t[::1] group_branches  # for each kind of leaf, the branch that collects it
    cdef Py_ssize_t n_nodes, n_routes

    cdef bint drop_impossible(self, Py_ssize_t node, int32_t* routes, int branch) noexcept nogil
    cdef int plan_branches(
        self, const FlatNode* test, int first_free, Grouping grouping
    ) noexcept nogil
    cdef void copy_children(self, Py_ssize_t node, const FlatNode* test) noexcept nogil
    cdef void tidy_test(self, Py_ssize_t node) noexcept nogil
    cdef void run(self) noexcept nogil
