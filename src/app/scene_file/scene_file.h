/// The inside of a scene file, and the parts that read and write each of its sections.
#pragma once

#include "assay/asset.h"
#include "assay/scene_file.h"
#include "document/json_schema.h"
#include "scene_file/names.h"
#include "scene_file/nodes.h"
#include "scene_file/timeline.h"
#include "scene_file/views.h"

/// Switches of the engine that a file may set.
typedef struct assay_file_options {
    bool row_patches;
} assay_file_options;

/// The keys of the outermost object.
typedef struct assay_file_keys {
    uint32_t version;
    const char *schema, *comment;
    assay_vec2 size;
    assay_color clear;
    double frame_rate;
    assay_file_options options;
    assay_scene_tolerance tolerance;
} assay_file_keys;

struct assay_scene_file {
    assay_application *application;
    assay_resources *resources;
    assay_error *error;
    assay_scene *scene;
    /// The file, and then each edit: their strings and lists stay in use.
    ASSAY_ARRAY(assay_document *) documents;
    assay_arena arena;

    assay_file_keys keys;
    assay_scene_file_info info;
    assay_names texture_names, material_names;
    uint64_t texel_count;
    assay_node root;
    assay_file_nodes nodes;
    assay_file_views views;
    assay_canvas *canvas; ///< on which each view's steps are played in turn
    assay_timeline timeline;
    assay_clock clock;
};

/// The outermost object: what is read into `assay_file_keys`, and the sections.
extern const assay_schema assay_file_schema, assay_file_sections_schema;

/// Spells the scene that shows the asset at `path`.
assay_status assay_preview_text(assay_application *application, const char *path,
                                assay_bytes *text);

/// Gives the scene and its device a size that has been checked against the limits.
void assay_file_resize(assay_scene_file *file, assay_vec2 size);

/// The keys of a texture and of a material.
extern const assay_schema assay_texture_schema, assay_material_schema;

/// Defines, changes or destroys each texture that an object names.
assay_status assay_file_change_textures(assay_scene_file *file, assay_value textures);

/// Likewise for materials.
assay_status assay_file_change_materials(assay_scene_file *file, assay_value materials);

/// Writes the definition of a live texture, or of a material with its current values, into an
/// object.
typedef assay_status assay_definition_writer(const assay_writer *writer, const assay_named *named,
                                             json_t *object);
assay_definition_writer assay_file_write_texture, assay_file_write_material;

/// The serializer that saves a node, or NULL if its drawable's class has none.
const assay_serializer *assay_file_serializer_for(const assay_scene_file *file, assay_node node);

/// Writes a node's keys that are not the defaults, but for its type, its id and its children.
assay_status assay_file_write_node_keys(const assay_writer *writer, assay_node node,
                                        const assay_serializer *serializer, json_t *object);

/// Destroys the named textures.
void assay_file_destroy_textures(assay_scene_file *file);

/// Destroys the named materials.
void assay_file_destroy_materials(assay_scene_file *file);
