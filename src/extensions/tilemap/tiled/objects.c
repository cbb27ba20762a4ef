// Object layers and templates. Only objects that are tiles have a picture.
#include "reader.h"

#include <stdlib.h>

/// An object as a file or its template describes it. It has no tileset unless it is a tile.
typedef struct described_object {
    tiled_object object;
    bool is_visible, is_faded;
} described_object;

/// Reads what the element says over what `into` has. `numbered` gives its ids their tilesets.
static assay_status read_object(tiled_element element, const assay_tiled_map *numbered,
                                described_object *into) {
    const double most_degrees = 1e6;
    tiled_object *object = &into->object;
    double rotation = object->rotation, opacity = 1;
    uint32_t id = 0;
    ASSAY_TRY(assay_tiled_pair(element, "x", "y", &object->position));
    ASSAY_TRY(assay_tiled_pair(element, "width", "height", &object->size));
    ASSAY_TRY(assay_tiled_number(element, "rotation", -most_degrees, most_degrees, &rotation));
    ASSAY_TRY(assay_tiled_flag(element, "visible", &into->is_visible));
    ASSAY_TRY(assay_tiled_whole(element, "gid", UINT32_MAX, &id));
    ASSAY_TRY(assay_tiled_number(element, "opacity", 0, 1, &opacity));
    into->is_faded |= opacity < 1;
    object->rotation = (float)rotation;
    if ((id & TILED_ID_BITS) == 0)
        return ASSAY_OK;
    const tiled_numbering *numbering = assay_tiled_find_tileset(numbered, id);
    tiled_image image;
    if (!numbering || !assay_tiled_find_image(numbering->tileset,
                                              (id & TILED_ID_BITS) - numbering->first_id, &image))
        return assay_tiled_fail(element, "gid", ASSAY_ERROR_FORMAT,
                                "tile id %u is out of range: no tileset has it",
                                id & TILED_ID_BITS);
    object->tileset = numbering->tileset;
    object->id = id - numbering->first_id;
    return ASSAY_OK;
}

static assay_status read_template(tiled_element root, void **resource) {
    described_object *described = *resource =
        assay_asset_allocate(root.source, 1, sizeof *described);
    if (!described)
        return ASSAY_ERROR_MEMORY;
    const tiled_element tileset = assay_tiled_child(root, "tileset");
    tiled_numbering numbering = {0};
    if (assay_tiled_exists(tileset))
        ASSAY_TRY(assay_tiled_read_numbering(tileset, &numbering));
    described->is_visible = true;
    return read_object(
        assay_tiled_child(root, "object"),
        &(assay_tiled_map){.tilesets = &numbering, .tileset_count = numbering.tileset != NULL},
        described);
}

static assay_status load_template(const assay_asset_source *source, void **resource) {
    return assay_tiled_read_file(source, "template", read_template, resource);
}

const assay_asset_type assay_tiled_template_asset = {.id = "tiled template", .load = load_template};

static assay_status start_from_template(tiled_element element, described_object *described) {
    assay_asset_request request = {NULL, element.source->path, assay_tiled_template_asset.id};
    void *loaded = &(described_object){.is_visible = true};
    ASSAY_TRY(assay_tiled_string(element, "template", &request.path));
    if (request.path)
        ASSAY_TRY(assay_tiled_blame(
            element, "template", assay_asset_load(element.source->application, &request, &loaded)));
    *described = *(const described_object *)loaded;
    return ASSAY_OK;
}

static int top_down(const void *left, const void *right) {
    const tiled_object *a = left, *b = right;
    if (a->position.y != b->position.y)
        return a->position.y < b->position.y ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

assay_status assay_tiled_read_objects(const tiled_reader *reader, tiled_element element,
                                      tiled_layer *layer) {
    tiled_object *objects = assay_asset_allocate(
        element.source, assay_tiled_count(element, "objects", "object"), sizeof *objects);
    if (!objects)
        return ASSAY_ERROR_MEMORY;
    int keeps_order = false;
    ASSAY_TRY(assay_tiled_choice(element, "draworder",
                                 (const char *const[]){"topdown", "index", NULL}, &keeps_order));
    bool has_faded = false;
    TILED_FOR_EACH(each, element, "objects", "object") {
        described_object described;
        ASSAY_TRY(start_from_template(each, &described));
        ASSAY_TRY(read_object(each, reader->map, &described));
        described.object.order = layer->object_count;
        if (!described.object.tileset || !described.is_visible)
            continue;
        objects[layer->object_count++] = described.object;
        has_faded |= described.is_faded;
    }
    if (has_faded)
        assay_application_log(element.source->application,
                              "%s: layer \"%s\": the opacity of single objects is not applied",
                              element.source->path, layer->name);
    if (!keeps_order)
        qsort(objects, layer->object_count, sizeof *objects, top_down);
    for (uint32_t at = 0; at < layer->object_count; at++)
        objects[at].position = assay_tiled_place_object(&reader->grid, objects[at].position);
    layer->objects = objects;
    return ASSAY_OK;
}
