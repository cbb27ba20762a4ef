// Program objects: what is attached to them, their link, and their use.
#include "gl/objects/program.h"

#include "base/text.h"
#include "gl/objects/feedback.h"
#include "gl_functions.h"

static void release_executable(fakegl_gpu *gpu, fakegl_executable *executable) {
    raster_pipeline_destroy(gpu->raster, executable->pipeline);
    fakegl_glsl_program_release(executable->code);
    assay_free(executable->words);
}

static void free_feedback_names(fakegl_program *program) {
    for (size_t i = 0; i < program->feedback_names.count; i++)
        assay_free(program->feedback_names.items[i]);
    ASSAY_ARRAY_FREE(&program->feedback_names);
}

static void initialize(fakegl_object *object) {
    fakegl_program *program = (fakegl_program *)object;
    program->feedback_mode = program->executable.feedback_mode = GL_INTERLEAVED_ATTRIBS;
}

static void finalize(fakegl_object *object) {
    fakegl_program *program = (fakegl_program *)object;
    release_executable(object->gpu, &program->executable);
    for (size_t i = 0; i < ASSAY_COUNT(program->shaders); i++)
        fakegl_object_release(program->shaders[i]);
    for (size_t i = 0; i < program->bindings.count; i++)
        assay_free((char *)program->bindings.items[i].name);
    ASSAY_ARRAY_FREE(&program->bindings);
    free_feedback_names(program);
    assay_free(program->log);
}

const fakegl_object_class fakegl_program_class = {
    .type = FAKEGL_OBJECT_PROGRAM,
    .size = sizeof(fakegl_program),
    .initialize = initialize,
    .finalize = finalize,
};

fakegl_program *fakegl_find_program(fakegl_context *context, GLuint name) {
    return fakegl_find_shader_or_program(context, &fakegl_program_class, name);
}

fakegl_program *fakegl_find_linked_program(fakegl_context *context, GLuint name) {
    fakegl_program *program = fakegl_find_program(context, name);
    if (!program || program->is_linked)
        return program;
    fakegl_error(context, GL_INVALID_OPERATION, "program %u is not linked", name);
    return NULL;
}

const fakegl_glsl_program *fakegl_program_interface(const fakegl_program *program) {
    static const fakegl_glsl_program nothing;
    return program->is_linked ? program->executable.code : &nothing;
}

GLuint fakegl_gl_create_program(fakegl_context *context) {
    return fakegl_object_name(fakegl_object_create(context, &fakegl_program_class));
}

void fakegl_gl_delete_program(fakegl_context *context, GLuint name) {
    fakegl_program *program = name ? fakegl_find_program(context, name) : NULL;
    if (program)
        fakegl_object_doom(&program->object);
}

GLboolean fakegl_gl_is_program(fakegl_context *context, GLuint name) {
    return fakegl_object_exists(context, &fakegl_program_class, name);
}

void fakegl_gl_use_program(fakegl_context *context, GLuint name) {
    if (fakegl_feedback_is_capturing(context->feedback)) {
        fakegl_error(context, GL_INVALID_OPERATION, "transform feedback is active and not paused");
        return;
    }
    fakegl_program *program = name ? fakegl_find_linked_program(context, name) : NULL;
    if (program || !name)
        context->program = fakegl_bind(context, context->program, program);
}

// What goes into a link

/// The place in a program for shaders of this one's stage. NULL after an error.
static fakegl_shader **find_slot(fakegl_context *context, GLuint program_name, GLuint shader_name,
                                 fakegl_shader **shader) {
    fakegl_program *program = fakegl_find_program(context, program_name);
    *shader =
        program ? fakegl_find_shader_or_program(context, &fakegl_shader_class, shader_name) : NULL;
    return *shader ? &program->shaders[(*shader)->stage] : NULL;
}

void fakegl_gl_attach_shader(fakegl_context *context, GLuint program_name, GLuint shader_name) {
    fakegl_shader *shader, **slot = find_slot(context, program_name, shader_name, &shader);
    if (slot && *slot)
        fakegl_error(context, GL_INVALID_OPERATION, "program %u has shader %u for that stage",
                     program_name, fakegl_object_name(*slot));
    else if (slot)
        *slot = fakegl_object_retain(shader);
}

