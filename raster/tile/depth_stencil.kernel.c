/// The stencil and depth tests.
#include "tile/kernel.h"

/// One vector of one sample, on its way through the tests.
typedef struct fragments {
    raster_quad *quads;
    uint32_t sample;
    vi32 covered;
} fragments;

/// Stored depths are not negative, so even as floats they compare as integers do.
ASSAY_INLINE vi32 passes(raster_test test, vi32 incoming, vi32 stored) {
    switch (test) {
    case RASTER_TEST_NEVER: return vi32_splat(0);
    case RASTER_TEST_LESS: return incoming < stored;
    case RASTER_TEST_EQUAL: return incoming == stored;
    case RASTER_TEST_LESS_EQUAL: return incoming <= stored;
    case RASTER_TEST_GREATER: return incoming > stored;
    case RASTER_TEST_NOT_EQUAL: return incoming != stored;
    case RASTER_TEST_GREATER_EQUAL: return incoming >= stored;
    default: return vi32_splat(-1);
    }
}

ASSAY_INLINE vi32 depth_words(float depth_scale, vf32 depth) {
    const vf32 clamped = vf32_clamp(depth, 0.0f, 1.0f);
    if (depth_scale == 0.0f)
        return (vi32)clamped;
    const vf32 scale = vf32_splat(depth_scale);
    return vi32_truncate_in_range(vf32_min(clamped * scale + 0.5f, scale));
}

/// Returns the lanes that pass, and writes the depths of those that are also `allowed`.
ASSAY_INLINE vi32 test_depth(raster_tile *tile, const fragments *at, vf32 depth, vi32 allowed) {
    const raster_depth_state *state = &tile->command->draw.depth;
    const raster_quad_places places =
        raster_find_quads(raster_tile_plane(tile, RASTER_LAYER_DEPTH, at->sample), at->quads);
    const vi32 incoming = depth_words(tile->layout->depth_scale, depth);
    const vi32 stored = (vi32)raster_load_quads(&places);
    const vi32 passed = passes(state->test, incoming, stored) & allowed;
    if (state->write)
        raster_store_quads(&places, (vu32)vi32_select(passed, incoming, stored));
    return passed;
}

ASSAY_INLINE vi32 operate(raster_stencil_op op, vi32 stored, uint8_t reference) {
    switch (op) {
    case RASTER_STENCIL_ZERO: return vi32_splat(0);
    case RASTER_STENCIL_REPLACE: return vi32_splat(reference);
    case RASTER_STENCIL_INCREMENT: return vi32_min(stored + 1, vi32_splat(UINT8_MAX));
    case RASTER_STENCIL_DECREMENT: return vi32_max(stored - 1, vi32_splat(0));
    case RASTER_STENCIL_INVERT: return ~stored;
    case RASTER_STENCIL_INCREMENT_WRAP: return stored + 1;
    case RASTER_STENCIL_DECREMENT_WRAP: return stored - 1;
    default: return stored;
    }
}

/// Marks for the probe the lanes that got as far as the depth test.
static void mark_stencil_passed(const raster_tile *tile, const fragments *at, vi32 passed) {
    raster_quad quads[RASTER_VECTOR_QUADS];
    for (int i = 0; i < RASTER_VECTOR_QUADS; i++)
        quads[i] = (at->quads[i] & RASTER_QUAD_INDEX_MASK) | 15u << RASTER_COVERAGE_SHIFT;
    raster_uncover(quads, 0, ~passed);
    raster_tile_mark(tile, quads, RASTER_VECTOR_QUADS, RASTER_OUTCOME_DEPTH_FAILED);
}

/// Runs both tests, and returns the lanes that pass them.
ASSAY_INLINE vi32 test_stencil(raster_tile *tile, const fragments *at, vf32 depth, bool back) {
    const raster_draw_state *draw = &tile->command->draw;
    const raster_stencil_face face = back ? draw->stencil.back : draw->stencil.front;
    const raster_quad_places places =
        raster_find_quads(raster_tile_plane(tile, RASTER_LAYER_STENCIL, at->sample), at->quads);
    const vi32 stored = (vi32)raster_load_quads(&places);
    const vi32 stencil_passed =
        passes(face.test, vi32_splat(face.reference & face.read_mask), stored & face.read_mask) &
        at->covered;
    if (ASSAY_UNLIKELY(draw->marks))
        mark_stencil_passed(tile, at, stencil_passed);
    const vi32 passed =
        draw->depth.enabled ? test_depth(tile, at, depth, stencil_passed) : stencil_passed;

    vi32 next = operate(face.on_fail, stored, face.reference);
    next = vi32_select(stencil_passed, operate(face.on_depth_fail, stored, face.reference), next);
    next = vi32_select(passed, operate(face.on_pass, stored, face.reference), next);
    raster_store_quads(&places, (vu32)vi32_select(at->covered & face.write_mask, next, stored));
    return passed;
}

ASSAY_INLINE raster_places at_sample(raster_places centres, uint32_t sample) {
    const int32_t *offset = raster_sample_offsets[sample];
    return (raster_places){centres.x + (float)offset[0] / RASTER_SUBPIXELS,
                           centres.y + (float)offset[1] / RASTER_SUBPIXELS};
}

