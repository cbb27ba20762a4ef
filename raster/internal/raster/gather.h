// Loads from a different address in each lane. For `*.kernel.c` files.
//
// They are made of plain loads, as wide as the data allows: the gather instructions are no faster
// for words, and slower for anything wider.
#pragma once

#include "base/lanes.h"

/// Unrolls the next loop, whose bound is a small constant, at any level of optimisation.
#define RASTER_UNROLL _Pragma("GCC unroll 16")

/// Two words that are neighbours in memory.
typedef struct raster_word_pair {
    vu32 first, second;
} raster_word_pair;

/// Four words, the least that every instruction set has in a register.
typedef uint32_t raster_word_block __attribute__((vector_size(16)));

/// Byte offsets, in memory: reading them back is cheaper than taking a register apart.
typedef union raster_offsets {
    vi32 lanes;
    int32_t at[ASSAY_LANES];
} raster_offsets;

/// Keeps the compiler from seeing through a raster_offsets.
#define RASTER_SPILL(offsets) __asm__("" : "+m"(offsets))

/// The indices of a shuffle that does the same in every block of two vectors: 0 to 3 name the
/// first's words, and RASTER_SECOND plus those the second's.
#define RASTER_SECOND ASSAY_LANES
#define RASTER_IN_BLOCK(n, a, b, c, d) (n) + (a), (n) + (b), (n) + (c), (n) + (d)
#if ASSAY_LANES == 16
#define RASTER_IN_BLOCKS(...)                                                                      \
    RASTER_IN_BLOCK(0, __VA_ARGS__), RASTER_IN_BLOCK(4, __VA_ARGS__),                              \
        RASTER_IN_BLOCK(8, __VA_ARGS__), RASTER_IN_BLOCK(12, __VA_ARGS__)
#elif ASSAY_LANES == 8
#define RASTER_IN_BLOCKS(...) RASTER_IN_BLOCK(0, __VA_ARGS__), RASTER_IN_BLOCK(4, __VA_ARGS__)
#else
#define RASTER_IN_BLOCKS(...) RASTER_IN_BLOCK(0, __VA_ARGS__)
#endif

/// One vector from `ASSAY_LANES / 4` blocks.
ASSAY_INLINE vu32 raster_join_blocks(const raster_word_block *blocks) {
#if defined(ASSAY_KERNEL_AVX512)
    __m512i all = _mm512_castsi128_si512((__m128i)blocks[0]);
    all = _mm512_inserti32x4(all, (__m128i)blocks[1], 1);
    all = _mm512_inserti32x4(all, (__m128i)blocks[2], 2);
    return (vu32)_mm512_inserti32x4(all, (__m128i)blocks[3], 3);
#elif defined(ASSAY_KERNEL_AVX2)
    return (vu32)_mm256_set_m128i((__m128i)blocks[1], (__m128i)blocks[0]);
#else
    return blocks[0];
#endif
}

/// The `size` bytes, 4 to 16, at each of the addresses that fill one block: `at[0]` onward.
ASSAY_INLINE raster_word_block raster_load_block(const uint8_t *const *at, size_t size) {
    typedef uint64_t two_pairs __attribute__((vector_size(16)));
    typedef uint32_t any_word __attribute__((aligned(1), may_alias));
    typedef uint64_t any_pair __attribute__((aligned(1), may_alias));
    typedef raster_word_block any_block __attribute__((aligned(1), may_alias));
    if (size == sizeof(any_block))
        return *(const any_block *)at[0];
    if (size == sizeof(any_pair))
        return (raster_word_block)(two_pairs){*(const any_pair *)at[0], *(const any_pair *)at[1]};
    return (raster_word_block){*(const any_word *)at[0], *(const any_word *)at[1],
                               *(const any_word *)at[2], *(const any_word *)at[3]};
}

/// The same at byte offsets, for every block of a vector; each starts four offsets after the last.
ASSAY_INLINE vu32 raster_load_blocks(const void *base, const int32_t *offsets, size_t size) {
    raster_word_block blocks[ASSAY_LANES / 4];
    RASTER_UNROLL
    for (size_t block = 0; block < ASSAY_LANES / 4; block++) {
        const uint8_t *at[4] = {0};
        RASTER_UNROLL
        for (size_t i = 0; i < sizeof *blocks / size; i++)
            at[i] = (const uint8_t *)base + offsets[4 * block + i];
        blocks[block] = raster_load_block(at, size);
    }
    return raster_join_blocks(blocks);
}

