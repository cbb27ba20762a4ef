// Writes the draw record of a scene. Its properties are the keys that a save would write.
#include "scene_file/record.h"

#include "application.h"
#include "base/file.h"
#include "formats/image.h"
#include "scene/measure.h"

#include <math.h>

/// How far antialiasing and snapping may take a node past its bounds, in pixels.
static const float margin = 2;

typedef struct recorder {
    assay_writer writer;
    assay_scene_file *file;
    assay_text *record;
    json_t *keys;      ///< of the item in hand
    assay_map masks;   ///< the nodes that serve as one
    assay_map defined; ///< the node types whose defaults are in `defaults`
    assay_text defaults;
} recorder;

/// A file as the scene spells it, and so as it is in every checkout.
static const char *name_file(const assay_scene_file *file, const assay_asset *asset) {
    const char *scene = file->documents.items[0]->path, *path = asset->source.path;
    const size_t folder = (size_t)(assay_path_name(scene) - scene);
    path += strncmp(path, scene, folder) == 0 ? folder : 0;
    return *path == '/' ? assay_path_name(path) : path;
}

static json_t *refer(const assay_writer *writer, const assay_field *field, const char *name,
                     const assay_asset *asset) {
    const recorder *self = (const recorder *)writer;
    const char *kind = !name ? "file" : field->type == ASSAY_FIELD_TEXTURE ? "texture" : "material";
    if (!name && !asset)
        return json_string("unnamed");
    name = name ? name : name_file(self->file, asset);
    assay_record_field(self->record, ASSAY_RECORD_USE, kind, name);
    return assay_json_text(name);
}

static void begin(const recorder *self, const char *kind, const char *name) {
    json_object_clear(self->keys);
    assay_record_item(self->record, kind);
    if (name && *name)
        assay_record_field(self->record, ASSAY_RECORD_NAME, "", name);
}

static assay_record_box whole_screen(const assay_scene_file *file) {
    return (assay_record_box){0, 0, (int32_t)file->info.width, (int32_t)file->info.height};
}

static assay_status write_defaults(recorder *self, const char *type,
                                   const assay_schema *const *schemas, size_t count) {
    if (assay_map_find_string(&self->defined, type))
        return ASSAY_OK;
    json_t *values = json_object();
    assay_status status = values && assay_map_put_string(&self->defined, type, 0)
                              ? ASSAY_OK
                              : assay_fail_memory(self->writer.error);
    for (size_t at = 0; at < count && status == ASSAY_OK; at++)
        status = assay_write_defaults(&self->writer, schemas[at], values);
    assay_record_item(&self->defaults, "defaults");
    assay_record_field(&self->defaults, ASSAY_RECORD_NAME, "", type);
    assay_record_members(&self->defaults, values);
    json_decref(values);
    return status;
}

// Where things show

static assay_record_box viewport_of(const assay_scene_file *file, const assay_file_view *view) {
    const assay_rect port = view->viewport;
    if (!view->visible)
        return (assay_record_box){0};
    if (view->target.id || port.width == 0)
        return whole_screen(file);
    return assay_record_box_intersection(whole_screen(file),
                                         (assay_record_box){(int32_t)port.x, (int32_t)port.y,
                                                            (int32_t)(port.x + port.width),
                                                            (int32_t)(port.y + port.height)});
}

static assay_node root_of(const assay_scene_file *file, const assay_file_view *view) {
    return view->root ? assay_scene_file_node(file, view->root) : file->root;
}

static int32_t pixel_within(float place, int32_t low, int32_t high) {
    return place > (float)low ? (int32_t)ASSAY_MIN(place, (float)high) : low;
}

/// What a node takes from its ancestors.
typedef struct surroundings {
    uint32_t depth;
    uint64_t views;          ///< as bits: those that draw it
    bool is_shifted;         ///< by parallax
    assay_record_box spread; ///< by filters, over this much of the screen
} surroundings;

static assay_record_box find_box(const assay_scene_file *file, const surroundings *around,
                                 assay_bounds world) {
    assay_record_box box = {0};
    for (uint64_t views = around->views; views; views &= views - 1) {
        const assay_file_view *view = &file->views.items[__builtin_ctzll(views)];
        assay_record_box seen = viewport_of(file, view);
        assay_affine to_pixels;
        if (!around->is_shifted && assay_file_view_to_screen(file, view, &to_pixels)) {
            const assay_bounds bounds = assay_bounds_transform(to_pixels, world);
            if (assay_bounds_is_empty(world))
                continue;
            if (isfinite(bounds.max_x - bounds.min_x) && isfinite(bounds.max_y - bounds.min_y))
                seen =
                    (assay_record_box){pixel_within(bounds.min_x - margin, seen.x0, seen.x1),
                                       pixel_within(bounds.min_y - margin, seen.y0, seen.y1),
                                       pixel_within(bounds.max_x + margin + 1, seen.x0, seen.x1),
                                       pixel_within(bounds.max_y + margin + 1, seen.y0, seen.y1)};
        }
        box = assay_record_box_union(box, seen);
    }
    return around->views ? assay_record_box_union(box, around->spread) : box;
}

