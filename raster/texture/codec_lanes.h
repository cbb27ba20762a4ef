// The codec on vectors, with the bits of codec.c: what sampling, blending and shaders convert with.
// For `*.kernel.c` files.
//
// A run of texels is held as planes of 32-bit words, and no channel straddles two of them.
#pragma once

#include "base/lanes.h"
#include "texture/channel.h"

/// The words of the largest texel.
enum {
    RASTER_TEXEL_WORDS = RASTER_MAX_TEXEL_SIZE / sizeof(uint32_t)
};

/// Which word of a texel holds a channel.
static inline size_t raster_word_of(const raster_format_info *format, size_t channel) {
    return format->channels[channel].shift / 32;
}

/// Decodes a channel that the format stores, from `count` vectors of the word that holds it.
/// The format is any that an image can have.
void ASSAY_KERNEL(raster_decode_lanes)(const raster_format_info *format, size_t channel,
                                       const vu32 *words, size_t count, vf32 *values);

/// Encodes a channel that the format stores, and adds its bits to `count` vectors of that word.
/// The format is a colour format without a shared exponent.
void ASSAY_KERNEL(raster_encode_lanes)(const raster_format_info *format, size_t channel,
                                       const raster_scalar *values, size_t count, vu32 *words);

/// Widens a small float without a sign, whose bits have been moved to those of a float's exponent
/// and mantissa.
ASSAY_INLINE vf32 raster_widen_small_float(vi32 moved) {
    const vf32 normal = (vf32)(moved + ((FLOAT_BIAS - SMALL_FLOAT_BIAS) << FLOAT_MANTISSA_BITS));
    // Twice the value, less a leading one, is the smaller only where it had no leading one.
    const vf32 finite = vf32_min(normal, normal + normal - power_of_two(1 - SMALL_FLOAT_BIAS));
    const vi32 is_special = moved > (SMALL_FLOAT_TOP_EXPONENT << FLOAT_MANTISSA_BITS) - 1;
    return (vf32)((vi32)finite | (is_special & FLOAT_INFINITY));
}

/// Widens the half in the high 16 bits of each lane.
ASSAY_INLINE vf32 raster_widen_half(vu32 high) {
    const uint32_t sign = 1u << 31;
    const vu32 moved =
        (high & INT16_MAX << HALF_BITS) >> (HALF_BITS + HALF_MANTISSA_BITS - FLOAT_MANTISSA_BITS);
    return (vf32)((vu32)raster_widen_small_float((vi32)moved) | (high & sign));
}

/// The exponent and mantissa of a small float, for a float without its sign. A finite one gives at
/// most `largest`.
ASSAY_INLINE vi32 raster_narrow_magnitude(vi32 magnitude, int32_t mantissa_bits, int32_t largest) {
    const int32_t dropped = FLOAT_MANTISSA_BITS - mantissa_bits;
    const int32_t rebias = (FLOAT_BIAS - SMALL_FLOAT_BIAS) << FLOAT_MANTISSA_BITS;
    const vi32 normal =
        (magnitude - rebias + ((1 << (dropped - 1)) - 1) + (magnitude >> dropped & 1)) >> dropped;
    // Adding this rounds to a step of the smallest numbers, and leaves the count in the low bits.
    const vf32 rounder = vf32_splat(power_of_two(1 - SMALL_FLOAT_BIAS + dropped));
    const vi32 tiny = (vi32)((vf32)magnitude + rounder) - (vi32)rounder;
    const vi32 finite = vi32_select(magnitude < rebias + (1 << FLOAT_MANTISSA_BITS), tiny,
                                    vi32_min(normal, vi32_splat(largest)));
    const vi32 special = SMALL_FLOAT_TOP_EXPONENT << mantissa_bits |
                         ((magnitude > FLOAT_INFINITY) & 1 << (mantissa_bits - 1));
    return vi32_select(magnitude > FLOAT_INFINITY - 1, special, finite);
}

/// Narrows to a half, in the low 16 bits of each lane.
ASSAY_INLINE vu32 raster_narrow_half(vf32 value) {
    const vi32 magnitude = (vi32)vf32_abs(value);
    const vu32 sign = (vu32)(((vi32)value ^ magnitude) & ~(magnitude > FLOAT_INFINITY));
    return sign >> HALF_BITS |
           (vu32)raster_narrow_magnitude(magnitude, HALF_MANTISSA_BITS,
                                         SMALL_FLOAT_TOP_EXPONENT << HALF_MANTISSA_BITS);
}
