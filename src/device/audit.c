// Holds the state cache against the state that the driver really has.
#include "private.h"

/// An audit under way. It keeps the first difference.
typedef struct audit {
    assay_device *device;
    const assay_gl *gl;
    assay_status status;
    const char *place; ///< "texture unit" or "attribute", whose number is `index`; or NULL
    uint32_t index;
} audit;

static void hold(audit *run, const char *name, GLint real, uint32_t believed) {
    if (run->status != ASSAY_OK || believed == ASSAY_UNKNOWN || (uint32_t)real == believed)
        return;
    assay_error *error = run->device->error;
    enum {
        FIRST_ENUMERANT = 0x200
    };
    const bool is_enumerant = real >= FIRST_ENUMERANT || believed >= FIRST_ENUMERANT;
    run->status = assay_fail(error, ASSAY_ERROR_STATE,
                             is_enumerant ? "%s is %#x, where the engine takes it to be %#x"
                                          : "%s is %u, where the engine takes it to be %u",
                             name, (uint32_t)real, believed);
    if (run->place)
        assay_fail_within(error, run->status, "%s %u", run->place, run->index);
}

/// The first value of a state, which has up to four.
static GLint query(const audit *run, GLenum state) {
    GLint values[4] = {0};
    run->gl->GetIntegerv(state, values);
    return *values;
}

static GLint query_attribute(const audit *run, GLenum state) {
    GLint value = 0;
    run->gl->GetVertexAttribiv(run->index, state, &value);
    return value;
}

