// The level of detail, a vector of lanes at a time. For the sampling kernels.
#pragma once

#include "raster/gather.h"
#include "texture/channel.h"
#include "texture/lookup.h"

/// Gives every lane of a quad the value of its lane `n`.
#define QUAD_LANE(lanes, n) __builtin_shufflevector(lanes, lanes, RASTER_IN_BLOCKS(n, n, n, n))

/// The squared length of a gradient, in texels of the base level.
ASSAY_INLINE vf32 squared_texels(const raster_texture_view *view, const vf32 gradient[3]) {
    const vf32 x = gradient[0] * (float)view->images->width;
    const vf32 y = gradient[1] * (float)view->images->height;
    vf32 sum = x * x + y * y;
    if (view->shape == RASTER_TEXTURE_3D) {
        const vf32 z = gradient[2] * (float)view->images->layers;
        sum += z * z;
    }
    return vf32_clamp(sum, 1 / FOOTPRINT_LIMIT, FOOTPRINT_LIMIT);
}

/// Of a positive, normal number.
ASSAY_INLINE vf32 log2_of(vf32 value) {
    const vi32 exponent = ((vi32)value >> FLOAT_MANTISSA_BITS) - FLOAT_BIAS;
    const vf32 mantissa = (vf32)((vi32)value - exponent * (1 << FLOAT_MANTISSA_BITS)) - 1;
    return vf32_from_int(exponent) + LOG2_OF_MANTISSA(mantissa);
}

/// In 256ths of a level; 0 where the texture is magnified.
ASSAY_INLINE vi32 quantize_lod(const raster_sampler_state *state, vf32 lod) {
    const vf32 clamped = vf32_clamp(lod, state->min_lod, state->max_lod);
    return vi32_truncate_in_range(clamped * RASTER_SUBTEXELS + 0.5f) &
           (clamped > state->magnify_up_to);
}

/// The levels that a sampler has and can mix.
typedef struct level_limits {
    int32_t last, rounding, kept_bits;
} level_limits;

/// Those of a sampler.
ASSAY_INLINE level_limits limits_of(const raster_sampler *sampler) {
    const raster_mip_filter filter = sampler->state.mip_filter;
    const int32_t last =
        filter == RASTER_MIP_NONE ? 0 : (sampler->view.level_count - 1) * RASTER_SUBTEXELS;
    return filter == RASTER_MIP_NEAREST
               ? (level_limits){last, RASTER_SUBTEXELS / 2 - 1, -RASTER_SUBTEXELS}
               : (level_limits){last, 0, -1};
}

/// Keeps a quantized level of detail to them.
ASSAY_INLINE vi32 limit_lod(level_limits limits, vi32 lod) {
    return (vi32_min(lod, vi32_splat(limits.last)) + limits.rounding) & limits.kept_bits;
}
