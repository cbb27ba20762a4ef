// A map in a scene: a retained container for each layer, and in that one for each chunk near the
// view. The inner ones keep their recordings when a neighbour loads; the outer one keeps that
// change of structure from the rest of the scene.
#include "map.h"

#include "assay/scene_effects.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// A chunk is loaded this many pixels before it could show, and dropped twice as far out, so that a
/// camera that trembles at a boundary loads nothing.
enum {
    MARGIN = 64
};

enum {
    NAME_SIZE = 96
};

/// What things count as in `engine_work`.
enum {
    LAYER_WORK = 2000,   ///< in each update
    RESIDENT_WORK = 800, ///< likewise
    TILE_WORK = 600,     ///< built
};

/// A retained container, and the node in it that draws a chunk, or a run of like objects.
typedef struct resident {
    uint32_t chunk; ///< or the first of the objects
    uint32_t end;   ///< of the objects
    assay_node group, node;
    tiled_period lasts; ///< of what the node shows
} resident;

typedef struct shown_layer {
    const tiled_layer *source;
    assay_node node;
    resident *residents; ///< in the order of their chunks
    uint32_t resident_count;
    assay_bounds covered; ///< by a repeating image
} shown_layer;

struct assay_tilemap {
    assay_tilemap_desc desc;
    shown_layer *layers;
    uint32_t layer_count;
    assay_tile *tiles; ///< room to build a chunk in
    uint32_t tile_room;
    uint64_t now;
    bool warned_of_font;
    assay_tilemap_counters counters;
};

/// An inclusive range of rows and columns.
typedef struct chunk_range {
    int32_t first_row, last_row, first_column, last_column;
} chunk_range;

/// Shapes and text fade with their layer, but do not take its tint.
static void book(const assay_tilemap *tilemap, uint64_t work) {
    if (tilemap->desc.work)
        assay_work_add(tilemap->desc.work, ASSAY_WORK_EXTENSION, work);
}

static assay_color tint_of(const tiled_layer *layer, const resident *it, assay_color outer) {
    const tiled_object *object = layer->kind == TILED_OBJECTS ? &layer->objects[it->chunk] : NULL;
    float tint[] = {layer->tint[0], layer->tint[1], layer->tint[2], layer->tint[3]};
    if (object && !object->tileset) {
        const assay_color own =
            object->form == TILED_TEXT ? object->text->color : (assay_color){255, 255, 255, 255};
        const float plain[] = {own.r, own.g, own.b, (float)own.a * layer->opacity};
        for (int at = 0; at < 4; at++)
            tint[at] = plain[at] / 255;
    }
    tint[3] *= object ? object->opacity : 1;
    uint8_t channels[] = {outer.r, outer.g, outer.b, outer.a};
    for (int at = 0; at < 4; at++)
        channels[at] = (uint8_t)(tint[at] * (float)channels[at] + 0.5f);
    return (assay_color){channels[0], channels[1], channels[2], channels[3]};
}

static assay_vec2 origin_of(const assay_tiled_map *map, const tiled_layer *layer, uint32_t chunk) {
    return layer->kind == TILED_TILES
               ? assay_tiled_cell_corner(map, layer->cells[layer->chunks[chunk].first])
               : (assay_vec2){0};
}

static assay_status show_tiles(assay_tilemap *tilemap, const tiled_layer *layer, assay_node node,
                               const assay_tile *tiles, uint32_t count) {
    const assay_blend blend = tilemap->desc.blend ? tilemap->desc.blend : layer->blend;
    const assay_tile_chunk chunk = {
        {&assay_tile_chunk_class, tilemap->desc.material, blend}, tiles, count};
    return assay_node_set_drawable(tilemap->desc.scene, node, &chunk.drawable);
}

/// Gives a resident the tiles of its chunk, or of its objects, as they are now.
static assay_status fill(assay_tilemap *tilemap, const tiled_layer *layer, resident *it) {
    const assay_tiled_map *map = tilemap->desc.map;
    const tiled_chunk *chunk = layer->kind == TILED_TILES ? &layer->chunks[it->chunk] : NULL;
    const uint32_t count = chunk ? chunk->count : it->end - it->chunk;
    if (count > tilemap->tile_room) {
        assay_tile *tiles = realloc(tilemap->tiles, count * sizeof *tiles);
        if (!tiles)
            return assay_fail_memory(tilemap->desc.error);
        tilemap->tiles = tiles;
        tilemap->tile_room = count;
    }
    const assay_vec2 origin = origin_of(map, layer, it->chunk);
    tiled_period lasts = {0, UINT64_MAX};
    uint32_t made = 0;
    for (uint32_t at = 0; at < count; at++) {
        if (chunk)
            tilemap->tiles[made++] = assay_tiled_cell_tile(map, layer->cells[chunk->first + at],
                                                           origin, tilemap->now, &lasts);
        else if (layer->objects[it->chunk + at].tileset)
            tilemap->tiles[made++] =
                assay_tiled_object_tile(map, &layer->objects[it->chunk + at], tilemap->now, &lasts);
    }
    ASSAY_TRY(show_tiles(tilemap, layer, it->node, tilemap->tiles, made));
    book(tilemap, (uint64_t)count * TILE_WORK);
    it->lasts = lasts;
    return ASSAY_OK;
}

