// Texels in lanes, from images to the results of a lookup. For the sampling and fetching kernels.
//
// A lookup goes through its lanes a chunk at a time, and each stage is a short loop over the
// chunk's vectors. So one stage serves every format and shape, and decides once a chunk.
#pragma once

#include "raster/filter8.h"
#include "texture/codec_lanes.h"
#include "texture/lookup.h"

enum {
    CHUNK_LANES = 64,
    CHUNK_VECTORS = CHUNK_LANES / ASSAY_LANES,
    TAPS = 4, ///< Of a linear filter in one layer: (x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1).
};

/// A texel for each lane of a chunk. On the path of bytes it is all in plane 0 until it is
/// unpacked; otherwise a plane is a channel.
typedef struct texels {
    vf32 planes[4][CHUNK_VECTORS];
} texels;

/// The words of texels as they are stored. With n vectors, tap t of vector i is at `t * n + i`.
typedef struct stored_texels {
    vu32 words[RASTER_TEXEL_WORDS][TAPS * CHUNK_VECTORS];
} stored_texels;

/// What is the same for every lane of a lookup.
typedef struct job {
    const raster_sampler *sampler;
    const raster_lookup *lookup;
    bool is_bytes;
    bool compares;
    unsigned channel_set; ///< The stored channels that some result needs.
    unsigned plane_set;   ///< The planes of `texels` that hold them.
} job;

/// Runs a lookup if it is of a kind that common.kernel.c has a loop for.
bool ASSAY_KERNEL(raster_sample_common)(const raster_sampler *sampler, const raster_lookup *lookup);

/// Runs a statement with `c` set to each channel in `set`.
#define FOR_EACH_CHANNEL(set)                                                                      \
    for (unsigned left = (set), c = 0; left && (c = (unsigned)__builtin_ctz(left), true);          \
         left &= left - 1)

/// What a lookup needs of a sampler.
static inline job job_for(const raster_sampler *sampler, const raster_lookup *lookup) {
    job work = {
        .sampler = sampler, .lookup = lookup, .is_bytes = sampler->path == RASTER_PATH_BYTES};
    for (int c = 0; c < 4; c++) {
        if (lookup->results[c] && sampler->view.swizzle[c] < RASTER_SWIZZLE_ZERO)
            work.channel_set |= 1U << (sampler->view.swizzle[c] - RASTER_SWIZZLE_RED);
    }
    work.plane_set = work.is_bytes ? 1 : work.channel_set;
    work.compares = sampler->state.compare && lookup->reference && work.plane_set;
    return work;
}

/// The vectors in the chunk that starts at lane `first`.
ASSAY_INLINE size_t vectors_from(const raster_lookup *lookup, size_t first) {
    return (ASSAY_MIN(lookup->count - first, (size_t)CHUNK_LANES) + ASSAY_LANES - 1) / ASSAY_LANES;
}

/// The lanes of the vector at `first` that lie before `end`.
ASSAY_INLINE vi32 lanes_before(size_t end, size_t first) {
    return vi32_iota() < (int32_t)(end - first);
}

/// Half as many lanes, of 64 bits.
typedef uint64_t vu64 __attribute__((vector_size(sizeof(vu32))));

/// An address for each lane, the even lanes first. Lanes may read different images.
typedef union addresses {
    vu64 halves[2];
    const uint8_t *at[2][ASSAY_LANES / 2];
} addresses;

/// Each address plus an offset that is not negative.
ASSAY_INLINE addresses displace(const addresses *from, vi32 offsets) {
    return (addresses){
        {from->halves[0] + ((vu64)offsets & UINT32_MAX), from->halves[1] + ((vu64)offsets >> 32)}};
}

/// Where each lane's image starts, for numbers among `images`.
ASSAY_INLINE addresses starts_of(const raster_image *images, vi32 numbers) {
    const raster_word_pair words =
        raster_gather_pairs(&images->texels, numbers * (int32_t)sizeof *images);
    const vu64 low = (vu64)words.first, high = (vu64)words.second;
    return (addresses){{(low & UINT32_MAX) | high << 32, low >> 32 | high >> 32 << 32}};
}

/// The image of each lane.
typedef struct lane_images {
    addresses starts;
    vi32 size[3];
    vi32 row_pitch, layer_pitch;
} lane_images;

/// One image in every lane.
ASSAY_INLINE lane_images spread_image(const raster_image *image) {
    const vu64 start = (vu64){0} + (uintptr_t)image->texels;
    return (lane_images){
        {{start, start}},
        {vi32_splat(image->width), vi32_splat(image->height), vi32_splat(image->layers)},
        vi32_splat((int32_t)image->row_pitch),
        vi32_splat((int32_t)image->layer_pitch)};
}

