/// The rig's shaders, built as IR.
#include "rig.h"

#include "raster/builder.h"

/// The varyings.
enum {
    COLOR = 0,
    UV = 4,
    SLOT = 6,
    FLAT_COLOR = 7
};

typedef struct vec4 {
    raster_value at[4];
} vec4;

static raster_value input(raster_builder *to, uint32_t slot) {
    return raster_emit_immediate(to, RASTER_OP_INPUT, slot, RASTER_NO_VALUE);
}

static raster_value times(raster_builder *to, raster_value a, raster_value b) {
    return raster_emit_binary(to, RASTER_OP_MULTIPLY, a, b);
}

static raster_value under(raster_builder *to, raster_value a, float limit) {
    return raster_emit_binary(to, RASTER_OP_LESS, a, raster_emit_float(to, limit));
}

static vec4 inputs(raster_builder *to, raster_op op, uint32_t first) {
    vec4 result;
    for (uint32_t i = 0; i < 4; i++)
        result.at[i] = raster_emit_immediate(to, op, first + i, RASTER_NO_VALUE);
    return result;
}

static vec4 tint(raster_builder *to) {
    vec4 result;
    for (uint32_t i = 0; i < 4; i++)
        result.at[i] = raster_emit_immediate(to, RASTER_OP_LOAD, 0, raster_emit_bits(to, 4 * i));
    return result;
}

static vec4 product(raster_builder *to, vec4 a, vec4 b) {
    for (int i = 0; i < 4; i++)
        a.at[i] = times(to, a.at[i], b.at[i]);
    return a;
}

static vec4 choice(raster_builder *to, raster_value condition, vec4 a, vec4 b) {
    for (int i = 0; i < 4; i++)
        a.at[i] = raster_emit_select(to, condition, a.at[i], b.at[i]);
    return a;
}

static vec4 premultiplied(raster_builder *to, vec4 color) {
    for (int i = 0; i < 3; i++)
        color.at[i] = times(to, color.at[i], color.at[3]);
    return color;
}

static vec4 sample_at(raster_builder *to, raster_value sampler, raster_value s, raster_value t) {
    raster_instruction lookup = {.op = RASTER_OP_SAMPLE, .operand_count = RASTER_MAX_OPERANDS};
    lookup.operands[RASTER_LOOKUP_SAMPLER] = sampler;
    lookup.operands[RASTER_LOOKUP_REACHED] = raster_emit_truth(to, true);
    lookup.operands[RASTER_LOOKUP_S] = s;
    lookup.operands[RASTER_LOOKUP_T] = t;
    const raster_value texel = raster_emit(to, lookup);
    vec4 result;
    for (uint32_t i = 0; i < 4; i++)
        result.at[i] = raster_emit_immediate(to, RASTER_OP_CHANNEL, i, texel);
    return result;
}

static vec4 sample(raster_builder *to, raster_value sampler, uint32_t coordinates) {
    const raster_value s = input(to, coordinates);
    return sample_at(to, sampler, s, input(to, coordinates + 1));
}

static vec4 framed(raster_builder *to, raster_value sampler, vec4 color) {
    raster_value at[2];
    for (uint32_t i = 0; i < 2; i++) {
        const raster_value low = times(to, color.at[i], raster_emit_float(to, 0.5f));
        at[i] = raster_emit_binary(to, RASTER_OP_MAX, input(to, UV + i), low);
        at[i] = raster_emit_binary(to, RASTER_OP_MIN, at[i], raster_emit_float(to, 0.8f));
    }
    return product(to, sample_at(to, sampler, at[0], at[1]), color);
}

static vec4 chain(raster_builder *to) {
    raster_value sampler = raster_emit_bits(to, RIG_TEXTURES - 1);
    for (uint32_t slot = RIG_TEXTURES - 1; slot-- > 0;) {
        const raster_value picked = under(to, input(to, SLOT), (float)slot + 0.5f);
        sampler = raster_emit_select(to, picked, raster_emit_bits(to, slot), sampler);
    }
    const vec4 texel = sample(to, sampler, UV);
    const raster_value grey = raster_emit_float(to, 0.75f);
    const raster_value known = under(to, input(to, SLOT), RIG_TEXTURES - 0.5f);
    return choice(to, known, texel, (vec4){{grey, grey, grey, grey}});
}

static vec4 built_ins(raster_builder *to) {
    const raster_value step = raster_emit_float(to, 1.0f / 256), one = raster_emit_float(to, 1);
    vec4 result = inputs(to, RASTER_OP_INPUT, RASTER_INPUT_FRAG_X);
    result.at[0] = times(to, result.at[0], step);
    result.at[1] = times(to, result.at[1], step);
    result.at[3] = raster_emit_binary(to, RASTER_OP_AND, input(to, RASTER_INPUT_FRONT_FACING), one);
    return result;
}

