// What a program says about itself: its status, variables and uniform blocks.
#include "gl/objects/program.h"

#include "gl/state/strings.h"
#include "gl_functions.h"

static GLint longest_name(fakegl_glsl_variables variables) {
    GLint longest = 0;
    for (uint32_t i = 0; i < variables.count; i++)
        longest = ASSAY_MAX(longest, fakegl_string_size(variables.items[i].name));
    return longest;
}

static GLint longest_block_name(const fakegl_glsl_program *interface) {
    GLint longest = 0;
    for (uint32_t i = 0; i < interface->block_count; i++)
        longest = ASSAY_MAX(longest, fakegl_string_size(interface->blocks[i].name));
    return longest;
}

static bool get_parameter(const fakegl_program *program, GLenum parameter, GLint *out) {
    const fakegl_glsl_program *interface = fakegl_program_interface(program);
    switch (parameter) {
    case GL_DELETE_STATUS: *out = program->object.is_doomed; break;
    case GL_LINK_STATUS: *out = program->is_linked; break;
    case GL_VALIDATE_STATUS: *out = program->is_validated; break;
    case GL_INFO_LOG_LENGTH: *out = fakegl_string_size(program->log); break;
    case GL_ATTACHED_SHADERS: *out = !!program->shaders[0] + !!program->shaders[1]; break;
    case GL_ACTIVE_ATTRIBUTES: *out = interface->attributes.count; break;
    case GL_ACTIVE_ATTRIBUTE_MAX_LENGTH: *out = longest_name(interface->attributes); break;
    case GL_ACTIVE_UNIFORMS: *out = interface->uniforms.count; break;
    case GL_ACTIVE_UNIFORM_MAX_LENGTH: *out = longest_name(interface->uniforms); break;
    case GL_ACTIVE_UNIFORM_BLOCKS: *out = interface->block_count; break;
    case GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH: *out = longest_block_name(interface); break;
    case GL_TRANSFORM_FEEDBACK_BUFFER_MODE: *out = program->executable.feedback_mode; break;
    case GL_TRANSFORM_FEEDBACK_VARYINGS: *out = interface->feedback_varyings.count; break;
    case GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH:
        *out = longest_name(interface->feedback_varyings);
        break;
    case GL_PROGRAM_BINARY_RETRIEVABLE_HINT: *out = program->wants_binary; break;
    case GL_PROGRAM_BINARY_LENGTH: *out = 0; break;
    default: return false;
    }
    return true;
}

void fakegl_gl_get_programiv(fakegl_context *context, GLuint name, GLenum parameter, GLint *out) {
    const fakegl_program *program = fakegl_find_program(context, name);
    if (program && !get_parameter(program, fakegl_known(context, parameter), out))
        fakegl_invalid_enum(context, parameter, "program parameter");
}

void fakegl_gl_get_program_info_log(fakegl_context *context, GLuint name, GLsizei capacity,
                                    GLsizei *length, GLchar *out) {
    const fakegl_program *program = fakegl_find_program(context, name);
    if (program)
        fakegl_give_string(context, program->log ? program->log : "", capacity, length, out);
}

void fakegl_gl_get_attached_shaders(fakegl_context *context, GLuint name, GLsizei capacity,
                                    GLsizei *count, GLuint *out) {
    const fakegl_program *program = fakegl_find_program(context, name);
    if (!program || !fakegl_check_not_negative(context, capacity, "the array's size"))
        return;
    GLsizei given = 0;
    for (size_t i = 0; i < ASSAY_COUNT(program->shaders) && given < capacity; i++)
        if (program->shaders[i])
            out[given++] = fakegl_object_name(program->shaders[i]);
    if (count)
        *count = given;
}

// Variables

static const fakegl_glsl_program *find_interface(fakegl_context *context, GLuint name) {
    const fakegl_program *program = fakegl_find_program(context, name);
    return program ? fakegl_program_interface(program) : NULL;
}

static void give_variable(fakegl_context *context, fakegl_glsl_variables variables, GLuint index,
                          GLsizei capacity, GLsizei *length, GLint *size, GLenum *type,
                          GLchar *name) {
    if (!fakegl_check_index(context, index, variables.count, "active variable") ||
        !fakegl_give_string(context, variables.items[index].name, capacity, length, name))
        return;
    if (size)
        *size = variables.items[index].size;
    if (type)
        *type = variables.items[index].type.name;
}

void fakegl_gl_get_active_attrib(fakegl_context *context, GLuint program, GLuint index,
                                 GLsizei capacity, GLsizei *length, GLint *size, GLenum *type,
                                 GLchar *name) {
    const fakegl_glsl_program *interface = find_interface(context, program);
    if (interface)
        give_variable(context, interface->attributes, index, capacity, length, size, type, name);
}

void fakegl_gl_get_active_uniform(fakegl_context *context, GLuint program, GLuint index,
                                  GLsizei capacity, GLsizei *length, GLint *size, GLenum *type,
                                  GLchar *name) {
    const fakegl_glsl_program *interface = find_interface(context, program);
    if (interface)
        give_variable(context, interface->uniforms, index, capacity, length, size, type, name);
}

void fakegl_gl_get_transform_feedback_varying(fakegl_context *context, GLuint program, GLuint index,
                                              GLsizei capacity, GLsizei *length, GLsizei *size,
                                              GLenum *type, GLchar *name) {
    const fakegl_glsl_program *interface = find_interface(context, program);
    if (interface)
        give_variable(context, interface->feedback_varyings, index, capacity, length, size, type,
                      name);
}

