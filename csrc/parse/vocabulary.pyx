"""What each spelling means in each field of a case."""

from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from ..core.memory cimport allocate, allocate_zeros, reallocate
from .tokens cimport CASES, LINE_END, Cursor, open_cursor, read_field


cdef enum:
    SLOTS_PER_WORD = 16  # sparse, because each collision is a mispredicted branch


cdef int resize(Words* table, int bits) except -1 nogil:
    cdef Py_ssize_t i, size = (<Py_ssize_t>1) << bits
    cdef const Word* word
    table.words = <Word*>reallocate(table.words, size // SLOTS_PER_WORD * sizeof(Word))
    cdef int32_t* slots = <int32_t*>allocate(size * sizeof(int32_t))
    free(table.slots)
    table.slots, table.shift = <int32_t*>memset(slots, 0xFF, size * sizeof(int32_t)), 64 - bits
    for i in range(table.count):
        word = &table.words[i]
        find_slot(table, word.field, word.text, word.length)[0] = i
    return 0


cdef int open_words(Words* table) except -1 nogil:
    table[0] = Words(NULL, 0, NULL, 0)
    return resize(table, 10)


cdef void close_words(Words* table) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(table.count):
        free(table.words[i].text)
    free(table.words)
    free(table.slots)


cdef Word* intern(
    Words* table, uint32_t field, const uint8_t* text, Py_ssize_t length
) except NULL nogil:
    if (table.count + 1) * SLOTS_PER_WORD > (<Py_ssize_t>1) << (64 - table.shift):
        resize(table, 65 - table.shift)
    cdef int32_t* slot = find_slot(table, field, text, length)
    cdef uint8_t* copy
    if slot[0] < 0:
        copy = <uint8_t*>memcpy(allocate_zeros(length + 8), text, length)
        table.words[table.count] = Word(head_of(copy, length), field, length, copy, 0, 0, 0, False)
        slot[0] = table.count
        table.count += 1
    return &table.words[slot[0]]


cdef class Vocabulary:
    def __cinit__(self, str separator=","):
        self.separator = ord(separator)
        open_words(&self.table)

    def __dealloc__(self):
        close_words(&self.table)

    def add(self, uint32_t field, str spelling, double meaning):
        cdef bytes text = spelling.encode()
        cdef Word* word = intern(&self.table, field, text + bytes(8), len(text))
        cdef Cursor cursor
        open_cursor(&cursor, text, self.separator, CASES)
        word.meaning = meaning
        word.plain = (
            read_field(&cursor, 0) == LINE_END
            and cursor.length == len(text) > 0
            and text[0] != ord('"')
            and text == <bytes>cursor.token
        )