/// The images with these numbers. Most vectors have only one.
ASSAY_INLINE lane_images images_at(const raster_image *images, vi32 numbers) {
    if (ASSAY_LIKELY(!vi32_mask_bits(numbers != numbers[0])))
        return spread_image(&images[numbers[0]]);
    const vi32 offsets = numbers * (int32_t)sizeof *images;
    vu32 size[4], pitches[4];
    raster_gather_blocks(&images->width, offsets, size);
    raster_gather_blocks(&images->row_pitch, offsets, pitches);
    return (lane_images){starts_of(images, numbers),
                         {(vi32)size[0], (vi32)size[1], (vi32)size[2]},
                         (vi32)pitches[0],
                         (vi32)pitches[2]};
}
_Static_assert(offsetof(raster_image, layers) == offsetof(raster_image, width) + 8 &&
                   offsetof(raster_image, layer_pitch) == offsetof(raster_image, row_pitch) + 8,
               "images_at reads these fields side by side");

/// As raster_load_blocks: `size` bytes, 4 to 16, for each lane that it takes to fill a block,
/// from lane `first` of each four.
ASSAY_INLINE vu32 load_at(const addresses *from, size_t first, size_t size) {
    raster_word_block blocks[ASSAY_LANES / 4];
    RASTER_UNROLL
    for (size_t block = 0; block < ASSAY_LANES / 4; block++) {
        const uint8_t *at[4] = {0};
        RASTER_UNROLL
        for (size_t i = 0, lane = 4 * block + first; i < sizeof *blocks / size; i++, lane++)
            at[i] = from->at[lane % 2][lane / 2];
        blocks[block] = raster_load_block(at, size);
    }
    return raster_join_blocks(blocks);
}

/// The first 1, 2 or 4 words at each address.
ASSAY_INLINE void load_words(const addresses *from, size_t count, vu32 words[4]) {
    if (count == 1) {
        words[0] = load_at(from, 0, 4);
    } else if (count == 2) {
        const raster_word_pair pair = raster_unzip(load_at(from, 0, 8), load_at(from, 2, 8));
        words[0] = pair.first;
        words[1] = pair.second;
    } else {
        const vu32 blocks[4] = {load_at(from, 0, 16), load_at(from, 1, 16), load_at(from, 2, 16),
                                load_at(from, 3, 16)};
        raster_transpose(blocks, words);
    }
}

/// Reads a texel of `word_count` words in each lane, as vector number `index` of `into`.
ASSAY_INLINE void read_vector(const addresses *from, size_t word_count, size_t index,
                              stored_texels *into) {
    vu32 words[4];
    load_words(from, word_count, words);
    RASTER_UNROLL
    for (size_t word = 0; word < word_count; word++)
        into->words[word][index] = words[word];
}

/// Calls `function(word_count, ...)` with the constant number of words to load for a texel.
#define WITH_WORD_COUNT(function, format, ...)                                                     \
    ((format)->size <= 4   ? function(1, __VA_ARGS__)                                              \
     : (format)->size <= 8 ? function(2, __VA_ARGS__)                                              \
                           : function(4, __VA_ARGS__))

/// Reads the texels at `count` vectors of addresses.
ASSAY_INLINE void read_texels(size_t word_count, const addresses *from, size_t count,
                              stored_texels *into) {
    for (size_t i = 0; i < count; i++)
        read_vector(&from[i], word_count, i, into);
}

/// Decodes a channel of `count` vectors of texels.
ASSAY_INLINE void decode(const job *work, size_t channel, const stored_texels *from, size_t count,
                         vf32 *values) {
    const raster_format_info *format = work->sampler->format;
    const vu32 *words = from->words[raster_word_of(format, channel)];
    ASSAY_KERNEL(raster_decode_lanes)(format, channel, words, count, values);
}

/// Swizzles and stores the results of `count` vectors. Those outside `kept`, if given, are zero.
ASSAY_INLINE void store_results(const job *work, size_t first, const texels *value, size_t count,
                                const vi32 *kept) {
    for (int c = 0; c < 4; c++) {
        const raster_swizzle swizzle = work->sampler->view.swizzle[c];
        raster_scalar *results = work->lookup->results[c];
        if (!results)
            continue;
        const vf32 constant = (vf32)vu32_splat(
            swizzle == RASTER_SWIZZLE_ONE ? format_one(work->sampler->format).u : 0);
        const size_t stride = swizzle < RASTER_SWIZZLE_ZERO;
        const vf32 *from = stride ? value->planes[swizzle - RASTER_SWIZZLE_RED] : &constant;
        for (size_t i = 0; i < count; i++, from += stride)
            vi32_store(results + first + i * ASSAY_LANES,
                       kept ? (vi32)*from & kept[i] : (vi32)*from);
    }
}
