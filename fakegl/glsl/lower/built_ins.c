// GLSL's built-in functions, in terms of the IR. These formulas are part of the pixel contract.
#include "glsl/lower/lowering.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

// Each of these emits into the `builder` in scope.
#define UNARY(op, a) raster_emit_unary(builder, RASTER_OP_##op, a)
#define BINARY(op, a, b) raster_emit_binary(builder, RASTER_OP_##op, a, b)
#define SELECT(condition, a, b) raster_emit_select(builder, condition, a, b)
#define ADD(a, b) BINARY(ADD, a, b)
#define SUBTRACT(a, b) BINARY(SUBTRACT, a, b)
#define MULTIPLY(a, b) BINARY(MULTIPLY, a, b)
#define DIVIDE(a, b) BINARY(DIVIDE, a, b)
#define NUMBER(value) raster_emit_float(builder, (float)(value))
#define BITS(bits) raster_emit_bits(builder, bits)

/// The words of an OpExtInst.
enum {
    FUNCTION = 4,
    FIRST_ARGUMENT = 5,
};

static raster_value clamp(raster_builder *builder, raster_value x, float low, float high) {
    return BINARY(MIN, BINARY(MAX, x, NUMBER(low)), NUMBER(high));
}

static raster_value natural_exp(raster_builder *builder, raster_value x) {
    return UNARY(EXP2, MULTIPLY(x, NUMBER(M_LOG2E)));
}

static raster_value natural_log(raster_builder *builder, raster_value x) {
    return MULTIPLY(UNARY(LOG2, x), NUMBER(M_LN2));
}

static raster_value ceiling(raster_builder *builder, raster_value x) {
    return UNARY(NEGATE, UNARY(FLOOR, UNARY(NEGATE, x)));
}

static raster_value if_negative(raster_builder *builder, raster_value x, raster_value a,
                                raster_value b) {
    return SELECT(BINARY(LESS, x, NUMBER(0)), a, b);
}

static raster_value whole_part(raster_builder *builder, raster_value x) {
    return if_negative(builder, x, ceiling(builder, x), UNARY(FLOOR, x));
}

/// The other leg of a right triangle whose hypotenuse is 1.
static raster_value other_leg(raster_builder *builder, raster_value x) {
    return UNARY(SQRT, MULTIPLY(SUBTRACT(NUMBER(1), x), ADD(NUMBER(1), x)));
}

static raster_value angle_function(raster_builder *builder, enum GLSLstd450 function,
                                   raster_value x) {
    const float tanh_is_one = 16.0f;
    switch (function) {
    case GLSLstd450Radians: return MULTIPLY(x, NUMBER(M_PI / 180));
    case GLSLstd450Degrees: return MULTIPLY(x, NUMBER(180 / M_PI));
    case GLSLstd450Sin: return UNARY(SIN, x);
    case GLSLstd450Cos: return UNARY(COS, x);
    case GLSLstd450Tan: return DIVIDE(UNARY(SIN, x), UNARY(COS, x));
    case GLSLstd450Asin: return BINARY(ATAN2, x, other_leg(builder, x));
    case GLSLstd450Acos: return BINARY(ATAN2, other_leg(builder, x), x);
    case GLSLstd450Atan: return BINARY(ATAN2, x, NUMBER(1));
    case GLSLstd450Sinh:
    case GLSLstd450Cosh: {
        const raster_value up = natural_exp(builder, x);
        const raster_value down = natural_exp(builder, UNARY(NEGATE, x));
        return MULTIPLY(function == GLSLstd450Sinh ? SUBTRACT(up, down) : ADD(up, down),
                        NUMBER(0.5));
    }
    case GLSLstd450Tanh: {
        const raster_value bounded = clamp(builder, x, -tanh_is_one, tanh_is_one);
        const raster_value square = natural_exp(builder, ADD(bounded, bounded));
        return DIVIDE(SUBTRACT(square, NUMBER(1)), ADD(square, NUMBER(1)));
    }
    case GLSLstd450Asinh: {
        const raster_value root = UNARY(SQRT, ADD(MULTIPLY(x, x), NUMBER(1)));
        const raster_value size = natural_log(builder, ADD(UNARY(ABS, x), root));
        return if_negative(builder, x, UNARY(NEGATE, size), size);
    }
    case GLSLstd450Acosh:
        return natural_log(
            builder, ADD(x, UNARY(SQRT, MULTIPLY(ADD(x, NUMBER(1)), SUBTRACT(x, NUMBER(1))))));
    case GLSLstd450Atanh:
        return MULTIPLY(natural_log(builder, DIVIDE(ADD(NUMBER(1), x), SUBTRACT(NUMBER(1), x))),
                        NUMBER(0.5));
    default: return RASTER_NO_VALUE;
    }
}

