// The calls that set fixed-function state, and its translation for the rasterizer.
#include "gl/state/state.h"

#include "gl/context.h"
#include "gl/debug/debug.h"
#include "gl_functions.h"

const fakegl_state fakegl_initial_state = {
    .dither = true,
    .depth_range = {0, 1},
    .line_width = 1,
    .cull_face_mode = GL_BACK,
    .front_face = GL_CCW,
    .sample_coverage_value = 1,
    .stencil = {{GL_ALWAYS, 0, UINT32_MAX, UINT32_MAX, GL_KEEP, GL_KEEP, GL_KEEP},
                {GL_ALWAYS, 0, UINT32_MAX, UINT32_MAX, GL_KEEP, GL_KEEP, GL_KEEP}},
    .depth_function = GL_LESS,
    .blend_equation = {GL_FUNC_ADD, GL_FUNC_ADD},
    .blend_factors = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
    .color_mask = {true, true, true, true},
    .depth_mask = true,
    .clear_depth = 1,
    .generate_mipmap_hint = GL_DONT_CARE,
    .derivative_hint = GL_DONT_CARE,
};

/// The enumerants that a parameter may take, each at the index of the rasterizer's value for it.
typedef struct vocabulary {
    const char *what;
    int count;
    GLenum words[15];
} vocabulary;

static const vocabulary tests = {
    "comparison function",
    8,
    {GL_NEVER, GL_LESS, GL_EQUAL, GL_LEQUAL, GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS},
};
static const vocabulary stencil_operations = {
    "stencil operation",
    8,
    {GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP},
};
static const vocabulary blend_equations = {
    "blend equation",
    5,
    {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX},
};
static const vocabulary blend_factors = {
    "blend factor",
    15,
    {GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
     GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA, GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR, GL_CONSTANT_COLOR,
     GL_ONE_MINUS_CONSTANT_COLOR, GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA,
     GL_SRC_ALPHA_SATURATE},
};
static const vocabulary faces = {"face", 3, {GL_FRONT, GL_BACK, GL_FRONT_AND_BACK}};
static const vocabulary windings = {"winding order", 2, {GL_CCW, GL_CW}};
static const vocabulary hints = {"hint", 3, {GL_DONT_CARE, GL_FASTEST, GL_NICEST}};

static int index_in(const vocabulary *known, GLenum word) {
    int index = 0;
    while (index < known->count && known->words[index] != word)
        index++;
    return index;
}

static bool check_in(fakegl_context *context, const vocabulary *known, GLenum word) {
    return index_in(known, word) < known->count || fakegl_invalid_enum(context, word, known->what);
}

static void set(fakegl_context *context, void *state, const void *value, size_t size) {
    context->state_changed |= fakegl_set_state(context, state, value, size);
}

/// Sets a member of the state from an initializer.
#define SET(context, member, ...)                                                                  \
    set(context, &(context)->state.member, &(__typeof__((context)->state.member)){__VA_ARGS__},    \
        sizeof(context)->state.member)

static GLfloat saturate(GLfloat value) {
    return ASSAY_CLAMP(value, 0.0f, 1.0f);
}

// Capabilities

bool *fakegl_capability(fakegl_context *context, GLenum capability) {
    fakegl_state *state = &context->state;
    capability = fakegl_known(context, capability);
    switch (capability) {
    case GL_BLEND: return &state->blend;
    case GL_CULL_FACE: return &state->cull_face;
    case GL_DEPTH_TEST: return &state->depth_test;
    case GL_DITHER: return &state->dither;
    case GL_POLYGON_OFFSET_FILL: return &state->polygon_offset_fill;
    case GL_PRIMITIVE_RESTART_FIXED_INDEX: return &state->primitive_restart;
    case GL_RASTERIZER_DISCARD: return &state->rasterizer_discard;
    case GL_SAMPLE_ALPHA_TO_COVERAGE: return &state->sample_alpha_to_coverage;
    case GL_SAMPLE_COVERAGE: return &state->sample_coverage;
    case GL_SCISSOR_TEST: return &state->scissor_test;
    case GL_STENCIL_TEST: return &state->stencil_test;
    default: return fakegl_debug_switch(context, capability);
    }
}

