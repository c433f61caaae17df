from libc.stdint cimport int32_t, uint16_t, uint64_t, uint8_t

from .parsed_block cimport ParsedBlock
from .plain_fields cimport Field
from .vocabulary cimport Words


# The code of a field of up to eight bytes that was met lately.
cdef struct RecentWord:
    uint64_t text
    uint64_t tag  # from its field and its length
    uint16_t code

cdef struct LineReader:
    const Field* fields
    Py_ssize_t n_fields
    const Words* known
    const uint8_t* roles
    const uint8_t* text_end
    uint8_t separator
    RecentWord* recent  # NULL if some field is never plain
    int32_t* edges
    Py_ssize_t most_lines
    Py_ssize_t n_lines  # to try next
    Py_ssize_t pause  # how many calls to let pass first
    Py_ssize_t next_pause

# Given the members before `recent`, and zeros from there on.
cdef int open_lines(LineReader* reader) except -1 nogil
cdef void close_lines(LineReader* reader) noexcept nogil

# Adds to the block some of the cases that start at `at`, and returns where they end.
cdef const uint8_t* read_plain_lines(
    LineReader* reader, ParsedBlock block, const uint8_t* at
) except NULL nogil
