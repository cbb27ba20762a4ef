// Programs: expanding includes, compiling, and setting uniforms through a cache of their values.
#include "private.h"

#include "base/text.h"

enum {
    MAX_INCLUDES = 64,
    NAME_SIZE = 256,
    LOG_SIZE = 768,
};

typedef struct uniform {
    const char *name;
    GLint location;
    GLenum type;
    uint32_t components; ///< of one element
    uint32_t capacity;   ///< values in all
    float *values;       ///< what GL has
} uniform;

struct assay_program {
    assay_device *device;
    GLuint name;
    uint32_t epoch;
    assay_arena arena;
    uniform *uniforms;
    uint32_t uniform_count;
};

typedef struct expansion {
    const assay_program_desc *desc;
    assay_error *error;
    assay_text text;
    uint64_t included; ///< a bit for each include, which is expanded once
} expansion;

/// What follows `#word` if that starts the line, or NULL.
static const char *directive(const char *line, const char *word) {
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    const size_t length = strlen(word);
    return strncmp(line, word, length) == 0 ? line + length + strspn(line + length, " \t") : NULL;
}

static assay_status expand(expansion *out, const char *source, uint32_t source_number);

static assay_status expand_include(expansion *out, const char *operand, uint32_t line) {
    const char *name = operand + (*operand == '<' || *operand == '"');
    const size_t length = strcspn(name, ">\"\r\n");
    for (uint32_t i = 0; i < ASSAY_MIN(out->desc->include_count, MAX_INCLUDES); i++) {
        const assay_shader_include *include = &out->desc->includes[i];
        if (strlen(include->name) != length || memcmp(include->name, name, length) != 0)
            continue;
        if (out->included >> i & 1)
            return ASSAY_OK;
        out->included |= (uint64_t)1 << i;
        return expand(out, include->source, i + 1);
    }
    return assay_fail(out->error, ASSAY_ERROR_SHADER, "line %u: there is no include <%.*s>", line,
                      (int)length, name);
}

/// `#line` keeps the driver's log in the author's own line numbers. Their text is source 0.
static assay_status expand(expansion *out, const char *source, uint32_t source_number) {
    assay_text_format(&out->text, "#line 1 %u\n", source_number);
    for (uint32_t line = 1; *source; line++) {
        const size_t length = strcspn(source, "\r\n");
        const char *include = directive(source, "include"), *version = directive(source, "version");
        if (include) {
            ASSAY_TRY(expand_include(out, include, line));
            assay_text_format(&out->text, "#line %u %u", line + 1, source_number);
        } else if (version && strncmp(version, "300", 3) != 0) {
            return assay_fail(out->error, ASSAY_ERROR_SHADER, "line %u: the version must be 300 es",
                              line);
        } else if (!version) {
            assay_text_append(&out->text, source, length);
        }
        assay_text_add(&out->text, "\n");
        source += length + (source[length] == '\r');
        source += *source == '\n';
    }
    return ASSAY_OK;
}

static assay_status fail_with_log(assay_device *device, GLuint object,
                                  PFNGLGETSHADERINFOLOGPROC get_log, const char *what) {
    char log[LOG_SIZE] = "";
    get_log(object, sizeof log, NULL, log);
    ASSAY_TRY(assay_device_check(device, what));
    size_t length = strlen(log);
    while (length > 0 && log[length - 1] == '\n')
        length--;
    return assay_fail(device->error, ASSAY_ERROR_SHADER, "%s: %.*s", what, (int)length, log);
}

static assay_status compile(assay_program *program, GLenum stage, const char *source) {
    const assay_gl *gl = &program->device->gl;
    const GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    GLint compiled = GL_FALSE;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    assay_status status = ASSAY_OK;
    if (compiled)
        gl->AttachShader(program->name, shader);
    else
        status = fail_with_log(program->device, shader, gl->GetShaderInfoLog, "does not compile");
    gl->DeleteShader(shader);
    return status;
}

static assay_status add_stage(assay_program *program, const assay_program_desc *desc, GLenum stage,
                              const char *source) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    assay_error *error = program->device->error;
    if (!source)
        source = "";
    if (strncmp(source, byte_order_mark, strlen(byte_order_mark)) == 0)
        source += strlen(byte_order_mark);

    const bool vertex = stage == GL_VERTEX_SHADER;
    expansion out = {.desc = desc, .error = error};
    assay_text_format(&out.text,
                      "#version 300 es\n#define ASSAY_%s_STAGE\n%s\nprecision highp float;\n"
                      "precision highp int;\nprecision highp sampler2D;\n",
                      vertex ? "VERTEX" : "FRAGMENT", desc->preamble ? desc->preamble : "");
    assay_status status = expand(&out, source, 0);
    if (status == ASSAY_OK)
        status =
            out.text.failed ? assay_fail_memory(error) : compile(program, stage, out.text.data);
    assay_text_free(&out.text);
    return assay_fail_within(error, status, "%s stage", vertex ? "vertex" : "fragment");
}

