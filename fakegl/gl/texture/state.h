// A context's bindings of textures, samplers, renderbuffers and framebuffers.
#pragma once

#include "gl/texture/framebuffer.h"
#include "gl/texture/pixels.h"
#include "gl/texture/texture.h"

/// One texture unit. Where nothing else is bound, it holds the context's texture 0.
typedef struct fakegl_texture_unit {
    fakegl_texture *textures[FAKEGL_SHAPE_COUNT];
    fakegl_sampler *sampler;
} fakegl_texture_unit;

/// Each pointer to an object holds a reference.
struct fakegl_texture_state {
    fakegl_texture_unit units[FAKEGL_MAX_TEXTURE_UNITS];
    GLuint active_unit;
    fakegl_texture *default_textures[FAKEGL_SHAPE_COUNT];
    fakegl_renderbuffer *renderbuffer;
    fakegl_framebuffer *default_framebuffer;
    fakegl_framebuffer_binding draw, read;
    fakegl_pixel_store pack, unpack;
};

/// The unit that glActiveTexture chose.
static inline fakegl_texture_unit *fakegl_active_unit(const fakegl_context *context) {
    return &context->textures->units[context->textures->active_unit];
}
