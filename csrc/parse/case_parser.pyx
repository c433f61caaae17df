"""Parses one block of a case file.

The parser knows numerals and a vocabulary. Any other token is new: it is stored as
unknown and listed, so that Python can decide once what each one means.
"""

from libc.math cimport NAN
from libc.stdint cimport int32_t, uint16_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport strcmp

from ..core.dataset cimport UNKNOWN
from ..core.intrinsics cimport load_atomically
from ..core.memory cimport allocate
from .breaks cimport Breaks, breaks_from, next_break
from .forms cimport Span
from .numerals cimport NUMBER, Format, NumeralFormat, read_numeral
from .parsed_block cimport CATEGORY, HASHED, LOCATED, SKIPPED, ParsedBlock
from .plain_fields cimport Field, is_one_word, read_known_word, read_plain_number
from .plain_lines cimport LineReader, close_lines, open_lines, read_plain_lines
from .quantities cimport read_c_number
from .tokens cimport (
    CASES,
    LINE_END,
    LONGEST_TOKEN,
    SEPARATOR,
    Cursor,
    Ending,
    open_cursor,
    read_field,
    skip_empty_fields,
    skip_gap,
)
from .vocabulary cimport Vocabulary, Word, Words, close_words, find_slot, intern, open_words


cdef enum:
    FAULTS_KEPT = 20

cdef struct NewToken:
    Py_ssize_t field
    const uint8_t* start


cdef double hash_of(const Cursor* cursor) noexcept nogil:
    """FNV-1a of the last token without its quotes, in as many bits as a double holds exactly."""
    cdef Py_ssize_t i, length = min(cursor.length, LONGEST_TOKEN)
    cdef int quotes = length > 1 and cursor.token[0] == cursor.token[length - 1] == ord('"')
    cdef uint64_t mixed = 0xCBF29CE484222325ULL
    if length == 2 * quotes or strcmp(<char*>cursor.token, b"?") == 0:
        return NAN
    if strcmp(<char*>cursor.token, b"N/A") == 0 or strcmp(<char*>cursor.token, b"NA") == 0:
        return NAN
    for i in range(quotes, length - quotes):
        mixed = (mixed ^ cursor.token[i]) * 0x100000001B3ULL
    return (mixed * 0x9E3779B97F4A7C15ULL) >> 11