/// What a serializer builds below its node has no items of its own.
static bool is_built(const assay_scene_file *file, assay_node parent, assay_node child) {
    const assay_node_record *record = assay_file_record(file, parent);
    return record && record->instance && !assay_file_record(file, child);
}

static bool has_parallax(const assay_scene_file *file, assay_node node, bool is_inside) {
    bool has = assay_node_parallax(file->scene, node);
    for (assay_node child = assay_node_first_child(file->scene, node); child.id && !has;
         child = assay_node_next_sibling(file->scene, child))
        has = (is_inside || is_built(file, node, child)) && has_parallax(file, child, true);
    return has;
}

static void enter(const recorder *self, assay_node node, surroundings *around) {
    const assay_scene_file *file = self->file;
    const bool is_mask = assay_map_find(&self->masks, &node.id, sizeof node.id);
    for (uint32_t at = 0; at < file->views.count; at++)
        if (is_mask || root_of(file, &file->views.items[at]).id == node.id)
            around->views |= UINT64_C(1) << at;
    if (!is_mask && !assay_node_visible(file->scene, node))
        around->views = 0;
    around->is_shifted |= has_parallax(file, node, false);
}

// Items

static assay_status write_node_keys(recorder *self, assay_node node) {
    const assay_serializer *serializer = assay_file_serializer_for(self->file, node);
    if (!serializer)
        return assay_write_member(
            &self->writer, self->keys, "type",
            assay_json_text(assay_node_drawable(self->file->scene, node)->type->name));
    const assay_schema *const schemas[] = {
        assay_node_schemas[ASSAY_PART_PLACEMENT], assay_node_schemas[ASSAY_PART_LOOK],
        assay_node_schemas[ASSAY_PART_EFFECTS], &serializer->schema};
    ASSAY_TRY(write_defaults(self, serializer->type, schemas, ASSAY_COUNT(schemas)));
    assay_record_field(self->record, ASSAY_RECORD_PROPERTY, "type", serializer->type);
    return assay_file_write_node_keys(&self->writer, node, serializer, self->keys);
}

static assay_status write_node(recorder *self, assay_node node, surroundings around) {
    assay_scene_file *file = self->file;
    assay_text *record = self->record;
    begin(self, "node", assay_node_name(file->scene, node));
    assay_record_key(record, ASSAY_RECORD_DEPTH, "", NULL);
    assay_text_format(record, "%u", around.depth++);
    ASSAY_TRY(write_node_keys(self, node));
    assay_record_members(record, self->keys);
    const assay_node_record *known = assay_file_record(file, node);
    if (known && known->has_scattered)
        assay_record_field(record, ASSAY_RECORD_NOTE, "scatters", "yes");
    if (known && known->instance && known->instance->context.birth != 0) {
        assay_record_key(record, ASSAY_RECORD_HINT, "the time of its adding", NULL);
        assay_record_floats(record, &(float){(float)known->instance->context.birth}, 1);
    }

    enter(self, node, &around);
    assay_bounds world;
    ASSAY_TRY(assay_node_world_bounds(file->scene, node, &world));
    const assay_record_box box = find_box(file, &around, world);
    assay_record_box_field(record, ASSAY_RECORD_BOX, box);
    const assay_effects *effects = assay_node_effects(file->scene, node);
    if (effects && effects->filter_count > 0)
        around.spread = box;

    for (assay_node child = assay_node_first_child(file->scene, node);
         child.id && around.depth < ASSAY_SCENE_FILE_MAX_DEPTH;
         child = assay_node_next_sibling(file->scene, child))
        if (!is_built(file, node, child))
            ASSAY_TRY(write_node(self, child, around));
    return ASSAY_OK;
}

static assay_status write_nodes(recorder *self) {
    const assay_scene_file *file = self->file;
    for (size_t at = 0; at < file->nodes.records.count; at++) {
        const assay_effects *effects =
            assay_node_effects(file->scene, assay_file_recorded_node(file, at));
        if (effects && !assay_map_put(&self->masks, &effects->mask.id, sizeof effects->mask.id, 0))
            return assay_fail_memory(self->writer.error);
    }
    for (size_t at = 0; at < file->nodes.records.count; at++) {
        const assay_node node = assay_file_recorded_node(file, at);
        if (node.id && !assay_node_parent(file->scene, node).id)
            ASSAY_TRY(write_node(self, node, (surroundings){0}));
    }
    return ASSAY_OK;
}

