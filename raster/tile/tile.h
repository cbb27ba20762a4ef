/// The tile stage: one thread draws all of a tile's primitives, in order, into a cached copy.
///
/// A cached layer has a plane for each sample, and a plane is stored quad by quad, so that the four
/// pixels of a 2x2 quad are one small vector. Everything after coverage works on lists of quads.
#pragma once

#include "batch/bins.h"

enum {
    RASTER_TILE_QUADS = RASTER_TILE_PIXELS / RASTER_QUAD_PIXELS,
    RASTER_QUAD_ROW_WORDS = 2 * RASTER_TILE_SIZE,
    RASTER_BATCH_QUADS = RASTER_LANES / RASTER_QUAD_PIXELS,
    RASTER_LIST_SLACK = 32, ///< Quads past the end of a list that vectors may read and write.
};

/// Quads of one primitive that follow each other in the queue.
typedef struct raster_run {
    const raster_primitive *primitive;
    uint32_t first, count;
} raster_run;

/// Quads of the current draw whose inputs are in the fragment shader's registers.
typedef struct raster_queue {
    _Alignas(64) raster_scalar live[RASTER_LANES];
    raster_quad quads[RASTER_BATCH_QUADS + RASTER_LIST_SLACK];
    raster_run runs[RASTER_BATCH_QUADS];
    uint32_t quad_count, run_count;
} raster_queue;

/// One thread's memory for the tile stage.
typedef struct raster_tile {
    _Alignas(64) uint32_t planes[RASTER_LAYER_COUNT * RASTER_MULTISAMPLE_COUNT][RASTER_TILE_PIXELS];
    raster_quad quads[RASTER_TILE_QUADS + RASTER_LIST_SLACK]; ///< Of the current primitive.
    raster_queue queue;
    raster_scalar *scratch;

    const raster_layout *layout;
    raster_area area;
    uint32_t loaded, dirty; ///< A bit for each layer.
    raster_command *command;
    uint64_t samples_passed;              ///< Of the current command, in this tile.
    uint8_t notes[RASTER_MAX_SAMPLERS];   ///< Likewise.
    uint64_t tallies[RASTER_TALLY_COUNT]; ///< Likewise.
    uint64_t general_fragments, fused_fragments, hidden_fragments;
} raster_tile;

/// One build of the tile stage.
typedef struct raster_tile_kernels {
    void (*draw)(raster_tile *tile, raster_batch *batch, raster_bins *bins, uint32_t number);
} raster_tile_kernels;
ASSAY_DECLARE_KERNELS(const raster_tile_kernels, raster_tile_kernels);

/// A plane of a cached layer.
static inline uint32_t *raster_tile_plane(raster_tile *tile, uint32_t layer, uint32_t sample) {
    return tile->planes[layer * tile->layout->samples + sample];
}

/// The index in a plane of the pixel (x, y) of a tile.
static inline uint32_t raster_pixel_index(int32_t x, int32_t y) {
    return (uint32_t)((y >> 1) * RASTER_QUAD_ROW_WORDS + (x >> 1) * RASTER_QUAD_PIXELS +
                      (y & 1) * 2 + (x & 1));
}

/// The part of a primitive's area that lies in a tile, relative to that.
static inline raster_area raster_area_in_tile(const raster_tile *tile,
                                              const raster_primitive *primitive) {
    const raster_area area = raster_area_intersect(
        (raster_area){primitive->x0, primitive->y0, primitive->x1, primitive->y1}, tile->area);
    return (raster_area){area.x0 - tile->area.x0, area.y0 - tile->area.y0, area.x1 - tile->area.x0,
                         area.y1 - tile->area.y0};
}

/// The window x of a pixel of a quad.
static inline int32_t raster_quad_x(const raster_tile *tile, raster_quad quad, uint32_t pixel) {
    return tile->area.x0 + (int32_t)(quad % RASTER_QUAD_ROW_WORDS / 2 + pixel % 2);
}

/// The window y of a pixel of a quad.
static inline int32_t raster_quad_y(const raster_tile *tile, raster_quad quad, uint32_t pixel) {
    return tile->area.y0 +
           (int32_t)((quad & RASTER_QUAD_INDEX_MASK) / RASTER_QUAD_ROW_WORDS * 2 + pixel / 2);
}

/// The bit of a quad that says whether a sample of a pixel is covered.
static inline uint32_t raster_coverage_bit(uint32_t sample, uint32_t pixel) {
    return 1u << (RASTER_COVERAGE_SHIFT + RASTER_QUAD_PIXELS * sample + pixel);
}

/// Brings in those of `layers` that are cached and not yet loaded.
void raster_tile_load(raster_tile *tile, uint32_t layers);

/// Takes colour layers of one sample for loaded, since all of their pixels are about to be
/// replaced.
void raster_tile_discard(raster_tile *tile, uint32_t layers);

/// Writes back the layers that have changed.
void raster_tile_store(raster_tile *tile);

/// Runs the current command, a clear, over `area`. A layer that it wholly replaces is not loaded.
void raster_tile_clear(raster_tile *tile, raster_area area);

/// Blends and writes distinct quads to a colour layer that is not cached, in plain C. `colors` has
/// the four channels of their pixels, in the quads' order.
void raster_tile_write_reference(const raster_tile *tile, uint32_t layer, const raster_quad *quads,
                                 uint32_t count, const raster_scalar *const colors[4]);

/// Interpolates the queue's centroid inputs again, at the first covered sample of each pixel that
/// is partly covered.
void raster_tile_move_centroids(raster_tile *tile);

/// Raises the probe's mark of each pixel that a quad covers to `mark`.
void raster_tile_mark(const raster_tile *tile, const raster_quad *quads, uint32_t count,
                      uint8_t mark);

/// The probe's spy, aimed at its pixel's lane; NULL if it has none, or the queue lacks that pixel.
raster_spy *raster_tile_aim_spy(const raster_tile *tile);
