"""Splits text into tokens by C5.0's rules, for .names, .costs and case files.

A token ends at a separator, a line end, a `|` comment, or a period before white space. Inner
white space collapses, and a backslash makes the next character ordinary.
"""

from libc.string cimport memset


cdef void open_cursor(
    Cursor* cursor, const uint8_t* at, uint8_t separator, Grammar grammar
) noexcept nogil:
    cursor.at = at
    memset(cursor.roles, ORDINARY, 256)
    cursor.roles[ord(" ")] = cursor.roles[ord("\t")] = BLANK
    cursor.roles[ord("\n")] = cursor.roles[ord("\r")] = cursor.roles[0] = ENDS_LINE
    cursor.roles[ord("|")] = COMMENTS
    cursor.roles[ord("\\")] = ESCAPES
    cursor.roles[ord(".")] = MAY_CLOSE
    if grammar == DECLARATIONS:
        cursor.roles[ord(":")] = DECLARES
    cursor.roles[separator] = SEPARATES


cdef void skip_gap(Cursor* cursor) noexcept nogil:
    """Pass over white space, line ends and comments."""
    cdef const uint8_t* at = cursor.at
    while at[0]:
        if cursor.roles[at[0]] == COMMENTS:
            while cursor.roles[at[0]] != ENDS_LINE:
                at += 1
        elif cursor.roles[at[0]] == BLANK or cursor.roles[at[0]] == ENDS_LINE:
            at += 1
        else:
            break
    cursor.at = at


cdef bint skip_empty_fields(Cursor* cursor) noexcept nogil:
    """Go to the end of the line if only empty fields are left on it, and say whether that is so."""
    cdef const uint8_t* at = cursor.at
    while True:
        if cursor.roles[at[0]] == BLANK or cursor.roles[at[0]] == SEPARATES:
            at += 1
        elif at[0] == ord('"') and at[1] == ord('"'):
            at += 2
        elif cursor.roles[at[0]] == ENDS_LINE or cursor.roles[at[0]] == COMMENTS:
            cursor.at = at
            return True
        else:
            return False


cdef inline void append(Cursor* cursor, uint8_t byte, bint* after_space) noexcept nogil:
    if byte == ord(" ") or byte == ord("\t") or byte == ord("\n") or byte == ord("\r"):
        after_space[0] = cursor.length > 0
        return
    if after_space[0]:
        cursor.token[min(cursor.length, LONGEST_TOKEN)] = ord(" ")
        cursor.length += 1
        after_space[0] = False
    cursor.token[min(cursor.length, LONGEST_TOKEN)] = byte
    cursor.length += 1


cdef inline int ending_at(const Cursor* cursor, const uint8_t* at) noexcept nogil:
    """How a token would end here, or -1."""
    cdef uint8_t role = cursor.roles[at[0]]
    if role == SEPARATES:
        return SEPARATOR
    if role == ENDS_LINE or role == COMMENTS:
        return LINE_END
    if role == DECLARES:
        return DEFINITION if at[1] == ord("=") else COLON
    if role == MAY_CLOSE:
        role = cursor.roles[at[1]]
        if role == BLANK or role == ENDS_LINE or role == COMMENTS:
            return PERIOD
    return -1


cdef inline Ending close_token(Cursor* cursor, const uint8_t* at, int ending) noexcept nogil:
    cursor.token[min(cursor.length, LONGEST_TOKEN)] = 0
    cursor.at = at + (ending != LINE_END) + (ending == DEFINITION)
    return <Ending>ending


cdef Ending read_token(Cursor* cursor) noexcept nogil:
    """Read a token, which may be empty, and pass its ending unless that is the line's."""
    cdef const uint8_t* at = cursor.at
    cdef bint after_space = False
    cdef int ending
    cursor.length = 0
    while True:
        ending = ending_at(cursor, at)
        if ending >= 0:
            return close_token(cursor, at, ending)
        if cursor.roles[at[0]] == ESCAPES and at[1]:
            at += 1
        append(cursor, at[0], &after_space)
        at += 1


cdef Ending read_field(Cursor* cursor, Py_ssize_t fields_to_come) noexcept nogil:
    """Read a token or a quoted field. The latter keeps its outer quotes, as it would in C5.0.

    Quotes span lines only if their first line cannot be a whole case, so that a stray quote
    in a label never swallows the cases after it.
    """
    while cursor.roles[cursor.at[0]] == BLANK:
        cursor.at += 1
    if cursor.at[0] != ord('"'):
        return read_token(cursor)
    cdef const uint8_t* at = cursor.at + 1
    cdef bint after_space = False, on_first_line = True
    cdef int ending
    cursor.length = 0
    append(cursor, ord('"'), &after_space)
    while at[0] != ord('"') or at[1] == ord('"'):
        if cursor.roles[at[0]] == SEPARATES:
            fields_to_come -= on_first_line
        elif cursor.roles[at[0]] == ENDS_LINE:
            on_first_line = False
            if at[0] == 0 or cursor.length > LONGEST_TOKEN:
                return read_token(cursor)
            if fields_to_come <= 0:
                return read_token(cursor)
        at += at[0] == ord('"')
        append(cursor, at[0], &after_space)
        at += 1
    append(cursor, ord('"'), &after_space)
    at += 1
    while cursor.roles[at[0]] == BLANK:
        at += 1
    ending = ending_at(cursor, at)
    return close_token(cursor, at, ending) if ending >= 0 else read_token(cursor)


cdef class Scanner:
    """Python's view of the tokens of UTF-8 text."""

    cdef Cursor cursor
    cdef readonly bytes text

    def __cinit__(self, bytes text, str separator=",", Grammar grammar=CASES):
        self.text = text
        open_cursor(&self.cursor, text, ord(separator), grammar)

    @property
    def position(self):
        return self.cursor.at - <const uint8_t*>self.text

    @position.setter
    def position(self, Py_ssize_t position):
        self.cursor.at = <const uint8_t*>self.text + max(0, min(position, len(self.text)))

    def more(self):
        """Pass over white space and comments, and say whether anything follows."""
        skip_gap(&self.cursor)
        return self.cursor.at[0] != 0

    cdef str token(self):
        size = min(self.cursor.length, LONGEST_TOKEN)
        return self.cursor.token[:size].decode("utf-8", "replace")

    def next_token(self):
        """The next token, cut short at LONGEST_TOKEN bytes, and its ending."""
        skip_gap(&self.cursor)
        ending = read_token(&self.cursor)
        return self.token(), ending

    def next_fields(self, Py_ssize_t expected):
        """The fields of a line, periods and all. Far more than `expected` are not read."""
        fields, ending = [], SEPARATOR
        role = self.cursor.roles[ord(".")]
        self.cursor.roles[ord(".")] = ORDINARY
        while ending == SEPARATOR and len(fields) < 2 * expected + 100_000:
            ending = read_field(&self.cursor, expected - 1 - len(fields))
            fields.append(self.token())
        self.cursor.roles[ord(".")] = role
        return fields

    def fields_at(self, positions, Py_ssize_t fields_to_come):
        fields = []
        for self.position in positions:
            read_field(&self.cursor, fields_to_come)
            fields.append(self.token())
        return fields
