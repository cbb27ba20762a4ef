/// A pipeline: how the values of a vertex are laid out on their way to the fragment shader.
///
/// Values that are interpolated are *channels*, in groups of four so that setup handles a group as
/// one vector. The first group holds all that a fused path interpolates.
#pragma once

#include "raster/draw.h"

/// The channels of the first group. Those after Z and INVERSE_W are corrected for perspective.
enum {
    RASTER_CHANNEL_Z,
    RASTER_CHANNEL_INVERSE_W,
    RASTER_CHANNEL_U, ///< The fused paths' texture coordinates, if the shader has any.
    RASTER_CHANNEL_V,
    RASTER_GROUP_SIZE,
};

enum {
    RASTER_MAX_CHANNELS = RASTER_GROUP_SIZE + RASTER_MAX_VARYINGS, ///< With the point coordinates.
    RASTER_MAX_FORMS = 4,
    RASTER_MAX_GUARDS = 4,
    RASTER_MAX_TERMS = 4,
    RASTER_VERTEX_HEADER_WORDS = 4,
    RASTER_TINT_WORDS = 8,
    /// Channels and flat values, the padding of the latter, and a tint.
    RASTER_MAX_VERTEX_VALUES = RASTER_MAX_CHANNELS + RASTER_GROUP_SIZE + RASTER_TINT_WORDS,
};

/// The vertex stage's own registers, which come first in its scratch memory. Those of the vertex
/// shader follow, then those of the fusion's slice. Each is an offset in scalars.
enum {
    RASTER_REGISTER_ZERO = 0 * RASTER_LANES,
    RASTER_REGISTER_ONE = 1 * RASTER_LANES,
    RASTER_REGISTER_X = 2 * RASTER_LANES,
    RASTER_REGISTER_Y = 3 * RASTER_LANES,
    RASTER_REGISTER_Z = 4 * RASTER_LANES,
    RASTER_REGISTER_INVERSE_W = 5 * RASTER_LANES,
    RASTER_REGISTER_OUTSIDE = 6 * RASTER_LANES,
    RASTER_REGISTER_CHOICE = 7 * RASTER_LANES,
    RASTER_REGISTER_TINT = 8 * RASTER_LANES, ///< The first of RASTER_TINT_WORDS.
    RASTER_REGISTER_SHADER = (8 + RASTER_TINT_WORDS) * RASTER_LANES,
};

/// In place of a texel's channel: the number 1.
enum {
    RASTER_TEXEL_ONE = 4
};

/// A register that must hold a given truth value.
typedef struct raster_guard {
    uint32_t condition;
    bool expected;
} raster_guard;

/// Registers whose sum is what a meter reads.
typedef struct raster_sum_of_terms {
    uint32_t count;
    uint32_t terms[RASTER_MAX_TERMS];
} raster_sum_of_terms;

/// One way in which a fragment shader is a fused path. Where its guards hold, the colour is
///
///     x = texel[swizzle] * tint.before;
///     if (premultiplies) x.rgb *= x.a;
///     color = x * tint.after;
///
/// with exactly these roundings. The sampler and the tint are registers of the vertex stage.
typedef struct raster_form {
    bool textured;
    bool swizzled;
    bool premultiplies;
    bool tints_after; ///< If not, `tint.after` is 1.
    /// The coordinates are kept within `tint.limits`. Such a form has no other use for those words:
    /// it neither premultiplies nor tints after.
    bool clamps;
    uint8_t swizzle[4]; ///< A channel of the texel, or RASTER_TEXEL_ONE.
    uint32_t guard_count;
    raster_guard guards[RASTER_MAX_GUARDS];
    uint32_t sampler;
    uint32_t tint[RASTER_TINT_WORDS];
    raster_sum_of_terms work[RASTER_METER_COUNT];
} raster_form;

/// The fused paths of a fragment shader.
typedef struct raster_fusion {
    uint32_t form_count;
    raster_form forms[RASTER_MAX_FORMS]; ///< Their guards exclude each other.
    bool textured;                       ///< Some form is.
    uint32_t coordinates[2];             ///< If so, the input slots that all of them sample at.
    bool sets_lod;                       ///< Some form has a level of detail or a bias of its own.
    uint32_t lookup_count;               ///< In the whole shader.
    bool fetches;                        ///< One of those lookups is a texel fetch.
    /// The part of the shader that gives guards, samplers and tints. It runs once a vertex, which
    /// stands for the whole primitive if the slice's inputs are the same at every vertex.
    raster_shader *slice;
    uint32_t slice_registers; ///< Where its scratch memory starts.
} raster_fusion;

/// Where an input of the fragment shader comes from.
typedef struct raster_route {
    uint32_t source; ///< A channel, or the index of a flat value.
    uint32_t offset; ///< Of the input's register.
} raster_route;

/// In place of the offset of a register that the fragment shader does not have.
#define RASTER_ABSENT UINT32_MAX

/// The registers of a fragment shader, by meaning.
typedef struct raster_fragment_ports {
    uint32_t smooth_count, flat_count;
    raster_route smooth[RASTER_MAX_CHANNELS];
    uint64_t centroids; ///< A bit for each of `smooth` that is taken within the primitive.
    raster_route flat[RASTER_MAX_VARYINGS];
    uint32_t x, y, z, inverse_w, front_facing;
    bool reads_named; ///< It has any of those five.
    uint32_t colors[RASTER_MAX_COLOR_TARGETS][4];
    uint32_t depth, discard;
    uint32_t meters[RASTER_METER_COUNT];
    uint32_t varying_meters;  ///< A bit for each that may differ within a draw.
    uint32_t targets_written; ///< A bit for each colour target that has an output.
} raster_fragment_ports;

struct raster_pipeline {
    const raster_shader *vertex, *fragment;
    const raster_shader_info *vertex_info, *fragment_info;
    uint32_t scratch_size; ///< Bytes, for either stage.
    uint32_t group_count;
    uint32_t flat_words; ///< Flat values, rounded up to whole groups.
    /// The channels of the point coordinates; 0 for one that is not read.
    uint32_t point_s, point_t;
    /// The register of each output of the vertex shader; zeros for those that it does not write.
    uint32_t outputs[RASTER_OUTPUT_COUNT];
    bool vertex_meters_vary; ///< They may differ within a draw.
    /// The register of each word of a raster_vertex.
    uint32_t vertex_words[RASTER_VERTEX_HEADER_WORDS + RASTER_MAX_VERTEX_VALUES];
    /// All ones for each channel that must be constant over a primitive for it to be fused.
    uint32_t steady_channels[RASTER_MAX_CHANNELS];
    raster_fragment_ports ports;
    raster_fusion fusion;
};

/// Finds the fused paths of `shader`, which may be none. The slice's scratch memory will start at
/// `slice_registers`.
assay_status raster_fusion_find(raster_fusion *fusion, const raster_shader *shader,
                                uint32_t slice_registers, assay_error *error);

/// Frees a pipeline that no pending draw uses.
void raster_pipeline_free(raster_pipeline *pipeline);
