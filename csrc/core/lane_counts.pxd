from libc.stdint cimport uint64_t

from .intrinsics cimport Lanes


cdef extern from "lane_counts.h" nogil:
    bint has_avx2()
    bint has_bits(const Lanes* lanes, bint avx2)
    void add_bit_counts(const Lanes* lanes, Lanes* counts, bint avx2)
    void clear_lanes(Lanes* lanes)
    uint64_t sum_lanes(Lanes lanes)
