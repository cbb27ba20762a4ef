// GLSL's built-in functions, in the operations of the IR.
#include "glsl/arithmetic/arithmetic.h"
#include "glsl/built_ins.h"

#include <math.h>

/// The arguments of a call.
typedef struct arguments {
    glsl_value x, y, z;
} arguments;

static raster_value clamp(glsl_arithmetic *arithmetic, raster_value x, double low, double high) {
    const raster_value raised = BINARY(MAX, x, NUMBER(low));
    return BINARY(MIN, raised, NUMBER(high));
}

static raster_value natural_exp(glsl_arithmetic *arithmetic, raster_value x) {
    return UNARY(EXP2, MULTIPLY(x, NUMBER(M_LOG2E)));
}

static raster_value natural_log(glsl_arithmetic *arithmetic, raster_value x) {
    return MULTIPLY(UNARY(LOG2, x), NUMBER(M_LN2));
}

static raster_value ceiling(glsl_arithmetic *arithmetic, raster_value x) {
    return UNARY(NEGATE, UNARY(FLOOR, UNARY(NEGATE, x)));
}

static raster_value if_negative(glsl_arithmetic *arithmetic, raster_value x, raster_value a,
                                raster_value b) {
    return SELECT(BINARY(LESS, x, NUMBER(0)), a, b);
}

static raster_value whole_part(glsl_arithmetic *arithmetic, raster_value x) {
    return if_negative(arithmetic, x, ceiling(arithmetic, x), UNARY(FLOOR, x));
}

/// The other leg of a right triangle whose hypotenuse is 1.
static raster_value other_leg(glsl_arithmetic *arithmetic, raster_value x) {
    return UNARY(SQRT, MULTIPLY(SUBTRACT(NUMBER(1), x), ADD(NUMBER(1), x)));
}

static raster_value angle_function(glsl_arithmetic *arithmetic, glsl_formula formula,
                                   raster_value x) {
    const double tanh_is_one = 16;
    switch (formula) {
    case GLSL_RADIANS: return MULTIPLY(x, NUMBER(M_PI / 180));
    case GLSL_DEGREES: return MULTIPLY(x, NUMBER(180 / M_PI));
    case GLSL_SIN: return UNARY(SIN, x);
    case GLSL_COS: return UNARY(COS, x);
    case GLSL_TAN: return DIVIDE(UNARY(SIN, x), UNARY(COS, x));
    case GLSL_ASIN: return BINARY(ATAN2, x, other_leg(arithmetic, x));
    case GLSL_ACOS: return BINARY(ATAN2, other_leg(arithmetic, x), x);
    case GLSL_ATAN: return BINARY(ATAN2, x, NUMBER(1));
    case GLSL_SINH:
    case GLSL_COSH: {
        const raster_value up = natural_exp(arithmetic, x);
        const raster_value down = natural_exp(arithmetic, UNARY(NEGATE, x));
        return MULTIPLY(formula == GLSL_SINH ? SUBTRACT(up, down) : ADD(up, down), NUMBER(0.5));
    }
    case GLSL_TANH: {
        const raster_value bounded = clamp(arithmetic, x, -tanh_is_one, tanh_is_one);
        const raster_value square = natural_exp(arithmetic, ADD(bounded, bounded));
        return DIVIDE(SUBTRACT(square, NUMBER(1)), ADD(square, NUMBER(1)));
    }
    case GLSL_ASINH: {
        const raster_value root = UNARY(SQRT, ADD(MULTIPLY(x, x), NUMBER(1)));
        const raster_value size = natural_log(arithmetic, ADD(UNARY(ABS, x), root));
        return if_negative(arithmetic, x, UNARY(NEGATE, size), size);
    }
    case GLSL_ACOSH:
        return natural_log(
            arithmetic, ADD(x, UNARY(SQRT, MULTIPLY(ADD(x, NUMBER(1)), SUBTRACT(x, NUMBER(1))))));
    default:
        return MULTIPLY(natural_log(arithmetic, DIVIDE(ADD(NUMBER(1), x), SUBTRACT(NUMBER(1), x))),
                        NUMBER(0.5));
    }
}

