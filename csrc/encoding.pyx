"""Joins a column's cells, from all the sheets of a file, into codes.

Numbers of few digits have places on a line of whole numbers. If the line is short, each sets a
bit there, and its code is the count of bits before it. Otherwise the places are sorted.
"""

cimport cython

import numpy as np

from libc.stdint cimport INT32_MAX, INT32_MIN, int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from .intrinsics cimport count_bits, dispatched_void, trailing_zeros
from .memory cimport Arena, allocate, borrow, empty_arena
from .numerals cimport powers_of_ten
from .sheets cimport MOST_DECIMALS, ODD, Cells, Sheet, cell_of
from .sorting cimport Entry, sort_entries
from .table cimport FIRST_VALUE

from .ranking import rank


cdef enum:
    PLACES_PER_CASE = 64  # a sparser number line costs more than sorting

# Numbers as whole multiples of their column's last decimal place.
cdef struct Line:
    int decimals
    int64_t low
    int64_t high
    int64_t factors[ODD + 1]  # by the decimals of a cell


cdef dispatched_void count_bits_before(
    const uint64_t* bits, const uint32_t* before, Py_ssize_t count, uint32_t* places
) noexcept nogil:
    cdef Py_ssize_t i
    cdef uint32_t word
    for i in range(count):
        word = places[i] >> 6
        places[i] = before[word] + count_bits(bits[word] & ((1ULL << (places[i] & 63)) - 1))


# Both turn places into codes, list the place of each code in `taken`, and count the values.
cdef Py_ssize_t rank_by_bits(
    uint32_t* places, Py_ssize_t count, Py_ssize_t length, uint32_t* taken, Arena* scratch
) except -1 nogil:
    cdef Py_ssize_t i, n_words = length // 64 + 1, n_codes = 0
    cdef uint64_t* bits = <uint64_t*>memset(borrow(scratch, 8 * n_words), 0, 8 * n_words)
    cdef uint32_t* before = <uint32_t*>borrow(scratch, n_words * sizeof(uint32_t))
    cdef uint64_t rest
    bits[0] = (1 << FIRST_VALUE) - 1
    for i in range(count):
        bits[places[i] >> 6] |= 1ULL << (places[i] & 63)
    for i in range(n_words):
        before[i], rest = n_codes, bits[i]
        while rest:
            taken[n_codes] = 64 * i + trailing_zeros(rest)
            n_codes += 1
            rest &= rest - 1
    count_bits_before(bits, before, count, places)
    return n_codes - FIRST_VALUE


cdef Py_ssize_t rank_by_sorting(
    uint32_t* places, Py_ssize_t count, Py_ssize_t length, uint32_t* taken, Arena* scratch
) except -1 nogil:
    cdef Entry* entries = <Entry*>borrow(scratch, 2 * count * sizeof(Entry))
    cdef uint32_t code = FIRST_VALUE - 1, previous = code
    cdef Entry entry
    cdef Py_ssize_t i
    for i in range(count):
        entries[i] = Entry(places[i], i)
    sort_entries(entries, entries + count, count, length - 1)
    for entry in entries[:count]:
        if entry.key >= FIRST_VALUE:
            code += entry.key != previous
            taken[code] = previous = entry.key
            places[entry.index] = code
    return code + 1 - FIRST_VALUE


