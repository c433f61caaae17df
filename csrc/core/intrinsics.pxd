from libc.stdint cimport uint64_t, uint8_t


cdef extern from "intrinsics.h" nogil:
    int add_atomically(int* place, int amount)
    int load_atomically(const void* place)
    void store_atomically(void* place, int value)
    void prefetch(const void* address)
    int trailing_zeros(uint64_t word)
    int leading_zeros(uint64_t word)
    uint64_t load_word(const void* address)
    uint64_t find_breaks(const uint8_t* bytes, uint8_t separator)
    uint64_t pick_bits(const uint8_t* bytes, int bit)
    void trim_heap()
    void limit_heap(int block, int spare)
    int count_bits(uint64_t word)

    ctypedef uint64_t Lanes
    bint any_bit(Lanes lanes)
    ctypedef float Quad
    Quad make_quad(float a, float b, float c, float d)
    float lane(Quad quad, int place)
    ctypedef void dispatched_void
