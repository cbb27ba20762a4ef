// glGet*: one table of where each piece of context state is kept.
#include "gl/context.h"
#include "gl/debug/debug.h"
#include "gl/objects/feedback.h"
#include "gl/state/value.h"
#include "gl/texture/textures.h"
#include "gl_functions.h"

/// How a row's values are stored in the context.
typedef enum storage {
    CONSTANT, ///< They are not: the row holds the value.
    BOOLEAN,
    INTEGER,
    UNSIGNED,
    FLOAT,
    NORMALIZED,
    OBJECT, ///< A pointer to an object, of which the name is given.
} storage;

typedef struct row {
    GLenum name;
    storage storage;
    uint8_t count;
    GLint64 place; ///< An offset into the context, or the value of a constant.
} row;

#define FIELD(storage, count, member) storage, count, offsetof(fakegl_context, member)
#define STATE(storage, count, member) FIELD(storage, count, state.member)
#define LIMIT(member) FIELD(INTEGER, 1, limits.member)
#define BUFFER(target) FIELD(OBJECT, 1, buffers[FAKEGL_BUFFER_##target])
#define FIXED(value) CONSTANT, 1, value
#define EMPTY_LIST CONSTANT, 0, 0

/// Vertex and index counts make no difference to speed, so any large number would do.
enum {
    RECOMMENDED_ELEMENTS = 1 << 24
};

