"""Cross-validates, in one call, trees that need only growing and local pruning, as C4.5's do."""

import numpy as np

from libc.stdint cimport uint16_t, uint32_t, uint8_t

from ..core.thread_pool cimport run_alone
from .builder cimport TreeBuilder
from .finishing cimport BLOCK, Finisher
from .loading cimport Sample


def predict_folds(
    TreeBuilder builder,
    Finisher finisher,
    const uint32_t[::1] rows,
    const float[:, ::1] weights,
    const uint8_t[:, ::1] held_out,
    const uint8_t[::1] stop,
):
    """The class of each row that each fold holds out, given the fold's training weights."""
    cdef uint16_t[:, ::1] labels = np.empty((weights.shape[0], rows.shape[0]), np.uint16)
    cdef Py_ssize_t fold, i, start, count
    cdef uint32_t[BLOCK] places, block
    cdef const uint16_t* found
    cdef Sample sample
    with nogil:
        for fold in range(weights.shape[0]):
            sample = Sample(&rows[0], &weights[fold, 0], NULL, rows.shape[0])
            run_alone(builder.growth(sample, True), &stop[0])
            run_alone(builder.pruning(sample), &stop[0])
            if stop[0]:
                break
            finisher.lay_out(builder, builder.root)
            finisher.bind()
            start = 0
            while start < rows.shape[0]:
                count = 0
                for i in range(start, min(start + BLOCK, rows.shape[0])):
                    places[count], block[count] = i, rows[i]
                    count += held_out[fold, i]
                found = finisher.classify(block, count)
                for i in range(count):
                    labels[fold, places[i]] = found[i]
                start += BLOCK
    return np.asarray(labels)
