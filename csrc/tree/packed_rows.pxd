from libc.stdint cimport uint8_t

from ..core.dataset cimport NativeColumn, NativeDataset


# The attributes that may be tested, by position: first the discrete ones of few values, then the
# others by increasing number of values. A node counts some prefix of them in a histogram.
cdef struct Positions:
    int count
    int n_always_counted
    int n_narrow  # these take one byte in `packed`, and the rest of the packed ones two
    int n_packed
    int* attributes
    Py_ssize_t* first_bins  # count + 1 offsets into a histogram
    uint8_t* packed  # codes row by row, so that one case is one or two cache lines
    Py_ssize_t row_size
    Py_ssize_t n_rows
    NativeColumn* by_row  # by attribute number, with the codes in `packed` if they fit


cdef class PackedRows:
    cdef Positions positions
    cdef readonly NativeDataset dataset
    cdef uint8_t[::1] packed


cdef inline Py_ssize_t offset_in_row(const Positions* positions, int position) noexcept nogil:
    if position < positions.n_narrow:
        return position
    return 2 * position - (positions.n_narrow & ~1)
