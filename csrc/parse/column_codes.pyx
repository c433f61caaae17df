"""Joins each column's cells, from all the blocks of a file, into codes."""

cimport cython

import numpy as np

from libc.stdint cimport (
    INT32_MAX,
    INT32_MIN,
    SIZE_MAX,
    int32_t,
    int64_t,
    uint16_t,
    uint32_t,
    uint8_t,
)
from libc.stdlib cimport free

from ..core.dataset cimport FIRST_VALUE, NOT_APPLICABLE, UNKNOWN, Code
from ..core.memory cimport Arena, allocate, borrow, empty_arena, to_fill
from .quantities cimport powers_of_ten
from .parsed_block cimport MOST_DECIMALS, ODD, Cells, ParsedBlock, cell_of
from .value_ranks cimport rank_numbers, rank_places


CODE_TYPES = {1: np.uint8, 2: np.uint16, 4: np.uint32}
ENCODED = np.dtype([
    ("words_end", "i8"),
    ("values_end", "i8"),
    ("width", "i4"),
    ("has_unknown", "u1"),
    ("has_not_applicable", "u1"),
])

ctypedef fused GivenCode:
    uint8_t
    uint16_t
    uint32_t

cdef packed struct Encoded:
    int64_t words_end
    int64_t values_end
    int32_t width
    uint8_t has_unknown
    uint8_t has_not_applicable

# Numbers as whole multiples of their column's last decimal place.
cdef struct Line:
    int decimals
    int64_t low
    int64_t high
    int64_t factors[ODD + 1]  # by the decimals of a cell


cdef inline Encoded blank_column(Py_ssize_t n_values) noexcept nogil:
    cdef Py_ssize_t n_codes = FIRST_VALUE + n_values
    return Encoded(0, 0, 1 if n_codes < 256 else 2 if n_codes < 65536 else 4, False, False)


cdef inline Py_ssize_t words_for(Py_ssize_t count, Encoded column) noexcept nogil:
    return (count * column.width + 3) // 4


cdef inline void copy_codes(
    const GivenCode* codes, Py_ssize_t count, Code* narrow, Encoded* column
) noexcept nogil:
    cdef Code code, unknown = 0, not_applicable = 0
    cdef Py_ssize_t i
    for i in range(count):
        narrow[i] = code = <Code>codes[i]
        unknown |= code == <Code>UNKNOWN
        not_applicable |= code == <Code>NOT_APPLICABLE
    column.has_unknown |= unknown
    column.has_not_applicable |= not_applicable


cdef void write_codes(
    const GivenCode* codes, Py_ssize_t count, Encoded* column, uint32_t* words, Py_ssize_t row
) noexcept nogil:
    """Write a column's codes from this row on."""
    if column.width == 1:
        copy_codes(codes, count, <uint8_t*>words + row, column)
    elif column.width == 2:
        copy_codes(codes, count, <uint16_t*>words + row, column)
    else:
        copy_codes(codes, count, words + row, column)


