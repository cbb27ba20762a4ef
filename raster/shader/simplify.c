// Algebraic rules. Each holds for every bit pattern: x + 0.0 stays, since -0.0 + 0.0 is not -0.0.
#include "shader/optimize.h"

enum {
    FLOAT_MANTISSA_BITS = 23,
    FLOAT_BIAS = 127,
};

static bool is_float(const raster_builder *builder, raster_value value, float expected) {
    return raster_is_constant(builder, value, assay_float_bits(expected));
}

/// The operand of `value` if it is made by the unary `op`.
static raster_value operand_of(const raster_builder *builder, raster_value value, raster_op op) {
    const raster_instruction definition = raster_definition(builder, value);
    return definition.op == op ? definition.operands[0] : RASTER_NO_VALUE;
}

/// Whether `value` is a float power of two whose reciprocal is a normal number too.
static bool has_exact_reciprocal(const raster_builder *builder, raster_value value) {
    uint32_t bits;
    if (!raster_builder_constant(builder, value, &bits))
        return false;
    const uint32_t exponent = bits >> FLOAT_MANTISSA_BITS & 0xff;
    return bits % (1u << FLOAT_MANTISSA_BITS) == 0 && exponent > 0 && exponent < 2 * FLOAT_BIAS;
}

static raster_value simplify_float(raster_builder *builder, raster_op op, raster_value a,
                                   raster_value b) {
    const raster_value minus_a = operand_of(builder, a, RASTER_OP_NEGATE);
    const raster_value minus_b = operand_of(builder, b, RASTER_OP_NEGATE);
    switch (op) {
    case RASTER_OP_ADD:
        if (minus_b)
            return raster_emit_binary(builder, RASTER_OP_SUBTRACT, a, minus_b);
        if (minus_a)
            return raster_emit_binary(builder, RASTER_OP_SUBTRACT, b, minus_a);
        return is_float(builder, b, -0.0f) ? a : RASTER_NO_VALUE;
    case RASTER_OP_SUBTRACT:
        if (minus_b)
            return raster_emit_binary(builder, RASTER_OP_ADD, a, minus_b);
        return is_float(builder, b, 0.0f) ? a : RASTER_NO_VALUE;
    case RASTER_OP_MULTIPLY:
        if (is_float(builder, b, -1.0f))
            return raster_emit_unary(builder, RASTER_OP_NEGATE, a);
        return is_float(builder, b, 1.0f) ? a : RASTER_NO_VALUE;
    case RASTER_OP_DIVIDE:
        if (!has_exact_reciprocal(builder, b))
            return RASTER_NO_VALUE;
        b = raster_emit_binary(builder, RASTER_OP_DIVIDE, raster_emit_float(builder, 1.0f), b);
        return raster_emit_binary(builder, RASTER_OP_MULTIPLY, a, b);
    case RASTER_OP_NEGATE: return minus_a;
    case RASTER_OP_ABS:
        return minus_a ? raster_emit_unary(builder, RASTER_OP_ABS, minus_a) : RASTER_NO_VALUE;
    default: return RASTER_NO_VALUE;
    }
}

static raster_value with_constant(raster_builder *builder, raster_op op, raster_value a,
                                  uint32_t b) {
    return raster_emit_binary(builder, op, a, raster_emit_bits(builder, b));
}

/// Rounds toward zero, by adding 2^shift - 1 to a negative dividend first.
static raster_value divide_by_shifting(raster_builder *builder, raster_value a, uint32_t shift) {
    const raster_value sign = with_constant(builder, RASTER_OP_INT_SHIFT_RIGHT, a, 31);
    const raster_value bias = with_constant(builder, RASTER_OP_AND, sign, (1u << shift) - 1);
    const raster_value biased = raster_emit_binary(builder, RASTER_OP_INT_ADD, a, bias);
    return with_constant(builder, RASTER_OP_INT_SHIFT_RIGHT, biased, shift);
}

