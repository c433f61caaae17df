"""Counts what a column holds: numerals by their forms and units, and other cells by their text."""

cimport cython

import numpy as np

from libc.math cimport INFINITY, floor, isnan
from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.stdlib cimport free
from libc.string cimport strcmp

from ..core.memory cimport reallocate
from .forms cimport DATED, FITS_COMMA, FITS_POINT, HAS_POINT, PAST_MIDNIGHT, WHOLE, Span, is_digit
from .moments cimport SECONDS_PER_DAY
from .numerals cimport Decimal, classify, decimal_value, read_short
from .quantities cimport Quantity
from .texts cimport Texts, decoded
from .vocabulary cimport Word, Words, close_words, find_slot, intern, open_words


cdef enum:
    MOST_STYLES = 200
    MOST_TEXTS = 65100  # more than a discrete attribute can have, with room for unknowns

cdef struct Style:
    int form
    Quantity first
    int64_t count


cdef inline int classify_quickly(Span cell, Quantity* quantity) noexcept nogil:
    """The Form of a plain number that has no rival reading; otherwise 0."""
    cdef Decimal plain = Decimal(0, 0)
    if not read_short(cell, ord("."), &plain) or plain.decimals == 3:
        return 0
    cell.at += cell.at[0] == ord("-")
    if cell.at[0] == ord("0") and cell.at + 1 < cell.end and is_digit(cell.at[1]):
        return 0
    quantity.value, quantity.unit[0] = decimal_value(plain), 0
    cdef int form = FITS_POINT | (HAS_POINT if plain.decimals else FITS_COMMA)
    return form | WHOLE * (quantity.value == <int64_t>quantity.value)


@cython.final
cdef class ColumnCounts:
    cdef bint keeps_numerals
    cdef Words words  # a Word is `plain` if it is no numeral
    cdef Style* styles
    cdef Py_ssize_t n_styles
    cdef list examples
    cdef readonly int64_t n_nulls  # of a typed column
    cdef readonly int64_t n_unlisted  # words for which there was no room
    cdef readonly int64_t n_rises  # numerals greater than the one before
    cdef readonly double least, greatest, total
    cdef double last

    def __cinit__(self, bint keeps_numerals):
        """With `keeps_numerals`, they are also counted by their text."""
        self.keeps_numerals, self.examples = keeps_numerals, []
        self.least, self.greatest, self.last = INFINITY, -INFINITY, -INFINITY

    def __dealloc__(self):
        close_words(&self.words)
        free(self.styles)

    def add(self, Texts texts, const double[::1] values, int typed_form, const int64_t[::1] lines):
        """`values`, if given, hold the cells that were never text, and otherwise NaN.

        Returns each cell's place among the texts counted, or None unless all have one.
        """
        places = np.empty(lines.shape[0] + 1, np.uint16)
        cdef uint16_t[::1] out = places
        cdef bint has_texts = texts is not None, is_typed = values is not None, is_whole = True
        cdef Py_ssize_t row, place
        cdef Span cell = Span(NULL, NULL)
        with nogil:
            for row in range(lines.shape[0]):
                if has_texts:
                    texts.fetch_ahead(row)
                    cell = texts.at(row)
                if is_typed and not isnan(values[row]):
                    place = self.add_typed(values[row], typed_form, cell, lines[row])
                elif has_texts:
                    place = self.add_text(cell, lines[row])
                else:
                    self.n_nulls += 1
                    place = -2
                out[row] = place
                is_whole &= place >= 0
        if not is_whole:
            return None
        return places[:lines.shape[0]].astype(np.uint8 if self.words.count <= 256 else np.uint16)

    cdef Py_ssize_t add_typed(
        self, double value, int form, Span cell, int64_t line
    ) except -1 nogil:
        cdef Quantity quantity
        quantity.value, quantity.unit[0] = value, 0
        form |= WHOLE * (value == floor(value))
        if form & DATED and <int64_t>value % SECONDS_PER_DAY:
            form |= PAST_MIDNIGHT
        self.add_numeral(form, &quantity, cell, line)
        return self.list_text(cell, False, line) if self.keeps_numerals else -2

    cdef inline Py_ssize_t add_text(self, Span cell, int64_t line) except -1 nogil:
        cdef Quantity quantity
        cdef int32_t place
        if self.words.count and not (cell.at < cell.end and is_digit(cell.at[0])):
            place = find_slot(&self.words, 0, cell.at, cell.end - cell.at)[0]
            if place >= 0 and self.words.words[place].plain:
                self.words.words[place].count += 1
                return place
        cdef int form = classify_quickly(cell, &quantity) or classify(cell, &quantity)
        if not (form and self.add_numeral(form, &quantity, cell, line)):
            return self.list_text(cell, True, line)
        return self.list_text(cell, False, line) if self.keeps_numerals else -2

    cdef Py_ssize_t list_text(self, Span cell, bint is_word, int64_t line) except -1 nogil:
        if self.words.slots == NULL:  # a wide table of numbers has no room for one in each column
            open_words(&self.words)
        if self.words.count == MOST_TEXTS:
            if find_slot(&self.words, 0, cell.at, cell.end - cell.at)[0] < 0:
                self.n_unlisted += is_word
                return -2
        cdef Word* word = intern(&self.words, 0, cell.at, cell.end - cell.at)
        if word.count == 0:
            word.first_seen, word.plain = line, is_word
        word.count += 1
        return word - self.words.words

    cdef inline int add_numeral(
        self, int form, const Quantity* quantity, Span cell, int64_t line
    ) except -1 nogil:
        """Says whether there was room for its style."""
        cdef Py_ssize_t i = 0
        while i < self.n_styles and not (
            self.styles[i].form == form
            and self.styles[i].first.unit[0] == quantity.unit[0]
            and (not quantity.unit[0] or strcmp(self.styles[i].first.unit, quantity.unit) == 0)
        ):
            i += 1
        if i == MOST_STYLES:
            return False
        if i == self.n_styles:
            self.styles = <Style*>reallocate(self.styles, (i + 1) * sizeof(Style))
            self.styles[i] = Style(form, quantity[0], 0)
            with gil:
                self.examples.append((decoded(cell.at, cell.end - cell.at), line))
            self.n_styles += 1
        self.styles[i].count += 1
        self.n_rises += quantity.value > self.last
        self.last, self.total = quantity.value, self.total + quantity.value
        self.least, self.greatest = min(self.least, self.last), max(self.greatest, self.last)
        return True

    def numeral_styles(self):
        """Each one's form, unit and count, and its first cell's text and line."""
        cdef Style style
        styles = []
        for i in range(self.n_styles):
            style = self.styles[i]
            unit = style.first.unit.decode(errors="replace")
            styles.append((style.form, unit, style.count, *self.examples[i]))
        return styles

    def texts(self):
        """In order of arrival: each one's text, count and first line, and whether it is a word."""
        cdef Word word
        return [
            (decoded(word.text, word.length), word.count, word.first_seen, word.plain)
            for word in self.words.words[:self.words.count]
        ]
