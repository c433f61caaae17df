"""Joins the columns of scored cases into lines."""

cimport cython
from libc.stdint cimport int64_t

from .text_buffer cimport Writer


@cython.final
cdef class Cells:
    """A column. Each cell is `before`, and then one of the `texts` or one of the `numbers`.

    With both, the numbers pick the texts. Otherwise they count units of the last of so many
    `decimals`, and are not negative.
    """

    cdef bytes before
    cdef list texts
    cdef const int64_t[:] numbers
    cdef int decimals
    cdef int64_t scale

    def __cinit__(self, str before, texts=None, const int64_t[:] numbers=None, int decimals=0):
        self.before, self.numbers, self.decimals = before.encode(), numbers, decimals
        self.texts = None if texts is None else [(<str?>text).encode() for text in texts]
        self.scale = int(10 ** <object>decimals)

    cdef int write(self, Writer writer, Py_ssize_t row) except -1:
        cdef int64_t number = row if self.numbers is None else self.numbers[row]
        writer.add(self.before)
        if self.texts is not None:
            return writer.add(self.texts[number])
        if not self.decimals:
            return writer.add_whole(number)
        writer.add_whole(number // self.scale)
        cdef char* digits = writer.extend(1 + self.decimals)
        cdef int place
        digits[0] = ord(".")
        for place in range(self.decimals, 0, -1):
            digits[place] = ord("0") + number % 10
            number //= 10
        return 0


def join_rows(list columns, str ending, Py_ssize_t count):
    cdef Writer writer = Writer()
    cdef bytes end = ending.encode()
    cdef Py_ssize_t row
    cdef Cells cells
    for row in range(count):
        for cells in columns:
            cells.write(writer, row)
        writer.add(end)
    return writer.start[:writer.length].decode() if count else ""
