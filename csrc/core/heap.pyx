"""Keeps the peak of memory down. Each thread's heap holds on to what one stage of a run has
freed, though the next stage may need it in another thread."""

from .intrinsics cimport limit_heap, trim_heap


cdef enum:
    LARGE_BLOCK = 5 << 20
    MOST_SPARE = 16 << 20
    WORTH_RELEASING = 16 << 20  # less is not worth mapping again


def release_large_blocks_at_once():
    limit_heap(LARGE_BLOCK, MOST_SPARE)


def release_freed_memory(Py_ssize_t about_bytes):
    if about_bytes >= WORTH_RELEASING:
        with nogil:
            trim_heap()
