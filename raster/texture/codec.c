// Decodes, encodes and converts runs of texels, as the format table directs.
//
// A run is handled a channel at a time, in two steps: bits move between texels and lanes, and lanes
// are widened or narrowed in place. Each step is a loop with no decision in it.
#include "texture/codec.h"

#include "texture/channel.h"

/// Texels converted at a time, through lanes on the stack.
enum {
    CHUNK = 64
};

/// Above this many bits, `value * max + 0.5` needs more precision than a float has.
enum {
    WIDEST_FLOAT_UNORM = 16
};

float raster_half_to_float(uint16_t half) {
    const uint32_t magnitude = half & INT16_MAX;
    const uint32_t exponent = magnitude >> HALF_MANTISSA_BITS;
    raster_scalar value = {.u = magnitude << (FLOAT_MANTISSA_BITS - HALF_MANTISSA_BITS)};
    if (exponent == 0) {
        value.f = (float)magnitude * power_of_two(1 - SMALL_FLOAT_BIAS - HALF_MANTISSA_BITS);
    } else if (exponent == SMALL_FLOAT_TOP_EXPONENT) {
        value.u |= FLOAT_INFINITY;
    } else {
        value.u += (FLOAT_BIAS - SMALL_FLOAT_BIAS) << FLOAT_MANTISSA_BITS;
    }
    value.u |= (half ^ magnitude) << HALF_BITS;
    return value.f;
}

static uint32_t shift_rounding_to_even(uint32_t value, uint32_t shift) {
    return (value + (1U << (shift - 1)) - 1 + (value >> shift & 1)) >> shift;
}

/// The exponent and mantissa of a small float, for the bits of a float without its sign.
static uint32_t narrow_magnitude(uint32_t magnitude, uint32_t mantissa_bits) {
    const uint32_t infinity = SMALL_FLOAT_TOP_EXPONENT << mantissa_bits;
    const uint32_t dropped = FLOAT_MANTISSA_BITS - mantissa_bits;
    const uint32_t rebias = FLOAT_BIAS - SMALL_FLOAT_BIAS;
    const uint32_t exponent = magnitude >> FLOAT_MANTISSA_BITS;
    if (magnitude > FLOAT_INFINITY) {
        return infinity | 1U << (mantissa_bits - 1);
    }
    if (exponent >= rebias + SMALL_FLOAT_TOP_EXPONENT) {
        return infinity;
    }
    if (exponent > rebias) {
        return shift_rounding_to_even(magnitude - (rebias << FLOAT_MANTISSA_BITS), dropped);
    }
    const uint32_t leading_one = 1U << FLOAT_MANTISSA_BITS;
    const uint32_t shift = dropped + rebias + 1 - exponent;
    return shift < 32 ? shift_rounding_to_even(magnitude % leading_one | leading_one, shift) : 0;
}

uint16_t raster_float_to_half(float value) {
    const uint32_t bits = (raster_scalar){.f = value}.u;
    const uint32_t magnitude = bits & INT32_MAX;
    const uint32_t sign = magnitude > FLOAT_INFINITY ? 0 : (bits ^ magnitude) >> HALF_BITS;
    return (uint16_t)(sign | narrow_magnitude(magnitude, HALF_MANTISSA_BITS));
}

/// The 11- and 10-bit floats have no sign, and a finite value stays finite.
static uint32_t narrow_unsigned_float(raster_scalar value, uint32_t bits) {
    const uint32_t mantissa_bits = bits - SMALL_FLOAT_EXPONENT_BITS;
    const uint32_t largest = (SMALL_FLOAT_TOP_EXPONENT << mantissa_bits) - 1;
    const uint32_t magnitude = value.u & INT32_MAX;
    if (value.f < 0) {
        return 0;
    }
    const uint32_t raw = narrow_magnitude(magnitude, mantissa_bits);
    return magnitude < FLOAT_INFINITY && raw > largest ? largest : raw;
}

static uint32_t narrow_float(raster_scalar value, uint32_t bits) {
    if (bits == 32) {
        return (value.u & INT32_MAX) > FLOAT_INFINITY ? FLOAT_QUIET_NAN : value.u;
    }
    return bits == HALF_BITS ? raster_float_to_half(value.f) : narrow_unsigned_float(value, bits);
}

static uint32_t narrow_unorm(float value, uint32_t bits) {
    const float unit = clamp_float(value, 0, 1);
    if (bits > WIDEST_FLOAT_UNORM) {
        return (uint32_t)((double)unit * channel_max(bits) + 0.5);
    }
    return (uint32_t)(int32_t)(unit * (float)channel_max(bits) + 0.5f);
}

