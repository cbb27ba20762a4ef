// The state cache, and the GL objects whose bindings it follows.
#include "private.h"

/// Stores `value`, and says whether GL must be told.
static bool changes(uint32_t *known, uint32_t value) {
    const bool changed = *known != value;
    *known = value;
    return changed;
}

void assay_device_switch(assay_device *device, GLenum capability, uint32_t *known, bool enabled) {
    if (changes(known, enabled))
        (enabled ? device->gl.Enable : device->gl.Disable)(capability);
}

static void activate_unit(assay_device *device, uint32_t unit) {
    if (changes(&device->cache.active_unit, unit))
        device->gl.ActiveTexture(GL_TEXTURE0 + unit);
}

void assay_device_bind_texture(assay_device *device, uint32_t unit, GLuint texture) {
    if (unit >= ASSAY_TEXTURE_UNITS)
        return;
    if (device->cache.textures[unit] == ASSAY_UNKNOWN)
        device->gl.BindSampler(unit, 0);
    if (changes(&device->cache.textures[unit], texture)) {
        activate_unit(device, unit);
        device->gl.BindTexture(GL_TEXTURE_2D, texture);
    }
}

GLuint assay_device_bound_texture(const assay_device *device, uint32_t unit) {
    return device->cache.textures[unit] == ASSAY_UNKNOWN ? 0 : device->cache.textures[unit];
}

void assay_device_unbind_texture(assay_device *device, GLuint texture) {
    for (uint32_t unit = 0; unit < ASSAY_TEXTURE_UNITS; unit++)
        if (device->cache.textures[unit] == texture)
            assay_device_bind_texture(device, unit, 0);
}

void assay_device_edit_texture(assay_device *device, GLuint texture) {
    assay_device_bind_texture(device, ASSAY_UPLOAD_UNIT, texture);
    activate_unit(device, ASSAY_UPLOAD_UNIT);
    if (!changes(&device->cache.default_unpack_state, true))
        return;
    const assay_gl *gl = &device->gl;
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    gl->PixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    gl->PixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
}

void assay_device_bind_vertex_array(assay_device *device, GLuint vertex_array) {
    if (changes(&device->cache.vertex_array, vertex_array))
        device->gl.BindVertexArray(vertex_array);
}

void assay_device_bind_array_buffer(assay_device *device, GLuint buffer) {
    if (changes(&device->cache.array_buffer, buffer))
        device->gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
}

/// Alpha always accumulates as coverage does, so that a layer can be composited afterwards.
const assay_blend_factors assay_blend_functions[] = {
    [ASSAY_BLEND_FUNCTION_NORMAL] = {GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
    [ASSAY_BLEND_FUNCTION_ADD] = {GL_FUNC_ADD, GL_ONE, GL_ONE},
    [ASSAY_BLEND_FUNCTION_SUBTRACT] = {GL_FUNC_REVERSE_SUBTRACT, GL_ONE, GL_ONE},
    [ASSAY_BLEND_FUNCTION_MULTIPLY] = {GL_FUNC_ADD, GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA},
    [ASSAY_BLEND_FUNCTION_SCREEN] = {GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_COLOR},
    [ASSAY_BLEND_FUNCTION_ADD_BEHIND] = {GL_FUNC_ADD, GL_ONE_MINUS_DST_ALPHA, GL_ONE},
    [ASSAY_BLEND_FUNCTION_SUBTRACT_BEHIND] = {GL_FUNC_REVERSE_SUBTRACT, GL_ONE_MINUS_DST_ALPHA,
                                              GL_ONE},
};

static void set_blend(assay_device *device, assay_blend_function blend) {
    const bool blending =
        blend != ASSAY_BLEND_FUNCTION_REPLACE && (size_t)blend < ASSAY_COUNT(assay_blend_functions);
    assay_device_switch(device, GL_BLEND, &device->cache.blending, blending);
    if (!blending || !changes(&device->cache.blend, blend))
        return;
    device->gl.BlendEquationSeparate(assay_blend_functions[blend].equation, GL_FUNC_ADD);
    device->gl.BlendFuncSeparate(assay_blend_functions[blend].source,
                                 assay_blend_functions[blend].destination, GL_ONE,
                                 GL_ONE_MINUS_SRC_ALPHA);
}

void assay_device_write_depth(assay_device *device, bool enabled) {
    if (changes(&device->cache.depth_write, enabled))
        device->gl.DepthMask(enabled);
}

void assay_device_set_draw_state(assay_device *device, assay_draw_state state) {
    assay_state_cache *cache = &device->cache;
    set_blend(device, state.blend);
    assay_device_switch(device, GL_DEPTH_TEST, &cache->depth_test, state.depth != ASSAY_DEPTH_OFF);
    if (state.depth != ASSAY_DEPTH_OFF)
        assay_device_write_depth(device, state.depth == ASSAY_DEPTH_TEST_AND_WRITE);
    assay_device_switch(device, GL_CULL_FACE, &cache->culling, state.cull != ASSAY_CULL_NONE);
    if (state.cull != ASSAY_CULL_NONE && changes(&cache->cull, state.cull))
        device->gl.CullFace(state.cull == ASSAY_CULL_CLOCKWISE ? GL_BACK : GL_FRONT);
}

void assay_device_initialize_state(assay_device *device) {
    device->pass = (assay_pass_state){0};
    device->input = (assay_vertex_input){0};
    device->cache = (assay_state_cache){
        .blend = ASSAY_UNKNOWN,
        .depth_write = true,
        .cull = ASSAY_CULL_CLOCKWISE,
        .viewport = {.width = -1},
        .scissor = {.width = -1},
    };
    device->gl.Disable(GL_DITHER);
    device->gl.DepthFunc(GL_LEQUAL);
}

void assay_device_restore_state(assay_device *device) {
    const assay_gl *gl = &device->gl;
    memset(&device->cache, 0xff, sizeof device->cache);
    device->input.disturbed = true;
    gl->Disable(GL_DITHER);
    gl->Disable(GL_RASTERIZER_DISCARD);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->FrontFace(GL_CCW);
    gl->DepthFunc(GL_LEQUAL);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    assay_device_set_pass_state(device, &device->pass);
}

void assay_device_label(assay_device *device, GLenum kind, GLuint name, const char *label) {
    if (device->extensions.ObjectLabel && name && label && *label)
        device->extensions.ObjectLabel(kind, name, (GLsizei)strnlen(label, ASSAY_LABEL_LENGTH),
                                       label);
}

GLuint assay_device_create_object(assay_device *device, assay_gl_object kind, const char *label) {
    const assay_gl *gl = &device->gl;
    GLuint name = 0;
    switch (kind) {
    case ASSAY_GL_BUFFER:
        gl->GenBuffers(1, &name);
        assay_device_bind_array_buffer(device, name);
        assay_device_label(device, GL_BUFFER_KHR, name, label);
        break;
    case ASSAY_GL_TEXTURE:
        gl->GenTextures(1, &name);
        assay_device_edit_texture(device, name);
        assay_device_label(device, GL_TEXTURE, name, label);
        break;
    case ASSAY_GL_VERTEX_ARRAY:
        gl->GenVertexArrays(1, &name);
        assay_device_bind_vertex_array(device, name);
        assay_device_label(device, GL_VERTEX_ARRAY_KHR, name, label);
        break;
    case ASSAY_GL_FRAMEBUFFER:
        gl->GenFramebuffers(1, &name);
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, name);
        assay_device_label(device, GL_FRAMEBUFFER, name, label);
        break;
    case ASSAY_GL_RENDERBUFFER:
        gl->GenRenderbuffers(1, &name);
        gl->BindRenderbuffer(GL_RENDERBUFFER, name);
        assay_device_label(device, GL_RENDERBUFFER, name, label);
        break;
    }
    return name;
}

