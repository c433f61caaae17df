"""A row-major copy of the codes, for growing trees. One serves any number of trials."""

import numpy as np

from libc.stdint cimport uint16_t
from libc.stdlib cimport free

from ..core.dataset cimport CONTINUOUS, code_address, code_at
from ..core.memory cimport allocate_zeros


cdef enum:
    TILE = 256  # rows transposed at a time, so that writes stay in the cache
    FEW_CODES = 128


cdef inline bint is_always_counted(const NativeColumn* column) noexcept:
    return column.scale != CONTINUOUS and column.n_codes <= FEW_CODES


cdef class PackedRows:
    def __cinit__(self, NativeDataset dataset, attributes, workers):
        cdef Positions* positions = &self.positions
        cdef NativeColumn* column
        cdef int position
        self.dataset = dataset
        order = sorted([
            (not is_always_counted(&dataset.columns[<int>a]), dataset.columns[<int>a].n_codes, a)
            for a in attributes
        ])
        positions.count, positions.n_rows = len(order), dataset.n_rows
        positions.attributes = <int*>allocate_zeros(positions.count * sizeof(int))
        positions.first_bins = <Py_ssize_t*>allocate_zeros(
            (positions.count + 1) * sizeof(Py_ssize_t)
        )
        positions.by_row = <NativeColumn*>allocate_zeros(
            dataset.n_attributes * sizeof(NativeColumn)
        )
        for position in range(positions.count):
            positions.attributes[position] = order[position][2]
            column = &positions.by_row[positions.attributes[position]]
            column[0] = dataset.columns[positions.attributes[position]]
            positions.first_bins[position + 1] = positions.first_bins[position] + column.n_codes
            positions.n_always_counted += is_always_counted(column)
            if is_always_counted(column) or column.n_codes <= min(65536, dataset.n_rows // 4):
                positions.n_packed += 1
                positions.n_narrow += column.n_codes <= 256

        positions.row_size = offset_in_row(positions, positions.n_packed)
        self.packed = np.empty(dataset.n_rows * positions.row_size + 1, np.uint8)
        positions.packed = &self.packed[0]
        for position in range(positions.n_packed):
            column = &positions.by_row[positions.attributes[position]]
            column.codes = positions.packed + offset_in_row(positions, position)
            column.width, column.stride = 1 + (position >= positions.n_narrow), positions.row_size
        workers.map_ranges(self.pack, dataset.n_rows)

    def __dealloc__(self):
        free(self.positions.attributes)
        free(self.positions.first_bins)
        free(self.positions.by_row)

    def pack(self, Py_ssize_t start, Py_ssize_t stop):
        cdef NativeColumn source, target
        cdef Py_ssize_t row
        cdef int attribute
        with nogil:
            while start < stop:
                for attribute in self.positions.attributes[:self.positions.n_packed]:
                    source = self.dataset.columns[attribute]
                    target = self.positions.by_row[attribute]
                    for row in range(start, min(start + TILE, stop)):
                        if target.width == 1:
                            (<uint8_t*>code_address(&target, row))[0] = code_at(&source, row)
                        else:
                            (<uint16_t*>code_address(&target, row))[0] = code_at(&source, row)
                start += TILE
