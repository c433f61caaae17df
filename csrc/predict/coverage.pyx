"""Finds which rules cover which cases."""

import numpy as np

from libc.stdint cimport int32_t, uint64_t

from ..rules.conditions cimport Conditions


def covered_cases(Conditions conditions, const int32_t[:, ::1] pairs, Py_ssize_t n_rules):
    """By rule and row of the conditions' dataset. A pair is a rule and one of its conditions."""
    cdef Py_ssize_t i, word, n_rows = conditions.dataset.n_rows, n_words = n_rows // 64 + 1
    cdef uint64_t[:, ::1] bits = np.empty((conditions.count, n_words), np.uint64)
    cdef uint64_t[:, ::1] covered = np.full((n_rules, n_words), 2**64 - 1, np.uint64)
    with nogil:
        for i in range(conditions.count):
            conditions.fill(i, 0, n_words, &bits[i, 0])
        for i in range(pairs.shape[0]):
            for word in range(n_words):
                covered[pairs[i, 0], word] &= bits[pairs[i, 1], word]
    as_bytes = covered.base.astype("<u8", copy=False).view(np.uint8)
    return np.unpackbits(as_bytes, axis=1, count=n_rows, bitorder="little").view(bool)
