// Decodes and encodes runs of vectors, as the format table directs, with the bits of codec.c.
//
// A run is handled a channel at a time, in a loop with no decision in it.
#include "texture/codec_lanes.h"

ASSAY_INLINE void decode_run(raster_coding coding, raster_field field, const vu32 *words,
                             size_t count, loose_lanes *values) {
    for (size_t i = 0; i < count; i++)
        values[i] = raster_decode_vector(coding, field, &words[i]);
}

static void decode_halves(const vu32 *words, size_t count, loose_lanes *lows, loose_lanes *highs) {
    for (size_t i = 0; i < count; i++) {
        vf32 low, high;
        raster_widen_halves(words[i], &low, &high);
        lows[i] = low;
        highs[i] = high;
    }
}

void ASSAY_KERNEL(raster_decode_lanes)(const raster_format_info *format, unsigned channel_set,
                                       const vu32 *words, size_t stride, size_t count,
                                       loose_lanes *const values[4]) {
    for (size_t c = 4; c-- > 0;) {
        if (!(channel_set >> c & 1))
            continue;
        const vu32 *plane = words + raster_word_of(format, c) * stride;
        const raster_field field = raster_field_of(format, c);
        if (c > 0 && raster_starts_halves(format, c - 1, channel_set)) {
            c--;
            decode_halves(plane, count, values[c], values[c + 1]);
            continue;
        }
#define DECODE_RUN(coding) decode_run(coding, field, plane, count, values[c])
        RASTER_WITH_CODING(field.coding, DECODE_RUN)
    }
}

ASSAY_INLINE vi32 narrow_unorm(vf32 value, uint32_t max) {
    return vi32_truncate_in_range(vf32_clamp(value, 0, 1) * (float)max + 0.5f);
}

ASSAY_INLINE vi32 narrow_snorm(vf32 value, uint32_t max) {
    return (narrow_unorm(vf32_abs(value), max) ^ (value < 0)) - (value < 0);
}

/// In two loops, so that each entry's number can be read as it lies in the high half of a float.
static void encode_srgb(const loose_lanes *values, uint32_t shift, size_t count, vu32 *words) {
    enum {
        CHUNK = 16
    };
    const uint32_t *entries = raster_srgb_encoding();
    for (size_t first = 0; first < count; first += CHUNK) {
        const size_t length = ASSAY_MIN(count - first, (size_t)CHUNK);
        vu32 bits[CHUNK];
        for (size_t i = 0; i < length; i++)
            bits[i] = (vu32)vf32_clamp(values[first + i], RASTER_SRGB_LEAST, 1) -
                      (RASTER_SRGB_FIRST_ENTRY << 16);
        for (size_t i = 0; i < length; i++) {
            const uint16_t *halves = (const uint16_t *)&bits[i];
            raster_word_block blocks[ASSAY_LANES / 4];
            RASTER_UNROLL
            for (size_t block = 0; block < ASSAY_LANES / 4; block++, halves += 8)
                blocks[block] = (raster_word_block){entries[halves[1]], entries[halves[3]],
                                                    entries[halves[5]], entries[halves[7]]};
            words[first + i] |=
                (raster_join_blocks(blocks) + (bits[i] & UINT16_MAX)) >> 16 << shift;
        }
    }
}

/// The 11- and 10-bit floats have no sign, and a finite value stays finite.
ASSAY_INLINE vi32 narrow_unsigned_float(vf32 value, uint32_t bits) {
    const int32_t mantissa_bits = (int32_t)bits - SMALL_FLOAT_EXPONENT_BITS;
    const int32_t largest = (SMALL_FLOAT_TOP_EXPONENT << mantissa_bits) - 1;
    return raster_narrow_magnitude((vi32)vf32_abs(value), mantissa_bits, largest) & ~(value < 0);
}

ASSAY_INLINE vi32 narrow_sint(vi32 value, int32_t max) {
    return vi32_min(vi32_max(value, vi32_splat(-max - 1)), vi32_splat(max));
}

/// Adds to each word the low bits of an expression of `value`.
#define ENCODE(expression)                                                                         \
    for (size_t i = 0; i < count; i++) {                                                           \
        const vf32 value = values[i];                                                              \
        words[i] |= ((vu32)(expression)&max) << shift;                                             \
    }

static void encode_run(const raster_format_info *format, size_t channel, const loose_lanes *values,
                       size_t count, vu32 *words) {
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
        encode_srgb(values, shift, count, words);
    else if (bits == 32)
        ENCODE(raster_settle_nan(value))
    else if (bits == HALF_BITS)
        ENCODE(raster_narrow_halves(value, value))
    else
        ENCODE(narrow_unsigned_float(value, bits))
}

void ASSAY_KERNEL(raster_encode_lanes)(const raster_format_info *format, unsigned channel_set,
                                       const loose_lanes *const values[4], size_t count,
                                       vu32 *words, size_t stride) {
    for (size_t c = 0; c < 4; c++) {
        vu32 *plane = words + raster_word_of(format, c) * stride;
        if (raster_starts_halves(format, c, channel_set)) {
            const loose_lanes *lows = values[c], *highs = values[++c];
            for (size_t i = 0; i < count; i++)
                plane[i] = raster_narrow_halves(lows[i], highs[i]);
        } else if (channel_set >> c & 1) {
            encode_run(format, c, values[c], count, plane);
        }
    }
}