void fakegl_gl_detach_shader(fakegl_context *context, GLuint program_name, GLuint shader_name) {
    fakegl_shader *shader, **slot = find_slot(context, program_name, shader_name, &shader);
    if (slot && *slot != shader)
        fakegl_error(context, GL_INVALID_OPERATION, "shader %u is not attached to program %u",
                     shader_name, program_name);
    else if (slot)
        *slot = fakegl_object_rebind(shader, NULL);
}

void fakegl_gl_bind_attrib_location(fakegl_context *context, GLuint program_name, GLuint location,
                                    const GLchar *name) {
    fakegl_program *program = fakegl_find_program(context, program_name);
    if (!program || !name ||
        !fakegl_check_index(context, location, context->limits.vertex_attributes, "attribute"))
        return;
    if (strncmp(name, "gl_", 3) == 0) {
        fakegl_error(context, GL_INVALID_OPERATION, "\"%s\" has the reserved prefix gl_", name);
        return;
    }
    for (size_t i = 0; i < program->bindings.count; i++) {
        if (strcmp(program->bindings.items[i].name, name) == 0) {
            program->bindings.items[i].location = location;
            return;
        }
    }
    char *copy = assay_copy_string(name);
    if (!copy || !ASSAY_PUSH(&program->bindings, (fakegl_glsl_binding){copy, location})) {
        assay_free(copy);
        fakegl_out_of_memory(context);
    }
}

static bool check_feedback_mode(fakegl_context *context, GLenum mode, GLsizei count) {
    if (mode != GL_INTERLEAVED_ATTRIBS && mode != GL_SEPARATE_ATTRIBS)
        return fakegl_invalid_enum(context, mode, "transform feedback buffer mode");
    if (mode == GL_SEPARATE_ATTRIBS && count > context->limits.feedback_buffers)
        return fakegl_error(context, GL_INVALID_VALUE, "%d separate varyings are more than %d",
                            count, context->limits.feedback_buffers);
    return fakegl_check_not_negative(context, count, "the number of varyings");
}

void fakegl_gl_transform_feedback_varyings(fakegl_context *context, GLuint name, GLsizei count,
                                           const GLchar *const *varyings, GLenum mode) {
    fakegl_program *program = fakegl_find_program(context, name);
    if (!program || !check_feedback_mode(context, mode, count))
        return;
    free_feedback_names(program);
    program->feedback_mode = mode;
    for (GLsizei i = 0; i < count; i++) {
        char *copy = assay_copy_string(varyings[i]);
        if (!copy || !ASSAY_PUSH(&program->feedback_names, copy)) {
            assay_free(copy);
            fakegl_out_of_memory(context);
            return;
        }
    }
}

// Linking

static void set_log(fakegl_program *program, char *log) {
    assay_free(program->log);
    program->log = log;
}

static bool prepare_executable(fakegl_executable *executable) {
    const fakegl_glsl_program *code = executable->code;
    const raster_shader_info *vertex = raster_shader_get_info(code->vertex);
    for (int location = 0; location < FAKEGL_MAX_VERTEX_ATTRIBUTES; location++)
        if (vertex->inputs_read >> 4 * location & 0xF)
            executable->attributes_read |= 1u << location;
    executable->samplers_read = vertex->samplers | raster_shader_get_info(code->fragment)->samplers;

    const raster_pipeline_desc stages = {.vertex = code->vertex,
                                         .fragment = code->fragment,
                                         .centroid_varyings = code->centroid_varyings};
    executable->words = assay_allocate(code->default_block_words, sizeof *executable->words);
    return executable->words && raster_pipeline_create(&stages, &executable->pipeline) == ASSAY_OK;
}

static const fakegl_glsl_shader *compiled(const fakegl_shader *shader) {
    return shader ? shader->compiled : NULL;
}

