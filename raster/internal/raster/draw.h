// The description of a draw and of a clear. Zero is the default of every field.
#pragma once

#include "raster/image.h"
#include "raster/sample.h"
#include "raster/shader.h"
#include "raster/state.h"

#include <stddef.h>

/// A vertex and a fragment shader, with what the rasterizer has learnt about them.
typedef struct raster_pipeline raster_pipeline;

/// How to make a pipeline. Varying i of the vertex shader feeds varying i of the fragment shader.
typedef struct raster_pipeline_desc {
    const raster_shader *vertex;
    const raster_shader *fragment;
    uint64_t centroid_varyings; ///< A bit for each that is interpolated within the primitive.
    assay_error *error;         ///< May be NULL.
} raster_pipeline_desc;

/// What is drawn into: views of one layer each. An absent image has no texels; all others have the
/// same sample count and are at least `width` by `height`.
typedef struct raster_target {
    uint32_t width, height;
    raster_image colors[RASTER_MAX_COLOR_TARGETS]; ///< By the shader's output location.
    raster_image depth;
    raster_image stencil; ///< May be the same image as `depth`.
} raster_target;

/// How vertices join into primitives. Flat varyings come from a primitive's last vertex.
typedef enum raster_topology {
    RASTER_TOPOLOGY_POINTS,
    RASTER_TOPOLOGY_LINES,
    RASTER_TOPOLOGY_LINE_LOOP,
    RASTER_TOPOLOGY_LINE_STRIP,
    RASTER_TOPOLOGY_TRIANGLES,
    RASTER_TOPOLOGY_TRIANGLE_STRIP,
    RASTER_TOPOLOGY_TRIANGLE_FAN,
} raster_topology;

/// How a component of an attribute is stored.
typedef enum raster_attribute_type {
    RASTER_ATTRIBUTE_CONSTANT, ///< Not in memory: every vertex reads `constant`.
    RASTER_ATTRIBUTE_INT8,
    RASTER_ATTRIBUTE_UINT8,
    RASTER_ATTRIBUTE_INT16,
    RASTER_ATTRIBUTE_UINT16,
    RASTER_ATTRIBUTE_INT32,
    RASTER_ATTRIBUTE_UINT32,
    RASTER_ATTRIBUTE_FIXED, ///< 16.16.
    RASTER_ATTRIBUTE_HALF,
    RASTER_ATTRIBUTE_FLOAT,
    RASTER_ATTRIBUTE_INT_2_10_10_10, ///< Four components in a word, x in the low bits.
    RASTER_ATTRIBUTE_UINT_2_10_10_10,
} raster_attribute_type;

/// Where one input location of the vertex shader comes from. No alignment is needed.
typedef struct raster_attribute {
    raster_attribute_type type;
    uint8_t components; ///< 1 to 4; the others read (0, 0, 0, 1).
    bool normalized;
    bool integer;         ///< Passed on as integers, not converted to floats.
    uint32_t stride;      ///< Bytes between elements, never a stand-in for "packed".
    uint32_t divisor;     ///< 0 steps by vertex; n steps every n instances.
    const void *data;     ///< Element 0.
    size_t size;          ///< Bytes that may be read from `data`; SIZE_MAX if not known.
    uint32_t constant[4]; ///< The bits of the value, for RASTER_ATTRIBUTE_CONSTANT.
} raster_attribute;

/// The index list of a draw.
typedef struct raster_indices {
    uint8_t width; ///< Bytes an index: 1, 2 or 4. With 0 the draw has no indices.
    bool restart;  ///< The index with all bits set begins a new strip, fan or loop.
    const void *data;
    size_t size; ///< Bytes that may be read from `data`; SIZE_MAX if not known.
} raster_indices;

/// Where transform feedback writes. The words of a vertex are packed.
typedef struct raster_feedback_buffer {
    void *data;              ///< Where the draw's first vertex goes.
    size_t size;             ///< Bytes from there; primitives that do not fit are left out.
    const uint32_t *outputs; ///< For each word of a vertex, the vertex shader's output.
    uint32_t output_count;
} raster_feedback_buffer;

/// Transform feedback. It is written before `raster_draw` returns.
typedef struct raster_feedback {
    raster_feedback_buffer buffers[RASTER_MAX_FEEDBACK_BUFFERS];
    uint32_t buffer_count;
    uint64_t primitives_written; ///< Each draw adds to it.
} raster_feedback;

/// An occlusion query. Draws add to it as they complete: keep it alive and leave it alone until
/// `raster_finish`.
typedef struct raster_query {
    uint64_t samples_passed;
} raster_query;

/// One draw call. Nothing that it points to need outlive the call, but for texels, the image
/// arrays of sampler views, the pipeline and the query. A draw that samples its own target reads
/// the texels as they were before it.
typedef struct raster_draw_desc {
    const raster_target *target;
    const raster_state *state;
    const raster_pipeline *pipeline;
    const raster_block *blocks; ///< By number; only those that a stage reads are touched.
    const raster_sampler *const *samplers; ///< By slot; likewise. They are copied.
    const raster_attribute *attributes;    ///< RASTER_MAX_VERTEX_ATTRIBUTES, by location.
    raster_topology topology;
    raster_indices indices;
    uint32_t first;          ///< The first vertex, when there are no indices.
    uint32_t count;          ///< Vertices, or indices, of each instance.
    uint32_t instance_count; ///< 0 draws nothing.
    /// How many vertices lie from the least index to the greatest; 0 if that is not known.
    uint32_t vertex_range;
    /// Sampler slots, as bits, that give RASTER_EVENT_SAMPLED: incomplete textures, say.
    uint32_t watched_samplers;
    raster_feedback *feedback; ///< May be NULL.
    raster_query *query;       ///< May be NULL.
    uint64_t tag;              ///< The caller's name for the draw in events and probe hits.
} raster_draw_desc;

/// One clear, of any of a target's images.
typedef struct raster_clear_desc {
    const raster_target *target;
    const raster_rect *scissor; ///< NULL clears the whole target.
    uint8_t color_targets;      ///< Which colour images are cleared, as bits.
    uint8_t masked_channels;    ///< RASTER_CHANNEL_* bits that are NOT written.
    raster_scalar color[4];     ///< Read as each image's format says.
    bool clear_depth;
    float depth;                ///< In [0, 1].
    uint8_t stencil_write_mask; ///< 0 leaves the stencil alone.
    uint8_t stencil;
    uint64_t tag; ///< The caller's name for the clear in probe hits.
} raster_clear_desc;
