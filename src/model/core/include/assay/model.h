/// A model: its skeleton, geometry, surfaces, cameras, lights and animation clips. It never changes
/// once made, and holds nothing of GL. Space is right-handed, with y up.
#pragma once

#include "assay/error.h"
#include "assay/model_material.h"

enum {
    /// The most bones of a model.
    ASSAY_MODEL_MAX_BONES = 1 << 16,
    /// The most joints that one part is skinned to.
    ASSAY_MODEL_MAX_PART_JOINTS = 256,
    /// The most parts, and the most joints of all parts together.
    ASSAY_MODEL_MAX_PARTS = 1 << 17,
    /// The most morph targets of one part whose weights are not 0 at once.
    ASSAY_MODEL_MAX_ACTIVE_MORPHS = 192,
};

/// A rotation, as a unit quaternion.
typedef struct assay_quaternion {
    float x, y, z, w;
} assay_quaternion;

/// Scales, then rotates, then translates.
typedef struct assay_trs {
    assay_vec3 translation;
    assay_quaternion rotation;
    assay_vec3 scale;
} assay_trs;

/// The transform that changes nothing.
static inline assay_trs assay_trs_identity(void) {
    const assay_trs identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    return identity;
}

/// The matrix of a transform.
ASSAY_API assay_mat4 assay_trs_matrix(const assay_trs *transform);

/// Turns about x, then y, then z, by so many degrees counterclockwise.
ASSAY_API assay_quaternion assay_quaternion_from_degrees(assay_vec3 degrees);

/// One node of the skeleton.
typedef struct assay_bone {
    const char *name;
    int32_t parent; ///< an earlier bone, or ASSAY_MODEL_NONE
    assay_trs rest; ///< in its parent's space
    /// Unless it is all zero, this follows `rest` and is not animated.
    assay_mat4 fixed;
    /// Hides its parts and lights, and those of the bones below it.
    bool is_hidden;
} assay_bone;

/// What a vertex is skinned to: a bone, and the matrix from the geometry's space to the bone's.
typedef struct assay_joint {
    uint32_t bone;
    assay_mat4 inverse_bind;
} assay_joint;

/// What a geometry's indices make.
typedef enum assay_primitive_kind {
    ASSAY_PRIMITIVE_TRIANGLES, ///< counterclockwise
    ASSAY_PRIMITIVE_LINES,     ///< a pixel wide, and unlit unless they have normals
    ASSAY_PRIMITIVE_POINTS,    ///< likewise
} assay_primitive_kind;

/// What one morph target adds to each vertex, at a weight of 1. Any array may be NULL.
typedef struct assay_morph_target {
    const assay_vec3 *positions, *normals, *tangents;
    const float *linear_colors; ///< four each
    const assay_vec2 *coordinates[ASSAY_MODEL_MAX_COORDINATE_SETS];
} assay_morph_target;

/// Vertices and their indices. Each array has an entry for each vertex, and only `positions` is
/// required.
typedef struct assay_geometry_data {
    uint32_t vertex_count, index_count;
    const assay_vec3 *positions, *normals;
    const assay_vec2 *texture_coordinates;
    const assay_color *colors; ///< in sRGB
    /// Four for each set, counted from the part's first joint. Without them a vertex follows that
    /// joint.
    const uint16_t *joints;
    const float *weights;
    const uint32_t *indices; ///< three for each triangle, two for a line and one for a point
    assay_primitive_kind kind;
    uint32_t more_joint_sets; ///< beyond the first
    /// Four each: a direction, and the sign of the bitangent. Without them, tangents follow the
    /// texture coordinates.
    const float *tangents;
    /// Four each. They stand in for `colors`, and are blended in linear light.
    const float *linear_colors;
    /// The sets after `texture_coordinates`.
    const assay_vec2 *more_coordinates[ASSAY_MODEL_MAX_COORDINATE_SETS - 1];
    const assay_morph_target *targets;
    uint32_t target_count;
} assay_geometry_data;

/// What a surface does with its alpha.
typedef enum assay_alpha_mode {
    ASSAY_ALPHA_MODE_OPAQUE, ///< ignores it
    ASSAY_ALPHA_MODE_MASK,   ///< is opaque from `alpha_cutoff` up, and absent below
    ASSAY_ALPHA_MODE_BLEND,  ///< is translucent, and drawn after what is opaque, back to front
} assay_alpha_mode;

/// How a model's texture goes on past its edges.
typedef enum assay_model_wrap {
    ASSAY_MODEL_WRAP_REPEAT,
    ASSAY_MODEL_WRAP_CLAMP,
    ASSAY_MODEL_WRAP_MIRROR,
} assay_model_wrap;

/// How a model's texture is sampled where it is drawn smaller than it is.
typedef enum assay_model_minify {
    ASSAY_MODEL_MINIFY_AS_MAGNIFIED, ///< as `nearest` says
    ASSAY_MODEL_MINIFY_LINEAR,
    ASSAY_MODEL_MINIFY_NEAREST,
} assay_model_minify;

/// RGBA8 with straight alpha, top row first, and how it is sampled.
typedef struct assay_model_texture {
    uint32_t width, height;
    const uint8_t *pixels;
    assay_model_wrap wrap_x, wrap_y;
    bool nearest, no_mipmaps;
    /// Between the texels of one level, and between two levels.
    assay_model_minify min_filter, mipmap_filter;
} assay_model_texture;

