"""Arranges a table for growing trees. One layout serves any number of trials and folds."""

import numpy as np

from libc.stdlib cimport free

from .memory cimport allocate_zeros
from .table cimport CONTINUOUS, Column, code_at


cdef enum:
    TILE = 256  # rows transposed at a time, so that writes stay in the cache


cdef class Layout:
    def __cinit__(self, Table table, attributes, workers):
        cdef Positions* positions = &self.positions
        cdef const Column* column
        cdef int position
        self.table = table
        order = sorted([
            (table.columns[<int>a].scale == CONTINUOUS, table.columns[<int>a].n_codes, a)
            for a in attributes
        ])
        positions.count = len(order)
        positions.attributes = <int*>allocate_zeros(positions.count * sizeof(int))
        positions.first_bins = <Py_ssize_t*>allocate_zeros(
            (positions.count + 1) * sizeof(Py_ssize_t)
        )
        for position in range(positions.count):
            positions.attributes[position] = order[position][2]
            column = &table.columns[positions.attributes[position]]
            positions.first_bins[position + 1] = positions.first_bins[position] + column.n_codes
            if column.scale != CONTINUOUS:
                positions.n_discrete += 1
            if column.scale != CONTINUOUS or column.n_codes <= min(65536, table.n_rows // 4):
                positions.n_packed += 1
        self.packed = np.empty((table.n_rows, max(1, positions.n_packed)), np.uint16)
        positions.packed = &self.packed[0, 0]
        workers.map_ranges(self.pack, table.n_rows)

    def __dealloc__(self):
        free(self.positions.attributes)
        free(self.positions.first_bins)

    def pack(self, Py_ssize_t start, Py_ssize_t stop):
        cdef Positions positions = self.positions
        cdef Column column
        cdef Py_ssize_t row, position
        with nogil:
            while start < stop:
                for position in range(positions.n_packed):
                    column = self.table.columns[positions.attributes[position]]
                    for row in range(start, min(start + TILE, stop)):
                        positions.packed[row * positions.n_packed + position] = code_at(
                            &column, row
                        )
                start += TILE