static const row rows[] = {
    {GL_VIEWPORT, STATE(INTEGER, 4, viewport)},
    {GL_DEPTH_RANGE, STATE(NORMALIZED, 2, depth_range)},
    {GL_LINE_WIDTH, STATE(FLOAT, 1, line_width)},
    {GL_CULL_FACE_MODE, STATE(UNSIGNED, 1, cull_face_mode)},
    {GL_FRONT_FACE, STATE(UNSIGNED, 1, front_face)},
    {GL_POLYGON_OFFSET_FACTOR, STATE(FLOAT, 1, polygon_offset[0])},
    {GL_POLYGON_OFFSET_UNITS, STATE(FLOAT, 1, polygon_offset[1])},
    {GL_SAMPLE_COVERAGE_VALUE, STATE(FLOAT, 1, sample_coverage_value)},
    {GL_SAMPLE_COVERAGE_INVERT, STATE(BOOLEAN, 1, sample_coverage_invert)},
    {GL_SCISSOR_BOX, STATE(INTEGER, 4, scissor)},
    {GL_STENCIL_FUNC, STATE(UNSIGNED, 1, stencil[0].function)},
    {GL_STENCIL_REF, STATE(INTEGER, 1, stencil[0].reference)},
    {GL_STENCIL_VALUE_MASK, STATE(UNSIGNED, 1, stencil[0].value_mask)},
    {GL_STENCIL_WRITEMASK, STATE(UNSIGNED, 1, stencil[0].write_mask)},
    {GL_STENCIL_FAIL, STATE(UNSIGNED, 1, stencil[0].fail)},
    {GL_STENCIL_PASS_DEPTH_FAIL, STATE(UNSIGNED, 1, stencil[0].depth_fail)},
    {GL_STENCIL_PASS_DEPTH_PASS, STATE(UNSIGNED, 1, stencil[0].depth_pass)},
    {GL_STENCIL_BACK_FUNC, STATE(UNSIGNED, 1, stencil[1].function)},
    {GL_STENCIL_BACK_REF, STATE(INTEGER, 1, stencil[1].reference)},
    {GL_STENCIL_BACK_VALUE_MASK, STATE(UNSIGNED, 1, stencil[1].value_mask)},
    {GL_STENCIL_BACK_WRITEMASK, STATE(UNSIGNED, 1, stencil[1].write_mask)},
    {GL_STENCIL_BACK_FAIL, STATE(UNSIGNED, 1, stencil[1].fail)},
    {GL_STENCIL_BACK_PASS_DEPTH_FAIL, STATE(UNSIGNED, 1, stencil[1].depth_fail)},
    {GL_STENCIL_BACK_PASS_DEPTH_PASS, STATE(UNSIGNED, 1, stencil[1].depth_pass)},
    {GL_DEPTH_FUNC, STATE(UNSIGNED, 1, depth_function)},
    {GL_BLEND_EQUATION_RGB, STATE(UNSIGNED, 1, blend_equation[0])},
    {GL_BLEND_EQUATION_ALPHA, STATE(UNSIGNED, 1, blend_equation[1])},
    {GL_BLEND_SRC_RGB, STATE(UNSIGNED, 1, blend_factors[0])},
    {GL_BLEND_DST_RGB, STATE(UNSIGNED, 1, blend_factors[1])},
    {GL_BLEND_SRC_ALPHA, STATE(UNSIGNED, 1, blend_factors[2])},
    {GL_BLEND_DST_ALPHA, STATE(UNSIGNED, 1, blend_factors[3])},
    {GL_BLEND_COLOR, STATE(NORMALIZED, 4, blend_color)},
    {GL_COLOR_WRITEMASK, STATE(BOOLEAN, 4, color_mask)},
    {GL_DEPTH_WRITEMASK, STATE(BOOLEAN, 1, depth_mask)},
    {GL_COLOR_CLEAR_VALUE, STATE(NORMALIZED, 4, clear_color)},
    {GL_DEPTH_CLEAR_VALUE, STATE(NORMALIZED, 1, clear_depth)},
    {GL_STENCIL_CLEAR_VALUE, STATE(INTEGER, 1, clear_stencil)},
    {GL_GENERATE_MIPMAP_HINT, STATE(UNSIGNED, 1, generate_mipmap_hint)},
    {GL_FRAGMENT_SHADER_DERIVATIVE_HINT, STATE(UNSIGNED, 1, derivative_hint)},

    {GL_ARRAY_BUFFER_BINDING, BUFFER(ARRAY)},
    {GL_COPY_READ_BUFFER_BINDING, BUFFER(COPY_READ)},
    {GL_COPY_WRITE_BUFFER_BINDING, BUFFER(COPY_WRITE)},
    {GL_PIXEL_PACK_BUFFER_BINDING, BUFFER(PIXEL_PACK)},
    {GL_PIXEL_UNPACK_BUFFER_BINDING, BUFFER(PIXEL_UNPACK)},
    {GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, BUFFER(TRANSFORM_FEEDBACK)},
    {GL_UNIFORM_BUFFER_BINDING, BUFFER(UNIFORM)},
    {GL_VERTEX_ARRAY_BINDING, FIELD(OBJECT, 1, vertex_array)},
    {GL_TRANSFORM_FEEDBACK_BINDING, FIELD(OBJECT, 1, feedback)},
    {GL_CURRENT_PROGRAM, FIELD(OBJECT, 1, program)},

    {GL_CONTEXT_ROBUST_ACCESS_KHR, FIELD(BOOLEAN, 1, has_robust_access)},
    {GL_SHADER_COMPILER, FIXED(GL_TRUE)},
    {GL_NUM_SHADER_BINARY_FORMATS, FIXED(0)},
    {GL_SHADER_BINARY_FORMATS, EMPTY_LIST},
    {GL_NUM_PROGRAM_BINARY_FORMATS, FIXED(0)},
    {GL_PROGRAM_BINARY_FORMATS, EMPTY_LIST},
    {GL_SUBPIXEL_BITS, FIXED(RASTER_SUBPIXEL_BITS)},

    {GL_MAX_TEXTURE_SIZE, LIMIT(texture_size)},
    {GL_MAX_CUBE_MAP_TEXTURE_SIZE, LIMIT(texture_size)},
    {GL_MAX_RENDERBUFFER_SIZE, LIMIT(texture_size)},
    {GL_MAX_3D_TEXTURE_SIZE, LIMIT(texture_size_3d)},
    {GL_MAX_ARRAY_TEXTURE_LAYERS, LIMIT(array_texture_layers)},
    {GL_MAX_TEXTURE_LOD_BIAS, LIMIT(texture_lod_bias)},
    {GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, LIMIT(anisotropy)},
    {GL_MIN_PROGRAM_TEXEL_OFFSET, LIMIT(min_texel_offset)},
    {GL_MAX_PROGRAM_TEXEL_OFFSET, LIMIT(max_texel_offset)},
    {GL_MAX_TEXTURE_IMAGE_UNITS, LIMIT(stage_samplers)},
    {GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS, LIMIT(stage_samplers)},
    {GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, LIMIT(texture_units)},
    {GL_MAX_DRAW_BUFFERS, LIMIT(draw_buffers)},
    {GL_MAX_COLOR_ATTACHMENTS, LIMIT(draw_buffers)},
    {GL_MAX_SAMPLES, LIMIT(samples)},
    {GL_MAX_ELEMENT_INDEX, FIXED(UINT32_MAX)},
    {GL_MAX_ELEMENTS_INDICES, FIXED(RECOMMENDED_ELEMENTS)},
    {GL_MAX_ELEMENTS_VERTICES, FIXED(RECOMMENDED_ELEMENTS)},
    {GL_MAX_SERVER_WAIT_TIMEOUT, FIXED(0)},
    {GL_MAX_CLIP_DISTANCES_EXT, FIXED(0)},
    {GL_MAX_VERTEX_ATTRIBS, LIMIT(vertex_attributes)},
    {GL_MAX_VERTEX_UNIFORM_VECTORS, LIMIT(vertex_uniform_vectors)},
    {GL_MAX_FRAGMENT_UNIFORM_VECTORS, LIMIT(fragment_uniform_vectors)},
    {GL_MAX_VARYING_VECTORS, LIMIT(varying_vectors)},
    {GL_MAX_VERTEX_UNIFORM_BLOCKS, LIMIT(stage_uniform_blocks)},
    {GL_MAX_FRAGMENT_UNIFORM_BLOCKS, LIMIT(stage_uniform_blocks)},
    {GL_MAX_UNIFORM_BUFFER_BINDINGS, LIMIT(uniform_buffer_bindings)},
    {GL_MAX_UNIFORM_BLOCK_SIZE, LIMIT(uniform_block_size)},
    {GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, LIMIT(uniform_buffer_alignment)},
    {GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS, LIMIT(feedback_interleaved_components)},
    {GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS, LIMIT(feedback_buffers)},
    {GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS, LIMIT(feedback_separate_components)},
};