/// Splits two vectors into their even and their odd words, block by block.
ASSAY_INLINE raster_word_pair raster_unzip(vu32 a, vu32 b) {
    return (raster_word_pair){
        (vu32)__builtin_shufflevector((vf32)a, (vf32)b,
                                      RASTER_IN_BLOCKS(0, 2, RASTER_SECOND, RASTER_SECOND + 2)),
        (vu32)__builtin_shufflevector(
            (vf32)a, (vf32)b, RASTER_IN_BLOCKS(1, 3, RASTER_SECOND + 1, RASTER_SECOND + 3))};
}

/// The 32 bits at each byte offset.
ASSAY_INLINE vu32 raster_gather(const void *base, vi32 offsets) {
    raster_offsets spilled = {offsets};
    RASTER_SPILL(spilled);
    return raster_load_blocks(base, spilled.at, 4);
}

/// The 64 bits at every other pair of byte offsets: `at[0]`, `at[1]`, `at[4]`, `at[5]`, ...
ASSAY_INLINE vu32 raster_load_alternate_pairs(const uint8_t *base, const int32_t *at) {
#if defined(ASSAY_KERNEL_AVX512)
    // A masked broadcast loads and merges in one instruction, and needs no shuffle unit.
    __m512i all = _mm512_broadcastq_epi64(_mm_loadu_si64(base + at[0]));
    RASTER_UNROLL
    for (int i = 1; i < 8; i++) {
        long long pair;
        memcpy(&pair, base + at[i / 2 * 4 + i % 2], sizeof pair);
        all = _mm512_mask_set1_epi64(all, (__mmask8)(1 << i), pair);
    }
    return (vu32)all;
#else
    return raster_load_blocks(base, at, 8);
#endif
}

/// The 64 bits at each of a vector of byte offsets that lie in memory.
ASSAY_INLINE raster_word_pair raster_load_pairs(const void *base, const int32_t *at) {
    return raster_unzip(raster_load_alternate_pairs(base, at),
                        raster_load_alternate_pairs(base, at + 2));
}

/// The 64 bits at each byte offset: half the loads of two gathers.
ASSAY_INLINE raster_word_pair raster_gather_pairs(const void *base, vi32 offsets) {
    raster_offsets spilled = {offsets};
    RASTER_SPILL(spilled);
    return raster_load_pairs(base, spilled.at);
}

/// Turns vectors that hold the four words of lanes 0 to 3 of each block into one vector a word.
ASSAY_INLINE void raster_transpose(const vu32 lanes[4], vu32 words[4]) {
    const raster_word_pair low = raster_unzip(lanes[0], lanes[1]);
    const raster_word_pair high = raster_unzip(lanes[2], lanes[3]);
    const raster_word_pair even = raster_unzip(low.first, high.first);
    const raster_word_pair odd = raster_unzip(low.second, high.second);
    words[0] = even.first;
    words[1] = odd.first;
    words[2] = even.second;
    words[3] = odd.second;
}

/// The 128 bits at each byte offset, one vector a word.
ASSAY_INLINE void raster_gather_blocks(const void *base, vi32 offsets, vu32 words[4]) {
    raster_offsets spilled = {offsets};
    RASTER_SPILL(spilled);
    vu32 lanes[4];
    RASTER_UNROLL
    for (int i = 0; i < 4; i++)
        lanes[i] = raster_load_blocks(base, spilled.at + i, sizeof(raster_word_block));
    raster_transpose(lanes, words);
}

/// Word `index` of each lane, from two vectors side by side. Indices are below `2 * ASSAY_LANES`.
ASSAY_INLINE vu32 raster_pick_words(vu32 first, vu32 second, vi32 index) {
#if defined(ASSAY_KERNEL_AVX512)
    return (vu32)_mm512_permutex2var_epi32((__m512i)first, (__m512i)index, (__m512i)second);
#elif defined(ASSAY_KERNEL_AVX2)
    return (vu32)_mm256_blendv_ps(_mm256_permutevar8x32_ps((__m256)first, (__m256i)index),
                                  _mm256_permutevar8x32_ps((__m256)second, (__m256i)index),
                                  (__m256)((vu32)index << 28));
#elif defined(ASSAY_KERNEL_NEON)
    const uint8x16x2_t both = {{(uint8x16_t)first, (uint8x16_t)second}};
    return (vu32)vqtbl2q_u8(both, (uint8x16_t)(index * 0x04040404 + 0x03020100));
#else
    const vu32 both[2] = {first, second};
    return raster_gather(both, index * 4);
#endif
}
