cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset, strlen


cdef struct Piece:
    const char* start
    Py_ssize_t length


cdef class Writer:
    cdef char* start
    cdef Py_ssize_t length
    cdef Py_ssize_t room

    cdef int enlarge(self, Py_ssize_t size) except -1 nogil
    cdef bytes finish(self)


# Some bytes objects, which can then be written without the GIL.
@cython.final
cdef class Pieces:
    cdef list owners
    cdef Piece* pieces


cdef char digit_pairs[100][2]

# As %.{digits}g, for a single-precision number or one with no more digits than that.
cdef int add_number(Writer writer, double number, int digits) except -1 nogil

# As %g, but with as many more digits as it takes to read the same number back.
cdef int add_single(Writer writer, float number) except -1 nogil

# Whether so many digits are known to give this number back.
cdef bint is_short(double number, int digits) noexcept nogil


cdef inline char* extend(Writer writer, Py_ssize_t size) except NULL nogil:
    if writer.length + size >= writer.room:
        writer.enlarge(size)
    writer.length += size
    return writer.start + writer.length - size


cdef inline int add_piece(Writer writer, Piece piece) except -1 nogil:
    cdef char* place = extend(writer, piece.length)
    cdef Py_ssize_t middle = piece.length >> 1, last = piece.length - 1
    if piece.length > 3:
        memcpy(place, piece.start, piece.length)
    elif piece.length:
        place[0], place[last] = piece.start[0], piece.start[last]
        place[middle] = piece.start[middle]
    return 0


cdef inline int add(Writer writer, const char* literal) except -1 nogil:
    memcpy(extend(writer, strlen(literal)), literal, strlen(literal))
    return 0


cdef inline int add_spaces(Writer writer, Py_ssize_t count) except -1 nogil:
    memset(extend(writer, count), ord(" "), count)
    return 0


cdef inline int add_digits(Writer writer, uint64_t number, int count) except -1 nogil:
    """Its last so many."""
    cdef char* digits = extend(writer, count)
    while count >= 2:  # each division waits for the last
        count -= 2
        memcpy(digits + count, &digit_pairs[number % 100][0], 2)
        number //= 100
    if count:
        digits[0] = digit_pairs[number % 10][1]
    return 0


cdef inline int add_whole(Writer writer, uint64_t number) except -1 nogil:
    cdef uint64_t limit = 10
    cdef int count = 1
    while number >= limit and count < 19:
        limit, count = 10 * limit, count + 1
    return add_digits(writer, number, count)
