/// 8-bit blending by any equations. The simple kinds in blend8.h give the same bits.
#include "tile/blend8.h"

static const uint32_t alpha_byte = 0xff000000u;

/// The three colours that a factor can come from.
typedef struct operands {
    vu32 source, target, constant;
} operands;

ASSAY_INLINE vu32 alpha_everywhere(vu32 color) {
    const vu32 alpha = color >> 24, pair = alpha | alpha << 8;
    return pair | pair << 16;
}

ASSAY_INLINE vu32 least_bytes(vu32 a, vu32 b) {
    return vu32_select((vi32)((vu8)a < (vu8)b), a, b);
}

ASSAY_INLINE vu32 find_factor(const operands *from, raster_blend_factor factor) {
    vu32 value = {0};
    switch (factor & ~1u) {
    case RASTER_FACTOR_SOURCE_COLOR: value = from->source; break;
    case RASTER_FACTOR_SOURCE_ALPHA: value = alpha_everywhere(from->source); break;
    case RASTER_FACTOR_TARGET_COLOR: value = from->target; break;
    case RASTER_FACTOR_TARGET_ALPHA: value = alpha_everywhere(from->target); break;
    case RASTER_FACTOR_CONSTANT_COLOR: value = from->constant; break;
    case RASTER_FACTOR_CONSTANT_ALPHA: value = alpha_everywhere(from->constant); break;
    case RASTER_FACTOR_SOURCE_ALPHA_SATURATE:
        return alpha_everywhere(least_bytes(from->source, ~from->target)) | alpha_byte;
    default: break;
    }
    return factor & 1 ? ~value : value;
}

ASSAY_INLINE vu32 solve(const operands *from, raster_blend_equation equation) {
    if (equation.op == RASTER_BLEND_MIN)
        return least_bytes(from->source, from->target);
    if (equation.op == RASTER_BLEND_MAX)
        return ~least_bytes(~from->source, ~from->target);
    const vu32 source =
        raster_scale(from->source, raster_split(find_factor(from, equation.source)));
    const vu32 target =
        raster_scale(from->target, raster_split(find_factor(from, equation.target)));
    if (equation.op == RASTER_BLEND_SUBTRACT)
        return ~raster_add_saturating(~source, target);
    if (equation.op == RASTER_BLEND_REVERSE_SUBTRACT)
        return ~raster_add_saturating(~target, source);
    return raster_add_saturating(source, target);
}

vu32 ASSAY_KERNEL(raster_blend_any)(const raster_draw_state *draw, vu32 source, vu32 target) {
    const operands from = {source, target, vu32_splat(draw->byte_blend.constant)};
    const vu32 color = solve(&from, draw->blend.color);
    if (memcmp(&draw->blend.color, &draw->blend.alpha, sizeof draw->blend.color) == 0)
        return color;
    return (color & ~alpha_byte) | (solve(&from, draw->blend.alpha) & alpha_byte);
}