static uint32_t narrow_snorm(float value, uint32_t bits) {
    return value < 0 ? 0 - narrow_unorm(-value, bits - 1) : narrow_unorm(value, bits - 1);
}

static uint32_t narrow_srgb(float value) {
    uint32_t code = 0;
    for (uint32_t step = 128; step != 0; step /= 2) {
        code += value >= raster_srgb_curve[2 * (code + step) - 1] ? step : 0;
    }
    return code;
}

static uint32_t narrow_sint(int32_t value, uint32_t bits) {
    const int32_t max = (int32_t)channel_max(bits - 1);
    return (uint32_t)clamp_int(value, -max - 1, max);
}

static float widen_unorm(uint32_t raw, uint32_t bits) {
    if (bits == 8) {
        return (float)(int32_t)raw * RASTER_BYTE_TO_UNIT;
    }
    return bits == 32 ? (float)((double)raw / UINT32_MAX)
                      : (float)(int32_t)raw / (float)channel_max(bits);
}

static float widen_snorm(uint32_t raw, uint32_t bits) {
    return clamp_float((float)sign_extend(raw, bits) / (float)channel_max(bits - 1), -1, 1);
}

/// The 11- and 10-bit floats are halves with no sign and a shorter mantissa.
static float widen_small_float(uint32_t raw, uint32_t bits) {
    return raster_half_to_float(
        (uint16_t)(bits == HALF_BITS ? raw : raw << (HALF_BITS - 1 - bits)));
}

#define FOR_EACH_LANE for (size_t i = 0; i < count; i++)

static inline void widen(raster_format_kind kind, uint32_t bits, raster_scalar *lanes,
                         size_t count) {
    if (kind == RASTER_KIND_UNORM) {
        FOR_EACH_LANE {
            lanes[i].f = widen_unorm(lanes[i].u, bits);
        }
    } else if (kind == RASTER_KIND_SRGB) {
        FOR_EACH_LANE {
            lanes[i].f = raster_srgb_curve[(size_t)2 * lanes[i].u];
        }
    } else if (kind == RASTER_KIND_SNORM) {
        FOR_EACH_LANE {
            lanes[i].f = widen_snorm(lanes[i].u, bits);
        }
    } else if (kind == RASTER_KIND_SINT) {
        FOR_EACH_LANE {
            lanes[i].i = sign_extend(lanes[i].u, bits);
        }
    } else if (kind == RASTER_KIND_FLOAT && bits != 32) {
        FOR_EACH_LANE {
            lanes[i].f = widen_small_float(lanes[i].u, bits);
        }
    }
}

static void narrow_floats(const raster_format_info *info, int channel, const raster_scalar *lanes,
                          size_t count, uint32_t *raw) {
    const raster_format_kind kind = channel_kind(info, channel);
    const uint32_t bits = info->channels[channel].bits;
    if (kind == RASTER_KIND_UNORM) {
        FOR_EACH_LANE {
            raw[i] = narrow_unorm(lanes[i].f, bits);
        }
    } else if (kind == RASTER_KIND_SRGB) {
        FOR_EACH_LANE {
            raw[i] = narrow_srgb(lanes[i].f);
        }
    } else if (kind == RASTER_KIND_SNORM) {
        FOR_EACH_LANE {
            raw[i] = narrow_snorm(lanes[i].f, bits);
        }
    } else if (info->depth) {
        FOR_EACH_LANE {
            raw[i] = (raster_scalar){.f = clamp_float(lanes[i].f, 0, 1)}.u;
        }
    } else {
        FOR_EACH_LANE {
            raw[i] = narrow_float(lanes[i], bits);
        }
    }
}

static void narrow(const raster_format_info *info, int channel, const raster_scalar *lanes,
                   size_t count, uint32_t *raw) {
    const raster_format_kind kind = channel_kind(info, channel);
    const uint32_t bits = info->channels[channel].bits;
    if (kind == RASTER_KIND_UINT) {
        FOR_EACH_LANE {
            raw[i] = lanes[i].u < channel_max(bits) ? lanes[i].u : channel_max(bits);
        }
    } else if (kind == RASTER_KIND_SINT) {
        FOR_EACH_LANE {
            raw[i] = narrow_sint(lanes[i].i, bits);
        }
    } else {
        narrow_floats(info, channel, lanes, count, raw);
    }
}

