// The pixel contract's addressing and 8-bit filtering, on lanes. For `*.kernel.c` files.
//
// The sampling kernels and the fused paths are both made of these, so they give the same bits.
#pragma once

#include "raster/gather.h"
#include "raster/sample.h"

/// One axis of each lane's image, as a lookup sees it.
typedef struct raster_axis {
    vi32 size;
    raster_wrap wrap;
    int32_t offset; ///< Texels.
} raster_axis;

/// The two texels that a linear filter reads along one axis.
typedef struct raster_taps {
    vi32 first, second;
    vi32 weight; ///< Of `second`, in 256ths: 0 to 255.
} raster_taps;

/// The four bytes of each lane, widened to 16 bits: bytes 0 and 2, and bytes 1 and 3.
typedef struct raster_split_bytes {
    vu16 even, odd;
} raster_split_bytes;

/// Takes whole periods off a coordinate, or limits it, so that it fits fixed point. NaN gives the
/// low end. The result is negative only if the axis has an offset.
ASSAY_INLINE vf32 raster_reduce(vf32 coordinate, raster_axis axis) {
    if (axis.wrap == RASTER_WRAP_REPEAT)
        return vf32_max(coordinate - vf32_floor(coordinate), vf32_splat(0));
    if (axis.wrap == RASTER_WRAP_MIRROR)
        return vf32_max(coordinate - 2 * vf32_floor(coordinate * 0.5f), vf32_splat(0));
    return axis.offset == 0 ? vf32_clamp(coordinate, 0, 1)
                            : vf32_clamp(coordinate, -RASTER_CLAMP_REACH, RASTER_CLAMP_REACH);
}

/// Adds the axis's offset to the texel index of a reduced coordinate, and wraps it into the image.
ASSAY_INLINE vi32 raster_wrap_index(vi32 index, raster_axis axis) {
    const vi32 last = axis.size - 1;
    index += axis.offset;
    if (axis.wrap == RASTER_WRAP_CLAMP)
        return vi32_min(vi32_max(index, vi32_splat(0)), last);

    const vi32 period = axis.wrap == RASTER_WRAP_MIRROR ? 2 * axis.size : axis.size;
    if (axis.offset == 0) {
        index += ((index < 0) & period) - ((index >= period) & period);
    } else {
        const vf32 periods = vf32_floor((vf32_from_int(index) + 0.5f) / vf32_from_int(period));
        index -= vi32_truncate_in_range(periods) * period;
    }
    return axis.wrap == RASTER_WRAP_MIRROR ? vi32_min(index, period - 1 - index) : index;
}

/// The floor of a reduced coordinate that has been scaled.
ASSAY_INLINE vi32 raster_floor_scaled(vf32 scaled, raster_axis axis) {
    return vi32_truncate_in_range(axis.offset == 0 ? scaled : vf32_floor(scaled));
}

/// The texel that holds a coordinate: `floor(coordinate * size)`, wrapped.
ASSAY_INLINE vi32 raster_nearest_index(vf32 coordinate, raster_axis axis) {
    const vf32 scaled = raster_reduce(coordinate, axis) * vf32_from_int(axis.size);
    return raster_wrap_index(raster_floor_scaled(scaled, axis), axis);
}

/// The distance from the centre of texel 0, in 256ths of a texel. Rounding to nearest keeps a
/// sprite drawn texel for pixel an exact copy, whichever way its coordinates err.
ASSAY_INLINE vi32 raster_subtexel_position(vf32 coordinate, raster_axis axis) {
    const vf32 scaled =
        raster_reduce(coordinate, axis) * vf32_from_int(axis.size * RASTER_SUBTEXELS);
    return raster_floor_scaled(scaled + 0.5f, axis) - RASTER_SUBTEXELS / 2;
}

