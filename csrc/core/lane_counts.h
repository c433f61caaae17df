/* Tests and counts the bits of four words at once, where the processor can. Compilers make slow
   work of both from plain C. They are for dispatched functions, into whose AVX2 clones they fold. */
#ifndef C45PY_LANE_COUNTS_H
#define C45PY_LANE_COUNTS_H

#include "intrinsics.h"

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#include <immintrin.h>
#define has_avx2() (__builtin_cpu_supports("avx2") != 0)

__attribute__((target("avx2"))) static inline int test_avx2(const Lanes *lanes) {
    return !_mm256_testz_si256((__m256i)*lanes, (__m256i)*lanes);
}

__attribute__((target("avx2"))) static inline void count_avx2(const Lanes *lanes, Lanes *counts) {
    __m256i by_nibble = _mm256_setr_epi64x(
        0x0302020102010100, 0x0403030203020201, 0x0302020102010100, 0x0403030203020201);
    __m256i nibble = _mm256_set1_epi8(15), bits = (__m256i)*lanes;
    __m256i low = _mm256_shuffle_epi8(by_nibble, bits & nibble);
    __m256i high = _mm256_shuffle_epi8(by_nibble, _mm256_srli_epi16(bits, 4) & nibble);
    *counts += (Lanes)_mm256_sad_epu8(low + high, _mm256_setzero_si256());
}
#else
#define has_avx2() 0
#define test_avx2(lanes) 0
#define count_avx2(lanes, counts) ((void)0)
#endif

#define has_bits(lanes, avx2) ((avx2) ? test_avx2(lanes) : any_bit(*(lanes)))

/* Adds each word's number of bits to its own count. */
#define add_bit_counts(lanes, counts, avx2) \
    ((avx2) ? count_avx2(lanes, counts) \
            : (void)(*(counts) += (Lanes){count_bits((*(lanes))[0]), count_bits((*(lanes))[1]), \
                                          count_bits((*(lanes))[2]), count_bits((*(lanes))[3])}))
#define clear_lanes(lanes) ((void)(*(lanes) = (Lanes){0}))
#define sum_lanes(lanes) ((lanes)[0] + (lanes)[1] + (lanes)[2] + (lanes)[3])

#endif
