// Draw calls: checks them, gathers what they read, and hands them to the rasterizer.
#include "gl/objects/feedback.h"
#include "gl/objects/program.h"
#include "gl/objects/query.h"
#include "gl/objects/vertex_array.h"
#include "gl/texture/textures.h"
#include "gl_functions.h"
#include "record/state.h"

#include <inttypes.h>

_Static_assert(GL_POINTS == RASTER_TOPOLOGY_POINTS &&
                   GL_TRIANGLE_FAN == RASTER_TOPOLOGY_TRIANGLE_FAN,
               "GL's modes are the rasterizer's topologies");

/// The arguments of any of the draw functions.
typedef struct draw_call {
    GLenum mode;
    GLint first;
    GLsizei count;
    GLsizei instance_count;
    uint8_t index_width; ///< Bytes; 0 for a draw of arrays.
    const void *indices;
} draw_call;

/// A description for the rasterizer, with all that it points to.
typedef struct draw_storage {
    raster_draw_desc desc;
    raster_target target;
    raster_feedback feedback;
    raster_attribute attributes[RASTER_MAX_VERTEX_ATTRIBUTES];
    raster_block blocks[RASTER_MAX_BLOCKS];
    raster_sampler samplers[RASTER_MAX_SAMPLERS];
    const raster_sampler *sampler_slots[RASTER_MAX_SAMPLERS];
    uint32_t texels[RASTER_MAX_SAMPLERS]; ///< RASTER_TEXEL_BLOCK.
} draw_storage;

// Checks

static bool check_arguments(fakegl_context *context, const draw_call *call) {
    return (call->mode <= GL_TRIANGLE_FAN ||
            fakegl_invalid_enum(context, call->mode, "draw mode")) &&
           fakegl_check_not_negative(context, call->first, "the first vertex") &&
           fakegl_check_not_negative(context, call->count, "the count") &&
           fakegl_check_not_negative(context, call->instance_count, "the number of instances");
}

static bool check_vertex_array(fakegl_context *context, const draw_call *call) {
    const fakegl_vertex_array *array = context->vertex_array;
    for (size_t i = 0; i < FAKEGL_MAX_VERTEX_ATTRIBUTES; i++) {
        const fakegl_attribute *attribute = &array->attributes[i];
        if (attribute->is_enabled && attribute->buffer &&
            !fakegl_buffer_check_unmapped(context, attribute->buffer))
            return false;
    }
    if (!call->index_width)
        return true;
    if (fakegl_feedback_is_capturing(context->feedback))
        return fakegl_error(context, GL_INVALID_OPERATION,
                            "transform feedback cannot capture a draw with indices");
    return !array->elements || fakegl_buffer_check_unmapped(context, array->elements);
}

static bool check_program(fakegl_context *context, fakegl_executable *executable) {
    for (uint32_t i = 0; i < executable->code->block_count; i++) {
        const fakegl_buffer *buffer =
            context->uniform_buffers[executable->block_bindings[i]].buffer;
        if (buffer && !fakegl_buffer_check_unmapped(context, buffer))
            return false;
    }
    const int unit = fakegl_contested_unit(executable);
    return unit < 0 || fakegl_error(context, GL_INVALID_OPERATION,
                                    "samplers of different types use texture unit %d", unit);
}

// Gathering. What GL leaves undefined here has a defined result, and is a finding.

/// The rest of a buffer from the offset that `pointer` stands for; nothing, if that is past its
/// end.
static raster_block rest_of(const fakegl_buffer *buffer, const void *pointer) {
    const uintptr_t offset = (uintptr_t)pointer;
    return offset < (uintptr_t)buffer->size
               ? (raster_block){buffer->data + offset, buffer->size - offset}
               : (raster_block){0};
}

/// Notes that a draw reads `span`, counted from the offset `pointer`, for `what` it needs.
static void note_read(fakegl_context *context, fakegl_buffer *buffer, const void *pointer,
                      fakegl_span span, uint64_t call, const char *what) {
    const uint64_t offset = ASSAY_MIN((uintptr_t)pointer, INT64_MAX);
    span = (fakegl_span){offset + span.begin, offset + span.end};
    if (span.end > (uint64_t)buffer->size)
        fakegl_record_finding(context, FAKEGL_FINDING_OUT_OF_RANGE_FETCH, NULL,
                              &buffer->object.record,
                              "has %ld bytes, but the draw reads %s up to byte %" PRIu64,
                              buffer->size, what, span.end - 1);
    else if (!fakegl_span_contains(buffer->written, span))
        fakegl_record_finding(context, FAKEGL_FINDING_UNINITIALIZED_READ, NULL,
                              &buffer->object.record,
                              "is read for %s at bytes %" PRIu64 " to %" PRIu64
                              ", not all of which were ever written",
                              what, span.begin, span.end - 1);
    fakegl_buffer_note_read(context, buffer, span, call);
}

