// Query objects. Their results become available by the timeline, never by the clock.
#include "gl/objects/query.h"

#include "gl_functions.h"

static void finish_draws(fakegl_query *query) {
    if (query->has_draws)
        raster_finish(query->object.gpu->raster);
    query->has_draws = false;
}

static void finalize(fakegl_object *object) {
    finish_draws((fakegl_query *)object);
}

// A query that is deleted while active loses its name but runs on, so there is nothing to unbind.
static const fakegl_object_class query_class = {
    .type = FAKEGL_OBJECT_QUERY,
    .size = sizeof(fakegl_query),
    .finalize = finalize,
};

void fakegl_gl_gen_queries(fakegl_context *context, GLsizei count, GLuint *names) {
    fakegl_objects_generate(context, &query_class, count, names);
}

void fakegl_gl_delete_queries(fakegl_context *context, GLsizei count, const GLuint *names) {
    fakegl_objects_delete(context, &query_class, count, names);
}

GLboolean fakegl_gl_is_query(fakegl_context *context, GLuint name) {
    return fakegl_object_exists(context, &query_class, name);
}

/// Where the active query of a target is kept; the two kinds of occlusion query share one place.
static fakegl_query **find_active(fakegl_context *context, GLenum target) {
    if (target == GL_ANY_SAMPLES_PASSED || target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE)
        return &context->occlusion_query;
    if (target == GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN && fakegl_knows(context, target))
        return &context->feedback_query;
    fakegl_invalid_enum(context, target, "query target");
    return NULL;
}

void fakegl_gl_begin_query(fakegl_context *context, GLenum target, GLuint name) {
    fakegl_query **active = find_active(context, target);
    if (active && *active)
        fakegl_error(context, GL_INVALID_OPERATION, "query %u is already active for this target",
                     fakegl_object_name(*active));
    fakegl_query *query =
        active && !*active ? fakegl_object_find_generated(context, &query_class, name) : NULL;
    if (!query)
        return;
    if (query->target && query->target != target) {
        fakegl_error(context, GL_INVALID_OPERATION, "query %u was made for another target", name);
        return;
    }
    finish_draws(query);
    *query = (fakegl_query){.object = query->object, .target = target};
    *active = fakegl_object_retain(query);
}

void fakegl_gl_end_query(fakegl_context *context, GLenum target) {
    fakegl_query **active = find_active(context, target);
    if (!active)
        return;
    if (!*active || (*active)->target != target) {
        fakegl_error(context, GL_INVALID_OPERATION, "no query is active for this target");
        return;
    }
    (*active)->end_call = fakegl_current_site(context).call;
    *active = fakegl_object_rebind(*active, NULL);
}

void fakegl_gl_get_queryiv(fakegl_context *context, GLenum target, GLenum parameter, GLint *out) {
    fakegl_query **active = find_active(context, target);
    if (active && parameter != GL_CURRENT_QUERY)
        fakegl_invalid_enum(context, parameter, "parameter of a query target");
    else if (active)
        *out = *active && (*active)->target == target ? fakegl_object_name(*active) : 0;
}

static GLuint wait_for_result(fakegl_context *context, fakegl_query *query) {
    fakegl_timeline_stall(context, query->end_call);
    finish_draws(query);
    if (query->target == GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN)
        return (GLuint)ASSAY_MIN(query->primitives, UINT32_MAX);
    return query->samples.samples_passed > 0;
}

void fakegl_gl_get_query_objectuiv(fakegl_context *context, GLuint name, GLenum parameter,
                                   GLuint *out) {
    fakegl_query *query = fakegl_object_find(context, &query_class, name);
    if (!query)
        fakegl_error(context, GL_INVALID_OPERATION, "query %u has never begun", name);
    else if (query == context->occlusion_query || query == context->feedback_query)
        fakegl_error(context, GL_INVALID_OPERATION, "query %u is still active", name);
    else if (parameter == GL_QUERY_RESULT)
        *out = wait_for_result(context, query);
    else if (parameter == GL_QUERY_RESULT_AVAILABLE)
        *out = fakegl_timeline_poll(context, query->end_call, &query->polls);
    else
        fakegl_invalid_enum(context, parameter, "query parameter");
}
