// Operators, conversions, composites and linear algebra.
#include "glsl/lower/lowering.h"

#include <math.h>

/// How an opcode that works component by component maps to one op of the IR.
typedef struct mapping {
    uint8_t op;
    bool is_unary, swaps, negates;
} mapping;

static const mapping mappings[] = {
    [SpvOpConvertFToU] = {RASTER_OP_FLOAT_TO_UINT, .is_unary = true},
    [SpvOpConvertFToS] = {RASTER_OP_FLOAT_TO_INT, .is_unary = true},
    [SpvOpConvertSToF] = {RASTER_OP_INT_TO_FLOAT, .is_unary = true},
    [SpvOpConvertUToF] = {RASTER_OP_UINT_TO_FLOAT, .is_unary = true},
    [SpvOpFNegate] = {RASTER_OP_NEGATE, .is_unary = true},
    [SpvOpNot] = {RASTER_OP_NOT, .is_unary = true},
    [SpvOpLogicalNot] = {RASTER_OP_NOT, .is_unary = true},
    [SpvOpDPdx] = {RASTER_OP_DERIVATIVE_X, .is_unary = true},
    [SpvOpDPdy] = {RASTER_OP_DERIVATIVE_Y, .is_unary = true},
    [SpvOpFAdd] = {RASTER_OP_ADD},
    [SpvOpFSub] = {RASTER_OP_SUBTRACT},
    [SpvOpFMul] = {RASTER_OP_MULTIPLY},
    [SpvOpVectorTimesScalar] = {RASTER_OP_MULTIPLY},
    [SpvOpMatrixTimesScalar] = {RASTER_OP_MULTIPLY},
    [SpvOpFDiv] = {RASTER_OP_DIVIDE},
    [SpvOpIAdd] = {RASTER_OP_INT_ADD},
    [SpvOpISub] = {RASTER_OP_INT_SUBTRACT},
    [SpvOpIMul] = {RASTER_OP_INT_MULTIPLY},
    [SpvOpSDiv] = {RASTER_OP_INT_DIVIDE},
    [SpvOpUDiv] = {RASTER_OP_UINT_DIVIDE},
    [SpvOpShiftLeftLogical] = {RASTER_OP_SHIFT_LEFT},
    [SpvOpShiftRightArithmetic] = {RASTER_OP_INT_SHIFT_RIGHT},
    [SpvOpShiftRightLogical] = {RASTER_OP_UINT_SHIFT_RIGHT},
    [SpvOpBitwiseAnd] = {RASTER_OP_AND},
    [SpvOpBitwiseOr] = {RASTER_OP_OR},
    [SpvOpBitwiseXor] = {RASTER_OP_XOR},
    [SpvOpLogicalAnd] = {RASTER_OP_AND},
    [SpvOpLogicalOr] = {RASTER_OP_OR},
    [SpvOpLogicalNotEqual] = {RASTER_OP_XOR},
    [SpvOpLogicalEqual] = {RASTER_OP_XOR, .negates = true},
    [SpvOpFOrdEqual] = {RASTER_OP_EQUAL},
    [SpvOpFUnordNotEqual] = {RASTER_OP_NOT_EQUAL},
    [SpvOpFOrdLessThan] = {RASTER_OP_LESS},
    [SpvOpFOrdLessThanEqual] = {RASTER_OP_LESS_EQUAL},
    [SpvOpFOrdGreaterThan] = {RASTER_OP_LESS, .swaps = true},
    [SpvOpFOrdGreaterThanEqual] = {RASTER_OP_LESS_EQUAL, .swaps = true},
    [SpvOpIEqual] = {RASTER_OP_INT_EQUAL},
    [SpvOpINotEqual] = {RASTER_OP_INT_EQUAL, .negates = true},
    [SpvOpSLessThan] = {RASTER_OP_INT_LESS},
    [SpvOpSGreaterThan] = {RASTER_OP_INT_LESS, .swaps = true},
    [SpvOpSGreaterThanEqual] = {RASTER_OP_INT_LESS, .negates = true},
    [SpvOpSLessThanEqual] = {RASTER_OP_INT_LESS, .swaps = true, .negates = true},
    [SpvOpULessThan] = {RASTER_OP_UINT_LESS},
    [SpvOpUGreaterThan] = {RASTER_OP_UINT_LESS, .swaps = true},
    [SpvOpUGreaterThanEqual] = {RASTER_OP_UINT_LESS, .negates = true},
    [SpvOpULessThanEqual] = {RASTER_OP_UINT_LESS, .swaps = true, .negates = true},
};

static raster_value apply_mapping(fakegl_lowering *lowering, fakegl_spirv_instruction words,
                                  uint32_t component) {
    const mapping map = mappings[fakegl_spirv_op(words)];
    const raster_value a = fakegl_lower_scalar(lowering, words[3], component);
    if (map.is_unary)
        return raster_emit_unary(lowering->builder, map.op, a);
    const raster_value b = fakegl_lower_scalar(lowering, words[4], component);
    const raster_value value =
        raster_emit_binary(lowering->builder, map.op, map.swaps ? b : a, map.swaps ? a : b);
    return map.negates ? raster_emit_unary(lowering->builder, RASTER_OP_NOT, value) : value;
}

