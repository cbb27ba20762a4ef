/// Quads as lanes: a vector holds the pixels of one, two or four quads of a list. For kernels.
#pragma once

#include "pipeline/group.h"
#include "raster/gather.h"
#include "tile/tile.h"

enum {
    RASTER_VECTOR_QUADS = ASSAY_LANES / RASTER_QUAD_PIXELS
};

/// The first quads of a list, each in the four lanes of its pixels.
ASSAY_INLINE vu32 raster_spread(const raster_quad *quads) {
#if defined(ASSAY_KERNEL_AVX512)
    const __m512i four = _mm512_castsi128_si512((__m128i)raster_int4_load(quads));
    return (vu32)_mm512_permutexvar_epi32((__m512i)(vi32_iota() >> 2), four);
#elif defined(ASSAY_KERNEL_AVX2)
    return (vu32)_mm256_blend_epi32(_mm256_set1_epi32((int)quads[0]),
                                    _mm256_set1_epi32((int)quads[1]), 0xf0);
#else
    return vu32_splat(quads[0]);
#endif
}

/// Where the first quads of a list lie in a plane.
typedef struct raster_quad_places {
    uint32_t *words[RASTER_VECTOR_QUADS];
} raster_quad_places;

/// Finds them. Whatever lies past the end of the list names some quad too.
ASSAY_INLINE raster_quad_places raster_find_quads(uint32_t *plane, const raster_quad *quads) {
    raster_quad_places places;
    RASTER_UNROLL
    for (int i = 0; i < RASTER_VECTOR_QUADS; i++) {
        size_t index = quads[i] & RASTER_QUAD_INDEX_MASK;
        __asm__("" : "+r"(index)); // or the compiler works out addresses in a vector, slowly
        places.words[i] = plane + index;
    }
    return places;
}

/// Loads their words.
ASSAY_INLINE vu32 raster_load_quads(const raster_quad_places *places) {
    raster_word_block parts[RASTER_VECTOR_QUADS];
    RASTER_UNROLL
    for (int i = 0; i < RASTER_VECTOR_QUADS; i++)
        parts[i] = (raster_word_block)raster_int4_load(places->words[i]);
    return raster_join_blocks(parts);
}

/// Stores them, last first: a quad past the end of the list puts back what was loaded, and must not
/// undo a real quad at the same place.
ASSAY_INLINE void raster_store_quads(const raster_quad_places *places, vu32 words) {
    uint32_t *const *to = places->words;
#if defined(ASSAY_KERNEL_AVX512)
    raster_int4_store(to[3], (raster_int4)_mm512_extracti32x4_epi32((__m512i)words, 3));
    raster_int4_store(to[2], (raster_int4)_mm512_extracti32x4_epi32((__m512i)words, 2));
    raster_int4_store(to[1], (raster_int4)_mm512_extracti32x4_epi32((__m512i)words, 1));
    raster_int4_store(to[0], (raster_int4)_mm512_castsi512_si128((__m512i)words));
#elif defined(ASSAY_KERNEL_AVX2)
    raster_int4_store(to[1], (raster_int4)_mm256_extracti128_si256((__m256i)words, 1));
    raster_int4_store(to[0], (raster_int4)_mm256_castsi256_si128((__m256i)words));
#else
    raster_int4_store(to[0], (raster_int4)words);
#endif
}

/// Appends to a list the lanes that are covered at all, and returns its new end.
ASSAY_INLINE raster_quad *raster_append_covered(raster_quad *end, vu32 quads) {
    const uint32_t coverage = UINT32_MAX << RASTER_COVERAGE_SHIFT;
#if defined(ASSAY_KERNEL_AVX512)
    const __mmask16 kept = _mm512_test_epi32_mask((__m512i)quads, (__m512i)vu32_splat(coverage));
    vu32_store(end, (vu32)_mm512_maskz_compress_epi32(kept, (__m512i)quads));
    return end + __builtin_popcount(kept);
#elif defined(ASSAY_KERNEL_AVX2)
    // A byte a lane, all ones if it is kept, picks that lane's number out of 0, 1, 2, ...
    const uint32_t kept = vi32_mask_bits((quads & coverage) != 0);
    const uint64_t bytes = _pdep_u64(kept, 0x0101010101010101) * 0xff;
    const __m128i order = _mm_cvtsi64_si128((long long)_pext_u64(0x0706050403020100, bytes));
    vu32_store(end, (vu32)_mm256_permutevar8x32_epi32((__m256i)quads, _mm256_cvtepu8_epi32(order)));
    return end + __builtin_popcount(kept);
#else
    for (int lane = 0; lane < ASSAY_LANES; lane++) {
        *end = quads[lane];
        end += (quads[lane] & coverage) != 0;
    }
    return end;
#endif
}

