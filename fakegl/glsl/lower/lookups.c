// The texture functions.
#include "glsl/built_ins.h"
#include "glsl/lower/lowering.h"

static raster_op op_of(glsl_lookup_form form, raster_stage stage) {
    if (form & (GLSL_MEASURES | GLSL_FETCHES))
        return form & GLSL_MEASURES ? RASTER_OP_TEXTURE_SIZE : RASTER_OP_FETCH;
    if (form & GLSL_BY_GRADIENTS)
        return RASTER_OP_SAMPLE_GRADIENT;
    const bool has_quads = stage == RASTER_STAGE_FRAGMENT;
    return has_quads && !(form & GLSL_AT_LEVEL) ? RASTER_OP_SAMPLE : RASTER_OP_SAMPLE_LOD;
}

/// A shadow's reference follows the coordinates, and a projection divides all by the last scalar.
static void set_coordinates(glsl_arithmetic *arithmetic, const glsl_expression *call,
                            const raster_value *given, raster_value *operands) {
    const glsl_sampling sampling = call->operands[0]->type->sampling;
    const uint32_t count = glsl_coordinate_count(sampling);
    const raster_value divisor = given[call->operands[1]->type->scalar_count - 1];
    for (uint32_t i = 0; i < count + sampling.is_shadow; i++)
        operands[i < count ? RASTER_LOOKUP_S + i : RASTER_LOOKUP_REFERENCE] =
            call->lookup->form & GLSL_PROJECTS ? DIVIDE(given[i], divisor) : given[i];
}

static uint32_t packed_offset(const glsl_lowering *lowering, const raster_value *offset,
                              uint32_t axes) {
    uint32_t packed = 0;
    for (uint32_t axis = 0, texels; axis < axes; axis++)
        if (raster_builder_constant(lowering->builder, offset[axis], &texels))
            packed |= (texels & UINT8_MAX) << 8 * axis;
    return packed;
}

static raster_value clamped_bias(const glsl_lowering *lowering, raster_value bias) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    const double limit = lowering->linker->limits->texture_lod_bias;
    const raster_value raised = BINARY(MAX, bias, NUMBER(-limit));
    return BINARY(MIN, raised, NUMBER(limit));
}

void glsl_compute_lookup(glsl_lowering *lowering, const glsl_expression *call,
                         const raster_value *scalars, raster_value *result) {
    const glsl_lookup_form form = call->lookup->form;
    const uint32_t axes = glsl_axis_count(call->operands[0]->type->sampling);
    const raster_value *end = scalars;
    for (uint32_t i = 0; i < call->operand_count; i++)
        end += call->operands[i]->type->scalar_count;

    raster_instruction lookup = {.op = (uint8_t)op_of(form, lowering->unit->language.stage)};
    raster_value *operands = lookup.operands;
    operands[RASTER_LOOKUP_SAMPLER] = *scalars++;
    if (!(form & GLSL_MEASURES)) {
        glsl_tally_texels(lowering,
                          form & GLSL_FETCHES ? RASTER_NO_VALUE : operands[RASTER_LOOKUP_SAMPLER]);
        operands[RASTER_LOOKUP_REACHED] = lowering->lanes.reached;
        set_coordinates(lowering->arithmetic, call, scalars, operands);
        scalars += call->operands[1]->type->scalar_count;
    }
    if (form & GLSL_AT_LEVEL)
        operands[RASTER_LOOKUP_LOD] = *scalars++;
    if (form & GLSL_BY_GRADIENTS) {
        memcpy(operands + RASTER_LOOKUP_GRADIENT_X, scalars, axes * sizeof *scalars);
        memcpy(operands + RASTER_LOOKUP_GRADIENT_Y, scalars + axes, axes * sizeof *scalars);
        scalars += 2 * axes;
    }
    if (form & GLSL_WITH_OFFSET) {
        lookup.immediate = packed_offset(lowering, scalars, axes);
        scalars += axes;
    }
    if (scalars < end)
        operands[RASTER_LOOKUP_LOD] = clamped_bias(lowering, *scalars);

    const raster_value texel = raster_emit(lowering->builder, lookup);
    for (uint32_t i = 0; i < call->type->scalar_count; i++)
        result[i] = raster_emit_immediate(lowering->builder, RASTER_OP_CHANNEL, i, texel);
}
