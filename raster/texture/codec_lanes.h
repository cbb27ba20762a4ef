// The codec on vectors, with the bits of codec.c: what sampling, blending and shaders convert with.
// For `*.kernel.c` files.
//
// A run of texels is held as planes of 32-bit words, and no channel straddles two of them.
#pragma once

#include "raster/gather.h"
#include "texture/channel.h"

/// The words of the largest texel.
enum {
    RASTER_TEXEL_WORDS = RASTER_MAX_TEXEL_SIZE / sizeof(uint32_t)
};

/// Which word of a texel holds a channel.
static inline size_t raster_word_of(const raster_format_info *format, size_t channel) {
    return format->channels[channel].shift / 32;
}

/// A vector that needs no more alignment than its lanes.
typedef vf32 loose_lanes __attribute__((aligned(sizeof(float))));

/// Runs a statement with `c` set to each channel in `set`.
#define FOR_EACH_CHANNEL(set)                                                                      \
    for (unsigned left = (set), c = 0; left && (c = (unsigned)__builtin_ctz(left), true);          \
         left &= left - 1)

/// Decodes some of the channels that a format stores, the last first, from `count` vectors of each
/// plane of words. Planes are `stride` vectors apart. The format is any that an image can have.
void ASSAY_KERNEL(raster_decode_lanes)(const raster_format_info *format, unsigned channel_set,
                                       const vu32 *words, size_t stride, size_t count,
                                       loose_lanes *const values[4]);

/// Encodes some of them, and adds their bits to the words. The format is a colour format without a
/// shared exponent.
void ASSAY_KERNEL(raster_encode_lanes)(const raster_format_info *format, unsigned channel_set,
                                       const loose_lanes *const values[4], size_t count,
                                       vu32 *words, size_t stride);

/// Copies between packed texels, of a constant `size`, and planes of words that are `stride` apart.
ASSAY_INLINE void raster_move_words(size_t size, uint8_t *restrict packed, size_t count, bool packs,
                                    uint32_t *restrict planes, size_t stride) {
    typedef uint16_t any_half __attribute__((aligned(1)));
    for (size_t lane = 0; lane < count; lane++) {
        RASTER_UNROLL
        for (size_t byte = 0; byte < size; byte += sizeof(uint32_t)) {
            uint8_t *bytes = packed + lane * size + byte;
            uint32_t *word = planes + byte / sizeof(uint32_t) * stride + lane;
            if (size - byte == sizeof(uint8_t) && packs)
                *bytes = (uint8_t)*word;
            else if (size - byte == sizeof(uint8_t))
                *word = *bytes;
            else if (size - byte == sizeof(uint16_t) && packs)
                *(any_half *)bytes = (uint16_t)*word;
            else if (size - byte == sizeof(uint16_t))
                *word = *(const any_half *)bytes;
            else
                memcpy(packs ? (void *)bytes : word, packs ? (void *)word : bytes, sizeof *word);
        }
    }
}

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

/// Whether `channel` and the next, which are both in `channel_set`, are the halves of one word.
static inline bool raster_starts_halves(const raster_format_info *format, size_t channel,
                                        unsigned channel_set) {
    return format->kind == RASTER_KIND_FLOAT && channel % 2 == 0 &&
           (channel_set >> channel & 3) == 3 && format->channels[channel].bits == HALF_BITS &&
           format->channels[channel + 1].bits == HALF_BITS;
}

/// Widens both halves of each word.
ASSAY_INLINE void raster_widen_halves(vu32 words, vf32 *low, vf32 *high) {
#if defined(ASSAY_KERNEL_AVX512)
    const vi32 pair = vi32_iota() * 0x40004 + 0x20000;
    const vi32 order = vi32_select(vi32_iota() < 8, pair, pair - 31 * 0x10001);
    const __m512i sorted = _mm512_permutexvar_epi16((__m512i)order, (__m512i)words);
    *low = _mm512_cvtph_ps(_mm512_castsi512_si256(sorted));
    *high = _mm512_cvtph_ps(_mm512_extracti64x4_epi64(sorted, 1));
#elif defined(ASSAY_KERNEL_AVX2)
    const __m256i order = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    const __m256i sorted = _mm256_permute4x64_epi64(_mm256_shuffle_epi8((__m256i)words, order),
                                                    _MM_SHUFFLE(3, 1, 2, 0));
    *low = _mm256_cvtph_ps(_mm256_castsi256_si128(sorted));
    *high = _mm256_cvtph_ps(_mm256_extracti128_si256(sorted, 1));
#elif defined(ASSAY_KERNEL_NEON)
    *low = (vf32)vcvt_f32_f16(vreinterpret_f16_u16(vmovn_u32((uint32x4_t)words)));
    *high = (vf32)vcvt_f32_f16(vreinterpret_f16_u16(vshrn_n_u32((uint32x4_t)words, HALF_BITS)));
#else
    *low = raster_widen_half(words << HALF_BITS);
    *high = raster_widen_half(words);
#endif
}

