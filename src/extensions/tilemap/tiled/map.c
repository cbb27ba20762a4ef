// The asset type of .tmx and .tmj files: the map's tilesets, its tree of layers, and its preview.
#include "reader.h"

#include <math.h>
#include <string.h>

static const char LAYER_NAMES[] = "layer objectgroup imagelayer group";

/// Counts up to just past the limits, so that a file beyond them is refused before it is read.
static uint32_t count_layers(tiled_element parent, uint32_t depth) {
    uint32_t count = 0;
    TILED_FOR_EACH(each, parent, "layers", LAYER_NAMES) {
        count += depth < ASSAY_TILED_MAX_DEPTH ? 1 + count_layers(each, depth + 1)
                                               : ASSAY_TILED_MAX_LAYERS + 1;
        if (count > ASSAY_TILED_MAX_LAYERS)
            break;
    }
    return count;
}

static assay_status read_kind(tiled_element element, tiled_layer_kind *kind) {
    static const char *const kinds[] = {"tilelayer", "objectgroup", "imagelayer", "group", NULL};
    int found = TILED_TILES;
    for (int at = 0; element.xml && kinds[at]; at++)
        found = strcmp(element.xml->name, kinds[at]) == 0 ? at : found;
    if (!element.xml)
        ASSAY_TRY(assay_tiled_choice(element, "type", kinds, &found));
    *kind = (tiled_layer_kind)found;
    return ASSAY_OK;
}

/// Tiled's blend modes have the names that ours have.
static assay_status read_blend(tiled_element element, assay_blend *blend) {
    const char *names[ASSAY_BLEND_LUMINOSITY + 2] = {0};
    for (assay_blend each = ASSAY_BLEND_NORMAL; each <= ASSAY_BLEND_LUMINOSITY; each++)
        names[each] = assay_blend_name(each);
    int mode = ASSAY_BLEND_NORMAL;
    ASSAY_TRY(assay_tiled_choice(element, "mode", names, &mode));
    if (mode != ASSAY_BLEND_NORMAL)
        *blend = (assay_blend)mode;
    return ASSAY_OK;
}

/// What every layer has, combined with its group's.
static assay_status read_look(tiled_element element, tiled_layer *layer) {
    static const tiled_layer outermost = {.parallax = {1, 1}, .tint = {1, 1, 1, 1}};
    const tiled_layer *group = layer->group ? layer->group : &outermost;
    const char *name = "";
    assay_vec2 offset = {0}, parallax = {1, 1};
    assay_color tint = {255, 255, 255, 255};
    double opacity = 1;
    layer->is_visible = true;
    layer->blend = group->blend;
    ASSAY_TRY(read_blend(element, &layer->blend));
    ASSAY_TRY(assay_tiled_string(element, "name", &name));
    ASSAY_TRY(assay_tiled_flag(element, "visible", &layer->is_visible));
    ASSAY_TRY(assay_tiled_pair(element, "offsetx", "offsety", &offset));
    ASSAY_TRY(assay_tiled_pair(element, "parallaxx", "parallaxy", &parallax));
    ASSAY_TRY(assay_tiled_color(element, "tintcolor", &tint));
    ASSAY_TRY(assay_tiled_number(element, "opacity", 0, 1, &opacity));

    char *kept = assay_asset_allocate(element.source, strlen(name) + 1, 1);
    if (!kept)
        return ASSAY_ERROR_MEMORY;
    layer->name = memcpy(kept, name, strlen(name) + 1);
    layer->offset = (assay_vec2){group->offset.x + offset.x, group->offset.y + offset.y};
    layer->parallax = (assay_vec2){group->parallax.x * parallax.x, group->parallax.y * parallax.y};
    const double channels[] = {tint.r, tint.g, tint.b, tint.a * opacity};
    for (int at = 0; at < 4; at++)
        layer->tint[at] = (float)(group->tint[at] * channels[at] / 255);
    return ASSAY_OK;
}

static assay_status read_image_layer(tiled_element element, tiled_layer *layer) {
    ASSAY_TRY(assay_tiled_flag(element, "repeatx", &layer->repeats_x));
    ASSAY_TRY(assay_tiled_flag(element, "repeaty", &layer->repeats_y));
    return assay_tiled_read_image(element, layer->repeats_x || layer->repeats_y, &layer->image);
}

static assay_status read_layers(tiled_reader *reader, tiled_element parent,
                                const tiled_layer *group) {
    TILED_FOR_EACH(element, parent, "layers", LAYER_NAMES) {
        tiled_layer *layer = &reader->layers[reader->map->layer_count++];
        layer->group = group;
        ASSAY_TRY(read_kind(element, &layer->kind));
        ASSAY_TRY(read_look(element, layer));
        switch (layer->kind) {
        case TILED_TILES: ASSAY_TRY(assay_tiled_read_cells(reader, element, layer)); break;
        case TILED_OBJECTS: ASSAY_TRY(assay_tiled_read_objects(reader, element, layer)); break;
        case TILED_IMAGE: ASSAY_TRY(read_image_layer(element, layer)); break;
        case TILED_GROUP: ASSAY_TRY(read_layers(reader, element, layer)); break;
        }
    }
    return ASSAY_OK;
}