static vec4 derivatives(raster_builder *to) {
    vec4 result;
    for (uint32_t i = 0; i < 4; i++)
        result.at[i] = raster_emit_unary(
            to, i < 2 ? RASTER_OP_DERIVATIVE_X : RASTER_OP_DERIVATIVE_Y, input(to, UV + i % 2));
    return result;
}

static vec4 endless(raster_builder *to, vec4 color) {
    const raster_value one = raster_emit_float(to, 1);
    const raster_value stays = raster_emit_unary(to, RASTER_OP_NOT, under(to, color.at[0], 0.5f));
    const raster_value loop = raster_emit_unary(to, RASTER_OP_LOOP, raster_emit_truth(to, true));
    const raster_value rounds = raster_emit_binary(to, RASTER_OP_PHI, loop, one);
    color.at[3] = raster_emit_binary(to, RASTER_OP_RESULT, loop, rounds);
    raster_emit_binary(to, RASTER_OP_NEXT, rounds,
                       raster_emit_binary(to, RASTER_OP_ADD, rounds, one));
    raster_emit_binary(to, RASTER_OP_REPEAT, loop, stays);
    return color;
}

static vec4 shade(raster_builder *to, rig_shader which) {
    const raster_value first = raster_emit_bits(to, 0);
    vec4 color = inputs(to, RASTER_OP_INPUT, COLOR);
    const vec4 texel = sample(to, first, which == RIG_POINT_SPRITE ? RASTER_INPUT_POINT_S : UV);
    const vec4 tinted = product(to, texel, color), uniform = tint(to);
    switch (which) {
    case RIG_TINTED:
    case RIG_POINT_SPRITE: return tinted;
    case RIG_TWICE_TINTED: return product(to, tinted, uniform);
    case RIG_PREMULTIPLY: return premultiplied(to, tinted);
    case RIG_PREMULTIPLY_FIRST: return product(to, premultiplied(to, texel), uniform);
    case RIG_GLYPH: color.at[3] = times(to, color.at[3], texel.at[0]); return color;
    case RIG_CHAIN: return product(to, chain(to), color);
    case RIG_OPTIONAL: return choice(to, under(to, input(to, SLOT), 1), color, tinted);
    case RIG_CUTOUT:
        raster_builder_output(to, RASTER_OUTPUT_DISCARD, under(to, tinted.at[3], 0.5f));
        return tinted;
    case RIG_FLAT: return inputs(to, RASTER_OP_FLAT_INPUT, FLAT_COLOR);
    case RIG_BUILT_INS: return built_ins(to);
    case RIG_DERIVATIVES: return derivatives(to);
    case RIG_WRITES_DEPTH:
        raster_builder_output(to, RASTER_OUTPUT_DEPTH, color.at[0]);
        return color;
    case RIG_FRAMED: return framed(to, first, color);
    case RIG_ENDLESS: return endless(to, color);
    default: return color;
    }
}

static raster_shader *finish(raster_builder *builder) {
    raster_shader *shader = NULL;
    rig_require(raster_builder_finish(builder, &shader, NULL) == ASSAY_OK);
    raster_builder_destroy(builder);
    return shader;
}

raster_shader *rig_fragment_shader(rig_shader which) {
    raster_builder *builder = raster_builder_create(RASTER_STAGE_FRAGMENT);
    rig_require(builder != NULL);
    const vec4 color = shade(builder, which);
    for (uint32_t slot = 0; slot < (which == RIG_FOUR_TARGETS ? 16 : 4); slot++)
        raster_builder_output(builder, slot, color.at[(slot + slot / 4) % 4]);
    return finish(builder);
}

raster_shader *rig_vertex_shader(void) {
    raster_builder *builder = raster_builder_create(RASTER_STAGE_VERTEX);
    rig_require(builder != NULL);
    for (uint32_t i = 0; i < 4; i++) {
        raster_builder_output(builder, RASTER_OUTPUT_POSITION_X + i, input(builder, i));
        raster_builder_output(builder, COLOR + i, input(builder, 4 + i));
        raster_builder_output(builder, FLAT_COLOR + i, input(builder, 4 + i));
        raster_builder_output(builder, i < 3 ? UV + i : RASTER_OUTPUT_POINT_SIZE,
                              input(builder, 8 + i));
    }
    return finish(builder);
}
