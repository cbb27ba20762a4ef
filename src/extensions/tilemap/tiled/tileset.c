// Tilesets. What is wrong with one of their tiles matters only to a layer that shows it.
#include "reader.h"

#include <math.h>
#include <stdlib.h>

static assay_status read_animation(tiled_element element, tiled_tile *tile) {
    const tiled_element list = element.xml ? assay_tiled_child(element, "animation") : element;
    tiled_frame *frames = assay_asset_allocate(
        element.source, assay_tiled_count(list, "animation", "frame"), sizeof *frames);
    if (!frames)
        return ASSAY_ERROR_MEMORY;
    tile->frames = frames;
    uint64_t end = 0;
    TILED_FOR_EACH(each, list, "animation", "frame") {
        uint32_t id = 0, duration = 0;
        ASSAY_TRY(assay_tiled_whole(each, "tileid", TILED_ID_BITS, &id));
        ASSAY_TRY(assay_tiled_whole(each, "duration", INT32_MAX, &duration));
        end += duration;
        frames[tile->frame_count++] = (tiled_frame){id, end};
    }
    return ASSAY_OK;
}

static assay_status read_tile(tiled_element element, tiled_tile *tile) {
    if (element.json.key)
        tile->id = (uint32_t)strtoul(element.json.key, NULL, 10);
    ASSAY_TRY(assay_tiled_whole(element, "id", TILED_ID_BITS, &tile->id));
    ASSAY_TRY(assay_tiled_put_off(
        element.source, assay_tiled_read_image(element, false, &tile->image), &tile->fault));
    assay_vec2 corner = {0}, size = {tile->image.frame.width, tile->image.frame.height};
    ASSAY_TRY(assay_tiled_pair(element, "x", "y", &corner));
    ASSAY_TRY(assay_tiled_pair(element, "width", "height", &size));
    if (size.x >= 1 && size.y >= 1)
        tile->image.frame = (assay_rect){corner.x, corner.y, size.x, size.y};
    return read_animation(element, tile);
}

