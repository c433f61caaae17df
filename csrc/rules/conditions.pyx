"""Rule conditions as bit sets over the rows of a dataset."""

cimport cython
from libc.stdint cimport uint16_t
from libc.stdlib cimport free
from libc.string cimport memset

from ..core.dataset cimport FIRST_VALUE, Code, NativeColumn, code_at, highest_code
from ..core.intrinsics cimport dispatched_void, load_word
from ..core.memory cimport allocate


cdef enum:
    BATCH = 1024


cdef inline void flag_range(
    const Code* codes, Py_ssize_t count, CodeSet wanted, uint8_t* flags
) noexcept nogil:
    cdef Code first = wanted.first, last = wanted.count - 1
    cdef Py_ssize_t i
    for i in range(count):
        flags[i] = <Code>(codes[i] - first) <= last


cdef dispatched_void fill_words(
    NativeColumn column, CodeSet wanted, Py_ssize_t start, Py_ssize_t count, uint64_t* words
) noexcept nogil:
    """Flags come first and are packed afterwards, which lets the compiler vectorize them."""
    cdef uint8_t flags[BATCH]
    cdef Py_ssize_t i, j
    cdef uint64_t word
    if wanted.members != NULL:
        for i in range(count):
            flags[i] = wanted.members[code_at(&column, start + i)]
    elif column.width == 1:
        flag_range(<const uint8_t*>column.codes + start, count, wanted, flags)
    elif column.width == 2:
        flag_range(<const uint16_t*>column.codes + start, count, wanted, flags)
    else:
        flag_range(<const uint32_t*>column.codes + start, count, wanted, flags)
    memset(flags + count, 0, BATCH - count)
    for i in range((count + 63) // 64):
        word = 0
        for j in range(8):
            word |= (load_word(flags + 64 * i + 8 * j) * 0x0102040810204080ULL >> 56) << (8 * j)
        words[i] = word


@cython.final
cdef class Conditions:
    def __cinit__(self, conditions, NativeDataset dataset):
        cdef const NativeColumn* column
        cdef CodeSet* wanted
        cdef uint32_t cut
        cdef bytearray members
        self.dataset, self.count, self.owners = dataset, len(conditions), []
        self.sets = <CodeSet*>allocate(self.count * sizeof(CodeSet))
        for number, (attribute, threshold, above, codes) in enumerate(conditions):
            column, wanted = &dataset.columns[<int>attribute], &self.sets[<Py_ssize_t>number]
            wanted[0] = CodeSet(attribute, 0, 0, NULL)
            if not codes:
                cut = highest_code(column, threshold) + 1
                wanted.first = cut if above else <uint32_t>FIRST_VALUE
                wanted.count = (column.n_codes if above else cut) - wanted.first
            elif codes[len(codes) - 1] - codes[0] == len(codes) - 1:
                wanted.first, wanted.count = codes[0], len(codes)
            else:
                members = bytearray(column.n_codes)
                for code in codes:
                    members[code] = 1
                self.owners.append(members)
                wanted.members, wanted.count = members, len(codes)

    def __dealloc__(self):
        free(self.sets)

    cdef void fill(
        self, Py_ssize_t number, Py_ssize_t start, Py_ssize_t n_words, uint64_t* words
    ) noexcept nogil:
        cdef CodeSet wanted = self.sets[number]
        cdef Py_ssize_t stop = min(start + 64 * n_words, self.dataset.n_rows)
        memset(words, 0, n_words * sizeof(uint64_t))
        while start < stop and wanted.count:
            fill_words(
                self.dataset.columns[wanted.attribute], wanted, start, min(
                    BATCH, stop - start
                ), words
            )
            start += BATCH
            words += BATCH // 64
