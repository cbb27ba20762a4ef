/// Draws one tile: walks its bins, finds each primitive's quads, and sends them down a path.
#include "tile/colors.h"
#include "tile/work.h"

/// Primitives lie all over the batch's memory, so they are asked for this many in advance.
enum {
    PREFETCH_DISTANCE = 4,
    CACHE_LINE = 64
};

ASSAY_INLINE void drain(raster_tile *tile) {
    if (tile->queue.quad_count > 0)
        ASSAY_KERNEL(raster_drain)(tile);
}

static void end_command(raster_tile *tile) {
    drain(tile);
    raster_report_take_notes(&tile->command->report, tile->notes);
    if (tile->samples_passed > 0)
        atomic_fetch_add(&tile->command->report.samples_passed, tile->samples_passed);
    tile->samples_passed = 0;
    raster_report_tallies(tile);
}

/// Whether a primitive covers all of a tile of one sample.
static bool fills_tile(const raster_tile *tile, const raster_primitive *primitive) {
    const raster_area area = raster_area_in_tile(tile, primitive);
    if (area.x1 - area.x0 < tile->area.x1 - tile->area.x0 ||
        area.y1 - area.y0 < tile->area.y1 - tile->area.y0)
        return false;
    if (!(primitive->flags & RASTER_PRIMITIVE_EDGES))
        return true;
    raster_tile_edge edges[RASTER_EDGE_COUNT];
    for (int e = 0; e < RASTER_EDGE_COUNT; e++)
        edges[e] = raster_edge_in_tile(raster_primitive_edges(primitive)[e], tile, 1);
    return raster_find_overlap(edges, area, 1) == RASTER_OVERLAP_WHOLE;
}

static void begin_command(raster_tile *tile, raster_command *command,
                          const raster_primitive *first) {
    if (tile->command)
        end_command(tile);
    tile->command = command;
    tile->dirty |= command->layers_written;
    if (!(command->layers_read & ~tile->loaded))
        return;
    if (command->draw.overwrites && fills_tile(tile, first))
        raster_tile_discard(tile, command->layers_read);
    else
        raster_tile_load(tile, command->layers_read);
}

/// Removes the samples that fail before the shader runs, and the quads that have none left.
ASSAY_INLINE uint32_t test_early(raster_tile *tile, const raster_primitive *primitive,
                                 uint32_t count) {
    const raster_draw_state *draw = &tile->command->draw;
    raster_quad *quads = tile->quads;
    for (uint32_t i = 0; draw->dropped_coverage && i < count; i++)
        quads[i] &= ~draw->dropped_coverage;
    if (draw->depth.enabled || draw->stencil.enabled) {
        ASSAY_KERNEL(raster_test_quads)(tile, primitive, quads, count, NULL);
        raster_quad *end = quads;
        for (uint32_t i = 0; i < count; i += ASSAY_LANES)
            end = raster_append_covered(end, vu32_load(quads + i) &
                                                 (vu32)(vi32_iota() < (int32_t)(count - i)));
        count = (uint32_t)(end - quads);
    }
    if (draw->counts_samples)
        raster_count_passed(tile, quads, count);
    return count;
}

static raster_coverage cover_samples(raster_tile *tile, const raster_primitive *primitive,
                                     raster_area area) {
    return raster_cover(tile, primitive, area, RASTER_MULTISAMPLE_COUNT);
}

/// `area` is relative to the tile.
ASSAY_INLINE void draw_primitive(raster_tile *tile, const raster_primitive *primitive,
                                 raster_area area, bool is_hidden) {
    const raster_draw_state *draw = &tile->command->draw;
    if (draw->only_blends && raster_is_upright(draw, primitive)) {
        const uint32_t pixels = (uint32_t)((area.x1 - area.x0) * (area.y1 - area.y0));
        raster_count_fused(tile, primitive, pixels, (raster_extent){pixels, pixels});
        drain(tile);
        if (is_hidden)
            tile->hidden_fragments += pixels;
        else
            ASSAY_KERNEL(raster_draw_upright)(tile, primitive, &area);
        return;
    }
    const raster_coverage coverage = tile->layout->samples == 1
                                         ? raster_cover(tile, primitive, area, 1)
                                         : cover_samples(tile, primitive, area);
    if (coverage.quad_count == 0)
        return;
    if (ASSAY_UNLIKELY(draw->only_marks)) {
        raster_tile_mark(tile, tile->quads, coverage.quad_count, draw->only_marks);
        return;
    }
    const uint32_t count =
        draw->tests_early ? test_early(tile, primitive, coverage.quad_count) : coverage.quad_count;
    if (primitive->flags & RASTER_PRIMITIVE_FUSED) {
        const uint32_t covered = coverage.sample_count;
        raster_count_fused(tile, primitive, covered,
                           draw->only_blends ? (raster_extent){covered, covered}
                                             : raster_extent_of(tile, tile->quads, count));
        drain(tile);
        if (is_hidden)
            tile->hidden_fragments += covered;
        else
            ASSAY_KERNEL(raster_draw_fused)(tile, primitive, count);
    } else {
        tile->general_fragments += coverage.sample_count;
        tile->tallies[RASTER_TALLY_COVERED] += coverage.sample_count;
        if (draw->shades)
            ASSAY_KERNEL(raster_enqueue)(tile, primitive, count);
    }
}

static void draw_list(raster_tile *tile, raster_batch *batch, const uint32_t *entry,
                      const uint32_t *end) {
    for (; entry < end; entry++) {
        if (end - entry > PREFETCH_DISTANCE) {
            const uint8_t *later = batch->memory + entry[PREFETCH_DISTANCE];
            RASTER_UNROLL
            for (int line = -1; line < 3; line++)
                __builtin_prefetch(later + line * CACHE_LINE + RASTER_BATCH_ALIGNMENT);
        }
        const raster_primitive *primitive = raster_primitive_at(batch, *entry);
        raster_command *command = &batch->commands[primitive->command];
        if (command != tile->command)
            begin_command(tile, command, primitive);
        if (ASSAY_UNLIKELY(command->is_clear))
            raster_tile_clear(tile,
                              raster_area_intersect((raster_area){primitive->x0, primitive->y0,
                                                                  primitive->x1, primitive->y1},
                                                    tile->area));
        else
            draw_primitive(tile, primitive, raster_area_in_tile(tile, primitive),
                           *entry & RASTER_ENTRY_HIDDEN);
    }
}

static void draw_tile(raster_tile *tile, raster_batch *batch, raster_bins *bins, uint32_t number) {
    const raster_layout *layout = &batch->layout;
    const int32_t x = (int32_t)(number % layout->columns) * RASTER_TILE_SIZE;
    const int32_t y = (int32_t)(number / layout->columns) * RASTER_TILE_SIZE;
    tile->layout = layout;
    tile->area = raster_area_intersect(
        (raster_area){x, y, x + RASTER_TILE_SIZE, y + RASTER_TILE_SIZE}, layout->area);
    tile->loaded = tile->dirty = 0;
    tile->command = NULL;
    if (batch->may_hide)
        ASSAY_KERNEL(raster_mark_hidden)(tile, batch, bins, number);
    for (uint32_t slice = 0; slice < bins->slice_count; slice++) {
        const uint32_t *starts = bins->starts[slice];
        draw_list(tile, batch, bins->entries + starts[number], bins->entries + starts[number + 1]);
    }
    if (tile->command) {
        end_command(tile);
        raster_tile_store(tile);
    }
}

const raster_tile_kernels ASSAY_KERNEL(raster_tile_kernels) = {draw_tile};