/// False if memory ran out.
static bool link(fakegl_gpu *gpu, fakegl_program *program) {
    const fakegl_glsl_link_desc desc = {
        .vertex = compiled(program->shaders[RASTER_STAGE_VERTEX]),
        .fragment = compiled(program->shaders[RASTER_STAGE_FRAGMENT]),
        .bindings = program->bindings.items,
        .binding_count = (uint32_t)program->bindings.count,
        .feedback_names = (const char *const *)program->feedback_names.items,
        .feedback_count = (uint32_t)program->feedback_names.count,
        .feedback_is_separate = program->feedback_mode == GL_SEPARATE_ATTRIBS,
    };
    fakegl_executable executable = {.feedback_mode = program->feedback_mode};
    program->is_linked = program->is_validated = false;
    if (fakegl_glsl_link(gpu->compiler, &desc, &executable.code) != ASSAY_OK)
        return false;

    const bool is_valid = executable.code->is_valid;
    set_log(program, assay_copy_string(executable.code->log));
    program->is_linked = program->log && is_valid && prepare_executable(&executable);
    release_executable(gpu, program->is_linked ? &program->executable : &executable);
    if (program->is_linked)
        program->executable = executable;
    return program->log && program->is_linked == is_valid;
}

static bool check_not_capturing(fakegl_context *context, const fakegl_program *program) {
    return program->feedback_users == 0 ||
           fakegl_error(context, GL_INVALID_OPERATION, "transform feedback is using program %u",
                        fakegl_object_name(program));
}

void fakegl_gl_link_program(fakegl_context *context, GLuint name) {
    fakegl_program *program = fakegl_find_program(context, name);
    if (!program || !check_not_capturing(context, program))
        return;
    if (link(context->gpu, program))
        fakegl_record_link(context, &program->object.record, program->is_linked, program->log);
    else
        fakegl_out_of_memory(context);
}

int fakegl_contested_unit(fakegl_executable *executable) {
    if (executable->samplers_agree)
        return -1;
    GLenum types[FAKEGL_MAX_TEXTURE_UNITS] = {0};
    for (uint32_t i = 0; i < executable->code->sampler_count; i++) {
        const fakegl_glsl_sampler *sampler = &executable->code->samplers[i];
        const uint32_t unit = executable->words[sampler->word];
        if (types[unit] && types[unit] != sampler->type)
            return (int)unit;
        types[unit] = sampler->type;
    }
    executable->samplers_agree = true;
    return -1;
}

void fakegl_gl_validate_program(fakegl_context *context, GLuint name) {
    fakegl_program *program = fakegl_find_program(context, name);
    if (!program)
        return;
    const int unit = program->is_linked ? fakegl_contested_unit(&program->executable) : -1;
    program->is_validated = program->is_linked && unit < 0;
    if (unit >= 0)
        set_log(program, assay_format("samplers of different types use texture unit %d\n", unit));
}

// Binaries. The specification allows a driver to have no format for them, and this one has none:
// a program then takes the same path, and makes the same calls, on every run.

void fakegl_gl_program_parameteri(fakegl_context *context, GLuint name, GLenum parameter,
                                  GLint value) {
    fakegl_program *program = fakegl_find_program(context, name);
    if (program && parameter != GL_PROGRAM_BINARY_RETRIEVABLE_HINT)
        fakegl_invalid_enum(context, parameter, "program parameter that can be set");
    else if (program && value != GL_FALSE && value != GL_TRUE)
        fakegl_error(context, GL_INVALID_VALUE, "%d is neither GL_FALSE nor GL_TRUE", value);
    else if (program)
        program->wants_binary = value;
}

void fakegl_gl_get_program_binary(fakegl_context *context, GLuint name, GLsizei capacity,
                                  GLsizei *length, GLenum *format, void *binary) {
    (void)capacity, (void)format, (void)binary;
    if (length)
        *length = 0;
    if (fakegl_find_linked_program(context, name))
        fakegl_error(context, GL_INVALID_OPERATION, "the driver has no program binary format");
}

void fakegl_gl_program_binary(fakegl_context *context, GLuint name, GLenum format,
                              const void *binary, GLsizei length) {
    (void)binary, (void)length;
    fakegl_program *program = fakegl_find_program(context, name);
    if (!program || !check_not_capturing(context, program))
        return;
    program->is_linked = false;
    fakegl_invalid_enum(context, format, "program binary format: the driver has none");
}
