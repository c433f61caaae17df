cimport cython
from libc.stdint cimport int32_t, uint32_t

from .flat cimport FlatNode
from .layout cimport Layout
from .nodes cimport Node
from .problem cimport Case, Mass, Problem


@cython.final
cdef class TreeBuilder:
    cdef Layout layout
    cdef Problem problem
    cdef Node root
    cdef Case* cases
    cdef Py_ssize_t count
    cdef Mass* masses
    cdef Node** order
    cdef Py_ssize_t room

    cdef int load(
        self, const uint32_t* rows, const float* weights, Py_ssize_t count
    ) except -1 nogil
    cdef Py_ssize_t list_nodes(self, Py_ssize_t* n_routes) except -1 nogil
    cdef int kind_of(self, const Node* node) noexcept nogil
    cdef void flatten(
        self, Py_ssize_t count, FlatNode* nodes, float* frequencies, int32_t* routes
    ) noexcept nogil