/// Finds the indices, and returns the vertices that they name.
static fakegl_span gather_indices(fakegl_context *context, const draw_call *call,
                                  raster_draw_desc *desc) {
    fakegl_buffer *buffer = context->vertex_array->elements;
    const fakegl_span span = {0, (uint64_t)desc->count * call->index_width};
    raster_block memory = {0};
    if (buffer) {
        memory = rest_of(buffer, call->indices);
        note_read(context, buffer, call->indices, span, desc->tag, "indices");
    } else if (fakegl_is_client_address(call->indices)) {
        memory = (raster_block){call->indices, span.end};
    } else {
        fakegl_record_finding(context, FAKEGL_FINDING_OUT_OF_RANGE_FETCH, NULL, NULL,
                              "the indices are at an offset, but no element array buffer is bound");
    }
    desc->indices = (raster_indices){call->index_width, context->state.primitive_restart,
                                     memory.data, memory.size};
    desc->count = (uint32_t)ASSAY_MIN(desc->count, memory.size / call->index_width);
    return fakegl_index_span(&desc->indices, desc->count);
}

static raster_attribute gather_array(fakegl_context *context, int location, fakegl_span vertices,
                                     const raster_draw_desc *desc) {
    const fakegl_attribute *attribute = &context->vertex_array->attributes[location];
    const fakegl_span span = fakegl_attribute_span(attribute, vertices, desc->instance_count);
    raster_block memory = {0};
    if (attribute->buffer) {
        memory = rest_of(attribute->buffer, attribute->pointer);
        note_read(context, attribute->buffer, attribute->pointer, span, desc->tag, "vertices");
    } else if (attribute->is_client) {
        memory = (raster_block){attribute->pointer, span.end};
    } else {
        fakegl_record_finding(context, FAKEGL_FINDING_OUT_OF_RANGE_FETCH, NULL, NULL,
                              "the array of attribute %d is enabled, but has no buffer", location);
    }
    return (raster_attribute){
        .type = attribute->raster_type,
        .components = (uint8_t)attribute->size,
        .normalized = attribute->is_normalized,
        .integer = attribute->is_integer,
        .stride = fakegl_attribute_stride(attribute),
        .divisor = attribute->divisor,
        .data = memory.data,
        .size = memory.size,
    };
}

static void gather_attributes(fakegl_context *context, uint32_t locations, fakegl_span vertices,
                              draw_storage *draw) {
    memset(draw->attributes, 0, sizeof draw->attributes);
    for (; locations; locations &= locations - 1) {
        const int location = __builtin_ctz(locations);
        raster_attribute *out = &draw->attributes[location];
        if (context->vertex_array->attributes[location].is_enabled) {
            *out = gather_array(context, location, vertices, &draw->desc);
        } else {
            out->components = 4;
            memcpy(out->constant, context->attributes[location].bits, sizeof out->constant);
        }
    }
    draw->desc.attributes = draw->attributes;
}

static raster_block gather_block(fakegl_context *context, const fakegl_glsl_block *block,
                                 GLuint binding, uint64_t call) {
    const fakegl_buffer_range *range = &context->uniform_buffers[binding];
    fakegl_buffer *buffer = range->buffer;
    fakegl_span span = fakegl_buffer_range_span(range);
    span.end = ASSAY_MIN(span.end, span.begin + block->data_size);
    const uint64_t size = span.end - span.begin;
    if (size < block->data_size)
        fakegl_record_finding(context, FAKEGL_FINDING_OUT_OF_RANGE_FETCH, NULL,
                              buffer ? &buffer->object.record : NULL,
                              "binding point %u gives uniform block \"%s\" %" PRIu64
                              " of its %u bytes",
                              binding, block->name, size, block->data_size);
    if (size == 0)
        return (raster_block){0};

    // A shader may well use only the first part of a block, so one written byte is enough.
    if (!fakegl_spans_overlap(buffer->written, span))
        fakegl_record_finding(
            context, FAKEGL_FINDING_UNINITIALIZED_READ, NULL, &buffer->object.record,
            "is read for uniform block \"%s\" where it was never written", block->name);
    fakegl_buffer_note_read(context, buffer, span, call);
    return (raster_block){buffer->data + span.begin, size};
}

static void gather_uniforms(fakegl_context *context, fakegl_executable *executable,
                            draw_storage *draw) {
    const fakegl_glsl_program *code = executable->code;
    if (code->depth_range_word >= 0) {
        const GLfloat near = context->state.depth_range[0], far = context->state.depth_range[1];
        const GLfloat range[] = {near, far, far - near};
        memcpy(executable->words + code->depth_range_word, range, sizeof range);
    }
    draw->blocks[0] = (raster_block){executable->words, code->default_block_words * sizeof(GLuint)};
    for (uint32_t i = 0; i < code->block_count; i++)
        draw->blocks[i + 1] =
            gather_block(context, &code->blocks[i], executable->block_bindings[i], draw->desc.tag);
    draw->desc.blocks = draw->blocks;
}

