"""A row-major copy of the codes, for growing trees. One serves any number of trials."""

import numpy as np

from libc.stdint cimport uint16_t
from libc.stdlib cimport free

from ..core.dataset cimport (
    CONTINUOUS,
    FIRST_VALUE,
    NOT_APPLICABLE,
    UNKNOWN,
    UNORDERED,
    Code,
    code_address,
)
from ..core.intrinsics cimport prefetch
from ..core.memory cimport allocate_zeros


ctypedef fused PackedCode:
    uint8_t
    uint16_t

cdef enum:
    TILE = 256  # rows transposed at a time, so that writes stay in the cache
    FEW_CODES = 128
    FEWEST_COMPARED = 8  # attributes; fewer are counted faster one case at a time
    LINE = 64  # bytes of the cache
    SLACK = 32  # bytes that a vector may read past the last row


cdef enum Kind:
    GROUPED
    ALWAYS_COUNTED
    OTHER


cdef inline Kind kind_of(const NativeColumn* column) noexcept:
    if column.scale == CONTINUOUS or column.n_codes > FEW_CODES:
        return OTHER
    return GROUPED if column.scale == UNORDERED else ALWAYS_COUNTED


cdef inline uint32_t lowest_code(const NativeColumn* column) noexcept:
    if column.has_unknown:
        return UNKNOWN
    return NOT_APPLICABLE if column.has_not_applicable else FIRST_VALUE


cdef Py_ssize_t padded(Py_ssize_t size) noexcept:
    """A row that straddles two lines of the cache costs twice the wait, so a little room pays."""
    cdef Py_ssize_t whole = LINE // 2 if size <= LINE // 2 else (size + LINE - 1) // LINE * LINE
    return whole if 3 * whole <= 4 * size else size


cdef inline void scatter(
    const Code* codes, Py_ssize_t count, PackedCode* packed, Py_ssize_t row_size
) noexcept nogil:
    cdef Py_ssize_t row
    for row in range(count):
        (<PackedCode*>(<char*>packed + row * row_size))[0] = <PackedCode>codes[row]


cdef inline void pack_codes(
    const void* codes, int width, Py_ssize_t count, PackedCode* packed, Py_ssize_t row_size
) noexcept nogil:
    if width == 1:
        scatter(<const uint8_t*>codes, count, packed, row_size)
    elif width == 2:
        scatter(<const uint16_t*>codes, count, packed, row_size)
    else:
        scatter(<const uint32_t*>codes, count, packed, row_size)


cdef class PackedRows:
    def __cinit__(self, NativeDataset dataset, attributes, workers):
        cdef Positions* positions = &self.positions
        cdef NativeColumn* column
        cdef int position
        self.dataset = dataset
        order = sorted([
            (<int>kind_of(&dataset.columns[<int>a]), dataset.columns[<int>a].n_codes, a)
            for a in attributes
        ])
        positions.count, positions.n_rows = len(order), dataset.n_rows
        positions.attributes = <int*>allocate_zeros(positions.count * sizeof(int))
        positions.first_bins = <Py_ssize_t*>allocate_zeros(
            (positions.count + 1) * sizeof(Py_ssize_t)
        )
        positions.origins = <Py_ssize_t*>allocate_zeros(positions.count * sizeof(Py_ssize_t))
        positions.by_row = <NativeColumn*>allocate_zeros(
            dataset.n_attributes * sizeof(NativeColumn)
        )
        for position in range(positions.count):
            positions.attributes[position] = order[position][2]
            column = &positions.by_row[positions.attributes[position]]
            column[0] = dataset.columns[positions.attributes[position]]
            positions.n_grouped += kind_of(column) == GROUPED
            positions.n_always_counted += kind_of(column) != OTHER
            if kind_of(column) != OTHER or column.n_codes <= min(65536, dataset.n_rows // 4):
                positions.n_packed += 1
                positions.n_narrow += column.n_codes <= 256
        self.place_bins()

        positions.row_size = padded(offset_in_row(positions, positions.n_packed))
        self.packed = np.empty(dataset.n_rows * positions.row_size + SLACK + LINE, np.uint8)
        positions.packed = &self.packed[-<size_t>&self.packed[0] % LINE]
        for position in range(positions.n_packed):
            column = &positions.by_row[positions.attributes[position]]
            column.codes = positions.packed + offset_in_row(positions, position)
            column.width, column.stride = 1 + (position >= positions.n_narrow), positions.row_size
        workers.map_ranges(self.pack, dataset.n_rows)

    def __dealloc__(self):
        free(self.positions.attributes)
        free(self.positions.first_bins)
        free(self.positions.origins)
        free(self.positions.by_row)

    cdef void place_bins(self) noexcept:
        cdef Positions* positions = &self.positions
        cdef const NativeColumn* column
        cdef Py_ssize_t size, n_bins = 0
        cdef uint32_t lowest, n_codes
        cdef int position, first = 0, end
        while first < positions.count:
            size = LANES if first < positions.n_grouped else 1
            end = group_end(positions, first) if size > 1 else first + 1
            lowest = FIRST_VALUE if size > 1 else UNKNOWN
            for position in range(first, end):
                column = &positions.by_row[positions.attributes[position]]
                lowest, n_codes = min(lowest, lowest_code(column)), column.n_codes
            for position in range(first, end):
                positions.first_bins[position] = n_bins
                positions.origins[position] = n_bins - size * lowest + position - first
            if size > 1 and n_codes <= MOST_COMPARED:
                positions.n_compared = end
            n_bins += size * (n_codes - lowest)
            first = end
        positions.first_bins[positions.count] = n_bins
        if positions.n_compared < FEWEST_COMPARED:
            positions.n_compared = 0

    def pack(self, Py_ssize_t start, Py_ssize_t stop):
        cdef Py_ssize_t count, ahead, size = self.positions.row_size
        cdef const NativeColumn* source
        cdef const NativeColumn* target
        cdef const void* codes
        cdef const void* packed
        cdef int attribute
        with nogil:
            while start < stop:
                count = min(<Py_ssize_t>TILE, stop - start)
                for attribute in self.positions.attributes[:self.positions.n_packed]:
                    source = &self.dataset.columns[attribute]
                    target = &self.positions.by_row[attribute]
                    codes, packed = code_address(source, start), code_address(target, start)
                    # The processor does not foresee so many streams.
                    for ahead in range(TILE * source.width // LINE):
                        prefetch(<const char*>codes + TILE * source.width + ahead * LINE)
                    if target.width == 1:
                        pack_codes(codes, source.width, count, <uint8_t*>packed, size)
                    else:
                        pack_codes(codes, source.width, count, <uint16_t*>packed, size)
                start += TILE
