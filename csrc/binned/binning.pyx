"""Finds each case's bin, as models/binning.py describes."""

import numpy as np

from libc.stdint cimport uint16_t, uint32_t, uint8_t
from libc.string cimport memset

from ..core.dataset cimport (
    FIRST_VALUE,
    NOT_APPLICABLE,
    UNKNOWN,
    Code,
    NativeColumn,
    NativeDataset,
    highest_code,
)


cdef void bin_codes(
    const NativeColumn* column, const double[::1] edges, uint8_t* by_code
) noexcept nogil:
    cdef Py_ssize_t edge, end, start = FIRST_VALUE
    by_code[<int>UNKNOWN], by_code[<int>NOT_APPLICABLE] = UNKNOWN, NOT_APPLICABLE
    for edge in range(edges.shape[0]):
        end = max(start, highest_code(column, edges[edge]) + 1)
        memset(by_code + start, FIRST_VALUE + edge, end - start)
        start = end
    memset(by_code + start, FIRST_VALUE + edges.shape[0], column.n_codes - start)


cdef inline void look_up(
    const Code* codes, const uint32_t[::1] rows, const uint8_t* by_code, uint8_t* bins
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(rows.shape[0]):
        bins[i] = by_code[codes[rows[i]]]


def fill_bins(NativeDataset dataset, columns, const uint32_t[::1] rows, uint8_t[:, ::1] table):
    """By column and case."""
    cdef const NativeColumn* column
    cdef const double[::1] edges
    cdef const uint8_t[::1] by_code
    cdef uint8_t[::1] room = np.empty(0, np.uint8)
    cdef Py_ssize_t place
    for place, bins in enumerate(columns):
        column, edges = &dataset.columns[<int>bins.attribute], bins.edges
        if edges is not None and room.shape[0] < column.n_codes:
            room = np.empty(column.n_codes, np.uint8)
        by_code = bins.by_code if edges is None else room
        assert FIRST_VALUE <= column.n_codes <= by_code.shape[0]
        with nogil:
            if edges is not None:
                bin_codes(column, edges, &room[0])
            if column.width == 1:
                look_up(<const uint8_t*>column.codes, rows, &by_code[0], &table[place, 0])
            elif column.width == 2:
                look_up(<const uint16_t*>column.codes, rows, &by_code[0], &table[place, 0])
            else:
                look_up(<const uint32_t*>column.codes, rows, &by_code[0], &table[place, 0])
