"""Parsed cases, held compactly until their columns are encoded.

A number is a 32-bit cell: its digits, and in the low four bits how many are decimals. One that
does not fit has ODD there, and its place in the block's list of odd numbers instead of digits.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint16_t, uint8_t


# What a field holds, besides the Notations.
cpdef enum:
    CATEGORY = -1
    SKIPPED = -2
    LOCATED = 100  # its position in the text is stored, as a number
    HASHED = 101  # likewise, a hash of its token

cdef enum:
    MOST_DIGITS = (1 << 27) - 1
    MOST_DECIMALS = 9
    ODD = 15
    UNKNOWN_CELL = ODD  # the odd numbers start with unknown and N/A, at the places of their codes

cdef struct Cells:
    int32_t* numbers  # numbers[column * room + row], and likewise `codes`
    uint16_t* codes
    uint8_t* narrow_codes  # if not NULL, these have taken their place
    double* odd_numbers
    Py_ssize_t room
    Py_ssize_t count


@cython.final
cdef class ParsedBlock:
    cdef Cells cells
    cdef Py_ssize_t n_odd, odd_room

    cdef int narrow(self, Py_ssize_t n_categories) except -1 nogil
    cdef int store(self, double number, int32_t* cell) except -1 nogil
    cdef inline int store_like(self, double number, int decimals, int32_t* cell) except -1 nogil


cdef inline int32_t cell_of(int64_t digits, int decimals) noexcept nogil:
    return 16 * digits + decimals
