// The value of one channel, to and from its bits.
#pragma once

#include "raster/format.h"

#include <string.h>

/// The linear value of each half step of 8-bit sRGB: entry 2k is code k, and entry 2k + 1 is the
/// least value that rounds to code k + 1.
enum {
    RASTER_SRGB_CURVE_SIZE = 511
};
extern const float raster_srgb_curve[RASTER_SRGB_CURVE_SIZE];

/// Encoding by table. The floats from RASTER_SRGB_LEAST to 1 that share their high 16 bits have at
/// most two codes, so a float's code is its entry plus its low 16 bits, shifted down by 16.
#define RASTER_SRGB_LEAST 0x1p-13f
enum {
    RASTER_SRGB_FIRST_ENTRY = 0x3900, ///< The high bits of that.
    RASTER_SRGB_ENTRIES = 0x3f80 - RASTER_SRGB_FIRST_ENTRY + 1,
};
const uint32_t *raster_srgb_encoding(void);

/// The layout of IEEE single precision, and of the small floats: all have a 5-bit exponent.
enum {
    FLOAT_MANTISSA_BITS = 23,
    FLOAT_BIAS = 127,
    FLOAT_INFINITY = 0x7f800000,
    FLOAT_QUIET_NAN = 0x7fc00000,
    HALF_BITS = 16,
    HALF_MANTISSA_BITS = 10,
    SMALL_FLOAT_EXPONENT_BITS = 5,
    SMALL_FLOAT_BIAS = 15,
    SMALL_FLOAT_TOP_EXPONENT = 31,
};

/// The layout of RGB9_E5.
enum {
    SHARED_MANTISSA_BITS = 9,
    SHARED_EXPONENT_SHIFT = 27
};

/// The largest unsigned value of 1 to 32 bits.
static inline uint32_t channel_max(unsigned bits) {
    return UINT32_MAX >> (32 - bits);
}

/// The two's complement value in the low `bits` of `raw`.
static inline int32_t sign_extend(uint32_t raw, unsigned bits) {
    return (int32_t)(raw << (32 - bits)) >> (32 - bits);
}

/// 2 to the power of `exponent`, which must give a normal number.
static inline float power_of_two(int32_t exponent) {
    return (raster_scalar){.i = (exponent + FLOAT_BIAS) << FLOAT_MANTISSA_BITS}.f;
}

/// `value` within [low, high]; NaN gives `low`.
static inline float clamp_float(float value, float low, float high) {
    const float raised = value > low ? value : low;
    return raised < high ? raised : high;
}

/// `value` within [low, high].
static inline int32_t clamp_int(int32_t value, int32_t low, int32_t high) {
    const int32_t raised = value > low ? value : low;
    return raised < high ? raised : high;
}

/// The kind of one channel: stencil and the alpha of sRGB are exceptions to their format's.
static inline raster_format_kind channel_kind(const raster_format_info *info, int channel) {
    if (info->stencil && channel == RASTER_CHANNEL_STENCIL) {
        return RASTER_KIND_UINT;
    }
    return info->kind == RASTER_KIND_SRGB && channel == 3 ? RASTER_KIND_UNORM : info->kind;
}

/// One, as the format's texels decode: an integer or a float.
static inline raster_scalar format_one(const raster_format_info *info) {
    return raster_format_is_integer(info) ? (raster_scalar){.u = 1} : (raster_scalar){.f = 1.0f};
}
