"""Reads numbers, dates, times and timestamps as the numbers that C5.0 makes of them."""

from libc.float cimport FLT_MAX
from libc.math cimport fabs


cdef extern from "<locale.h>" nogil:
    """
    #ifdef __APPLE__
    #include <xlocale.h>
    #endif
    """
    ctypedef void* locale_t
    enum: LC_ALL_MASK
    locale_t newlocale(int categories, const char* name, locale_t base)
    double strtod_l(const char* text, char** end, locale_t locale)


# The program that imports c45py may have chosen a locale with a decimal comma.
cdef locale_t c_locale = newlocale(LC_ALL_MASK, "C", NULL)
if c_locale == NULL:
    raise MemoryError

cdef int[13] days_in_month = [0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
powers_of_ten = [float(10**<object>power) for power in range(23)]


cdef bint read_digits(const uint8_t** at, int fewest, int most, int* number) noexcept nogil:
    cdef int count = 0
    number[0] = 0
    while count < most and <uint8_t>(at[0][0] - ord("0")) < 10:
        number[0] = 10 * number[0] + (at[0][0] - ord("0"))
        at[0] += 1
        count += 1
    return count >= fewest


cdef inline bint read_mark(const uint8_t** at, uint8_t mark) noexcept nogil:
    if at[0][0] != mark:
        return False
    at[0] += 1
    return True


cdef bint read_date(const uint8_t** at, int64_t* day_number) noexcept nogil:
    """Year first. Day 1 is the first of March of year 0."""
    cdef int year, month, day
    if not (
        read_digits(at, 4, 4, &year)
        and (read_mark(at, ord("/")) or read_mark(at, ord("-")) or read_mark(at, ord(".")))
        and read_digits(at, 1, 2, &month)
        and (read_mark(at, ord("/")) or read_mark(at, ord("-")) or read_mark(at, ord(".")))
        and read_digits(at, 1, 2, &day)
        and year >= 1
        and 1 <= month <= 12
        and 1 <= day <= days_in_month[month]
    ):
        return False
    if month == 2 and day == 29 and (year % 4 or (year % 100 == 0 and year % 400)):
        return False
    year -= month <= 2
    month = (month + 9) % 12
    day += (153 * month + 2) // 5
    day_number[0] = 365 * year + year // 4 - year // 100 + year // 400 + day
    return True


cdef bint read_time(const uint8_t** at, int* seconds) noexcept nogil:
    cdef int hour, minute, second = 0
    if not (
        read_digits(at, 1, 2, &hour) and read_mark(at, ord(":")) and read_digits(at, 1, 2, &minute)
    ):
        return False
    if read_mark(at, ord(":")) and not read_digits(at, 1, 2, &second):
        return False
    seconds[0] = 3600 * hour + 60 * minute + second
    return hour < 24 and minute < 60 and second < 60


cdef bint read_number(uint8_t* token, uint8_t decimal_mark, double* value) noexcept nogil:
    cdef Decimal plain = Decimal(0, 0)
    cdef const uint8_t* plain_end = read_decimal(token, decimal_mark, &plain)
    if plain_end != NULL and plain_end[0] == 0:
        value[0] = decimal_value(plain)
        return True
    cdef uint8_t* at = token
    cdef char* end
    while decimal_mark != ord(".") and at[0]:
        if at[0] == ord("."):
            return False
        if at[0] == decimal_mark:
            at[0] = ord(".")
        at += 1
    value[0] = strtod_l(<char*>token, &end, c_locale) + 0.0  # which turns -0 into 0
    # Thresholds are worked out in single precision, so values must fit it.
    return end != <char*>token and end[0] == 0 and fabs(value[0]) <= FLT_MAX


cdef bint read_numeral(
    uint8_t* token, Notation notation, Conventions conventions, double* value
) noexcept nogil:
    cdef const uint8_t* at = token
    cdef int64_t day = 0
    cdef int seconds = 0
    if notation == NUMBER:
        return read_number(token, conventions.decimal_mark, value)
    if notation != TIME and not read_date(&at, &day):
        return False
    if notation == TIME or read_mark(&at, ord(" ")) or read_mark(&at, ord("T")):
        if not read_time(&at, &seconds):
            return False
    if notation == TIMESTAMP:
        value[0] = (day - conventions.epoch_day) * 1440 + (seconds + 30) // 60
    else:
        value[0] = day + seconds
    return at[0] == 0 and not (notation == DATE and seconds)


def parse_numeral(str text, Notation notation, int64_t epoch_day=0, str decimal_mark="."):
    """The number that a token stands for, or None."""
    cdef bytearray token = bytearray(text.encode() + b"\0")
    cdef double value
    if read_numeral(token, notation, Conventions(ord(decimal_mark), epoch_day), &value):
        return value
    return None