/// The bit of each lane's pixel in the coverage of sample 0; none in the lanes past `quad_count`.
ASSAY_INLINE vu32 raster_lane_bits(size_t quad_count) {
    enum {
        A = 1 << RASTER_COVERAGE_SHIFT,
        B = A << 1,
        C = A << 2,
        D = A << 3
    };
    static const uint32_t bits[2 * ASSAY_MAX_LANES] = {A, B, C, D, A, B, C, D,
                                                       A, B, C, D, A, B, C, D};
    const size_t present = ASSAY_MIN(quad_count, (size_t)RASTER_VECTOR_QUADS);
    return vu32_load(bits + ASSAY_MAX_LANES - present * RASTER_QUAD_PIXELS);
}

/// The lanes whose pixel has `sample` covered.
ASSAY_INLINE vi32 raster_covered(vu32 spread, vu32 lane_bits, uint32_t sample) {
    return (spread & lane_bits << (RASTER_QUAD_PIXELS * sample)) != 0;
}

/// Takes `sample` out of the coverage of the lanes in `lost`.
ASSAY_INLINE void raster_uncover(raster_quad *quads, uint32_t sample, vi32 lost) {
    const uint32_t bits = vi32_mask_bits(lost);
    const uint32_t shift = RASTER_COVERAGE_SHIFT + RASTER_QUAD_PIXELS * sample;
#if ASSAY_LANES == 16
    const raster_word_block pixels = bits >> (raster_word_block){0, 4, 8, 12} & 15;
    raster_int4_store(quads, raster_int4_load(quads) & ~(raster_int4)(pixels << shift));
#else
    RASTER_UNROLL
    for (int i = 0; i < RASTER_VECTOR_QUADS; i++)
        quads[i] &= ~((bits >> RASTER_QUAD_PIXELS * i & 15) << shift);
#endif
}

/// A place for each lane, in pixels.
typedef struct raster_places {
    vf32 x, y;
} raster_places;

/// What turns the corner of a quad into a place: each lane's pixel, seen from some origin.
typedef struct raster_frame {
    vi32 x, y;
} raster_frame;

/// The frame whose origin is the window's pixel (x, y).
ASSAY_INLINE raster_frame raster_frame_at(const raster_tile *tile, int32_t x, int32_t y) {
    return (raster_frame){(vi32_iota() & 1) + (tile->area.x0 - x),
                          (vi32_iota() >> 1 & 1) + (tile->area.y0 - y)};
}

/// Where the lanes' pixels lie in a frame.
ASSAY_INLINE raster_places raster_locate(vu32 spread, raster_frame frame) {
    const int32_t even = RASTER_TILE_SIZE - 2;
    return (raster_places){vf32_from_int(((vi32)(spread >> 1) & even) + frame.x),
                           vf32_from_int(((vi32)(spread >> RASTER_TILE_BITS) & even) + frame.y)};
}

/// One channel of a raster_planes.
typedef struct raster_plane {
    float c, dx, dy;
} raster_plane;

/// The plane of a channel, among all the groups of a primitive.
ASSAY_INLINE raster_plane raster_plane_of(const raster_planes *groups, uint32_t channel) {
    const raster_planes *planes = &groups[channel / RASTER_GROUP_SIZE];
    const uint32_t i = channel % RASTER_GROUP_SIZE;
    return (raster_plane){planes->c[i], planes->dx[i], planes->dy[i]};
}

/// A plane at places from the primitive's origin.
ASSAY_INLINE vf32 raster_evaluate_plane(raster_plane plane, raster_places places) {
    return (plane.c + plane.dy * places.y) + plane.dx * places.x;
}

/// The same for the plane of a channel.
ASSAY_INLINE vf32 raster_evaluate(const raster_planes *groups, uint32_t channel,
                                  raster_places places) {
    return raster_evaluate_plane(raster_plane_of(groups, channel), places);
}