static assay_status link_stages(assay_program *program, const assay_program_desc *desc) {
    const assay_gl *gl = &program->device->gl;
    if (desc->feedback_varying_count)
        gl->TransformFeedbackVaryings(program->name, (GLsizei)desc->feedback_varying_count,
                                      desc->feedback_varyings, GL_INTERLEAVED_ATTRIBS);
    gl->LinkProgram(program->name);
    GLint linked = GL_FALSE;
    gl->GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    return linked ? ASSAY_OK
                  : fail_with_log(program->device, program->name, gl->GetProgramInfoLog,
                                  "does not link");
}

/// The values in one uniform of a type; 0 for those that assay_program_set leaves to raw GL.
static uint32_t components_of(GLenum type) {
    switch (type) {
    case GL_FLOAT_VEC2:
    case GL_INT_VEC2:
    case GL_UNSIGNED_INT_VEC2:
    case GL_BOOL_VEC2: return 2;
    case GL_FLOAT_VEC3:
    case GL_INT_VEC3:
    case GL_UNSIGNED_INT_VEC3:
    case GL_BOOL_VEC3: return 3;
    case GL_FLOAT_VEC4:
    case GL_INT_VEC4:
    case GL_UNSIGNED_INT_VEC4:
    case GL_BOOL_VEC4:
    case GL_FLOAT_MAT2: return 4;
    case GL_FLOAT_MAT2x3:
    case GL_FLOAT_MAT3x2: return 6;
    case GL_FLOAT_MAT2x4:
    case GL_FLOAT_MAT4x2: return 8;
    case GL_FLOAT_MAT3: return 9;
    case GL_FLOAT_MAT3x4:
    case GL_FLOAT_MAT4x3: return 12;
    case GL_FLOAT_MAT4: return 16;
    default: return 1; // a scalar or a sampler
    }
}

static assay_status reflect_uniforms(assay_program *program) {
    const assay_gl *gl = &program->device->gl;
    GLint count = 0;
    gl->GetProgramiv(program->name, GL_ACTIVE_UNIFORMS, &count);
    program->uniforms = ASSAY_ARENA_NEW(&program->arena, uniform, (size_t)count + 1);
    if (!program->uniforms)
        return assay_fail_memory(program->device->error);
    for (GLint i = 0; i < count; i++) {
        char name[NAME_SIZE] = "";
        GLint size = 0;
        uniform found = {0};
        gl->GetActiveUniform(program->name, (GLuint)i, sizeof name, NULL, &size, &found.type, name);
        found.components = components_of(found.type);
        found.location = gl->GetUniformLocation(program->name, name);
        if (found.location < 0)
            continue;
        const size_t suffix = assay_has_suffix(name, "[0]") ? strlen("[0]") : 0;
        found.name = assay_arena_copy(&program->arena, name, strlen(name) - suffix);
        found.capacity = found.components * (uint32_t)size;
        found.values = ASSAY_ARENA_NEW(&program->arena, float, found.capacity);
        if (!found.name || !found.values)
            return assay_fail_memory(program->device->error);
        program->uniforms[program->uniform_count++] = found;
    }
    return ASSAY_OK;
}

static assay_status build(assay_program *program, const assay_program_desc *desc) {
    program->name = program->device->gl.CreateProgram();
    assay_device_label(program->device, GL_PROGRAM_KHR, program->name,
                       desc->debug_label ? desc->debug_label : desc->label);
    ASSAY_TRY(add_stage(program, desc, GL_VERTEX_SHADER, desc->vertex_source));
    ASSAY_TRY(add_stage(program, desc, GL_FRAGMENT_SHADER, desc->fragment_source));
    ASSAY_TRY(link_stages(program, desc));
    return reflect_uniforms(program);
}

assay_status assay_program_create(assay_device *device, const assay_program_desc *desc,
                                  assay_program **program) {
    *program = ASSAY_NEW(assay_program);
    if (!*program)
        return assay_fail_memory(device->error);
    **program = (assay_program){.device = device, .epoch = device->epoch};
    const assay_status status = build(*program, desc);
    if (status != ASSAY_OK) {
        assay_program_destroy(*program);
        *program = NULL;
    }
    return assay_fail_within(device->error, status, "shader \"%s\"",
                             desc->label ? desc->label : "");
}

