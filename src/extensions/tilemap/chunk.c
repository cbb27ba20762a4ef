// The chunk class and its renderer: an instance for each tile.
#include "assay/tilemap.h"

#include "assay/renderer.h"

#include "tile.vert.h"

#include <stdlib.h>
#include <string.h>

typedef struct instance {
    uint32_t row;
    assay_rect frame;
    assay_affine transform;
} instance;

static assay_bounds chunk_bounds(const assay_drawable *drawable, const assay_resources *resources) {
    (void)resources;
    const assay_tile_chunk *chunk = (const assay_tile_chunk *)drawable;
    assay_bounds bounds = assay_bounds_empty();
    for (uint32_t at = 0; at < chunk->tile_count; at++) {
        const assay_tile *tile = &chunk->tiles[at];
        const assay_bounds frame = {0, 0, tile->frame.width, tile->frame.height};
        bounds = assay_bounds_union(assay_bounds_transform(tile->transform, frame), bounds);
    }
    return bounds;
}

/// The end of the run of tiles that share the texture of the one at `first`.
static uint32_t run_end(const assay_tile_chunk *chunk, uint32_t first) {
    uint32_t end = first + 1;
    while (end < chunk->tile_count &&
           chunk->tiles[end].texture.id == chunk->tiles[first].texture.id)
        end++;
    return end;
}

static assay_revision chunk_revision(const assay_drawable *drawable,
                                     const assay_resources *resources) {
    const assay_tile_chunk *chunk = (const assay_tile_chunk *)drawable;
    assay_revision newest = {0};
    for (uint32_t at = 0; at < chunk->tile_count; at = run_end(chunk, at)) {
        const assay_revision each = assay_texture_revision(resources, chunk->tiles[at].texture);
        newest.layout = each.layout > newest.layout ? each.layout : newest.layout;
        newest.content = each.content > newest.content ? each.content : newest.content;
    }
    return newest;
}

static assay_status retain_tiles(assay_drawable *copy, assay_error *error) {
    assay_tile_chunk *chunk = (assay_tile_chunk *)copy;
    assay_tile *tiles = calloc((size_t)chunk->tile_count + 1, sizeof *tiles);
    if (!tiles)
        return assay_fail_memory(error);
    if (chunk->tile_count > 0)
        memcpy(tiles, chunk->tiles, chunk->tile_count * sizeof *tiles);
    chunk->tiles = tiles;
    return ASSAY_OK;
}

static void release_tiles(assay_drawable *copy) {
    free((void *)((assay_tile_chunk *)copy)->tiles);
}

const assay_drawable_class assay_tile_chunk_class = {
    .name = "tile chunk",
    .size = sizeof(assay_tile_chunk),
    .bounds = chunk_bounds,
    .revision = chunk_revision,
    .retain = retain_tiles,
    .release = release_tiles,
};

static assay_status render(assay_renderer *renderer, assay_draw_list *list,
                           const assay_drawable *drawable, const assay_placement *placement,
                           uint32_t row) {
    (void)renderer, (void)placement;
    const assay_tile_chunk *chunk = (const assay_tile_chunk *)drawable;
    for (uint32_t at = 0; at < chunk->tile_count;) {
        const uint32_t end = run_end(chunk, at);
        const assay_item item = assay_item_for(drawable, chunk->tiles[at].texture);
        instance *next = assay_list_emit(list, &item, end - at);
        if (!next)
            return assay_list_status(list);
        for (; at < end; at++)
            *next++ = (instance){row, chunk->tiles[at].frame, chunk->tiles[at].transform};
    }
    return ASSAY_OK;
}

static const assay_batched_desc base = {
    .vertex_source = tile_vert,
    .attributes = {{1, ASSAY_COMPONENT_FLOAT, 4, offsetof(instance, frame)},
                   {2, ASSAY_COMPONENT_FLOAT, 4, offsetof(instance, transform.a)},
                   {3, ASSAY_COMPONENT_FLOAT, 2, offsetof(instance, transform.tx)}},
};

static const assay_renderer_type chunk_renderer = {
    .name = "tiles",
    .instance_size = sizeof(instance),
    .texture_slots = ASSAY_MAX_TEXTURE_SLOTS,
    .batched = &base,
    .render = render,
    .supports_retained_batches = true,
    .can_record_retained_drawable = assay_record_any_material,
};

static const assay_drawable_class *const classes[] = {&assay_tile_chunk_class};

const assay_renderer_binding assay_tile_chunk_binding = {classes, 1, &chunk_renderer};