/// `a - b * (a / b)`. Integers take the sign of a, and floats that of b.
static raster_value remainder_of(raster_builder *builder, SpvOp op, raster_value a,
                                 raster_value b) {
    if (op == SpvOpFMod) {
        const raster_value times = raster_emit_unary(
            builder, RASTER_OP_FLOOR, raster_emit_binary(builder, RASTER_OP_DIVIDE, a, b));
        return raster_emit_binary(builder, RASTER_OP_SUBTRACT, a,
                                  raster_emit_binary(builder, RASTER_OP_MULTIPLY, b, times));
    }
    const raster_value times = raster_emit_binary(
        builder, op == SpvOpSMod ? RASTER_OP_INT_DIVIDE : RASTER_OP_UINT_DIVIDE, a, b);
    return raster_emit_binary(builder, RASTER_OP_INT_SUBTRACT, a,
                              raster_emit_binary(builder, RASTER_OP_INT_MULTIPLY, b, times));
}

static raster_value size_of_derivative(raster_builder *builder, raster_op op, raster_value a) {
    return raster_emit_unary(builder, RASTER_OP_ABS, raster_emit_unary(builder, op, a));
}

/// One component of an opcode that has no mapping. False if the opcode does not work that way.
static bool compute_component(fakegl_lowering *lowering, fakegl_spirv_instruction words, uint32_t i,
                              raster_value *result) {
    raster_builder *builder = lowering->builder;
    const SpvOp op = fakegl_spirv_op(words);
    const raster_value a = fakegl_lower_scalar(lowering, words[3], i);
    switch (op) {
    case SpvOpCopyObject:
    case SpvOpImage: *result = a; return true;
    case SpvOpBitcast:
        *result = lowering->ids[words[3]].type->basic.kind == FAKEGL_GLSL_FLOAT
                      ? raster_emit_unary(builder, RASTER_OP_FLOAT_BITS, a)
                      : a;
        return true;
    case SpvOpSNegate:
        *result =
            raster_emit_binary(builder, RASTER_OP_INT_SUBTRACT, raster_emit_bits(builder, 0), a);
        return true;
    case SpvOpFMod:
    case SpvOpSMod:
    case SpvOpUMod:
        *result = remainder_of(builder, op, a, fakegl_lower_scalar(lowering, words[4], i));
        return true;
    case SpvOpIsNan: *result = raster_emit_binary(builder, RASTER_OP_NOT_EQUAL, a, a); return true;
    case SpvOpIsInf: {
        const raster_value size = raster_emit_unary(builder, RASTER_OP_ABS, a);
        *result = raster_emit_binary(builder, RASTER_OP_EQUAL, size,
                                     raster_emit_float(builder, INFINITY));
        return true;
    }
    case SpvOpFwidth: {
        const raster_value across = size_of_derivative(builder, RASTER_OP_DERIVATIVE_X, a);
        *result = raster_emit_binary(builder, RASTER_OP_ADD, across,
                                     size_of_derivative(builder, RASTER_OP_DERIVATIVE_Y, a));
        return true;
    }
    case SpvOpSelect: {
        const raster_value if_true = fakegl_lower_scalar(lowering, words[4], i);
        *result =
            raster_emit_select(builder, a, if_true, fakegl_lower_scalar(lowering, words[5], i));
        return true;
    }
    default: return false;
    }
}

raster_value fakegl_lower_dot(raster_builder *builder, const raster_value *a, uint32_t a_stride,
                              const raster_value *b, uint32_t count) {
    raster_value sum = raster_emit_binary(builder, RASTER_OP_MULTIPLY, a[0], b[0]);
    for (uint32_t i = 1; i < count; i++)
        sum = raster_emit_binary(
            builder, RASTER_OP_ADD, sum,
            raster_emit_binary(builder, RASTER_OP_MULTIPLY, a[i * a_stride], b[i]));
    return sum;
}

/// A vector is a column; on the left of a matrix or of a dot product, and on the right of an outer
/// product, it is a row. Then each product is one of matrices.
static void multiply(fakegl_lowering *lowering, fakegl_spirv_instruction words,
                     raster_value *result) {
    const SpvOp op = fakegl_spirv_op(words);
    const fakegl_operand a = fakegl_lower_operand(lowering, words[3]);
    const fakegl_operand b = fakegl_lower_operand(lowering, words[4]);
    const uint32_t rows = op == SpvOpVectorTimesMatrix || op == SpvOpDot ? 1 : a.rows;
    const uint32_t columns = op == SpvOpOuterProduct ? b.rows : b.columns;
    const uint32_t terms = op == SpvOpOuterProduct ? 1 : b.rows;
    for (uint32_t column = 0; column < columns; column++)
        for (uint32_t row = 0; row < rows; row++)
            *result++ = fakegl_lower_dot(lowering->builder, a.scalars + row, rows,
                                         b.scalars + column * terms, terms);
}

