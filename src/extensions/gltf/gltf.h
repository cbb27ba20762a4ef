/// Reading a glTF 2 document into a model's description.
#pragma once

#include "assay/model_extension.h"
#include "base/text.h"

/// The most that one file may unpack to, in bytes: accessors and images can be shared many times.
#define ASSAY_GLTF_MAX_UNPACKED ((uint64_t)512 << 20)

/// Borrowed bytes.
typedef struct assay_gltf_bytes {
    const uint8_t *data;
    size_t size;
} assay_gltf_bytes;

/// What is known of one of the file's nodes.
typedef struct assay_gltf_node {
    uint32_t bone;
    uint32_t first_morph, morph_count;
    bool is_in_scene;
} assay_gltf_node;

/// What is known of one of its materials.
typedef struct assay_gltf_material {
    assay_surface surface; ///< its `material` is 0 until it has been read
    bool is_glossy;
    bool has_moving_textures; ///< an animation drives a transform of its coordinates
    /// For each set of a geometry's coordinates, the file's set that it is read from.
    uint32_t sets[ASSAY_MODEL_MAX_COORDINATE_SETS], set_count;
    assay_uv_transform first_transform; ///< applied to the first set as it is read
} assay_gltf_material;

/// One of the file's cameras or lights, at a bone.
typedef struct assay_gltf_placement {
    uint32_t source, bone;
} assay_gltf_placement;

/// One for each of the model's cameras, or of its lights.
typedef ASSAY_ARRAY(assay_gltf_placement) assay_gltf_placements;

/// A file while it is read.
typedef struct assay_gltf {
    const assay_asset_source *source;
    assay_value root;
    assay_gltf_bytes binary_chunk;
    assay_arena memory;
    uint64_t unpacked;
    assay_gltf_options options;
    int32_t variant; ///< the index of the chosen one, or ASSAY_MODEL_NONE

    // By their index in the file; zero until they are first needed.
    assay_gltf_bytes *buffers;
    uint32_t *texture_numbers; ///< the index in `textures`, plus one
    assay_gltf_material *known_materials;
    assay_gltf_node *nodes;

    ASSAY_ARRAY(assay_bone) bones;
    ASSAY_ARRAY(assay_joint) joints;
    ASSAY_ARRAY(assay_geometry_data) geometries;
    ASSAY_ARRAY(assay_model_texture) textures;
    ASSAY_ARRAY(assay_model_part) parts;
    ASSAY_ARRAY(assay_animation_clip) clips;
    ASSAY_ARRAY(float) morph_weights;
    ASSAY_ARRAY(const char *) morph_names;
    ASSAY_ARRAY(assay_model_material) materials;
    assay_gltf_placements placed_cameras, placed_lights;
    assay_model_camera *cameras;
    assay_model_light lights[ASSAY_MODEL_MAX_LIGHTS];
} assay_gltf;

/// Whether the file is read for physical lighting.
static inline bool assay_gltf_is_physical(const assay_gltf *file) {
    return file->options.lighting == ASSAY_LIGHTING_PHYSICAL;
}

// Values

/// Whether a value is there. Exporters write `null` for what they lack.
static inline bool assay_gltf_given(assay_value value) {
    return assay_value_exists(value) && assay_value_kind_of(value) != ASSAY_VALUE_NULL;
}

/// What an extension adds to an object.
static inline assay_value assay_gltf_extension(assay_value object, const char *name) {
    return assay_value_member(assay_value_member(object, "extensions"), name);
}

/// One of the file's top-level lists.
static inline assay_value assay_gltf_list(const assay_gltf *file, const char *name) {
    return assay_value_member(file->root, name);
}