@cython.final
cdef class Encoder:
    cdef list owners
    cdef Cells* sheets
    cdef Py_ssize_t n_sheets, count

    def __cinit__(self, list sheets):
        cdef Sheet sheet
        self.owners = sheets
        self.sheets = <Cells*>allocate(len(sheets) * sizeof(Cells))
        for sheet in sheets:
            self.sheets[self.n_sheets] = sheet.cells
            self.n_sheets += 1
            self.count += sheet.cells.count

    def __dealloc__(self):
        free(self.sheets)

    def categories(self, Py_ssize_t column):
        cdef uint16_t[::1] codes = np.empty(self.count, np.uint16)
        cdef uint16_t* code = &codes[0]
        cdef Cells sheet
        cdef Py_ssize_t i
        with nogil:
            for sheet in self.sheets[:self.n_sheets]:
                for i in range(sheet.count):
                    code[i] = sheet.codes[column * sheet.room + i]
                code += sheet.count
        return codes.base

    def numbers(self, Py_ssize_t column):
        cdef double[::1] numbers = np.empty(self.count)
        cdef double* number = &numbers[0]
        cdef Cells sheet
        cdef int32_t cell
        with nogil:
            for sheet in self.sheets[:self.n_sheets]:
                for cell in (sheet.numbers + column * sheet.room)[:sheet.count]:
                    if cell & ODD == ODD:
                        number[0] = sheet.odd_numbers[cell >> 4]
                    else:
                        number[0] = (cell >> 4) / powers_of_ten[cell & ODD]
                    number += 1
        return numbers.base

    def ranks(self, Py_ssize_t column):
        """What `rank` gives for the column's numbers."""
        cdef Line line
        cdef bint fits
        with nogil:
            fits = self.measure(column, &line)
        if not fits:
            return rank(self.numbers(column))
        cdef Py_ssize_t n_values, length = FIRST_VALUE + line.high - line.low + 1
        cdef uint32_t[::1] codes = np.empty(self.count, np.uint32)
        cdef Arena scratch = Arena(NULL, 0, 0)
        cdef double[::1] values
        cdef uint32_t* taken
        try:
            with nogil:
                taken = <uint32_t*>borrow(&scratch, (self.count + FIRST_VALUE) * sizeof(uint32_t))
                self.place(column, &line, &codes[0])
                if length <= PLACES_PER_CASE * self.count:
                    n_values = rank_by_bits(&codes[0], self.count, length, taken, &scratch)
                else:
                    n_values = rank_by_sorting(&codes[0], self.count, length, taken, &scratch)
            values = np.empty(n_values)
            with nogil:
                list_values(&line, taken + FIRST_VALUE, n_values, &values[0])
        finally:
            empty_arena(&scratch, 0)
        return codes.base, values.base

    cdef bint measure(self, Py_ssize_t column, Line* line) noexcept nogil:
        """Say whether the column's numbers have places on a line."""
        cdef int32_t decimals = 0, last_odd = 0, odd, cell
        cdef int32_t low = INT32_MAX, high = INT32_MIN
        cdef int32_t fewest = MOST_DECIMALS
        cdef Cells sheet
        for sheet in self.sheets[:self.n_sheets]:
            for cell in (sheet.numbers + column * sheet.room)[:sheet.count]:
                odd = -(cell & ODD == ODD)
                last_odd = max(last_odd, cell & odd)
                decimals, fewest = max(decimals, cell & ODD & ~odd), min(fewest, cell & ODD)
                low = min(low, (cell & ~odd) | (INT32_MAX & odd))
                high = max(high, (cell & ~odd) | (INT32_MIN & odd))
        if last_odd >= cell_of(FIRST_VALUE, ODD) or low > high:
            return False
        line.decimals, line.low, line.high = decimals, low >> 4, high >> 4
        for cell in range(ODD + 1):
            line.factors[cell] = <int64_t>powers_of_ten[max(0, decimals - cell)]
        if fewest < decimals:  # then the digits alone do not order the numbers
            line.low = line.high = line.factors[low & ODD] * (low >> 4)
            for sheet in self.sheets[:self.n_sheets]:
                for cell in (sheet.numbers + column * sheet.room)[:sheet.count]:
                    if cell & ODD != ODD:
                        line.low = min(line.low, line.factors[cell & ODD] * (cell >> 4))
                        line.high = max(line.high, line.factors[cell & ODD] * (cell >> 4))
        return line.high - line.low < INT32_MAX

    cdef void place(self, Py_ssize_t column, const Line* line, uint32_t* places) noexcept nogil:
        """The line starts with places for unknown and N/A, so that they too get their codes."""
        cdef int64_t shift = FIRST_VALUE - line.low
        cdef Cells sheet
        cdef int32_t cell
        for sheet in self.sheets[:self.n_sheets]:
            for cell in (sheet.numbers + column * sheet.room)[:sheet.count]:
                places[0] = line.factors[cell & ODD] * (cell >> 4) + (shift & -(cell & ODD != ODD))
                places += 1


cdef void list_values(
    const Line* line, const uint32_t* places, Py_ssize_t count, double* values
) noexcept nogil:
    cdef double scale = powers_of_ten[line.decimals]
    cdef Py_ssize_t i
    for i in range(count):
        values[i] = (line.low - FIRST_VALUE + places[i]) / scale
