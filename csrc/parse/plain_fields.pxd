"""Reads the fields that need no tokenizing: short decimals, and known words as they stand."""

from libc.stdint cimport int32_t, uint16_t, uint8_t

from .numerals cimport Decimal, Format, decimal_value, read_decimal
from .parsed_block cimport MOST_DECIMALS, MOST_DIGITS, UNKNOWN_CELL, ParsedBlock, cell_of
from .tokens cimport ORDINARY
from .vocabulary cimport Words, find_slot


cdef struct Field:
    int holds
    uint8_t plain_mark  # the decimal mark of numbers that need no tokenizing, or 0 if all do
    void* column
    const Format* format


cdef inline bint read_known_word(
    const Words* known, Py_ssize_t field, const uint8_t* at, const uint8_t* end, uint16_t* cell
) noexcept nogil:
    """Eight bytes must be readable at `at`."""
    cdef int32_t number = find_slot(known, field, at, end - at)[0]
    if number < 0:
        return False
    cell[0] = <uint16_t>known.words[number].meaning
    return known.words[number].plain


cdef inline int read_plain_number(
    ParsedBlock block, const uint8_t* at, const uint8_t* end, uint8_t mark, int32_t* cell
) except -1 nogil:
    cdef Decimal number = Decimal(0, 0)
    if read_decimal(at, mark, &number) != end:
        cell[0] = UNKNOWN_CELL
        return at[0] == ord("?") and at + 1 == end
    if -MOST_DIGITS <= number.digits <= MOST_DIGITS and number.decimals <= MOST_DECIMALS:
        cell[0] = cell_of(number.digits, number.decimals)
    else:
        block.store(decimal_value(number), cell)
    return True


cdef inline bint is_one_word(
    const uint8_t* roles, const uint8_t* start, const uint8_t* end
) noexcept nogil:
    cdef const uint8_t* at = start
    while roles[at[0]] == ORDINARY or (at[0] == ord(".") and roles[at[1]] == ORDINARY):
        at += 1
    return start < at == end and start[0] != ord('"')
