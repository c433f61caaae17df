"""The logarithms of entropy.pxd, four at a time, by arithmetic alone."""

from libc.stdint cimport uint64_t

from .intrinsics cimport (
    Doubles,
    HalfWords,
    Lanes,
    Singles,
    as_doubles,
    as_half_words,
    as_lanes,
    as_singles,
    make_doubles,
    split_lanes,
    whole_singles,
)


cdef inline Doubles spread(double number) noexcept nogil:
    return make_doubles(number, number, number, number)


cdef inline Doubles to_doubles(Lanes wholes) noexcept nogil:
    """Rounded as a cast rounds. Each half goes into the digits of a power of two."""
    cdef Doubles high = as_doubles((wholes >> 32) | 0x4530000000000000ULL)
    cdef Doubles low = as_doubles((wholes & 0xFFFFFFFFULL) | 0x4330000000000000ULL)
    return (high - (2.0 ** 84 + 2.0 ** 52)) + low


cdef inline Doubles larger_of(Doubles a, Doubles b) noexcept nogil:
    cdef Lanes takes_b = 0 - (as_lanes(a - b) >> 63)
    return as_doubles((as_lanes(a) & ~takes_b) | (as_lanes(b) & takes_b))


cdef inline Doubles lg_of_each(Doubles x) noexcept nogil:
    """Within a few last bits of lg. Finite at zero."""
    cdef uint64_t root_half = 0x3FE6A09E667F3BCDULL
    cdef Lanes shifted = as_lanes(x) + <uint64_t>(0x3FF0000000000000ULL - root_half)
    cdef Doubles exponent = as_doubles((shifted >> 52) | 0x4330000000000000ULL) - (2.0 ** 52 + 1023)
    cdef Doubles rest = as_doubles((shifted & 0x000FFFFFFFFFFFFFULL) + root_half)
    # The series of 2 artanh(s) / ln 2, for s within 0.172 of zero.
    cdef Doubles s = (rest - 1.0) / (rest + 1.0), u = s * s, v = u * u
    cdef Doubles even = 1.0 + v * (1 / 5.0 + v * (1 / 9.0 + v * (1 / 13.0 + v * (1 / 17.0))))
    cdef Doubles odd = 1 / 3.0 + v * (1 / 7.0 + v * (1 / 11.0 + v * (1 / 15.0)))
    return exponent + s * 2.8853900817779268 * (even + u * odd)


cdef inline Doubles x_lg_x_of_each(Doubles x) noexcept nogil:
    return x * lg_of_each(x)


cdef inline Singles pair_up(Lanes a, Lanes b) noexcept nogil:
    """Each lane's two numbers, which are below 2^31, side by side."""
    return whole_singles(split_lanes(a | (b << 32)))


cdef inline Singles rough_x_lg_x(Singles x) noexcept nogil:
    """With logarithms that are within 3e-6, besides their rounding."""
    cdef int root_half = 0x3F3504F3
    cdef HalfWords shifted = as_half_words(x) - root_half
    cdef Singles r = as_singles((shifted & 0x007FFFFF) + root_half) - <float>1, u = r * r
    cdef Singles low = <float>1.4427135 - <float>0.72113186 * r
    cdef Singles middle = <float>0.47934802 - <float>0.36748999 * r
    cdef Singles high = <float>0.32215478 - <float>0.20659164 * r
    return x * (whole_singles(shifted >> 23) + r * (low + u * (middle + u * high)))


cdef inline Doubles exp2_of_each(Doubles x) noexcept nogil:
    """Within a few last bits, for x from -1022 to 1023."""
    cdef Doubles shifted = x + (1.5 * 2.0 ** 52 + 1023)  # its last bits are the biased exponent
    cdef Doubles r = (x - (shifted - (1.5 * 2.0 ** 52 + 1023))) * 0.6931471805599453, u = r * r
    # Pade's approximation of e^r, for r within 0.35 of zero.
    cdef Doubles even = 665280.0 + u * (75600.0 + u * (840.0 + u))
    cdef Doubles odd = r * (332640.0 + u * (10080.0 + u * 42.0))
    return (even + odd) / (even - odd) * as_doubles(as_lanes(shifted) << 52)