static raster_value smooth_step(raster_builder *builder, raster_value low, raster_value high,
                                raster_value x) {
    const raster_value t = clamp(builder, DIVIDE(SUBTRACT(x, low), SUBTRACT(high, low)), 0, 1);
    return MULTIPLY(MULTIPLY(t, t), SUBTRACT(NUMBER(3), MULTIPLY(NUMBER(2), t)));
}

/// One component of a function that works component by component.
static raster_value component_function(raster_builder *builder, enum GLSLstd450 function,
                                       raster_value x, raster_value y, raster_value z) {
    switch (function) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return UNARY(ROUND, x);
    case GLSLstd450Trunc: return whole_part(builder, x);
    case GLSLstd450Floor: return UNARY(FLOOR, x);
    case GLSLstd450Ceil: return ceiling(builder, x);
    case GLSLstd450Fract: return SUBTRACT(x, UNARY(FLOOR, x));
    case GLSLstd450FAbs: return UNARY(ABS, x);
    case GLSLstd450SAbs: return BINARY(INT_MAX, x, BINARY(INT_SUBTRACT, BITS(0), x));
    case GLSLstd450FSign:
        return if_negative(builder, x, NUMBER(-1),
                           SELECT(BINARY(LESS, NUMBER(0), x), NUMBER(1), NUMBER(0)));
    case GLSLstd450SSign: return BINARY(INT_MIN, BINARY(INT_MAX, x, BITS(UINT32_MAX)), BITS(1));
    case GLSLstd450Atan2: return BINARY(ATAN2, x, y);
    case GLSLstd450Pow: return UNARY(EXP2, MULTIPLY(y, UNARY(LOG2, x)));
    case GLSLstd450Exp: return natural_exp(builder, x);
    case GLSLstd450Log: return natural_log(builder, x);
    case GLSLstd450Exp2: return UNARY(EXP2, x);
    case GLSLstd450Log2: return UNARY(LOG2, x);
    case GLSLstd450Sqrt: return UNARY(SQRT, x);
    case GLSLstd450InverseSqrt: return DIVIDE(NUMBER(1), UNARY(SQRT, x));
    case GLSLstd450FMin: return BINARY(MIN, x, y);
    case GLSLstd450UMin: return BINARY(UINT_MIN, x, y);
    case GLSLstd450SMin: return BINARY(INT_MIN, x, y);
    case GLSLstd450FMax: return BINARY(MAX, x, y);
    case GLSLstd450UMax: return BINARY(UINT_MAX, x, y);
    case GLSLstd450SMax: return BINARY(INT_MAX, x, y);
    case GLSLstd450FClamp: return BINARY(MIN, BINARY(MAX, x, y), z);
    case GLSLstd450UClamp: return BINARY(UINT_MIN, BINARY(UINT_MAX, x, y), z);
    case GLSLstd450SClamp: return BINARY(INT_MIN, BINARY(INT_MAX, x, y), z);
    case GLSLstd450FMix: return ADD(MULTIPLY(x, SUBTRACT(NUMBER(1), z)), MULTIPLY(y, z));
    case GLSLstd450Step: return SELECT(BINARY(LESS, y, x), NUMBER(0), NUMBER(1));
    case GLSLstd450SmoothStep: return smooth_step(builder, x, y, z);
    default: return angle_function(builder, function, x);
    }
}

/// Shaders count on pow(x, 2.0) working for a negative x, as it does where it becomes x * x.
static raster_value literal_power(raster_builder *builder, raster_value x, float exponent) {
    if (exponent != 2.0f && exponent != 3.0f && exponent != 4.0f)
        return exponent == 1.0f ? x : RASTER_NO_VALUE;
    const raster_value square = MULTIPLY(x, x);
    return exponent == 2.0f ? square : MULTIPLY(square, exponent == 3.0f ? x : square);
}

