"""Radix sort, least significant digit first."""

from libc.string cimport memcpy, memset

from .intrinsics cimport leading_zeros


cdef enum:
    FEW = 24
    WIDEST_DIGIT = 11
    TILE = 256


cdef void insertion_sort(Entry* entries, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i, place
    cdef Entry entry
    for i in range(1, count):
        entry = entries[i]
        place = i
        while place > 0 and entries[place - 1].key > entry.key:
            entries[place] = entries[place - 1]
            place -= 1
        entries[place] = entry


cdef void sort_entries(
    Entry* entries, Entry* spare, Py_ssize_t count, uint32_t largest
) noexcept nogil:
    if count <= FEW:
        insertion_sort(entries, count)
        return
    # Digits are kept narrow enough that clearing the buckets costs no more than filling them.
    cdef int key_bits = 64 - leading_zeros(largest | 1)
    cdef int widest = min(<int>WIDEST_DIGIT, 65 - leading_zeros(count))
    cdef int passes = (key_bits + widest - 1) // widest
    cdef int digit_bits = (key_bits + passes - 1) // passes
    cdef uint32_t mask = (1u << digit_bits) - 1
    cdef uint32_t places[1 << WIDEST_DIGIT]
    cdef uint32_t digit, place, size
    cdef Entry* source = entries
    cdef Entry* target = spare
    cdef uint32_t taken[TILE]
    cdef Py_ssize_t i, start
    cdef int shift = 0
    while shift < key_bits:
        memset(places, 0, (mask + 1) * sizeof(uint32_t))
        for i in range(count):
            places[(source[i].key >> shift) & mask] += 1
        place = 0
        for digit in range(mask + 1):
            size = places[digit]
            places[digit] = place
            place += size
        start = 0
        while start < count:  # in one loop, each move would hold up the next entry's place
            size = min(count - start, TILE)
            for i in range(size):
                digit = (source[start + i].key >> shift) & mask
                taken[i] = places[digit]
                places[digit] += 1
            for i in range(size):
                target[taken[i]] = source[start + i]
            start += size
        source, target = target, source
        shift += digit_bits
    if source != entries:
        memcpy(entries, source, count * sizeof(Entry))
