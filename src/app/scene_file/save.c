// Writes a scene as it stands.
#include "scene_file/scene_file.h"

#include "application.h"
#include "base/file.h"
#include "nodes/nodes.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

typedef struct saver {
    assay_writer writer;
    const assay_scene_file *file;
    assay_map foreign_ids; ///< the names that nodes made outside the file have been saved under
} saver;

const assay_serializer *assay_file_serializer_for(const assay_scene_file *file, assay_node node) {
    const assay_extension_set *set = &file->application->set;
    const assay_node_record *record = assay_file_record(file, node);
    const assay_drawable *drawable = assay_node_drawable(file->scene, node);
    if (record && record->instance && record->instance->properties)
        return record->serializer;
    if (!drawable)
        return assay_node_retained(file->scene, node) ? &assay_retained_serializer
                                                      : &assay_container_serializer;
    if (record && record->serializer->drawable_class == drawable->type)
        return record->serializer;
    for (size_t i = 0; i < set->serializers.count; i++) {
        if (set->serializers.items[i].drawable_class == drawable->type)
            return &set->serializers.items[i];
    }
    return NULL;
}

/// Names need not be unique, but ids must: the file's own come first, then the first of a name.
static assay_status write_id(saver *save, assay_node node, json_t *object) {
    const char *name = assay_node_name(save->file->scene, node);
    if (!name || !*name)
        return ASSAY_OK;
    const assay_node owner = assay_scene_file_node(save->file, name);
    if (owner.id != node.id) {
        if (owner.id || assay_map_find_string(&save->foreign_ids, name))
            return ASSAY_OK;
        if (!assay_map_put_string(&save->foreign_ids, name, 0))
            return assay_fail_memory(save->writer.error);
    }
    return assay_write_member(&save->writer, object, "id", assay_json_text(name));
}

static assay_status write_lone_keys(const assay_writer *writer, assay_node node, json_t *object) {
    static const assay_field clip_fields[][2] = {
        {{.key = "clip",
          .type = ASSAY_FIELD_RECT,
          .offset = offsetof(assay_effects, clip_rect),
          .required = true}},
        {{.key = "clip",
          .type = ASSAY_FIELD_VEC2,
          .offset = offsetof(assay_effects, clip_points),
          .is_list = true,
          .count_offset = offsetof(assay_effects, clip_point_count)}},
    };
    static const assay_field parallax_field = {.type = ASSAY_FIELD_OBJECT,
                                               .schema = &assay_parallax_schema};
    const assay_scene *scene = writer->scene->scene;
    const assay_effects *effects = assay_node_effects(scene, node);
    if (effects && effects->clip) {
        const assay_schema clip = {sizeof *effects, clip_fields[effects->clip_point_count > 0]};
        ASSAY_TRY(assay_write_fields(writer, &clip, effects, object));
    }
    if (effects && assay_node_exists(scene, effects->mask)) {
        const char *mask = assay_node_name(scene, effects->mask);
        if (!mask)
            return assay_fail(writer->error, ASSAY_ERROR_UNSUPPORTED, "its mask has no name");
        ASSAY_TRY(assay_write_member(writer, object, "mask", assay_json_text(mask)));
    }
    const assay_parallax *parallax = assay_node_parallax(scene, node);
    if (!parallax)
        return ASSAY_OK;
    json_t *json;
    ASSAY_TRY(assay_write_item(writer, &parallax_field, parallax, &json));
    return assay_write_member(writer, object, "parallax", json);
}

assay_status assay_file_write_node_keys(const assay_writer *writer, assay_node node,
                                        const assay_serializer *serializer, json_t *object) {
    void *properties = assay_allocate(1, serializer->schema.size);
    if (!properties)
        return assay_fail_memory(writer->error);
    assay_node_keys keys;
    assay_file_fetch_keys(writer->scene, node, serializer, properties, &keys);
    assay_status status = ASSAY_OK;
    for (size_t i = 0; status == ASSAY_OK && i <= ASSAY_PART_EFFECTS; i++)
        status = assay_write_fields(writer, keys.parts[i].schema, keys.parts[i].target, object);
    assay_free(properties);
    return status == ASSAY_OK ? write_lone_keys(writer, node, object) : status;
}

static assay_status write_keys(saver *save, assay_node node, json_t *object) {
    const assay_writer *writer = &save->writer;
    const assay_serializer *serializer = assay_file_serializer_for(save->file, node);
    if (!serializer)
        return assay_fail(writer->error, ASSAY_ERROR_UNSUPPORTED,
                          "no serializer saves the class '%s'",
                          assay_node_drawable(save->file->scene, node)->type->name);
    ASSAY_TRY(assay_write_member(writer, object, "type", json_string(serializer->type)));
    ASSAY_TRY(write_id(save, node, object));
    return assay_file_write_node_keys(writer, node, serializer, object);
}