/// Rules for an integer operation whose second operand is the constant `b`.
static raster_value simplify_integer(raster_builder *builder, raster_op op, raster_value a,
                                     uint32_t b) {
    const bool is_power_of_two = __builtin_popcount(b) == 1;
    const uint32_t shift = is_power_of_two ? (uint32_t)__builtin_ctz(b) : 0;
    const raster_instruction inner = raster_definition(builder, a);
    uint32_t inner_b;
    switch (op) {
    case RASTER_OP_INT_ADD:
        if (inner.op == op && raster_builder_constant(builder, inner.operands[1], &inner_b))
            return with_constant(builder, op, inner.operands[0], inner_b + b);
        return b == 0 ? a : RASTER_NO_VALUE;
    case RASTER_OP_INT_SUBTRACT: return with_constant(builder, RASTER_OP_INT_ADD, a, 0 - b);
    case RASTER_OP_INT_MULTIPLY:
        if (is_power_of_two)
            return with_constant(builder, RASTER_OP_SHIFT_LEFT, a, shift);
        return b == 0 ? raster_emit_bits(builder, 0) : RASTER_NO_VALUE;
    case RASTER_OP_INT_DIVIDE:
        return is_power_of_two && shift < 31 ? divide_by_shifting(builder, a, shift)
                                             : RASTER_NO_VALUE;
    case RASTER_OP_UINT_DIVIDE:
        return is_power_of_two ? with_constant(builder, RASTER_OP_UINT_SHIFT_RIGHT, a, shift)
                               : RASTER_NO_VALUE;
    case RASTER_OP_SHIFT_LEFT:
    case RASTER_OP_INT_SHIFT_RIGHT:
    case RASTER_OP_UINT_SHIFT_RIGHT: return b % 32 == 0 ? a : RASTER_NO_VALUE;
    case RASTER_OP_UINT_MIN: return b == 0 ? raster_emit_bits(builder, 0) : RASTER_NO_VALUE;
    default: return RASTER_NO_VALUE;
    }
}

/// AND and OR are each other's mirror: `neutral` leaves an operand alone, and its inverse wins.
static raster_value simplify_logic(raster_builder *builder, raster_op op, raster_value a,
                                   raster_value b) {
    const uint32_t neutral = op == RASTER_OP_AND ? RASTER_TRUE : 0;
    if (a == b || raster_is_constant(builder, b, neutral))
        return a;
    if (raster_is_constant(builder, b, ~neutral) || raster_is_negation(builder, b, a))
        return raster_emit_bits(builder, ~neutral);

    const raster_instruction later = raster_definition(builder, b);
    if (later.op != RASTER_OP_AND && later.op != RASTER_OP_OR)
        return RASTER_NO_VALUE;
    for (int side = 0; side < 2; side++) {
        if (later.operands[side] == a)
            return later.op == op ? b : a;
        if (later.op != op && raster_is_negation(builder, later.operands[side], a))
            return raster_emit_binary(builder, op, a, later.operands[1 - side]);
    }
    return RASTER_NO_VALUE;
}

raster_value raster_simplify(raster_builder *builder, const raster_instruction *instruction) {
    const raster_op op = instruction->op;
    const raster_value a = instruction->operands[0], b = instruction->operands[1];
    uint32_t constant;
    switch (op) {
    case RASTER_OP_SELECT: return raster_simplify_select(builder, a, b, instruction->operands[2]);
    case RASTER_OP_AND:
    case RASTER_OP_OR: return simplify_logic(builder, op, a, b);
    case RASTER_OP_NOT: return operand_of(builder, a, RASTER_OP_NOT);
    case RASTER_OP_XOR: return raster_is_constant(builder, b, 0) ? a : RASTER_NO_VALUE;
    case RASTER_OP_DERIVATIVE_X:
    case RASTER_OP_DERIVATIVE_Y:
        return raster_definition(builder, a).rate == RASTER_RATE_LANE
                   ? RASTER_NO_VALUE
                   : raster_emit_binary(builder, RASTER_OP_SUBTRACT, a, a);
    default: break;
    }
    if (op >= RASTER_OP_INT_ADD && op <= RASTER_OP_UINT_LESS)
        return raster_builder_constant(builder, b, &constant)
                   ? simplify_integer(builder, op, a, constant)
                   : RASTER_NO_VALUE;
    return simplify_float(builder, op, a, b);
}