static void note_root(const recorder *self, assay_node root) {
    const char *name = assay_node_name(self->file->scene, root);
    assay_record_field(self->record, ASSAY_RECORD_NOTE, "shows", name ? name : "");
}

static assay_status write_view(recorder *self, const assay_file_view *view) {
    ASSAY_TRY(write_defaults(self, "view", &(const assay_schema *){&assay_view_schema}, 1));
    begin(self, "view", view->id);
    ASSAY_TRY(assay_write_fields(&self->writer, &assay_view_schema, view, self->keys));
    json_object_del(self->keys, "id");
    assay_record_members(self->record, self->keys);
    const assay_vec2 center = assay_file_view_camera(self->file, view).center;
    assay_record_key(self->record, ASSAY_RECORD_NOTE, "center", NULL);
    assay_record_floats(self->record, (const float[]){center.x, center.y}, 2);
    note_root(self, root_of(self->file, view));
    assay_record_box_field(self->record, ASSAY_RECORD_BOX, viewport_of(self->file, view));
    return ASSAY_OK;
}

static assay_status write_named(recorder *self, const char *kind, const assay_names *names,
                                const assay_schema *schema, assay_definition_writer *write) {
    for (size_t at = 0; at < names->entries.count; at++) {
        const assay_named *named = &names->entries.items[at];
        if (!named->handle)
            continue;
        ASSAY_TRY(write_defaults(self, kind, &schema, 1));
        begin(self, kind, named->name);
        ASSAY_TRY(write(&self->writer, named, self->keys));
        assay_record_members(self->record, self->keys);
    }
    return ASSAY_OK;
}

static void write_file(const recorder *self, const assay_asset *asset) {
    const bool is_image = asset->type->load == assay_image_asset.load;
    const bool is_texture = is_image || asset->type->load == assay_texture_asset.load;
    const assay_image *image = asset->resource;
    begin(self, "file", name_file(self->file, asset));
    assay_record_field(self->record, ASSAY_RECORD_NOTE, "is", is_texture ? "texture" : "file");
    assay_record_key(self->record, ASSAY_RECORD_PROPERTY, "contents", NULL);
    if (is_image)
        assay_text_format(self->record, "%ux%u ", image->width, image->height);
    assay_record_hash(self->record, is_image
                                        ? assay_image_digest_of(image, (assay_texels){0}).hash[0]
                                        : assay_record_hash_text((const char *)asset->source.bytes,
                                                                 asset->source.size));
    for (size_t at = 0; at < asset->needs.count; at++)
        assay_record_field(self->record, ASSAY_RECORD_USE, "file",
                           name_file(self->file, asset->needs.items[at]));
}

static assay_status write_scene(recorder *self) {
    const assay_scene_file *file = self->file;
    ASSAY_TRY(write_defaults(self, "scene", &(const assay_schema *){&assay_file_schema}, 1));
    begin(self, "scene", NULL);
    ASSAY_TRY(assay_write_fields(&self->writer, &assay_file_schema, &file->keys, self->keys));
    static const char *const unseen[] = {"version", "$schema", "comment", "options", "tolerance"};
    for (size_t at = 0; at < ASSAY_COUNT(unseen); at++)
        json_object_del(self->keys, unseen[at]);
    assay_record_members(self->record, self->keys);
    assay_record_key(self->record, ASSAY_RECORD_HINT, "time", NULL);
    assay_record_floats(self->record, &(float){(float)file->clock.time}, 1);
    note_root(self, file->root);
    assay_record_box_field(self->record, ASSAY_RECORD_BOX, whole_screen(file));

    for (uint32_t at = 0; at < file->views.count; at++)
        ASSAY_TRY(write_view(self, &file->views.items[at]));
    const assay_loader *loader = &file->application->loader;
    for (size_t at = 0; at < loader->assets.count; at++)
        write_file(self, loader->assets.items[at]);
    ASSAY_TRY(write_named(self, "texture", &file->texture_names, &assay_texture_schema,
                          assay_file_write_texture));
    ASSAY_TRY(write_named(self, "material", &file->material_names, &assay_material_schema,
                          assay_file_write_material));
    return write_nodes(self);
}

assay_status assay_file_write_record(assay_scene_file *file, assay_text *record) {
    recorder self = {{file, NULL, file->error, refer}, file, record, json_object()};
    assay_text_add(record, ASSAY_RECORD_HEADING);
    assay_status status = self.keys ? write_scene(&self) : assay_fail_memory(file->error);
    assay_text_add(record, assay_text_string(&self.defaults));
    if (status == ASSAY_OK && (record->failed || self.defaults.failed))
        status = assay_fail_memory(file->error);
    json_decref(self.keys);
    assay_map_free(&self.masks);
    assay_map_free(&self.defined);
    assay_text_free(&self.defaults);
    return status;
}
