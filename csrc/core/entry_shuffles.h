/* Deals four entries of a sorted list at a time to two others, where the processor can. */
#ifndef C45PY_ENTRY_SHUFFLES_H
#define C45PY_ENTRY_SHUFFLES_H

#include <stddef.h>
#include <stdint.h>

/* An entry is a key and an index. It goes to targets[0] if bit 0 of moves[index] is set, and to
   targets[1] if bit 1 is, with the other bits as its new index. The count is a multiple of four.
   Each target advances, and needs room for four entries more. If `ahead` is not zero, moves are
   fetched so many entries early. */
#ifdef __x86_64__
#include <immintrin.h>
#define has_entry_shuffles() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt"))

#define PICK(a, b, c, d) {2 * a, 2 * a + 1, 2 * b, 2 * b + 1, 2 * c, 2 * c + 1, 2 * d, 2 * d + 1}
__attribute__((target("avx2,popcnt"), unused)) static void deal_entries(
    const void *entries, ptrdiff_t count, const uint32_t *moves, int ahead, void *targets
) {
    static const int32_t picks[16][8] __attribute__((aligned(32))) = {
        PICK(0, 0, 0, 0), PICK(0, 0, 0, 0), PICK(1, 0, 0, 0), PICK(0, 1, 0, 0),
        PICK(2, 0, 0, 0), PICK(0, 2, 0, 0), PICK(1, 2, 0, 0), PICK(0, 1, 2, 0),
        PICK(3, 0, 0, 0), PICK(0, 3, 0, 0), PICK(1, 3, 0, 0), PICK(0, 1, 3, 0),
        PICK(2, 3, 0, 0), PICK(0, 2, 3, 0), PICK(1, 2, 3, 0), PICK(0, 1, 2, 3),
    };
    uint64_t *to[2];
    __builtin_memcpy(to, targets, sizeof to);
    for (const uint32_t *at = entries, *end = at + 2 * count; at < end; at += 8) {
        for (int i = 1; ahead && i < 8; i += 2)
            __builtin_prefetch(moves + at[2 * ahead + i]);
        __m256i found = _mm256_cvtepu32_epi64(
            _mm_setr_epi32(moves[at[1]], moves[at[3]], moves[at[5]], moves[at[7]])
        );
        __m256i old = _mm256_loadu_si256((const __m256i *)at);
        __m256i moved = _mm256_blend_epi32(old, _mm256_slli_epi64(found, 30), 0xAA);
        for (int side = 0; side < 2; side++) {
            int taken = _mm256_movemask_pd((__m256d)_mm256_slli_epi64(found, 63 - side));
            __m256i pick = _mm256_load_si256((const __m256i *)picks[taken]);
            _mm256_storeu_si256((__m256i *)to[side], _mm256_permutevar8x32_epi32(moved, pick));
            to[side] += __builtin_popcount(taken);
        }
    }
    __builtin_memcpy(targets, to, sizeof to);
}
#undef PICK
#else
#define has_entry_shuffles() 0
#define deal_entries(entries, count, moves, ahead, targets) ((void)0)
#endif

#endif
