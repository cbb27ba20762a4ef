// glTexParameter*, sampler objects, and the one table of parameters that both use.
#include "gl/texture/parameters.h"

#include "base/common.h"
#include "gl/texture/state.h"
#include "gl_functions.h"

typedef enum parameter_kind {
    CHOICE,
    LEVEL,
    REAL,
    ANISOTROPY,
    READ_ONLY
} parameter_kind;

typedef struct parameter {
    GLenum name;
    parameter_kind kind;
    raster_scalar initial;
    const GLenum *choices;
    size_t choice_count;
} parameter;

// A minification filter's position is twice its raster_mip_filter, plus its raster_filter.
static const GLenum min_filters[] = {GL_NEAREST,
                                     GL_LINEAR,
                                     GL_NEAREST_MIPMAP_NEAREST,
                                     GL_LINEAR_MIPMAP_NEAREST,
                                     GL_NEAREST_MIPMAP_LINEAR,
                                     GL_LINEAR_MIPMAP_LINEAR};
static const GLenum mag_filters[] = {GL_NEAREST, GL_LINEAR};
static const GLenum wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
static const GLenum compare_modes[] = {GL_NONE, GL_COMPARE_REF_TO_TEXTURE};
static const GLenum comparisons[] = {GL_NEVER,   GL_LESS,     GL_EQUAL,  GL_LEQUAL,
                                     GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS};
static const GLenum swizzles[] = {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_ZERO, GL_ONE};

#define ONE_OF(list, position) CHOICE, {.i = (position)}, list, ASSAY_COUNT(list)

static const parameter table[FAKEGL_TEXTURE_PARAMETER_COUNT] = {
    {GL_TEXTURE_MIN_FILTER, ONE_OF(min_filters, 2 * RASTER_MIP_LINEAR + RASTER_FILTER_NEAREST)},
    {GL_TEXTURE_MAG_FILTER, ONE_OF(mag_filters, RASTER_FILTER_LINEAR)},
    {GL_TEXTURE_WRAP_S, ONE_OF(wraps, RASTER_WRAP_REPEAT)},
    {GL_TEXTURE_WRAP_T, ONE_OF(wraps, RASTER_WRAP_REPEAT)},
    {GL_TEXTURE_WRAP_R, ONE_OF(wraps, RASTER_WRAP_REPEAT)},
    {GL_TEXTURE_MIN_LOD, REAL, {.f = -1000}},
    {GL_TEXTURE_MAX_LOD, REAL, {.f = 1000}},
    {GL_TEXTURE_COMPARE_MODE, ONE_OF(compare_modes, 0)},
    {GL_TEXTURE_COMPARE_FUNC, ONE_OF(comparisons, RASTER_SHADOW_LESS | RASTER_SHADOW_EQUAL)},
    {GL_TEXTURE_MAX_ANISOTROPY_EXT, ANISOTROPY, {.f = 1}},
    {GL_TEXTURE_BASE_LEVEL, LEVEL, {.i = 0}},
    {GL_TEXTURE_MAX_LEVEL, LEVEL, {.i = 1000}},
    {GL_TEXTURE_SWIZZLE_R, ONE_OF(swizzles, 0)},
    {GL_TEXTURE_SWIZZLE_G, ONE_OF(swizzles, 1)},
    {GL_TEXTURE_SWIZZLE_B, ONE_OF(swizzles, 2)},
    {GL_TEXTURE_SWIZZLE_A, ONE_OF(swizzles, 3)},
    {GL_TEXTURE_IMMUTABLE_FORMAT, READ_ONLY},
    {GL_TEXTURE_IMMUTABLE_LEVELS, READ_ONLY},
};

/// The parameters of one object. No values: the object was not found, and that error is raised.
typedef struct parameter_set {
    raster_scalar *values;
    size_t count;
} parameter_set;

void fakegl_parameters_initialize(raster_scalar *parameters, size_t count) {
    for (size_t i = 0; i < count; i++)
        parameters[i] = table[i].initial;
}