static raster_value dot(raster_builder *builder, const fakegl_operand *a, const fakegl_operand *b) {
    return fakegl_lower_dot(builder, a->scalars, 1, b->scalars, a->rows);
}

static raster_value length_of(raster_builder *builder, const fakegl_operand *v) {
    return v->rows == 1 ? UNARY(ABS, v->scalars[0]) : UNARY(SQRT, dot(builder, v, v));
}

static raster_value refracted(raster_builder *builder, const fakegl_operand arguments[3],
                              uint32_t i) {
    const raster_value cosine = dot(builder, &arguments[1], &arguments[0]);
    const raster_value eta = arguments[2].scalars[0];
    const raster_value k = SUBTRACT(
        NUMBER(1), MULTIPLY(MULTIPLY(eta, eta), SUBTRACT(NUMBER(1), MULTIPLY(cosine, cosine))));
    const raster_value bend = ADD(MULTIPLY(eta, cosine), UNARY(SQRT, k));
    return if_negative(
        builder, k, NUMBER(0),
        SUBTRACT(MULTIPLY(eta, arguments[0].scalars[i]), MULTIPLY(bend, arguments[1].scalars[i])));
}

/// The determinant of the columns and rows of a matrix whose bits are set, by its first column.
static raster_value minor_of(raster_builder *builder, const fakegl_operand *matrix,
                             uint32_t columns, uint32_t rows) {
    const raster_value *first = matrix->scalars + __builtin_ctz(columns) * matrix->rows;
    const uint32_t rest = columns & (columns - 1);
    if (!rest)
        return first[__builtin_ctz(rows)];
    raster_value sum = RASTER_NO_VALUE;
    for (uint32_t row = 0, terms = 0; row < matrix->rows; row++) {
        if (!(rows >> row & 1))
            continue;
        const raster_value term =
            MULTIPLY(first[row], minor_of(builder, matrix, rest, rows & ~(1u << row)));
        sum = terms == 0 ? term : terms % 2 ? SUBTRACT(sum, term) : ADD(sum, term);
        terms++;
    }
    return sum;
}

static raster_value determinant(raster_builder *builder, const fakegl_operand *matrix) {
    const uint32_t all = (1u << matrix->rows) - 1;
    return minor_of(builder, matrix, all, all);
}

static raster_value inverse(raster_builder *builder, const fakegl_operand *matrix, uint32_t i) {
    const uint32_t all = (1u << matrix->rows) - 1;
    const uint32_t column = i / matrix->rows, row = i % matrix->rows;
    const raster_value minor = minor_of(builder, matrix, all & ~(1u << row), all & ~(1u << column));
    return DIVIDE((column + row) % 2 ? UNARY(NEGATE, minor) : minor, determinant(builder, matrix));
}

/// Scalar `i` of a function of whole vectors or matrices. What the scalars share, the builder does.
static raster_value geometric_function(raster_builder *builder, enum GLSLstd450 function,
                                       const fakegl_operand arguments[3], uint32_t i) {
    const raster_value *x = arguments[0].scalars, *y = arguments[1].scalars;
    switch (function) {
    case GLSLstd450Length: return length_of(builder, &arguments[0]);
    case GLSLstd450Distance: {
        fakegl_operand difference = arguments[0];
        for (uint32_t axis = 0; axis < difference.rows; axis++)
            difference.scalars[axis] = SUBTRACT(x[axis], y[axis]);
        return length_of(builder, &difference);
    }
    case GLSLstd450Cross:
        return SUBTRACT(MULTIPLY(x[(i + 1) % 3], y[(i + 2) % 3]),
                        MULTIPLY(y[(i + 1) % 3], x[(i + 2) % 3]));
    case GLSLstd450Normalize:
        return MULTIPLY(x[i], DIVIDE(NUMBER(1), length_of(builder, &arguments[0])));
    case GLSLstd450FaceForward:
        return if_negative(builder, dot(builder, &arguments[2], &arguments[1]), x[i],
                           UNARY(NEGATE, x[i]));
    case GLSLstd450Reflect:
        return SUBTRACT(
            x[i], MULTIPLY(MULTIPLY(NUMBER(2), dot(builder, &arguments[1], &arguments[0])), y[i]));
    case GLSLstd450Refract: return refracted(builder, arguments, i);
    case GLSLstd450Determinant: return determinant(builder, &arguments[0]);
    case GLSLstd450MatrixInverse: return inverse(builder, &arguments[0], i);
    default: return RASTER_NO_VALUE;
    }
}

