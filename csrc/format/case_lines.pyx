"""Writes cases as the lines of a .data file."""

from libc.math cimport fabs, floor, isinf, isnan, rint
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.stdio cimport snprintf
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..core.memory cimport allocate
from ..parse.forms cimport Span, is_digit
from ..parse.moments cimport SECONDS_PER_DAY
from ..parse.numerals cimport DATE, NUMBER, TIME, Format, NumeralFormat
from ..parse.quantities cimport powers_of_ten
from ..parse.texts cimport Texts


cdef enum:
    LONGEST_LABEL = 200  # C5.0 reads at most 999 bytes, and nothing learns from these
    NUMERAL_ROOM = 32

cdef struct OutputColumn:
    void* texts
    const double* values
    const Format* format
    bint is_label


cdef inline char* put(char* out, const void* text, Py_ssize_t length) noexcept nogil:
    memcpy(out, text, length)
    return out + length


cdef inline char* put_digits(char* out, uint64_t number, int fewest, char after) noexcept nogil:
    cdef int i, count = 1
    cdef uint64_t limit = 10
    while number >= limit or count < fewest:
        limit, count = 10 * limit, count + 1
    for i in range(count - 1, -1, -1):
        out[i] = ord("0") + number % 10
        number //= 10
    out[count] = after
    return out + count + (after != 0)


cdef char* put_escaped(char* out, Span text) noexcept nogil:
    """So that it is one token in any file, for C5.0 too."""
    cdef const uint8_t* at = text.at
    while at < text.end:
        if (
            at[0] in b"\\,:|"
            or (at[0] == ord(".") and (at + 1 == text.end or at[1] <= ord(" ")))
            or (at == text.at and at[0] in b'";')
        ):
            out = put(out, b"\\", 1)
        out[0] = ord(" ") if at[0] in b"\0\t\n\r" else at[0]
        out, at = out + 1, at + 1
    return out


cdef char* put_number(char* out, double number, Span source) noexcept nogil:
    """In few digits if they give it exactly, or else as its source has it if that is plain."""
    cdef int i, length, decimals
    cdef double digits
    cdef uint64_t scale
    for decimals in range(16):
        digits = rint(fabs(number) * powers_of_ten[decimals])
        if digits >= 1e15:
            break
        if digits / powers_of_ten[decimals] == fabs(number):
            out = put(out, b"-", number < 0)
            if not decimals:
                return put_digits(out, <uint64_t>digits, 1, 0)
            scale = <uint64_t>powers_of_ten[decimals]
            out = put_digits(out, <uint64_t>digits // scale, 1, b".")
            return put_digits(out, <uint64_t>digits % scale, decimals, 0)
    length = min(source.end - source.at, NUMERAL_ROOM)
    for i in range(length):
        length *= is_digit(source.at[i]) or source.at[i] in b".-+eE"
    if 0 < length < NUMERAL_ROOM:
        return put(out, source.at, length)
    length = snprintf(out, NUMERAL_ROOM, "%.17g", number)
    for i in range(length):
        out[i] = ord(".") if out[i] == ord(",") else out[i]  # whatever the locale
    return out + length


cdef char* put_date(char* out, int64_t day) noexcept nogil:
    """By Hinnant's method, in eras of 400 years that start on 1 March."""
    cdef int64_t era = (day - 1) // 146097, of_era = (day - 1) % 146097
    cdef int64_t year = (of_era - of_era // 1460 + of_era // 36524 - of_era // 146096) // 365
    cdef int64_t of_year = of_era - (365 * year + year // 4 - year // 100)
    cdef int64_t month = (5 * of_year + 2) // 153
    out = put_digits(out, 400 * era + year + (month >= 10), 4, b"/")
    out = put_digits(out, (month + 2) % 12 + 1, 2, b"/")
    return put_digits(out, of_year - (153 * month + 2) // 5 + 1, 2, 0)


cdef char* put_moment(char* out, double count, const Format* format) noexcept nogil:
    cdef int64_t seconds = <int64_t>count, days
    if format.notation == DATE:
        return put_date(out, <int64_t>count)
    if format.notation != TIME:
        days = <int64_t>floor(count / 1440)
        out = put(put_date(out, format.epoch_day + days), b" ", 1)
        seconds = 60 * <int64_t>count - days * SECONDS_PER_DAY
    out = put_digits(out, seconds // 3600, 2, b":")
    out = put_digits(out, seconds // 60 % 60, 2, b":")
    return put_digits(out, seconds % 60, 2, 0)


cdef inline char* put_cell(char* out, const OutputColumn* column, Py_ssize_t row) noexcept nogil:
    cdef Span text = (<Texts>column.texts).at(row) if column.texts else Span(NULL, NULL)
    if column.values == NULL:
        if not column.is_label:
            return put(out, text.at, text.end - text.at)
        if text.end - text.at > LONGEST_LABEL:
            text.end = text.at + LONGEST_LABEL
            while text.end > text.at and text.end[0] & 0xC0 == 0x80:  # within a character
                text.end -= 1
        return put_escaped(out, text) if text.at < text.end else put(out, b"?", 1)
    if isnan(column.values[row]):
        return put(out, b"?", 1)
    if isinf(column.values[row]):
        return put(out, b"N/A", 3)
    if column.format.notation == NUMBER:
        return put_number(out, column.values[row], text)
    return put_moment(out, column.values[row], column.format)


def case_lines(list columns, Py_ssize_t n_rows):
    """Each column is its texts, values and format, and whether it holds labels to be escaped.
    Texts beside values are those that they were read from."""
    cdef OutputColumn* outputs = <OutputColumn*>allocate(len(columns) * sizeof(OutputColumn))
    cdef Py_ssize_t i, row, room = 1, n_columns = len(columns)
    cdef const double[::1] values
    cdef Texts texts
    cdef char* start = NULL
    cdef char* out
    try:
        for i, (texts, values, format, is_label) in enumerate(columns):
            outputs[i] = OutputColumn(NULL, NULL, NULL, is_label)
            if texts is not None:
                outputs[i].texts = <void*>texts
            if values is not None:
                outputs[i].values = &values[0]
                outputs[i].format = &(<NumeralFormat?>format).format
                room += (NUMERAL_ROOM + 1) * n_rows
            else:
                for row in range(n_rows):
                    texts.fetch_ahead(row)
                    room += 2 * (texts.at(row).end - texts.at(row).at) + 2
        out = start = <char*>allocate(room)
        with nogil:
            for row in range(n_rows):
                for i in range(n_columns):
                    out = put(put_cell(out, &outputs[i], row), b",", 1)
                (out - 1)[0] = ord("\n")
        return start[:out - start]
    finally:
        free(outputs)
        free(start)


def escaped(str token):
    cdef bytes text = token.encode()
    cdef bytearray room = bytearray(2 * len(text) + 1)
    cdef const uint8_t* at = text
    cdef char* start = room
    return start[:put_escaped(start, Span(at, at + len(text))) - start].decode()