static void test_quads(raster_tile *tile, const raster_primitive *primitive, raster_quad *quads,
                       uint32_t count, const raster_scalar *depths, uint32_t samples,
                       bool stencil) {
    const raster_frame frame = raster_frame_at(tile, primitive->origin_x, primitive->origin_y);
    const bool back = (primitive->flags & RASTER_PRIMITIVE_BACK) != 0;
    for (uint32_t i = 0; i < count; i += RASTER_VECTOR_QUADS) {
        const vu32 spread = raster_spread(quads + i), lane_bits = raster_lane_bits(count - i);
        const raster_places centres = raster_locate(spread, frame);
        for (uint32_t sample = 0; sample < samples; sample++) {
            const fragments at = {quads + i, sample, raster_covered(spread, lane_bits, sample)};
            const raster_places places = samples > 1 ? at_sample(centres, sample) : centres;
            const vf32 depth = depths
                                   ? vf32_load(depths + i * RASTER_QUAD_PIXELS)
                                   : raster_evaluate(primitive->planes, RASTER_CHANNEL_Z, places);
            const vi32 passed = stencil ? test_stencil(tile, &at, depth, back)
                                        : test_depth(tile, &at, depth, at.covered);
            raster_uncover(at.quads, sample, at.covered & ~passed);
        }
    }
}

/// The usual case, with all decisions made before the loop: no stencil, the plane's own depths, and
/// a test that orders them. That is `incoming + bias < stored`, with both inverted if `flip` is.
ASSAY_INLINE void order_depths(raster_tile *tile, const raster_primitive *primitive,
                               raster_quad *quads, uint32_t count, uint32_t samples) {
    const raster_depth_state state = tile->command->draw.depth;
    const int32_t flip =
        state.test == RASTER_TEST_GREATER || state.test == RASTER_TEST_GREATER_EQUAL ? -1 : 0;
    const int32_t bias =
        state.test == RASTER_TEST_LESS || state.test == RASTER_TEST_GREATER ? 0 : -1;
    const float scale = tile->layout->depth_scale;
    const raster_frame frame = raster_frame_at(tile, primitive->origin_x, primitive->origin_y);
    const raster_plane plane = raster_plane_of(primitive->planes, RASTER_CHANNEL_Z);
    uint32_t *first_plane = raster_tile_plane(tile, RASTER_LAYER_DEPTH, 0);
    for (uint32_t i = 0; i < count; i += RASTER_VECTOR_QUADS) {
        const vu32 spread = raster_spread(quads + i), lane_bits = raster_lane_bits(count - i);
        const raster_places centres = raster_locate(spread, frame);
        raster_quad_places places = raster_find_quads(first_plane, quads + i);
        vu32 lost = {0};
        RASTER_UNROLL
        for (uint32_t sample = 0; sample < samples; sample++) {
            const vu32 bits = lane_bits << RASTER_QUAD_PIXELS * sample;
            const vi32 incoming = depth_words(
                scale,
                raster_evaluate_plane(plane, samples > 1 ? at_sample(centres, sample) : centres));
            const vi32 stored = (vi32)raster_load_quads(&places);
            const vi32 passed = (incoming ^ flip) + bias < (stored ^ flip);
            if (state.write)
                raster_store_quads(
                    &places, (vu32)vi32_select(passed & ((spread & bits) != 0), incoming, stored));
            lost |= bits & ~(vu32)passed;
            RASTER_UNROLL
            for (int quad = 0; quad < RASTER_VECTOR_QUADS; quad++)
                places.words[quad] += RASTER_TILE_PIXELS;
        }
        lost |= __builtin_shufflevector(lost, lost, RASTER_IN_BLOCKS(2, 3, 0, 1));
        lost |= __builtin_shufflevector(lost, lost, RASTER_IN_BLOCKS(1, 0, 3, 2));
        const vu32 left = spread & ~lost;
        RASTER_UNROLL
        for (int quad = 0; quad < RASTER_VECTOR_QUADS; quad++)
            quads[i + quad] = left[RASTER_QUAD_PIXELS * quad];
    }
}

static bool orders(raster_test test) {
    return test == RASTER_TEST_LESS || test == RASTER_TEST_LESS_EQUAL ||
           test == RASTER_TEST_GREATER || test == RASTER_TEST_GREATER_EQUAL;
}

void ASSAY_KERNEL(raster_test_quads)(raster_tile *tile, const raster_primitive *primitive,
                                     raster_quad *quads, uint32_t count,
                                     const raster_scalar *depths) {
    const uint32_t samples = tile->layout->samples;
    const bool stencil = tile->command->draw.stencil.enabled;
    if (stencil || depths || !orders(tile->command->draw.depth.test))
        test_quads(tile, primitive, quads, count, depths, samples, stencil);
    else if (samples == 1)
        order_depths(tile, primitive, quads, count, 1);
    else
        order_depths(tile, primitive, quads, count, RASTER_MULTISAMPLE_COUNT);
}
