"""Joins a column's cells, from all the sheets of a file, into codes.

Numbers of few digits are ranked without sorting: each sets a bit at its place on the number
line, and its code is the count of bits before it.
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
from .table cimport FIRST_VALUE

from .ranking import rank


cdef enum:
    PLACES_PER_CASE = 128  # a sparser number line costs more than sorting
    LONGEST_LINE = 1 << 27

# Numbers as whole multiples of their column's last decimal place.
cdef struct Line:
    int decimals
    int64_t low
    int64_t high
    int64_t factors[ODD + 1]  # by the decimals of a cell


cdef dispatched_void count_before(
    const uint64_t* taken, Py_ssize_t n_words, uint32_t* before
) noexcept nogil:
    cdef Py_ssize_t word
    before[0] = 0
    for word in range(n_words):
        before[word + 1] = before[word] + count_bits(taken[word])


cdef dispatched_void places_to_codes(
    const uint64_t* taken, const uint32_t* before, Py_ssize_t count, uint32_t* places
) noexcept nogil:
    cdef Py_ssize_t i
    cdef uint32_t word
    for i in range(count):
        word = places[i] >> 6
        places[i] = before[word] + count_bits(taken[word] & ((1ULL << (places[i] & 63)) - 1))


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
        cdef Py_ssize_t n_words = (FIRST_VALUE + line.high - line.low) // 64 + 1
        cdef uint32_t[::1] codes = np.empty(self.count, np.uint32)
        cdef double[::1] values
        cdef Arena scratch = Arena(NULL, 0, 0)
        cdef uint64_t* taken
        cdef uint32_t* before
        try:
            with nogil:
                taken = <uint64_t*>borrow(&scratch, n_words * sizeof(uint64_t))
                before = <uint32_t*>borrow(&scratch, (n_words + 1) * sizeof(uint32_t))
                memset(taken, 0, n_words * sizeof(uint64_t))
                self.place(column, &line, &codes[0], taken)
                count_before(taken, n_words, before)
                places_to_codes(taken, before, self.count, &codes[0])
            values = np.empty(before[n_words] - FIRST_VALUE)
            with nogil:
                list_values(&line, taken, n_words, &values[0])
        finally:
            empty_arena(&scratch, 0)
        return codes.base, values.base

    cdef bint measure(self, Py_ssize_t column, Line* line) noexcept nogil:
        """Say whether the column's numbers lie on a short enough line."""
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
        return line.high - line.low < min(PLACES_PER_CASE * self.count, LONGEST_LINE)

    cdef void place(
        self, Py_ssize_t column, const Line* line, uint32_t* places, uint64_t* taken
    ) noexcept nogil:
        """The line starts with places for unknown and N/A, so that they too get their codes."""
        cdef int64_t shift = FIRST_VALUE - line.low
        cdef uint32_t place
        cdef Cells sheet
        cdef int32_t cell
        taken[0] = (1 << FIRST_VALUE) - 1
        for sheet in self.sheets[:self.n_sheets]:
            for cell in (sheet.numbers + column * sheet.room)[:sheet.count]:
                place = line.factors[cell & ODD] * (cell >> 4) + (shift & -(cell & ODD != ODD))
                taken[place >> 6] |= 1ULL << (place & 63)
                places[0] = place
                places += 1


cdef void list_values(
    const Line* line, uint64_t* taken, Py_ssize_t n_words, double* values
) noexcept nogil:
    cdef double scale = powers_of_ten[line.decimals]
    cdef Py_ssize_t word
    cdef uint64_t rest
    taken[0] -= (1 << FIRST_VALUE) - 1
    for word in range(n_words):
        rest = taken[word]
        while rest:
            values[0] = (64 * word + trailing_zeros(rest) - FIRST_VALUE + line.low) / scale
            values += 1
            rest &= rest - 1