/// The look of a part.
typedef struct assay_surface {
    assay_color color;
    int32_t texture; ///< or ASSAY_MODEL_NONE
    assay_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided, unlit;
    /// One of the model's materials, counted from 1. It sets `color`, `texture` and `alpha_cutoff`.
    /// With 0, the rest is as in the default material.
    uint32_t material;
} assay_surface;

/// One draw: a geometry, under a run of the model's joints.
typedef struct assay_model_part {
    uint32_t geometry, first_joint, joint_count;
    assay_surface surface;
    /// The first of the model's morph weights that its geometry's targets take, one each.
    uint32_t first_morph;
    /// Whether `bone` is set. A part is hidden with its bone, and its triangles turn over when that
    /// is mirrored. Otherwise its first joint decides both.
    bool has_bone;
    uint32_t bone;
} assay_model_part;

/// A camera at a bone's origin. It looks along -z, with y up. A track can drive all before
/// `is_orthographic`.
typedef struct assay_model_camera {
    float radians;        ///< the vertical field of view, in perspective
    float aspect;         ///< its width over its height, in perspective; zero is the viewport's
    assay_vec2 half_size; ///< of what an orthographic camera shows
    float near, far;      ///< in perspective, a `far` of zero is endless

    bool is_orthographic;
    uint32_t bone;
    const char *name;
} assay_model_camera;

/// What a track drives.
typedef enum assay_track_target {
    ASSAY_TRACK_TRANSLATION,
    ASSAY_TRACK_ROTATION,
    ASSAY_TRACK_SCALE,
    ASSAY_TRACK_VISIBILITY, ///< of a bone, which is shown from 0.5 up
    ASSAY_TRACK_MORPH_WEIGHTS,
    ASSAY_TRACK_MATERIAL,
    ASSAY_TRACK_LIGHT,
    ASSAY_TRACK_CAMERA,
} assay_track_target;

/// How a track gets from one key to the next.
typedef enum assay_interpolation {
    ASSAY_INTERPOLATION_LINEAR, ///< for rotations, along the shorter arc at an even pace
    ASSAY_INTERPOLATION_STEP,
    ASSAY_INTERPOLATION_CUBIC, ///< Hermite: a key is its in-tangent, its value and its out-tangent
} assay_interpolation;

/// The keys of one member of one thing. Before the first and after the last it holds their values.
typedef struct assay_track {
    uint32_t bone; ///< or the index of a material, a light, a camera or the first morph weight
    assay_track_target target;
    assay_interpolation interpolation;
    uint32_t key_count;
    const float *times;  ///< in seconds, never falling
    const float *values; ///< 3 floats a value, 4 for a rotation, and `width` for what follows scale
    uint32_t width;
    /// In a material, a light or a camera: the `offsetof` of the first float that it drives.
    uint32_t member;
} assay_track;

/// An animation. It lasts from 0 to its latest key, or to `duration` if that is later.
typedef struct assay_animation_clip {
    const char *name;
    const assay_track *tracks;
    uint32_t track_count;
    float duration;
} assay_animation_clip;

/// Describes a model. Everything is copied.
typedef struct assay_model_desc {
    const char *label;
    const assay_bone *bones;
    const assay_joint *joints;
    const assay_geometry_data *geometries;
    const assay_model_texture *textures;
    const assay_model_part *parts;
    const assay_animation_clip *clips;
    uint32_t bone_count, joint_count, geometry_count, texture_count, part_count, clip_count;
    const float *morph_weights;     ///< at rest
    const char *const *morph_names; ///< one for each weight, or NULL
    const assay_model_material *materials;
    const assay_model_light *lights;
    const assay_model_camera *cameras;
    uint32_t morph_count, material_count, light_count, camera_count;
    assay_lighting lighting;
} assay_model_desc;

/// A model. It counts its holders, and one thread uses it at a time.
typedef struct assay_model assay_model;

/// Checks and copies a model. An index out of range, a value that is not finite, and too many
/// bones are refused by name.
ASSAY_API assay_status assay_model_create(const assay_model_desc *desc, assay_model **model,
                                          assay_error *error);

/// Adds a holder. Each instance is one.
ASSAY_API assay_model *assay_model_retain(assay_model *model);

/// Takes a holder away, and frees the model after the last. Accepts NULL.
ASSAY_API void assay_model_release(assay_model *model);

/// The model's own copy of its description.
ASSAY_API const assay_model_desc *assay_model_query(const assay_model *model);

/// How long a clip lasts, in seconds; 0 if there is no such clip.
ASSAY_API float assay_model_clip_duration(const assay_model *model, uint32_t clip);

/// No vertex lies farther than this from the origin, in any blend of the clips and at any morph
/// weights from 0 to 1.
ASSAY_API float assay_model_reach(const assay_model *model);

/// One clip in an instance's pose.
typedef struct assay_clip_layer {
    uint32_t clip;
    /// From 0 to 1: how far it pulls the bones that it drives from where earlier layers left them.
    float weight;
    /// The clip's time is `start + speed * time`.
    double start, speed;
    /// Otherwise it stops at its end.
    bool loops;
} assay_clip_layer;

/// Samples and blends `layers` at `time`, and writes each bone's matrix to the model's space.
ASSAY_API assay_status assay_model_pose(const assay_model *model, const assay_clip_layer *layers,
                                        uint32_t layer_count, double time, assay_mat4 *bones,
                                        assay_error *error);

/// A box around every vertex, under matrices that assay_model_pose wrote, and at any morph weights
/// that the clips give. It leaves out parts that are always hidden.
ASSAY_API void assay_model_box(const assay_model *model, const assay_mat4 *bones, assay_vec3 *least,
                               assay_vec3 *most);
