// Texels in lanes, from an image to the results of a lookup. For the sampling and fetching kernels.
#pragma once

#include "raster/filter8.h"
#include "texture/channel.h"
#include "texture/lookup.h"

/// A texel in each lane. On the path of bytes it is all in word 0; otherwise a word is a channel.
typedef struct texels {
    vu32 words[4];
} texels;

/// What is the same for every lane of a lookup.
typedef struct job {
    const raster_sampler *sampler;
    const raster_lookup *lookup;
    bool is_bytes;
    bool compares;
    unsigned channel_set; ///< The stored channels that some result needs.
    unsigned word_set;    ///< The words of `texels` that hold them.
} job;

/// Runs a lookup if it is of a kind that common.kernel.c has a loop for.
bool ASSAY_KERNEL(raster_sample_common)(const raster_sampler *sampler, const raster_lookup *lookup);

/// Runs a statement with `c` set to each channel in `set`.
#define FOR_EACH_CHANNEL(set)                                                                      \
    for (unsigned left = (set), c = 0; left && (c = (unsigned)__builtin_ctz(left), true);          \
         left &= left - 1)

ASSAY_INLINE vf32 widen_half(vu32 half) {
    const vu32 magnitude = half & INT16_MAX;
    const vu32 moved = magnitude << (FLOAT_MANTISSA_BITS - HALF_MANTISSA_BITS);
    const vu32 exponent = magnitude >> HALF_MANTISSA_BITS;
    const vf32 tiny =
        vf32_from_int((vi32)magnitude) * power_of_two(1 - SMALL_FLOAT_BIAS - HALF_MANTISSA_BITS);
    vu32 bits = moved + ((FLOAT_BIAS - SMALL_FLOAT_BIAS) << FLOAT_MANTISSA_BITS);
    bits = vu32_select(exponent == SMALL_FLOAT_TOP_EXPONENT, moved | FLOAT_INFINITY, bits);
    return (vf32)(vu32_select(exponent == 0, (vu32)tiny, bits) | (half ^ magnitude) << HALF_BITS);
}

/// As the codec's `widen`. The channel is in the low `bits` of `word`.
ASSAY_INLINE vu32 widen(raster_format_kind kind, uint32_t bits, vu32 word) {
    const vu32 raw = word & channel_max(bits);
    const vi32 extended = (vi32)(word << (32 - bits)) >> (32 - bits);
    switch (kind) {
    case RASTER_KIND_UNORM:
        return (vu32)(bits == 8 ? raster_byte_to_unit(raw, 0)
                                : vf32_from_int((vi32)raw) / (float)channel_max(bits));
    case RASTER_KIND_SRGB:
        return raster_gather(raster_srgb_curve, (vi32)raw * (int32_t)(2 * sizeof(float)));
    case RASTER_KIND_SNORM:
        return (vu32)vf32_clamp(vf32_from_int(extended) / (float)channel_max(bits - 1), -1, 1);
    case RASTER_KIND_FLOAT:
        return (vu32)widen_half(bits == HALF_BITS ? raw : raw << (HALF_BITS - 1 - bits));
    case RASTER_KIND_SINT: return (vu32)extended;
    default: return raw;
    }
}

/// Reads the texels at these byte offsets.
ASSAY_INLINE void read_texels(const job *work, const raster_image *image, vi32 offsets,
                              texels *out) {
    const raster_format_info *format = work->sampler->format;
    if (work->is_bytes) {
        out->words[0] = raster_gather(image->texels, offsets);
        return;
    }
    // One load brings a whole texel, and a channel never straddles two of its words.
    if (format->size == sizeof(raster_word_block)) {
        raster_gather_blocks(image->texels, offsets, out->words);
        return;
    }
    vu32 stored[4] = {0};
    if (format->size <= 4) {
        stored[0] = raster_gather(image->texels, offsets);
    } else if (format->size <= 8) {
        const raster_word_pair pair = raster_gather_pairs(image->texels, offsets);
        stored[0] = pair.first;
        stored[1] = pair.second;
    } else {
        raster_gather_blocks(image->texels, offsets, stored);
    }
    FOR_EACH_CHANNEL(work->word_set) {
        const raster_channel place = format->channels[c];
        const vu32 word = stored[place.shift / 32] >> place.shift % 32;
        out->words[c] =
            place.bits == 32 ? word : widen(channel_kind(format, (int)c), place.bits, word);
    }
}

static inline job job_for(const raster_sampler *sampler, const raster_lookup *lookup) {
    job work = {
        .sampler = sampler, .lookup = lookup, .is_bytes = sampler->path == RASTER_PATH_BYTES};
    for (int c = 0; c < 4; c++) {
        if (lookup->results[c] && sampler->view.swizzle[c] < RASTER_SWIZZLE_ZERO)
            work.channel_set |= 1U << (sampler->view.swizzle[c] - RASTER_SWIZZLE_RED);
    }
    work.word_set = work.is_bytes ? 1 : work.channel_set;
    work.compares = sampler->state.compare && lookup->reference && work.word_set;
    return work;
}

ASSAY_INLINE vi32 lanes_before(size_t end, size_t first) {
    return vi32_iota() < (int32_t)(end - first);
}

ASSAY_INLINE void merge(const job *work, vi32 mask, const texels *from, texels *into) {
    FOR_EACH_CHANNEL(work->word_set) {
        into->words[c] = vu32_select(mask, from->words[c], into->words[c]);
    }
}

/// Makes every needed channel a word of its own, as a shader sees it.
ASSAY_INLINE void unpack(const job *work, texels *value) {
    if (!work->is_bytes)
        return;
    const vu32 packed = value->words[0];
    FOR_EACH_CHANNEL(work->channel_set) {
        value->words[c] =
            (vu32)raster_byte_to_unit(packed, work->sampler->format->channels[c].shift);
    }
}

/// Swizzles and stores a vector's results; those outside `kept` are zero.
ASSAY_INLINE void store_results(const job *work, size_t first, const texels *value, vi32 kept) {
    for (int c = 0; c < 4; c++) {
        const raster_swizzle swizzle = work->sampler->view.swizzle[c];
        if (!work->lookup->results[c])
            continue;
        vu32 result = {0};
        if (swizzle == RASTER_SWIZZLE_ONE)
            result = vu32_splat(format_one(work->sampler->format).u);
        else if (swizzle != RASTER_SWIZZLE_ZERO)
            result = value->words[swizzle - RASTER_SWIZZLE_RED];
        vu32_store(work->lookup->results[c] + first, result & (vu32)kept);
    }
}