static fakegl_value read_row(const fakegl_context *context, const row *found) {
    fakegl_value value = {.count = found->count};
    const void *stored = (const char *)context + (found->storage == CONSTANT ? 0 : found->place);
    for (int i = 0; i < found->count; i++) {
        switch (found->storage) {
        case CONSTANT: value.integers[i] = found->place; break;
        case BOOLEAN: value.integers[i] = ((const bool *)stored)[i]; break;
        case INTEGER: value.integers[i] = ((const GLint *)stored)[i]; break;
        case UNSIGNED: value.integers[i] = ((const GLuint *)stored)[i]; break;
        case OBJECT: value.integers[i] = fakegl_object_name(*(void *const *)stored); break;
        case FLOAT:
        case NORMALIZED:
            value.type = found->storage == FLOAT ? FAKEGL_VALUE_FLOAT : FAKEGL_VALUE_NORMALIZED;
            value.floats[i] = ((const GLfloat *)stored)[i];
            break;
        }
    }
    return value;
}

static bool give(fakegl_value *value, GLint64 integer) {
    *value = fakegl_integer_value(integer);
    return true;
}

static bool give_pair(fakegl_value *value, GLint first, GLint second) {
    *value = (fakegl_value){.count = 2, .integers = {first, second}};
    return true;
}

static bool compute(fakegl_context *context, GLenum name, fakegl_value *value) {
    const fakegl_limits *limits = &context->limits;
    const GLint in_blocks = limits->stage_uniform_blocks * limits->uniform_block_size / 4;
    switch (name) {
    case GL_ELEMENT_ARRAY_BUFFER_BINDING:
        return give(value,
                    fakegl_object_name(*fakegl_buffer_binding(context, GL_ELEMENT_ARRAY_BUFFER)));
    case GL_MAX_VIEWPORT_DIMS: return give_pair(value, limits->texture_size, limits->texture_size);
    case GL_ALIASED_POINT_SIZE_RANGE: return give_pair(value, 1, limits->point_size);
    case GL_ALIASED_LINE_WIDTH_RANGE: return give_pair(value, 1, limits->line_width);
    case GL_RESET_NOTIFICATION_STRATEGY_KHR:
        return give(value, context->notifies_resets ? GL_LOSE_CONTEXT_ON_RESET_KHR
                                                    : GL_NO_RESET_NOTIFICATION_KHR);
    case GL_MAJOR_VERSION: return give(value, context->offer->version->major);
    case GL_MINOR_VERSION: return give(value, context->offer->version->minor);
    case GL_NUM_EXTENSIONS: return give(value, context->offer->extensions->count);
    case GL_TRANSFORM_FEEDBACK_ACTIVE: return give(value, context->feedback->program != NULL);
    case GL_TRANSFORM_FEEDBACK_PAUSED: return give(value, context->feedback->is_paused);
    case GL_MAX_VARYING_COMPONENTS:
    case GL_MAX_FRAGMENT_INPUT_COMPONENTS: return give(value, 4 * limits->varying_vectors);
    case GL_MAX_VERTEX_UNIFORM_COMPONENTS: return give(value, 4 * limits->vertex_uniform_vectors);
    case GL_MAX_FRAGMENT_UNIFORM_COMPONENTS:
        return give(value, 4 * limits->fragment_uniform_vectors);
    case GL_MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS:
        return give(value, in_blocks + 4 * limits->vertex_uniform_vectors);
    case GL_MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS:
        return give(value, in_blocks + 4 * limits->fragment_uniform_vectors);
    case GL_MAX_VERTEX_OUTPUT_COMPONENTS: return give(value, 4 * limits->vertex_output_vectors);
    case GL_MAX_COMBINED_UNIFORM_BLOCKS: return give(value, 2 * limits->stage_uniform_blocks);
    default: return false;
    }
}

