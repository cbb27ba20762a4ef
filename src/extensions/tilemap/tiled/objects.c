// Object layers and templates: tiles, shapes and text.
#include "reader.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_TEXT_SIZE = 16
};

/// An object as a file or its template describes it.
typedef struct described_object {
    tiled_object object;
    bool is_visible;
} described_object;

static const described_object plain_object = {.object.opacity = 1, .is_visible = true};

static assay_status read_style(tiled_element element, tiled_text *text) {
    static const assay_text_align aligns[] = {ASSAY_ALIGN_LEFT, ASSAY_ALIGN_CENTER,
                                              ASSAY_ALIGN_RIGHT, ASSAY_ALIGN_JUSTIFY};
    int across = 0, down = 0;
    ASSAY_TRY(assay_tiled_choice(element, "halign",
                                 (const char *const[]){"left", "center", "right", "justify", NULL},
                                 &across));
    ASSAY_TRY(assay_tiled_choice(element, "valign",
                                 (const char *const[]){"top", "center", "bottom", NULL}, &down));
    text->align = aligns[across];
    text->drop = (float)down / 2;
    ASSAY_TRY(assay_tiled_whole(element, "pixelsize", ASSAY_TILED_MAX_TILE_SIDE, &text->size));
    text->size = text->size ? text->size : DEFAULT_TEXT_SIZE;
    ASSAY_TRY(assay_tiled_color(element, "color", &text->color));
    ASSAY_TRY(assay_tiled_flag(element, "wrap", &text->wraps));
    ASSAY_TRY(assay_tiled_flag(element, "bold", &text->is_bold));
    ASSAY_TRY(assay_tiled_flag(element, "italic", &text->is_italic));
    ASSAY_TRY(assay_tiled_flag(element, "underline", &text->is_underlined));
    ASSAY_TRY(assay_tiled_flag(element, "strikeout", &text->is_struck_out));
    return assay_tiled_flag(element, "kerning", &text->is_kerned);
}

static assay_status read_text(tiled_element element, tiled_object *object) {
    const char *words = element.xml ? element.xml->text : "", *family = "sans-serif";
    if (!element.xml) {
        ASSAY_TRY(assay_value_require(element.json, ASSAY_VALUE_OBJECT));
        ASSAY_TRY(assay_tiled_string(element, "text", &words));
    }
    ASSAY_TRY(assay_tiled_string(element, "fontfamily", &family));
    tiled_text *text = assay_asset_allocate(element.source, 1, sizeof *text);
    if (!text)
        return ASSAY_ERROR_MEMORY;
    const size_t length = element.xml ? element.xml->text_length : strlen(words);
    *text = (tiled_text){assay_tiled_keep(element.source, words, length),
                         assay_tiled_keep(element.source, family, strlen(family)),
                         .color = {0, 0, 0, 255}, .is_kerned = true};
    object->text = text;
    return text->words && text->family ? read_style(element, text) : ASSAY_ERROR_MEMORY;
}

/// A form is a child in XML. In JSON it is a key, which is a flag if the form has no data.
static assay_status read_form(tiled_element element, tiled_object *object) {
    static const char *const names[] = {
        [TILED_ELLIPSE] = "ellipse", [TILED_CAPSULE] = "capsule",   [TILED_POINT] = "point",
        [TILED_POLYGON] = "polygon", [TILED_POLYLINE] = "polyline", [TILED_TEXT] = "text"};
    for (tiled_form form = TILED_ELLIPSE; form <= TILED_TEXT; form++) {
        const tiled_element child = assay_tiled_child(element, names[form]);
        bool has_form = assay_tiled_exists(child);
        if (!element.xml && form <= TILED_POINT)
            ASSAY_TRY(assay_tiled_flag(element, names[form], &has_form));
        if (!has_form)
            continue;
        object->form = form;
        if (form == TILED_TEXT)
            ASSAY_TRY(read_text(child, object));
        else if (form > TILED_POINT)
            ASSAY_TRY(assay_tiled_points(child, &object->points, &object->point_count));
    }
    return ASSAY_OK;
}

/// Reads what the element says over what `into` has. `numbered` gives its ids their tilesets.
static assay_status read_object(tiled_element element, const assay_tiled_map *numbered,
                                described_object *into) {
    const double most_degrees = 1e6;
    tiled_object *object = &into->object;
    double rotation = object->rotation, opacity = object->opacity;
    uint32_t id = 0;
    ASSAY_TRY(assay_tiled_pair(element, "x", "y", &object->position));
    ASSAY_TRY(assay_tiled_pair(element, "width", "height", &object->size));
    ASSAY_TRY(assay_tiled_number(element, "rotation", -most_degrees, most_degrees, &rotation));
    ASSAY_TRY(assay_tiled_flag(element, "visible", &into->is_visible));
    ASSAY_TRY(assay_tiled_whole(element, "gid", UINT32_MAX, &id));
    ASSAY_TRY(assay_tiled_number(element, "opacity", 0, 1, &opacity));
    object->opacity = (float)opacity;
    object->rotation = (float)rotation;
    if ((id & TILED_ID_BITS) == 0)
        return read_form(element, object);
    const tiled_numbering *numbering;
    tiled_image image;
    ASSAY_TRY(assay_tiled_blame(
        element, "gid",
        assay_tiled_resolve(numbered, id, &numbering, &image, element.source->error)));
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
    *described = plain_object;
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
    void *loaded = NULL;
    ASSAY_TRY(assay_tiled_string(element, "template", &request.path));
    if (request.path)
        ASSAY_TRY(assay_tiled_blame(
            element, "template", assay_asset_load(element.source->application, &request, &loaded)));
    *described = loaded ? *(const described_object *)loaded : plain_object;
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
    layer->outline = (assay_color){160, 160, 164, 255};
    ASSAY_TRY(assay_tiled_color(element, "color", &layer->outline));
    TILED_FOR_EACH(each, element, "objects", "object") {
        described_object described = plain_object;
        ASSAY_TRY(assay_tiled_flag(each, "visible", &described.is_visible));
        if (!described.is_visible)
            continue;
        ASSAY_TRY(start_from_template(each, &described));
        ASSAY_TRY(read_object(each, reader->map, &described));
        described.object.order = layer->object_count;
        if (described.is_visible)
            objects[layer->object_count++] = described.object;
    }
    if (!keeps_order)
        qsort(objects, layer->object_count, sizeof *objects, top_down);
    for (uint32_t at = 0; at < layer->object_count; at++)
        objects[at].position = assay_tiled_place_object(&reader->grid, objects[at].position);
    layer->objects = objects;
    return ASSAY_OK;
}
