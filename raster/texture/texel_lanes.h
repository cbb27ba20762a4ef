// Texels in lanes, from images to the results of a lookup. For the sampling and fetching kernels.
//
// A lookup goes through its lanes a chunk at a time, and each stage is a short loop over the
// chunk's vectors. So one stage serves every format and shape, and decides once a chunk.
#pragma once

#include "raster/filter8.h"
#include "texture/codec_lanes.h"
#include "texture/lod_lanes.h"

enum {
    CHUNK_VECTORS = ASSAY_LANES == 16 ? 8 : 16,
    CHUNK_LANES = CHUNK_VECTORS * ASSAY_LANES,
    TAPS = 4, ///< Of a linear filter in one layer: (x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1).
};

/// A texel for each lane of a chunk. On the path of bytes it is all in plane 0 until it is
/// unpacked; otherwise a plane is a channel.
typedef struct texels {
    loose_lanes *planes[4];
} texels;

/// Room for them.
typedef struct texel_room {
    vf32 planes[4][CHUNK_VECTORS];
} texel_room;

/// The texels that lie in some room.
ASSAY_INLINE texels texels_in(texel_room *room) {
    return (texels){{room->planes[0], room->planes[1], room->planes[2], room->planes[3]}};
}

/// The words of texels as they are stored. With n taps, tap t of vector i is at `i * n + t`.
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

/// Runs a lookup in a sampler that `is_rgba8`, and needs no level of detail.
void ASSAY_KERNEL(raster_sample_plain)(const raster_sampler *sampler, const raster_lookup *lookup);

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

/// A side of the base level, at each lane's level.
ASSAY_INLINE vi32 side_at(int32_t side, vi32 levels) {
    return vi32_max(vi32_splat(side) >> levels, vi32_splat(1));
}

/// Where a texel lies for each lane. Lanes may read different images.
typedef struct sites {
    const int32_t *offsets;                      ///< Bytes into each lane's image.
    const uint8_t *quad_starts[ASSAY_LANES / 4]; ///< Those images, if each quad has only one.
    bool is_by_lane;
    const raster_image *images; ///< If not, these...
    const int32_t *numbers;     ///< ...and each lane's number among them.
} sites;

/// The sites of a vector in which each quad reads one image; without `numbers`, the first.
ASSAY_INLINE sites sites_by_quad(const raster_image *images, const vi32 *numbers,
                                 const vi32 *offsets) {
    sites found = {(const int32_t *)offsets};
    RASTER_UNROLL
    for (size_t quad = 0; quad < ASSAY_LANES / 4; quad++)
        found.quad_starts[quad] = images[numbers ? ((const int32_t *)numbers)[4 * quad] : 0].texels;
    return found;
}

/// The sites of any vector.
ASSAY_INLINE sites sites_by_lane(const raster_image *images, const vi32 *numbers,
                                 const vi32 *offsets) {
    return (sites){(const int32_t *)offsets, .images = images, .numbers = (const int32_t *)numbers,
                   .is_by_lane = true};
}

/// As raster_load_blocks: `size` bytes, 4 to 16, for each lane that it takes to fill a block,
/// from lane `first` of each four.
ASSAY_INLINE vu32 load_at(sites from, size_t first, size_t size) {
    raster_word_block blocks[ASSAY_LANES / 4];
    RASTER_UNROLL
    for (size_t block = 0; block < ASSAY_LANES / 4; block++) {
        const uint8_t *at[4] = {0};
        RASTER_UNROLL
        for (size_t i = 0; i < sizeof *blocks / size; i++) {
            const size_t lane = 4 * block + first + i;
            at[i] = (from.is_by_lane ? from.images[from.numbers[lane]].texels
                                     : from.quad_starts[block]) +
                    from.offsets[lane];
        }
        blocks[block] = raster_load_block(at, size);
    }
    return raster_join_blocks(blocks);
}

/// The first 1, 2 or 4 words at each site.
ASSAY_INLINE void load_words(sites from, size_t count, vu32 words[4]) {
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
ASSAY_INLINE void read_vector(sites from, size_t word_count, size_t index,
                              stored_texels *restrict into) {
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

/// Reads one texel for each lane of `count` vectors. Without `numbers`, all are in the first image.
void ASSAY_KERNEL(raster_read_texels)(const raster_sampler *sampler, const vi32 *numbers,
                                      const vi32 *offsets, size_t count, stored_texels *into);

/// Decodes some channels of `count` vectors of texels.
ASSAY_INLINE void decode(const job *work, unsigned channel_set, const stored_texels *from,
                         size_t count, const texels *into) {
    ASSAY_KERNEL(raster_decode_lanes)
    (work->sampler->format, channel_set, from->words[0], ASSAY_COUNT(from->words[0]), count,
     into->planes);
}

/// Finds where the texels of the chunk at `first` go: each channel straight into a result that
/// wants it, or else into `room`. Nothing may be stored before the chunk's inputs are read.
ASSAY_INLINE void find_room(const job *work, size_t first, texel_room *room, texels *found) {
    *found = texels_in(room);
    for (int c = 0; c < 4; c++) {
        const raster_swizzle swizzle = work->sampler->view.swizzle[c];
        if (work->lookup->results[c] && swizzle < RASTER_SWIZZLE_ZERO)
            found->planes[swizzle - RASTER_SWIZZLE_RED] =
                (loose_lanes *)(work->lookup->results[c] + first);
    }
}

/// Fills the results that the texels of find_room did not go to.
ASSAY_INLINE void complete_results(const job *work, size_t first, const texels *value,
                                   size_t count) {
    for (int c = 0; c < 4; c++) {
        const raster_swizzle swizzle = work->sampler->view.swizzle[c];
        if (!work->lookup->results[c])
            continue;
        loose_lanes *results = (loose_lanes *)(work->lookup->results[c] + first);
        const loose_lanes constant = (vf32)vu32_splat(
            swizzle == RASTER_SWIZZLE_ONE ? format_one(work->sampler->format).u : 0);
        const size_t stride = swizzle < RASTER_SWIZZLE_ZERO;
        const loose_lanes *from = stride ? value->planes[swizzle - RASTER_SWIZZLE_RED] : &constant;
        for (size_t i = 0; from != results && i < count; i++)
            results[i] = from[i * stride];
    }
}
