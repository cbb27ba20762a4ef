// The fixed-function state as properties. What a switch turns off is left out, since it is often
// whatever an earlier draw happened to leave.
#include "observe/draws/state.h"

#include "registry/format.h"

static void add_enums(assay_text *fields, const GLenum *values, size_t count) {
    for (size_t at = 0; at < count; at++) {
        assay_text_add(fields, at > 0 ? ", " : "(");
        if (values[at] <= GL_ONE)
            assay_text_add(fields, values[at] ? "GL_ONE" : "GL_ZERO");
        else
            fakegl_format_enum(fields, values[at]);
    }
    assay_text_add(fields, ")");
}

static void add_rectangle(assay_text *fields, raster_rect rect) {
    assay_text_format(fields, "(%d, %d, %d, %d)", rect.x, rect.y, rect.width, rect.height);
}

static bool spell_blending(assay_text *fields, const fakegl_state *state) {
    const GLenum *factors = state->blend_factors, *equations = state->blend_equation;
    if (!state->blend)
        return false;
    add_enums(fields, factors, factors[0] == factors[2] && factors[1] == factors[3] ? 2 : 4);
    if (equations[0] != GL_FUNC_ADD || equations[1] != GL_FUNC_ADD) {
        assay_text_add(fields, " by ");
        add_enums(fields, equations, equations[0] == equations[1] ? 1 : 2);
    }
    bool uses_color = false;
    for (size_t at = 0; at < ASSAY_COUNT(state->blend_factors); at++)
        uses_color |=
            factors[at] >= GL_CONSTANT_COLOR && factors[at] <= GL_ONE_MINUS_CONSTANT_ALPHA;
    if (uses_color) {
        assay_text_add(fields, " with ");
        assay_record_floats(fields, state->blend_color, 4);
    }
    return true;
}

static bool spell_depth_test(assay_text *fields, const fakegl_state *state) {
    if (state->depth_test)
        fakegl_format_enum(fields, state->depth_function);
    assay_text_add(fields, state->depth_test && !state->depth_mask ? " with no writes" : "");
    return state->depth_test;
}

static bool spell_stencil_test(assay_text *fields, const fakegl_state *state) {
    const size_t faces = memcmp(state->stencil, state->stencil + 1, sizeof *state->stencil) ? 2 : 1;
    for (size_t at = 0; state->stencil_test && at < faces; at++) {
        const fakegl_stencil_face *face = &state->stencil[at];
        assay_text_add(fields, at > 0 ? "; for back faces " : "");
        fakegl_format_enum(fields, face->function);
        assay_text_format(fields, " %d, masks 0x%02x and 0x%02x, ", face->reference,
                          (uint8_t)face->value_mask, (uint8_t)face->write_mask);
        add_enums(fields, (const GLenum[]){face->fail, face->depth_fail, face->depth_pass}, 3);
    }
    return state->stencil_test;
}

static bool spell_culling(assay_text *fields, const fakegl_state *state) {
    if (state->cull_face)
        fakegl_format_enum(fields, state->cull_face_mode);
    return state->cull_face;
}

static bool spell_front_face(assay_text *fields, const fakegl_state *state) {
    fakegl_format_enum(fields, state->front_face);
    return state->front_face != GL_CCW;
}

static bool spell_viewport(assay_text *fields, const fakegl_state *state) {
    add_rectangle(fields, state->viewport);
    return true;
}

static bool spell_scissor(assay_text *fields, const fakegl_state *state) {
    if (state->scissor_test)
        add_rectangle(fields, state->scissor);
    return state->scissor_test;
}

static bool spell_color_mask(assay_text *fields, const fakegl_state *state) {
    const bool *mask = state->color_mask;
    assay_text_format(fields, "%c%c%c%c", "-r"[mask[0]], "-g"[mask[1]], "-b"[mask[2]],
                      "-a"[mask[3]]);
    return !(mask[0] && mask[1] && mask[2] && mask[3]);
}

static bool spell_depth_range(assay_text *fields, const fakegl_state *state) {
    assay_record_floats(fields, state->depth_range, 2);
    return state->depth_range[0] != 0 || state->depth_range[1] != 1;
}

static bool spell_polygon_offset(assay_text *fields, const fakegl_state *state) {
    if (state->polygon_offset_fill)
        assay_record_floats(fields, state->polygon_offset, 2);
    return state->polygon_offset_fill;
}

static bool spell_line_width(assay_text *fields, const fakegl_state *state) {
    assay_record_floats(fields, &state->line_width, 1);
    return state->line_width != 1;
}

static bool spell_coverage(assay_text *fields, const fakegl_state *state) {
    assay_text_add(fields, state->sample_alpha_to_coverage ? "alpha" : "");
    if (state->sample_coverage) {
        assay_text_add(fields, state->sample_alpha_to_coverage ? " and " : "");
        assay_text_add(fields, state->sample_coverage_invert ? "the inverse of " : "");
        assay_record_floats(fields, &state->sample_coverage_value, 1);
    }
    return state->sample_alpha_to_coverage || state->sample_coverage;
}

static bool spell_discard(assay_text *fields, const fakegl_state *state) {
    assay_text_add(fields, state->rasterizer_discard ? "on" : "");
    return state->rasterizer_discard;
}

/// `spell` writes the value, or nothing for "off", and says whether it is not the initial one.
static const struct {
    const char *key;
    bool (*spell)(assay_text *fields, const fakegl_state *state);
    bool bears_on_clears;
} pieces[] = {
    {"blending", spell_blending},
    {"the depth test", spell_depth_test},
    {"the stencil test", spell_stencil_test},
    {"culling", spell_culling},
    {"the front face", spell_front_face},
    {"the viewport", spell_viewport},
    {"the scissor box", spell_scissor, true},
    {"the colour mask", spell_color_mask, true},
    {"the depth range", spell_depth_range},
    {"the polygon offset", spell_polygon_offset},
    {"the line width", spell_line_width},
    {"sample coverage", spell_coverage},
    {"rasterizer discard", spell_discard},
};

void fakegl_describe_state(assay_text *fields, const fakegl_state *state, bool is_draw) {
    for (size_t at = 0; at < ASSAY_COUNT(pieces); at++) {
        const size_t start = fields->length;
        assay_record_key(fields, ASSAY_RECORD_PROPERTY, pieces[at].key, NULL);
        if (!(is_draw || pieces[at].bears_on_clears) || !pieces[at].spell(fields, state))
            fields->length = start;
    }
}

void fakegl_describe_initial_state(assay_text *record) {
    assay_record_item(record, "defaults");
    assay_record_field(record, ASSAY_RECORD_NAME, "", "draw");
    for (size_t at = 0; at < ASSAY_COUNT(pieces); at++) {
        assay_record_key(record, ASSAY_RECORD_PROPERTY, pieces[at].key, NULL);
        const size_t start = record->length;
        pieces[at].spell(record, &fakegl_initial_state);
        assay_text_add(record, record->length == start ? "off" : "");
    }
}
