"""Quick looks at the lines of a text, without the GIL."""

from libc.stdint cimport uint8_t
from libc.string cimport strchr, strcspn, strstr


def count_line_ends(bytes text):
    """LF, CRLF and CR each count once."""
    cdef const uint8_t* at = text
    cdef Py_ssize_t i, size, left = len(text), count = 0
    cdef uint8_t hits
    with nogil:
        while left > 0:
            size, hits = min(left, 240), 0
            for i in range(size):
                hits += (at[i] == ord("\n")) | ((at[i] == ord("\r")) & (at[i + 1] != ord("\n")))
            count += hits
            at += size
            left -= size
    return count


def count_bytes(bytes text, str wanted):
    cdef const uint8_t* at = text
    cdef Py_ssize_t i, size, left = len(text), count = 0
    cdef uint8_t hits, byte = ord(wanted)
    with nogil:
        while left > 0:
            size, hits = min(left, 240), 0
            for i in range(size):
                hits += at[i] == byte
            count += hits
            at += size
            left -= size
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
