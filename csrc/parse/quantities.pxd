from libc.stdint cimport uint8_t

from .forms cimport Span


cdef enum:
    UNIT_ROOM = 32

cdef struct Quantity:
    double value
    char unit[UNIT_ROOM]  # what stood before the number and after it; it ends in a NUL

cdef double powers_of_ten[23]

# Reads a whole number, with any unit, and returns its Form, or 0.
cdef int read_quantity(Span span, uint8_t decimal_mark, Quantity* quantity) noexcept nogil

# As C reads one, in its default locale. The text must end in a NUL.
cdef bint read_c_number(const char* text, double* value) noexcept nogil