// A texel is a whole number of words of 1, 2 or 4 bytes, and no channel straddles two. These two
// functions are inlined for each word size, so that their memcpy is one move.

static inline void extract_words(size_t word_size, size_t stride, raster_channel channel,
                                 const uint8_t *texels, size_t count, raster_scalar *lanes) {
    const uint8_t *first = texels + channel.shift / (8 * word_size) * word_size;
    FOR_EACH_LANE {
        uint32_t word = 0;
        memcpy(&word, first + i * stride, word_size);
        lanes[i].u = word >> channel.shift % (8 * word_size) & channel_max(channel.bits);
    }
}

static inline void insert_words(size_t word_size, size_t stride, raster_channel channel,
                                const uint32_t *raw, size_t count, uint8_t *texels) {
    uint8_t *first = texels + channel.shift / (8 * word_size) * word_size;
    const size_t shift = channel.shift % (8 * word_size);
    const uint32_t mask = channel_max(channel.bits) << shift;
    FOR_EACH_LANE {
        uint32_t word = 0;
        memcpy(&word, first + i * stride, word_size);
        word = (word & ~mask) | (raw[i] << shift & mask);
        memcpy(first + i * stride, &word, word_size);
    }
}

static inline void extract(size_t size, raster_channel channel, const uint8_t *texels, size_t count,
                           raster_scalar *lanes) {
    if (size % 4 == 0) {
        extract_words(4, size, channel, texels, count, lanes);
    } else if (size % 2 == 0) {
        extract_words(2, size, channel, texels, count, lanes);
    } else {
        extract_words(1, size, channel, texels, count, lanes);
    }
}

static void insert(size_t size, raster_channel channel, const uint32_t *raw, size_t count,
                   uint8_t *texels) {
    if (size % 4 == 0) {
        insert_words(4, size, channel, raw, count, texels);
    } else if (size % 2 == 0) {
        insert_words(2, size, channel, raw, count, texels);
    } else {
        insert_words(1, size, channel, raw, count, texels);
    }
}

/// The value of one step of a mantissa under a shared exponent.
static float shared_step(int32_t exponent) {
    return power_of_two(exponent - SMALL_FLOAT_BIAS - SHARED_MANTISSA_BITS);
}

static void apply_shared_exponent(const uint8_t *texels, size_t count, raster_scalar *lanes) {
    FOR_EACH_LANE {
        uint32_t word;
        memcpy(&word, texels + i * sizeof word, sizeof word);
        lanes[i].f = (float)lanes[i].i * shared_step((int32_t)(word >> SHARED_EXPONENT_SHIFT));
    }
}

/// OpenGL ES 3.0, section 3.8.3.2.
static uint32_t encode_shared_exponent(const raster_scalar *const channels[4], size_t lane) {
    const float largest_mantissa = (float)channel_max(SHARED_MANTISSA_BITS);
    const float limit = largest_mantissa * shared_step(SMALL_FLOAT_TOP_EXPONENT);
    raster_scalar brightest = {.f = 0};
    for (int c = 0; c < 3; c++) {
        brightest.f = clamp_float(channels[c][lane].f, brightest.f, limit);
    }
    const int32_t magnitude = (brightest.i >> FLOAT_MANTISSA_BITS) - FLOAT_BIAS;
    int32_t exponent = clamp_int(magnitude + 1 + SMALL_FLOAT_BIAS, 0, SMALL_FLOAT_TOP_EXPONENT);
    exponent += brightest.f / shared_step(exponent) >= largest_mantissa + 0.5f;

    uint32_t word = (uint32_t)exponent << SHARED_EXPONENT_SHIFT;
    for (int c = 0; c < 3; c++) {
        const float steps = clamp_float(channels[c][lane].f, 0, limit) / shared_step(exponent);
        word |= (uint32_t)(steps + 0.5f) << c * SHARED_MANTISSA_BITS;
    }
    return word;
}

static inline void decode_channel(const raster_format_info *info, int channel,
                                  const uint8_t *texels, size_t count, raster_scalar *lanes) {
    const raster_channel place = info->channels[info->luminance && channel != 3 ? 0 : channel];
    if (place.bits == 0) {
        const raster_scalar absent = channel == 3 ? format_one(info) : (raster_scalar){.u = 0};
        FOR_EACH_LANE {
            lanes[i] = absent;
        }
        return;
    }
    extract(info->size, place, texels, count, lanes);
    if (info->kind == RASTER_KIND_SHARED_EXPONENT) {
        apply_shared_exponent(texels, count, lanes);
    } else {
        widen(channel_kind(info, channel), place.bits, lanes, count);
    }
}