static bool find(fakegl_context *context, GLenum name, fakegl_value *value) {
    for (size_t i = 0; i < ASSAY_COUNT(rows); i++) {
        if (rows[i].name == name) {
            *value = read_row(context, &rows[i]);
            return true;
        }
    }
    const bool *capability = fakegl_capability(context, name);
    if (capability)
        return give(value, *capability);
    GLint debug_state;
    if (fakegl_debug_get(context, name, &debug_state))
        return give(value, debug_state);
    return compute(context, name, value) || fakegl_textures_get(context, name, value);
}

/// The state of this name; a value of no numbers after GL_INVALID_ENUM.
static fakegl_value get(fakegl_context *context, GLenum name) {
    fakegl_value value;
    if (fakegl_knows(context, name) && find(context, name, &value))
        return value;
    fakegl_invalid_enum(context, name, "piece of this context's state");
    return (fakegl_value){0};
}

static fakegl_value get_indexed(fakegl_context *context, GLenum name, GLuint index) {
    const bool is_uniform = name >= GL_UNIFORM_BUFFER_BINDING && name <= GL_UNIFORM_BUFFER_SIZE;
    const bool is_feedback = name == GL_TRANSFORM_FEEDBACK_BUFFER_BINDING ||
                             name == GL_TRANSFORM_FEEDBACK_BUFFER_START ||
                             name == GL_TRANSFORM_FEEDBACK_BUFFER_SIZE;
    const fakegl_buffer_range *range = NULL;
    if (is_uniform || is_feedback)
        range = fakegl_indexed_binding(
            context, is_uniform ? GL_UNIFORM_BUFFER : GL_TRANSFORM_FEEDBACK_BUFFER, index);
    else
        fakegl_invalid_enum(context, name, "piece of indexed state");
    if (!range)
        return (fakegl_value){0};

    switch (name) {
    case GL_UNIFORM_BUFFER_START:
    case GL_TRANSFORM_FEEDBACK_BUFFER_START: return fakegl_integer_value(range->offset);
    case GL_UNIFORM_BUFFER_SIZE:
    case GL_TRANSFORM_FEEDBACK_BUFFER_SIZE: return fakegl_integer_value(range->size);
    default: return fakegl_integer_value(fakegl_object_name(range->buffer));
    }
}

void fakegl_gl_get_booleanv(fakegl_context *context, GLenum name, GLboolean *out) {
    const fakegl_value value = get(context, name);
    fakegl_value_to_booleans(&value, out);
}

void fakegl_gl_get_integerv(fakegl_context *context, GLenum name, GLint *out) {
    const fakegl_value value = get(context, name);
    fakegl_value_to_integers(&value, out);
}

void fakegl_gl_get_integer64v(fakegl_context *context, GLenum name, GLint64 *out) {
    const fakegl_value value = get(context, name);
    fakegl_value_to_integers64(&value, out);
}

void fakegl_gl_get_floatv(fakegl_context *context, GLenum name, GLfloat *out) {
    const fakegl_value value = get(context, name);
    fakegl_value_to_floats(&value, out);
}

void fakegl_gl_get_integeri_v(fakegl_context *context, GLenum name, GLuint index, GLint *out) {
    const fakegl_value value = get_indexed(context, name, index);
    fakegl_value_to_integers(&value, out);
}

void fakegl_gl_get_integer64i_v(fakegl_context *context, GLenum name, GLuint index, GLint64 *out) {
    const fakegl_value value = get_indexed(context, name, index);
    fakegl_value_to_integers64(&value, out);
}
