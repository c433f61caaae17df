"""Encodes a numeric column as its sorted distinct values and a code for each case.

NaN stands for an unknown value and minus infinity for N/A.
"""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t

from .entropy cimport Bits
from .memory cimport Arena, borrow, empty_arena
from .sorting cimport Entry, sort_entries
from .table cimport FIRST_VALUE, NOT_APPLICABLE, UNKNOWN


cdef inline uint64_t sort_key(double number) noexcept nogil:
    cdef Bits bits
    bits.number = number
    return bits.word ^ ((0 - (bits.word >> 63)) | (1ULL << 63))


cdef Py_ssize_t rank_by_sorting(
    const double* numbers, Py_ssize_t count, uint32_t* codes, double* values, Arena* scratch
) except -1 nogil:
    """Sort by the high half of each number, and only then by the low half where that matters."""
    cdef Entry* entries = <Entry*>borrow(scratch, 2 * count * sizeof(Entry))
    cdef Py_ssize_t i, start = 0, stop, n_numeric = 0, n_values = 0
    cdef double number, previous = -INFINITY
    for i in range(count):
        codes[i] = NOT_APPLICABLE if numbers[i] == -INFINITY else UNKNOWN
        entries[n_numeric] = Entry(sort_key(numbers[i]) >> 32, i)
        n_numeric += numbers[i] > -INFINITY
    sort_entries(entries, entries + count, n_numeric, 0xFFFFFFFFu)
    for i in range(n_numeric):
        values[i] = numbers[entries[i].index]
    for i in range(1, n_numeric):
        if values[i] < values[i - 1]:
            start = stop = i
            while start > 0 and entries[start - 1].key == entries[i].key:
                start -= 1
            while stop < n_numeric and entries[stop].key == entries[i].key:
                stop += 1
            sort_low_halves(entries + start, entries + count, stop - start, numbers, values + start)
    for i in range(n_numeric):
        number = values[i]
        n_values += number != previous
        values[n_values - 1] = previous = number
        codes[entries[i].index] = FIRST_VALUE + n_values - 1
    return n_values


cdef void sort_low_halves(
    Entry* entries, Entry* spare, Py_ssize_t count, const double* numbers, double* values
) noexcept nogil:
    cdef uint32_t high_half = entries[0].key
    cdef Py_ssize_t i
    for i in range(count):
        entries[i].key = <uint32_t>sort_key(values[i])
    sort_entries(entries, spare, count, 0xFFFFFFFFu)
    for i in range(count):
        entries[i].key = high_half
        values[i] = numbers[entries[i].index]


def rank(const double[::1] numbers):
    """The codes, as 32-bit numbers, and the values."""
    cdef Py_ssize_t count = numbers.shape[0], n_values
    codes, values = np.empty(count, np.uint32), np.empty(count)
    cdef uint32_t[::1] code_view = codes
    cdef double[::1] value_view = values
    cdef Arena scratch = Arena(NULL, 0, 0)
    try:
        with nogil:
            n_values = rank_by_sorting(&numbers[0], count, &code_view[0], &value_view[0], &scratch)
    finally:
        empty_arena(&scratch, 0)
    value_view = None
    values.resize(n_values, refcheck=False)
    return codes, values
