cimport cython
from libc.stdint cimport int32_t, uint32_t

from ..core.dataset cimport NativeDataset
from ..core.flat_tree cimport FlatNode
from ..core.thread_pool cimport Task
from .loading cimport Sample
from .nodes cimport Node
from .packed_rows cimport PackedRows
from .problem cimport Case, Mass, Problem


@cython.final
cdef class TreeBuilder:
    cdef PackedRows packed_rows
    cdef NativeDataset dataset
    cdef Problem problem
    cdef Node* root
    cdef Mass* masses
    cdef Case* kept_cases  # or NULL
    cdef Node** order
    cdef Py_ssize_t room

    cdef Case* load(self, Sample sample, bint in_runs, Py_ssize_t* count) except NULL nogil
    cdef Task* growth(self, Sample sample, bint prunes_alike) except NULL nogil
    cdef Task* pruning(self, Sample sample) except NULL nogil
    cdef Py_ssize_t list_nodes(self, Node* root, Py_ssize_t* n_routes) except -1 nogil
    cdef int kind_of(self, const Node* node) noexcept nogil
    cdef void flatten(
        self, Py_ssize_t count, FlatNode* nodes, float* frequencies, int32_t* routes
    ) noexcept nogil
