/// Bins: the primitives of a batch, listed by tile in the order of submission.
///
/// A run of items is cut into slices, and each slice is sorted by counting, on any thread. A tile
/// then reads its list from each slice in turn.
#pragma once

#include "batch/batch.h"

enum {
    RASTER_BIN_ENTRIES = 1 << 19, ///< Pairs of primitive and tile that are held at once.
    RASTER_MAX_SLICES = 8,
};

/// Added to an entry whose primitive later ones hide, in that tile.
enum {
    RASTER_ENTRY_HIDDEN = 1
};

/// The sorted part of a batch.
typedef struct raster_bins {
    const raster_batch *batch;
    uint32_t first_item, end_item;
    uint32_t entry_count;
    uint32_t slice_count;
    atomic_uint entries_taken;
    /// A slice's entries for tile t lie from `starts[t]` up to `starts[t + 1]`.
    uint32_t starts[RASTER_MAX_SLICES][RASTER_MAX_TILES + 1];
    uint32_t entries[RASTER_BIN_ENTRIES]; ///< Offsets of primitives in the batch's memory.
} raster_bins;

/// The primitive of an entry.
static inline const raster_primitive *raster_primitive_at(const raster_batch *batch,
                                                          uint32_t entry) {
    return (const raster_primitive *)(batch->memory + (entry & ~(uint32_t)RASTER_ENTRY_HIDDEN));
}

/// Takes on as many items from `first_item` as fit, in at most `thread_count` slices.
void raster_bins_plan(raster_bins *bins, const raster_batch *batch, uint32_t first_item,
                      uint32_t thread_count);

/// Sorts one slice of the plan.
void raster_bins_sort(raster_bins *bins, uint32_t slice);