static raster_value to_16_bits(raster_builder *builder, enum GLSLstd450 function, raster_value x) {
    if (function == GLSLstd450PackHalf2x16)
        return UNARY(FLOAT_TO_HALF, x);
    const bool is_signed = function == GLSLstd450PackSnorm2x16;
    const raster_value scaled = MULTIPLY(clamp(builder, x, is_signed ? -1.0f : 0.0f, 1.0f),
                                         NUMBER(is_signed ? INT16_MAX : UINT16_MAX));
    return BINARY(AND, UNARY(FLOAT_TO_INT, UNARY(ROUND, scaled)), BITS(UINT16_MAX));
}

static raster_value from_16_bits(raster_builder *builder, enum GLSLstd450 function,
                                 raster_value word, uint32_t half) {
    const raster_value on_top = BINARY(SHIFT_LEFT, word, BITS(half ? 0 : 16));
    if (function == GLSLstd450UnpackSnorm2x16) {
        const raster_value number = UNARY(INT_TO_FLOAT, BINARY(INT_SHIFT_RIGHT, on_top, BITS(16)));
        return BINARY(MAX, DIVIDE(number, NUMBER(INT16_MAX)), NUMBER(-1));
    }
    const raster_value bits = BINARY(UINT_SHIFT_RIGHT, on_top, BITS(16));
    return function == GLSLstd450UnpackHalf2x16
               ? UNARY(HALF_TO_FLOAT, bits)
               : DIVIDE(UNARY(INT_TO_FLOAT, bits), NUMBER(UINT16_MAX));
}

static raster_value any_function(raster_builder *builder, enum GLSLstd450 function,
                                 const fakegl_operand arguments[3], uint32_t i) {
    const raster_value *x = arguments[0].scalars;
    if (function >= GLSLstd450PackSnorm2x16 && function <= GLSLstd450PackHalf2x16)
        return BINARY(OR, to_16_bits(builder, function, x[0]),
                      BINARY(SHIFT_LEFT, to_16_bits(builder, function, x[1]), BITS(16)));
    if (function >= GLSLstd450UnpackSnorm2x16 && function <= GLSLstd450UnpackHalf2x16)
        return from_16_bits(builder, function, x[0], i);

    const raster_value value = geometric_function(builder, function, arguments, i);
    return value ? value
                 : component_function(builder, function, x[i], arguments[1].scalars[i],
                                      arguments[2].scalars[i]);
}

static void split_fraction(fakegl_lowering *lowering, fakegl_spirv_instruction words,
                           raster_value *result) {
    raster_builder *builder = lowering->builder;
    const fakegl_operand x = fakegl_lower_operand(lowering, words[FIRST_ARGUMENT]);
    for (uint32_t i = 0; i < x.rows; i++) {
        const raster_value whole = whole_part(builder, x.scalars[i]);
        fakegl_lower_store(lowering, &lowering->meanings[words[FIRST_ARGUMENT + 1]].pointer, i,
                           whole);
        result[i] = SUBTRACT(x.scalars[i], whole);
    }
}

bool fakegl_lower_built_in(fakegl_lowering *lowering, fakegl_spirv_instruction words,
                           raster_value *result) {
    const enum GLSLstd450 function = (enum GLSLstd450)words[FUNCTION];
    if (function == GLSLstd450Modf) {
        split_fraction(lowering, words, result);
        return true;
    }
    fakegl_operand arguments[3] = {0};
    for (uint32_t i = 0; i < 3 && FIRST_ARGUMENT + i < fakegl_spirv_length(words); i++)
        arguments[i] = fakegl_lower_operand(lowering, words[FIRST_ARGUMENT + i]);

    const uint32_t *exponents =
        function == GLSLstd450Pow ? lowering->ids[words[FIRST_ARGUMENT + 1]].constant : NULL;
    for (uint32_t i = 0; i < lowering->ids[words[2]].type->scalar_count; i++) {
        result[i] = exponents ? literal_power(lowering->builder, arguments[0].scalars[i],
                                              assay_float_from_bits(exponents[i]))
                              : RASTER_NO_VALUE;
        if (!result[i])
            result[i] = any_function(lowering->builder, function, arguments, i);
    }
    return result[0] || !fakegl_lower_charge(lowering, 0);
}
