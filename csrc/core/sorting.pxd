from libc.stdint cimport uint32_t


cdef struct Entry:
    uint32_t key
    uint32_t index

# Stable. No key exceeds `largest`; `spare` has room for `count` entries.
cdef void sort_entries(
    Entry* entries, Entry* spare, Py_ssize_t count, uint32_t largest
) noexcept nogil
