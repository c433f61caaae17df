"""Measures how two discrete columns go together, from their two-way table. Code 0 is unknown."""

import numpy as np

from libc.stdint cimport int32_t, uint16_t, uint8_t
from libc.string cimport memset

from ..core.entropy cimport x_lg_x
from ..core.intrinsics cimport load_atomically


cdef struct Grid:
    double* cells
    double* row_totals
    double* column_totals
    Py_ssize_t n_rows
    Py_ssize_t n_columns


cdef double add_up(Grid grid) noexcept nogil:
    cdef Py_ssize_t row, column
    cdef double total = 0
    memset(grid.column_totals, 0, grid.n_columns * sizeof(double))
    for row in range(grid.n_rows):
        grid.row_totals[row] = 0
        for column in range(grid.n_columns):
            grid.row_totals[row] += grid.cells[row * grid.n_columns + column]
            grid.column_totals[column] += grid.cells[row * grid.n_columns + column]
        total += grid.row_totals[row]
    return total


cdef void spread_unknowns(Grid grid, double total) noexcept nogil:
    """Share out the first row and column in proportion to what is known."""
    cdef double* cells = grid.cells
    cdef double row_known = total - grid.row_totals[0], column_known = total - grid.column_totals[0]
    cdef double both_known = row_known - grid.column_totals[0] + cells[0], tiny = 1e-9 * total
    cdef double growth = 1 + cells[0] / both_known if both_known > tiny else 1
    cdef Py_ssize_t row, column
    if row_known <= tiny or column_known <= tiny or row_known == column_known == total:
        return
    for row in range(1, grid.n_rows):
        for column in range(1, grid.n_columns):
            cells[row * grid.n_columns + column] = (
                cells[row * grid.n_columns + column] * growth
                + cells[column] * grid.row_totals[row] / row_known
                + cells[row * grid.n_columns] * grid.column_totals[column] / column_known
            )
        cells[row * grid.n_columns] = 0
    memset(cells, 0, grid.n_columns * sizeof(double))


cdef double entropy(const double* counts, Py_ssize_t size, double total) noexcept nogil:
    cdef double terms = 0
    cdef Py_ssize_t i
    for i in range(size):
        if counts[i]:
            terms += x_lg_x(counts[i])
    return (x_lg_x(total) - terms) / total


cdef double chi_squared(Grid grid, double total) noexcept nogil:
    cdef double expected, excess, result = 0
    cdef Py_ssize_t row, column
    for row in range(grid.n_rows):
        for column in range(grid.n_columns):
            expected = grid.row_totals[row] * grid.column_totals[column] / total
            if expected > 0:
                excess = grid.cells[row * grid.n_columns + column] - expected
                result += excess * excess / expected
    return result


def associate(
    const uint16_t[:, ::1] columns,
    const int32_t[::1] sizes,
    const uint16_t[::1] other,
    Py_ssize_t other_size,
    const float[::1] weights,
    bint spread,
    double[:, ::1] results,
    const uint8_t[::1] stop,
):
    """Each column gets a row of `results`: its mutual information with the other, its entropy,
    the other's entropy and, if there is a fourth place, chi-squared. Sizes count the codes."""
    cdef Py_ssize_t i, case, widest = np.asarray(sizes).max(initial=1)
    cdef double[::1] room = np.empty((widest + 1) * (other_size + 1))
    cdef Grid grid = Grid(&room[widest + other_size], &room[0], &room[widest], 0, other_size)
    cdef const uint16_t* codes
    cdef double total
    with nogil:
        for i in range(columns.shape[0]):
            if load_atomically(&stop[0]):
                break
            grid.n_rows, codes = sizes[i], &columns[i, 0]
            memset(grid.cells, 0, grid.n_rows * other_size * sizeof(double))
            for case in range(other.shape[0]):
                grid.cells[codes[case] * other_size + other[case]] += weights[case]
            if spread:
                spread_unknowns(grid, add_up(grid))
            total = add_up(grid)
            results[i, 1] = entropy(grid.row_totals, grid.n_rows, total)
            results[i, 2] = entropy(grid.column_totals, other_size, total)
            results[i, 0] = (
                results[i, 1] + results[i, 2] - entropy(grid.cells, grid.n_rows * other_size, total)
            )
            if results.shape[1] > 3:
                results[i, 3] = chi_squared(grid, total)
