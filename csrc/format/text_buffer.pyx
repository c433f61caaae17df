"""A growing buffer of text, with quick forms of printf's %d and %g."""

cimport cython
from libc.math cimport fabs
from libc.stdlib cimport free

from ..core.memory cimport allocate, reallocate
from ..parse.quantities cimport powers_of_ten


cdef double LEAST_QUICK = 1e-13  # nine digits of it take the last exact power of ten

digit_pairs = [[ord("0") + n // 10, ord("0") + n % 10] for n in range(100)]

# A positive number's first digits, of which the last so many are decimals.
cdef struct Rounded:
    uint64_t digits
    int decimals


cdef class Writer:
    def __dealloc__(self):
        free(self.start)

    cdef int enlarge(self, Py_ssize_t size) except -1 nogil:
        self.start = <char*>reallocate(self.start, 2 * self.room + size + 256)
        self.room = 2 * self.room + size + 256
        return 0

    cdef bytes finish(self):
        return self.start[:self.length] if self.length else b""


@cython.final
cdef class Pieces:
    def __cinit__(self, texts):
        cdef Py_ssize_t i
        cdef bytes text
        self.owners = list(texts)
        self.pieces = <Piece*>allocate(len(self.owners) * sizeof(Piece))
        for i, text in enumerate(self.owners):
            self.pieces[i] = Piece(text, len(text))

    def __dealloc__(self):
        free(self.pieces)


cdef inline bint is_quick(double number, int digits) noexcept nogil:
    return LEAST_QUICK <= number < powers_of_ten[digits] - 1


cdef inline Rounded rounded(double number, int digits) noexcept nogil:
    cdef int decimals = 0
    while number * powers_of_ten[decimals] < powers_of_ten[digits - 1]:
        decimals += 1
    # The sum has no room for a fraction, so it is rounded, and halves go to even.
    cdef double whole = (number * powers_of_ten[decimals] + 2.0 ** 52) - 2.0 ** 52
    return Rounded(<long long>whole, decimals)


cdef inline double value_of(Rounded number) noexcept nogil:
    return <long long>number.digits / powers_of_ten[number.decimals]


cdef bint is_short(double number, int digits) noexcept nogil:
    number = fabs(number)
    return is_quick(number, digits) and value_of(rounded(number, digits)) == number


cdef int add_rounded(Writer writer, Rounded number) except -1 nogil:
    while number.decimals and number.digits % 10 == 0:
        number = Rounded(number.digits // 10, number.decimals - 1)
    if number.decimals == 0:
        return add_whole(writer, number.digits)
    cdef int length = 1
    while number.digits >= powers_of_ten[length]:
        length += 1
    cdef int exponent = length - 1 - number.decimals
    cdef int n_after = length - 1 if exponent < -4 else number.decimals
    add_whole(writer, number.digits // <uint64_t>powers_of_ten[n_after])
    if n_after:
        add(writer, b".")
        add_digits(writer, number.digits, n_after)
    if exponent < -4:
        add(writer, b"e-")
        add_digits(writer, -exponent, 2)
    return 0


cdef int add_number(Writer writer, double number, int digits) except -1 nogil:
    if number == 0:
        return add(writer, b"0")
    if number < 0:
        add(writer, b"-")
    if is_quick(fabs(number), digits):
        return add_rounded(writer, rounded(fabs(number), digits))
    with gil:
        text = b"%.*g" % (digits, fabs(number))  # C's printf would follow the locale
        return add_piece(writer, Piece(text, len(text)))


cdef int add_single(Writer writer, float number) except -1 nogil:
    if 0 <= number < 1e15 and number == <long long>number:
        return add_whole(writer, <long long>number)
    if not 0.001 <= number < 1e5:
        return add_number(writer, number, 9)
    cdef int digits = 6
    while digits < 9 and <float>value_of(rounded(number, digits)) != number:
        digits += 1
    return add_rounded(writer, rounded(number, digits))
