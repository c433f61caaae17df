/* Compiler intrinsics that Cython cannot spell. */
#ifndef C45PY_INTRINSICS_H
#define C45PY_INTRINSICS_H

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define add_atomically(place, amount) __atomic_add_fetch(place, amount, __ATOMIC_ACQ_REL)
#define load_atomically(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define store_atomically(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
#define prefetch(address) __builtin_prefetch(address)
#define trailing_zeros(word) __builtin_ctzll(word)
#define leading_zeros(word) __builtin_clzll(word)
#define count_bits(word) __builtin_popcountll(word)

/* Only glibc keeps much of the memory that is freed. */
#ifdef __GLIBC__
#include <malloc.h>
#define trim_heap() ((void)malloc_trim(0))
#define limit_heap(block, spare) \
    ((void)mallopt(M_MMAP_THRESHOLD, block), (void)mallopt(M_TRIM_THRESHOLD, spare))
#else
#define trim_heap() ((void)0)
#define limit_heap(block, spare) ((void)0)
#endif

/* Maps many pages in one call, at about half the cost of a fault for each. Linux 5.14 has it. */
#ifdef __linux__
#include <sys/mman.h>
#define populate(start, size) ((void)madvise(start, size, 23 /* MADV_POPULATE_WRITE */))
#else
#define populate(start, size) ((void)0)
#endif

/* Four words that the bitwise operators treat as one. */
typedef uint64_t Lanes __attribute__((vector_size(32), aligned(1), may_alias));
#define any_bit(lanes) (((lanes)[0] | (lanes)[1] | (lanes)[2] | (lanes)[3]) != 0)

#define make_lanes(a, b, c, d) ((Lanes){a, b, c, d})
#define spread_word(word) make_lanes(word, word, word, word)
#define spread_bytes(word) ((spread_word(word) >> (Lanes){0, 8, 16, 24}) & 255)

/* Sixteen bytes as one. A comparison gives -1 in each byte where it holds. */
typedef int8_t Bytes __attribute__((vector_size(16), aligned(1), may_alias));
#define spread_byte(byte) ((Bytes){0} + (int8_t)(byte))
#define equal_bytes(a, b) ((Bytes)((a) == (b)))

/* Four floats that the arithmetic operators treat as one. */
typedef float Quad __attribute__((vector_size(16), aligned(4), may_alias));
#define make_quad(a, b, c, d) ((Quad){a, b, c, d})
#define lane(quad, place) ((quad)[place])

/* Likewise four doubles. */
typedef double Doubles __attribute__((vector_size(32), aligned(8), may_alias));
#define make_doubles(a, b, c, d) ((Doubles){a, b, c, d})
#define as_doubles(lanes) ((Doubles)(lanes))
#define as_lanes(doubles) ((Lanes)(doubles))
#define to_singles(doubles) __builtin_convertvector(__builtin_convertvector(doubles, Quad), Doubles)

/* Likewise eight floats, or eight signed half words. */
typedef float Singles __attribute__((vector_size(32), aligned(4), may_alias));
typedef int32_t HalfWords __attribute__((vector_size(32), aligned(4), may_alias));
#define spread_single(number) ((Singles){0} + (float)(number))
#define as_singles(vector) ((Singles)(vector))
#define as_half_words(vector) ((HalfWords)(vector))
#define whole_singles(half_words) __builtin_convertvector(half_words, Singles)
#define numbered_half_words() ((HalfWords){0, 1, 2, 3, 4, 5, 6, 7})
#define equal_half_words(a, b) ((HalfWords)((a) == (b)))

/* Of each two lanes, the one that the comparison favours. Compilers see one instruction in it. */
#define each_favoured(Vector, a, comparison, b) ({ \
    Vector first_ = (a), second_ = (b), chosen_; \
    _Pragma("GCC unroll 1") for (int i_ = 0; i_ < 8; i_++) \
        chosen_[i_] = first_[i_] comparison second_[i_] ? first_[i_] : second_[i_]; \
    chosen_; })
