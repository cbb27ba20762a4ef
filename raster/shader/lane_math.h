// The operations of the IR that take more than an operator, for the lanes of one vector.
//
// All are built from additions, multiplications and bit operations in a fixed order, which makes
// them part of the pixel contract. generate/lower.c has them a second time.
#pragma once

#include "base/lanes.h"
#include "shader/polynomials.h"

ASSAY_INLINE vf32 with_sign_flipped(vf32 value, vu32 sign) {
    return (vf32)((vu32)value ^ (sign & 0x80000000u));
}

/// `coefficients[0] + x * (coefficients[1] + ...)`.
ASSAY_INLINE vf32 polynomial(vf32 x, const float *coefficients, int count) {
    vf32 sum = vf32_splat(coefficients[count - 1]);
#pragma GCC unroll 16
    for (int i = count - 2; i >= 0; i--)
        sum = sum * x + coefficients[i];
    return sum;
}

ASSAY_INLINE vf32 lanes_round(vf32 x) {
    const float first_without_fraction = 8388608.0f;
    const vf32 size = vf32_abs(x);
    const vf32 whole = (size + first_without_fraction) - first_without_fraction;
    return vf32_select(size < first_without_fraction, with_sign_flipped(whole, (vu32)x), x);
}

ASSAY_INLINE vf32 lanes_canonical(vf32 x) {
    return vf32_select(x == x, x, (vf32)vi32_splat(QUIET_NAN_BITS)); // NOLINT(misc-redundant-*)
}

/// The sine of x - turns * pi, which is to lie within a quarter turn of 0. Past 2^22 half
/// turns the result is only known to be in range.
ASSAY_INLINE vf32 reduced_sine(vf32 x, vf32 turns) {
    const vf32 r = ((x - turns * pi_parts[0]) - turns * pi_parts[1]) - turns * pi_parts[2];
    const vf32 square = r * r;
    const vf32 sine = r + r * square * polynomial(square, sine_terms, ASSAY_COUNT(sine_terms));
    return vf32_max(vf32_splat(-1.0f), vf32_min(vf32_splat(1.0f), sine));
}

ASSAY_INLINE vf32 lanes_sin(vf32 x) {
    const vf32 rounded = x * (float)M_1_PI + ROUNDER;
    return with_sign_flipped(reduced_sine(x, rounded - ROUNDER), (vu32)rounded << 31);
}

ASSAY_INLINE vf32 lanes_cos(vf32 x) {
    const vf32 size = vf32_abs(x);
    const vf32 rounded = (size * (float)M_1_PI + 0.5f) + ROUNDER;
    return with_sign_flipped(reduced_sine(size, (rounded - ROUNDER) - 0.5f), (vu32)rounded << 31);
}

/// Exact for integers. Gives 0 in place of a denormal, which would be slow in all that follows.
ASSAY_INLINE vf32 lanes_exp2(vf32 x) {
    const vf32 rounded = x + ROUNDER;
    const vf32 mantissa = polynomial(x - (rounded - ROUNDER), exp2_terms, ASSAY_COUNT(exp2_terms));
    const vf32 power = (vf32)((vu32)mantissa + ((vu32)rounded << MANTISSA_BITS));
    const vf32 beyond = (vf32)((vi32)(x + INFINITY) & ~(x < 0.0f));
    return vf32_select((x >= -126.0f) & (x < 128.0f), power, beyond);
}

/// Exact for powers of two. Takes a denormal for zero.
ASSAY_INLINE vf32 lanes_log2(vf32 x) {
    const vi32 exponent = (vi32)((vu32)x - assay_float_bits((float)M_SQRT1_2)) >> MANTISSA_BITS;
    const vf32 t = (vf32)((vu32)x - ((vu32)exponent << MANTISSA_BITS)) - 1.0f;
    const vf32 logarithm =
        t * polynomial(t, log2_terms, ASSAY_COUNT(log2_terms)) + vf32_from_int(exponent);
    const vf32 if_not_negative = vf32_select(x < LEAST_NORMAL, vf32_splat(-INFINITY), x);
    const vf32 beyond = vf32_select(x < 0.0f, vf32_splat(NAN), if_not_negative);
    return vf32_select((x >= LEAST_NORMAL) & (x < INFINITY), logarithm, beyond);
}

