"""Some cells of one column, as text."""

cimport cython

import numpy as np

from libc.math cimport NAN
from libc.stdlib cimport free

from ..core.memory cimport allocate
from .numerals cimport (
    NUMBER,
    Decimal,
    Format,
    NumeralFormat,
    decimal_value,
    read_numeral,
    read_short,
)
from .vocabulary cimport Vocabulary, Word, Words, close_words, find_slot, intern, open_words


cdef enum:
    TILE = 128

cdef struct Request:
    void* texts
    const Format* format
    int field
    double* meanings
    uint8_t* is_misfit


@cython.final
cdef class Texts:
    def __cinit__(
        self,
        const uint8_t[::1] content,
        const int32_t[::1] edges,
        const int32_t[::1] firsts,
        Py_ssize_t shift=0,
    ):
        """A cell runs from `edges[first + shift]` to the next edge. Eight spare bytes end the
        content, so that words can be loaded whole."""
        self.owners = content, edges, firsts, shift
        self.content, self.edges, self.firsts = &content[0], &edges[0] + shift, &firsts[0]
        self.count = firsts.shape[0]

    def __len__(self):
        return self.count

    def __getitem__(self, Py_ssize_t row):
        if not 0 <= row < self.count:
            raise IndexError(row)
        cdef Span cell = self.at(row)
        return decoded(cell.at, cell.end - cell.at)

    def __iter__(self):
        return (self[row] for row in range(self.count))

    def take(self, rows):
        content, edges, firsts, shift = self.owners
        return Texts(content, edges, np.asarray(firsts)[rows], shift)

    def distinct(self):
        """The different texts in order of arrival, and each row's place among them."""
        cdef int32_t[::1] places = np.empty(self.count, np.int32)
        cdef Words met
        cdef Word each
        cdef Word* word
        cdef Span cell
        cdef Py_ssize_t row
        open_words(&met)
        try:
            with nogil:
                for row in range(self.count):
                    self.fetch_ahead(row)
                    cell = self.at(row)
                    word = intern(&met, 0, cell.at, cell.end - cell.at)
                    places[row] = word - met.words
            texts = [decoded(each.text, each.length) for each in met.words[:met.count]]
        finally:
            close_words(&met)
        return texts, places.base

    def read(self, NumeralFormat numerals, Vocabulary vocabulary, int field):
        """Each cell's meaning, as a numeral or a known word; and the rows that have neither."""
        meanings, is_misfit = read_together([(self, numerals, field)], vocabulary, self.count)
        return meanings[0], np.flatnonzero(is_misfit[0])


cdef inline void read_cells(
    const Request* request, const Words* known, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    cdef const Format* format = request.format
    cdef Decimal plain = Decimal(0, 0)
    cdef bint takes_plain = format != NULL and format.notation == NUMBER and not format.needs_unit
    cdef Py_ssize_t row
    cdef int32_t word
    cdef Span cell
    for row in range(start, stop):
        (<Texts>request.texts).fetch_ahead(row)
        cell = (<Texts>request.texts).at(row)
        if takes_plain and read_short(cell, format.decimal_mark, &plain):
            request.meanings[row] = decimal_value(plain)
        elif format == NULL or not read_numeral(cell, format, &request.meanings[row]):
            word = find_slot(known, request.field, cell.at, cell.end - cell.at)[0]
            request.meanings[row] = known.words[word].meaning if word >= 0 else NAN
            request.is_misfit[row] = word < 0


def read_together(list columns, Vocabulary vocabulary, Py_ssize_t n_rows):
    """As `Texts.read`, for each of some texts, format and field; but the misfits are a mask.

    It takes a few rows at a time, so that their text is still in the cache for the next column.
    """
    cdef Py_ssize_t i, start = 0, count = len(columns)
    meanings, is_misfit = np.empty((count, n_rows)), np.zeros((count, n_rows), bool)
    cdef double[:, ::1] values = meanings
    cdef uint8_t[:, ::1] flags = is_misfit.view(np.uint8)
    cdef Request* requests = <Request*>allocate(count * sizeof(Request))
    cdef NumeralFormat numerals
    cdef Texts texts
    try:
        for i, (texts, numerals, field) in enumerate(columns):
            requests[i] = Request(<void*>texts, NULL, field, &values[i, 0], &flags[i, 0])
            if numerals is not None:
                requests[i].format = &numerals.format
        with nogil:
            while start < n_rows:
                for i in range(count):
                    read_cells(&requests[i], &vocabulary.table, start, min(start + TILE, n_rows))
                start += TILE
    finally:
        free(requests)
    return meanings, is_misfit


def texts_of(list cells):
    encoded = [cell.encode(errors="replace") for cell in cells]
    edges = np.zeros(len(cells) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, encoded), np.int32, len(cells)), out=edges[1:])
    return Texts(b"".join(encoded) + bytes(8), edges, np.arange(len(cells), dtype=np.int32))
