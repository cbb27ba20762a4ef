/// A parallel counting sort of primitives by tile.
#include "batch/bins.h"

/// Fewer items than this are sorted faster than another thread wakes.
enum {
    ITEMS_PER_SLICE = 8192
};

static uint32_t tiles_of(raster_item item) {
    return (uint32_t)(item.x1 - item.x0 + 1) * (uint32_t)(item.y1 - item.y0 + 1);
}

void raster_bins_plan(raster_bins *bins, const raster_batch *batch, uint32_t first_item,
                      uint32_t thread_count) {
    uint32_t end = first_item, entries = 0;
    while (end < batch->item_count && entries <= RASTER_BIN_ENTRIES - RASTER_MAX_TILES)
        entries += tiles_of(batch->items[end++]);
    const uint32_t slices = ASSAY_MIN(thread_count, 1 + (end - first_item) / ITEMS_PER_SLICE);
    bins->batch = batch;
    bins->first_item = first_item;
    bins->end_item = end;
    bins->entry_count = entries;
    bins->slice_count = ASSAY_MIN(slices, (uint32_t)RASTER_MAX_SLICES);
    atomic_store_explicit(&bins->entries_taken, 0, memory_order_relaxed);
}

/// Steps the cursor of each tile of each item, and stores the item there if `entries` is given.
ASSAY_INLINE void distribute(const raster_item *item, const raster_item *end, uint32_t columns,
                             uint32_t *cursors, uint32_t *entries) {
    for (; item < end; item++) {
        const raster_item next = *item;
        for (uint32_t y = next.y0; y <= next.y1; y++) {
            for (uint32_t x = next.x0; x <= next.x1; x++) {
                const uint32_t at = cursors[y * columns + x]++;
                if (entries)
                    entries[at] = next.offset;
            }
        }
    }
}

static const raster_item *slice_start(const raster_bins *bins, uint32_t slice) {
    const uint32_t count = bins->end_item - bins->first_item;
    return bins->batch->items + bins->first_item + count * slice / bins->slice_count;
}

void raster_bins_sort(raster_bins *bins, uint32_t slice) {
    const raster_item *first = slice_start(bins, slice), *end = slice_start(bins, slice + 1);
    const uint32_t columns = bins->batch->layout.columns;
    const uint32_t tile_count = columns * bins->batch->layout.rows;
    // Each cursor ends where the next tile's list starts, hence the shift by one.
    uint32_t *starts = bins->starts[slice], *cursors = starts + 1;

    memset(cursors, 0, tile_count * sizeof *cursors);
    distribute(first, end, columns, cursors, NULL);
    uint32_t total = 0;
    for (uint32_t tile = 0; tile < tile_count; tile++)
        total += cursors[tile];

    uint32_t next = atomic_fetch_add_explicit(&bins->entries_taken, total, memory_order_relaxed);
    starts[0] = next;
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        const uint32_t count = cursors[tile];
        cursors[tile] = next;
        next += count;
    }
    distribute(first, end, columns, cursors, bins->entries);
}