static void transpose(fakegl_lowering *lowering, uint32_t id, raster_value *result) {
    const fakegl_operand matrix = fakegl_lower_operand(lowering, id);
    for (uint32_t row = 0; row < matrix.rows; row++)
        for (uint32_t column = 0; column < matrix.columns; column++)
            *result++ = matrix.scalars[column * matrix.rows + row];
}

static raster_value reduce(fakegl_lowering *lowering, raster_op op, uint32_t id) {
    const fakegl_operand vector = fakegl_lower_operand(lowering, id);
    raster_value value = vector.scalars[0];
    for (uint32_t i = 1; i < vector.rows; i++)
        value = raster_emit_binary(lowering->builder, op, value, vector.scalars[i]);
    return value;
}

static raster_value extract_dynamic(fakegl_lowering *lowering, fakegl_spirv_instruction words) {
    raster_builder *builder = lowering->builder;
    const fakegl_operand vector = fakegl_lower_operand(lowering, words[3]);
    const raster_value index = fakegl_lower_scalar(lowering, words[4], 0);
    raster_value value = vector.scalars[vector.rows - 1];
    for (uint32_t i = 0; i + 1 < vector.rows; i++) {
        const raster_value is_chosen =
            raster_emit_binary(builder, RASTER_OP_INT_EQUAL, index, raster_emit_bits(builder, i));
        value = raster_emit_select(builder, is_chosen, vector.scalars[i], value);
    }
    return value;
}

/// Copies all the scalars of `id`, and returns the place after them.
static raster_value *copy_all(fakegl_lowering *lowering, uint32_t id, raster_value *to) {
    for (uint32_t i = 0; i < lowering->ids[id].type->scalar_count; i++)
        *to++ = fakegl_lower_scalar(lowering, id, i);
    return to;
}

/// The first scalar of the part of `id` that the literals from word `first` on lead to.
static uint32_t follow_path(const fakegl_lowering *lowering, uint32_t id,
                            fakegl_spirv_instruction words, uint32_t first) {
    const fakegl_spirv_type *type = lowering->ids[id].type;
    uint32_t scalar = 0;
    for (uint32_t i = first; i < fakegl_spirv_length(words); i++) {
        scalar += fakegl_spirv_first_scalar(type, words[i]);
        type = fakegl_spirv_part(type, words[i]);
    }
    return scalar;
}

static bool rearrange(fakegl_lowering *lowering, fakegl_spirv_instruction words,
                      raster_value *result) {
    const uint32_t count = lowering->ids[words[2]].type->scalar_count;
    switch (fakegl_spirv_op(words)) {
    case SpvOpCompositeConstruct:
        for (uint32_t i = 3; i < fakegl_spirv_length(words); i++)
            result = copy_all(lowering, words[i], result);
        return true;
    case SpvOpCompositeExtract:
        for (uint32_t i = 0, first = follow_path(lowering, words[3], words, 4); i < count; i++)
            result[i] = fakegl_lower_scalar(lowering, words[3], first + i);
        return true;
    case SpvOpCompositeInsert:
        copy_all(lowering, words[4], result);
        copy_all(lowering, words[3], result + follow_path(lowering, words[4], words, 5));
        return true;
    case SpvOpVectorShuffle: {
        raster_value both[8];
        copy_all(lowering, words[4], copy_all(lowering, words[3], both));
        for (uint32_t i = 0; i < count; i++)
            result[i] = both[words[5 + i]];
        return true;
    }
    case SpvOpVectorExtractDynamic: *result = extract_dynamic(lowering, words); return true;
    case SpvOpTranspose: transpose(lowering, words[3], result); return true;
    default: return false;
    }
}

bool fakegl_lower_expression(fakegl_lowering *lowering, fakegl_spirv_instruction words,
                             raster_value *result) {
    const SpvOp op = fakegl_spirv_op(words);
    switch (op) {
    case SpvOpExtInst: return fakegl_lower_built_in(lowering, words, result);
    case SpvOpAny: *result = reduce(lowering, RASTER_OP_OR, words[3]); return true;
    case SpvOpAll: *result = reduce(lowering, RASTER_OP_AND, words[3]); return true;
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct:
    case SpvOpDot: multiply(lowering, words, result); return true;
    default: break;
    }
    if (rearrange(lowering, words, result) || fakegl_lower_lookup(lowering, words, result))
        return true;

    const bool is_mapped = op < ASSAY_COUNT(mappings) && mappings[op].op != RASTER_OP_NONE;
    for (uint32_t i = 0; i < lowering->ids[words[2]].type->scalar_count; i++) {
        if (is_mapped)
            result[i] = apply_mapping(lowering, words, i);
        else if (!compute_component(lowering, words, i, &result[i]))
            return false;
    }
    return true;
}