#define smaller_singles(a, b) each_favoured(Singles, a, <, b)
#define larger_half_words(a, b) each_favoured(HalfWords, a, >, b)

/* A bit for each of eight floats, set if it is negative. */
#ifdef __SSE2__
#define sign_bits(singles) ({ \
    Singles s_ = (singles); \
    _mm_movemask_ps((__m128){s_[0], s_[1], s_[2], s_[3]}) \
        | _mm_movemask_ps((__m128){s_[4], s_[5], s_[6], s_[7]}) << 4; })
#else
#define sign_bits(singles) ({ \
    HalfWords h_ = as_half_words(singles) >> 31 & ((HalfWords){1, 2, 4, 8, 16, 32, 64, 128}); \
    h_[0] | h_[1] | h_[2] | h_[3] | h_[4] | h_[5] | h_[6] | h_[7]; })
#endif

/* Lanes of two vectors, numbered on from the first into the second. */
#ifdef __clang__
#define shuffled(Vector, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define shuffled(Vector, a, b, ...) __builtin_shuffle(a, b, (Vector){__VA_ARGS__})
#endif
#define even_half_words(a, b) shuffled(HalfWords, a, b, 0, 2, 4, 6, 8, 10, 12, 14)

static inline void transpose_lanes(Lanes *rows) {
    Lanes a = shuffled(Lanes, rows[0], rows[1], 0, 4, 2, 6);
    Lanes b = shuffled(Lanes, rows[0], rows[1], 1, 5, 3, 7);
    Lanes c = shuffled(Lanes, rows[2], rows[3], 0, 4, 2, 6);
    Lanes d = shuffled(Lanes, rows[2], rows[3], 1, 5, 3, 7);
    rows[0] = shuffled(Lanes, a, c, 0, 1, 4, 5), rows[1] = shuffled(Lanes, b, d, 0, 1, 4, 5);
    rows[2] = shuffled(Lanes, a, c, 2, 3, 6, 7), rows[3] = shuffled(Lanes, b, d, 2, 3, 6, 7);
}

/* The return type of a function that is also compiled for AVX2, to be chosen at load time. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define dispatched_void __attribute__((target_clones("arch=x86-64-v3", "default"), flatten)) void
#else
#define dispatched_void void
#endif

/* Eight bytes from any address, the first of them lowest. */
static inline uint64_t load_word(const void *address) {
    uint64_t word;
    memcpy(&word, address, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* A bit for each of 64 bytes, set if it is `separator` or no greater than a carriage return. */
static inline uint64_t find_breaks(const uint8_t *bytes, uint8_t separator) {
    uint64_t breaks = 0;
#ifdef __SSE2__
    for (int i = 0; i < 64; i += 16) {
        __m128i some = _mm_loadu_si128((const __m128i *)(bytes + i));
        __m128i controls = _mm_cmpeq_epi8(_mm_min_epu8(some, _mm_set1_epi8('\r')), some);
        __m128i separators = _mm_cmpeq_epi8(some, _mm_set1_epi8(separator));
        breaks |= (uint64_t)_mm_movemask_epi8(_mm_or_si128(controls, separators)) << i;
    }
#else
    for (int i = 0; i < 64; i++)
        breaks |= (uint64_t)(bytes[i] == separator || bytes[i] <= '\r') << i;
#endif
    return breaks;
}

/* One bit of each of 64 bytes. */
static inline uint64_t pick_bits(const uint8_t *bytes, int bit) {
    uint64_t bits = 0;
#ifdef __SSE2__
    for (int i = 0; i < 64; i += 16) {
        __m128i some = _mm_slli_epi16(_mm_loadu_si128((const __m128i *)(bytes + i)), 7 - bit);
        bits |= (uint64_t)_mm_movemask_epi8(some) << i;
    }
#else
    for (int i = 0; i < 64; i += 8)
        bits |= ((load_word(bytes + i) >> bit & 0x0101010101010101) * 0x0102040810204080 >> 56) << i;
#endif
    return bits;
}

#endif
