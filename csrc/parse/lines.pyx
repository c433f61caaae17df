"""Quick looks at the lines of a text, without the GIL."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.string cimport memcpy, strchr, strcspn, strstr


cdef enum:
    RUN = 224  # whole vectors, and few enough to count in a byte
    TILE = 64 * RUN


cdef dispatched_void count_equal(
    const uint8_t* at, Py_ssize_t length, uint8_t byte, Py_ssize_t* count
) noexcept nogil:
    cdef Py_ssize_t i, total = 0
    cdef uint8_t hits
    while length > 0:
        hits = 0
        for i in range(min(length, RUN)):
            hits += at[i] == byte
        total, at, length = total + hits, at + RUN, length - RUN
    count[0] = total


cdef dispatched_void count_ends(
    const uint8_t* at, Py_ssize_t length, Py_ssize_t* count
) noexcept nogil:
    cdef Py_ssize_t i, total = 0
    cdef uint8_t hits
    while length > 0:
        hits = 0
        for i in range(min(length, RUN)):
            hits += (at[i] == ord("\n")) | ((at[i] == ord("\r")) & (at[i + 1] != ord("\n")))
        total, at, length = total + hits, at + RUN, length - RUN
    count[0] = total


def count_line_ends(bytes text):
    """LF, CRLF and CR each count once."""
    cdef const uint8_t* at = text
    cdef Py_ssize_t count, length = len(text)
    with nogil:
        count_ends(at, length, &count)
    return count


def join_lines(bytes rest, const char* piece, Py_ssize_t length):
    """`rest` and so much of `piece`, with the count of its line ends, taken while in the cache."""
    cdef bytes text = PyBytes_FromStringAndSize(NULL, len(rest) + length)
    cdef uint8_t* start = <uint8_t*><char*>text
    cdef uint8_t* end = start + len(rest)
    cdef Py_ssize_t count, total = 0
    memcpy(start, <const char*>rest, len(rest))
    with nogil:
        while length > TILE:
            memcpy(end, piece, TILE + 1)  # a CR's count depends on the next byte
            end, piece, length = end + TILE, piece + TILE, length - TILE
            count_ends(start, end - start, &count)
            start, total = end, total + count
        memcpy(end, piece, length)
        count_ends(start, end + length - start, &count)
    return text, total + count


def count_bytes(bytes text, str wanted):
    cdef const uint8_t* at = text
    cdef Py_ssize_t count, length = len(text)
    cdef uint8_t byte = ord(wanted)
    with nogil:
        count_equal(at, length, byte, &count)
    return count


def positions_of(const char* word, const char* text):
    """Many times quicker than Python's search. The word must not be empty."""
    cdef const char* at = text
    positions = []
    with nogil:
        at = strstr(at, word)
        while at != NULL:
            with gil:
                positions.append(at - text)
            at = strstr(at + 1, word)
    return positions


def has_open_quote(bytes text, str separator):
    """Whether a quote that may start a field is still open at the end of its line."""
    cdef bytes field_starts = separator.encode() + b"\n\r."
    cdef const char* start = text
    cdef const char* marks = field_starts
    cdef const char* at = start
    cdef const char* before
    cdef bint is_open = False
    with nogil:
        while not is_open:
            at = before = strchr(at, ord('"'))
            if at == NULL:
                break
            while before > start and is_blank((before - 1)[0], marks[0]):
                before -= 1
            at += 1
            if before == start or strchr(marks, (before - 1)[0]) != NULL:
                at += strcspn(at, b'"\n\r')
                while at[0] == ord('"') and at[1] == ord('"'):
                    at += 2 + strcspn(at + 2, b'"\n\r')
                is_open = at[0] != ord('"')
                at += 1
    return is_open


cdef inline bint is_blank(char character, char separator) noexcept nogil:
    return character != separator and (character == ord(" ") or character == ord("\t"))
