// The implementation limits that a context reports and enforces.
#pragma once

#include "registry/api.h"

/// Sizes of the arrays in a context. No limit exceeds its capacity.
enum {
    FAKEGL_MAX_VERTEX_ATTRIBUTES = 16,
    FAKEGL_MAX_DRAW_BUFFERS = 4,
    FAKEGL_MAX_TEXTURE_UNITS = 32,
    FAKEGL_MAX_UNIFORM_BUFFER_BINDINGS = 24,
    FAKEGL_MAX_FEEDBACK_BUFFERS = 4,
    FAKEGL_MAX_SAMPLES = 4,
    FAKEGL_MAX_ANISOTROPY = 16,
};

/// The limits on which the default profile and the minimum profile differ.
typedef struct fakegl_limits {
    GLint version;      ///< Of a context that asks for no more.
    GLint texture_size; ///< Also of cube maps, renderbuffers and viewports.
    GLint texture_size_3d;
    GLint array_texture_layers;
    GLint texture_lod_bias;
    GLint vertex_uniform_vectors;
    GLint fragment_uniform_vectors;
    GLint varying_vectors;
    GLint uniform_block_size;
    GLint uniform_buffer_alignment;
    GLint point_size;
    GLint line_width;
} fakegl_limits;

/// What a driver offers unless told otherwise.
extern const fakegl_limits fakegl_default_limits;

/// The least that OpenGL ES 3.0 allows.
extern const fakegl_limits fakegl_minimum_limits;
