// The implementation limits that a context reports and enforces.
#pragma once

#include "raster/ir.h"
#include "raster/state.h"
#include "registry/api.h"

/// Sizes of arrays in the driver. No profile's limit exceeds its capacity here or in raster/.
enum {
    FAKEGL_MAX_VERTEX_ATTRIBUTES = RASTER_MAX_VERTEX_ATTRIBUTES,
    FAKEGL_MAX_DRAW_BUFFERS = RASTER_MAX_COLOR_TARGETS,
    FAKEGL_MAX_TEXTURE_UNITS = RASTER_MAX_SAMPLERS,
    FAKEGL_MAX_UNIFORM_BUFFER_BINDINGS = RASTER_MAX_BLOCKS - 1, ///< One is the default block.
    FAKEGL_MAX_FEEDBACK_BUFFERS = RASTER_MAX_FEEDBACK_BUFFERS,
};

/// The limits of one context.
typedef struct fakegl_limits {
    GLint texture_size; ///< Also of cube maps, renderbuffers, viewports and windows.
    GLint texture_size_3d;
    GLint array_texture_layers;
    GLint texture_lod_bias; ///< The largest magnitude; that of a lookup is clamped to it.
    GLint anisotropy;
    GLint min_texel_offset, max_texel_offset;
    GLint texture_units;
    GLint stage_samplers; ///< In each shader.

    GLint vertex_attributes;
    GLint vertex_uniform_vectors;
    GLint fragment_uniform_vectors;
    GLint varying_vectors;
    GLint vertex_output_vectors;

    GLint stage_uniform_blocks; ///< In each shader.
    GLint uniform_buffer_bindings;
    GLint uniform_block_size;
    GLint uniform_buffer_alignment;

    GLint feedback_buffers; ///< Also how many varyings can be captured separately.
    GLint feedback_interleaved_components;
    GLint feedback_separate_components;

    GLint draw_buffers; ///< Also colour attachments.
    GLint samples;
    GLint point_size;
    GLint line_width;
} fakegl_limits;