/// Reads a member that may be absent: `ASSAY_GLTF_OPTIONAL(view, "byteOffset", UINT, &offset)`.
#define ASSAY_GLTF_OPTIONAL(object, key, kind, target)                                             \
    assay_value_read(assay_value_member(object, key),                                              \
                     &(const assay_field){.type = ASSAY_FIELD_##kind}, target)

/// Reads an optional list of `count` numbers.
assay_status assay_gltf_floats(assay_value object, const char *key, uint32_t count, void *floats);

/// Reads a word as its position among `choices`, which end with NULL.
assay_status assay_gltf_choice(assay_value word, const char *const *choices, bool required,
                               int *choice);

/// Follows an index to the object that it names in `list`.
assay_status assay_gltf_follow(assay_value index, assay_value list, assay_value *object);

/// What follows a prefix, or NULL if `text` does not start with it.
const char *assay_gltf_after(const char *text, const char *prefix);

/// Finds what may stand at a path of keys, such as "spot/outerConeAngle".
assay_status assay_gltf_descend(assay_value object, const char *path, assay_value *found);

/// A run of floats in a struct.
typedef struct assay_gltf_member {
    uint32_t offset, width;
} assay_gltf_member;

/// That of a member of a type.
#define ASSAY_GLTF_MEMBER(type, name)                                                              \
    { offsetof(type, name), sizeof(((type *)0)->name) / sizeof(float) }

/// Reads the numbers that may stand at a path into a member of `target`.
assay_status assay_gltf_read_member(assay_value object, const char *path, assay_gltf_member member,
                                    void *target);

/// Where a member stands in the file. A NULL path ends a table.
typedef struct assay_gltf_row {
    const char *path;
    assay_gltf_member member;
} assay_gltf_row;

/// The row of a path, or NULL.
const assay_gltf_row *assay_gltf_find_row(const assay_gltf_row *rows, const char *path);

/// Reports that the model has nothing of the name that was typed.
assay_status assay_gltf_fail_unknown(const assay_suggestion *suggestion, assay_error *error);

// Binary data

/// Counts `count` items toward the limit of unpacked bytes; `place` is blamed for passing it.
assay_status assay_gltf_charge(assay_gltf *file, assay_value place, uint64_t count, size_t size);

/// Zeroed room for `count` items, which is charged so.
assay_status assay_gltf_allocate(assay_gltf *file, assay_value place, uint64_t count, size_t size,
                                 void *items);

/// Such room, with an item for each of one of the file's top-level lists.
static inline assay_status assay_gltf_allocate_for(assay_gltf *file, const char *list, size_t size,
                                                   void *items) {
    return assay_gltf_allocate(file, file->root, assay_value_count(assay_gltf_list(file, list)),
                               size, items);
}

/// The bytes that a `uri` names: data, or a file.
assay_status assay_gltf_uri(assay_gltf *file, assay_value uri, assay_gltf_bytes *bytes);

/// The bytes of the buffer view that an index names, and its stride or 0.
assay_status assay_gltf_view(assay_gltf *file, assay_value index, assay_gltf_bytes *bytes,
                             uint32_t *stride);

/// An unpacked accessor.
typedef struct assay_gltf_accessor {
    uint32_t count, width;
    union {
        float *floats;
        uint32_t *integers;
    };
} assay_gltf_accessor;

/// What an accessor must be. `count` is 0 for any.
typedef struct assay_gltf_shape {
    uint32_t least_width, most_width, count;
    bool is_integer;
} assay_gltf_shape;

/// Unpacks the accessor that an index names, sparse or not.
assay_status assay_gltf_unpack(assay_gltf *file, assay_value index, assay_gltf_shape shape,
                               assay_gltf_accessor *accessor);

/// Unpacks the accessor that a member names. It is all zero if that is absent.
assay_status assay_gltf_attribute(assay_gltf *file, assay_value object, const char *name,
                                  assay_gltf_shape shape, assay_gltf_accessor *accessor);

// The parts of a file, in the order in which they are read

/// Refuses a version or an extension that would not be drawn rightly.
assay_status assay_gltf_check_requirements(const assay_gltf *file);

/// For an object that lacks `what`: refuses it if an extension that is not supported may hold that.
assay_status assay_gltf_refuse_sole_extension(assay_value object, const char *what);

/// Sets `has_moving_textures` of the materials.
assay_status assay_gltf_mark_moving_textures(assay_gltf *file);

/// Makes a bone of each node.
assay_status assay_gltf_nodes(assay_gltf *file);

/// Makes parts of the meshes in the file's scene.
assay_status assay_gltf_parts(assay_gltf *file);

/// Adds a primitive's geometry to the file, and fills `part` but for what its node gives it.
/// `has_part` is false if it has nothing to draw.
assay_status assay_gltf_primitive(assay_gltf *file, assay_value primitive, bool is_skinned,
                                  assay_model_part *part, bool *has_part);

/// Reads the material that an index names, or finds the default one if that is absent.
assay_status assay_gltf_find_material(assay_gltf *file, assay_value index,
                                      const assay_gltf_material **found);

/// Finds the member of assay_model_material at a path. It has no width if this material does not
/// show it. False if no material has it.
bool assay_gltf_material_member(const assay_gltf *file, const assay_gltf_material *material,
                                const char *path, assay_gltf_member *member);

/// Reads the texture that an index names. It is ASSAY_MODEL_NONE if it has no image.
assay_status assay_gltf_texture(assay_gltf *file, assay_value index, int32_t *found);

/// The numbers of a camera, and of a light.
extern const assay_gltf_row assay_gltf_camera_rows[], assay_gltf_light_rows[];

/// Makes a camera for each node that has one, in the order of the file's cameras.
assay_status assay_gltf_cameras(assay_gltf *file);

/// Makes a light for each node of the scene that has one, if the options ask for them.
assay_status assay_gltf_lights(assay_gltf *file);

/// Makes a clip of each animation.
assay_status assay_gltf_animations(assay_gltf *file);

// The extension

/// Its specimen.
extern const assay_specimen assay_model_specimen;

/// The asset type.
extern const assay_asset_type assay_gltf_asset;

/// The node type.
extern const assay_serializer assay_model_serializer;