#define HOLD(run, state, believed) hold(run, #state, query(run, state), believed)
#define HOLD_ATTRIBUTE(run, state, believed)                                                       \
    hold(run, #state, query_attribute(run, state), believed)

/// A rectangle that the cache does not know has a width below zero.
static void hold_rect(audit *run, const char *name, GLenum state, assay_pixel_rect believed) {
    GLint real[4] = {0};
    run->gl->GetIntegerv(state, real);
    if (run->status == ASSAY_OK && believed.width >= 0 &&
        !assay_pixel_rect_equal(believed, (assay_pixel_rect){real[0], real[1], real[2], real[3]}))
        run->status =
            assay_fail(run->device->error, ASSAY_ERROR_STATE,
                       "%s is (%d, %d, %d, %d), where the engine takes it to be (%d, %d, %d, %d)",
                       name, real[0], real[1], real[2], real[3], believed.x, believed.y,
                       believed.width, believed.height);
}

static void audit_bindings(audit *run, const assay_state_cache *cache) {
    HOLD(run, GL_CURRENT_PROGRAM, cache->program);
    HOLD(run, GL_VERTEX_ARRAY_BINDING, cache->vertex_array);
    HOLD(run, GL_ARRAY_BUFFER_BINDING, cache->array_buffer);
    HOLD(run, GL_DRAW_FRAMEBUFFER_BINDING, cache->framebuffer);
    HOLD(run, GL_PIXEL_PACK_BUFFER_BINDING, 0);
    if (cache->default_unpack_state != true)
        return;
    HOLD(run, GL_PIXEL_UNPACK_BUFFER_BINDING, 0);
    HOLD(run, GL_UNPACK_ALIGNMENT, 1);
    HOLD(run, GL_UNPACK_ROW_LENGTH, 0);
    HOLD(run, GL_UNPACK_SKIP_ROWS, 0);
    HOLD(run, GL_UNPACK_SKIP_PIXELS, 0);
}

static void audit_units(audit *run, const assay_state_cache *cache) {
    const GLint active = query(run, GL_ACTIVE_TEXTURE);
    hold(run, "the active texture unit", active - GL_TEXTURE0, cache->active_unit);
    run->place = "texture unit";
    for (run->index = 0; run->index < ASSAY_TEXTURE_UNITS; run->index++) {
        if (cache->textures[run->index] == ASSAY_UNKNOWN)
            continue;
        run->gl->ActiveTexture(GL_TEXTURE0 + run->index);
        HOLD(run, GL_TEXTURE_BINDING_2D, cache->textures[run->index]);
        HOLD(run, GL_SAMPLER_BINDING, 0);
    }
    run->place = NULL;
    run->gl->ActiveTexture((GLenum)active);
}

static void audit_draw_state(audit *run, const assay_state_cache *cache) {
    HOLD(run, GL_BLEND, cache->blending);
    if (cache->blend != ASSAY_UNKNOWN) {
        const assay_blend_factors *factors = &assay_blend_functions[cache->blend];
        HOLD(run, GL_BLEND_EQUATION_RGB, factors->equation);
        HOLD(run, GL_BLEND_SRC_RGB, factors->source);
        HOLD(run, GL_BLEND_DST_RGB, factors->destination);
        HOLD(run, GL_BLEND_EQUATION_ALPHA, GL_FUNC_ADD);
        HOLD(run, GL_BLEND_SRC_ALPHA, GL_ONE);
        HOLD(run, GL_BLEND_DST_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    }
    HOLD(run, GL_DEPTH_TEST, cache->depth_test);
    HOLD(run, GL_DEPTH_WRITEMASK, cache->depth_write);
    HOLD(run, GL_DEPTH_FUNC, GL_LEQUAL);
    HOLD(run, GL_CULL_FACE, cache->culling);
    if (cache->cull != ASSAY_UNKNOWN)
        HOLD(run, GL_CULL_FACE_MODE, cache->cull == ASSAY_CULL_CLOCKWISE ? GL_BACK : GL_FRONT);
    HOLD(run, GL_FRONT_FACE, GL_CCW);
    HOLD(run, GL_DITHER, false);
    HOLD(run, GL_RASTERIZER_DISCARD, false);
    HOLD(run, GL_POLYGON_OFFSET_FILL, false);
    GLboolean mask[4] = {0};
    run->gl->GetBooleanv(GL_COLOR_WRITEMASK, mask);
    hold(run, "the number of channels in GL_COLOR_WRITEMASK", mask[0] + mask[1] + mask[2] + mask[3],
         ASSAY_COUNT(mask));
}

static void audit_pass(audit *run, const assay_state_cache *cache) {
    hold_rect(run, "GL_VIEWPORT", GL_VIEWPORT, cache->viewport);
    HOLD(run, GL_SCISSOR_TEST, cache->scissor_test);
    hold_rect(run, "GL_SCISSOR_BOX", GL_SCISSOR_BOX, cache->scissor);
    if (cache->stencil_level == ASSAY_UNKNOWN)
        return;
    HOLD(run, GL_STENCIL_TEST, cache->stencil_level > 0);
    if (cache->stencil_level == 0)
        return;
    HOLD(run, GL_STENCIL_FUNC, GL_EQUAL);
    HOLD(run, GL_STENCIL_REF, cache->stencil_level);
    HOLD(run, GL_STENCIL_FAIL, GL_KEEP);
    HOLD(run, GL_STENCIL_PASS_DEPTH_PASS, GL_KEEP);
}

static void audit_attribute(audit *run, const assay_vertex_input *input) {
    const assay_attribute_source *source = &input->sources[run->index];
    HOLD_ATTRIBUTE(run, GL_VERTEX_ATTRIB_ARRAY_ENABLED, input->enabled >> run->index & 1);
    HOLD_ATTRIBUTE(run, GL_VERTEX_ATTRIB_ARRAY_DIVISOR, input->per_instance >> run->index & 1);
    GLfloat value[4] = {0};
    run->gl->GetVertexAttribfv(run->index, GL_CURRENT_VERTEX_ATTRIB, value);
    hold(run, "the number of ones in GL_CURRENT_VERTEX_ATTRIB",
         (value[0] == 1) + (value[1] == 1) + (value[2] == 1) + (value[3] == 1), ASSAY_COUNT(value));
    if (!source->count || source->buffer == ASSAY_UNKNOWN)
        return;
    HOLD_ATTRIBUTE(run, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, source->buffer);
    HOLD_ATTRIBUTE(run, GL_VERTEX_ATTRIB_ARRAY_STRIDE, source->stride);
    HOLD_ATTRIBUTE(run, GL_VERTEX_ATTRIB_ARRAY_SIZE, source->count);
    void *offset = NULL;
    run->gl->GetVertexAttribPointerv(run->index, GL_VERTEX_ATTRIB_ARRAY_POINTER, &offset);
    hold(run, "GL_VERTEX_ATTRIB_ARRAY_POINTER", (GLint)(uintptr_t)offset, (uint32_t)source->offset);
}

static void audit_vertex_input(audit *run, const assay_vertex_input *input) {
    if (!input->vertex_array || input->disturbed)
        return;
    const GLint bound = query(run, GL_VERTEX_ARRAY_BINDING);
    run->gl->BindVertexArray(input->vertex_array);
    HOLD(run, GL_ELEMENT_ARRAY_BUFFER_BINDING, input->index_buffer);
    run->place = "attribute";
    for (run->index = 0; run->index < ASSAY_ATTRIBUTE_LOCATIONS; run->index++)
        audit_attribute(run, input);
    run->place = NULL;
    run->gl->BindVertexArray((GLuint)bound);
}

assay_status assay_device_audit_state(assay_device *device) {
    ASSAY_TRY(assay_device_enter(device));
    audit run = {device, &device->gl};
    audit_bindings(&run, &device->cache);
    audit_units(&run, &device->cache);
    audit_draw_state(&run, &device->cache);
    audit_pass(&run, &device->cache);
    audit_vertex_input(&run, &device->input);
    return run.status;
}