static int by_id(const void *left, const void *right) {
    const tiled_tile *a = left, *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/// Of several descriptions of one tile, the later adds to the earlier. Returns how many are left.
static uint32_t merge_repeats(tiled_tile *tiles, uint32_t count) {
    uint32_t left = 0;
    for (uint32_t at = 0; at < count; at++) {
        const tiled_tile later = tiles[at];
        if (left == 0 || tiles[left - 1].id != later.id)
            tiles[left++] = later;
        tiled_tile *tile = &tiles[left - 1];
        if (later.image.texture.id || later.fault.message) {
            tile->image = later.image;
            tile->fault = later.fault;
        }
        if (later.frame_count) {
            tile->frames = later.frames;
            tile->frame_count = later.frame_count;
        }
    }
    return left;
}

static assay_status check_animation(tiled_element element, const tiled_tileset *tileset,
                                    const tiled_tile *tile) {
    for (uint32_t at = 0; at < tile->frame_count; at++) {
        const uint32_t id = tile->frames[at].id;
        tiled_image image;
        if (assay_tiled_find_image(tileset, id, &image))
            continue;
        const tiled_fault own = assay_tiled_tile_fault(tileset, id);
        return own.message
                   ? assay_fail(element.source->error, own.status, "%s", own.message)
                   : assay_tiled_fail(element, NULL, ASSAY_ERROR_FORMAT,
                                      "the animation of tile %u: tile id %u is out of range",
                                      tile->id, id);
    }
    return ASSAY_OK;
}

static assay_status read_tiles(tiled_element element, tiled_tileset *tileset) {
    tiled_tile *tiles = assay_asset_allocate(
        element.source, assay_tiled_count(element, "tiles", "tile"), sizeof *tiles);
    if (!tiles)
        return ASSAY_ERROR_MEMORY;
    TILED_FOR_EACH(each, element, "tiles", "tile") {
        tiled_tile *tile = &tiles[tileset->tile_count];
        tile->order = tileset->tile_count++;
        ASSAY_TRY(read_tile(each, tile));
        tileset->largest = (assay_vec2){fmaxf(tileset->largest.x, tile->image.frame.width),
                                        fmaxf(tileset->largest.y, tile->image.frame.height)};
    }
    qsort(tiles, tileset->tile_count, sizeof *tiles, by_id);
    tileset->tiles = tiles;
    tileset->tile_count = merge_repeats(tiles, tileset->tile_count);
    for (tiled_tile *tile = tiles; tile < tiles + tileset->tile_count; tile++)
        ASSAY_TRY(assay_tiled_put_off(element.source, check_animation(element, tileset, tile),
                                      &tile->fault));
    return ASSAY_OK;
}

/// How many tiles fit along a side of the sheet. As in Tiled, the image decides and not the file.
static uint32_t tiles_along(const tiled_tileset *tileset, float side, uint32_t tile_side) {
    const uint32_t room = (uint32_t)side + tileset->spacing;
    return room > tileset->margin ? (room - tileset->margin) / (tile_side + tileset->spacing) : 0;
}

static assay_status read_sheet(tiled_element element, tiled_tileset *tileset) {
    tiled_image sheet;
    ASSAY_TRY(
        assay_tiled_whole(element, "tilewidth", ASSAY_TILED_MAX_TILE_SIDE, &tileset->tile_width));
    ASSAY_TRY(
        assay_tiled_whole(element, "tileheight", ASSAY_TILED_MAX_TILE_SIDE, &tileset->tile_height));
    ASSAY_TRY(assay_tiled_whole(element, "margin", ASSAY_TILED_MAX_TILE_SIDE, &tileset->margin));
    ASSAY_TRY(assay_tiled_whole(element, "spacing", ASSAY_TILED_MAX_TILE_SIDE, &tileset->spacing));
    ASSAY_TRY(assay_tiled_put_off(element.source, assay_tiled_read_image(element, false, &sheet),
                                  &tileset->fault));
    if (!sheet.texture.id)
        return ASSAY_OK;
    if (tileset->tile_width == 0 || tileset->tile_height == 0)
        return assay_tiled_fail(element, NULL, ASSAY_ERROR_FORMAT, "its tiles have no size");
    tileset->sheet = sheet.texture;
    tileset->columns = tiles_along(tileset, sheet.frame.width, tileset->tile_width);
    tileset->sheet_tiles =
        tileset->columns * tiles_along(tileset, sheet.frame.height, tileset->tile_height);
    tileset->largest = (assay_vec2){(float)tileset->tile_width, (float)tileset->tile_height};
    return ASSAY_OK;
}

static assay_status read_tileset(tiled_element element, void **resource) {
    static const char *const alignments[] = {"topleft",     "top",         "topright",   "left",
                                             "center",      "right",       "bottomleft", "bottom",
                                             "bottomright", "unspecified", NULL};
    enum {
        UNSPECIFIED = 9
    };
    tiled_tileset *tileset = *resource = assay_asset_allocate(element.source, 1, sizeof *tileset);
    if (!tileset)
        return ASSAY_ERROR_MEMORY;
    int alignment = UNSPECIFIED, render_size = 0, fill_mode = 0;
    ASSAY_TRY(assay_tiled_choice(element, "objectalignment", alignments, &alignment));
    ASSAY_TRY(assay_tiled_choice(element, "tilerendersize",
                                 (const char *const[]){"tile", "grid", NULL}, &render_size));
    ASSAY_TRY(assay_tiled_choice(element, "fillmode",
                                 (const char *const[]){"stretch", "preserve-aspect-fit", NULL},
                                 &fill_mode));
    ASSAY_TRY(
        assay_tiled_pair(assay_tiled_child(element, "tileoffset"), "x", "y", &tileset->offset));
    const int column = alignment % 3, row = alignment / 3;
    tileset->has_alignment = alignment != UNSPECIFIED;
    tileset->alignment = (assay_vec2){(float)column / 2, (float)row / 2};
    tileset->fits_grid = render_size;
    tileset->keeps_aspect = fill_mode;
    ASSAY_TRY(read_sheet(element, tileset));
    return read_tiles(element, tileset);
}

static assay_status load_tileset(const assay_asset_source *source, void **resource) {
    return assay_tiled_read_file(source, "tileset", read_tileset, resource);
}

const assay_asset_type assay_tiled_tileset_asset = {.id = "tiled tileset", .load = load_tileset};

/// One that cannot be loaded still takes up its ids.
static assay_status load_external(tiled_element element, const char *path, void **tileset) {
    const assay_asset_request request = {path, element.source->path, assay_tiled_tileset_asset.id};
    const assay_status status = assay_tiled_blame(
        element, "source", assay_asset_load(element.source->application, &request, tileset));
    if (status == ASSAY_OK)
        return ASSAY_OK;
    tiled_tileset *absent = *tileset = assay_asset_allocate(element.source, 1, sizeof *absent);
    return absent ? assay_tiled_put_off(element.source, status, &absent->fault)
                  : ASSAY_ERROR_MEMORY;
}

assay_status assay_tiled_read_numbering(tiled_element element, tiled_numbering *numbering) {
    const char *path = NULL;
    void *tileset;
    numbering->first_id = 0;
    ASSAY_TRY(assay_tiled_require(element, "firstgid"));
    ASSAY_TRY(assay_tiled_whole(element, "firstgid", TILED_ID_BITS, &numbering->first_id));
    ASSAY_TRY(assay_tiled_string(element, "source", &path));
    ASSAY_TRY(path ? load_external(element, path, &tileset) : read_tileset(element, &tileset));
    numbering->tileset = tileset;
    return ASSAY_OK;
}

assay_status assay_tiled_resolve(const assay_tiled_map *map, uint32_t global_id,
                                 const tiled_numbering **numbering, tiled_image *image,
                                 assay_error *error) {
    const tiled_numbering *found = *numbering = assay_tiled_find_tileset(map, global_id);
    if (found) {
        const uint32_t id = (global_id & TILED_ID_BITS) - found->first_id;
        const tiled_fault fault = assay_tiled_tile_fault(found->tileset, id);
        if (fault.message)
            return assay_fail(error, fault.status, "%s", fault.message);
        if (assay_tiled_find_image(found->tileset, id, image))
            return ASSAY_OK;
    }
    return assay_fail(error, ASSAY_ERROR_FORMAT, "tile id %u is out of range: no tileset has it",
                      global_id & TILED_ID_BITS);
}
