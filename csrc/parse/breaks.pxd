"""Finds where fields may end, many at a time, so that the processor can work on several at once."""

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy, memset

from ..core.intrinsics cimport find_breaks, trailing_zeros


cdef enum:
    WINDOW = 64

cdef struct Breaks:
    const uint8_t* window
    uint64_t bits


cdef inline Breaks breaks_from(
    const uint8_t* at, const uint8_t* end, uint8_t separator
) noexcept nogil:
    cdef uint8_t padded[WINDOW]
    if end - at >= WINDOW:
        return Breaks(at, find_breaks(at, separator))
    memset(padded, 0, WINDOW)
    memcpy(padded, at, end - at)
    return Breaks(at, find_breaks(padded, separator))


cdef inline const uint8_t* next_break(
    Breaks* breaks, const uint8_t* end, uint8_t separator
) noexcept nogil:
    """The next separator or control character, or else `end`."""
    while breaks.bits == 0:
        breaks[0] = breaks_from(breaks.window + WINDOW, end, separator)
    cdef const uint8_t* found = breaks.window + trailing_zeros(breaks.bits)
    breaks.bits &= breaks.bits - 1
    return found