raster_sampler_state fakegl_parameters_sampler_state(const raster_scalar *parameters) {
    return (raster_sampler_state){
        .mag_filter = (raster_filter)parameters[FAKEGL_PARAMETER_MAG_FILTER].i,
        .min_filter = (raster_filter)(parameters[FAKEGL_PARAMETER_MIN_FILTER].i % 2),
        .mip_filter = (raster_mip_filter)(parameters[FAKEGL_PARAMETER_MIN_FILTER].i / 2),
        .wrap = {(raster_wrap)parameters[FAKEGL_PARAMETER_WRAP_S].i,
                 (raster_wrap)parameters[FAKEGL_PARAMETER_WRAP_T].i,
                 (raster_wrap)parameters[FAKEGL_PARAMETER_WRAP_R].i},
        .min_lod = parameters[FAKEGL_PARAMETER_MIN_LOD].f,
        .max_lod = parameters[FAKEGL_PARAMETER_MAX_LOD].f,
        .max_anisotropy = parameters[FAKEGL_PARAMETER_MAX_ANISOTROPY].f,
        .compare = parameters[FAKEGL_PARAMETER_COMPARE_MODE].i,
        .compare_set = (uint8_t)parameters[FAKEGL_PARAMETER_COMPARE_FUNC].i,
    };
}

static const parameter *find_parameter(fakegl_context *context, parameter_set set, GLenum name) {
    if (!set.values)
        return NULL;
    for (size_t i = 0; i < set.count; i++) {
        if (table[i].name == name && fakegl_knows(context, name))
            return &table[i];
    }
    fakegl_invalid_enum(
        context, name, set.count == ASSAY_COUNT(table) ? "texture parameter" : "sampler parameter");
    return NULL;
}

/// Converts what the program gave to the form that is stored. False after an error.
static bool parse(fakegl_context *context, const parameter *row, const fakegl_value *given,
                  raster_scalar *value) {
    if (row->kind == REAL || row->kind == ANISOTROPY)
        fakegl_value_to_floats(given, &value->f);
    else
        fakegl_value_to_integers(given, &value->i);

    switch (row->kind) {
    case CHOICE:
        for (uint32_t i = 0; i < row->choice_count; i++) {
            if (row->choices[i] == value->u) {
                value->u = i;
                return true;
            }
        }
        return fakegl_invalid_enum(context, value->u, "value of this parameter");
    case LEVEL:
        return value->i >= 0 ||
               fakegl_error(context, GL_INVALID_VALUE, "level %d is negative", value->i);
    case ANISOTROPY:
        return value->f >= 1 ||
               fakegl_error(context, GL_INVALID_VALUE, "anisotropy %g is below 1", value->f);
    case READ_ONLY: return fakegl_invalid_enum(context, row->name, "parameter that can be set");
    default: return true;
    }
}

static void set_parameter(fakegl_context *context, parameter_set set, GLenum name,
                          fakegl_value given) {
    const parameter *row = find_parameter(context, set, name);
    raster_scalar value;
    if (row && parse(context, row, &given, &value))
        fakegl_set_state(context, &set.values[row - table], &value, sizeof value);
}

/// After an error the value is empty, and so converts to nothing.
static fakegl_value get_parameter(fakegl_context *context, parameter_set set, GLenum name) {
    const parameter *row = find_parameter(context, set, name);
    if (!row)
        return (fakegl_value){.count = 0};
    const raster_scalar value = set.values[row - table];
    if (row->kind == REAL || row->kind == ANISOTROPY)
        return fakegl_float_value(value.f);
    return fakegl_integer_value(row->kind == CHOICE ? row->choices[value.u] : value.u);
}

// Textures

static parameter_set of_texture(fakegl_context *context, GLenum target) {
    fakegl_texture *texture = fakegl_bound_texture(context, target);
    return (parameter_set){texture ? texture->parameters : NULL, FAKEGL_TEXTURE_PARAMETER_COUNT};
}

void fakegl_gl_tex_parameteri(fakegl_context *context, GLenum target, GLenum pname, GLint param) {
    set_parameter(context, of_texture(context, target), pname, fakegl_integer_value(param));
}

void fakegl_gl_tex_parameterf(fakegl_context *context, GLenum target, GLenum pname, GLfloat param) {
    set_parameter(context, of_texture(context, target), pname, fakegl_float_value(param));
}

void fakegl_gl_tex_parameteriv(fakegl_context *context, GLenum target, GLenum pname,
                               const GLint *params) {
    fakegl_gl_tex_parameteri(context, target, pname, *params);
}

void fakegl_gl_tex_parameterfv(fakegl_context *context, GLenum target, GLenum pname,
                               const GLfloat *params) {
    fakegl_gl_tex_parameterf(context, target, pname, *params);
}

