"""Random numbers from a 64-bit state (SplitMix64), since C5.0's generator has too few seeds."""

from libc.stdint cimport int32_t, uint32_t, uint64_t


cdef inline uint64_t mixed(uint64_t bits) noexcept nogil:
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return bits ^ (bits >> 31)


cdef inline uint64_t draw(uint64_t* state) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    return mixed(state[0])


cdef inline uint32_t draw_below(uint64_t* state, uint32_t limit) noexcept nogil:
    return ((draw(state) >> 32) * limit) >> 32


cdef inline float draw_fraction(uint64_t* state) noexcept nogil:
    return <int32_t>(draw(state) >> 40) * <float>(1.0 / (1 << 24))


cdef inline int32_t draw_next(
    uint64_t* state, int32_t* items, Py_ssize_t place, Py_ssize_t count
) noexcept nogil:
    """One step of a shuffle: moves one of the items from `place` on to that place."""
    cdef Py_ssize_t other = place + draw_below(state, count - place)
    items[place], items[other] = items[other], items[place]
    return items[place]
