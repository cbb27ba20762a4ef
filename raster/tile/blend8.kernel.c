/// 8-bit blending, and the writes to cached colour layers that all paths share.
#include "tile/colors.h"

static const uint32_t alpha_byte = 0xff000000u;

/// The three colours that a factor can come from.
typedef struct operands {
    vu32 source, target, constant;
} operands;

/// How to blend. The loops below are specialised for constant `kind` and `weighted`.
typedef struct blender {
    raster_blend_kind kind;
    bool weighted;
    raster_split_bytes unweighted; ///< 255 in the channels that the source's alpha does not scale.
    const raster_draw_state *draw;
} blender;

ASSAY_INLINE vu32 add_saturating(vu32 a, vu32 b) {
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

ASSAY_INLINE vu32 weigh(const operands *from, vu32 color, raster_blend_factor factor) {
    return raster_join(raster_scale(raster_split(color), raster_split(find_factor(from, factor))));
}

ASSAY_INLINE vu32 solve(const operands *from, raster_blend_equation equation) {
    if (equation.op == RASTER_BLEND_MIN)
        return least_bytes(from->source, from->target);
    if (equation.op == RASTER_BLEND_MAX)
        return ~least_bytes(~from->source, ~from->target);
    const vu32 source = weigh(from, from->source, equation.source);
    const vu32 target = weigh(from, from->target, equation.target);
    if (equation.op == RASTER_BLEND_SUBTRACT)
        return ~add_saturating(~source, target);
    if (equation.op == RASTER_BLEND_REVERSE_SUBTRACT)
        return ~add_saturating(~target, source);
    return add_saturating(source, target);
}

static vu32 blend_by_equations(const raster_draw_state *draw, vu32 source, vu32 target) {
    const operands from = {source, target, vu32_splat(draw->byte_blend.constant)};
    const vu32 color = solve(&from, draw->blend.color);
    if (memcmp(&draw->blend.color, &draw->blend.alpha, sizeof draw->blend.color) == 0)
        return color;
    return (color & ~alpha_byte) | (solve(&from, draw->blend.alpha) & alpha_byte);
}

/// The simple kinds give the bits of their equations.
ASSAY_INLINE vu32 blend(const blender *how, raster_split_bytes source, vu32 target) {
    if (how->kind == RASTER_BLEND_KIND_OTHER)
        return blend_by_equations(how->draw, raster_join(source), target);
    const vu16 alpha = (vu16)((vu32)source.odd >> 16 | ((vu32)source.odd & 0xffff0000));
    if (how->weighted)
        source = raster_scale(source, (raster_split_bytes){alpha | how->unweighted.even,
                                                           alpha | how->unweighted.odd});
    if (how->kind == RASTER_BLEND_KIND_REPLACE)
        return raster_join(source);
    if (how->kind == RASTER_BLEND_KIND_OVER) {
        const raster_split_bytes rest = {alpha ^ UINT8_MAX, alpha ^ UINT8_MAX};
        target = raster_join(raster_scale(raster_split(target), rest));
    }
    return add_saturating(raster_join(source), target);
}

ASSAY_INLINE blender blender_of(const raster_tile *tile, raster_blend_kind kind, bool weighted) {
    const raster_draw_state *draw = &tile->command->draw;
    return (blender){kind, weighted, raster_split(vu32_splat(~draw->byte_blend.weighted)), draw};
}

/// Calls `loop(blender, tile, ...)`, in a copy that is specialised for the tile's blend.
#define WITH_BLENDER(loop, tile, ...)                                                              \
    do {                                                                                           \
        const raster_byte_blend *plan = &(tile)->command->draw.byte_blend;                         \
        if (plan->kind == RASTER_BLEND_KIND_OVER && !plan->weighted)                               \
            loop(blender_of(tile, RASTER_BLEND_KIND_OVER, false), tile, __VA_ARGS__);              \
        else if (plan->kind == RASTER_BLEND_KIND_OVER)                                             \
            loop(blender_of(tile, RASTER_BLEND_KIND_OVER, true), tile, __VA_ARGS__);               \
        else if (plan->kind == RASTER_BLEND_KIND_SUM)                                              \
            loop(blender_of(tile, RASTER_BLEND_KIND_SUM, plan->weighted), tile, __VA_ARGS__);      \
        else if (plan->kind == RASTER_BLEND_KIND_REPLACE)                                          \
            loop(blender_of(tile, RASTER_BLEND_KIND_REPLACE, plan->weighted), tile, __VA_ARGS__);  \
        else                                                                                       \
            loop(blender_of(tile, RASTER_BLEND_KIND_OTHER, false), tile, __VA_ARGS__);             \
    } while (0)

/// Runs may overlap, so no vector spans two of them.
ASSAY_INLINE void write_runs(blender how, raster_tile *tile, uint32_t layer, uint32_t sample,
                             const raster_quad *quads, const raster_run *run,
                             const raster_run *last, const raster_colors *colors) {
    uint32_t *plane = raster_tile_plane(tile, layer, sample);
    const uint32_t write_mask = how.draw->write_masks[layer];
    for (; run < last; run++) {
        for (size_t i = run->first, end = i + run->count; i < end; i += RASTER_VECTOR_QUADS) {
            const raster_quad_places places = raster_find_quads(plane, quads + i);
            const vi32 covered =
                raster_covered(raster_spread(quads + i), raster_lane_bits(end - i), sample);
            const vu32 target = raster_load_quads(&places);
            const vu32 blended =
                blend(&how, raster_colors_load(colors, i * RASTER_QUAD_PIXELS), target);
            raster_store_quads(&places,
                               vu32_select(covered & (int32_t)write_mask, blended, target));
        }
    }
}

void ASSAY_KERNEL(raster_write_runs)(raster_tile *tile, uint32_t layer, const raster_quad *quads,
                                     const raster_run *runs, uint32_t run_count,
                                     const raster_colors *colors) {
    for (uint32_t sample = 0; sample < tile->layout->samples; sample++)
        WITH_BLENDER(write_runs, tile, layer, sample, quads, runs, runs + run_count, colors);
}

/// Lanes past the side of the tile put back what they found, in the next row or plane.
ASSAY_INLINE void write_strip(blender how, raster_tile *tile, int32_t left, raster_area area,
                              const raster_colors *colors) {
    const int32_t top = area.y0 & ~1;
    const vi32 x = left + raster_strip_columns();
    const vi32 written = (x >= area.x0) & (x < area.x1) & (int32_t)how.draw->write_masks[0];
    const vi32 lower = -(vi32_iota() >> 1 & 1);
    uint32_t *words = tile->planes[0] + raster_pixel_index(left, top);
    vi32 mask = top < area.y0 ? written & lower : written;
    for (int32_t y = top; y < area.y1; y += 2, words += RASTER_QUAD_ROW_WORDS, mask = written) {
        if (y + 1 == area.y1)
            mask &= ~lower;
        const vu32 target = vu32_load(words);
        const raster_split_bytes source =
            raster_colors_load(colors, (size_t)(y - top) * RASTER_STRIP_WIDTH);
        vu32_store(words, vu32_select(mask, blend(&how, source, target), target));
    }
}

void ASSAY_KERNEL(raster_write_strip)(raster_tile *tile, int32_t x, const raster_area *area,
                                      const raster_colors *colors) {
    WITH_BLENDER(write_strip, tile, x, *area, colors);
}