static bool *find_capability(fakegl_context *context, GLenum capability) {
    bool *flag = fakegl_capability(context, capability);
    if (!flag)
        fakegl_invalid_enum(context, capability, "capability");
    return flag;
}

static void set_capability(fakegl_context *context, GLenum capability, bool enabled) {
    bool *flag = find_capability(context, capability);
    if (flag)
        set(context, flag, &enabled, sizeof enabled);
}

void fakegl_gl_enable(fakegl_context *context, GLenum capability) {
    set_capability(context, capability, true);
}

void fakegl_gl_disable(fakegl_context *context, GLenum capability) {
    set_capability(context, capability, false);
}

GLboolean fakegl_gl_is_enabled(fakegl_context *context, GLenum capability) {
    const bool *flag = find_capability(context, capability);
    return flag && *flag;
}

void fakegl_gl_hint(fakegl_context *context, GLenum target, GLenum mode) {
    if (!check_in(context, &hints, mode))
        return;
    if (target == GL_GENERATE_MIPMAP_HINT)
        SET(context, generate_mipmap_hint, mode);
    else if (target == GL_FRAGMENT_SHADER_DERIVATIVE_HINT)
        SET(context, derivative_hint, mode);
    else
        fakegl_invalid_enum(context, target, "hint target");
}

// Rasterization

static bool check_size(fakegl_context *context, GLsizei width, GLsizei height) {
    return fakegl_check_not_negative(context, width, "the width") &&
           fakegl_check_not_negative(context, height, "the height");
}

void fakegl_gl_viewport(fakegl_context *context, GLint x, GLint y, GLsizei width, GLsizei height) {
    const GLint largest = context->limits.texture_size;
    if (check_size(context, width, height))
        SET(context, viewport, x, y, ASSAY_MIN(width, largest), ASSAY_MIN(height, largest));
}

void fakegl_gl_scissor(fakegl_context *context, GLint x, GLint y, GLsizei width, GLsizei height) {
    if (check_size(context, width, height))
        SET(context, scissor, x, y, width, height);
}

void fakegl_gl_depth_rangef(fakegl_context *context, GLfloat near, GLfloat far) {
    SET(context, depth_range, saturate(near), saturate(far));
}

void fakegl_gl_line_width(fakegl_context *context, GLfloat width) {
    if (width > 0)
        SET(context, line_width, width);
    else
        fakegl_error(context, GL_INVALID_VALUE, "the width, %g, is not above zero", width);
}

void fakegl_gl_cull_face(fakegl_context *context, GLenum face) {
    if (check_in(context, &faces, face))
        SET(context, cull_face_mode, face);
}

void fakegl_gl_front_face(fakegl_context *context, GLenum winding) {
    if (check_in(context, &windings, winding))
        SET(context, front_face, winding);
}

void fakegl_gl_polygon_offset(fakegl_context *context, GLfloat factor, GLfloat units) {
    SET(context, polygon_offset, factor, units);
}

void fakegl_gl_sample_coverage(fakegl_context *context, GLfloat value, GLboolean invert) {
    fakegl_state *state = &context->state;
    if (state->sample_coverage_value == saturate(value) &&
        state->sample_coverage_invert == (invert != GL_FALSE))
        fakegl_count_redundant(context);
    state->sample_coverage_value = saturate(value);
    state->sample_coverage_invert = invert;
    context->state_changed = true;
}

// Depth and stencil

void fakegl_gl_depth_func(fakegl_context *context, GLenum function) {
    if (check_in(context, &tests, function))
        SET(context, depth_function, function);
}

void fakegl_gl_depth_mask(fakegl_context *context, GLboolean write) {
    SET(context, depth_mask, write);
}

