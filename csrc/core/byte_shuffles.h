/* Tests 32 bytes at once for membership of a 256-bit set, where the processor can. */
#ifndef C45PY_BYTE_SHUFFLES_H
#define C45PY_BYTE_SHUFFLES_H

#include <stdint.h>

/* Each of `places` that equals `from` becomes `to` if its byte is in the set, and otherwise
   `to` + 1. The count is a multiple of 32. */
#ifdef __x86_64__
#include <immintrin.h>
#define has_byte_shuffles() __builtin_cpu_supports("avx2")

__attribute__((target("avx2"), unused)) static void move_by_set(
    uint8_t *places, const uint8_t *bytes, int count, const void *set, int from, int to
) {
    __m256i low = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)set));
    __m256i high = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)set + 1));
    __m256i bits = _mm256_set1_epi64x(0x8040201008040201), nibble = _mm256_set1_epi8(15);
    __m256i origin = _mm256_set1_epi8(from), second = _mm256_set1_epi8(to + 1);
    for (int i = 0; i < count; i += 32) {
        __m256i some = _mm256_loadu_si256((const __m256i *)(bytes + i));
        __m256i old = _mm256_loadu_si256((const __m256i *)(places + i));
        __m256i index = _mm256_and_si256(_mm256_srli_epi16(some, 3), nibble);
        __m256i eight = _mm256_blendv_epi8(
            _mm256_shuffle_epi8(low, index), _mm256_shuffle_epi8(high, index), some);
        __m256i bit = _mm256_shuffle_epi8(bits, _mm256_and_si256(some, nibble));
        __m256i child = _mm256_add_epi8(second, _mm256_cmpeq_epi8(_mm256_and_si256(eight, bit), bit));
        _mm256_storeu_si256(
            (__m256i *)(places + i), _mm256_blendv_epi8(old, child, _mm256_cmpeq_epi8(old, origin)));
    }
}
#else
#define has_byte_shuffles() 0
#define move_by_set(places, bytes, count, set, from, to) ((void)0)
#endif

#endif
