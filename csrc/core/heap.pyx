"""Keeps the peak of memory down. Each thread's heap holds on to what one stage of a run has
freed, though the next stage may need it in another thread."""

from .intrinsics cimport limit_heap, trim_heap


cdef enum:
    LARGE_BLOCK = 8 << 20  # above a block of text to be scored, which would be mapped each time
    MOST_SPARE = 24 << 20
    WORTH_RELEASING = 16 << 20  # less is not worth mapping again


def tune_heap():
    limit_heap(LARGE_BLOCK, MOST_SPARE)


def release_freed_memory(Py_ssize_t about_bytes):
    if about_bytes >= WORTH_RELEASING:
        with nogil:
            trim_heap()