/// Copies the members of `values` from offset `begin` up to `end` to one face or both.
static void set_stencil(fakegl_context *context, GLenum face, const fakegl_stencil_face *values,
                        size_t begin, size_t end) {
    if (!check_in(context, &faces, face))
        return;
    fakegl_stencil_face both[2] = {context->state.stencil[0], context->state.stencil[1]};
    if (face != GL_BACK)
        memcpy((char *)&both[0] + begin, (const char *)values + begin, end - begin);
    if (face != GL_FRONT)
        memcpy((char *)&both[1] + begin, (const char *)values + begin, end - begin);
    set(context, context->state.stencil, both, sizeof both);
}

void fakegl_gl_stencil_func_separate(fakegl_context *context, GLenum face, GLenum function,
                                     GLint reference, GLuint mask) {
    const fakegl_stencil_face values = {function, ASSAY_CLAMP(reference, 0, UINT8_MAX), mask};
    if (check_in(context, &tests, function))
        set_stencil(context, face, &values, 0, offsetof(fakegl_stencil_face, write_mask));
}

void fakegl_gl_stencil_mask_separate(fakegl_context *context, GLenum face, GLuint mask) {
    set_stencil(context, face, &(fakegl_stencil_face){.write_mask = mask},
                offsetof(fakegl_stencil_face, write_mask), offsetof(fakegl_stencil_face, fail));
}

void fakegl_gl_stencil_op_separate(fakegl_context *context, GLenum face, GLenum fail,
                                   GLenum depth_fail, GLenum depth_pass) {
    const fakegl_stencil_face values = {.fail = fail, depth_fail, depth_pass};
    if (check_in(context, &stencil_operations, fail) &&
        check_in(context, &stencil_operations, depth_fail) &&
        check_in(context, &stencil_operations, depth_pass))
        set_stencil(context, face, &values, offsetof(fakegl_stencil_face, fail), sizeof values);
}

void fakegl_gl_stencil_func(fakegl_context *context, GLenum function, GLint reference,
                            GLuint mask) {
    fakegl_gl_stencil_func_separate(context, GL_FRONT_AND_BACK, function, reference, mask);
}

void fakegl_gl_stencil_mask(fakegl_context *context, GLuint mask) {
    fakegl_gl_stencil_mask_separate(context, GL_FRONT_AND_BACK, mask);
}

void fakegl_gl_stencil_op(fakegl_context *context, GLenum fail, GLenum depth_fail,
                          GLenum depth_pass) {
    fakegl_gl_stencil_op_separate(context, GL_FRONT_AND_BACK, fail, depth_fail, depth_pass);
}

// Blending, masks and clear values

void fakegl_gl_blend_equation_separate(fakegl_context *context, GLenum color, GLenum alpha) {
    if (check_in(context, &blend_equations, color) && check_in(context, &blend_equations, alpha))
        SET(context, blend_equation, color, alpha);
}

void fakegl_gl_blend_equation(fakegl_context *context, GLenum equation) {
    fakegl_gl_blend_equation_separate(context, equation, equation);
}

static bool check_factors(fakegl_context *context, GLenum source, GLenum destination) {
    if (destination == GL_SRC_ALPHA_SATURATE &&
        fakegl_follows(context, FAKEGL_RULE_SATURATE_SOURCE_ONLY))
        return fakegl_invalid_enum(context, destination, "destination factor in ES 2.0");
    return check_in(context, &blend_factors, source) &&
           check_in(context, &blend_factors, destination);
}

void fakegl_gl_blend_func_separate(fakegl_context *context, GLenum source_color,
                                   GLenum destination_color, GLenum source_alpha,
                                   GLenum destination_alpha) {
    if (check_factors(context, source_color, destination_color) &&
        check_factors(context, source_alpha, destination_alpha))
        SET(context, blend_factors, source_color, destination_color, source_alpha,
            destination_alpha);
}

void fakegl_gl_blend_func(fakegl_context *context, GLenum source, GLenum destination) {
    fakegl_gl_blend_func_separate(context, source, destination, source, destination);
}

