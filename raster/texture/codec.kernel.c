// Decodes and encodes runs of vectors, as the format table directs, with the bits of codec.c.
//
// A run is handled a channel at a time, in a loop with no decision in it.
#include "raster/gather.h"
#include "texture/codec_lanes.h"

/// Where the sRGB curve's straight part ends, and the slope of that part in codes.
#define SRGB_KNEE 0.0031308f
#define SRGB_SLOPE (12.92f * 255)

/// The linear values of the codes in one byte of each word.
ASSAY_INLINE vf32 widen_srgb(const uint8_t *codes) {
    typedef float four_floats __attribute__((vector_size(16)));
    const float(*curve)[2] = (const float(*)[2])raster_srgb_curve;
    raster_word_block blocks[ASSAY_LANES / 4];
    RASTER_UNROLL
    for (size_t i = 0; i < ASSAY_LANES / 4; i++, codes += sizeof *blocks)
        blocks[i] = (raster_word_block)(four_floats){curve[codes[0]][0], curve[codes[4]][0],
                                                     curve[codes[8]][0], curve[codes[12]][0]};
    return (vf32)raster_join_blocks(blocks);
}

ASSAY_INLINE vf32 shared_steps(vu32 words) {
    const uint32_t rebias = FLOAT_BIAS - SMALL_FLOAT_BIAS - SHARED_MANTISSA_BITS;
    return (vf32)(((words >> SHARED_EXPONENT_SHIFT) + rebias) << FLOAT_MANTISSA_BITS);
}

/// Sets each value to an expression of `raw`, the channel's bits, or `high`, the same at the top of
/// the word with anything below them.
#define DECODE(expression)                                                                         \
    for (size_t i = 0; i < count; i++) {                                                           \
        __attribute__((unused)) const vi32 raw = (vi32)(words[i] >> shift & max),                  \
                                           high = (vi32)(words[i] << (32 - bits - shift));         \
        values[i] = (vf32)(expression);                                                            \
    }

void ASSAY_KERNEL(raster_decode_lanes)(const raster_format_info *format, size_t channel,
                                       const vu32 *words, size_t count, vf32 *values) {
    const raster_format_kind kind = channel_kind(format, (int)channel);
    const uint32_t bits = format->channels[channel].bits, max = channel_max(bits);
    const uint32_t shift = format->channels[channel].shift % 32;
    if (kind == RASTER_KIND_UINT || bits == 32)
        DECODE(raw)
    else if (kind == RASTER_KIND_SINT)
        DECODE(high >> (32 - bits))
    else if (kind == RASTER_KIND_UNORM && bits == 8)
        DECODE(vf32_from_int(raw) * RASTER_BYTE_TO_UNIT)
    else if (kind == RASTER_KIND_UNORM)
        DECODE(vf32_from_int(raw) / (float)max)
    else if (kind == RASTER_KIND_SNORM)
        DECODE(vf32_clamp(vf32_from_int(high >> (32 - bits)) / (float)(max >> 1), -1, 1))
    else if (kind == RASTER_KIND_SRGB)
        DECODE(widen_srgb((const uint8_t *)&words[i] + shift / 8))
    else if (kind == RASTER_KIND_SHARED_EXPONENT)
        DECODE(vf32_from_int(raw) * shared_steps(words[i]))
    else if (bits == HALF_BITS)
        DECODE(raster_widen_half((vu32)high))
    else
        DECODE(raster_widen_small_float(
            raw << (FLOAT_MANTISSA_BITS + SMALL_FLOAT_EXPONENT_BITS - bits)))
}

ASSAY_INLINE vi32 narrow_unorm(vf32 value, uint32_t max) {
    return vi32_truncate_in_range(vf32_clamp(value, 0, 1) * (float)max + 0.5f);
}

ASSAY_INLINE vi32 narrow_snorm(vf32 value, uint32_t max) {
    return (narrow_unorm(vf32_abs(value), max) ^ (value < 0)) - (value < 0);
}

/// A fit that is within a fifth of a code leaves two to choose from, and the table chooses.
ASSAY_INLINE vi32 narrow_srgb(vf32 value) {
    const vf32 linear = vf32_clamp(value, 0, 1), root = vf32_sqrt(linear);
    const vf32 curved = 210.484f * root + 77.951f * vf32_sqrt(root) - 13.52f * linear - 20.05f;
    const vf32 estimate = vf32_select(linear < SRGB_KNEE, linear * SRGB_SLOPE, curved);
    const vi32 lower = vi32_min(vi32_truncate_in_range(estimate), vi32_splat(UINT8_MAX - 1));
    const vu32 threshold =
        raster_gather(raster_srgb_curve + 1, lower * (int32_t)(2 * sizeof(float)));
    return lower - (linear >= (vf32)threshold);
}

/// The 11- and 10-bit floats have no sign, and a finite value stays finite.
ASSAY_INLINE vi32 narrow_unsigned_float(vf32 value, uint32_t bits) {
    const int32_t mantissa_bits = (int32_t)bits - SMALL_FLOAT_EXPONENT_BITS;
    const int32_t largest = (SMALL_FLOAT_TOP_EXPONENT << mantissa_bits) - 1;
    return raster_narrow_magnitude((vi32)vf32_abs(value), mantissa_bits, largest) & ~(value < 0);
}

ASSAY_INLINE vi32 narrow_float(vf32 value) {
    return vi32_select((vi32)vf32_abs(value) > FLOAT_INFINITY, vi32_splat(FLOAT_QUIET_NAN),
                       (vi32)value);
}

ASSAY_INLINE vi32 narrow_sint(vi32 value, int32_t max) {
    return vi32_min(vi32_max(value, vi32_splat(-max - 1)), vi32_splat(max));
}

/// Adds to each word the low bits of an expression of `value`.
#define ENCODE(expression)                                                                         \
    for (size_t i = 0; i < count; i++) {                                                           \
        const vf32 value = vf32_load(values + i * ASSAY_LANES);                                    \
        words[i] |= ((vu32)(expression)&max) << shift;                                             \
    }

void ASSAY_KERNEL(raster_encode_lanes)(const raster_format_info *format, size_t channel,
                                       const raster_scalar *values, size_t count, vu32 *words) {
    const raster_format_kind kind = channel_kind(format, (int)channel);
    const uint32_t bits = format->channels[channel].bits, max = channel_max(bits);
    const uint32_t shift = format->channels[channel].shift % 32;
    if (kind == RASTER_KIND_UINT)
        ENCODE((vi32)value | ((vu32)value > max))
    else if (kind == RASTER_KIND_SINT)
        ENCODE(narrow_sint((vi32)value, (int32_t)(max / 2)))
    else if (kind == RASTER_KIND_UNORM)
        ENCODE(narrow_unorm(value, max))
    else if (kind == RASTER_KIND_SNORM)
        ENCODE(narrow_snorm(value, max / 2))
    else if (kind == RASTER_KIND_SRGB)
        ENCODE(narrow_srgb(value))
    else if (bits == 32)
        ENCODE(narrow_float(value))
    else if (bits == HALF_BITS)
        ENCODE(raster_narrow_half(value))
    else
        ENCODE(narrow_unsigned_float(value, bits))
}
