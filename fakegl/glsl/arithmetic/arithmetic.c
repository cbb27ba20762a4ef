// Emits an operation, or carries it out in float64. No function of libm whose result may vary is
// used, so a constant expression has the same bits on every machine.
#include "glsl/arithmetic/arithmetic.h"

#include "assay/math.h"

#include <math.h>

/// The elementary functions below are right to within this share of their result.
static const double TOLERANCE = 0x1p-44;

/// Shaders count on log2(8.0) being 3, and the like. So a result that cannot be told from a float32
/// is that float32; rounding would have given it anyway.
static double snapped(double real) {
    const double rounded = (float)real;
    return fabs(rounded - real) <= fabs(real) * TOLERANCE ? rounded : real;
}

/// The sine of `radians + quarters * pi / 2`. Taking off a multiple of pi / 2 in two parts keeps
/// the relative error small near the zeros too.
static double turned_sine(double radians, uint32_t quarters) {
    const double quarter = ASSAY_PI / 2, quarter_rest = 6.123233995736766e-17;
    if (!isfinite(radians))
        return NAN;
    while (fabs(radians) > 1) {
        int turns;
        const double rest = remquo(radians, quarter, &turns);
        quarters += (uint32_t)turns;
        radians = rest - (radians - rest) / quarter * quarter_rest;
    }
    const assay_sin_cos small = assay_sin_cos_radians(radians);
    const double size = quarters % 2 ? small.cos : small.sin;
    return quarters % 4 < 2 ? size : -size;
}

static uint32_t truncated(double real, double lowest, double highest) {
    return isnan(real) ? 0 : (uint32_t)(int64_t)ASSAY_CLAMP(real, lowest, highest);
}

static glsl_scalar truth(bool holds) {
    return (glsl_scalar){.bits = holds ? UINT32_MAX : 0};
}

static glsl_scalar in_float32(raster_op op, const glsl_scalar operands[3]) {
    const uint32_t bits =
        raster_compute(op, (uint32_t[]){operands[0].bits, operands[1].bits, operands[2].bits});
    return (glsl_scalar){assay_float_from_bits(bits), bits};
}

static glsl_scalar in_float64(raster_op op, const glsl_scalar operands[3]) {
    const double a = operands[0].real, b = operands[1].real;
    switch (op) {
    case RASTER_OP_ADD: return glsl_real(a + b);
    case RASTER_OP_SUBTRACT: return glsl_real(a - b);
    case RASTER_OP_MULTIPLY: return glsl_real(a * b);
    case RASTER_OP_DIVIDE: return glsl_real(a / b);
    case RASTER_OP_MIN: return operands[b < a];
    case RASTER_OP_MAX: return operands[a < b];
    case RASTER_OP_NEGATE: return glsl_real(-a);
    case RASTER_OP_ABS: return glsl_real(fabs(a));
    case RASTER_OP_FLOOR: return glsl_real(floor(a));
    case RASTER_OP_ROUND: return glsl_real(rint(a));
    case RASTER_OP_SQRT: return glsl_real(sqrt(a));
    case RASTER_OP_EQUAL: return truth(a == b);
    case RASTER_OP_NOT_EQUAL: return truth(a != b);
    case RASTER_OP_LESS: return truth(a < b);
    case RASTER_OP_LESS_EQUAL: return truth(a <= b);
    case RASTER_OP_SIN: return glsl_real(a == 0 ? a : snapped(turned_sine(a, 0)));
    case RASTER_OP_COS: return glsl_real(snapped(turned_sine(a, 1)));
    case RASTER_OP_EXP2: return glsl_real(snapped(assay_exp(a * M_LN2)));
    case RASTER_OP_LOG2: return glsl_real(snapped(assay_log(a) * M_LOG2E));
    case RASTER_OP_ATAN2: return glsl_real(assay_atan2(a, b));
    case RASTER_OP_SELECT: return operands[operands[0].bits ? 1 : 2];
    case RASTER_OP_INT_TO_FLOAT: return glsl_real((int32_t)operands[0].bits);
    case RASTER_OP_UINT_TO_FLOAT: return glsl_real(operands[0].bits);
    case RASTER_OP_FLOAT_TO_INT: return (glsl_scalar){.bits = truncated(a, INT32_MIN, INT32_MAX)};
    case RASTER_OP_FLOAT_TO_UINT: return (glsl_scalar){.bits = truncated(a, 0, UINT32_MAX)};
    default: return in_float32(op, operands);
    }
}

raster_value glsl_emit_scalar(glsl_arithmetic *arithmetic, glsl_scalar scalar) {
    if (arithmetic->builder)
        return raster_emit_bits(arithmetic->builder, scalar.bits);
    if (arithmetic->scalars.count == RASTER_NO_VALUE)
        GLSL_PUSH(arithmetic->job, &arithmetic->scalars, (glsl_scalar){0});
    if (arithmetic->is_float32)
        scalar.real = assay_float_from_bits(scalar.bits);
    GLSL_PUSH(arithmetic->job, &arithmetic->scalars, scalar);
    return (raster_value)arithmetic->scalars.count - 1;
}

raster_value glsl_emit(glsl_arithmetic *arithmetic, raster_op op, raster_value a, raster_value b,
                       raster_value c) {
    if (arithmetic->builder)
        return raster_emit(arithmetic->builder,
                           (raster_instruction){.op = (uint8_t)op, .operands = {a, b, c}});
    if (op == RASTER_OP_DERIVATIVE_X || op == RASTER_OP_DERIVATIVE_Y)
        return NUMBER(0);
    const glsl_scalar *scalars = arithmetic->scalars.items;
    const glsl_scalar operands[] = {scalars[a], scalars[b], scalars[c]};
    return glsl_emit_scalar(arithmetic, arithmetic->is_float32 ? in_float32(op, operands)
                                                               : in_float64(op, operands));
}

raster_value glsl_emit_power(glsl_arithmetic *arithmetic, raster_value x, raster_value y) {
    if (!arithmetic->builder && !arithmetic->is_float32) {
        // In float64, as in C, any base has whole powers.
        const double base = arithmetic->scalars.items[x].real;
        const double exponent = arithmetic->scalars.items[y].real;
        if (exponent == floor(exponent)) {
            const double size = snapped(assay_pow(fabs(base), exponent));
            return NUMBER(base < 0 && fmod(exponent, 2) != 0 ? -size : size);
        }
    }
    return UNARY(EXP2, MULTIPLY(y, UNARY(LOG2, x)));
}
