// Setting and reading the uniforms of the default block.
#include "gl/objects/program.h"

#include "gl/state/value.h"
#include "gl_functions.h"
#include "registry/table.h"

/// The values that one glUniform* call brings.
typedef struct uniform_values {
    fakegl_glsl_kind kind;
    uint8_t columns, rows;
    GLsizei count;
    const void *data;
    bool is_transposed;
} uniform_values;

/// What a location stands for: a uniform, from one of its elements on.
typedef struct uniform_place {
    const fakegl_glsl_variable *uniform;
    uint32_t *words;
    uint32_t elements_left;
} uniform_place;

static bool find_place(fakegl_context *context, const fakegl_program *program, GLint location,
                       uniform_place *place) {
    const fakegl_glsl_program *code = program->executable.code;
    if (location < 0 || (uint32_t)location >= code->location_count) {
        fakegl_error(context, GL_INVALID_OPERATION, "program %u has no uniform at location %d",
                     fakegl_object_name(program), location);
        return false;
    }
    const uint32_t element = code->locations[location].element;
    const fakegl_glsl_variable *uniform = &code->uniforms.items[code->locations[location].uniform];
    const uint32_t word =
        uniform->first_word + element * uniform->type.columns * uniform->type.rows;
    *place = (uniform_place){uniform, program->executable.words + word, uniform->size - element};
    return true;
}

static bool accepts(fakegl_glsl_type type, const uniform_values *values) {
    if (type.columns != values->columns || type.rows != values->rows)
        return false;
    return type.kind == values->kind || type.kind == FAKEGL_GLSL_BOOL ||
           (type.kind == FAKEGL_GLSL_SAMPLER && values->kind == FAKEGL_GLSL_INT);
}

static bool check_values(fakegl_context *context, const fakegl_glsl_variable *uniform,
                         const uniform_values *values, uint32_t count) {
    if (!accepts(uniform->type, values))
        return fakegl_error(context, GL_INVALID_OPERATION,
                            "uniform \"%s\" is a %s, which this function does not set",
                            uniform->name, fakegl_enum_name(uniform->type.name));
    if (values->count > 1 && !uniform->is_array)
        return fakegl_error(context, GL_INVALID_OPERATION,
                            "uniform \"%s\" is no array, but gets %d values", uniform->name,
                            values->count);
    for (uint32_t i = 0; uniform->type.kind == FAKEGL_GLSL_SAMPLER && i < count; i++)
        if (!fakegl_check_index(context, ((const GLuint *)values->data)[i],
                                context->limits.texture_units, "texture unit"))
            return false;
    return true;
}

/// Word `index` of the values, as the block keeps it: by columns, and 0 or 1 for a bool.
static uint32_t stored_word(const uniform_values *values, uint32_t index, bool is_bool) {
    if (values->is_transposed) {
        const uint32_t within = index % (values->columns * values->rows);
        index += within % values->rows * values->columns + within / values->rows - within;
    }
    raster_scalar word;
    memcpy(&word, (const char *)values->data + index * sizeof word, sizeof word);
    if (!is_bool)
        return word.u;
    return values->kind == FAKEGL_GLSL_FLOAT ? word.f != 0 : word.u != 0;
}

static bool check_call(fakegl_context *context, const uniform_values *values) {
    if (!context->program)
        return fakegl_error(context, GL_INVALID_OPERATION, "no program is in use");
    if (values->is_transposed && fakegl_follows(context, FAKEGL_RULE_NO_TRANSPOSING))
        return fakegl_error(context, GL_INVALID_VALUE, "ES 2.0 cannot transpose a matrix");
    return fakegl_check_not_negative(context, values->count, "the count");
}

static void set_uniform(fakegl_context *context, GLint location, const uniform_values *values) {
    uniform_place place;
    if (!check_call(context, values) || location == -1 ||
        !find_place(context, context->program, location, &place))
        return;
    const uint32_t count = ASSAY_MIN((uint32_t)values->count, place.elements_left);
    if (!check_values(context, place.uniform, values, count))
        return;

    const fakegl_glsl_kind kind = place.uniform->type.kind;
    const uint32_t word_count = count * values->columns * values->rows;
    uint32_t changes = 0;
    for (uint32_t i = 0; i < word_count; i++) {
        const uint32_t word = stored_word(values, i, kind == FAKEGL_GLSL_BOOL);
        changes |= word ^ place.words[i];
        place.words[i] = word;
    }
    if (!changes)
        fakegl_count_redundant(context);
    else if (kind == FAKEGL_GLSL_SAMPLER)
        context->program->executable.samplers_agree = false;
}

/// glUniform3f and glUniform3fv, say, for `rows` 3 and `suffix` f.
#define DEFINE_SETTERS(rows, suffix, kind, type, parameters, ...)                                  \
    void fakegl_gl_uniform##rows##suffix parameters {                                              \
        set_uniform(context, location,                                                             \
                    &(uniform_values){kind, 1, rows, 1, (const type[]){__VA_ARGS__}});             \
    }                                                                                              \
    void fakegl_gl_uniform##rows##suffix##v(fakegl_context *context, GLint location,               \
                                            GLsizei count, const type *data) {                     \
        set_uniform(context, location, &(uniform_values){kind, 1, rows, count, data});             \
    }

