// From tile ids to placed rectangles: lookup, animation, flips and alignment.
#include "map.h"

#include <math.h>
#include <stdlib.h>

const tiled_numbering *assay_tiled_find_tileset(const assay_tiled_map *map, uint32_t global_id) {
    uint32_t low = 0, high = map->tileset_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (map->tilesets[middle].first_id <= (global_id & TILED_ID_BITS))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &map->tilesets[low - 1] : NULL;
}

static int compare_id(const void *id, const void *tile) {
    const uint32_t wanted = *(const uint32_t *)id, found = ((const tiled_tile *)tile)->id;
    return (wanted > found) - (wanted < found);
}

static const tiled_tile *find_tile(const tiled_tileset *tileset, uint32_t id) {
    return tileset->tile_count ? bsearch(&id, tileset->tiles, tileset->tile_count,
                                         sizeof *tileset->tiles, compare_id)
                               : NULL;
}

bool assay_tiled_find_image(const tiled_tileset *tileset, uint32_t id, tiled_image *image) {
    if (id < tileset->sheet_tiles) {
        const uint32_t x =
            tileset->margin + id % tileset->columns * (tileset->tile_width + tileset->spacing);
        const uint32_t y =
            tileset->margin + id / tileset->columns * (tileset->tile_height + tileset->spacing);
        *image = (tiled_image){
            tileset->sheet,
            {(float)x, (float)y, (float)tileset->tile_width, (float)tileset->tile_height}};
        return true;
    }
    const tiled_tile *tile = find_tile(tileset, id);
    *image = tile ? tile->image : (tiled_image){0};
    return image->texture.id != 0;
}

tiled_fault assay_tiled_tile_fault(const tiled_tileset *tileset, uint32_t id) {
    const tiled_tile *tile = find_tile(tileset, id);
    return tile && tileset->fault.status == ASSAY_OK ? tile->fault : tileset->fault;
}

/// The id that a tile shows at `now`.
static uint32_t animate(const tiled_tileset *tileset, uint32_t id, uint64_t now,
                        tiled_period *lasts) {
    const tiled_tile *tile = find_tile(tileset, id);
    const uint64_t length = tile && tile->frame_count ? tile->frames[tile->frame_count - 1].end : 0;
    if (length == 0)
        return id;
    const uint64_t within = now % length;
    uint32_t at = 0;
    for (uint32_t last = tile->frame_count - 1; at < last;) {
        const uint32_t middle = at + (last - at) / 2;
        if (tile->frames[middle].end <= within)
            at = middle + 1;
        else
            last = middle;
    }
    const uint64_t start = now - within + (at ? tile->frames[at - 1].end : 0),
                   end = now - within + tile->frames[at].end;
    lasts->start = start > lasts->start ? start : lasts->start;
    lasts->end = end < lasts->end ? end : lasts->end;
    return tile->frames[at].id;
}

assay_vec2 assay_tiled_scale(const tiled_tileset *tileset, assay_rect frame, assay_vec2 size) {
    const assay_vec2 scale = {size.x / frame.width, size.y / frame.height};
    const float least = scale.x < scale.y ? scale.x : scale.y;
    return tileset->keeps_aspect ? (assay_vec2){least, least} : scale;
}

/// Scales and flips a frame about its centre, which ends at the origin.
static assay_affine centred(assay_rect frame, assay_vec2 scale, bool flips_x, bool flips_y) {
    const float x = flips_x ? -scale.x : scale.x, y = flips_y ? -scale.y : scale.y;
    return (assay_affine){x, 0, 0, y, -x * frame.width / 2, -y * frame.height / 2};
}

/// Places a frame at `size`, turned and flipped as `flags` say, by the bottom left of what it
/// covers.
static assay_affine stand(const assay_tiled_map *map, const tiled_tileset *tileset,
                          assay_rect frame, uint32_t flags, assay_vec2 size, assay_vec2 corner) {
    const assay_vec2 scale = assay_tiled_scale(tileset, frame, size);
    assay_vec2 covered = size;
    bool flips_x = flags & TILED_FLIP_X, flips_y = flags & TILED_FLIP_Y;
    float degrees = 0;
    if (map->is_hexagonal) {
        degrees = (flags & TILED_DIAGONAL ? 60.0f : 0) + (flags & TILED_TURN_120 ? 120.0f : 0);
    } else if (flags & TILED_DIAGONAL) {
        // Swapping the axes is a quarter turn of the tile upside down, and swaps the other flips.
        degrees = 90;
        flips_x = flags & TILED_FLIP_Y;
        flips_y = !(flags & TILED_FLIP_X);
        covered = (assay_vec2){size.y, size.x};
    }
    const assay_vec2 centre = {corner.x + tileset->offset.x * scale.x + covered.x / 2,
                               corner.y + tileset->offset.y * scale.y - covered.y / 2};
    return assay_affine_multiply(assay_affine_compose(centre, degrees, (assay_vec2){1, 1}),
                                 centred(frame, scale, flips_x, flips_y));
}

assay_vec2 assay_tiled_cell_corner(const assay_tiled_map *map, tiled_cell cell) {
    const float column = (float)cell.x / map->cell_size.x, row = (float)cell.y / map->cell_size.y;
    return (assay_vec2){(float)(cell.x + (double)row * map->skew.x),
                        (float)(cell.y + (double)column * map->skew.y)};
}

assay_tile assay_tiled_cell_tile(const assay_tiled_map *map, tiled_cell cell, assay_vec2 origin,
                                 uint64_t now, tiled_period *lasts) {
    const tiled_numbering *numbering = assay_tiled_find_tileset(map, cell.id);
    const tiled_tileset *tileset = numbering->tileset;
    tiled_image image;
    assay_tiled_find_image(
        tileset, animate(tileset, (cell.id & TILED_ID_BITS) - numbering->first_id, now, lasts),
        &image);
    const assay_vec2 size =
        tileset->fits_grid ? map->cell_size : (assay_vec2){image.frame.width, image.frame.height};
    const assay_vec2 corner = assay_tiled_cell_corner(map, cell);
    return (assay_tile){image.texture, image.frame,
                        stand(map, tileset, image.frame, cell.id, size,
                              (assay_vec2){corner.x - origin.x, corner.y - origin.y})};
}

assay_tile assay_tiled_object_tile(const assay_tiled_map *map, const tiled_object *object,
                                   uint64_t now, tiled_period *lasts) {
    const tiled_tileset *tileset = object->tileset;
    tiled_image image;
    assay_tiled_find_image(tileset, animate(tileset, object->id & TILED_ID_BITS, now, lasts),
                           &image);
    const assay_vec2 size = {object->size.x != 0 ? object->size.x : image.frame.width,
                             object->size.y != 0 ? object->size.y : image.frame.height};
    const assay_vec2 alignment =
        tileset->has_alignment ? tileset->alignment : (assay_vec2){map->is_isometric ? 0.5f : 0, 1};
    const assay_vec2 corner = {-size.x * alignment.x, size.y * (1 - alignment.y)};
    const assay_affine placed =
        assay_affine_compose(object->position, object->rotation, (assay_vec2){1, 1});
    return (assay_tile){
        image.texture, image.frame,
        assay_affine_multiply(placed, stand(map, tileset, image.frame, object->id, size, corner))};
}

int32_t assay_tiled_chunk_index(double coordinate, int32_t chunk_size) {
    const double far = 2.0 * ASSAY_TILED_MAX_REACH;
    return (int32_t)floor(fmin(fmax(coordinate, -far), far) / chunk_size);
}
