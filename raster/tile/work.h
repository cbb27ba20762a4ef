/// Counts the work of the tile stage, so that every path gives the same figures. For kernels.
#pragma once

#include "tile/coverage.h"

/// How much some quads cover.
typedef struct raster_extent {
    uint32_t pixels, samples;
} raster_extent;

/// How many pixels each quad covers, where they have one sample.
ASSAY_INLINE vu32 raster_count_pixels(vu32 quads) {
    const vu32 bits = quads >> RASTER_COVERAGE_SHIFT;
    return bits - (bits >> 1) - (bits >> 2) - (bits >> 3);
}

/// Measures a list of quads. Here a lane is a whole quad.
ASSAY_INLINE raster_extent raster_extent_of(const raster_tile *tile, const raster_quad *quads,
                                            uint32_t count) {
    raster_extent extent = {0};
    if (tile->layout->samples > 1) {
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t bits = quads[i] >> RASTER_COVERAGE_SHIFT, halves = bits | bits >> 8;
            extent.samples += (uint32_t)__builtin_popcount(bits);
            extent.pixels += (uint32_t)__builtin_popcount((halves | halves >> 4) & 15);
        }
        return extent;
    }
    vu32 pixels = {0};
    const size_t whole = count - count % ASSAY_LANES;
    for (size_t i = 0; i < whole; i += ASSAY_LANES)
        pixels += raster_count_pixels(vu32_load(quads + i));
    if (whole < count)
        pixels += raster_count_pixels(vu32_load(quads + whole) &
                                      (vu32)(vi32_iota() < (int32_t)(count - whole)));
    extent.pixels = extent.samples = (uint32_t)raster_sum((vi32)pixels);
    return extent;
}

/// Counts a fused primitive that covers `covered` samples, of which the tests leave `passed`.
ASSAY_INLINE void raster_count_fused(raster_tile *tile, const raster_primitive *primitive,
                                     uint32_t covered, raster_extent passed) {
    tile->fused_fragments += covered;
    tile->tallies[RASTER_TALLY_COVERED] += covered;
    tile->tallies[RASTER_TALLY_PASSED] += passed.samples;
    tile->tallies[RASTER_TALLY_PIXELS] += passed.pixels;
    RASTER_UNROLL
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++)
        tile->tallies[RASTER_TALLY_METERS + meter] +=
            (uint64_t)passed.pixels * raster_fused_work(primitive, meter);
}

/// Makes the live lanes of the queue those that it still covers, after late tests.
static inline void raster_update_live(raster_queue *queue) {
    for (uint32_t i = 0; i < queue->quad_count; i += RASTER_VECTOR_QUADS) {
        const vu32 any_sample = raster_lane_bits(queue->quad_count - i) * RASTER_PIXEL_SAMPLES;
        vi32_store(queue->live + i * RASTER_QUAD_PIXELS,
                   (raster_spread(queue->quads + i) & any_sample) != 0);
    }
}

/// Sums a register over the queue's live lanes. No lane that pads its last group is live.
static inline uint64_t raster_sum_live(const raster_queue *queue, const raster_scalar *lanes) {
    vu32 whole = {0}, high = {0}; // `whole` may wrap, and `high` tells by how much
    const size_t end = (size_t)queue->quad_count * RASTER_QUAD_PIXELS;
    for (size_t group = 0; group < end; group += RASTER_LANE_GROUP) {
        RASTER_UNROLL
        for (size_t i = 0; i < RASTER_LANE_GROUP; i += ASSAY_LANES) {
            const vu32 values = vu32_load(lanes + group + i) & vu32_load(queue->live + group + i);
            whole += values;
            high += values >> 16;
        }
    }
    const uint64_t upper = (uint64_t)raster_sum((vi32)high) << 16;
    return upper + (uint32_t)raster_sum((vi32)(whole - (high << 16)));
}

/// Counts the shading of a queue that has been shaded, and covers just its live lanes.
static inline raster_extent raster_count_shaded(raster_tile *tile) {
    const raster_fragment_ports *ports = &tile->command->draw.pipeline->ports;
    const raster_extent extent = raster_extent_of(tile, tile->queue.quads, tile->queue.quad_count);
    tile->tallies[RASTER_TALLY_PIXELS] += extent.pixels;
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++) {
        if (ports->meters[meter] == RASTER_ABSENT)
            continue;
        const raster_scalar *lanes = tile->scratch + ports->meters[meter];
        tile->tallies[RASTER_TALLY_METERS + meter] += ports->varying_meters >> meter & 1
                                                          ? raster_sum_live(&tile->queue, lanes)
                                                          : (uint64_t)lanes[0].u * extent.pixels;
    }
    return extent;
}

/// Hands the tile's tallies to its current command.
static inline void raster_report_tallies(raster_tile *tile) {
    if (tile->tallies[RASTER_TALLY_COVERED] == 0)
        return;
    for (raster_tally i = 0; i < RASTER_TALLY_COUNT; i++) {
        atomic_fetch_add_explicit(&tile->command->report.tallies[i], tile->tallies[i],
                                  memory_order_relaxed);
        tile->tallies[i] = 0;
    }
}