/// What reports of tiers call a chunk: "ground/2,0" by its column and row; "things/all"; or, after
/// a layer's first run of objects, "things/1".
static void name_chunk(const tiled_layer *layer, uint32_t place, uint32_t chunk,
                       char name[NAME_SIZE]) {
    if (layer->kind == TILED_TILES)
        snprintf(name, NAME_SIZE, "%.64s/%d,%d", layer->name, layer->chunks[chunk].column,
                 layer->chunks[chunk].row);
    else if (place == 0)
        snprintf(name, NAME_SIZE, "%.64s/all", layer->name);
    else
        snprintf(name, NAME_SIZE, "%.64s/%u", layer->name, place);
}

/// Adds an empty resident at `place`.
static assay_status load(assay_tilemap *tilemap, shown_layer *layer, uint32_t place,
                         uint32_t chunk) {
    assay_scene *scene = tilemap->desc.scene;
    resident *residents =
        realloc(layer->residents, (layer->resident_count + 1) * sizeof *residents);
    if (!residents)
        return assay_fail_memory(tilemap->desc.error);
    layer->residents = residents;
    resident added = {chunk};
    char name[NAME_SIZE];
    name_chunk(layer->source, place, chunk, name);
    const assay_node_desc group = {name, layer->node,
                                   .position = origin_of(tilemap->desc.map, layer->source, chunk),
                                   .retained = true};
    ASSAY_TRY(assay_node_create(scene, &group, &added.group));
    assay_status status = assay_node_set_z(scene, added.group, (int32_t)chunk);
    if (status == ASSAY_OK)
        status = assay_node_create(scene, &(assay_node_desc){layer->source->name, added.group},
                                   &added.node);
    if (status != ASSAY_OK) {
        assay_node_destroy(scene, added.group);
        return status;
    }
    memmove(residents + place + 1, residents + place,
            (layer->resident_count++ - place) * sizeof *residents);
    residents[place] = added;
    tilemap->counters.loaded++;
    return ASSAY_OK;
}

/// The first object from `at` on that is drawn, or the end of the layer.
static uint32_t next_drawn(const assay_tilemap_desc *desc, const tiled_layer *layer, uint32_t at) {
    while (at < layer->object_count && !desc->shows_shapes && !layer->objects[at].tileset &&
           layer->objects[at].form != TILED_TEXT)
        at++;
    return at;
}

/// Whether two objects can share a resident, which has one tint.
static bool are_alike(const tiled_object *a, const tiled_object *b) {
    if (a->opacity != b->opacity)
        return false;
    return a->tileset || b->tileset ? a->tileset && b->tileset
                                    : a->form != TILED_TEXT && b->form != TILED_TEXT;
}

/// Shapes and text never change, so their nodes are made once.
static assay_status add_figures(assay_tilemap *tilemap, const tiled_layer *layer, resident *it) {
    const assay_tilemap_desc *desc = &tilemap->desc;
    it->lasts = (tiled_period){0, UINT64_MAX};
    if (layer->objects[it->chunk].form == TILED_TEXT)
        return assay_tiled_set_text(desc, &layer->objects[it->chunk], it->node,
                                    &tilemap->warned_of_font);
    for (uint32_t at = it->chunk; at < it->end; at++)
        ASSAY_TRY(assay_tiled_add_shape(desc, layer, &layer->objects[at], it->node));
    return ASSAY_OK;
}

/// Gives each run of like objects a resident.
static assay_status load_objects(assay_tilemap *tilemap, shown_layer *layer) {
    const assay_tilemap_desc *desc = &tilemap->desc;
    const tiled_layer *source = layer->source;
    for (uint32_t first = next_drawn(desc, source, 0), end; first < source->object_count;
         first = end) {
        end = next_drawn(desc, source, first + 1);
        while (end < source->object_count &&
               are_alike(&source->objects[first], &source->objects[end]))
            end = next_drawn(desc, source, end + 1);
        ASSAY_TRY(load(tilemap, layer, layer->resident_count, first));
        resident *it = &layer->residents[layer->resident_count - 1];
        it->end = end;
        if (!source->objects[first].tileset)
            ASSAY_TRY(assay_fail_within(desc->error, add_figures(tilemap, source, it),
                                        "%s: layer \"%s\"", desc->map->path, source->name));
    }
    return ASSAY_OK;
}

