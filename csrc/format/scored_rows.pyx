"""Joins the columns of scored cases into lines."""

cimport cython

import numpy as np

from libc.stdint cimport int64_t, uint64_t

from .text_buffer cimport Pieces, Writer, add, add_digits, add_piece, add_whole


@cython.final
cdef class Cells:
    """A column. Each cell is `before`, and then one of the `texts` or one of the `numbers`.

    With both, the numbers pick the texts. Otherwise they count units of the last of so many
    `decimals`, and are not negative.
    """

    cdef Pieces before, texts
    cdef const int64_t[:] numbers
    cdef int decimals
    cdef uint64_t one

    def __cinit__(self, str before, texts=None, const int64_t[:] numbers=None, int decimals=0):
        self.before, self.numbers, self.decimals = Pieces([before.encode()]), numbers, decimals
        self.one = 10 ** <object>decimals
        self.texts = None if texts is None else Pieces([(<str?>text).encode() for text in texts])

    cdef inline int write(self, Writer writer, Py_ssize_t row) except -1 nogil:
        cdef uint64_t number = row if self.numbers is None else self.numbers[row]
        add_piece(writer, self.before.pieces[0])
        if self.texts is not None:
            return add_piece(writer, self.texts.pieces[number])
        if not self.decimals:
            return add_whole(writer, number)
        add_whole(writer, number // self.one)
        add(writer, b".")
        return add_digits(writer, number, self.decimals)


def join_rows(list columns, str ending, Py_ssize_t count):
    cdef Writer writer = Writer()
    cdef Pieces end = Pieces([ending.encode()])
    cdef Py_ssize_t row, i, n_columns = len(columns)
    cdef size_t[::1] cells = np.array([<size_t><void*><Cells?>each for each in columns], np.uintp)
    with nogil:
        for row in range(count):
            for i in range(n_columns):
                (<Cells><void*>cells[i]).write(writer, row)
            add_piece(writer, end.pieces[0])
    return writer.start[:writer.length].decode() if count else ""