cdef class CaseParser:
    cdef bytes text
    cdef const uint8_t* start
    cdef Vocabulary vocabulary
    cdef list formats
    cdef bint keeps_blank_rows
    cdef Cursor cursor
    cdef Field* fields
    cdef Py_ssize_t n_fields, n_categories
    cdef readonly ParsedBlock block
    cdef LineReader lines
    cdef NewToken* pending  # of the case in hand; they count only if it is well formed
    cdef Py_ssize_t n_pending
    cdef Words seen
    cdef readonly list faults  # where the first rows of the wrong length start, with their lengths
    cdef Py_ssize_t n_faults

    def __cinit__(
        self,
        bytes text,
        Vocabulary vocabulary,
        const int32_t[::1] holds,
        list formats,
        Py_ssize_t room,
        bint keeps_blank_rows=False,
    ):
        cdef Py_ssize_t i, n_numeric = 0, n_categories = 0
        self.text, self.start, self.vocabulary = text, text, vocabulary
        cdef const Format* format
        self.formats, self.keeps_blank_rows = formats, keeps_blank_rows
        self.faults, self.n_fields = [], holds.shape[0]
        open_words(&self.seen)
        self.pending = <NewToken*>allocate(self.n_fields * sizeof(NewToken))
        self.fields = <Field*>allocate(self.n_fields * sizeof(Field))
        for i in range(self.n_fields):
            n_categories += holds[i] == CATEGORY
            n_numeric += holds[i] >= 0
        self.block = ParsedBlock(n_numeric, n_categories, room)
        self.n_categories = n_categories
        for i in reversed(range(self.n_fields)):
            self.fields[i] = Field(holds[i], 0, NULL, NULL)
            if 0 <= holds[i] < LOCATED:
                format = self.fields[i].format = &(<NumeralFormat?>formats[i]).format
                if holds[i] == NUMBER and format.takes_bare:
                    self.fields[i].plain_mark = format.decimal_mark
                if self.fields[i].plain_mark == vocabulary.separator:  # then decimals are quoted
                    self.fields[i].plain_mark = 0xFF
            if holds[i] == CATEGORY:
                n_categories -= 1
                self.fields[i].column = self.block.cells.codes + n_categories * room
            elif holds[i] != SKIPPED:
                n_numeric -= 1
                self.fields[i].column = self.block.cells.numbers + n_numeric * room
        self.lines.fields, self.lines.n_fields = self.fields, self.n_fields
        self.lines.known, self.lines.roles = &vocabulary.table, self.cursor.roles
        self.lines.text_end, self.lines.separator = self.start + len(text), vocabulary.separator
        open_lines(&self.lines)

    def __dealloc__(self):
        close_words(&self.seen)
        close_lines(&self.lines)
        free(self.pending)
        free(self.fields)

    def parse(self, Py_ssize_t start, const uint8_t[::1] stop):
        """Once only: read the cases from `start` on, and say whether there was room for all."""
        cdef Cursor* cursor = &self.cursor
        cdef const uint8_t* case
        open_cursor(cursor, self.start + start, self.vocabulary.separator, CASES)
        with nogil:
            self.find_case()
            while cursor.at[0] and self.block.cells.count < self.block.cells.room:
                if load_atomically(&stop[0]):
                    with gil:
                        return True
                case = cursor.at
                cursor.at = read_plain_lines(&self.lines, self.block, case)
                if cursor.at == case:
                    self.add_case()
                self.find_case()
            self.block.narrow(self.n_categories)
        return cursor.at[0] == 0

    cdef int add_case(self) except -1 nogil:
        cdef const uint8_t* case = self.cursor.at
        self.n_pending = 0
        cdef Py_ssize_t length = self.read_case(self.block.cells.count, self.lines.text_end)
        if length == self.n_fields:
            self.block.cells.count += 1
            return self.record_new_tokens() if self.n_pending else 0
        self.n_faults += 1
        if self.n_faults <= FAULTS_KEPT:
            with gil:
                self.faults.append((case - self.start, length))
        return 0

    def last_start(self, Py_ssize_t start, Py_ssize_t limit):
        """Where the last case begins, of those from `start` to `limit`; or else `start`."""
        cdef Cursor* cursor = &self.cursor
        cdef const uint8_t* end = self.start + len(self.text)
        open_cursor(cursor, self.start + start, self.vocabulary.separator, CASES)
        with nogil:
            self.find_case()
            while cursor.at[0] and cursor.at - self.start <= limit:
                start, self.n_pending = cursor.at - self.start, 0
                self.read_case(0, end)
                self.find_case()
        return start

    @property
    def is_clean(self):
        """Whether it met no new token and no row of the wrong length."""
        return self.seen.count == self.n_faults == 0

    def new_tokens(self):
        """Each distinct new token's field, token, first position and count, in order of arrival."""
        cdef Py_ssize_t i
        cdef const Word* word
        for i in range(self.seen.count):
            word = &self.seen.words[i]
            token = word.text[:word.length].decode("utf-8", "replace")
            yield word.field, token, word.first_seen, word.count

    cdef inline void find_case(self) noexcept nogil:
        skip_gap(&self.cursor)
        cdef const uint8_t* line
        while self.cursor.at[0]:
            line = self.cursor.at
            if not skip_empty_fields(&self.cursor):
                return
            if self.keeps_blank_rows and self.is_full_row(line):
                self.cursor.at = line
                return
            skip_gap(&self.cursor)

    cdef bint is_full_row(self, const uint8_t* line) noexcept nogil:
        cdef Py_ssize_t i, count = 1
        for i in range(self.cursor.at - line):
            count += line[i] == self.vocabulary.separator
        return count == self.n_fields

    cdef Py_ssize_t read_case(self, Py_ssize_t row, const uint8_t* text_end) except -1 nogil:
        """Read one case and return its number of fields."""
        cdef const uint8_t* at = self.cursor.at
        cdef const uint8_t* end
        cdef const Field* fields = self.fields
        cdef Words known = self.vocabulary.table
        cdef uint8_t separator = self.vocabulary.separator
        cdef Breaks breaks = breaks_from(at, text_end, separator)
        cdef Py_ssize_t i, n_separators, n_fields = self.n_fields
        cdef int32_t* cell
        cdef bint plain
        for i in range(n_fields):
            # Most fields are plain numbers or known words, and need no tokenizing.
            end = next_break(&breaks, text_end, separator)
            while at[0] == ord(" "):
                at += 1
            if fields[i].holds == CATEGORY:
                plain = text_end - at >= 8 and read_known_word(
                    &known, i, at, end, <uint16_t*>fields[i].column + row
                )
            elif fields[i].plain_mark:
                cell = <int32_t*>fields[i].column + row
                plain = read_plain_number(self.block, at, end, fields[i].plain_mark, cell)
            else:
                plain = fields[i].holds == SKIPPED and is_one_word(self.cursor.roles, at, end)
            if plain and end[0] == separator:
                at = end + 1
            elif plain and (end[0] == ord("\n") or end[0] == ord("\r")):
                self.cursor.at = end
                return i + 1
            else:
                self.cursor.at = at
                if self.read_carefully(i, row) != SEPARATOR:
                    return i + 1
                at = self.cursor.at
                breaks = breaks_from(at, text_end, separator)
        self.cursor.at = at
        return self.n_fields + self.count_fields(&n_separators)

    cdef Py_ssize_t count_fields(self, Py_ssize_t* n_separators) noexcept nogil:
        """Pass over the fields up to a line end or closing period. Empty last ones do not count."""
        cdef Cursor* cursor = &self.cursor
        cdef Py_ssize_t count = 0
        cdef Ending ending = SEPARATOR
        n_separators[0] = -1
        while ending == SEPARATOR:
            ending = read_field(cursor, 0)
            n_separators[0] += 1
            if cursor.length and strcmp(<char*>cursor.token, b'""') != 0:
                count = n_separators[0] + 1
        return count

    cdef Ending read_below(self, Py_ssize_t i, const uint8_t** start) noexcept nogil:
        """After a separator that ends a line, the case goes on if the next line fits the rest of it
        and is not shaped like a case itself. Otherwise this field is empty."""
        cdef Cursor* cursor = &self.cursor
        cdef Py_ssize_t n_separators
        skip_gap(cursor)
        cdef const uint8_t* below = cursor.at
        cdef Py_ssize_t count = self.count_fields(&n_separators)
        if 1 <= count <= self.n_fields - i:
            if n_separators < self.n_fields - 1 or (n_separators == count > 1):
                start[0] = below
        cursor.at = start[0]
        return read_field(cursor, self.n_fields - 1 - i)

    cdef int read_carefully(self, Py_ssize_t i, Py_ssize_t row) except -1 nogil:
        """Read any field, and return its Ending."""
        cdef const uint8_t* start = self.cursor.at
        cdef Ending ending = read_field(&self.cursor, self.n_fields - 1 - i)
        if self.cursor.length == 0 and ending == LINE_END:
            ending = self.read_below(i, &start)
        cdef int holds = self.fields[i].holds
        cdef double value
        if holds == LOCATED:
            self.block.store(start - self.start, <int32_t*>self.fields[i].column + row)
        elif holds == HASHED:
            self.block.store(hash_of(&self.cursor), <int32_t*>self.fields[i].column + row)
        if holds == SKIPPED or holds >= LOCATED:
            return ending
        if not self.interpret(i, &value):
            value = <double>UNKNOWN if holds == CATEGORY else NAN
            self.pending[self.n_pending] = NewToken(i, start)
            self.n_pending += 1
        if holds == CATEGORY:
            (<uint16_t*>self.fields[i].column)[row] = <uint16_t>value
        else:
            self.block.store(value, <int32_t*>self.fields[i].column + row)
        return ending

    cdef bint interpret(self, Py_ssize_t i, double* value) noexcept nogil:
        cdef uint8_t* token = self.cursor.token
        cdef Py_ssize_t length = self.cursor.length
        cdef const Words* known = &self.vocabulary.table
        if length >= LONGEST_TOKEN:
            return False
        cdef int32_t number = find_slot(known, i, token, length)[0]
        if number >= 0:
            value[0] = known.words[number].meaning
            return True
        if self.fields[i].holds == CATEGORY or length == 0:
            return False
        if length > 2 and token[0] == token[length - 1] == ord('"'):
            token[length - 1] = 0
            token, length = token + 1, length - 2
        if read_numeral(Span(token, token + length), self.fields[i].format, value):
            return True
        return self.fields[i].plain_mark == ord(".") and read_c_number(<char*>token, value)

    cdef int record_new_tokens(self) except -1 nogil:
        cdef Cursor* cursor = &self.cursor
        cdef const uint8_t* resume = cursor.at
        cdef NewToken new_token
        cdef Word* word
        cdef Py_ssize_t i
        for i in range(self.n_pending):
            new_token = self.pending[i]
            cursor.at = new_token.start
            read_field(cursor, self.n_fields - 1 - new_token.field)
            word = intern(
                &self.seen, new_token.field, cursor.token, min(cursor.length, LONGEST_TOKEN)
            )
            if word.count == 0:
                word.first_seen = new_token.start - self.start
            word.count += 1
        cursor.at = resume
        return 0