static assay_status append_node(saver *save, assay_node node, uint32_t depth, json_t *owner,
                                const char *key);

static assay_status write_node(saver *save, assay_node node, uint32_t depth, json_t *object) {
    const assay_scene_file *file = save->file;
    const char *name = assay_node_name(file->scene, node);
    if (depth > ASSAY_SCENE_FILE_MAX_DEPTH)
        return assay_fail(file->error, ASSAY_ERROR_LIMIT, "nodes are nested more than %d deep",
                          ASSAY_SCENE_FILE_MAX_DEPTH);
    ASSAY_TRY(assay_fail_within(file->error, write_keys(save, node, object), "node '%s'",
                                name ? name : ""));
    // What a serializer has built below its node, it will build again.
    const assay_node_record *record = assay_file_record(file, node);
    const bool builds_children = record && record->instance;
    for (assay_node child = assay_node_first_child(file->scene, node); child.id;
         child = assay_node_next_sibling(file->scene, child)) {
        if (!builds_children || assay_file_record(file, child))
            ASSAY_TRY(append_node(save, child, depth + 1, object, "children"));
    }
    return ASSAY_OK;
}

/// Adds a node to the list under `key`, which is made for the first.
static assay_status append_node(saver *save, assay_node node, uint32_t depth, json_t *owner,
                                const char *key) {
    if (!json_object_get(owner, key))
        ASSAY_TRY(assay_write_member(&save->writer, owner, key, json_array()));
    json_t *object = json_object();
    if (json_array_append_new(json_object_get(owner, key), object) != 0)
        return assay_fail_memory(save->writer.error);
    return write_node(save, node, depth, object);
}

static assay_status write_nodes(saver *save, json_t *top) {
    const assay_scene_file *file = save->file;
    const bool is_rooted = assay_node_exists(file->scene, file->root) &&
                           !assay_node_parent(file->scene, file->root).id;
    if (is_rooted) {
        json_t *root = json_object();
        ASSAY_TRY(assay_write_member(&save->writer, top, "root", root));
        ASSAY_TRY(write_node(save, file->root, 1, root));
    }
    for (size_t i = 0; i < file->nodes.records.count; i++) {
        const assay_node node = assay_file_recorded_node(file, i);
        if (node.id && node.id != file->root.id && !assay_node_parent(file->scene, node).id)
            ASSAY_TRY(append_node(save, node, 1, top, "detached"));
    }
    return ASSAY_OK;
}

static assay_status write_named(const assay_writer *writer, const assay_names *names,
                                assay_definition_writer *write, json_t *top, const char *key) {
    for (size_t i = 0; i < names->entries.count; i++) {
        const assay_named *named = &names->entries.items[i];
        if (!named->handle)
            continue;
        if (!json_object_get(top, key))
            ASSAY_TRY(assay_write_member(writer, top, key, json_object()));
        json_t *object = json_object();
        ASSAY_TRY(assay_write_member(writer, json_object_get(top, key), named->name, object));
        ASSAY_TRY(write(writer, named, object));
    }
    return ASSAY_OK;
}

static assay_status write_file(saver *save, const char *path, json_t *top) {
    const assay_writer *writer = &save->writer;
    const assay_scene_file *file = save->file;
    ASSAY_TRY(assay_write_fields(writer, &assay_file_schema, &file->keys, top));
    ASSAY_TRY(write_named(writer, &file->texture_names, assay_file_write_texture, top, "textures"));
    ASSAY_TRY(
        write_named(writer, &file->material_names, assay_file_write_material, top, "materials"));
    ASSAY_TRY(assay_fail_within(writer->error, write_nodes(save, top), "%s", path));
    ASSAY_TRY(assay_file_write_views(writer, top));
    return assay_json_save(path, top, writer->error);
}

/// The paths in a file are relative to its folder, so that must exist before they are spelled.
static assay_status find_folder(const char *path, char *real_folder, assay_error *error) {
    char *folder = assay_path_beside(path, ".");
    assay_status status = folder ? assay_folder_create(folder, error) : assay_fail_memory(error);
    if (status == ASSAY_OK && !realpath(folder, real_folder))
        status = assay_fail(error, ASSAY_ERROR_IO, "%s: %s", path, strerror(errno));
    assay_free(folder);
    return status;
}

assay_status assay_scene_file_save(assay_scene_file *file, const char *path) {
    char folder[PATH_MAX];
    ASSAY_TRY(find_folder(path, folder, file->error));
    saver save = {{file, folder, file->error}, file};
    json_t *top = json_object();
    const assay_status status = top ? write_file(&save, path, top) : assay_fail_memory(file->error);
    json_decref(top);
    assay_map_free(&save.foreign_ids);
    return status;
}
