"""Counts a column's codes, several times as fast as numpy, which widens them first."""

import numpy as np

from libc.stdint cimport uint32_t, uint8_t

from .dataset cimport Code


cdef enum:
    FEW_CODES = 16
    RUN = 240  # whole vectors, and few enough to count in a byte
    LANES = 4


cdef void count_few(
    const uint8_t* codes, Py_ssize_t n_runs, uint32_t[::1] counts
) noexcept nogil:
    """A pass for each code, which the compiler vectorizes."""
    cdef Py_ssize_t run, code, i
    cdef uint8_t found
    for run in range(n_runs):
        for code in range(counts.shape[0]):
            found = 0
            for i in range(RUN):
                found += codes[run * RUN + i] == <uint8_t>code
            counts[code] += found


cdef void count_bytes(
    const uint8_t* codes, Py_ssize_t n_runs, uint32_t[::1] counts
) noexcept nogil:
    """In several tables, so that a repeated code need not wait for its last count."""
    cdef uint32_t tables[LANES][256]
    cdef Py_ssize_t i, lane, code
    for lane in range(LANES):
        for code in range(256):
            tables[lane][code] = 0
    for i in range(n_runs * RUN // LANES):
        for lane in range(LANES):
            tables[lane][codes[i * LANES + lane]] += 1
    for lane in range(LANES):
        for code in range(min(counts.shape[0], 256)):
            counts[code] += tables[lane][code]


def count_codes(const Code[::1] codes, Py_ssize_t n_codes):
    """By code. Every code must be below `n_codes`."""
    cdef uint32_t[::1] counts = np.zeros(n_codes, np.uint32)
    cdef Py_ssize_t i, n_runs = 0
    with nogil:
        if Code is uint8_t:
            n_runs = codes.shape[0] // RUN
            if n_codes <= FEW_CODES:
                count_few(&codes[0], n_runs, counts)
            else:
                count_bytes(&codes[0], n_runs, counts)
        for i in range(n_runs * RUN, codes.shape[0]):
            counts[codes[i]] += 1
    return counts.base


def codes_present(const Code[::1] codes, const uint32_t[::1] rows, Py_ssize_t n_codes):
    """By code, whether any of these rows has it."""
    cdef uint8_t[::1] present = np.zeros(n_codes, np.uint8)
    cdef Py_ssize_t i
    with nogil:
        for i in range(rows.shape[0]):
            present[codes[rows[i]]] = True
    return present.base.view(bool)
