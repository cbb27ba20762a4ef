// Transform feedback: its objects, its states, and where a draw's vertices go.
#include "gl/objects/feedback.h"

#include "gl/objects/program.h"
#include "gl/objects/query.h"
#include "gl_functions.h"

#include <inttypes.h>

static void end(fakegl_feedback *feedback) {
    if (feedback->program)
        feedback->program->feedback_users--;
    feedback->program = fakegl_object_rebind(feedback->program, NULL);
    feedback->is_paused = false;
}

static void unbind(fakegl_context *context, fakegl_object *object) {
    if (&context->feedback->object == object)
        context->feedback = fakegl_object_rebind(object, context->default_feedback);
}

static void finalize(fakegl_object *object) {
    fakegl_feedback *feedback = (fakegl_feedback *)object;
    end(feedback);
    for (size_t i = 0; i < FAKEGL_MAX_FEEDBACK_BUFFERS; i++)
        fakegl_object_release(feedback->ranges[i].buffer);
}

const fakegl_object_class fakegl_feedback_class = {
    .type = FAKEGL_OBJECT_TRANSFORM_FEEDBACK,
    .size = sizeof(fakegl_feedback),
    .unbind = unbind,
    .finalize = finalize,
};

static bool require(fakegl_context *context, bool condition, const char *otherwise) {
    return condition || fakegl_error(context, GL_INVALID_OPERATION, "%s", otherwise);
}

void fakegl_gl_gen_transform_feedbacks(fakegl_context *context, GLsizei count, GLuint *names) {
    fakegl_objects_generate(context, &fakegl_feedback_class, count, names);
}

void fakegl_gl_delete_transform_feedbacks(fakegl_context *context, GLsizei count,
                                          const GLuint *names) {
    for (GLsizei i = 0; i < count; i++) {
        const fakegl_feedback *feedback =
            fakegl_object_find(context, &fakegl_feedback_class, names[i]);
        if (!require(context, !feedback || !feedback->program, "one of the objects is active"))
            return;
    }
    fakegl_objects_delete(context, &fakegl_feedback_class, count, names);
}

GLboolean fakegl_gl_is_transform_feedback(fakegl_context *context, GLuint name) {
    return fakegl_object_exists(context, &fakegl_feedback_class, name);
}

void fakegl_gl_bind_transform_feedback(fakegl_context *context, GLenum target, GLuint name) {
    if (target != GL_TRANSFORM_FEEDBACK) {
        fakegl_invalid_enum(context, target, "transform feedback target");
        return;
    }
    if (!require(context, !fakegl_feedback_is_capturing(context->feedback),
                 "transform feedback is active and not paused"))
        return;
    fakegl_feedback *feedback =
        name ? fakegl_object_find_generated(context, &fakegl_feedback_class, name)
             : context->default_feedback;
    if (feedback)
        context->feedback = fakegl_bind(context, context->feedback, feedback);
}

static uint32_t vertices_of(GLenum primitive) {
    switch (primitive) {
    case GL_POINTS: return 1;
    case GL_LINES: return 2;
    case GL_TRIANGLES: return 3;
    default: return 0;
    }
}

/// Says which outputs go to which buffer, but not yet where.
static raster_feedback lay_out(const fakegl_executable *executable) {
    const fakegl_glsl_program *code = executable->code;
    if (executable->feedback_mode == GL_INTERLEAVED_ATTRIBS)
        return (raster_feedback){
            .buffers = {{.outputs = code->feedback_slots,
                         .output_count = code->feedback_slot_count}},
            .buffer_count = code->feedback_varyings.count > 0,
        };
    raster_feedback layout = {.buffer_count = code->feedback_varyings.count};
    for (uint32_t i = 0; i < layout.buffer_count; i++) {
        const fakegl_glsl_variable *varying = &code->feedback_varyings.items[i];
        layout.buffers[i].outputs = code->feedback_slots + varying->first_word;
        layout.buffers[i].output_count = varying->size * varying->type.columns * varying->type.rows;
    }
    return layout;
}

static bool check_buffers(fakegl_context *context, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const fakegl_buffer *buffer = context->feedback->ranges[i].buffer;
        if (!buffer)
            return fakegl_error(context, GL_INVALID_OPERATION,
                                "transform feedback binding point %u has no buffer", i);
        if (!fakegl_buffer_check_unmapped(context, buffer))
            return false;
    }
    return require(context, count > 0, "the program captures no varyings");
}

void fakegl_gl_begin_transform_feedback(fakegl_context *context, GLenum primitive) {
    fakegl_feedback *feedback = context->feedback;
    if (!vertices_of(primitive)) {
        fakegl_invalid_enum(context, primitive, "primitive that can be captured");
        return;
    }
    if (!require(context, !feedback->program, "transform feedback is already active") ||
        !require(context, context->program, "no program is in use") ||
        !check_buffers(context, lay_out(&context->program->executable).buffer_count))
        return;
    feedback->program = fakegl_object_retain(context->program);
    feedback->program->feedback_users++;
    feedback->primitive = primitive;
    feedback->vertices_written = 0;
}

void fakegl_gl_end_transform_feedback(fakegl_context *context) {
    if (require(context, context->feedback->program, "transform feedback is not active"))
        end(context->feedback);
}

void fakegl_gl_pause_transform_feedback(fakegl_context *context) {
    if (require(context, fakegl_feedback_is_capturing(context->feedback),
                "transform feedback is not active, or is already paused"))
        context->feedback->is_paused = true;
}

void fakegl_gl_resume_transform_feedback(fakegl_context *context) {
    fakegl_feedback *feedback = context->feedback;
    if (require(context, feedback->is_paused, "transform feedback is not paused") &&
        require(context, feedback->program == context->program,
                "the program in use is not the one that transform feedback began with"))
        feedback->is_paused = false;
}

bool fakegl_feedback_reserve(fakegl_context *context, GLenum primitive, uint32_t count,
                             uint32_t instance_count, raster_feedback *room) {
    fakegl_feedback *feedback = context->feedback;
    *room = lay_out(&feedback->program->executable);
    if (!require(context, primitive == feedback->primitive,
                 "the mode is not the one that transform feedback began with") ||
        !check_buffers(context, room->buffer_count))
        return false;

    const uint64_t primitives = (uint64_t)(count / vertices_of(primitive)) * instance_count;
    const uint64_t vertices = primitives * vertices_of(primitive);
    for (uint32_t i = 0; i < room->buffer_count; i++) {
        const fakegl_span span = fakegl_buffer_range_span(&feedback->ranges[i]);
        const uint64_t capacity =
            (span.end - span.begin) / (room->buffers[i].output_count * sizeof(GLuint));
        if (feedback->vertices_written + vertices > capacity)
            return fakegl_error(context, GL_INVALID_OPERATION,
                                "transform feedback buffer %u holds %" PRIu64
                                " vertices, not %" PRIu64,
                                i, capacity, feedback->vertices_written + vertices);
    }
    for (uint32_t i = 0; i < room->buffer_count; i++) {
        const fakegl_buffer_range *range = &feedback->ranges[i];
        const uint64_t stride = room->buffers[i].output_count * sizeof(GLuint);
        room->buffers[i].size = vertices * stride;
        room->buffers[i].data = fakegl_buffer_write(
            context, range->buffer, range->offset + feedback->vertices_written * stride,
            vertices * stride);
    }
    feedback->vertices_written += vertices;
    if (context->feedback_query)
        context->feedback_query->primitives += primitives;
    return true;
}
