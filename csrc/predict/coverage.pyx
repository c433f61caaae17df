"""Finds which rules cover which cases."""

import numpy as np

from libc.stdint cimport int32_t, uint32_t, uint64_t

from ..rules.conditions cimport TILE_ROWS, TILE_WORDS, Conditions, tiles_for


def covered_cases(
    Conditions conditions, const uint32_t[::1] rows, const int32_t[:, ::1] pairs, Py_ssize_t n_rules
):
    """By rule and place among the rows. A pair is a rule and one of its conditions."""
    cdef Py_ssize_t i, word, tile, first, n_rows = rows.shape[0], n_tiles = tiles_for(n_rows)
    cdef uint64_t[:, ::1] spare = np.empty((conditions.n_spare, TILE_WORDS), np.uint64)
    cdef uint64_t[:, ::1] bits = np.empty((conditions.count, TILE_WORDS), np.uint64)
    cdef uint64_t[:, ::1] covered = np.full((n_rules, TILE_WORDS * n_tiles), 2**64 - 1, np.uint64)
    with nogil:
        for tile in range(n_tiles):
            first = tile * TILE_ROWS
            conditions.fill_all(
                &rows[first], min(TILE_ROWS, n_rows - first), &spare[0, 0], &bits[0, 0]
            )
            for i in range(pairs.shape[0]):
                for word in range(TILE_WORDS):
                    covered[pairs[i, 0], tile * TILE_WORDS + word] &= bits[pairs[i, 1], word]
    as_bytes = covered.base.astype("<u8", copy=False).view(np.uint8)
    return np.unpackbits(as_bytes, axis=1, count=n_rows, bitorder="little").view(bool)