/// `value`, with the one NaN that a float format stores.
ASSAY_INLINE vf32 raster_settle_nan(vf32 value) {
    return vf32_select(value == value, value, (vf32)vi32_splat(FLOAT_QUIET_NAN)); // NOLINT(misc-*)
}

/// Narrows to both halves of each word.
ASSAY_INLINE vu32 raster_narrow_halves(vf32 low, vf32 high) {
    low = raster_settle_nan(low);
    high = raster_settle_nan(high);
#if defined(ASSAY_KERNEL_AVX512)
    return (vu32)_mm512_cvtepu16_epi32(
               _mm512_maskz_cvtps_ph(UINT16_MAX, low, _MM_FROUND_TO_NEAREST_INT)) |
           (vu32)_mm512_cvtepu16_epi32(
               _mm512_maskz_cvtps_ph(UINT16_MAX, high, _MM_FROUND_TO_NEAREST_INT))
               << HALF_BITS;
#elif defined(ASSAY_KERNEL_AVX2)
    const __m128i lows = _mm256_cvtps_ph(low, _MM_FROUND_TO_NEAREST_INT);
    const __m128i highs = _mm256_cvtps_ph(high, _MM_FROUND_TO_NEAREST_INT);
    return (vu32)_mm256_set_m128i(_mm_unpackhi_epi16(lows, highs), _mm_unpacklo_epi16(lows, highs));
#elif defined(ASSAY_KERNEL_NEON)
    return (vu32)vmovl_u16(vreinterpret_u16_f16(vcvt_f16_f32((float32x4_t)low))) |
           (vu32)vshll_n_u16(vreinterpret_u16_f16(vcvt_f16_f32((float32x4_t)high)), HALF_BITS);
#else
    return raster_narrow_half(low) | raster_narrow_half(high) << HALF_BITS;
#endif
}

/// The ways in which the bits of a channel become its value.
// clang-format off
#define RASTER_FOR_EACH_CODING(X, with)                                                            \
    X(WORD, with) X(UINT, with) X(SINT, with) X(BYTE, with) X(UNORM, with) X(SNORM, with)          \
    X(SRGB, with) X(SHARED, with) X(SMALL_FLOAT, with)
// clang-format on
#define RASTER_CODING_ENUMERATOR(name, unused) RASTER_CODING_##name,
typedef enum raster_coding {
    RASTER_FOR_EACH_CODING(RASTER_CODING_ENUMERATOR, )
} raster_coding;

/// Runs `statement(coding)` with the coding as a constant, so that each has a loop of its own.
#define RASTER_WITH_CODING(coding, statement)                                                      \
    switch (coding) { RASTER_FOR_EACH_CODING(RASTER_CODING_CASE, statement) }
#define RASTER_CODING_CASE(name, statement)                                                        \
    case RASTER_CODING_##name: statement(RASTER_CODING_##name); break;

/// A channel within its word.
typedef struct raster_field {
    raster_coding coding;
    uint32_t shift, bits, max;
} raster_field;