/// 0 at the origin.
ASSAY_INLINE vf32 lanes_atan2(vf32 y, vf32 x) {
    const vf32 across = vf32_abs(x), up = vf32_abs(y);
    const vi32 is_steep = up > across;
    const vf32 slope = vf32_select(is_steep, across, up) / vf32_select(is_steep, up, across);
    const vf32 t = (vf32)((vi32)slope & (up != 0.0f));
    const vf32 square = t * t;
    vf32 angle = t + t * square * polynomial(square, atan_terms, ASSAY_COUNT(atan_terms));
    angle = vf32_select(is_steep, (float)M_PI_2 - angle, angle);
    angle = vf32_select(x < 0.0f, (float)M_PI - angle, angle);
    return with_sign_flipped(angle, (vu32)y);
}

ASSAY_INLINE vi32 lanes_to_int(vf32 x) {
    return (vi32_truncate(x) | ((x >= 0x1p31f) & INT32_MAX)) & (x == x); // NOLINT(misc-redundant-*)
}

ASSAY_INLINE vi32 lanes_to_uint(vf32 x) {
    const vi32 is_high = x >= 0x1p31f;
    const vf32 low = vf32_max(x - (vf32)((vi32)vf32_splat(0x1p31f) & is_high), vf32_splat(0.0f));
    return lanes_to_int(low) | (is_high & INT32_MIN);
}

/// Both halves convert exactly, so the sum is the only rounding.
ASSAY_INLINE vf32 lanes_from_uint(vu32 x) {
    return vf32_from_int((vi32)(x >> 16)) * 65536.0f + vf32_from_int((vi32)(x & 0xffff));
}

/// A double holds the quotient of two 32-bit integers closely enough to truncate it.
typedef double wide_lanes __attribute__((vector_size(8 * ASSAY_LANES)));

ASSAY_INLINE vu32 lanes_uint_divide(vu32 a, vu32 b) {
    const vu32 by_zero = (vu32)(b == 0);
    const wide_lanes quotient =
        __builtin_convertvector(a, wide_lanes) / __builtin_convertvector(b | by_zero, wide_lanes);
    return __builtin_convertvector(quotient, vu32) | by_zero;
}

/// Divides the magnitudes, so that the lowest integer over -1 wraps to itself.
ASSAY_INLINE vu32 lanes_int_divide(vi32 a, vi32 b) {
    const vu32 sign_a = (vu32)(a >> 31), sign_b = (vu32)(b >> 31), sign = sign_a ^ sign_b;
    const vu32 whole = lanes_uint_divide(((vu32)a ^ sign_a) - sign_a, ((vu32)b ^ sign_b) - sign_b);
    return ((whole ^ sign) - sign) | (vu32)(b == 0);
}

/// Lanes p, q, r and s of each quad of `v`.
#define QUAD(base, p, q, r, s) (base) + (p), (base) + (q), (base) + (r), (base) + (s)
#if ASSAY_LANES == 4
#define WITHIN_QUADS(v, ...) __builtin_shufflevector(v, v, QUAD(0, __VA_ARGS__))
#elif ASSAY_LANES == 8
#define WITHIN_QUADS(v, ...)                                                                       \
    __builtin_shufflevector(v, v, QUAD(0, __VA_ARGS__), QUAD(4, __VA_ARGS__))
#else
#define WITHIN_QUADS(v, ...)                                                                       \
    __builtin_shufflevector(v, v, QUAD(0, __VA_ARGS__), QUAD(4, __VA_ARGS__),                      \
                            QUAD(8, __VA_ARGS__), QUAD(12, __VA_ARGS__))
#endif

ASSAY_INLINE vf32 lanes_derivative_x(vf32 v) {
    return WITHIN_QUADS(v, 1, 1, 3, 3) - WITHIN_QUADS(v, 0, 0, 2, 2);
}

ASSAY_INLINE vf32 lanes_derivative_y(vf32 v) {
    return WITHIN_QUADS(v, 2, 3, 2, 3) - WITHIN_QUADS(v, 0, 1, 0, 1);
}
