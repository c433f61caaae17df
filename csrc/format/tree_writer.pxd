from libc.stdint cimport int32_t

from ..core.flat_tree cimport FlatNode
from .text_buffer cimport Writer


cdef class TreeWriter(Writer):
    cdef const FlatNode[::1] nodes
    cdef const int32_t[::1] routes
    cdef list classes
    cdef dict names  # by attribute number
    cdef dict values  # by attribute number, then by branch of a multiway test
    cdef dict thresholds  # by node

    cdef list groups(self, const FlatNode* test)