#define PARAMETERS(...) (fakegl_context * context, GLint location, __VA_ARGS__)

#define DEFINE_VECTOR_SETTERS(suffix, kind, type)                                                  \
    DEFINE_SETTERS(1, suffix, kind, type, PARAMETERS(type x), x)                                   \
    DEFINE_SETTERS(2, suffix, kind, type, PARAMETERS(type x, type y), x, y)                        \
    DEFINE_SETTERS(3, suffix, kind, type, PARAMETERS(type x, type y, type z), x, y, z)             \
    DEFINE_SETTERS(4, suffix, kind, type, PARAMETERS(type x, type y, type z, type w), x, y, z, w)

DEFINE_VECTOR_SETTERS(f, FAKEGL_GLSL_FLOAT, GLfloat)
DEFINE_VECTOR_SETTERS(i, FAKEGL_GLSL_INT, GLint)
DEFINE_VECTOR_SETTERS(ui, FAKEGL_GLSL_UINT, GLuint)

#define DEFINE_MATRIX_SETTER(suffix, columns, rows)                                                \
    void fakegl_gl_uniform_matrix##suffix(fakegl_context *context, GLint location, GLsizei count,  \
                                          GLboolean transpose, const GLfloat *data) {              \
        set_uniform(context, location,                                                             \
                    &(uniform_values){FAKEGL_GLSL_FLOAT, columns, rows, count, data, transpose});  \
    }

DEFINE_MATRIX_SETTER(2fv, 2, 2)
DEFINE_MATRIX_SETTER(3fv, 3, 3)
DEFINE_MATRIX_SETTER(4fv, 4, 4)
DEFINE_MATRIX_SETTER(2x3fv, 2, 3)
DEFINE_MATRIX_SETTER(2x4fv, 2, 4)
DEFINE_MATRIX_SETTER(3x2fv, 3, 2)
DEFINE_MATRIX_SETTER(3x4fv, 3, 4)
DEFINE_MATRIX_SETTER(4x2fv, 4, 2)
DEFINE_MATRIX_SETTER(4x3fv, 4, 3)

/// The element at a location, if it fits in `capacity` bytes; a value of no numbers after an error.
static fakegl_value get_uniform(fakegl_context *context, GLuint name, GLint location,
                                GLsizei capacity) {
    const fakegl_program *program = fakegl_find_linked_program(context, name);
    uniform_place place;
    if (!program || !find_place(context, program, location, &place))
        return (fakegl_value){0};
    const fakegl_glsl_type type = place.uniform->type;
    fakegl_value value = {.count = type.columns * type.rows};
    if (capacity < value.count * (GLsizei)sizeof(GLint)) {
        fakegl_error(context, GL_INVALID_OPERATION, "uniform \"%s\" does not fit in %d bytes",
                     place.uniform->name, capacity);
        return (fakegl_value){0};
    }
    for (int i = 0; i < value.count; i++) {
        const raster_scalar word = {.u = place.words[i]};
        if (type.kind == FAKEGL_GLSL_FLOAT) {
            value.type = FAKEGL_VALUE_FLOAT;
            value.floats[i] = word.f;
        } else {
            value.integers[i] = type.kind == FAKEGL_GLSL_INT ? (GLint64)word.i : word.u;
        }
    }
    return value;
}

void fakegl_gl_getn_uniformfv(fakegl_context *context, GLuint program, GLint location,
                              GLsizei capacity, GLfloat *out) {
    const fakegl_value value = get_uniform(context, program, location, capacity);
    fakegl_value_to_floats(&value, out);
}

void fakegl_gl_getn_uniformiv(fakegl_context *context, GLuint program, GLint location,
                              GLsizei capacity, GLint *out) {
    const fakegl_value value = get_uniform(context, program, location, capacity);
    fakegl_value_to_integers(&value, out);
}

void fakegl_gl_getn_uniformuiv(fakegl_context *context, GLuint program, GLint location,
                               GLsizei capacity, GLuint *out) {
    const fakegl_value value = get_uniform(context, program, location, capacity);
    GLint64 integers[FAKEGL_VALUE_CAPACITY];
    fakegl_value_to_integers64(&value, integers);
    for (int i = 0; i < value.count; i++)
        out[i] = (GLuint)ASSAY_CLAMP(integers[i], 0, UINT32_MAX);
}

void fakegl_gl_get_uniformfv(fakegl_context *context, GLuint program, GLint location,
                             GLfloat *out) {
    fakegl_gl_getn_uniformfv(context, program, location, INT32_MAX, out);
}

void fakegl_gl_get_uniformiv(fakegl_context *context, GLuint program, GLint location, GLint *out) {
    fakegl_gl_getn_uniformiv(context, program, location, INT32_MAX, out);
}

void fakegl_gl_get_uniformuiv(fakegl_context *context, GLuint program, GLint location,
                              GLuint *out) {
    fakegl_gl_getn_uniformuiv(context, program, location, INT32_MAX, out);
}
