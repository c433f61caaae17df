from libc.stdint cimport uint8_t


cpdef enum Ending:
    SEPARATOR
    LINE_END  # or a comment, or the end of the file
    PERIOD
    COLON
    DEFINITION

cpdef enum Grammar:
    CASES
    DECLARATIONS  # colons end tokens too

cpdef enum:
    LONGEST_TOKEN = 10000

cdef enum Role:
    ORDINARY
    BLANK
    SEPARATES
    ENDS_LINE
    COMMENTS
    ESCAPES
    MAY_CLOSE
    DECLARES

# Text that ends in its only NUL, as the contents of a bytes object do.
cdef struct Cursor:
    const uint8_t* at
    uint8_t roles[256]
    Py_ssize_t length  # of the last token, even if that is too long to be stored
    uint8_t token[LONGEST_TOKEN + 16]

cdef void open_cursor(
    Cursor* cursor, const uint8_t* at, uint8_t separator, Grammar grammar
) noexcept nogil
cdef void skip_gap(Cursor* cursor) noexcept nogil
cdef bint skip_empty_fields(Cursor* cursor) noexcept nogil
cdef Ending read_token(Cursor* cursor) noexcept nogil
cdef Ending read_field(Cursor* cursor, Py_ssize_t fields_to_come) noexcept nogil
