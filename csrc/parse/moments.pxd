from libc.stdint cimport int64_t

from .forms cimport Span


cpdef enum DateOrder:  # of a date in figures with the year last
    NO_ORDER
    DAY_FIRST
    MONTH_FIRST

cdef enum:
    SECONDS_PER_DAY = 86400

# Reads a whole date, time or both, and returns its Form, or 0. The seconds count from the start of
# day 0, which is the last of February of year 0; or from midnight, if there is no date.
cdef int read_moment(Span span, DateOrder order, int64_t* seconds) noexcept nogil