/// Deleting a bound object binds 0 in its place.
static void forget(uint32_t *bindings, size_t count, GLuint name) {
    for (size_t i = 0; i < count; i++)
        if (bindings[i] == name)
            bindings[i] = 0;
}

void assay_device_delete_object(assay_device *device, assay_gl_object kind, GLuint *name) {
    const GLuint dead = *name;
    *name = 0;
    if (!dead || assay_device_enter(device) != ASSAY_OK)
        return;
    const assay_gl *gl = &device->gl;
    assay_state_cache *cache = &device->cache;
    switch (kind) {
    case ASSAY_GL_BUFFER:
        gl->DeleteBuffers(1, &dead);
        forget(&cache->array_buffer, 1, dead);
        assay_vertex_input_forget(&device->input, dead);
        break;
    case ASSAY_GL_TEXTURE:
        gl->DeleteTextures(1, &dead);
        forget(cache->textures, ASSAY_TEXTURE_UNITS, dead);
        break;
    case ASSAY_GL_VERTEX_ARRAY:
        gl->DeleteVertexArrays(1, &dead);
        forget(&cache->vertex_array, 1, dead);
        break;
    case ASSAY_GL_FRAMEBUFFER:
        gl->DeleteFramebuffers(1, &dead);
        forget(&cache->framebuffer, 1, dead);
        break;
    case ASSAY_GL_RENDERBUFFER: gl->DeleteRenderbuffers(1, &dead); break;
    }
}

assay_gl_name assay_gl_name_create(assay_device *device, assay_gl_object kind, const char *label) {
    return (assay_gl_name){assay_device_create_object(device, kind, label), device->epoch};
}

void assay_gl_name_delete(assay_device *device, assay_gl_object kind, assay_gl_name *object) {
    if (object->epoch == device->epoch)
        assay_device_delete_object(device, kind, &object->name);
    *object = (assay_gl_name){0};
}

void assay_gl_name_discard(assay_device *device, assay_gl_object kind, assay_gl_name *object) {
    if (object->name && !ASSAY_PUSH(&device->garbage, (assay_garbage){kind, *object}))
        assay_gl_name_delete(device, kind, object);
    *object = (assay_gl_name){0};
}

void assay_device_collect(assay_device *device) {
    for (size_t i = 0; i < device->garbage.count; i++)
        assay_gl_name_delete(device, device->garbage.items[i].kind,
                             &device->garbage.items[i].object);
    device->garbage.count = 0;
}
