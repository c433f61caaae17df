cimport cython
from libc.stdint cimport int64_t, uint64_t, uint8_t

from .forms cimport Span, is_digit
from .moments cimport DateOrder
from .quantities cimport Quantity, powers_of_ten


cpdef enum Notation:
    NUMBER
    DATE
    TIME
    TIMESTAMP

cdef struct Format:
    Notation notation
    uint8_t decimal_mark
    bint is_settled  # otherwise 1,234 is refused
    bint takes_bare  # a plain number means itself
    bint needs_unit
    const char* units  # each ends in a NUL, and so does the list
    DateOrder order
    int64_t epoch_day  # timestamps are minutes since the start of this day

cdef struct Decimal:
    int64_t digits
    Py_ssize_t decimals


@cython.final
cdef class NumeralFormat:
    cdef Format format
    cdef bytes units


cdef bint read_numeral(Span span, const Format* format, double* value) noexcept nogil

# Its Form under whichever conventions fit, or 0. The value is a number's, or a moment's seconds.
cdef int classify(Span span, Quantity* quantity) noexcept nogil


cdef inline const uint8_t* read_decimal(
    const uint8_t* at, uint8_t decimal_mark, Decimal* number
) noexcept nogil:
    """Read a short decimal and return where it ends, or NULL."""
    cdef bint negative = at[0] == ord("-")
    cdef uint64_t digits = 0
    cdef Py_ssize_t decimals = 0
    at += negative
    cdef const uint8_t* start = at
    while <uint8_t>(at[0] - ord("0")) < 10:
        digits = 10 * digits + (at[0] - ord("0"))
        at += 1
    if at[0] == decimal_mark and <uint8_t>(at[1] - ord("0")) < 10:
        at += 1
        while <uint8_t>(at[0] - ord("0")) < 10:
            digits = 10 * digits + (at[0] - ord("0"))
            decimals += 1
            at += 1
    if at == start or at - start > 19 or digits >> 53:
        return NULL
    number[0] = Decimal(<int64_t>digits * (1 - 2 * negative), decimals)
    return at


cdef inline double decimal_value(Decimal number) noexcept nogil:
    """With so few digits, one division rounds correctly."""
    return number.digits / powers_of_ten[number.decimals]


cdef inline bint read_short(Span cell, uint8_t decimal_mark, Decimal* number) noexcept nogil:
    """The usual case, in a cell that something other than a digit follows."""
    return not is_digit(cell.end[0]) and read_decimal(cell.at, decimal_mark, number) == cell.end