static assay_status read_tilesets(tiled_element root, assay_tiled_map *map) {
    tiled_numbering *tilesets = assay_asset_allocate(
        root.source, assay_tiled_count(root, "tilesets", "tileset"), sizeof *tilesets);
    if (!tilesets)
        return ASSAY_ERROR_MEMORY;
    map->tilesets = tilesets;
    TILED_FOR_EACH(each, root, "tilesets", "tileset") {
        tiled_numbering *numbering = &tilesets[map->tileset_count++];
        ASSAY_TRY(assay_tiled_read_numbering(each, numbering));
        if (numbering > tilesets && numbering->first_id < numbering[-1].first_id)
            return assay_tiled_fail(each, "firstgid", ASSAY_ERROR_FORMAT,
                                    "it is below the previous tileset's");
    }
    return ASSAY_OK;
}

static assay_bounds measure(const tiled_reader *reader) {
    const assay_bounds used =
        assay_bounds_is_empty(reader->used) ? (assay_bounds){0, 0, 1, 1} : reader->used;
    const tiled_area area =
        reader->grid.is_infinite
            ? (tiled_area){(int32_t)used.min_x, (int32_t)used.min_y,
                           (uint32_t)(used.max_x - used.min_x), (uint32_t)(used.max_y - used.min_y)}
            : (tiled_area){0, 0, reader->grid.width, reader->grid.height};
    const assay_bounds grid = assay_tiled_area_bounds(&reader->grid, area);
    assay_bounds all = grid;
    for (const tiled_layer *layer = reader->layers;
         layer < reader->layers + reader->map->layer_count; layer++) {
        const assay_vec2 offset = layer->offset;
        if (layer->kind != TILED_GROUP)
            all = assay_bounds_union(
                all, (assay_bounds){grid.min_x + floorf(offset.x), grid.min_y + floorf(offset.y),
                                    grid.max_x + ceilf(offset.x), grid.max_y + ceilf(offset.y)});
    }
    return all;
}

static assay_status read_map(tiled_element root, void **resource) {
    const uint32_t layer_count = count_layers(root, 0);
    if (layer_count > ASSAY_TILED_MAX_LAYERS)
        return assay_tiled_fail(root, NULL, ASSAY_ERROR_LIMIT,
                                "a map has at most %d layers, in groups up to %d deep",
                                ASSAY_TILED_MAX_LAYERS, ASSAY_TILED_MAX_DEPTH);
    tiled_reader reader = {.used = assay_bounds_empty()};
    assay_tiled_map *map = reader.map = *resource =
        assay_asset_allocate(root.source, 1, sizeof *map);
    reader.layers = assay_asset_allocate(root.source, layer_count, sizeof *reader.layers);
    if (!map || !reader.layers)
        return ASSAY_ERROR_MEMORY;
    ASSAY_TRY(assay_tiled_read_grid(root, &reader.grid));
    map->layers = reader.layers;
    map->cell_size = (assay_vec2){(float)reader.grid.tile_width, (float)reader.grid.tile_height};
    map->is_isometric = reader.grid.orientation == TILED_ISOMETRIC;
    map->is_hexagonal = reader.grid.orientation == TILED_HEXAGONAL;
    ASSAY_TRY(assay_tiled_pair(root, "parallaxoriginx", "parallaxoriginy", &map->parallax_origin));
    ASSAY_TRY(read_tilesets(root, map));
    ASSAY_TRY(read_layers(&reader, root, NULL));
    map->bounds = measure(&reader);
    return ASSAY_OK;
}

static assay_status load(const assay_asset_source *source, void **resource) {
    return assay_tiled_read_file(source, "map", read_map, resource);
}

assay_bounds assay_tiled_map_bounds(const assay_tiled_map *map) {
    return map->bounds;
}

static assay_status preview(const assay_asset_source *source, const void *resource,
                            assay_preview *shown) {
    (void)source;
    const assay_bounds bounds = assay_tiled_map_bounds(resource);
    *shown = (assay_preview){(uint32_t)fminf(bounds.max_x - bounds.min_x, ASSAY_TILED_MAX_REACH),
                             (uint32_t)fminf(bounds.max_y - bounds.min_y, ASSAY_TILED_MAX_REACH),
                             "tilemap",
                             {-bounds.min_x, -bounds.min_y},
                             .turned_off = "layer_parallax"};
    return ASSAY_OK;
}

const assay_asset_type assay_tiled_map_asset = {
    .id = ASSAY_TILED_ASSET,
    .suffixes = (const char *const[]){".tmx", ".tmj", NULL},
    .load = load,
    .preview = preview,
};
