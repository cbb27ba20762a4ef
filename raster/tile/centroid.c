/// Moves the centroid inputs of partly covered pixels from the centre, which may lie outside the
/// primitive, to a sample within it. Few pixels need this, so it is plain C.
#include "tile/tile.h"

static float evaluate(const raster_primitive *primitive, uint32_t channel, float x, float y) {
    const raster_planes *planes = &primitive->planes[channel / RASTER_GROUP_SIZE];
    const uint32_t i = channel % RASTER_GROUP_SIZE;
    return (planes->c[i] + planes->dy[i] * y) + planes->dx[i] * x;
}

/// Fills one lane of each centroid input, for a place in pixels from the primitive's origin.
static void interpolate_at(const raster_pipeline *pipeline, const raster_primitive *primitive,
                           float x, float y, raster_scalar *lane) {
    for (uint64_t left = pipeline->ports.centroids; left != 0; left &= left - 1) {
        const raster_route route = pipeline->ports.smooth[__builtin_ctzll(left)];
        float value = evaluate(primitive, route.source, x, y);
        if (primitive->flags & RASTER_PRIMITIVE_PERSPECTIVE) {
            const raster_scalar *start =
                raster_primitive_flats(primitive, pipeline) + pipeline->flat_words;
            const float w = 1.0f / evaluate(primitive, RASTER_CHANNEL_INVERSE_W, x, y);
            value = start[route.source].f + value * w;
        }
        lane[route.offset].f = value;
    }
}

static void move_quad(raster_tile *tile, const raster_primitive *primitive, uint32_t index) {
    const raster_quad quad = tile->queue.quads[index];
    for (uint32_t pixel = 0; pixel < RASTER_QUAD_PIXELS; pixel++) {
        const uint32_t samples = quad >> (RASTER_COVERAGE_SHIFT + pixel) & RASTER_PIXEL_SAMPLES;
        if (samples == 0 || samples == RASTER_PIXEL_SAMPLES)
            continue;
        const int32_t *offset = raster_sample_offsets[__builtin_ctz(samples) / RASTER_QUAD_PIXELS];
        const int32_t x = raster_quad_x(tile, quad, pixel) - primitive->origin_x;
        const int32_t y = raster_quad_y(tile, quad, pixel) - primitive->origin_y;
        interpolate_at(tile->command->draw.pipeline, primitive,
                       (float)x + (float)offset[0] / RASTER_SUBPIXELS,
                       (float)y + (float)offset[1] / RASTER_SUBPIXELS,
                       tile->scratch + index * RASTER_QUAD_PIXELS + pixel);
    }
}

void raster_tile_move_centroids(raster_tile *tile) {
    const raster_queue *queue = &tile->queue;
    for (const raster_run *run = queue->runs; run < queue->runs + queue->run_count; run++)
        for (uint32_t i = 0; i < run->count; i++)
            move_quad(tile, run->primitive, run->first + i);
}
