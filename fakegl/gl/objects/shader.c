// Shader objects: their source and its compilation.
#include "gl/objects/program.h"

#include "base/text.h"
#include "gl/state/strings.h"
#include "gl_functions.h"

static void finalize(fakegl_object *object) {
    fakegl_shader *shader = (fakegl_shader *)object;
    assay_free(shader->source);
    fakegl_glsl_shader_release(shader->compiled);
}

const fakegl_object_class fakegl_shader_class = {
    .type = FAKEGL_OBJECT_SHADER,
    .size = sizeof(fakegl_shader),
    .finalize = finalize,
};

void *fakegl_find_shader_or_program(fakegl_context *context, const fakegl_object_class *class,
                                    GLuint name) {
    void *object = fakegl_object_find(context, class, name);
    if (object)
        return object;
    const fakegl_object_class *other =
        class == &fakegl_shader_class ? &fakegl_program_class : &fakegl_shader_class;
    if (fakegl_object_exists(context, other, name))
        fakegl_error(context, GL_INVALID_OPERATION, "%u is a %s, not a %s", name,
                     fakegl_object_type_name(other->type), fakegl_object_type_name(class->type));
    else
        fakegl_error(context, GL_INVALID_VALUE, "there is no %s %u",
                     fakegl_object_type_name(class->type), name);
    return NULL;
}

static fakegl_shader *find_shader(fakegl_context *context, GLuint name) {
    return fakegl_find_shader_or_program(context, &fakegl_shader_class, name);
}

static bool check_type(fakegl_context *context, GLenum type) {
    return type == GL_VERTEX_SHADER || type == GL_FRAGMENT_SHADER ||
           fakegl_invalid_enum(context, type, "shader type");
}

GLuint fakegl_gl_create_shader(fakegl_context *context, GLenum type) {
    fakegl_shader *shader =
        check_type(context, type) ? fakegl_object_create(context, &fakegl_shader_class) : NULL;
    if (shader)
        shader->stage = type == GL_VERTEX_SHADER ? RASTER_STAGE_VERTEX : RASTER_STAGE_FRAGMENT;
    return fakegl_object_name(shader);
}

void fakegl_gl_delete_shader(fakegl_context *context, GLuint name) {
    fakegl_shader *shader = name ? find_shader(context, name) : NULL;
    if (shader)
        fakegl_object_doom(&shader->object);
}

GLboolean fakegl_gl_is_shader(fakegl_context *context, GLuint name) {
    return fakegl_object_exists(context, &fakegl_shader_class, name);
}

void fakegl_gl_shader_source(fakegl_context *context, GLuint name, GLsizei count,
                             const GLchar *const *strings, const GLint *lengths) {
    fakegl_shader *shader = find_shader(context, name);
    if (!shader || !fakegl_check_not_negative(context, count, "the number of strings"))
        return;
    assay_text source = {0};
    for (GLsizei i = 0; i < count; i++) {
        if (!strings || !strings[i])
            continue;
        const bool has_length = lengths && lengths[i] >= 0;
        assay_text_append(&source, strings[i],
                          has_length ? strnlen(strings[i], lengths[i]) : strlen(strings[i]));
    }
    if (source.failed) {
        assay_text_free(&source);
        fakegl_out_of_memory(context);
        return;
    }
    assay_free(shader->source);
    shader->source = source.data;
}

void fakegl_gl_compile_shader(fakegl_context *context, GLuint name) {
    fakegl_shader *shader = find_shader(context, name);
    if (!shader)
        return;
    fakegl_glsl_shader_release(shader->compiled);
    if (fakegl_glsl_compile(context->gpu->compiler, context->offer, shader->stage,
                            shader->source ? shader->source : "", &shader->compiled) != ASSAY_OK) {
        shader->compiled = NULL;
        fakegl_out_of_memory(context);
        return;
    }
    fakegl_record_compile(context, &shader->object.record, shader->compiled->is_valid,
                          shader->compiled->log);
    if (shader->compiled->is_valid && shader->compiled->nonportable)
        fakegl_record_finding(context, FAKEGL_FINDING_NONPORTABLE_SHADER, NULL,
                              &shader->object.record, "goes beyond the specification at %s",
                              shader->compiled->nonportable);
}

void fakegl_gl_release_shader_compiler(fakegl_context *context) {
    (void)context; // A hint, and the compiler's cache is bounded.
}

void fakegl_gl_shader_binary(fakegl_context *context, GLsizei count, const GLuint *names,
                             GLenum format, const void *binary, GLsizei length) {
    (void)names, (void)binary;
    if (fakegl_check_not_negative(context, count, "the number of shaders") &&
        fakegl_check_not_negative(context, length, "the length"))
        fakegl_invalid_enum(context, format, "shader binary format: the driver has none");
}

static const char *log_of(const fakegl_shader *shader) {
    return shader->compiled ? shader->compiled->log : "";
}

void fakegl_gl_get_shaderiv(fakegl_context *context, GLuint name, GLenum parameter, GLint *out) {
    const fakegl_shader *shader = find_shader(context, name);
    if (!shader)
        return;
    switch (parameter) {
    case GL_SHADER_TYPE:
        *out = shader->stage == RASTER_STAGE_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER;
        break;
    case GL_DELETE_STATUS: *out = shader->object.is_doomed; break;
    case GL_COMPILE_STATUS: *out = shader->compiled && shader->compiled->is_valid; break;
    case GL_INFO_LOG_LENGTH: *out = fakegl_string_size(log_of(shader)); break;
    case GL_SHADER_SOURCE_LENGTH: *out = fakegl_string_size(shader->source); break;
    default: fakegl_invalid_enum(context, parameter, "shader parameter");
    }
}

void fakegl_gl_get_shader_info_log(fakegl_context *context, GLuint name, GLsizei capacity,
                                   GLsizei *length, GLchar *out) {
    const fakegl_shader *shader = find_shader(context, name);
    if (shader)
        fakegl_give_string(context, log_of(shader), capacity, length, out);
}

void fakegl_gl_get_shader_source(fakegl_context *context, GLuint name, GLsizei capacity,
                                 GLsizei *length, GLchar *out) {
    const fakegl_shader *shader = find_shader(context, name);
    if (shader)
        fakegl_give_string(context, shader->source ? shader->source : "", capacity, length, out);
}

void fakegl_gl_get_shader_precision_format(fakegl_context *context, GLenum type, GLenum qualifier,
                                           GLint *range, GLint *precision) {
    if (!check_type(context, type))
        return;
    if (qualifier < GL_LOW_FLOAT || qualifier > GL_HIGH_INT) {
        fakegl_invalid_enum(context, qualifier, "precision");
        return;
    }
    // Every precision is IEEE single, or 32-bit two's complement.
    const bool is_float = qualifier <= GL_HIGH_FLOAT;
    range[0] = is_float ? 127 : 31;
    range[1] = is_float ? 127 : 30;
    *precision = is_float ? 23 : 0;
}
