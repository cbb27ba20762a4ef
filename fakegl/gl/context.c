// Making and destroying contexts, and the checks and errors that all calls share.
#include "gl/context.h"

#include "gl/debug/debug.h"
#include "gl/objects/feedback.h"
#include "gl/objects/vertex_array.h"
#include "gl/texture/textures.h"
#include "registry/table.h"

#include <inttypes.h>
#include <stdio.h>

static const fakegl_context_class context_class = {fakegl_context_flush, fakegl_debug_report};

static bool create_objects(fakegl_context *context, const fakegl_context *share) {
    context->shared_names = share ? fakegl_names_share(share->shared_names) : fakegl_names_create();
    context->own_names = fakegl_names_create();
    context->default_vertex_array =
        fakegl_object_create_default(context, &fakegl_vertex_array_class);
    context->vertex_array = fakegl_object_retain(context->default_vertex_array);
    context->default_feedback = fakegl_object_create_default(context, &fakegl_feedback_class);
    context->feedback = fakegl_object_retain(context->default_feedback);
    return context->shared_names && context->own_names && context->vertex_array &&
           context->feedback && fakegl_textures_create(context);
}

static void release(fakegl_context *context) {
    fakegl_textures_destroy(context);
    for (size_t i = 0; i < ASSAY_COUNT(context->buffers); i++)
        fakegl_object_release(context->buffers[i]);
    for (size_t i = 0; i < ASSAY_COUNT(context->uniform_buffers); i++)
        fakegl_object_release(context->uniform_buffers[i].buffer);
    void *const bound[] = {
        context->vertex_array,   context->default_vertex_array,
        context->feedback,       context->default_feedback,
        context->program,        context->occlusion_query,
        context->feedback_query,
    };
    for (size_t i = 0; i < ASSAY_COUNT(bound); i++)
        fakegl_object_release(bound[i]);
    fakegl_names_release(context->own_names);
    fakegl_names_release(context->shared_names);
    fakegl_debug_destroy(context->debug);
    assay_free(context);
}

fakegl_context *fakegl_context_create(fakegl_gpu *gpu, const fakegl_context_desc *desc) {
    fakegl_context *context = ASSAY_NEW(fakegl_context);
    if (!context)
        return NULL;
    context->gpu = gpu;
    context->raster = gpu->raster;
    context->offer = desc->offer;
    context->limits = *desc->offer->limits;
    fakegl_gate_admit(&context->gate, gpu->profile, desc->offer);
    context->has_robust_access = desc->has_robust_access;
    context->notifies_resets = desc->notifies_resets;
    context->state = fakegl_initial_state;
    context->state_changed = true;
    for (size_t i = 0; i < ASSAY_COUNT(context->attributes); i++)
        context->attributes[i] = (fakegl_current_attribute){GL_FLOAT, .floats = {0, 0, 0, 1}};

    context->debug = fakegl_debug_create(desc->is_debug);
    if (!context->debug || !create_objects(context, desc->share)) {
        release(context);
        return NULL;
    }
    const fakegl_context_facts facts = {
        .major_version = (uint8_t)desc->offer->version->major,
        .debug = desc->is_debug,
        .notify_reset = desc->notifies_resets,
    };
    fakegl_record_context_created(gpu->recorder, context, &context_class, desc->share, &facts);
    return context;
}

void fakegl_context_destroy(fakegl_context *context) {
    fakegl_context_flush(context);
    fakegl_record_context_destroyed(context);
    release(context);
}

void fakegl_context_fit_surface(fakegl_context *context, GLsizei width, GLsizei height) {
    if (context->was_current)
        return;
    context->state.viewport = context->state.scissor = (raster_rect){0, 0, width, height};
    context->was_current = context->state_changed = true;
}

bool fakegl_error(fakegl_context *context, GLenum code, const char *rule, ...) {
    char text[FAKEGL_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, rule);
    vsnprintf(text, sizeof text, rule, arguments);
    va_end(arguments);
    fakegl_record_error(context, code, "%s", text);
    return false;
}

bool fakegl_invalid_enum(fakegl_context *context, GLenum value, const char *what) {
    const char *article = strchr("aeio", what[0]) ? "an" : "a";
    const char *name = fakegl_enum_name(value);
    return name ? fakegl_error(context, GL_INVALID_ENUM, "%s is not %s %s", name, article, what)
                : fakegl_error(context, GL_INVALID_ENUM, "0x%04X is not %s %s", value, article,
                               what);
}

bool fakegl_out_of_memory(fakegl_context *context) {
    return fakegl_error(context, GL_OUT_OF_MEMORY, "the driver ran out of memory");
}

bool fakegl_check_not_negative(fakegl_context *context, GLint64 value, const char *what) {
    return value >= 0 ||
           fakegl_error(context, GL_INVALID_VALUE, "%s, %" PRId64 ", is negative", what, value);
}

bool fakegl_check_index(fakegl_context *context, GLuint index, GLuint count, const char *what) {
    return index < count || fakegl_error(context, GL_INVALID_VALUE,
                                         "there is no %s %u: there are %u", what, index, count);
}

bool fakegl_set_state(fakegl_context *context, void *state, const void *value, size_t size) {
    if (memcmp(state, value, size) == 0) {
        fakegl_count_redundant(context);
        return false;
    }
    memcpy(state, value, size);
    return true;
}

void *fakegl_bind(fakegl_context *context, void *previous, void *object) {
    if (previous == object)
        fakegl_count_redundant(context);
    return fakegl_object_rebind(previous, object);
}
