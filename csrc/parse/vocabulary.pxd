from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcmp

from ..core.intrinsics cimport load_word


cdef struct Word:
    uint64_t head  # the first eight bytes, padded with zeros
    uint32_t field
    uint32_t length
    uint8_t* text
    double meaning
    Py_ssize_t first_seen
    Py_ssize_t count
    bint plain  # it can stand in a file just as it is

# A hash table from a field's number and a token to a Word. The words are in order of arrival.
cdef struct Words:
    Word* words
    Py_ssize_t count
    int32_t* slots
    int shift

cdef int open_words(Words* table) except -1 nogil
cdef void close_words(Words* table) noexcept nogil
cdef Word* intern(
    Words* table, uint32_t field, const uint8_t* text, Py_ssize_t length
) except NULL nogil


cdef class Vocabulary:
    cdef Words table
    cdef uint8_t separator


# Eight bytes must be readable at `text`, however short it is.
cdef inline uint64_t head_of(const uint8_t* text, Py_ssize_t length) noexcept nogil:
    cdef uint64_t word = load_word(text)
    return word if length >= 8 else word & ((1ULL << (8 * length)) - 1)


cdef inline int32_t* find_slot(
    const Words* table, uint32_t field, const uint8_t* text, Py_ssize_t length
) noexcept nogil:
    """The slot that holds the word's number, or the slot, holding -1, where that belongs."""
    cdef uint64_t head = head_of(text, length), mixed = head + field * 0x632BE59BD9B4E019ULL
    cdef Py_ssize_t offset = 8
    cdef const Word* word
    while offset < length:
        mixed = (mixed ^ (mixed >> 29)) * 0xD6E8FEB86659FD93ULL
        mixed += load_word(text + min(offset, length - 8))
        offset += 8
    cdef uint64_t slot = (mixed * 0x9E3779B97F4A7C15ULL) >> table.shift
    while table.slots[slot] >= 0:
        word = &table.words[table.slots[slot]]
        if word.head == head and word.field == field and word.length == length:
            if length <= 8 or memcmp(word.text, text, length) == 0:
                break
        slot = (slot + 1) & (~0ULL >> table.shift)
    return &table.slots[slot]
