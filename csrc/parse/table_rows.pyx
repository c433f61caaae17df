"""Splits delimited text into rows and cells, and keeps the line of each row."""

import numpy as np

from libc.stdint cimport int32_t, uint8_t

from .breaks cimport Breaks, breaks_from, next_break
from .forms cimport Span, is_digit, trimmed

from .lines import count_bytes, count_line_ends


cdef enum:
    LONGEST_QUOTATION = 16 << 20  # so that one stray quote does not draw in a whole file

cdef enum Quote:
    CLOSED
    ORDINARY  # it is part of the cell's text
    STRAY  # likewise, but it would have run into later lines
    UNFINISHED  # the text ends too soon to tell


cdef inline bint ends_line(uint8_t byte) noexcept nogil:
    return byte == ord("\n") or byte == ord("\r") or byte == 0


cdef inline uint8_t* next_line(uint8_t* line_end) noexcept nogil:
    return line_end + (line_end[0] != 0) + (line_end[0] == ord("\r") and line_end[1] == ord("\n"))


cdef class RowSplitter:
    """A row's cells are pairs of `edges` from its `first` on, which point into `content`."""

    cdef readonly bytearray content  # a copy of the text, in which quoted cells are unescaped
    cdef readonly object edges, firsts, lengths, fills, lines
    cdef readonly list strays  # the lines of stray quotes
    cdef readonly Py_ssize_t n_bytes, n_lines  # that the rows took
    cdef uint8_t* start
    cdef uint8_t* end
    cdef uint8_t separator, quote
    cdef Py_ssize_t width
    cdef bint is_last

    def __cinit__(
        self,
        bytes text,
        str separator,
        Py_ssize_t width,
        bint is_last,
        Py_ssize_t most_rows=-1,
        str quote='"',
    ):
        """A row's `length` counts its cells, and its `fill` those up to the last that has text.
        A blank line has neither. With a `width` of 0, rows are expected to be like the last."""
        self.content = bytearray().join([text, bytes(8)])
        self.start = self.content
        self.end = self.start + len(text)
        self.separator, self.quote = ord(separator), ord(quote)
        self.width, self.is_last, self.strays = width, is_last, []
        n_rows = count_line_ends(text) + 2
        edges = np.empty(2 * (count_bytes(text, separator) + n_rows), np.int32)
        rows = np.empty((n_rows, 4), np.int32)
        cdef int32_t[::1] edge_room = edges
        cdef int32_t[:, ::1] row_room = rows
        cdef Py_ssize_t count
        with nogil:
            count = self.split(&edge_room[0], &row_room[0, 0], most_rows)
        self.edges = edges
        self.firsts, self.lengths, self.fills, self.lines = rows[:count].T.copy()

    cdef Py_ssize_t split(self, int32_t* edges, int32_t* rows, Py_ssize_t most) except -1 nogil:
        cdef uint8_t* at = self.start
        cdef uint8_t* row
        cdef uint8_t* close
        cdef uint8_t separator = self.separator
        cdef Breaks breaks
        cdef Span cell
        cdef Quote verdict
        cdef Py_ssize_t length, fill, n_inner, count = 0, n_edges = 0, width = self.width
        while at < self.end and count != most:
            row, length, fill, n_inner = at, 0, 0, 0
            breaks = breaks_from(at, self.end, separator)
            while True:
                while at[0] == ord(" "):
                    at += 1
                verdict = ORDINARY
                if at[0] == self.quote:
                    verdict = self.judge_quote(row, at, width - 1 - length, &close)
                if verdict == UNFINISHED:
                    return count
                if verdict == STRAY:
                    with gil:
                        self.strays.append(self.n_lines + n_inner)
                if verdict == CLOSED:
                    cell = self.unescape(at + 1, close, &n_inner)
                    at = self.after_blanks(close + 1)
                    breaks = breaks_from(at + (at < self.end), self.end, separator)
                else:
                    cell.at, cell.end = at, next_break(&breaks, self.end, separator)
                    while cell.end < at or not (cell.end[0] == separator or ends_line(cell.end[0])):
                        cell.end = next_break(&breaks, self.end, separator)
                    at = <uint8_t*>cell.end
                cell = trimmed(cell)
                edges[n_edges + 2 * length] = cell.at - self.start
                edges[n_edges + 2 * length + 1] = cell.end - self.start
                length += 1
                fill = length if cell.at < cell.end else fill
                if at[0] != separator:
                    break
                at += 1
            if length == 1 and not fill and verdict != CLOSED:
                length = 0
            rows[0], rows[1], rows[2], rows[3] = n_edges, length, fill, self.n_lines
            rows, count, n_edges = rows + 4, count + 1, n_edges + 2 * length
            at = next_line(at)
            self.n_bytes, self.n_lines = at - self.start, self.n_lines + 1 + n_inner
            width = self.width or length or width
        return count

    cdef inline uint8_t* after_blanks(self, uint8_t* at) noexcept nogil:
        while (at[0] == ord(" ") or at[0] == ord("\t")) and at[0] != self.separator:
            at += 1
        return at

    cdef inline bint ends_cell(self, uint8_t* at) noexcept nogil:
        at = self.after_blanks(at)
        return at[0] == self.separator or ends_line(at[0])

    cdef inline bint is_escape(self, uint8_t* at) noexcept nogil:
        """A quote is escaped by another or, as R and MySQL do it, by a backslash."""
        if at[1] != self.quote:
            return False
        if at[0] == ord("\\"):
            return not self.ends_cell(at + 2) and (at[2] != self.quote or self.ends_cell(at + 3))
        return at[0] == self.quote

    cdef Quote judge_quote(
        self, uint8_t* row, uint8_t* opening, Py_ssize_t cells_to_come, uint8_t** close
    ) noexcept nogil:
        cdef uint8_t* at = opening + 1
        cdef bint spans_lines = False
        while at[0] != self.quote or self.is_escape(at):
            if at == self.end and not self.is_last:
                return UNFINISHED
            if at == self.end or at - opening > LONGEST_QUOTATION:
                return STRAY
            spans_lines |= ends_line(at[0])
            at += 1 + self.is_escape(at)
        close[0] = at
        if not self.ends_cell(at + 1):
            return STRAY if spans_lines else ORDINARY
        if spans_lines and self.are_rows(row, opening, at, cells_to_come):
            return STRAY
        return CLOSED

    cdef bint are_rows(
        self, uint8_t* row, uint8_t* opening, uint8_t* close, Py_ssize_t cells_to_come
    ) noexcept nogil:
        """Whether the lines of a quotation would be whole rows, were its quotes ordinary."""
        cdef uint8_t* at = row
        cdef Py_ssize_t count, full = cells_to_come
        if cells_to_come < 0:
            return False
        while at < opening:
            full += at[0] == self.separator
            at += 1
        while True:
            count = 0
            while not ends_line(at[0]):
                count += at[0] == self.separator
                at += 1
            if count != cells_to_come or not full:
                return False
            if at > close:
                return True
            at, cells_to_come = next_line(at), full
            if opening > row and is_digit(row[0]) != is_digit(at[0]):
                return False

    cdef Span unescape(self, uint8_t* at, uint8_t* close, Py_ssize_t* n_lines) noexcept nogil:
        cdef uint8_t* first = at
        cdef uint8_t* copy = at
        while at < close:
            at += self.is_escape(at)
            n_lines[0] += ends_line(at[0]) and next_line(at) == at + 1
            copy[0] = at[0]
            at, copy = at + 1, copy + 1
        return Span(first, copy)
