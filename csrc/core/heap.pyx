"""Keeps the peak of memory down. Each thread's heap holds on to what one stage of a run has
freed, though the next stage may need it in another thread."""

from .intrinsics cimport limit_heap, trim_heap


cdef enum:
    LARGE_BLOCK = 5 << 20  # from here on, a block is mapped apart and given back when freed
    MOST_SPARE = 16 << 20
    SCORING_ALLOWANCE = 8 << 20  # or each block of text to be scored would be mapped afresh
    WORTH_RELEASING = 16 << 20  # less is not worth mapping again


def tune_heap(bint for_scoring):
    cdef int allowance = SCORING_ALLOWANCE * for_scoring
    limit_heap(LARGE_BLOCK + allowance, MOST_SPARE + allowance)


def release_freed_memory(Py_ssize_t about_bytes):
    if about_bytes >= WORTH_RELEASING:
        with nogil:
            trim_heap()
