"""Sparse bit sets of the cases that rules cover."""

cimport cython

import numpy as np

from libc.stdint cimport uint32_t, uint8_t

from ..core.dataset cimport NativeColumn, NativeDataset, code_at


def empty_covers(Py_ssize_t count):
    """Room for a kernel to say where it keeps each cover."""
    return np.zeros((count, 2), np.intp)


@cython.final
cdef class Covers:
    def __cinit__(self, const Py_ssize_t[:, ::1] table, owners):
        self.covers, self.count = <const Cover*>&table[0, 0], table.shape[0]
        self.owners = table, owners

    def codes_met(
        self,
        Py_ssize_t rule,
        NativeDataset dataset,
        const uint32_t[::1] rows,
        int attribute,
        tuple codes,
    ):
        """Those of an attribute's codes that occur among the cases a rule covers."""
        cdef const NativeColumn* column = &dataset.columns[attribute]
        cdef bytearray flags = bytearray(column.n_codes)
        cdef uint8_t* met = flags
        cdef Py_ssize_t missing = len(codes)
        cdef CoverWord word
        cdef uint32_t code
        for word in self.covers[rule].words[:self.covers[rule].count]:
            while word.bits:
                code = code_at(column, rows[first_case(word)])
                missing -= not met[code]
                met[code] = True
                word.bits &= word.bits - 1
            if not missing:
                return codes
        return tuple([each for each in codes if met[<uint32_t>each]])