@cython.final
cdef class Encoder:
    cdef list owners
    cdef Cells* blocks
    cdef Py_ssize_t n_blocks, count

    def __cinit__(self, list blocks):
        cdef ParsedBlock block
        self.owners = blocks
        self.blocks = <Cells*>allocate(len(blocks) * sizeof(Cells))
        for block in blocks:
            self.blocks[self.n_blocks] = block.cells
            self.n_blocks += 1
            self.count += block.cells.count

    def __dealloc__(self):
        free(self.blocks)

    def encode(self, const int64_t[:, ::1] columns):
        """The fields of a Column for each pair of a block's column and its number of categories,
        which is negative for numbers. Several at once spare threads from queueing for the GIL."""
        cdef Py_ssize_t i, n_columns = columns.shape[0], n_numeric = 0, n_words = 0
        for i in range(n_columns):  # mapping more than is needed would hold up other threads
            n_numeric += columns[i, 1] < 0
            n_words += words_for(
                self.count, blank_column(self.count if columns[i, 1] < 0 else columns[i, 1])
            )
        words, values = np.empty(n_words + 1, np.uint32), np.empty(n_numeric * self.count + 1)
        cdef uint32_t[::1] word_room = words
        cdef double[::1] value_room = values
        cdef Encoded[::1] encoded = np.zeros(n_columns, ENCODED)
        with nogil:
            self.encode_into(columns, &encoded[0], &word_room[0], &value_room[0])
        word_room = value_room = None
        words.resize(encoded[n_columns - 1].words_end, refcheck=False)
        values.resize(encoded[n_columns - 1].values_end, refcheck=False)
        cdef Encoded column, previous = Encoded(0, 0, 0, False, False)
        fields = []
        for i in range(n_columns):
            column = encoded[i]
            fields.append((
                np.frombuffer(words, CODE_TYPES[column.width], self.count, 4 * previous.words_end),
                values[previous.values_end:column.values_end] if columns[i, 1] < 0 else None,
                bool(column.has_unknown),
                bool(column.has_not_applicable),
            ))
            previous = column
        return fields

    cdef int encode_into(
        self, const int64_t[:, ::1] columns, Encoded* encoded, uint32_t* words, double* values
    ) except -1 nogil:
        cdef Py_ssize_t i, n_values, words_end = 0, values_end = 0
        cdef Arena scratch = Arena(NULL, 0, 0)
        cdef uint32_t* codes
        try:
            for i in range(columns.shape[0]):
                n_values = columns[i, 1]
                if n_values < 0:
                    codes = <uint32_t*>borrow(&scratch, self.count * sizeof(uint32_t))
                    n_values = self.rank(columns[i, 0], codes, values + values_end, &scratch)
                    values_end += n_values
                    encoded[i] = blank_column(n_values)
                    to_fill(words + words_end, self.count * encoded[i].width)
                    write_codes(codes, self.count, &encoded[i], words + words_end, 0)
                else:
                    encoded[i] = blank_column(n_values)
                    to_fill(words + words_end, self.count * encoded[i].width)
                    self.join_categories(columns[i, 0], &encoded[i], words + words_end)
                words_end += words_for(self.count, encoded[i])
                encoded[i].words_end, encoded[i].values_end = words_end, values_end
                empty_arena(&scratch, SIZE_MAX)
        finally:
            empty_arena(&scratch, 0)
        return 0

    cdef void join_categories(
        self, Py_ssize_t column, Encoded* encoded, uint32_t* words
    ) noexcept nogil:
        cdef Cells block
        cdef Py_ssize_t start, row = 0
        for block in self.blocks[:self.n_blocks]:
            start = column * block.room
            if block.narrow_codes == NULL:
                write_codes(block.codes + start, block.count, encoded, words, row)
            else:
                write_codes(block.narrow_codes + start, block.count, encoded, words, row)
            row += block.count

    cdef void list_numbers(self, Py_ssize_t column, double* numbers) noexcept nogil:
        cdef Cells block
        cdef int32_t cell
        for block in self.blocks[:self.n_blocks]:
            for cell in (block.numbers + column * block.room)[:block.count]:
                if cell & ODD == ODD:
                    numbers[0] = block.odd_numbers[cell >> 4]
                else:
                    numbers[0] = (cell >> 4) / powers_of_ten[cell & ODD]
                numbers += 1

    cdef Py_ssize_t rank(
        self, Py_ssize_t column, uint32_t* codes, double* values, Arena* scratch
    ) except -1 nogil:
        """Numbers of few digits have places on a line of whole numbers, which rank faster."""
        cdef Line line
        cdef Py_ssize_t i
        cdef double* numbers
        if not self.measure(column, &line):
            numbers = <double*>borrow(scratch, self.count * sizeof(double))
            self.list_numbers(column, numbers)
            return rank_numbers(numbers, self.count, codes, values, scratch)
        self.place(column, &line, codes)
        cdef Py_ssize_t length = FIRST_VALUE + line.high - line.low + 1
        cdef Py_ssize_t n_values = rank_places(codes, self.count, length, values, scratch)
        cdef double scale = powers_of_ten[line.decimals], origin = line.low - FIRST_VALUE
        for i in range(n_values):
            values[i] = (origin + values[i]) / scale
        return n_values

    cdef bint measure(self, Py_ssize_t column, Line* line) noexcept nogil:
        """Say whether the column's numbers have places on a line."""
        cdef int32_t decimals = 0, last_odd = 0, odd, cell
        cdef int32_t low = INT32_MAX, high = INT32_MIN
        cdef int32_t fewest = MOST_DECIMALS
        cdef Cells block
        for block in self.blocks[:self.n_blocks]:
            for cell in (block.numbers + column * block.room)[:block.count]:
                odd = -(cell & ODD == ODD)
                last_odd = max(last_odd, cell & odd)
                decimals, fewest = max(decimals, cell & ODD & ~odd), min(fewest, cell & ODD)
                low = min(low, (cell & ~odd) | (INT32_MAX & odd))
                high = max(high, (cell & ~odd) | (INT32_MIN & odd))
        if last_odd >= cell_of(FIRST_VALUE, ODD) or low > high:
            return False
        line.decimals, line.low, line.high = decimals, low >> 4, high >> 4
        for cell in range(ODD + 1):
            line.factors[cell] = <int64_t>powers_of_ten[max(0, decimals - cell)]
        if fewest < decimals:  # then the digits alone do not order the numbers
            line.low = line.high = line.factors[low & ODD] * (low >> 4)
            for block in self.blocks[:self.n_blocks]:
                for cell in (block.numbers + column * block.room)[:block.count]:
                    if cell & ODD != ODD:
                        line.low = min(line.low, line.factors[cell & ODD] * (cell >> 4))
                        line.high = max(line.high, line.factors[cell & ODD] * (cell >> 4))
        return line.high - line.low < INT32_MAX and max(line.high, -line.low) < 1LL << 52

    cdef void place(self, Py_ssize_t column, const Line* line, uint32_t* places) noexcept nogil:
        """The line starts with places for unknown and N/A, so that they too get their codes."""
        cdef int64_t shift = FIRST_VALUE - line.low
        cdef Cells block
        cdef int32_t cell
        for block in self.blocks[:self.n_blocks]:
            for cell in (block.numbers + column * block.room)[:block.count]:
                places[0] = line.factors[cell & ODD] * (cell >> 4) + (shift & -(cell & ODD != ODD))
                places += 1
