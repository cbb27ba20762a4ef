// The texture functions.
#include "glsl/lower/lowering.h"

static bool is_projective(SpvOp op) {
    return op >= SpvOpImageSampleProjImplicitLod && op <= SpvOpImageSampleProjDrefExplicitLod;
}

static bool has_reference(SpvOp op) {
    return op == SpvOpImageSampleDrefImplicitLod || op == SpvOpImageSampleDrefExplicitLod ||
           op == SpvOpImageSampleProjDrefImplicitLod || op == SpvOpImageSampleProjDrefExplicitLod;
}

static raster_value clamp_bias(const fakegl_lowering *lowering, raster_value bias) {
    raster_builder *builder = lowering->builder;
    const float limit = (float)lowering->linker->options->lod_bias;
    bias = raster_emit_binary(builder, RASTER_OP_MAX, bias, raster_emit_float(builder, -limit));
    return raster_emit_binary(builder, RASTER_OP_MIN, bias, raster_emit_float(builder, limit));
}

/// Reads the optional operands, which follow a word that says which of them there are.
static void read_options(fakegl_lowering *lowering, const uint32_t *word, uint32_t axis_count,
                         raster_instruction *lookup) {
    const uint32_t present = *word++;
    if (present & SpvImageOperandsBiasMask)
        lookup->operands[RASTER_LOOKUP_LOD] =
            clamp_bias(lowering, fakegl_lower_scalar(lowering, *word++, 0));
    if (present & SpvImageOperandsLodMask)
        lookup->operands[RASTER_LOOKUP_LOD] = fakegl_lower_scalar(lowering, *word++, 0);
    if (present & SpvImageOperandsLodMask && lookup->op == RASTER_OP_SAMPLE)
        lookup->op = RASTER_OP_SAMPLE_LOD;
    if (present & SpvImageOperandsGradMask) {
        lookup->op = RASTER_OP_SAMPLE_GRADIENT;
        for (uint32_t axis = 0; axis < axis_count; axis++) {
            lookup->operands[RASTER_LOOKUP_GRADIENT_X + axis] =
                fakegl_lower_scalar(lowering, word[0], axis);
            lookup->operands[RASTER_LOOKUP_GRADIENT_Y + axis] =
                fakegl_lower_scalar(lowering, word[1], axis);
        }
        word += 2;
    }
    for (uint32_t axis = 0; present & SpvImageOperandsConstOffsetMask && axis < axis_count; axis++)
        lookup->immediate |= (lowering->ids[*word].constant[axis] & 0xff) << 8 * axis;
}

static void read_texel_lookup(fakegl_lowering *lowering, fakegl_spirv_instruction words,
                              raster_instruction *lookup) {
    const SpvOp op = fakegl_spirv_op(words);
    const fakegl_spirv_type *sampler = lowering->ids[words[3]].type;
    const fakegl_operand coordinates = fakegl_lower_operand(lowering, words[4]);
    const uint32_t *word = words + 5;
    raster_value *operands = lookup->operands;

    lookup->op = op == SpvOpImageFetch ? RASTER_OP_FETCH : RASTER_OP_SAMPLE;
    operands[RASTER_LOOKUP_REACHED] = lowering->reached;
    for (uint32_t axis = 0; axis < sampler->coordinate_count; axis++)
        operands[RASTER_LOOKUP_S + axis] = coordinates.scalars[axis];
    if (has_reference(op))
        operands[RASTER_LOOKUP_REFERENCE] = fakegl_lower_scalar(lowering, *word++, 0);
    for (uint32_t i = RASTER_LOOKUP_S; is_projective(op) && i <= RASTER_LOOKUP_REFERENCE; i++)
        if (operands[i])
            operands[i] = raster_emit_binary(lowering->builder, RASTER_OP_DIVIDE, operands[i],
                                             coordinates.scalars[sampler->coordinate_count]);
    if (word < fakegl_spirv_next(words))
        read_options(lowering, word, sampler->axis_count, lookup);
}

bool fakegl_lower_lookup(fakegl_lowering *lowering, fakegl_spirv_instruction words,
                         raster_value *result) {
    const SpvOp op = fakegl_spirv_op(words);
    raster_instruction lookup = {.op = RASTER_OP_TEXTURE_SIZE};
    if (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageFetch)
        read_texel_lookup(lowering, words, &lookup);
    else if (op == SpvOpImageQuerySizeLod)
        lookup.operands[RASTER_LOOKUP_LOD] = fakegl_lower_scalar(lowering, words[4], 0);
    else
        return false;

    lookup.operands[RASTER_LOOKUP_SAMPLER] = fakegl_lower_scalar(lowering, words[3], 0);
    const raster_value texel = raster_emit(lowering->builder, lookup);
    for (uint32_t i = 0; i < lowering->ids[words[2]].type->scalar_count; i++)
        result[i] = raster_emit_immediate(lowering->builder, RASTER_OP_CHANNEL, i, texel);
    return true;
}