void assay_program_destroy(assay_program *program) {
    if (!program)
        return;
    assay_device *device = program->device;
    if (program->name && program->epoch == device->epoch &&
        assay_device_enter(device) == ASSAY_OK) {
        // A current program would outlive its deletion.
        if (device->cache.program == program->name || device->cache.program == ASSAY_UNKNOWN) {
            device->gl.UseProgram(0);
            device->cache.program = 0;
        }
        device->gl.DeleteProgram(program->name);
    }
    assay_arena_free(&program->arena);
    assay_free(program);
}

void assay_program_use(assay_program *program) {
    assay_device *device = program->device;
    if (device->cache.program != program->name)
        device->gl.UseProgram(program->name);
    device->cache.program = program->name;
}

GLuint assay_program_name(const assay_program *program) {
    return program->name;
}

static GLint to_integer(float value) {
    const float far = 1 << 30;
    return (GLint)ASSAY_CLAMP(value, -far, far);
}

/// The elements of an array need not have consecutive locations, so they go in one call.
static void send_integers(const assay_gl *gl, const uniform *target, GLsizei elements) {
    GLint integers[256];
    const uint32_t count =
        ASSAY_MIN((uint32_t)elements * target->components, ASSAY_COUNT(integers));
    for (uint32_t i = 0; i < count; i++)
        integers[i] = to_integer(target->values[i]);
    const PFNGLUNIFORM1IVPROC calls[] = {gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv,
                                         gl->Uniform4iv};
    const PFNGLUNIFORM1UIVPROC unsigned_calls[] = {gl->Uniform1uiv, gl->Uniform2uiv,
                                                   gl->Uniform3uiv, gl->Uniform4uiv};
    const GLenum type = target->type;
    const GLsizei sent = (GLsizei)(count / target->components);
    if (type == GL_UNSIGNED_INT || (type >= GL_UNSIGNED_INT_VEC2 && type <= GL_UNSIGNED_INT_VEC4))
        unsigned_calls[target->components - 1](target->location, sent, (const GLuint *)integers);
    else
        calls[target->components - 1](target->location, sent, integers);
}

static void send(const assay_gl *gl, const uniform *target, GLsizei elements) {
    const GLint at = target->location;
    switch (target->type) {
    case GL_FLOAT: gl->Uniform1fv(at, elements, target->values); break;
    case GL_FLOAT_VEC2: gl->Uniform2fv(at, elements, target->values); break;
    case GL_FLOAT_VEC3: gl->Uniform3fv(at, elements, target->values); break;
    case GL_FLOAT_VEC4: gl->Uniform4fv(at, elements, target->values); break;
    case GL_FLOAT_MAT2: gl->UniformMatrix2fv(at, elements, GL_FALSE, target->values); break;
    case GL_FLOAT_MAT3: gl->UniformMatrix3fv(at, elements, GL_FALSE, target->values); break;
    case GL_FLOAT_MAT4: gl->UniformMatrix4fv(at, elements, GL_FALSE, target->values); break;
    case GL_FLOAT_MAT2x3: gl->UniformMatrix2x3fv(at, elements, GL_FALSE, target->values); break;
    case GL_FLOAT_MAT2x4: gl->UniformMatrix2x4fv(at, elements, GL_FALSE, target->values); break;
    case GL_FLOAT_MAT3x2: gl->UniformMatrix3x2fv(at, elements, GL_FALSE, target->values); break;
    case GL_FLOAT_MAT3x4: gl->UniformMatrix3x4fv(at, elements, GL_FALSE, target->values); break;
    case GL_FLOAT_MAT4x2: gl->UniformMatrix4x2fv(at, elements, GL_FALSE, target->values); break;
    case GL_FLOAT_MAT4x3: gl->UniformMatrix4x3fv(at, elements, GL_FALSE, target->values); break;
    default: send_integers(gl, target, elements); break;
    }
}

assay_uniform_place assay_program_find_uniform(const assay_program *program, const char *name) {
    for (uint32_t i = 0; i < program->uniform_count; i++)
        if (strcmp(program->uniforms[i].name, name) == 0)
            return (assay_uniform_place){i + 1};
    return (assay_uniform_place){0};
}

void assay_program_set_found(assay_program *program, assay_uniform_place place, const float *values,
                             uint32_t count) {
    if (!place.id)
        return;
    const uniform *target = &program->uniforms[place.id - 1];
    const uint32_t taken = ASSAY_MIN(count, target->capacity);
    if (memcmp(target->values, values, taken * sizeof *values) == 0)
        return;
    memcpy(target->values, values, taken * sizeof *values);
    send(&program->device->gl, target,
         (GLsizei)((taken + target->components - 1) / target->components));
}

void assay_program_set(assay_program *program, const char *name, const float *values,
                       uint32_t count) {
    assay_program_set_found(program, assay_program_find_uniform(program, name), values, count);
}
