// Sets up and tears down a context's texture state, and answers the queries of it.
#include "gl/texture/state.h"

#include "base/memory.h"

enum {
    INITIAL_ALIGNMENT = 4
};

bool fakegl_textures_create(fakegl_context *context) {
    fakegl_texture_state *state = context->textures = ASSAY_NEW(fakegl_texture_state);
    if (!state)
        return false;
    state->pack.alignment = state->unpack.alignment = INITIAL_ALIGNMENT;
    for (int shape = 0; shape < FAKEGL_SHAPE_COUNT; shape++) {
        fakegl_texture *texture =
            fakegl_texture_create_default(context, (raster_texture_shape)shape);
        if (!texture)
            return false;
        state->default_textures[shape] = texture;
        for (size_t unit = 0; unit < FAKEGL_MAX_TEXTURE_UNITS; unit++)
            state->units[unit].textures[shape] = fakegl_object_retain(texture);
    }
    state->default_framebuffer = fakegl_framebuffer_create_default(context);
    state->draw.framebuffer = fakegl_object_retain(state->default_framebuffer);
    state->read.framebuffer = fakegl_object_retain(state->default_framebuffer);
    return state->default_framebuffer;
}

void fakegl_textures_destroy(fakegl_context *context) {
    fakegl_texture_state *state = context->textures;
    if (!state)
        return;
    for (size_t unit = 0; unit < FAKEGL_MAX_TEXTURE_UNITS; unit++) {
        fakegl_object_release(state->units[unit].sampler);
        for (size_t shape = 0; shape < FAKEGL_SHAPE_COUNT; shape++)
            fakegl_object_release(state->units[unit].textures[shape]);
    }
    for (size_t shape = 0; shape < FAKEGL_SHAPE_COUNT; shape++)
        fakegl_object_release(state->default_textures[shape]);
    fakegl_object_release(state->renderbuffer);
    fakegl_object_release(state->draw.framebuffer);
    fakegl_object_release(state->read.framebuffer);
    fakegl_object_release(state->default_framebuffer);
    assay_free(state);
    context->textures = NULL;
}

static bool get_binding(const fakegl_context *context, GLenum name, fakegl_value *value) {
    const fakegl_texture_state *state = context->textures;
    const fakegl_texture_unit *unit = fakegl_active_unit(context);
    const struct {
        GLenum name;
        const void *object;
    } bindings[] = {
        {GL_TEXTURE_BINDING_2D, unit->textures[RASTER_TEXTURE_2D]},
        {GL_TEXTURE_BINDING_CUBE_MAP, unit->textures[RASTER_TEXTURE_CUBE]},
        {GL_TEXTURE_BINDING_2D_ARRAY, unit->textures[RASTER_TEXTURE_2D_ARRAY]},
        {GL_TEXTURE_BINDING_3D, unit->textures[RASTER_TEXTURE_3D]},
        {GL_SAMPLER_BINDING, unit->sampler},
        {GL_RENDERBUFFER_BINDING, state->renderbuffer},
        {GL_DRAW_FRAMEBUFFER_BINDING, state->draw.framebuffer},
        {GL_READ_FRAMEBUFFER_BINDING, state->read.framebuffer},
    };
    for (size_t i = 0; i < ASSAY_COUNT(bindings); i++) {
        if (bindings[i].name == name) {
            *value = fakegl_integer_value(fakegl_object_name(bindings[i].object));
            return true;
        }
    }
    return false;
}

bool fakegl_textures_get(fakegl_context *context, GLenum name, fakegl_value *value) {
    const GLint *mode = fakegl_pixel_store_mode(context, name);
    if (mode) {
        *value = fakegl_integer_value(*mode);
    } else if (name == GL_ACTIVE_TEXTURE) {
        *value = fakegl_integer_value(GL_TEXTURE0 + context->textures->active_unit);
    } else if (name == GL_COMPRESSED_TEXTURE_FORMATS || name == GL_NUM_COMPRESSED_TEXTURE_FORMATS) {
        value->type = FAKEGL_VALUE_INTEGER;
        value->count = fakegl_compressed_formats(context, value->integers);
        if (name == GL_NUM_COMPRESSED_TEXTURE_FORMATS)
            *value = fakegl_integer_value(value->count);
    } else {
        return get_binding(context, name, value) || fakegl_framebuffer_get(context, name, value);
    }
    return true;
}
