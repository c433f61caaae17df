"""Turns a numeric column into its sorted distinct values and a code for each case."""

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.string cimport memset

from ..core.dataset cimport FIRST_VALUE, NOT_APPLICABLE, UNKNOWN
from ..core.entropy cimport Bits
from ..core.intrinsics cimport count_bits, dispatched_void, trailing_zeros
from ..core.memory cimport borrow
from ..core.sorting cimport Entry, sort_entries


cdef enum:
    PLACES_PER_CASE = 64  # a bit for each of more places costs more than sorting


cdef inline uint64_t sort_key(double number) noexcept nogil:
    cdef Bits bits
    bits.number = number
    return bits.word ^ ((0 - (bits.word >> 63)) | (1ULL << 63))


cdef Py_ssize_t rank_numbers(
    const double* numbers, Py_ssize_t count, uint32_t* codes, double* values, Arena* scratch
) except -1 nogil:
    """Sort by the high half of each number, and only then by the low half where that matters."""
    cdef Entry* entries = <Entry*>borrow(scratch, 2 * count * sizeof(Entry))
    cdef Py_ssize_t i, start = 0, stop, n_numeric = 0, n_values = 0
    cdef double number, previous = -INFINITY
    for i in range(count):
        codes[i] = NOT_APPLICABLE if numbers[i] == -INFINITY else UNKNOWN
        entries[n_numeric] = Entry(sort_key(numbers[i]) >> 32, i)
        n_numeric += numbers[i] > -INFINITY
    sort_entries(entries, entries + count, n_numeric, 0xFFFFFFFFu)
    for i in range(n_numeric):
        values[i] = numbers[entries[i].index]
    for i in range(1, n_numeric):
        if values[i] < values[i - 1]:
            start = stop = i
            while start > 0 and entries[start - 1].key == entries[i].key:
                start -= 1
            while stop < n_numeric and entries[stop].key == entries[i].key:
                stop += 1
            sort_low_halves(entries + start, entries + count, stop - start, numbers, values + start)
    for i in range(n_numeric):
        number = values[i]
        n_values += number != previous
        values[n_values - 1] = previous = number
        codes[entries[i].index] = FIRST_VALUE + n_values - 1
    return n_values


cdef void sort_low_halves(
    Entry* entries, Entry* spare, Py_ssize_t count, const double* numbers, double* values
) noexcept nogil:
    cdef uint32_t high_half = entries[0].key
    cdef Py_ssize_t i
    for i in range(count):
        entries[i].key = <uint32_t>sort_key(values[i])
    sort_entries(entries, spare, count, 0xFFFFFFFFu)
    for i in range(count):
        entries[i].key = high_half
        values[i] = numbers[entries[i].index]


cdef Py_ssize_t rank_places(
    uint32_t* places, Py_ssize_t count, Py_ssize_t length, double* values, Arena* scratch
) except -1 nogil:
    if length <= PLACES_PER_CASE * count:
        return rank_by_bits(places, count, length, values, scratch)
    cdef Entry* entries = <Entry*>borrow(scratch, 2 * count * sizeof(Entry))
    cdef uint32_t previous = UNKNOWN
    cdef Entry entry
    cdef Py_ssize_t i, n_values = 0
    for i in range(count):
        entries[i] = Entry(places[i], i)
    sort_entries(entries, entries + count, count, length - 1)
    for entry in entries[:count]:
        if entry.key >= FIRST_VALUE:
            n_values += entry.key != previous
            values[n_values - 1] = previous = entry.key
            places[entry.index] = FIRST_VALUE + n_values - 1
    return n_values


cdef Py_ssize_t rank_by_bits(
    uint32_t* places, Py_ssize_t count, Py_ssize_t length, double* values, Arena* scratch
) except -1 nogil:
    """Each case sets the bit at its place, and its code is the count of bits before that."""
    cdef Py_ssize_t i, n_words = length // 64 + 1, n_values = 0
    cdef uint64_t* bits = <uint64_t*>memset(borrow(scratch, 8 * n_words), 0, 8 * n_words)
    cdef uint32_t* before = <uint32_t*>borrow(scratch, n_words * sizeof(uint32_t))
    cdef uint64_t rest, specials = (1 << FIRST_VALUE) - 1
    for i in range(count):
        bits[places[i] >> 6] |= 1ULL << (places[i] & 63)
    bits[0] &= ~specials
    for i in range(n_words):
        before[i], rest = FIRST_VALUE + n_values, bits[i]
        while rest:
            values[n_values] = 64 * i + trailing_zeros(rest)
            n_values += 1
            rest &= rest - 1
    bits[0], before[0] = bits[0] | specials, 0
    count_bits_before(bits, before, count, places)
    return n_values


cdef dispatched_void count_bits_before(
    const uint64_t* bits, const uint32_t* before, Py_ssize_t count, uint32_t* places
) noexcept nogil:
    cdef Py_ssize_t i
    cdef uint32_t word
    for i in range(count):
        word = places[i] >> 6
        places[i] = before[word] + count_bits(bits[word] & ((1ULL << (places[i] & 63)) - 1))