static raster_value minimum(glsl_arithmetic *arithmetic, fakegl_glsl_kind kind, raster_value x,
                            raster_value y) {
    return kind == FAKEGL_GLSL_FLOAT ? BINARY(MIN, x, y)
           : kind == FAKEGL_GLSL_INT ? BINARY(INT_MIN, x, y)
                                     : BINARY(UINT_MIN, x, y);
}

static raster_value maximum(glsl_arithmetic *arithmetic, fakegl_glsl_kind kind, raster_value x,
                            raster_value y) {
    return kind == FAKEGL_GLSL_FLOAT ? BINARY(MAX, x, y)
           : kind == FAKEGL_GLSL_INT ? BINARY(INT_MAX, x, y)
                                     : BINARY(UINT_MAX, x, y);
}

static raster_value sign_of(glsl_arithmetic *arithmetic, fakegl_glsl_kind kind, raster_value x) {
    if (kind == FAKEGL_GLSL_INT)
        return BINARY(INT_MIN, BINARY(INT_MAX, x, BITS(UINT32_MAX)), BITS(1));
    return if_negative(arithmetic, x, NUMBER(-1),
                       SELECT(BINARY(LESS, NUMBER(0), x), NUMBER(1), NUMBER(0)));
}

static raster_value smooth_step(glsl_arithmetic *arithmetic, raster_value low, raster_value high,
                                raster_value x) {
    const raster_value t = clamp(arithmetic, DIVIDE(SUBTRACT(x, low), SUBTRACT(high, low)), 0, 1);
    return MULTIPLY(MULTIPLY(t, t), SUBTRACT(NUMBER(3), MULTIPLY(NUMBER(2), t)));
}

/// Shaders count on pow(x, 2.0) working for a negative x, as it does where it becomes x * x.
static raster_value power(glsl_arithmetic *arithmetic, const glsl_expression *call, uint32_t i,
                          raster_value x, raster_value y) {
    const glsl_expression *second = call->operands[1];
    const bool is_rounded = arithmetic->builder || arithmetic->is_float32;
    const float exponent = is_rounded && second->constant && !second->is_float32
                               ? assay_float_from_bits(second->constant[i].bits)
                               : NAN;
    if (exponent != 2.0f && exponent != 3.0f && exponent != 4.0f)
        return exponent == 1.0f ? x : glsl_emit_power(arithmetic, x, y);
    const raster_value square = MULTIPLY(x, x);
    return exponent == 2.0f ? square : MULTIPLY(square, exponent == 3.0f ? x : square);
}

