from libc.stdint cimport uint16_t

from .table cimport Table


# The attributes that may be tested, by position: first the discrete ones, then the continuous
# ones by increasing number of values. A node counts some prefix of them in a histogram.
cdef struct Positions:
    int count
    int n_discrete
    int n_packed  # these have a copy in `packed`
    int* attributes
    Py_ssize_t* first_bins  # count + 1 offsets into a histogram
    uint16_t* packed  # codes row by row, so that one case is one or two cache lines


cdef class Layout:
    cdef Positions positions
    cdef readonly Table table
    cdef uint16_t[:, ::1] packed
