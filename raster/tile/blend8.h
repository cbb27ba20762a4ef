/// 8-bit blending, and the write to a cached colour layer. The general and fused paths share them.
#pragma once

#include "raster/filter8.h"
#include "tile/kernel.h"

/// A channel as a byte: clamped, scaled and rounded. NaN gives 0.
ASSAY_INLINE vu32 raster_quantize(vf32 value) {
    return (vu32)vi32_truncate_in_range(vf32_clamp(value, 0.0f, 1.0f) * 255.0f + 0.5f);
}

/// Four channels as RGBA8.
ASSAY_INLINE vu32 raster_pack_color(const vf32 color[4]) {
    return raster_quantize(color[0]) | raster_quantize(color[1]) << 8 |
           raster_quantize(color[2]) << 16 | raster_quantize(color[3]) << 24;
}

/// `a * b / 255`, rounded to nearest.
ASSAY_INLINE vu16 raster_multiply_units(vu16 a, vu16 b) {
    const vu16 product = a * b + 128;
#if defined(ASSAY_KERNEL_AVX512)
    return (vu16)_mm512_mulhi_epu16((__m512i)product, _mm512_set1_epi16(257));
#elif defined(ASSAY_KERNEL_AVX2)
    return (vu16)_mm256_mulhi_epu16((__m256i)product, _mm256_set1_epi16(257));
#else
    return (product + (product >> 8)) >> 8;
#endif
}

/// Scales each byte by its factor.
ASSAY_INLINE vu32 raster_scale(vu32 bytes, raster_split_bytes factors) {
    const raster_split_bytes split = raster_split(bytes);
    return raster_join((raster_split_bytes){raster_multiply_units(split.even, factors.even),
                                            raster_multiply_units(split.odd, factors.odd)});
}

/// Adds bytes, stopping at 255.
ASSAY_INLINE vu32 raster_add_saturating(vu32 a, vu32 b) {
#if defined(ASSAY_KERNEL_AVX512)
    return (vu32)_mm512_adds_epu8((__m512i)a, (__m512i)b);
#elif defined(ASSAY_KERNEL_AVX2)
    return (vu32)_mm256_adds_epu8((__m256i)a, (__m256i)b);
#elif defined(ASSAY_KERNEL_NEON)
    return (vu32)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b);
#else
    const vu8 sum = (vu8)a + (vu8)b;
    return (vu32)(sum | (vu8)(sum < (vu8)a));
#endif
}

/// What it takes to write to one layer, kept apart from memory that the writes could alias.
typedef struct raster_writer {
    const raster_draw_state *draw;
    uint32_t *planes;
    uint32_t samples;
    raster_blend_kind kind;
    uint32_t weighted, write_mask;
} raster_writer;

/// The writer of a cached colour layer.
ASSAY_INLINE raster_writer raster_writer_for(raster_tile *tile, uint32_t layer) {
    const raster_draw_state *draw = &tile->command->draw;
    return (raster_writer){draw,
                           raster_tile_plane(tile, layer, 0),
                           tile->layout->samples,
                           draw->byte_blend.kind,
                           draw->byte_blend.weighted,
                           draw->write_masks[layer]};
}

/// Blends `source` over `target`.
ASSAY_INLINE vu32 raster_blend(const raster_writer *writer, vu32 source, vu32 target) {
    if (ASSAY_UNLIKELY(writer->kind == RASTER_BLEND_KIND_OTHER))
        return ASSAY_KERNEL(raster_blend_any)(writer->draw, source, target);
    const vu32 top = source >> 24;
    const vu16 alpha = (vu16)(top | top << 16);
    if (writer->weighted != 0) {
        const raster_split_bytes whole = raster_split(vu32_splat(~writer->weighted));
        source = raster_scale(source, (raster_split_bytes){alpha | whole.even, alpha | whole.odd});
    }
    if (writer->kind == RASTER_BLEND_KIND_REPLACE)
        return source;
    if (writer->kind == RASTER_BLEND_KIND_OVER)
        target = raster_scale(target, (raster_split_bytes){alpha ^ UINT8_MAX, alpha ^ UINT8_MAX});
    return raster_add_saturating(source, target);
}

/// Blends a vector of colours into the covered samples of the first of `count` quads.
ASSAY_INLINE void raster_write_colors(const raster_writer *writer, const raster_quad *quads,
                                      uint32_t count, vu32 colors) {
    const vu32 spread = raster_spread(quads);
    vu32 lane_bits = raster_lane_bits(count);
    uint32_t *plane = writer->planes;
    uint32_t samples_left = writer->samples;
    do {
        const vu32 target = raster_load_quads(plane, quads);
        const vu32 written = (vu32)raster_covered(spread, lane_bits, 0) & writer->write_mask;
        const vu32 blended = raster_blend(writer, colors, target);
        raster_store_quads(plane, quads, vu32_select((vi32)written, blended, target));
        lane_bits <<= RASTER_QUAD_PIXELS;
        plane += RASTER_TILE_PIXELS;
    } while (ASSAY_UNLIKELY(--samples_left > 0));
}
