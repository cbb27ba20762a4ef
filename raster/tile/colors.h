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

/// Turns the first `lane_count` texels, as the sampler's format stores them, into what it gives.
void ASSAY_KERNEL(raster_arrange_bytes)(const raster_sampler *sampler, raster_colors *colors,
                                        size_t lane_count);

/// The form of a fused primitive.
static inline const raster_form *raster_form_of(const raster_draw_state *draw,
                                                const raster_primitive *primitive) {
    return &draw->pipeline->fusion.forms[primitive->flags >> RASTER_PRIMITIVE_FORM_SHIFT];
}

/// Whether a coordinate that follows one axis alone steps by so little of a texture of `size` that
/// the level of detail is 0, which it is up to 1.0012 texels, however the steps are rounded.
static inline bool raster_magnifies(float start, float step, int32_t reach, int32_t size) {
    const float largest = __builtin_fabsf(start) + __builtin_fabsf(step) * (float)(reach + 2);
    return (__builtin_fabsf(step) + largest * 0x1p-22f) * (float)size < 1.001f;
}

/// Whether a primitive is a fused rectangle whose u follows x alone, and v y alone, and that reads
/// only the first level of its texture, with the filter for magnifying.
ASSAY_INLINE bool raster_is_upright(const raster_draw_state *draw,
                                    const raster_primitive *primitive) {
    enum {
        U = RASTER_CHANNEL_U,
        V = RASTER_CHANNEL_V
    };
    const raster_planes *planes = primitive->planes;
    if ((primitive->flags & (RASTER_PRIMITIVE_FUSED | RASTER_PRIMITIVE_EDGES)) !=
            RASTER_PRIMITIVE_FUSED ||
        planes->dy[U] != 0 || planes->dx[V] != 0)
        return false;
    if (!raster_form_of(draw, primitive)->textured)
        return true;
    const raster_sampler *sampler = draw->bindings.samplers[primitive->sampler];
    const raster_image *image = sampler->view.images;
    return !sampler->needs_lod ||
           (sampler->state.min_lod == 0 &&
            raster_magnifies(planes->c[U], planes->dx[U], primitive->x1 - primitive->origin_x,
                             image->width) &&
            raster_magnifies(planes->c[V], planes->dy[V], primitive->y1 - primitive->origin_y,
                             image->height));
}

/// The texture coordinates that a fused primitive samples at, along the axis 0 or 1.
ASSAY_INLINE vf32 raster_limit_coordinate(const raster_form *form, const raster_tint *tint,
                                          int axis, vf32 coordinate) {
    if (!form->clamps)
        return coordinate;
    return vf32_min(vf32_splat(tint->limits[1][axis]),
                    vf32_max(vf32_splat(tint->limits[0][axis]), coordinate));
}

/// The texels of an upright rectangle along an axis. A nearest filter is a linear one that has no
/// weight.
ASSAY_INLINE raster_taps raster_upright_taps(const raster_sampler *sampler, int axis,
                                             vf32 coordinate) {
    const raster_image *image = sampler->view.images;
    const raster_axis along = {vi32_splat(axis == 0 ? image->width : image->height),
                               sampler->state.wrap[axis]};
    if (sampler->state.mag_filter == RASTER_FILTER_LINEAR)
        return raster_linear_taps(coordinate, along);
    const vi32 index = raster_nearest_index(coordinate, along);
    return (raster_taps){index, index};
}