/// Component `i` of a function that works component by component.
static raster_value component_function(glsl_arithmetic *arithmetic, const glsl_expression *call,
                                       const arguments *given, uint32_t i) {
    const fakegl_glsl_kind kind = given->x.type->basic.kind;
    const raster_value x = glsl_component(given->x, i);
    const raster_value y = glsl_component(given->y, i), z = glsl_component(given->z, i);
    switch (call->built_in->formula) {
    case GLSL_ATAN2: return BINARY(ATAN2, x, y);
    case GLSL_POW: return power(arithmetic, call, i, x, y);
    case GLSL_EXP: return natural_exp(arithmetic, x);
    case GLSL_LOG: return natural_log(arithmetic, x);
    case GLSL_EXP2: return UNARY(EXP2, x);
    case GLSL_LOG2: return UNARY(LOG2, x);
    case GLSL_SQRT: return UNARY(SQRT, x);
    case GLSL_INVERSE_SQRT: return DIVIDE(NUMBER(1), UNARY(SQRT, x));
    case GLSL_ABS:
        return kind == FAKEGL_GLSL_FLOAT ? UNARY(ABS, x)
                                         : BINARY(INT_MAX, x, BINARY(INT_SUBTRACT, BITS(0), x));
    case GLSL_SIGN: return sign_of(arithmetic, kind, x);
    case GLSL_FLOOR: return UNARY(FLOOR, x);
    case GLSL_TRUNC: return whole_part(arithmetic, x);
    case GLSL_ROUND: return UNARY(ROUND, x);
    case GLSL_CEIL: return ceiling(arithmetic, x);
    case GLSL_FRACT: return SUBTRACT(x, UNARY(FLOOR, x));
    case GLSL_MOD: return SUBTRACT(x, MULTIPLY(y, UNARY(FLOOR, DIVIDE(x, y))));
    case GLSL_MODF: return SUBTRACT(x, whole_part(arithmetic, x));
    case GLSL_MIN: return minimum(arithmetic, kind, x, y);
    case GLSL_MAX: return maximum(arithmetic, kind, x, y);
    case GLSL_CLAMP: return minimum(arithmetic, kind, maximum(arithmetic, kind, x, y), z);
    case GLSL_MIX: return ADD(MULTIPLY(x, SUBTRACT(NUMBER(1), z)), MULTIPLY(y, z));
    case GLSL_CHOOSE: return SELECT(z, y, x);
    case GLSL_STEP: return SELECT(BINARY(LESS, y, x), NUMBER(0), NUMBER(1));
    case GLSL_SMOOTH_STEP: return smooth_step(arithmetic, x, y, z);
    case GLSL_IS_NAN: return BINARY(NOT_EQUAL, x, x);
    case GLSL_IS_INF: return BINARY(EQUAL, UNARY(ABS, x), NUMBER(INFINITY));
    case GLSL_FLOAT_TO_BITS: return UNARY(FLOAT_BITS, x);
    case GLSL_BITS_TO_FLOAT: return x;
    case GLSL_NOT: return UNARY(NOT, x);
    case GLSL_OPERATE: return glsl_operate(arithmetic, call->built_in->sign, kind, x, y);
    case GLSL_DERIVATIVE_X: return UNARY(DERIVATIVE_X, x);
    case GLSL_DERIVATIVE_Y: return UNARY(DERIVATIVE_Y, x);
    case GLSL_WIDTH:
        return ADD(UNARY(ABS, UNARY(DERIVATIVE_X, x)), UNARY(ABS, UNARY(DERIVATIVE_Y, x)));
    default: return angle_function(arithmetic, call->built_in->formula, x);
    }
}

static raster_value dot(glsl_arithmetic *arithmetic, glsl_value a, glsl_value b) {
    return glsl_dot(arithmetic, a.scalars, 1, b.scalars, a.type->scalar_count);
}

static raster_value length_of(glsl_arithmetic *arithmetic, glsl_value v) {
    return v.type->shape == GLSL_SCALAR ? UNARY(ABS, v.scalars[0])
                                        : UNARY(SQRT, dot(arithmetic, v, v));
}

static raster_value distance(glsl_arithmetic *arithmetic, glsl_value a, glsl_value b) {
    raster_value difference[GLSL_MAX_BASIC_SCALARS];
    glsl_compute_binary(arithmetic, GLSL_TOKEN_MINUS, a, b, a.type, difference);
    return length_of(arithmetic, (glsl_value){a.type, difference});
}

static raster_value refracted(glsl_arithmetic *arithmetic, const arguments *given, uint32_t i) {
    const raster_value cosine = dot(arithmetic, given->y, given->x), eta = given->z.scalars[0];
    const raster_value k = SUBTRACT(
        NUMBER(1), MULTIPLY(MULTIPLY(eta, eta), SUBTRACT(NUMBER(1), MULTIPLY(cosine, cosine))));
    const raster_value bend = ADD(MULTIPLY(eta, cosine), UNARY(SQRT, k));
    return if_negative(
        arithmetic, k, NUMBER(0),
        SUBTRACT(MULTIPLY(eta, given->x.scalars[i]), MULTIPLY(bend, given->y.scalars[i])));
}

