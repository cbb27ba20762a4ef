// Tilesets, and the textures of their images.
#include "reader.h"

#include "assay/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// One image file makes one texture for each set of these.
typedef struct image_options {
    assay_color transparent; ///< its alpha says whether there is one
    uint32_t repeats;
} image_options;

static assay_status load_image(const assay_asset_source *source, void **resource) {
    const image_options options =
        source->options ? *(const image_options *)source->options : (image_options){0};
    tiled_image *made = *resource = assay_asset_allocate(source, 1, sizeof *made);
    assay_image image;
    ASSAY_TRY(made ? assay_image_decode(source->bytes, source->size, &image, source->error)
                   : ASSAY_ERROR_MEMORY);
    assay_color *pixels = (assay_color *)image.pixels;
    for (size_t at = 0; options.transparent.a && at < (size_t)image.width * image.height; at++)
        if (memcmp(&pixels[at], &options.transparent, sizeof *pixels) == 0)
            pixels[at] = (assay_color){0};
    const assay_wrap wrap = options.repeats ? ASSAY_WRAP_REPEAT : ASSAY_WRAP_CLAMP;
    const assay_texture_desc desc = {source->path,
                                     image.width,
                                     image.height,
                                     .pixels = pixels,
                                     .filter = ASSAY_FILTER_NEAREST,
                                     .wrap_x = wrap,
                                     .wrap_y = wrap};
    made->frame = (assay_rect){0, 0, (float)image.width, (float)image.height};
    const assay_status status = assay_texture_create(source->resources, &desc, &made->texture);
    assay_image_destroy(&image);
    return status;
}

static void unload_image(const assay_asset_source *source, void *resource) {
    assay_texture_destroy(source->resources, ((const tiled_image *)resource)->texture);
}

const assay_asset_type assay_tiled_image_asset = {.id = "tiled image",
                                                  .options_size = sizeof(image_options),
                                                  .load = load_image,
                                                  .unload = unload_image};

assay_status assay_tiled_read_image(tiled_element owner, bool repeats, tiled_image *image) {
    const tiled_element holder = owner.xml ? assay_tiled_child(owner, "image") : owner;
    const char *key = owner.xml ? "source" : "image";
    image_options options = {.repeats = repeats};
    assay_asset_request request = {"", owner.source->path, assay_tiled_image_asset.id, &options};
    *image = (tiled_image){0};
    ASSAY_TRY(assay_tiled_string(holder, key, &request.path));
    ASSAY_TRY(
        assay_tiled_color(holder, owner.xml ? "trans" : "transparentcolor", &options.transparent));
    if (strncmp(request.path, "data:", strlen("data:")) == 0 ||
        (holder.xml && assay_tiled_exists(assay_tiled_child(holder, "data"))))
        return assay_tiled_fail(holder, NULL, ASSAY_ERROR_UNSUPPORTED,
                                "an image inside the file is not supported: save it beside it");
    if (*request.path == '\0')
        return ASSAY_OK;
    void *loaded;
    ASSAY_TRY(assay_tiled_blame(holder, key,
                                assay_asset_load(owner.source->application, &request, &loaded)));
    *image = *(const tiled_image *)loaded;
    return ASSAY_OK;
}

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
    ASSAY_TRY(assay_tiled_require(element, "id"));
    ASSAY_TRY(assay_tiled_whole(element, "id", TILED_ID_BITS, &tile->id));
    ASSAY_TRY(assay_tiled_read_image(element, false, &tile->image));
    assay_vec2 corner = {0}, size = {tile->image.frame.width, tile->image.frame.height};
    ASSAY_TRY(assay_tiled_pair(element, "x", "y", &corner));
    ASSAY_TRY(assay_tiled_pair(element, "width", "height", &size));
    if (size.x >= 1 && size.y >= 1)
        tile->image.frame = (assay_rect){corner.x, corner.y, size.x, size.y};
    return read_animation(element, tile);
}

static int by_id(const void *left, const void *right) {
    const tiled_tile *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static assay_status read_tiles(tiled_element element, tiled_tileset *tileset) {
    tiled_tile *tiles = assay_asset_allocate(
        element.source, assay_tiled_count(element, "tiles", "tile"), sizeof *tiles);
    if (!tiles)
        return ASSAY_ERROR_MEMORY;
    TILED_FOR_EACH(each, element, "tiles", "tile") {
        tiled_tile *tile = &tiles[tileset->tile_count++];
        ASSAY_TRY(read_tile(each, tile));
        tileset->largest = (assay_vec2){fmaxf(tileset->largest.x, tile->image.frame.width),
                                        fmaxf(tileset->largest.y, tile->image.frame.height)};
    }
    qsort(tiles, tileset->tile_count, sizeof *tiles, by_id);
    tileset->tiles = tiles;

    for (const tiled_tile *tile = tiles; tile < tiles + tileset->tile_count; tile++) {
        tiled_image image;
        if (tile > tiles && tile->id == tile[-1].id)
            return assay_tiled_fail(element, NULL, ASSAY_ERROR_FORMAT, "it describes tile %u twice",
                                    tile->id);
        for (uint32_t at = 0; at < tile->frame_count; at++)
            if (!assay_tiled_find_image(tileset, tile->frames[at].id, &image))
                return assay_tiled_fail(element, NULL, ASSAY_ERROR_FORMAT,
                                        "the animation of tile %u: tile id %u is out of range",
                                        tile->id, tile->frames[at].id);
    }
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
    ASSAY_TRY(assay_tiled_read_image(element, false, &sheet));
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

assay_status assay_tiled_read_numbering(tiled_element element, tiled_numbering *numbering) {
    assay_asset_request request = {NULL, element.source->path, assay_tiled_tileset_asset.id};
    void *tileset;
    ASSAY_TRY(assay_tiled_require(element, "firstgid"));
    ASSAY_TRY(assay_tiled_whole(element, "firstgid", TILED_ID_BITS, &numbering->first_id));
    ASSAY_TRY(assay_tiled_string(element, "source", &request.path));
    ASSAY_TRY(request.path ? assay_tiled_blame(
                                 element, "source",
                                 assay_asset_load(element.source->application, &request, &tileset))
                           : read_tileset(element, &tileset));
    numbering->tileset = tileset;
    return ASSAY_OK;
}
