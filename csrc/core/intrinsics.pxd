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
    void populate(void* start, size_t size)
    void trim_heap()
    void limit_heap(int block, int spare)
    int count_bits(uint64_t word)

    ctypedef uint64_t Lanes
    bint any_bit(Lanes lanes)
    Lanes make_lanes(uint64_t a, uint64_t b, uint64_t c, uint64_t d)
    Lanes spread_word(uint64_t word)
    Lanes spread_bytes(uint64_t word)
    uint64_t lane_of_words "lane" (Lanes lanes, int place)
    ctypedef signed char Bytes
    Bytes spread_byte(int byte)
    Bytes equal_bytes(Bytes a, Bytes b)
    ctypedef double Doubles
    Doubles make_doubles(double a, double b, double c, double d)
    Doubles as_doubles(Lanes lanes)
    Lanes as_lanes(Doubles doubles)
    Doubles to_singles(Doubles doubles)
    double lane_of_doubles "lane" (Doubles doubles, int place)
    ctypedef float Quad
    Quad make_quad(float a, float b, float c, float d)
    float lane(Quad quad, int place)
    ctypedef float Singles
    ctypedef int HalfWords
    Singles spread_single(float number)
    Singles as_singles(HalfWords half_words)
    HalfWords as_half_words(Singles singles)
    HalfWords split_lanes "as_half_words" (Lanes lanes)
    Singles whole_singles(HalfWords half_words)
    float lane_of_singles "lane" (Singles singles, int place)
    int lane_of_half_words "lane" (HalfWords half_words, int place)
    HalfWords numbered_half_words()
    HalfWords equal_half_words(HalfWords a, HalfWords b)
    HalfWords larger_half_words(HalfWords a, HalfWords b)
    HalfWords even_half_words(HalfWords a, HalfWords b)
    Singles smaller_singles(Singles a, Singles b)
    unsigned sign_bits(Singles singles)
    void transpose_lanes(Lanes* rows)

    ctypedef void dispatched_void
