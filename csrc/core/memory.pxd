"""Allocation that raises MemoryError, and an arena for short-lived scratch space."""

from posix.mman cimport MADV_DONTNEED, madvise

from libc.stdlib cimport calloc, free, malloc, realloc
from libc.string cimport memset

from .intrinsics cimport populate


cdef enum:
    ALIGNMENT = 16
    SMALL_BLOCK = 1024
    LARGEST_PAGE = 1 << 16
    HUGE_BLOCK = 32 << 20  # its parts are worth giving back one by one


cdef inline void* checked(void* block) except NULL nogil:
    if block == NULL:
        with gil:
            raise MemoryError()
    return block


cdef inline void* allocate(size_t size) except NULL nogil:
    return checked(malloc(size + 1))


cdef inline void* allocate_zeros(size_t size) except NULL nogil:
    if size < SMALL_BLOCK:  # calloc passes over the thread's own cache of blocks
        return memset(allocate(size), 0, size)
    return checked(calloc(size + 1, 1))


cdef inline void* reallocate(void* block, size_t size) except NULL nogil:
    return checked(realloc(block, size + 1))


cdef inline void* to_fill(void* start, size_t size) noexcept nogil:
    """Get ready for all of it to be written."""
    cdef size_t first = (<size_t>start + LARGEST_PAGE - 1) // LARGEST_PAGE * LARGEST_PAGE
    if size >= 4 * LARGEST_PAGE:
        populate(<void*>first, <size_t>start + size - first)
    return start


cdef inline void* allocate_to_fill(size_t size) except NULL nogil:
    return to_fill(allocate(size), size)


cdef inline void discard(void* start, size_t size) noexcept nogil:
    """Give back the pages of a part of a block, whose contents no longer matter."""
    cdef size_t first = (<size_t>start + LARGEST_PAGE - 1) // LARGEST_PAGE * LARGEST_PAGE
    cdef size_t end = (<size_t>start + size) // LARGEST_PAGE * LARGEST_PAGE
    if first < end:
        madvise(<void*>first, end - first, MADV_DONTNEED)


# Each block starts with a pointer to the block it replaced, whose loans stay valid.
cdef struct Arena:
    char* block
    size_t used
    size_t size


cdef inline void* borrow(Arena* arena, size_t size) except NULL nogil:
    """Uninitialised space, valid until the arena is rewound past it."""
    cdef char* larger
    size = (size // ALIGNMENT + 1) * ALIGNMENT
    if arena.used + size > arena.size:
        larger = <char*>allocate(2 * arena.size + size + 4096)
        (<char**>larger)[0] = arena.block
        arena[0] = Arena(larger, ALIGNMENT, 2 * arena.size + size + 4096)
    arena.used += size
    return arena.block + arena.used - size


cdef inline void rewind(Arena* arena, Arena mark) noexcept nogil:
    """Take back what was borrowed since `mark` was copied from the arena."""
    arena.used = mark.used if arena.block == mark.block else <size_t>ALIGNMENT


cdef inline void free_blocks(char* block) noexcept nogil:
    cdef char* older
    while block != NULL:
        older = (<char**>block)[0]
        free(block)
        block = older


cdef inline void empty_arena(Arena* arena, size_t keep) noexcept nogil:
    """End every loan. The newest block is kept for reuse unless it is larger than `keep`."""
    if arena.size > keep:
        free_blocks(arena.block)
        arena[0] = Arena(NULL, 0, 0)
    elif arena.block != NULL:
        free_blocks((<char**>arena.block)[0])
        (<char**>arena.block)[0] = NULL
        arena.used = ALIGNMENT
