/// Reading a glTF 2 document into a model's description.
#pragma once

#include "assay/model_extension.h"
#include "base/memory.h"

/// The most that one file may unpack to, in bytes: accessors and images can be shared many times.
#define ASSAY_GLTF_MAX_UNPACKED ((uint64_t)512 << 20)

/// Borrowed bytes.
typedef struct assay_gltf_bytes {
    const uint8_t *data;
    size_t size;
} assay_gltf_bytes;

/// A file while it is read.
typedef struct assay_gltf {
    const assay_asset_source *source;
    assay_value root;
    assay_gltf_bytes binary_chunk;
    assay_arena memory;
    uint64_t unpacked;
    bool has_morph_targets;

    // By their index in the file; zero until they are first needed.
    assay_gltf_bytes *buffers;
    uint32_t *texture_numbers; ///< the index in `textures`, plus one

    uint32_t *bone_of_node;
    ASSAY_ARRAY(assay_bone) bones;
    ASSAY_ARRAY(assay_joint) joints;
    ASSAY_ARRAY(assay_geometry_data) geometries;
    ASSAY_ARRAY(assay_model_texture) textures;
    ASSAY_ARRAY(assay_model_part) parts;
    ASSAY_ARRAY(assay_animation_clip) clips;
} assay_gltf;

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

/// Zeroed room for `count` items, which counts toward the limit; `place` is blamed for passing it.
assay_status assay_gltf_allocate(assay_gltf *file, assay_value place, uint64_t count, size_t size,
                                 void *items);

/// The bytes that a `uri` names: base64 data, or a file.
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

/// How a surface's texture coordinates are found.
typedef struct assay_gltf_mapping {
    uint32_t set;
    assay_affine transform;
} assay_gltf_mapping;

/// Reads the material that an index names, or the default one if that is absent.
assay_status assay_gltf_material(assay_gltf *file, assay_value index, assay_surface *surface,
                                 assay_gltf_mapping *mapping);

/// An 8-bit sRGB colour from a linear one.
assay_color assay_gltf_color(const float linear[4]);

/// Adds a primitive's geometry to the file, and fills `part` but for its joints. `has_part` is
/// false if it has nothing to draw.
assay_status assay_gltf_primitive(assay_gltf *file, assay_value primitive, bool is_skinned,
                                  assay_model_part *part, bool *has_part);

/// Makes a bone of each node, and parts of the meshes in the file's scene.
assay_status assay_gltf_nodes(assay_gltf *file);

/// Makes a clip of each animation. The nodes come first.
assay_status assay_gltf_animations(assay_gltf *file);

/// The asset type.
extern const assay_asset_type assay_gltf_asset;

/// The node type.
extern const assay_serializer assay_model_serializer;