/// The taps of an 8-bit linear filter. On a clamped axis `second` is `first + 1`, or has no weight.
ASSAY_INLINE raster_taps raster_linear_taps(vf32 coordinate, raster_axis axis) {
    vi32 position = raster_subtexel_position(coordinate, axis);
    if (axis.wrap == RASTER_WRAP_CLAMP) {
        // Past an edge both taps are one texel, which is the same as standing on its centre.
        const vi32 last = axis.size - 1;
        position = vi32_max(position + axis.offset * RASTER_SUBTEXELS, vi32_splat(0));
        position = vi32_min(position, last << RASTER_SUBTEXEL_BITS);
        const vi32 first = position >> RASTER_SUBTEXEL_BITS;
        return (raster_taps){first, vi32_min(first + 1, last), position & (RASTER_SUBTEXELS - 1)};
    }
    const vi32 first = position >> RASTER_SUBTEXEL_BITS;
    return (raster_taps){raster_wrap_index(first, axis), raster_wrap_index(first + 1, axis),
                         position & (RASTER_SUBTEXELS - 1)};
}

/// Whether any lane's second tap counts.
ASSAY_INLINE bool raster_has_weight(raster_taps taps) {
    return vi32_mask_bits(taps.weight > 0) != 0;
}

/// Widens packed bytes for arithmetic.
ASSAY_INLINE raster_split_bytes raster_split(vu32 packed) {
    return (raster_split_bytes){(vu16)packed & UINT8_MAX, (vu16)packed >> 8};
}

/// Packs them again.
ASSAY_INLINE vu32 raster_join(raster_split_bytes bytes) {
    return (vu32)(bytes.even | bytes.odd << 8);
}

/// Weights from 0 to 256, as raster_mix_bytes takes them: times -128, in both halves of the lane.
ASSAY_INLINE vu16 raster_byte_weights(vi32 weight) {
    const vu32 negated = (vu32)-weight;
    return (vu16)(negated << 23 | (negated << 7 & UINT16_MAX));
}

/// `(a * (256 - weight) + b * weight + 128) >> 8`, as a rounding multiplication of the difference.
ASSAY_INLINE vu16 raster_mix_halves(vu16 a, vu16 b, vu16 weights) {
#if defined(ASSAY_KERNEL_AVX512)
    return a + (vu16)_mm512_mulhrs_epi16((__m512i)(a - b), (__m512i)weights);
#elif defined(ASSAY_KERNEL_AVX2)
    return a + (vu16)_mm256_mulhrs_epi16((__m256i)(a - b), (__m256i)weights);
#elif defined(ASSAY_KERNEL_NEON)
    return a + (vu16)vqrdmulhq_s16((int16x8_t)(a - b), (int16x8_t)weights);
#else
    return ((a << 8) + (b - a) * (-weights >> 7) + 128) >> 8; // the sum fits, so terms may wrap
#endif
}

/// The same for each byte.
ASSAY_INLINE raster_split_bytes raster_mix_bytes(raster_split_bytes a, raster_split_bytes b,
                                                 vu16 weights) {
    return (raster_split_bytes){raster_mix_halves(a.even, b.even, weights),
                                raster_mix_halves(a.odd, b.odd, weights)};
}

/// The same, for a plain weight.
ASSAY_INLINE raster_split_bytes raster_lerp_bytes(raster_split_bytes a, raster_split_bytes b,
                                                  vi32 weight) {
    return raster_mix_bytes(a, b, raster_byte_weights(weight));
}

/// Filters along x, in the rows of words at the byte offsets `rows`.
ASSAY_INLINE raster_split_bytes raster_filter_row(const uint8_t *texels, vi32 rows, raster_taps x,
                                                  bool adjacent) {
    const vi32 first = rows + (x.first << 2);
    const raster_word_pair pair =
        adjacent ? raster_gather_pairs(texels, first)
                 : (raster_word_pair){raster_gather(texels, first),
                                      raster_gather(texels, rows + (x.second << 2))};
    return raster_lerp_bytes(raster_split(pair.first), raster_split(pair.second), x.weight);
}

/// Three rows of one vector each, in a 2D image of words. All taps of a vector lie in one when
/// quads in a row are drawn upright and not shrunk, and can then be read without a gather.
typedef struct raster_window {
    int32_t left, bottom;
    bool blends_x, blends_y; ///< False if no weight on that axis is above 0, as across a blur.
} raster_window;

