"""The ways in which a number or a moment can be written, and a cursor for reading one."""

from libc.stdint cimport uint8_t


# Bits. No numeral's form is 0.
cpdef enum Form:
    FITS_POINT = 1 << 0  # it is a number if the decimal mark is a point
    FITS_COMMA = 1 << 1
    HAS_POINT = 1 << 2
    HAS_COMMA = 1 << 3
    SPACED = 1 << 4  # spaces or apostrophes part its thousands
    PARENTHESES = 1 << 5  # for a minus sign
    PADDED = 1 << 6  # with a leading zero
    PREFIXED = 1 << 7  # its unit comes first
    WHOLE = 1 << 8
    DATED = 1 << 9
    CLOCKED = 1 << 10
    PAST_MIDNIGHT = 1 << 11
    FITS_DAY_FIRST = 1 << 12  # only of a date in figures with the year last
    FITS_MONTH_FIRST = 1 << 13
    MONTH_NAME = 1 << 14
    NO_DAY = 1 << 15
    SHORT_YEAR = 1 << 16
    MERIDIEM = 1 << 17
    ZONE = 1 << 18
    SUBSECOND = 1 << 19
    ORNATE = 1 << 20  # with a weekday, or as in 1st
    TYPED = 1 << 21  # it was never text

cdef struct Span:
    const uint8_t* at
    const uint8_t* end


cdef inline uint8_t byte_at(const Span* span, Py_ssize_t ahead) noexcept nogil:
    return span.at[ahead] if span.at + ahead < span.end else 0


cdef inline bint is_digit(uint8_t byte) noexcept nogil:
    return <uint8_t>(byte - ord("0")) < 10


cdef inline bint is_letter(uint8_t byte) noexcept nogil:
    return <uint8_t>((byte | 32) - ord("a")) < 26


cdef inline bint take(Span* span, uint8_t byte) noexcept nogil:
    if byte_at(span, 0) != byte:
        return False
    span.at += 1
    return True


cdef inline Span trimmed(Span span) noexcept nogil:
    while span.at < span.end and span.at[0] <= ord(" "):
        span.at += 1
    while span.at < span.end and (span.end - 1)[0] <= ord(" "):
        span.end -= 1
    return span
