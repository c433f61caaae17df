cdef inline double theory_bits(double bits) noexcept nogil:
    """Bits that state rules count for less than bits of data, as attributes are redundant."""
    return 0.23 * bits