/// The determinant of the columns and rows of a matrix whose bits are set, by its first column.
static raster_value minor_of(glsl_arithmetic *arithmetic, glsl_value matrix, uint32_t columns,
                             uint32_t rows) {
    const uint32_t size = matrix.type->length, rest = columns & (columns - 1);
    const raster_value *first = matrix.scalars + __builtin_ctz(columns) * size;
    if (!rest)
        return first[__builtin_ctz(rows)];
    raster_value sum = RASTER_NO_VALUE;
    for (uint32_t row = 0, terms = 0; row < size; row++) {
        if (!(rows >> row & 1))
            continue;
        const raster_value term =
            MULTIPLY(first[row], minor_of(arithmetic, matrix, rest, rows & ~(1u << row)));
        sum = terms == 0 ? term : terms % 2 ? SUBTRACT(sum, term) : ADD(sum, term);
        terms++;
    }
    return sum;
}

static raster_value determinant(glsl_arithmetic *arithmetic, glsl_value matrix) {
    const uint32_t all = (1u << matrix.type->length) - 1;
    return minor_of(arithmetic, matrix, all, all);
}

static raster_value inverse(glsl_arithmetic *arithmetic, glsl_value matrix, uint32_t i) {
    const uint32_t size = matrix.type->length, all = (1u << size) - 1;
    const uint32_t column = i / size, row = i % size;
    const raster_value minor =
        minor_of(arithmetic, matrix, all & ~(1u << row), all & ~(1u << column));
    glsl_charge(arithmetic->job, size * size * size);
    return DIVIDE((column + row) % 2 ? UNARY(NEGATE, minor) : minor,
                  determinant(arithmetic, matrix));
}

static raster_value reduce(glsl_arithmetic *arithmetic, glsl_token_kind sign, glsl_value truths) {
    raster_value whole = truths.scalars[0];
    for (uint32_t i = 1; i < truths.type->scalar_count; i++)
        whole = glsl_operate(arithmetic, sign, FAKEGL_GLSL_BOOL, whole, truths.scalars[i]);
    return whole;
}

/// Scalar `i` of a function of whole vectors or matrices. What the scalars share, the builder does.
static raster_value geometric_function(glsl_arithmetic *arithmetic, glsl_formula formula,
                                       const arguments *given, uint32_t i) {
    const raster_value *x = given->x.scalars, *y = given->y.scalars;
    const uint32_t columns = given->x.type->basic.columns, rows = given->x.type->basic.rows;
    switch (formula) {
    case GLSL_LENGTH: return length_of(arithmetic, given->x);
    case GLSL_DISTANCE: return distance(arithmetic, given->x, given->y);
    case GLSL_DOT: return dot(arithmetic, given->x, given->y);
    case GLSL_CROSS:
        return SUBTRACT(MULTIPLY(x[(i + 1) % 3], y[(i + 2) % 3]),
                        MULTIPLY(y[(i + 1) % 3], x[(i + 2) % 3]));
    case GLSL_NORMALIZE: return MULTIPLY(x[i], DIVIDE(NUMBER(1), length_of(arithmetic, given->x)));
    case GLSL_FACE_FORWARD:
        return if_negative(arithmetic, dot(arithmetic, given->z, given->y), x[i],
                           UNARY(NEGATE, x[i]));
    case GLSL_REFLECT:
        return SUBTRACT(x[i],
                        MULTIPLY(MULTIPLY(NUMBER(2), dot(arithmetic, given->y, given->x)), y[i]));
    case GLSL_REFRACT: return refracted(arithmetic, given, i);
    case GLSL_OUTER_PRODUCT: return MULTIPLY(x[i % rows], y[i / rows]);
    case GLSL_TRANSPOSE: return x[i % columns * rows + i / columns];
    case GLSL_DETERMINANT: return determinant(arithmetic, given->x);
    case GLSL_INVERSE: return inverse(arithmetic, given->x, i);
    case GLSL_ANY: return reduce(arithmetic, GLSL_TOKEN_OR, given->x);
    default: return reduce(arithmetic, GLSL_TOKEN_AND, given->x);
    }
}