/// ES 2.0 clamps a colour when it is set. ES 3.0 keeps it, for the sake of float targets.
static void set_color(fakegl_context *context, GLfloat state[4], GLfloat color[4]) {
    for (int i = 0; fakegl_follows(context, FAKEGL_RULE_CLAMPED_COLORS) && i < 4; i++)
        color[i] = saturate(color[i]);
    set(context, state, color, 4 * sizeof *color);
}

void fakegl_gl_blend_color(fakegl_context *context, GLfloat red, GLfloat green, GLfloat blue,
                           GLfloat alpha) {
    set_color(context, context->state.blend_color, (GLfloat[]){red, green, blue, alpha});
}

void fakegl_gl_color_mask(fakegl_context *context, GLboolean red, GLboolean green, GLboolean blue,
                          GLboolean alpha) {
    SET(context, color_mask, red, green, blue, alpha);
}

void fakegl_gl_clear_color(fakegl_context *context, GLfloat red, GLfloat green, GLfloat blue,
                           GLfloat alpha) {
    set_color(context, context->state.clear_color, (GLfloat[]){red, green, blue, alpha});
}

void fakegl_gl_clear_depthf(fakegl_context *context, GLfloat depth) {
    SET(context, clear_depth, saturate(depth));
}

void fakegl_gl_clear_stencil(fakegl_context *context, GLint stencil) {
    SET(context, clear_stencil, stencil);
}

// Translation

static raster_stencil_face translate_stencil(const fakegl_stencil_face *face) {
    return (raster_stencil_face){
        .test = index_in(&tests, face->function),
        .on_fail = index_in(&stencil_operations, face->fail),
        .on_depth_fail = index_in(&stencil_operations, face->depth_fail),
        .on_pass = index_in(&stencil_operations, face->depth_pass),
        .reference = (uint8_t)face->reference,
        .read_mask = (uint8_t)face->value_mask,
        .write_mask = (uint8_t)face->write_mask,
    };
}

static raster_blend_equation translate_equation(GLenum equation, const GLenum factors[2]) {
    return (raster_blend_equation){index_in(&blend_equations, equation),
                                   index_in(&blend_factors, factors[0]),
                                   index_in(&blend_factors, factors[1])};
}

static void translate(const fakegl_state *state, const fakegl_limits *limits, raster_state *out) {
    *out = (raster_state){
        .viewport = {state->viewport, state->depth_range[0], state->depth_range[1]},
        .discard = state->rasterizer_discard,
        .scissor_enabled = state->scissor_test,
        .scissor = state->scissor,
        .front_is_clockwise = state->front_face == GL_CW,
        .line_width = ASSAY_MIN(state->line_width, (GLfloat)limits->line_width),
        .largest_point = (GLfloat)limits->point_size,
        .depth = {state->depth_test, state->depth_mask, index_in(&tests, state->depth_function)},
        .coverage = {state->sample_alpha_to_coverage, state->sample_coverage,
                     state->sample_coverage_invert, state->sample_coverage_value},
    };
    for (int channel = 0; channel < 4; channel++)
        out->masked_channels |= (uint8_t)(!state->color_mask[channel] << channel);
    if (state->cull_face)
        out->cull = RASTER_CULL_FRONT + index_in(&faces, state->cull_face_mode);
    if (state->polygon_offset_fill) {
        out->depth.offset_factor = state->polygon_offset[0];
        out->depth.offset_units = state->polygon_offset[1];
    }
    if (state->stencil_test)
        out->stencil = (raster_stencil_state){true, translate_stencil(&state->stencil[0]),
                                              translate_stencil(&state->stencil[1])};
    if (state->blend) {
        out->blend.enabled = true;
        out->blend.color = translate_equation(state->blend_equation[0], state->blend_factors);
        out->blend.alpha = translate_equation(state->blend_equation[1], state->blend_factors + 2);
        memcpy(out->blend.constant, state->blend_color, sizeof state->blend_color);
    }
}

const raster_state *fakegl_translated_state(fakegl_context *context) {
    if (context->state_changed)
        translate(&context->state, &context->limits, &context->translated);
    context->state_changed = false;
    return &context->translated;
}