void fakegl_gl_get_tex_parameteriv(fakegl_context *context, GLenum target, GLenum pname,
                                   GLint *params) {
    const fakegl_value value = get_parameter(context, of_texture(context, target), pname);
    fakegl_value_to_integers(&value, params);
}

void fakegl_gl_get_tex_parameterfv(fakegl_context *context, GLenum target, GLenum pname,
                                   GLfloat *params) {
    const fakegl_value value = get_parameter(context, of_texture(context, target), pname);
    fakegl_value_to_floats(&value, params);
}

// Samplers

static void initialize_sampler(fakegl_object *object) {
    fakegl_parameters_initialize(((fakegl_sampler *)object)->parameters,
                                 FAKEGL_SAMPLER_PARAMETER_COUNT);
}

static void unbind_sampler(fakegl_context *context, fakegl_object *object) {
    for (size_t i = 0; i < FAKEGL_MAX_TEXTURE_UNITS; i++) {
        fakegl_texture_unit *unit = &context->textures->units[i];
        if (unit->sampler == (fakegl_sampler *)object)
            unit->sampler = fakegl_object_rebind(unit->sampler, NULL);
    }
}

static const fakegl_object_class sampler_class = {
    .type = FAKEGL_OBJECT_SAMPLER,
    .size = sizeof(fakegl_sampler),
    .initialize = initialize_sampler,
    .unbind = unbind_sampler,
};

static parameter_set of_sampler(fakegl_context *context, GLuint name) {
    fakegl_sampler *sampler = fakegl_object_find_generated(context, &sampler_class, name);
    return (parameter_set){sampler ? sampler->parameters : NULL, FAKEGL_SAMPLER_PARAMETER_COUNT};
}

void fakegl_gl_gen_samplers(fakegl_context *context, GLsizei count, GLuint *samplers) {
    fakegl_objects_generate(context, &sampler_class, count, samplers);
}

void fakegl_gl_delete_samplers(fakegl_context *context, GLsizei count, const GLuint *samplers) {
    fakegl_objects_delete(context, &sampler_class, count, samplers);
}

GLboolean fakegl_gl_is_sampler(fakegl_context *context, GLuint sampler) {
    return fakegl_object_exists(context, &sampler_class, sampler);
}

void fakegl_gl_bind_sampler(fakegl_context *context, GLuint unit, GLuint sampler) {
    if (unit >= (GLuint)context->limits.texture_units) {
        fakegl_error(context, GL_INVALID_VALUE, "unit %u is above the last, %d", unit,
                     context->limits.texture_units - 1);
        return;
    }
    fakegl_sampler *object =
        sampler ? fakegl_object_find_generated(context, &sampler_class, sampler) : NULL;
    fakegl_sampler **slot = &context->textures->units[unit].sampler;
    if (object || !sampler)
        *slot = fakegl_bind(context, *slot, object);
}

void fakegl_gl_sampler_parameteri(fakegl_context *context, GLuint sampler, GLenum pname,
                                  GLint param) {
    set_parameter(context, of_sampler(context, sampler), pname, fakegl_integer_value(param));
}

void fakegl_gl_sampler_parameterf(fakegl_context *context, GLuint sampler, GLenum pname,
                                  GLfloat param) {
    set_parameter(context, of_sampler(context, sampler), pname, fakegl_float_value(param));
}

void fakegl_gl_sampler_parameteriv(fakegl_context *context, GLuint sampler, GLenum pname,
                                   const GLint *param) {
    fakegl_gl_sampler_parameteri(context, sampler, pname, *param);
}

void fakegl_gl_sampler_parameterfv(fakegl_context *context, GLuint sampler, GLenum pname,
                                   const GLfloat *param) {
    fakegl_gl_sampler_parameterf(context, sampler, pname, *param);
}

void fakegl_gl_get_sampler_parameteriv(fakegl_context *context, GLuint sampler, GLenum pname,
                                       GLint *params) {
    const fakegl_value value = get_parameter(context, of_sampler(context, sampler), pname);
    fakegl_value_to_integers(&value, params);
}

void fakegl_gl_get_sampler_parameterfv(fakegl_context *context, GLuint sampler, GLenum pname,
                                       GLfloat *params) {
    const fakegl_value value = get_parameter(context, of_sampler(context, sampler), pname);
    fakegl_value_to_floats(&value, params);
}
