// The constants of the operations that are computed by polynomial. They are part of the pixel
// contract. Each polynomial is a minimax fit for relative error, with its lowest term first.
#pragma once

#include <math.h>

enum {
    MANTISSA_BITS = 23,
    QUIET_NAN_BITS = 0x7fc00000,
};

/// Adding this rounds a float of magnitude under 2^22 to an integer, found in the low bits.
#define ROUNDER 12582912.0f

/// log2 takes anything smaller for zero.
#define LEAST_NORMAL 0x1p-126f

/// Pi, split so that the products of the first parts with a whole number are exact.
static const float pi_parts[] = {3.140625f, 9.67502593994140625e-4f, 1.509957990978376432e-7f};

/// (sin(x) - x) / x^3, in x^2.
static const float sine_terms[] = {-1.666665955e-01f, 8.333066252e-03f, -1.980960328e-04f,
                                   2.605781390e-06f};

/// 2^x.
static const float exp2_terms[] = {
    1.0f, 6.931469776e-01f, 2.402224207e-01f, 5.550733768e-02f, 9.671513152e-03f, 1.326471979e-03f};

/// log2(1 + x) / x.
static const float log2_terms[] = {1.442695004e+00f,  -7.213473470e-01f, 4.809106433e-01f,
                                   -3.607036692e-01f, 2.879162243e-01f,  -2.389451123e-01f,
                                   2.157161418e-01f,  -2.072679454e-01f, 1.258333353e-01f};

/// (atan(x) - x) / x^3, in x^2.
static const float atan_terms[] = {-3.333239157e-01f, 1.997421347e-01f,  -1.404132327e-01f,
                                   9.968458762e-02f,  -6.020290381e-02f, 2.473388974e-02f,
                                   -4.822482618e-03f};
