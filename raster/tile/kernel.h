/// What the kernels of the tile stage call in one another. All work on the tile's current command.
#pragma once

#include "tile/quads.h"

/// Runs the stencil and depth tests on distinct quads of a primitive, and uncovers the samples that
/// fail. `depths` has a lane for each pixel if the shader wrote them, and is otherwise NULL.
void ASSAY_KERNEL(raster_test_quads)(raster_tile *tile, const raster_primitive *primitive,
                                     raster_quad *quads, uint32_t count,
                                     const raster_scalar *depths);

/// The general path: queues the tile's first `count` quads, and shades the queue when it is full.
void ASSAY_KERNEL(raster_enqueue)(raster_tile *tile, const raster_primitive *primitive,
                                  uint32_t count);

/// Shades the queue, which is not empty, and writes its quads in order.
void ASSAY_KERNEL(raster_drain)(raster_tile *tile);

/// Blends the queue's colours, a channel an array, into a colour layer that is not cached. It
/// must be one that `has_kernel`.
void ASSAY_KERNEL(raster_write_in_place)(raster_tile *tile, uint32_t layer,
                                         const raster_scalar *const colors[4]);

/// The fused path: shades and writes the tile's first `count` quads.
void ASSAY_KERNEL(raster_draw_fused)(raster_tile *tile, const raster_primitive *primitive,
                                     uint32_t count);

/// The fused path for an upright rectangle: draws `area`, which is relative to the tile.
void ASSAY_KERNEL(raster_draw_upright)(raster_tile *tile, const raster_primitive *primitive,
                                       const raster_area *area);

/// Marks the entries of tile `number` that need not be drawn. It has no current command yet.
void ASSAY_KERNEL(raster_mark_hidden)(const raster_tile *tile, const raster_batch *batch,
                                      raster_bins *bins, uint32_t number);

/// Adds the covered samples of some quads to the occlusion query.
static inline void raster_count_passed(raster_tile *tile, const raster_quad *quads,
                                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        tile->samples_passed += (uint32_t)__builtin_popcount(quads[i] >> RASTER_COVERAGE_SHIFT);
}
