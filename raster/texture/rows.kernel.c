// Decodes and encodes rows of texels in SIMD, for copies, blits and mipmaps. The formats that no
// one draws into, and the last few texels of a row, go to codec.c.
#include "texture/codec.h"
#include "texture/codec_lanes.h"

enum {
    CHUNK_LANES = 64,
    CHUNK_VECTORS = CHUNK_LANES / ASSAY_LANES,
};

typedef union texel_words {
    vu32 vectors[RASTER_TEXEL_WORDS * CHUNK_VECTORS];
    uint32_t planes[RASTER_TEXEL_WORDS][CHUNK_LANES];
} texel_words;

static bool has_kernel(const raster_format_info *format) {
    return !format->depth && !format->stencil && !format->luminance && !format->filler &&
           format->kind != RASTER_KIND_SHARED_EXPONENT && __builtin_popcount(format->size) == 1;
}

static unsigned stored_channels(const raster_format_info *format) {
    unsigned set = 0;
    for (int c = 0; c < 4; c++)
        set |= (unsigned)(format->channels[c].bits != 0) << c;
    return set;
}

/// Copies between texels and planes of words, as raster_move_words does, for any power of two.
ASSAY_INLINE void move(size_t size, uint8_t *texels, size_t count, bool packs, texel_words *words) {
    switch (size) {
    case 1: raster_move_words(1, texels, count, packs, words->planes[0], CHUNK_LANES); break;
    case 2: raster_move_words(2, texels, count, packs, words->planes[0], CHUNK_LANES); break;
    case 4: raster_move_words(4, texels, count, packs, words->planes[0], CHUNK_LANES); break;
    case 8: raster_move_words(8, texels, count, packs, words->planes[0], CHUNK_LANES); break;
    default: raster_move_words(16, texels, count, packs, words->planes[0], CHUNK_LANES); break;
    }
}

/// The texels of the chunk at `first` that fill whole vectors.
static size_t chunk_at(size_t first, size_t count) {
    return ASSAY_MIN(count - first, (size_t)CHUNK_LANES) / ASSAY_LANES * ASSAY_LANES;
}

static void decode(raster_format format, const void *texels, size_t count,
                   raster_scalar *const channels[4]) {
    const raster_format_info *info = raster_format_describe(format);
    unsigned set = has_kernel(info) ? stored_channels(info) : 0;
    raster_scalar *absent[4], *rest[4];
    for (int c = 0; c < 4; c++) {
        set &= ~((unsigned)!channels[c] << c);
        absent[c] = set >> c & 1 ? NULL : channels[c];
    }
    size_t first = 0;
    for (size_t length; set && (length = chunk_at(first, count)) > 0; first += length) {
        texel_words words;
        loose_lanes *values[4] = {0};
        FOR_EACH_CHANNEL(set) {
            values[c] = (loose_lanes *)(channels[c] + first);
        }
        move(info->size, (uint8_t *)texels + first * info->size, length, false, &words);
        ASSAY_KERNEL(raster_decode_lanes)
        (info, set, words.vectors, CHUNK_VECTORS, length / ASSAY_LANES, values);
    }
    for (int c = 0; c < 4; c++)
        rest[c] = channels[c] ? channels[c] + first : NULL;
    raster_format_decode(format, texels, first, absent);
    if (first < count)
        raster_format_decode(format, (const uint8_t *)texels + first * info->size, count - first,
                             rest);
}

static void encode(raster_format format, const raster_scalar *const channels[4], size_t count,
                   void *texels) {
    const raster_format_info *info = raster_format_describe(format);
    const unsigned set = stored_channels(info);
    size_t first = 0;
    for (size_t length; has_kernel(info) && (length = chunk_at(first, count)) > 0;
         first += length) {
        texel_words words = {0};
        const loose_lanes *values[4] = {0};
        FOR_EACH_CHANNEL(set) {
            values[c] = (const loose_lanes *)(channels[c] + first);
        }
        ASSAY_KERNEL(raster_encode_lanes)
        (info, set, values, length / ASSAY_LANES, words.vectors, CHUNK_VECTORS);
        move(info->size, (uint8_t *)texels + first * info->size, length, true, &words);
    }
    const raster_scalar *rest[4] = {0};
    FOR_EACH_CHANNEL(set) {
        rest[c] = channels[c] + first;
    }
    if (first < count)
        raster_format_encode(format, rest, count - first, (uint8_t *)texels + first * info->size);
}

const raster_codec ASSAY_KERNEL(raster_codec) = {decode, encode};