static raster_value to_16_bits(glsl_arithmetic *arithmetic, glsl_formula formula, raster_value x) {
    if (formula == GLSL_PACK_HALF)
        return UNARY(FLOAT_TO_HALF, x);
    const bool is_signed = formula == GLSL_PACK_SNORM;
    const raster_value scaled = MULTIPLY(clamp(arithmetic, x, is_signed ? -1 : 0, 1),
                                         NUMBER(is_signed ? INT16_MAX : UINT16_MAX));
    return BINARY(AND, UNARY(FLOAT_TO_INT, UNARY(ROUND, scaled)), BITS(UINT16_MAX));
}

static raster_value from_16_bits(glsl_arithmetic *arithmetic, glsl_formula formula,
                                 raster_value word, uint32_t half) {
    const raster_value on_top = BINARY(SHIFT_LEFT, word, BITS(half ? 0 : 16));
    if (formula == GLSL_UNPACK_SNORM) {
        const raster_value number = UNARY(INT_TO_FLOAT, BINARY(INT_SHIFT_RIGHT, on_top, BITS(16)));
        return BINARY(MAX, DIVIDE(number, NUMBER(INT16_MAX)), NUMBER(-1));
    }
    const raster_value bits = BINARY(UINT_SHIFT_RIGHT, on_top, BITS(16));
    return formula == GLSL_UNPACK_HALF ? UNARY(HALF_TO_FLOAT, bits)
                                       : DIVIDE(UNARY(INT_TO_FLOAT, bits), NUMBER(UINT16_MAX));
}

static raster_value any_function(glsl_arithmetic *arithmetic, const glsl_expression *call,
                                 const arguments *given, uint32_t i) {
    const glsl_formula formula = call->built_in->formula;
    const raster_value *x = given->x.scalars;
    if (formula >= GLSL_UNPACK_SNORM)
        return from_16_bits(arithmetic, formula, x[0], i);
    if (formula >= GLSL_PACK_SNORM)
        return BINARY(OR, to_16_bits(arithmetic, formula, x[0]),
                      BINARY(SHIFT_LEFT, to_16_bits(arithmetic, formula, x[1]), BITS(16)));
    return formula >= GLSL_LENGTH ? geometric_function(arithmetic, formula, given, i)
                                  : component_function(arithmetic, call, given, i);
}

void glsl_compute_built_in(glsl_arithmetic *arithmetic, const glsl_expression *call,
                           const raster_value *scalars, raster_value *result) {
    // The first argument stands in for those that the function does not have.
    const glsl_value first = {call->operands[0]->type, scalars};
    glsl_value values[GLSL_MAX_BUILT_IN_PARAMETERS] = {first, first, first};
    for (uint32_t i = 1; i < call->operand_count - call->built_in->has_output; i++)
        values[i] = (glsl_value){call->operands[i]->type,
                                 values[i - 1].scalars + values[i - 1].type->scalar_count};
    const arguments given = {values[0], values[1], values[2]};
    for (uint32_t i = 0; i < call->type->scalar_count; i++)
        result[i] = any_function(arithmetic, call, &given, i);
}

void glsl_compute_built_in_output(glsl_arithmetic *arithmetic, const glsl_expression *call,
                                  const raster_value *scalars, raster_value *output) {
    for (uint32_t i = 0; i < call->type->scalar_count; i++)
        output[i] = whole_part(arithmetic, scalars[i]);
}
