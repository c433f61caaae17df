"""Reads dates and times as people write them."""

from libc.stdint cimport uint8_t
from libc.string cimport memcmp

from .forms cimport (
    CLOCKED,
    DATED,
    FITS_DAY_FIRST,
    FITS_MONTH_FIRST,
    MERIDIEM,
    MONTH_NAME,
    NO_DAY,
    ORNATE,
    PAST_MIDNIGHT,
    SHORT_YEAR,
    SUBSECOND,
    ZONE,
    byte_at,
    is_digit,
    is_letter,
    take,
)


cdef enum:
    WIDEST = 10  # of the names below
    NAMED = -1  # in place of a part's number of digits
    FIRST_SHORT_YEAR = 69  # of the 1900s, as in POSIX

cdef struct Part:
    int number
    int n_digits

cdef int[13] days_in_month = [0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
cdef const char* MONTHS = (
    b"january   february  march     april     may       june      "
    b"july      august    september october   november  december  "
)
cdef const char* WEEKDAYS = (
    b"monday    tuesday   wednesday thursday  friday    saturday  sunday    "
)


cdef inline int read_digits(Span* span, int most, int* number) noexcept nogil:
    """Returns how many there were."""
    cdef int count = 0
    number[0] = 0
    while count < most and is_digit(byte_at(span, 0)):
        number[0] = 10 * number[0] + (span.at[0] - ord("0"))
        span.at += 1
        count += 1
    return count


cdef int read_word(Span* span, const char* words, int width, int fewest) noexcept nogil:
    """Passes the start of one of some words, each padded to `width`. Returns its place from 1."""
    cdef int place = 1, length = 0
    cdef char word[WIDEST]
    while length < WIDEST and is_letter(byte_at(span, length)):
        word[length] = span.at[length] | 32
        length += 1
    while fewest <= length <= width and words[0]:
        if words[0] == word[0] and memcmp(words, word, length) == 0:
            span.at += length
            return place
        words, place = words + width, place + 1
    return 0


cdef inline bint read_part(Span* span, Part* part, int* form) noexcept nogil:
    if is_letter(byte_at(span, 0)):
        part[0] = Part(read_word(span, MONTHS, WIDEST, 3), NAMED)
        return part.number > 0
    part.n_digits = read_digits(span, 4, &part.number)
    if 0 < part.n_digits < 3 and is_letter(byte_at(span, 1)):
        form[0] |= ORNATE * (read_word(span, b"stndrdth", 2, 2) > 0)
    return part.n_digits > 0 and byte_at(span, 0) != ord(":")


cdef inline uint8_t read_gap(Span* span) noexcept nogil:
    """Passes what parts a date's parts, and returns its first byte, or 0."""
    cdef uint8_t first = byte_at(span, 0)
    if first not in b"-/., ":
        return 0
    span.at += 1
    if first in b".,":
        take(span, ord(" "))
    return first


cdef inline bint is_short(Part part) noexcept nogil:
    return 0 < part.n_digits < 3


cdef int read_date(Span* span, DateOrder order, int64_t* day_number) noexcept nogil:
    cdef Part first, second, third, year, month, day = Part(1, 1)
    cdef int form = DATED
    if is_letter(byte_at(span, 0)) and read_word(span, WEEKDAYS, WIDEST, 3):
        form |= ORNATE
        if not read_gap(span):
            return 0
    cdef uint8_t gap = read_gap(span) if read_part(span, &first, &form) else 0
    if not (gap and read_part(span, &second, &form)):
        return 0
    cdef bint is_named = first.n_digits == NAMED or second.n_digits == NAMED
    if span.at == span.end:
        form |= NO_DAY
        year, month = (first, second) if first.n_digits == 4 else (second, first)
        if month.n_digits == NAMED:
            if year.n_digits != 4 and gap != ord("-"):
                return 0
        elif year.n_digits != 4 or gap not in b"-/" or (first.n_digits == 4 and month.n_digits < 2):
            return 0
    elif not (read_gap(span) and read_part(span, &third, &form)):
        return 0
    elif gap in b", " and not is_named:
        return 0
    elif first.n_digits == 4:
        year, month, day = first, second, third
    elif is_named:
        year = third
        month, day = (first, second) if first.n_digits == NAMED else (second, first)
    elif order == NO_ORDER:
        return 0
    elif third.n_digits == 2 and gap == ord(".") and first.n_digits + second.n_digits < 4:
        return 0  # as likely a version number
    else:
        form |= FITS_DAY_FIRST if order == DAY_FIRST else FITS_MONTH_FIRST
        year = third
        month, day = (second, first) if order == DAY_FIRST else (first, second)
    if year.n_digits == 2:
        form |= SHORT_YEAR
        year.number += 1900 if year.number >= FIRST_SHORT_YEAR else 2000
    elif year.n_digits != 4:
        return 0
    if not (is_short(day) and (is_short(month) or month.n_digits == NAMED)):
        return 0
    day_number[0] = day_of(year.number, month.number, day.number)
    return (form | MONTH_NAME * is_named) if day_number[0] else 0


cdef inline int64_t day_of(int year, int month, int day) noexcept nogil:
    """0 if there is no such day. Years are counted from March, which puts the leap day last."""
    if not (year >= 1 and 1 <= month <= 12 and 1 <= day <= days_in_month[month]):
        return 0
    if month == 2 and day == 29 and (year % 4 or (year % 100 == 0 and year % 400)):
        return 0
    year -= month <= 2
    day += (153 * ((month + 9) % 12) + 2) // 5
    return 365 * year + year // 4 - year // 100 + year // 400 + day


cdef int read_time(Span* span, int* seconds) noexcept nogil:
    """In UTC, if it has a zone, so the seconds may fall outside the day."""
    cdef int hour, minute, half, second = 0, form = CLOCKED
    if not (
        read_digits(span, 2, &hour) and take(span, ord(":")) and read_digits(span, 2, &minute)
    ):
        return 0
    if take(span, ord(":")):
        if not read_digits(span, 2, &second):
            return 0
        if is_digit(byte_at(span, 1)) and (take(span, ord(".")) or take(span, ord(","))):
            form |= SUBSECOND
            while is_digit(byte_at(span, 0)):
                span.at += 1
    take(span, ord(" "))
    half = read_word(span, b"ampm", 2, 2) if is_letter(byte_at(span, 0)) else 0
    if half:
        if not 1 <= hour <= 12:
            return 0
        hour, form = hour % 12 + 12 * (half - 1), form | MERIDIEM
        take(span, ord(" "))
    seconds[0] = 3600 * hour + 60 * minute + second
    if not (hour < 24 and minute < 60 and second < 60):
        return 0
    if span.at < span.end:
        return form | ZONE if read_zone(span, seconds) else 0
    return form


cdef bint read_zone(Span* span, int* seconds) noexcept nogil:
    cdef int hours, minutes = 0
    cdef bint is_named = read_word(span, b"z", 1, 1) or read_word(span, b"utcgmt", 3, 3)
    cdef int sign = take(span, ord("+")) or -take(span, ord("-"))
    if not sign:
        return is_named
    if read_digits(span, 2, &hours) != 2:
        return False
    if (take(span, ord(":")) or span.at < span.end) and read_digits(span, 2, &minutes) != 2:
        return False
    seconds[0] -= sign * (3600 * hours + 60 * minutes)
    return hours < 15 and minutes < 60


cdef int read_moment(Span span, DateOrder order, int64_t* seconds) noexcept nogil:
    cdef int64_t day = 0
    cdef int clock = 0, form = 0, clock_form = 0
    if byte_at(&span, 1) != ord(":") and byte_at(&span, 2) != ord(":"):
        form = read_date(&span, order, &day)
        if not form:
            return 0
        if span.at < span.end:
            take(&span, ord(","))
            if not (take(&span, ord(" ")) or take(&span, ord("T")) or take(&span, ord("t"))):
                return 0
            clock_form = read_time(&span, &clock)
            if not clock_form:
                return 0
    else:
        form = read_time(&span, &clock)
        clock = (clock + SECONDS_PER_DAY) % SECONDS_PER_DAY
    seconds[0] = day * SECONDS_PER_DAY + clock
    if not form or span.at < span.end:
        return 0
    return form | clock_form | PAST_MIDNIGHT * (clock % SECONDS_PER_DAY != 0)
