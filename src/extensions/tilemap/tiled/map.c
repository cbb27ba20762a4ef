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
    *blend = (assay_blend)mode;
    return ASSAY_OK;
}

/// What every layer has, combined with its group's. A group's blend mode does not pass on.
static assay_status read_look(tiled_element element, tiled_layer *layer) {
    static const tiled_layer outermost = {.parallax = {1, 1}, .tint = {1, 1, 1, 1}, .opacity = 1};
    const tiled_layer *group = layer->group ? layer->group : &outermost;
    const char *name = "";
    assay_vec2 offset = {0}, parallax = {1, 1};
    assay_color tint = {255, 255, 255, 255};
    double opacity = 1;
    layer->is_visible = true;
    ASSAY_TRY(read_blend(element, &layer->blend));
    ASSAY_TRY(assay_tiled_string(element, "name", &name));
    ASSAY_TRY(assay_tiled_flag(element, "visible", &layer->is_visible));
    // Before Tiled 0.15, an image layer's x and y were its offset.
    if (layer->kind == TILED_IMAGE && element.xml && !assay_tiled_has(element, "offsetx"))
        ASSAY_TRY(assay_tiled_pair(element, "x", "y", &offset));
    ASSAY_TRY(assay_tiled_pair(element, "offsetx", "offsety", &offset));
    ASSAY_TRY(assay_tiled_pair(element, "parallaxx", "parallaxy", &parallax));
    ASSAY_TRY(assay_tiled_color(element, "tintcolor", &tint));
    ASSAY_TRY(assay_tiled_number(element, "opacity", 0, 1, &opacity));

    layer->name = assay_tiled_keep(element.source, name, strlen(name));
    if (!layer->name)
        return ASSAY_ERROR_MEMORY;
    layer->opacity = (float)(group->opacity * opacity);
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

static assay_status read_content(tiled_reader *reader, tiled_element element, tiled_layer *layer) {
    if (layer->kind == TILED_TILES)
        return assay_tiled_read_cells(reader, element, layer);
    return layer->kind == TILED_OBJECTS ? assay_tiled_read_objects(reader, element, layer)
                                        : read_image_layer(element, layer);
}

static bool is_hidden(const tiled_layer *layer) {
    return layer && (!layer->is_visible || is_hidden(layer->group));
}

static assay_status read_layers(tiled_reader *reader, tiled_element parent,
                                const tiled_layer *group) {
    TILED_FOR_EACH(element, parent, "layers", LAYER_NAMES) {
        tiled_layer *layer = &reader->layers[reader->map->layer_count++];
        layer->group = group;
        ASSAY_TRY(read_kind(element, &layer->kind));
        ASSAY_TRY(read_look(element, layer));
        if (layer->kind == TILED_GROUP) {
            ASSAY_TRY(read_layers(reader, element, layer));
            continue;
        }
        const assay_status status = read_content(reader, element, layer);
        ASSAY_TRY(is_hidden(layer) ? assay_tiled_put_off(element.source, status, &layer->fault)
                                   : status);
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
        tiled_numbering numbering;
        ASSAY_TRY(assay_tiled_read_numbering(each, &numbering));
        uint32_t place = map->tileset_count++;
        for (; place > 0 && tilesets[place - 1].first_id > numbering.first_id; place--)
            tilesets[place] = tilesets[place - 1];
        tilesets[place] = numbering;
    }
    return ASSAY_OK;
}

static assay_bounds measure(const tiled_reader *reader) {
    const assay_bounds used =
        assay_bounds_is_empty(reader->used) ? (assay_bounds){0, 0, 1, 1} : reader->used;
    const assay_bounds whole = {0, 0, (float)reader->grid.width, (float)reader->grid.height};
    const assay_bounds grid =
        assay_tiled_area_bounds(&reader->grid, reader->grid.is_infinite ? used : whole);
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
    map->application = root.source->application;
    map->path = root.source->path;
    map->layers = reader.layers;
    map->skew = reader.grid.skew;
    map->projection = assay_tiled_projection(&reader.grid);
    map->is_oblique = reader.grid.orientation == TILED_OBLIQUE;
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
                             .turned_off = "layer_parallax",
                             .turned_on = "shapes"};
    return ASSAY_OK;
}

const assay_asset_type assay_tiled_map_asset = {
    .id = ASSAY_TILED_ASSET,
    .suffixes = (const char *const[]){".tmx", ".tmj", NULL},
    .load = load,
    .preview = preview,
};
