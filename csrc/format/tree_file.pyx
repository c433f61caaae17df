"""Writes a tree as the lines of a C5.0 model file."""

from libc.stdint cimport int32_t

from ..core.flat_tree cimport GROUPS, LEAF, THRESHOLD, FlatNode
from .tree_writer cimport TreeWriter


cdef class TreeFileWriter(TreeWriter):
    """Its words come already quoted."""

    cdef const float[:, ::1] frequencies
    cdef const double[:, ::1] large_counts

    def write(self, const int32_t[::1] order, frequencies, large_counts):
        cdef Py_ssize_t i
        self.frequencies, self.large_counts = frequencies, large_counts
        for i in range(order.shape[0]):
            self.add_node(order[i])
        return self.finish()

    cdef int add_node(self, Py_ssize_t node) except -1:
        cdef const FlatNode* flat = &self.nodes[node]
        cdef Py_ssize_t label
        self.add(b'type="')
        self.add_whole(flat.kind)
        self.add(b'" class=')
        self.add(self.classes[flat.label])
        if flat.weight > 0:
            for label in range(self.frequencies.shape[1]):
                self.add(b"," if label else b' freq="')
                if self.large_counts is not None and self.frequencies[node, label] >= 1 << 24:
                    self.add_whole(<long long>self.large_counts[node, label])
                else:
                    self.add_single(self.frequencies[node, label])
            self.add(b'"')
        if flat.kind != LEAF:
            self.add(b" att=")
            self.add(self.names[flat.attribute])
            self.add(b' forks="')
            self.add_whole(flat.n_children)
            self.add(b'"')
        if flat.kind == THRESHOLD:
            self.add(self.thresholds[node])
        elif flat.kind == GROUPS:
            for group in self.groups(flat):
                self.add(b" elts=")
                self.add(b",".join(group) or b'"N/A"')
        return self.add(b"\n")