static assay_status refresh(assay_tilemap *tilemap, shown_layer *layer) {
    for (uint32_t at = 0; at < layer->resident_count; at++) {
        resident *it = &layer->residents[at];
        if (tilemap->now >= it->lasts.start && tilemap->now < it->lasts.end)
            continue;
        tilemap->counters.animated += it->lasts.end != 0;
        ASSAY_TRY(fill(tilemap, layer->source, it));
    }
    return ASSAY_OK;
}

static assay_status restyle(assay_scene *scene, assay_node node, assay_color tint,
                            assay_snap snap) {
    const assay_color has = assay_node_tint(scene, node);
    if (memcmp(&has, &tint, sizeof tint) == 0 && assay_node_snap(scene, node) == snap)
        return ASSAY_OK;
    for (assay_node child = assay_node_first_child(scene, node); child.id;
         child = assay_node_next_sibling(scene, child))
        ASSAY_TRY(restyle(scene, child, tint, snap));
    ASSAY_TRY(assay_node_set_tint(scene, node, tint));
    return assay_node_set_snap(scene, node, snap);
}

/// Nodes inherit neither tint nor snapping, so those of the map's parent are handed down.
static assay_status inherit(const assay_tilemap_desc *desc, const shown_layer *layer) {
    const assay_color outer = assay_node_tint(desc->scene, desc->parent);
    const assay_snap snap = assay_node_snap(desc->scene, desc->parent);
    for (uint32_t at = 0; at < layer->resident_count; at++) {
        const resident *it = &layer->residents[at];
        ASSAY_TRY(restyle(desc->scene, it->node, tint_of(layer->source, it, outer), snap));
    }
    return ASSAY_OK;
}

/// The part of an oblique map's unskewed grid that is drawn within `reach` of `visible`.
static assay_bounds unskew(const assay_tiled_map *map, assay_bounds visible, float reach) {
    const float far = 2.0f * ASSAY_TILED_MAX_REACH;
    const assay_bounds near = {
        fmaxf(visible.min_x - reach, -far), fmaxf(visible.min_y - reach, -far),
        fminf(visible.max_x + reach, far), fminf(visible.max_y + reach, far)};
    assay_affine back;
    return assay_affine_invert(map->projection, &back) ? assay_bounds_transform(back, near)
                                                       : (assay_bounds){-far, -far, far, far};
}

static chunk_range chunks_near(const assay_tiled_map *map, tiled_chunking chunking,
                               assay_bounds visible, float margin) {
    if (assay_bounds_is_empty(visible))
        return (chunk_range){1, 0, 1, 0};
    const double reach = map->is_oblique ? 1 : chunking.overhang + margin;
    if (map->is_oblique)
        visible = unskew(map, visible, chunking.overhang + margin);
    const int32_t top = assay_tiled_chunk_index(visible.min_y - reach, chunking.height);
    const int32_t bottom = assay_tiled_chunk_index(visible.max_y + reach, chunking.height);
    const int32_t left = assay_tiled_chunk_index(visible.min_x - reach, chunking.width);
    const int32_t right = assay_tiled_chunk_index(visible.max_x + reach, chunking.width);
    return (chunk_range){top < bottom ? top : bottom, top < bottom ? bottom : top,
                         left < right ? left : right, left < right ? right : left};
}

/// The first chunk at or after a row and column.
static uint32_t seek(const tiled_layer *layer, int32_t row, int32_t column) {
    uint32_t low = 0, high = layer->chunk_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const tiled_chunk *chunk = &layer->chunks[middle];
        if (chunk->row < row || (chunk->row == row && chunk->column < column))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void drop_outside(assay_tilemap *tilemap, shown_layer *layer, chunk_range kept) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < layer->resident_count; at++) {
        const resident it = layer->residents[at];
        const tiled_chunk *chunk = &layer->source->chunks[it.chunk];
        if (chunk->row >= kept.first_row && chunk->row <= kept.last_row &&
            chunk->column >= kept.first_column && chunk->column <= kept.last_column)
            layer->residents[count++] = it;
        else
            assay_node_destroy(tilemap->desc.scene, it.group);
    }
    tilemap->counters.dropped += layer->resident_count - count;
    layer->resident_count = count;
}

