"""Some cells of one column, as text."""

cimport cython

import numpy as np

from libc.math cimport NAN

from .numerals cimport NumeralFormat, read_numeral
from .vocabulary cimport Vocabulary, Words, find_slot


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

    def read(self, NumeralFormat numerals, Vocabulary vocabulary, int field):
        """Each cell's meaning, as a numeral or a known word; and the rows that have neither."""
        meanings, misfits = np.empty(self.count + 1), np.empty(self.count + 1, np.intp)
        cdef double[::1] values = meanings
        cdef Py_ssize_t[::1] rows = misfits
        cdef const Words* known = &vocabulary.table
        cdef bint is_numeric = numerals is not None
        cdef Py_ssize_t row, n_misfits = 0
        cdef int32_t word
        cdef Span cell
        with nogil:
            for row in range(self.count):
                cell = self.at(row)
                if is_numeric and read_numeral(cell, &numerals.format, &values[row]):
                    continue
                word = find_slot(known, field, cell.at, cell.end - cell.at)[0]
                values[row] = known.words[word].meaning if word >= 0 else NAN
                rows[n_misfits] = row
                n_misfits += word < 0
        return meanings[:self.count], misfits[:n_misfits]


def texts_of(list cells):
    encoded = [cell.encode(errors="replace") for cell in cells]
    edges = np.zeros(len(cells) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, encoded), np.int32, len(cells)), out=edges[1:])
    return Texts(b"".join(encoded) + bytes(8), edges, np.arange(len(cells), dtype=np.int32))