static void gather_samplers(fakegl_context *context, const fakegl_executable *executable,
                            draw_storage *draw) {
    // A lookup counts as work even if nothing reads its result.
    const uint32_t count = executable->code->sampler_count;
    draw->blocks[RASTER_TEXEL_BLOCK] = (raster_block){draw->texels, count * sizeof *draw->texels};
    for (uint32_t slot = 0; slot < count; slot++) {
        const fakegl_glsl_sampler *uniform = &executable->code->samplers[slot];
        fakegl_watch watch = {0};
        fakegl_resolve_sampler(context, executable->words[uniform->word], uniform->type,
                               &draw->samplers[slot], &watch);
        draw->sampler_slots[slot] = &draw->samplers[slot];
        draw->texels[slot] = raster_sampler_texels(&draw->samplers[slot]);
        if (watch.reason && executable->samplers_read >> slot & 1) {
            draw->desc.watched_samplers |= 1u << slot;
            fakegl_gpu_watch(context->gpu, slot, &watch);
        }
    }
    draw->desc.samplers = draw->sampler_slots;
}

static void submit(fakegl_context *context, const draw_call *call, draw_storage *draw) {
    fakegl_executable *executable = &context->program->executable;
    draw->desc = (raster_draw_desc){
        .target = &draw->target,
        .state = fakegl_translated_state(context),
        .pipeline = executable->pipeline,
        .topology = (raster_topology)call->mode,
        .first = call->first,
        .count = call->count,
        .instance_count = call->instance_count,
        .feedback = fakegl_feedback_is_capturing(context->feedback) ? &draw->feedback : NULL,
        .tag = fakegl_gpu_begin_draw(context, context->program),
    };
    const fakegl_span vertices =
        call->index_width ? gather_indices(context, call, &draw->desc)
                          : (fakegl_span){call->first, (uint64_t)call->first + call->count};
    if (vertices.begin == vertices.end)
        return;
    draw->desc.vertex_range = (uint32_t)ASSAY_MIN(vertices.end - vertices.begin, UINT32_MAX);
    gather_attributes(context, executable->attributes_read, vertices, draw);
    gather_uniforms(context, executable, draw);
    gather_samplers(context, executable, draw);
    fakegl_note_drawn(context, ~0u,
                      draw->desc.state->depth.enabled && draw->desc.state->depth.write,
                      draw->desc.state->stencil.enabled);
    if (context->occlusion_query) {
        context->occlusion_query->has_draws = true;
        draw->desc.query = &context->occlusion_query->samples;
    }
    if (raster_draw(context->raster, &draw->desc) != ASSAY_OK)
        fakegl_out_of_memory(context);
    FAKEGL_TELL(context->gpu->recorder, drawn, context, &draw->desc);
}

static void draw(fakegl_context *context, const draw_call *call) {
    draw_storage storage; // Several kilobytes, of which only what the program uses is filled in.
    if (!check_arguments(context, call) || !fakegl_draw_target(context, &storage.target) ||
        !check_vertex_array(context, call))
        return;
    // With no program in use the result is undefined, but no error: here nothing is drawn.
    if (!context->program || !check_program(context, &context->program->executable))
        return;
    if (fakegl_feedback_is_capturing(context->feedback) &&
        !fakegl_feedback_reserve(context, call->mode, call->count, call->instance_count,
                                 &storage.feedback))
        return;
    if (call->count > 0 && call->instance_count > 0)
        submit(context, call, &storage);
}

void fakegl_gl_draw_arrays_instanced(fakegl_context *context, GLenum mode, GLint first,
                                     GLsizei count, GLsizei instance_count) {
    draw(context, &(draw_call){mode, first, count, instance_count});
}

void fakegl_gl_draw_arrays(fakegl_context *context, GLenum mode, GLint first, GLsizei count) {
    fakegl_gl_draw_arrays_instanced(context, mode, first, count, 1);
}

void fakegl_gl_draw_elements_instanced(fakegl_context *context, GLenum mode, GLsizei count,
                                       GLenum type, const void *indices, GLsizei instance_count) {
    const uint8_t width = fakegl_index_width(type);
    if (width)
        draw(context, &(draw_call){mode, 0, count, instance_count, width, indices});
    else
        fakegl_invalid_enum(context, type, "index type");
}

void fakegl_gl_draw_elements(fakegl_context *context, GLenum mode, GLsizei count, GLenum type,
                             const void *indices) {
    fakegl_gl_draw_elements_instanced(context, mode, count, type, indices, 1);
}

void fakegl_gl_draw_range_elements(fakegl_context *context, GLenum mode, GLuint start, GLuint end,
                                   GLsizei count, GLenum type, const void *indices) {
    if (end < start)
        fakegl_error(context, GL_INVALID_VALUE, "the range ends at %u, before its start, %u", end,
                     start);
    else
        fakegl_gl_draw_elements(context, mode, count, type, indices);
}