/// Filters along x, in two neighbouring rows of a window.
ASSAY_INLINE raster_split_bytes raster_filter_window_row(const vu32 rows[2], vi32 index,
                                                         bool blends, vi32 weight) {
    const raster_split_bytes first = raster_split(raster_pick_words(rows[0], rows[1], index));
    if (!blends)
        return first;
    return raster_lerp_bytes(first, raster_split(raster_pick_words(rows[0], rows[1], index + 1)),
                             weight);
}

/// Filters taps, which must be adjacent, if they all lie in the window.
ASSAY_INLINE bool raster_filter_window(const raster_image *image, raster_window window,
                                       raster_taps x, raster_taps y, raster_split_bytes *filtered) {
    const vi32 column = x.first - window.left, row = y.first - window.bottom;
    if (ASSAY_LANES < 8 || vi32_mask_bits(column | (ASSAY_LANES - 2 - column) | row | (1 - row)))
        return false;

    const uint8_t *start = image->texels + (size_t)window.left * sizeof(uint32_t);
    vu32 rows[3];
    RASTER_UNROLL
    for (int32_t i = 0; i < 3; i++) {
        const int32_t number =
            i == 0 ? window.bottom : ASSAY_MIN(window.bottom + i, image->height - 1);
        rows[i] = vu32_load(start + (size_t)number * image->row_pitch);
    }
    const vi32 index = column + row * ASSAY_LANES;
    *filtered = raster_filter_window_row(rows, index, window.blends_x, x.weight);
    if (window.blends_y)
        *filtered = raster_lerp_bytes(
            *filtered, raster_filter_window_row(rows + 1, index, window.blends_x, x.weight),
            y.weight);
    return true;
}

/// Whether each lane's second tap follows its first, or has no weight.
ASSAY_INLINE bool raster_taps_are_adjacent(raster_taps taps, raster_wrap wrap) {
    return wrap == RASTER_WRAP_CLAMP || !vi32_mask_bits(taps.second != taps.first + 1);
}

/// Filters a 2D image of four bytes a texel; raster_join packs the result.
ASSAY_INLINE raster_split_bytes raster_filter_rgba8(const raster_image *image, raster_axis along_x,
                                                    raster_axis along_y, vf32 u, vf32 v) {
    const raster_taps x = raster_linear_taps(u, along_x);
    const raster_taps y = raster_linear_taps(v, along_y);
    const raster_window window = {ASSAY_MIN(x.first[0], x.first[ASSAY_LANES - 1]),
                                  ASSAY_MIN(y.first[0], y.first[3]), raster_has_weight(x),
                                  raster_has_weight(y)};
    raster_split_bytes filtered;
    const bool adjacent = raster_taps_are_adjacent(x, along_x.wrap);
    if (adjacent && raster_taps_are_adjacent(y, along_y.wrap) &&
        raster_filter_window(image, window, x, y, &filtered))
        return filtered;
    const int32_t pitch = (int32_t)image->row_pitch;
    return raster_lerp_bytes(raster_filter_row(image->texels, y.first * pitch, x, adjacent),
                             raster_filter_row(image->texels, y.second * pitch, x, adjacent),
                             y.weight);
}

/// The nearest texels of a 2D image of four bytes a texel, packed as in memory.
ASSAY_INLINE vu32 raster_nearest_rgba8(const raster_image *image, raster_wrap wrap_x,
                                       raster_wrap wrap_y, vf32 u, vf32 v) {
    const vi32 x = raster_nearest_index(u, (raster_axis){vi32_splat(image->width), wrap_x, 0});
    const vi32 y = raster_nearest_index(v, (raster_axis){vi32_splat(image->height), wrap_y, 0});
    return raster_gather(image->texels, y * (int32_t)image->row_pitch + (x << 2));
}

/// The same, filtered; raster_join packs the result.
ASSAY_INLINE raster_split_bytes raster_bilinear_rgba8(const raster_image *image, raster_wrap wrap_x,
                                                      raster_wrap wrap_y, vf32 u, vf32 v) {
    return raster_filter_rgba8(image, (raster_axis){vi32_splat(image->width), wrap_x, 0},
                               (raster_axis){vi32_splat(image->height), wrap_y, 0}, u, v);
}