/// That of a channel that the format stores.
ASSAY_INLINE raster_field raster_field_of(const raster_format_info *format, size_t channel) {
    static const raster_coding codings[] = {[RASTER_KIND_UNORM] = RASTER_CODING_UNORM,
                                            [RASTER_KIND_SRGB] = RASTER_CODING_SRGB,
                                            [RASTER_KIND_SNORM] = RASTER_CODING_SNORM,
                                            [RASTER_KIND_FLOAT] = RASTER_CODING_SMALL_FLOAT,
                                            [RASTER_KIND_SHARED_EXPONENT] = RASTER_CODING_SHARED,
                                            [RASTER_KIND_UINT] = RASTER_CODING_UINT,
                                            [RASTER_KIND_SINT] = RASTER_CODING_SINT};
    const raster_channel place = format->channels[channel];
    raster_coding coding = codings[channel_kind(format, (int)channel)];
    if (place.bits == 32)
        coding = RASTER_CODING_WORD;
    else if (place.bits == 8 && coding == RASTER_CODING_UNORM)
        coding = RASTER_CODING_BYTE;
    return (raster_field){coding, place.shift % 32u, place.bits, channel_max(place.bits)};
}

/// The linear values of the codes in one byte of each word.
ASSAY_INLINE vf32 raster_widen_srgb(const uint8_t *codes) {
    typedef float four_floats __attribute__((vector_size(16)));
    const float(*curve)[2] = (const float(*)[2])raster_srgb_curve;
    raster_word_block blocks[ASSAY_LANES / 4];
    RASTER_UNROLL
    for (size_t i = 0; i < ASSAY_LANES / 4; i++, codes += sizeof *blocks)
        blocks[i] = (raster_word_block)(four_floats){curve[codes[0]][0], curve[codes[4]][0],
                                                     curve[codes[8]][0], curve[codes[12]][0]};
    return (vf32)raster_join_blocks(blocks);
}

/// The bits of a channel.
ASSAY_INLINE vu32 raster_field_bits(raster_field field, vu32 words) {
    return words >> vu32_splat(field.shift) & field.max;
}

/// The 11- and 10-bit floats are halves with no sign and a shorter mantissa.
ASSAY_INLINE vu32 raster_field_as_half(raster_field field, vu32 words, uint32_t at) {
    return raster_field_bits(field, words)
           << vu32_splat(at + (field.bits < HALF_BITS ? HALF_BITS - 1 - field.bits : 0));
}

/// Decodes a channel of one vector of words. `coding` is the field's, as a constant.
ASSAY_INLINE vf32 raster_decode_vector(raster_coding coding, raster_field field,
                                       const vu32 *words) {
    const uint32_t rebias = FLOAT_BIAS - SMALL_FLOAT_BIAS - SHARED_MANTISSA_BITS;
    const vi32 raw = (vi32)raster_field_bits(field, *words);
    const vi32 with_sign = (vi32)(*words << (32 - field.bits - field.shift)) >> (32 - field.bits);
    vf32 low, high;
    switch (coding) {
    case RASTER_CODING_WORD: return (vf32)*words;
    case RASTER_CODING_UINT: return (vf32)raw;
    case RASTER_CODING_SINT: return (vf32)with_sign;
    case RASTER_CODING_BYTE: return vf32_from_int(raw) * RASTER_BYTE_TO_UNIT;
    case RASTER_CODING_UNORM: return vf32_from_int(raw) / (float)field.max;
    case RASTER_CODING_SNORM:
        return vf32_clamp(vf32_from_int(with_sign) / (float)(field.max >> 1), -1, 1);
    case RASTER_CODING_SRGB: return raster_widen_srgb((const uint8_t *)words + field.shift / 8);
    case RASTER_CODING_SHARED:
        return vf32_from_int(raw) *
               (vf32)(((*words >> SHARED_EXPONENT_SHIFT) + rebias) << FLOAT_MANTISSA_BITS);
    default: raster_widen_halves(raster_field_as_half(field, *words, 0), &low, &high); return low;
    }
}

/// The same for two vectors, whose small floats can share the work.
ASSAY_INLINE void raster_decode_two(raster_coding coding, raster_field field, const vu32 words[2],
                                    vf32 values[2]) {
    if (coding == RASTER_CODING_SMALL_FLOAT) {
        raster_widen_halves(raster_field_as_half(field, words[0], 0) |
                                raster_field_as_half(field, words[1], HALF_BITS),
                            &values[0], &values[1]);
        return;
    }
    values[0] = raster_decode_vector(coding, field, &words[0]);
    values[1] = raster_decode_vector(coding, field, &words[1]);
}
