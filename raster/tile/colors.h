/// Colours on their way to a cached layer, and the loops that write them. For kernels.
///
/// Each step is a short loop over a few hundred pixels: a processor overlaps the rounds of such a
/// loop far better than those of one that does everything.
#pragma once

#include "raster/filter8.h"
#include "tile/kernel.h"

enum {
    /// A strip is a column of vectors, each of quads side by side.
    RASTER_STRIP_WIDTH = ASSAY_LANES / 2,
    RASTER_MAX_COLORS = RASTER_TILE_SIZE / 2 * ASSAY_MAX_LANES,
};

/// RGBA8 for each lane, split as raster_split does.
typedef struct raster_colors {
    _Alignas(64) uint32_t even[RASTER_MAX_COLORS];
    uint32_t odd[RASTER_MAX_COLORS];
} raster_colors;

/// The vector of colours from `lane` on.
ASSAY_INLINE raster_split_bytes raster_colors_load(const raster_colors *colors, size_t lane) {
    return (raster_split_bytes){vu16_load(colors->even + lane), vu16_load(colors->odd + lane)};
}

/// Sets it.
ASSAY_INLINE void raster_colors_store(raster_colors *colors, size_t lane,
                                      raster_split_bytes bytes) {
    vu16_store(colors->even + lane, bytes.even);
    vu16_store(colors->odd + lane, bytes.odd);
}

/// A channel as a byte: clamped, scaled and rounded. NaN gives 0.
ASSAY_INLINE vu32 raster_quantize(vf32 value) {
    return (vu32)vi32_truncate_in_range(vf32_clamp(value, 0.0f, 1.0f) * 255.0f + 0.5f);
}

/// Four channels as bytes.
ASSAY_INLINE raster_split_bytes raster_quantize_color(vf32 red, vf32 green, vf32 blue, vf32 alpha) {
    return (raster_split_bytes){(vu16)(raster_quantize(red) | raster_quantize(blue) << 16),
                                (vu16)(raster_quantize(green) | raster_quantize(alpha) << 16)};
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
ASSAY_INLINE raster_split_bytes raster_scale(raster_split_bytes bytes, raster_split_bytes factors) {
    return (raster_split_bytes){raster_multiply_units(bytes.even, factors.even),
                                raster_multiply_units(bytes.odd, factors.odd)};
}

/// The x of each lane's pixel in a strip.
ASSAY_INLINE vi32 raster_strip_columns(void) {
    return (vi32_iota() >> 2) * 2 + (vi32_iota() & 1);
}

/// Blends colours into the covered samples of runs of quads, in order. Quad i has lanes 4i on.
void ASSAY_KERNEL(raster_write_runs)(raster_tile *tile, uint32_t layer, const raster_quad *quads,
                                     const raster_run *runs, uint32_t run_count,
                                     const raster_colors *colors);

/// Blends a strip of colours into the part of the first layer, which has one sample, that is in
/// `area`. That is relative to the tile, and the strip starts at the even column `x`.
void ASSAY_KERNEL(raster_write_strip)(raster_tile *tile, int32_t x, const raster_area *area,
                                      const raster_colors *colors);

/// Turns the first `lane_count` texels into the colours of a fused primitive.
void ASSAY_KERNEL(raster_apply_tint)(const raster_form *form, const raster_primitive *primitive,
                                     raster_colors *colors, size_t lane_count);

/// Gives the first `lane_count` lanes the colour of a fused primitive that has no texture.
void ASSAY_KERNEL(raster_fill_solid)(const raster_form *form, const raster_primitive *primitive,
                                     raster_colors *colors, size_t lane_count);

/// The form of a fused primitive of the current command.
static inline const raster_form *raster_form_of(const raster_tile *tile,
                                                const raster_primitive *primitive) {
    const raster_fusion *fusion = &tile->command->draw.pipeline->fusion;
    return &fusion->forms[primitive->flags >> RASTER_PRIMITIVE_FORM_SHIFT];
}

/// The texture coordinates that a fused primitive samples at, along the axis 0 or 1.
ASSAY_INLINE vf32 raster_limit_coordinate(const raster_form *form, const raster_tint *tint,
                                          int axis, vf32 coordinate) {
    if (!form->clamps)
        return coordinate;
    return vf32_min(vf32_splat(tint->limits[1][axis]),
                    vf32_max(vf32_splat(tint->limits[0][axis]), coordinate));
}