/// What a shader sees of the byte at bit `shift` of each lane.
ASSAY_INLINE vf32 raster_byte_to_unit(vu32 packed, int shift) {
    return vf32_from_int((vi32)(packed >> shift & UINT8_MAX)) * RASTER_BYTE_TO_UNIT;
}

/// What a shader sees of a channel of split bytes.
ASSAY_INLINE vf32 raster_split_to_unit(raster_split_bytes bytes, int channel) {
    const vu32 pair = (vu32)(channel % 2 == 0 ? bytes.even : bytes.odd);
    return vf32_from_int((vi32)(channel < 2 ? pair & UINT16_MAX : pair >> 16)) *
           RASTER_BYTE_TO_UNIT;
}

/// A 2D image of bytes, clamped on both axes, made ready for a run of linear lookups in two steps:
/// one loop finds the footprints, and another filters them.
typedef struct raster_clamped_image {
    const uint8_t *rows[2]; ///< The first row, and the second if there is one.
    float scale[2];         ///< The size, in 256ths of a texel.
    int32_t pitch, last_pair;
    int size_shift; ///< A texel has `1 << size_shift` bytes.
} raster_clamped_image;

/// The 2x2 texels of each lane.
typedef struct raster_footprints {
    raster_offsets offsets;
    vu16 weights[2];
} raster_footprints;

/// Readies an image.
ASSAY_INLINE raster_clamped_image raster_clamp_image(const raster_image *image, int size_shift) {
    return (raster_clamped_image){
        {image->texels, image->texels + (image->height > 1 ? image->row_pitch : 0)},
        {(float)(image->width * RASTER_SUBTEXELS), (float)(image->height * RASTER_SUBTEXELS)},
        (int32_t)image->row_pitch,
        ASSAY_MAX(image->height - 2, 0),
        size_shift};
}

/// The position of raster_linear_taps on a clamped axis, with both of its limits applied as one.
ASSAY_INLINE vi32 raster_clamped_position(vf32 coordinate, float scale) {
    const float half = 0.5f * RASTER_SUBTEXELS;
    return vi32_truncate_in_range(vf32_clamp(coordinate * scale + 0.5f, half, scale - half)) -
           RASTER_SUBTEXELS / 2;
}

/// The footprints at clamped positions. The last row is reached as the second of a pair, with all
/// the weight, so that one offset serves both rows.
ASSAY_INLINE raster_footprints raster_footprints_at(const raster_clamped_image *image, vi32 x,
                                                    vi32 y) {
    const vi32 row = vi32_min(y >> RASTER_SUBTEXEL_BITS, vi32_splat(image->last_pair));
    return (raster_footprints){
        {row * image->pitch + (x >> RASTER_SUBTEXEL_BITS << image->size_shift)},
        {raster_byte_weights(x & (RASTER_SUBTEXELS - 1)),
         raster_byte_weights(y - row * RASTER_SUBTEXELS)}};
}

/// The footprints at coordinates.
ASSAY_INLINE raster_footprints raster_find_footprints(const raster_clamped_image *image, vf32 u,
                                                      vf32 v) {
    return raster_footprints_at(image, raster_clamped_position(u, image->scale[0]),
                                raster_clamped_position(v, image->scale[1]));
}

/// For an image of words. Gives the bits of raster_filter_rgba8.
ASSAY_INLINE raster_split_bytes raster_filter_footprints(const raster_clamped_image *image,
                                                         const raster_footprints *at) {
    const int32_t *offsets = at->offsets.at;
    const raster_word_pair upper = raster_load_pairs(image->rows[0], offsets);
    // Reads the offsets again: the compiler would keep more of them than it has registers.
    __asm__("" : "+r"(offsets));
    const raster_word_pair lower = raster_load_pairs(image->rows[1], offsets);
    return raster_mix_bytes(
        raster_mix_bytes(raster_split(upper.first), raster_split(upper.second), at->weights[0]),
        raster_mix_bytes(raster_split(lower.first), raster_split(lower.second), at->weights[0]),
        at->weights[1]);
}