GLint fakegl_gl_get_attrib_location(fakegl_context *context, GLuint program, const GLchar *name) {
    const fakegl_program *linked = fakegl_find_linked_program(context, program);
    return linked && name ? fakegl_glsl_find_location(linked->executable.code->attributes, name)
                          : -1;
}

GLint fakegl_gl_get_uniform_location(fakegl_context *context, GLuint program, const GLchar *name) {
    const fakegl_program *linked = fakegl_find_linked_program(context, program);
    return linked && name ? fakegl_glsl_find_location(linked->executable.code->uniforms, name) : -1;
}

GLint fakegl_gl_get_frag_data_location(fakegl_context *context, GLuint program,
                                       const GLchar *name) {
    const fakegl_program *linked = fakegl_find_linked_program(context, program);
    return linked && name ? fakegl_glsl_find_location(linked->executable.code->outputs, name) : -1;
}

void fakegl_gl_get_uniform_indices(fakegl_context *context, GLuint program, GLsizei count,
                                   const GLchar *const *names, GLuint *out) {
    const fakegl_glsl_program *interface = find_interface(context, program);
    if (!interface || !fakegl_check_not_negative(context, count, "the number of uniforms"))
        return;
    for (GLsizei i = 0; i < count; i++)
        out[i] = fakegl_glsl_find_uniform(interface, names[i]);
}

static GLint uniform_parameter(const fakegl_glsl_variable *uniform, GLenum parameter) {
    switch (parameter) {
    case GL_UNIFORM_TYPE: return uniform->type.name;
    case GL_UNIFORM_SIZE: return uniform->size;
    case GL_UNIFORM_NAME_LENGTH: return fakegl_string_size(uniform->name);
    case GL_UNIFORM_BLOCK_INDEX: return uniform->block_index;
    case GL_UNIFORM_OFFSET: return uniform->offset;
    case GL_UNIFORM_ARRAY_STRIDE: return uniform->array_stride;
    case GL_UNIFORM_MATRIX_STRIDE: return uniform->matrix_stride;
    default: return uniform->is_row_major;
    }
}

void fakegl_gl_get_active_uniformsiv(fakegl_context *context, GLuint program, GLsizei count,
                                     const GLuint *indices, GLenum parameter, GLint *out) {
    const fakegl_glsl_program *interface = find_interface(context, program);
    if (!interface || !fakegl_check_not_negative(context, count, "the number of uniforms"))
        return;
    if (parameter < GL_UNIFORM_TYPE || parameter > GL_UNIFORM_IS_ROW_MAJOR) {
        fakegl_invalid_enum(context, parameter, "uniform parameter");
        return;
    }
    for (GLsizei i = 0; i < count; i++)
        if (!fakegl_check_index(context, indices[i], interface->uniforms.count, "active uniform"))
            return;
    for (GLsizei i = 0; i < count; i++)
        out[i] = uniform_parameter(&interface->uniforms.items[indices[i]], parameter);
}

// Uniform blocks

GLuint fakegl_gl_get_uniform_block_index(fakegl_context *context, GLuint program,
                                         const GLchar *name) {
    const fakegl_glsl_program *interface = find_interface(context, program);
    return interface && name ? fakegl_glsl_find_block(interface, name) : GL_INVALID_INDEX;
}

/// The executable of a program that has an active block of this index. NULL after an error.
static fakegl_executable *find_with_block(fakegl_context *context, GLuint name, GLuint index) {
    fakegl_program *program = fakegl_find_program(context, name);
    return program && fakegl_check_index(context, index,
                                         fakegl_program_interface(program)->block_count,
                                         "active uniform block")
               ? &program->executable
               : NULL;
}

void fakegl_gl_get_active_uniform_block_name(fakegl_context *context, GLuint program, GLuint index,
                                             GLsizei capacity, GLsizei *length, GLchar *name) {
    const fakegl_executable *executable = find_with_block(context, program, index);
    if (executable)
        fakegl_give_string(context, executable->code->blocks[index].name, capacity, length, name);
}

void fakegl_gl_get_active_uniform_blockiv(fakegl_context *context, GLuint program, GLuint index,
                                          GLenum parameter, GLint *out) {
    const fakegl_executable *executable = find_with_block(context, program, index);
    if (!executable)
        return;
    const fakegl_glsl_block *block = &executable->code->blocks[index];
    switch (parameter) {
    case GL_UNIFORM_BLOCK_BINDING: *out = executable->block_bindings[index]; break;
    case GL_UNIFORM_BLOCK_DATA_SIZE: *out = block->data_size; break;
    case GL_UNIFORM_BLOCK_NAME_LENGTH: *out = fakegl_string_size(block->name); break;
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS: *out = block->uniform_count; break;
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES:
        for (uint32_t i = 0; i < block->uniform_count; i++)
            out[i] = block->uniform_indices[i];
        break;
    case GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER: *out = block->in_vertex_shader; break;
    case GL_UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER: *out = block->in_fragment_shader; break;
    default: fakegl_invalid_enum(context, parameter, "uniform block parameter");
    }
}

void fakegl_gl_uniform_block_binding(fakegl_context *context, GLuint program, GLuint index,
                                     GLuint binding) {
    fakegl_executable *executable = find_with_block(context, program, index);
    if (executable && fakegl_check_index(context, binding, context->limits.uniform_buffer_bindings,
                                         "binding point"))
        fakegl_set_state(context, &executable->block_bindings[index], &binding, sizeof binding);
}