void raster_format_decode(raster_format format, const void *texels, size_t count,
                          raster_scalar *const channels[4]) {
    for (int c = 0; c < 4; c++) {
        if (channels[c]) {
            decode_channel(raster_format_describe(format), c, texels, count, channels[c]);
        }
    }
}

void raster_format_decode_texel(raster_format format, const void *texel, raster_scalar value[4]) {
    const raster_format_info *info = raster_format_describe(format);
    for (int c = 0; c < 4; c++) {
        decode_channel(info, c, texel, 1, &value[c]);
    }
}

static size_t chunk_at(size_t first, size_t count) {
    return count - first < CHUNK ? count - first : CHUNK;
}

void raster_format_encode(raster_format format, const raster_scalar *const channels[4],
                          size_t count, void *texels) {
    const raster_format_info *info = raster_format_describe(format);
    uint8_t *bytes = texels;
    if (info->kind == RASTER_KIND_SHARED_EXPONENT) {
        FOR_EACH_LANE {
            const uint32_t word = encode_shared_exponent(channels, i);
            memcpy(bytes + i * sizeof word, &word, sizeof word);
        }
        return;
    }
    memset(bytes, info->filler, count * info->size);
    for (int c = 0; c < 4; c++) {
        for (size_t first = 0; first < count && info->channels[c].bits != 0; first += CHUNK) {
            uint32_t raw[CHUNK];
            const size_t run = chunk_at(first, count);
            narrow(info, c, channels[c] + first, run, raw);
            insert(info->size, info->channels[c], raw, run, bytes + first * info->size);
        }
    }
}

void raster_format_encode_texel(raster_format format, const raster_scalar value[4], void *texel) {
    const raster_scalar *const channels[4] = {&value[0], &value[1], &value[2], &value[3]};
    raster_format_encode(format, channels, 1, texel);
}

/// Between formats of normalized bytes, a conversion only moves bytes.
static void shuffle_bytes(const raster_format_info *to_info, uint8_t *to,
                          const raster_format_info *from_info, const uint8_t *from, size_t count) {
    const size_t to_size = to_info->size;
    const size_t from_size = from_info->size;
    memset(to, UINT8_MAX, count * to_size);
    for (int c = 0; c < 4; c++) {
        const raster_channel source = from_info->channels[from_info->luminance && c != 3 ? 0 : c];
        uint8_t *target = to + to_info->channels[c].shift / 8;
        if (to_info->channels[c].bits == 0) {
            continue;
        }
        if (source.bits != 0) {
            FOR_EACH_LANE {
                target[i * to_size] = from[i * from_size + source.shift / 8];
            }
        } else if (c != 3) {
            FOR_EACH_LANE {
                target[i * to_size] = 0;
            }
        }
    }
}

/// Float depth is no plain copy even within one format: it is clamped on the way.
static bool is_plain_copy(raster_format to, raster_format from) {
    const raster_format_info *info = raster_format_describe(to);
    return to == from ? !(info->depth && info->kind == RASTER_KIND_FLOAT)
                      : to == RASTER_FORMAT_RGBA8 && from == RASTER_FORMAT_RGBX8;
}

const raster_codec raster_plain_codec = {raster_format_decode, raster_format_encode};

void raster_convert_with(const raster_codec *codec, raster_format to_format, void *to,
                         raster_format from_format, const void *from, size_t count) {
    const raster_format_info *to_info = raster_format_describe(to_format);
    const raster_format_info *from_info = raster_format_describe(from_format);
    if (is_plain_copy(to_format, from_format)) {
        memmove(to, from, count * to_info->size);
        return;
    }
    if (raster_format_is_bytes(to_info) && raster_format_is_bytes(from_info)) {
        shuffle_bytes(to_info, to, from_info, from, count);
        return;
    }
    raster_scalar lanes[4][CHUNK];
    raster_scalar *const channels[4] = {lanes[0], lanes[1], lanes[2], lanes[3]};
    for (size_t first = 0; first < count; first += CHUNK) {
        const size_t run = chunk_at(first, count);
        codec->decode(from_format, (const uint8_t *)from + first * from_info->size, run, channels);
        codec->encode(to_format, (const raster_scalar *const *)channels, run,
                      (uint8_t *)to + first * to_info->size);
    }
}