static assay_status stream_chunks(assay_tilemap *tilemap, shown_layer *layer,
                                  assay_bounds visible) {
    const tiled_layer *source = layer->source;
    const assay_tiled_map *map = tilemap->desc.map;
    const chunk_range wanted = chunks_near(map, source->chunking, visible, MARGIN);
    drop_outside(tilemap, layer, chunks_near(map, source->chunking, visible, 2 * MARGIN));
    uint32_t place = 0;
    for (uint32_t at = seek(source, wanted.first_row, wanted.first_column);
         at < source->chunk_count && source->chunks[at].row <= wanted.last_row;) {
        const tiled_chunk *chunk = &source->chunks[at];
        if (chunk->column < wanted.first_column || chunk->column > wanted.last_column) {
            at = seek(source, chunk->row + (chunk->column > wanted.last_column),
                      wanted.first_column);
            continue;
        }
        while (place < layer->resident_count && layer->residents[place].chunk < at)
            place++;
        if (place == layer->resident_count || layer->residents[place].chunk != at)
            ASSAY_TRY(load(tilemap, layer, place, at));
        at++;
    }
    return ASSAY_OK;
}

/// Whole copies of an image of this size that cover a span, or the one copy if it does not repeat.
static void cover(bool repeats, float size, float *least, float *most) {
    const float far = ASSAY_TILED_MAX_REACH;
    *least = repeats ? floorf(fmaxf(*least - MARGIN, -far) / size) * size : 0;
    *most = repeats ? ceilf(fminf(*most + MARGIN, far) / size) * size : size;
}

/// The texture repeats, so one tile whose frame is larger than it covers the view.
static assay_status stretch_image(assay_tilemap *tilemap, shown_layer *layer,
                                  assay_bounds covered) {
    const tiled_layer *source = layer->source;
    cover(source->repeats_x, source->image.frame.width, &covered.min_x, &covered.max_x);
    cover(source->repeats_y, source->image.frame.height, &covered.min_y, &covered.max_y);
    if (assay_bounds_is_empty(covered) || memcmp(&covered, &layer->covered, sizeof covered) == 0)
        return ASSAY_OK;
    const assay_tile tile = {source->image.texture,
                             {0, 0, covered.max_x - covered.min_x, covered.max_y - covered.min_y},
                             {1, 0, 0, 1, covered.min_x, covered.min_y}};
    ASSAY_TRY(show_tiles(tilemap, source, layer->residents[0].node, &tile, 1));
    layer->covered = covered;
    return ASSAY_OK;
}

/// What the views show of a layer, in its own space. Parallax at or above it shifts it by the
/// camera's centre, which may be anywhere in `visible` if there are several views.
static assay_bounds visible_in(const assay_scene *scene, assay_node layer, assay_bounds visible) {
    assay_bounds shifted = visible;
    for (assay_node node = layer; node.id && !assay_bounds_is_empty(visible);
         node = assay_node_parent(scene, node)) {
        const assay_parallax *parallax = assay_node_parallax(scene, node);
        if (!parallax)
            continue;
        const assay_vec2 lag = {parallax->factor.x - 1, parallax->factor.y - 1};
        const assay_bounds back =
            assay_bounds_transform((assay_affine){lag.x, 0, 0, lag.y, -parallax->origin.x * lag.x,
                                                  -parallax->origin.y * lag.y},
                                   visible);
        shifted = (assay_bounds){shifted.min_x + back.min_x, shifted.min_y + back.min_y,
                                 shifted.max_x + back.max_x, shifted.max_y + back.max_y};
    }
    assay_affine to_layer;
    return assay_affine_invert(assay_node_world_transform(scene, layer), &to_layer)
               ? assay_bounds_transform(to_layer, shifted)
               : assay_bounds_empty();
}

static assay_status update_layer(assay_tilemap *tilemap, shown_layer *layer, assay_bounds visible) {
    const assay_tilemap_desc *desc = &tilemap->desc;
    const tiled_layer *source = layer->source;
    if (!desc->ignores_parallax && (source->parallax.x != 1 || source->parallax.y != 1)) {
        const assay_vec2 origin = assay_affine_apply(
            assay_node_world_transform(desc->scene, desc->parent), desc->map->parallax_origin);
        ASSAY_TRY(assay_node_set_parallax(desc->scene, layer->node,
                                          &(assay_parallax){source->parallax, origin}));
    }
    visible = visible_in(desc->scene, layer->node, visible);
    if (source->kind == TILED_TILES)
        ASSAY_TRY(stream_chunks(tilemap, layer, visible));
    else if (source->kind == TILED_IMAGE && layer->resident_count == 0)
        ASSAY_TRY(load(tilemap, layer, 0, 0));
    tilemap->counters.resident += layer->resident_count;
    book(tilemap, LAYER_WORK + (uint64_t)layer->resident_count * RESIDENT_WORK);
    ASSAY_TRY(inherit(desc, layer));
    return source->kind == TILED_IMAGE ? stretch_image(tilemap, layer, visible)
                                       : refresh(tilemap, layer);
}

