// glClear and glClearBuffer*.
#include "gl/context.h"
#include "gl/texture/textures.h"
#include "gl_functions.h"

enum {
    ALL_COLOR_TARGETS = (1 << FAKEGL_MAX_DRAW_BUFFERS) - 1
};

/// Clears what `request` names, under the context's scissor box and masks.
static void clear(fakegl_context *context, raster_clear_desc request) {
    raster_target target;
    if (!fakegl_draw_target(context, &target) || context->state.rasterizer_discard)
        return;
    const raster_state *state = fakegl_translated_state(context);
    request.target = &target;
    request.scissor = state->scissor_enabled ? &state->scissor : NULL;
    request.masked_channels = state->masked_channels;
    request.clear_depth &= context->state.depth_mask;
    request.depth = ASSAY_CLAMP(request.depth, 0.0f, 1.0f);
    request.stencil_write_mask &= (uint8_t)context->state.stencil[0].write_mask;
    fakegl_note_drawn(context, request.color_targets, request.clear_depth,
                      request.stencil_write_mask != 0);
    request.tag = fakegl_gpu_begin_draw(context, NULL);
    if (raster_clear(context->raster, &request) != ASSAY_OK)
        fakegl_out_of_memory(context);
}

void fakegl_gl_clear(fakegl_context *context, GLbitfield mask) {
    const GLbitfield unknown =
        mask & ~(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    if (unknown) {
        fakegl_error(context, GL_INVALID_VALUE, "0x%X are not the bits of buffers", unknown);
        return;
    }
    const fakegl_state *state = &context->state;
    raster_clear_desc request = {
        .color_targets = mask & GL_COLOR_BUFFER_BIT ? ALL_COLOR_TARGETS : 0,
        .clear_depth = mask & GL_DEPTH_BUFFER_BIT,
        .depth = state->clear_depth,
        .stencil_write_mask = mask & GL_STENCIL_BUFFER_BIT ? UINT8_MAX : 0,
        .stencil = (uint8_t)state->clear_stencil,
    };
    memcpy(request.color, state->clear_color, sizeof request.color);
    clear(context, request);
}

/// Checks a glClearBuffer* call, whose function takes the buffers `first` and `second`.
static bool check_buffer(fakegl_context *context, GLenum buffer, GLint index, GLenum first,
                         GLenum second) {
    if (buffer != first && buffer != second)
        return fakegl_invalid_enum(context, buffer, "buffer that this function clears");
    return fakegl_check_not_negative(context, index, "the draw buffer") &&
           fakegl_check_index(context, index, buffer == GL_COLOR ? context->limits.draw_buffers : 1,
                              "draw buffer");
}

static void clear_color(fakegl_context *context, GLint index, const void *color) {
    raster_clear_desc request = {.color_targets = (uint8_t)(1 << index)};
    memcpy(request.color, color, sizeof request.color);
    clear(context, request);
}

void fakegl_gl_clear_bufferfv(fakegl_context *context, GLenum buffer, GLint index,
                              const GLfloat *value) {
    if (!check_buffer(context, buffer, index, GL_COLOR, GL_DEPTH))
        return;
    if (buffer == GL_COLOR)
        clear_color(context, index, value);
    else
        clear(context, (raster_clear_desc){.clear_depth = true, .depth = *value});
}

void fakegl_gl_clear_bufferiv(fakegl_context *context, GLenum buffer, GLint index,
                              const GLint *value) {
    if (!check_buffer(context, buffer, index, GL_COLOR, GL_STENCIL))
        return;
    if (buffer == GL_COLOR)
        clear_color(context, index, value);
    else
        clear(context,
              (raster_clear_desc){.stencil_write_mask = UINT8_MAX, .stencil = (uint8_t)*value});
}

void fakegl_gl_clear_bufferuiv(fakegl_context *context, GLenum buffer, GLint index,
                               const GLuint *value) {
    if (check_buffer(context, buffer, index, GL_COLOR, GL_COLOR))
        clear_color(context, index, value);
}

void fakegl_gl_clear_bufferfi(fakegl_context *context, GLenum buffer, GLint index, GLfloat depth,
                              GLint stencil) {
    if (check_buffer(context, buffer, index, GL_DEPTH_STENCIL, GL_DEPTH_STENCIL))
        clear(context, (raster_clear_desc){.clear_depth = true,
                                           .depth = depth,
                                           .stencil_write_mask = UINT8_MAX,
                                           .stencil = (uint8_t)stencil});
}
