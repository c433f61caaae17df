"""Hashes cases by their codes."""

from libc.stdint cimport uint32_t, uint64_t

from .dataset cimport Code


def mix_codes(const Code[::1] codes, const uint32_t[::1] rows, uint64_t[::1] hashes):
    """Each hash takes in the code of its row."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(rows.shape[0]):
            hashes[i] = (hashes[i] + codes[rows[i]]) * 0x9E3779B97F4A7C15ULL
