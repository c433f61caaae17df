from libc.stdint cimport int64_t, uint64_t, uint8_t


cpdef enum Notation:
    NUMBER
    DATE
    TIME
    TIMESTAMP

cdef struct Conventions:
    uint8_t decimal_mark
    int64_t epoch_day  # timestamps are minutes since the start of this day

cdef struct Decimal:
    int64_t digits
    Py_ssize_t decimals

cdef double powers_of_ten[23]

# Reads a whole NUL-terminated token, which it may overwrite.
cdef bint read_numeral(
    uint8_t* token, Notation notation, Conventions conventions, double* value
) noexcept nogil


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
