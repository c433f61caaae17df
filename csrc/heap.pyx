"""Keeps the peak of memory down between the stages of a large run."""

from .intrinsics cimport trim_heap


cdef enum:
    MANY_CELLS = 1 << 22  # with fewer, mapping the pages again costs more than they are worth


def release_freed_memory(Py_ssize_t n_cells):
    """Each thread's heap keeps what a stage has freed, though the next may need it elsewhere."""
    if n_cells >= MANY_CELLS:
        with nogil:
            trim_heap()