assay_status assay_tilemap_update(assay_tilemap *tilemap, assay_bounds visible, double time) {
    const double rounding = 1e-6, latest = 0x1p53;
    tilemap->now = (uint64_t)fmin(fmax(time * 1000 + rounding, 0), latest);
    tilemap->counters = (assay_tilemap_counters){0};
    for (uint32_t at = 0; at < tilemap->layer_count; at++)
        ASSAY_TRY(update_layer(tilemap, &tilemap->layers[at], visible));
    return ASSAY_OK;
}

const assay_tilemap_counters *assay_tilemap_last_update(const assay_tilemap *tilemap) {
    return &tilemap->counters;
}

/// A layer that is named is shown even if Tiled hides it; the members of a named group, if visible.
static bool is_shown(const assay_tilemap_desc *desc, const tiled_layer *layer) {
    for (; layer; layer = layer->group) {
        for (uint32_t at = 0; at < desc->layer_count; at++)
            if (strcmp(desc->layers[at], layer->name) == 0)
                return true;
        if (!layer->is_visible)
            return false;
    }
    return desc->layer_count == 0;
}

static assay_status add_layers(assay_tilemap *tilemap) {
    const assay_tilemap_desc *desc = &tilemap->desc;
    const assay_tiled_map *map = desc->map;
    for (uint32_t name = 0; name < desc->layer_count; name++) {
        uint32_t at = 0;
        while (at < map->layer_count && strcmp(map->layers[at].name, desc->layers[name]) != 0)
            at++;
        if (at == map->layer_count)
            return assay_fail(desc->error, ASSAY_ERROR_NOT_FOUND, "the map has no layer \"%s\"",
                              desc->layers[name]);
    }
    tilemap->layers = calloc(map->layer_count + 1, sizeof *tilemap->layers);
    if (!tilemap->layers)
        return assay_fail_memory(desc->error);
    for (uint32_t at = 0; at < map->layer_count; at++) {
        const tiled_layer *source = &map->layers[at];
        if (!is_shown(desc, source))
            continue;
        if (source->fault.status != ASSAY_OK)
            return assay_fail(desc->error, source->fault.status, "%s", source->fault.message);
        if (source->chunk_count == 0 && !source->image.texture.id &&
            next_drawn(desc, source, 0) == source->object_count)
            continue;
        shown_layer *layer = &tilemap->layers[tilemap->layer_count++];
        layer->source = source;
        const assay_node_desc node = {source->name, desc->parent, .position = source->offset,
                                      .retained = true};
        ASSAY_TRY(assay_node_create(desc->scene, &node, &layer->node));
        // Below the parent's other children, whenever it is made.
        ASSAY_TRY(assay_node_set_z(desc->scene, layer->node, (int32_t)at - ASSAY_TILED_MAX_LAYERS));
        ASSAY_TRY(load_objects(tilemap, layer));
    }
    return ASSAY_OK;
}

assay_status assay_tilemap_create(const assay_tilemap_desc *desc, assay_tilemap **tilemap) {
    *tilemap = NULL;
    if (!desc->map || !desc->scene || !assay_node_exists(desc->scene, desc->parent))
        return assay_fail(desc->error, ASSAY_ERROR_ARGUMENT,
                          "a tilemap needs a map, a scene and a parent node");
    assay_tilemap *made = calloc(1, sizeof *made);
    if (!made)
        return assay_fail_memory(desc->error);
    made->desc = *desc;
    const assay_status status = add_layers(made);
    made->desc.layers = NULL;
    made->desc.fonts = NULL;
    if (status == ASSAY_OK)
        *tilemap = made;
    else
        assay_tilemap_destroy(made);
    return status;
}

void assay_tilemap_destroy(assay_tilemap *tilemap) {
    if (!tilemap)
        return;
    for (uint32_t at = 0; at < tilemap->layer_count; at++) {
        if (assay_node_exists(tilemap->desc.scene, tilemap->layers[at].node))
            assay_node_destroy(tilemap->desc.scene, tilemap->layers[at].node);
        free(tilemap->layers[at].residents);
    }
    free(tilemap->layers);
    free(tilemap->tiles);
    free(tilemap);
}
