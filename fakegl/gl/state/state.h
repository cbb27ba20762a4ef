// The fixed-function state of a context, as the program set it.
#pragma once

#include "raster/state.h"
#include "registry/api.h"

typedef struct fakegl_context fakegl_context;

/// The stencil test of one facing.
typedef struct fakegl_stencil_face {
    GLenum function;
    GLint reference;
    GLuint value_mask;
    GLuint write_mask;
    GLenum fail, depth_fail, depth_pass;
} fakegl_stencil_face;

/// Everything that glEnable and the plain setters change.
typedef struct fakegl_state {
    bool blend, cull_face, depth_test, dither, polygon_offset_fill, primitive_restart;
    bool rasterizer_discard, sample_alpha_to_coverage, sample_coverage, scissor_test, stencil_test;

    raster_rect viewport;
    GLfloat depth_range[2];
    GLfloat line_width;
    GLenum cull_face_mode, front_face;
    GLfloat polygon_offset[2]; ///< Factor, units.
    GLfloat sample_coverage_value;
    bool sample_coverage_invert;

    raster_rect scissor;
    fakegl_stencil_face stencil[2]; ///< Front, back.
    GLenum depth_function;
    GLenum blend_equation[2]; ///< Colour, alpha.
    GLenum blend_factors[4];  ///< Source and destination colour, source and destination alpha.
    GLfloat blend_color[4];
    bool color_mask[4];
    bool depth_mask;

    GLfloat clear_color[4];
    GLfloat clear_depth;
    GLint clear_stencil;

    GLenum generate_mipmap_hint, derivative_hint;
} fakegl_state;

/// The state of a new context.
extern const fakegl_state fakegl_initial_state;

/// The switch that glEnable sets for `capability`, or NULL if the context has none.
bool *fakegl_capability(fakegl_context *context, GLenum capability);

/// The context's state in the rasterizer's terms, translated anew only after a change.
const raster_state *fakegl_translated_state(fakegl_context *context);
