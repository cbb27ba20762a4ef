/// Moves a tile's layers between their images and the cache, and clears them.
#include "pipeline/group.h"
#include "tile/tile.h"

#include <limits.h>

/// Two rows of a tile, as words: the unit in which quads are made and taken apart.
typedef uint32_t row_pair[2][RASTER_TILE_SIZE];

static uint8_t *texel_at(const raster_layer *layer, uint32_t sample, int32_t x, int32_t y) {
    return layer->image.texels + sample * layer->image.sample_pitch +
           (size_t)y * layer->image.row_pitch + (size_t)x * layer->texel_size;
}

static uint32_t swap_red_and_blue(uint32_t word) {
    return (word & 0xff00ff00u) | (word >> 16 & 0xffu) | (word & 0xffu) << 16;
}

/// `size` and `stride` are constants in the calls that matter.
ASSAY_INLINE void read_words(const raster_layer *shared, size_t size, size_t stride,
                             const uint8_t *restrict texels, int32_t count,
                             uint32_t *restrict words) {
    const raster_layer layer = *shared;
    for (int32_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, texels + i * stride + layer.offset, size);
        words[i] = (bits >> layer.shift & layer.mask) | layer.fill;
    }
    for (int32_t i = 0; layer.swaps_red_and_blue && i < count; i++)
        words[i] = swap_red_and_blue(words[i]);
}

/// Leaves the bits of other layers as they are. Spoils `words`.
ASSAY_INLINE void write_words(const raster_layer *shared, size_t size, size_t stride,
                              uint8_t *restrict texels, int32_t count, uint32_t *restrict words) {
    const raster_layer layer = *shared;
    for (int32_t i = 0; layer.swaps_red_and_blue && i < count; i++)
        words[i] = swap_red_and_blue(words[i]);
    for (int32_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, texels + i * stride + layer.offset, size);
        bits = (bits & ~(layer.mask << layer.shift)) | (words[i] & layer.mask) << layer.shift;
        memcpy(texels + i * stride + layer.offset, &bits, size);
    }
}

static void read_row(const raster_layer *layer, const uint8_t *texels, int32_t count,
                     uint32_t *words) {
    if (layer->texel_size == 4)
        read_words(layer, 4, 4, texels, count, words);
    else if (layer->texel_size == 2)
        read_words(layer, 2, 2, texels, count, words);
    else if (layer->texel_size == 1)
        read_words(layer, 1, 1, texels, count, words);
    else
        read_words(layer, layer->size, layer->texel_size, texels, count, words);
}

static void write_row(const raster_layer *layer, uint8_t *texels, int32_t count, uint32_t *words) {
    if (layer->texel_size == 4)
        write_words(layer, 4, 4, texels, count, words);
    else if (layer->texel_size == 2)
        write_words(layer, 2, 2, texels, count, words);
    else if (layer->texel_size == 1)
        write_words(layer, 1, 1, texels, count, words);
    else
        write_words(layer, layer->size, layer->texel_size, texels, count, words);
}

/// Where a layer's bits lie in texels of one word.
typedef struct field {
    uint32_t shift, mask;
    uint32_t kept; ///< The bits of another layer.
} field;

static const field whole_word = {0, UINT32_MAX};

ASSAY_INLINE raster_int4 read_field(const uint8_t *texels, field place) {
    return (raster_int4)((raster_uint4)raster_int4_load(texels) >> place.shift & place.mask);
}

ASSAY_INLINE void write_field(uint8_t *texels, field place, raster_int4 words) {
    const raster_uint4 others = (raster_uint4)raster_int4_load(texels) & place.kept;
    raster_int4_store(texels, (raster_int4)(others | (raster_uint4)words << place.shift));
}

ASSAY_INLINE void rows_to_quads(const uint8_t *upper, const uint8_t *lower, field place,
                                uint32_t *quads) {
#pragma GCC unroll 4
    for (size_t x = 0; x < RASTER_TILE_SIZE; x += 4) {
        const raster_int4 a = read_field(upper + 4 * x, place),
                          b = read_field(lower + 4 * x, place);
        raster_int4_store(quads + 2 * x, raster_int4_low_halves(a, b));
        raster_int4_store(quads + 2 * x + 4, raster_int4_high_halves(a, b));
    }
}

/// One row after the other, so that stores to a cache line follow each other.
ASSAY_INLINE void quads_to_rows(const uint32_t *quads, field place, uint8_t *upper,
                                uint8_t *lower) {
#pragma GCC unroll 4
    for (size_t x = 0; x < RASTER_TILE_SIZE; x += 4)
        write_field(upper + 4 * x, place,
                    raster_int4_low_halves(raster_int4_load(quads + 2 * x),
                                           raster_int4_load(quads + 2 * x + 4)));
#pragma GCC unroll 4
    for (size_t x = 0; x < RASTER_TILE_SIZE; x += 4)
        write_field(lower + 4 * x, place,
                    raster_int4_high_halves(raster_int4_load(quads + 2 * x),
                                            raster_int4_load(quads + 2 * x + 4)));
}

/// Whether the rows from `y` are a whole pair, of texels that are words.
static bool moves_directly(const raster_tile *tile, const raster_layer *layer, int32_t y) {
    return layer->texel_size == sizeof(uint32_t) && !layer->swaps_red_and_blue &&
           tile->area.x1 - tile->area.x0 == RASTER_TILE_SIZE && y + 1 < tile->area.y1;
}

/// Asks for all rows at once: they are too short for the processor to foresee.
ASSAY_INLINE void prefetch_area(const raster_layer *layer, uint32_t sample, raster_area area) {
    enum {
        CACHE_LINE = 64,
        TO_SECOND_LEVEL = 2
    };
    const int32_t size = (area.x1 - area.x0) * layer->texel_size;
    for (int32_t y = area.y0; y < area.y1; y++)
        for (int32_t byte = 0; byte < size; byte += CACHE_LINE)
            __builtin_prefetch(texel_at(layer, sample, area.x0, y) + byte, 0, TO_SECOND_LEVEL);
}

static void load_plane(const raster_tile *tile, const raster_layer *layer, uint32_t sample,
                       uint32_t *quads) {
    const raster_area area = tile->area;
    const size_t pitch = layer->image.row_pitch;
    const field place = {layer->shift, layer->mask | layer->fill};
    prefetch_area(layer, sample, area);
    row_pair rows = {0};
    for (int32_t y = area.y0; y < area.y1; y += 2, quads += RASTER_QUAD_ROW_WORDS) {
        const uint8_t *texels = texel_at(layer, sample, area.x0, y);
        if (moves_directly(tile, layer, y)) {
            rows_to_quads(texels, texels + pitch, place, quads);
            continue;
        }
        for (int32_t row = 0; row < 2 && y + row < area.y1; row++)
            read_row(layer, texels + row * pitch, area.x1 - area.x0, rows[row]);
        rows_to_quads((const uint8_t *)rows[0], (const uint8_t *)rows[1], whole_word, quads);
    }
}

static void store_plane(const raster_tile *tile, const raster_layer *layer, uint32_t sample,
                        const uint32_t *quads) {
    const raster_area area = tile->area;
    const size_t pitch = layer->image.row_pitch;
    const field place = {layer->shift, layer->mask | layer->fill, ~(layer->mask << layer->shift)};
    prefetch_area(layer, sample, area);
    for (int32_t y = area.y0; y < area.y1; y += 2, quads += RASTER_QUAD_ROW_WORDS) {
        uint8_t *texels = texel_at(layer, sample, area.x0, y);
        if (moves_directly(tile, layer, y)) {
            if (place.mask == UINT32_MAX)
                quads_to_rows(quads, whole_word, texels, texels + pitch);
            else if (!layer->is_shared)
                quads_to_rows(quads, (field){place.shift, place.mask}, texels, texels + pitch);
            else
                quads_to_rows(quads, place, texels, texels + pitch);
            continue;
        }
        row_pair rows;
        quads_to_rows(quads, whole_word, (uint8_t *)rows[0], (uint8_t *)rows[1]);
        for (int32_t row = 0; row < 2 && y + row < area.y1; row++)
            write_row(layer, texels + row * pitch, area.x1 - area.x0, rows[row]);
    }
}

void raster_tile_load(raster_tile *tile, uint32_t layers) {
    const raster_layout *layout = tile->layout;
    for (uint32_t left = layers & layout->cached & ~tile->loaded; left != 0; left &= left - 1) {
        const uint32_t layer = (uint32_t)__builtin_ctz(left);
        for (uint32_t sample = 0; sample < layout->samples; sample++)
            load_plane(tile, &layout->layers[layer], sample,
                       raster_tile_plane(tile, layer, sample));
    }
    tile->loaded |= layers;
}

/// Stores depth and stencil in one pass that reads nothing, if both have changed and are one word.
static void store_together(raster_tile *tile) {
    const uint32_t both = 1u << RASTER_LAYER_DEPTH | 1u << RASTER_LAYER_STENCIL;
    const raster_layer *depth = &tile->layout->layers[RASTER_LAYER_DEPTH];
    const raster_layer *stencil = &tile->layout->layers[RASTER_LAYER_STENCIL];
    if ((tile->dirty & both) != both || depth->image.texels != stencil->image.texels ||
        depth->texel_size != sizeof(uint32_t))
        return;
    raster_layer whole = *depth;
    whole.shift = 0;
    whole.mask = UINT32_MAX;
    for (uint32_t sample = 0; sample < tile->layout->samples; sample++) {
        uint32_t *restrict words = raster_tile_plane(tile, RASTER_LAYER_DEPTH, sample);
        const uint32_t *restrict low = raster_tile_plane(tile, RASTER_LAYER_STENCIL, sample);
        for (size_t i = 0; i < RASTER_TILE_PIXELS; i++)
            words[i] = words[i] << CHAR_BIT | (low[i] & UINT8_MAX);
        store_plane(tile, &whole, sample, words);
    }
    tile->dirty &= ~both;
}

void raster_tile_store(raster_tile *tile) {
    const raster_layout *layout = tile->layout;
    store_together(tile);
    for (uint32_t left = tile->dirty & layout->cached; left != 0; left &= left - 1) {
        const uint32_t layer = (uint32_t)__builtin_ctz(left);
        for (uint32_t sample = 0; sample < layout->samples; sample++)
            store_plane(tile, &layout->layers[layer], sample,
                        raster_tile_plane(tile, layer, sample));
    }
}

static void clear_in_place(const raster_layer *layer, uint32_t sample, raster_area area,
                           const raster_layer_clear *clear) {
    uint8_t value[RASTER_TILE_SIZE * RASTER_MAX_TEXEL_SIZE], kept[sizeof value];
    const size_t size = (size_t)(area.x1 - area.x0) * layer->texel_size;
    bool keeps_any = false;
    for (size_t i = 0; i < layer->texel_size; i++) {
        value[i] = clear->value.texel[i] & clear->mask.texel[i];
        kept[i] = (uint8_t)~clear->mask.texel[i];
        keeps_any |= kept[i] != 0;
    }
    for (size_t done = layer->texel_size; done < size; done *= 2) {
        memcpy(value + done, value, ASSAY_MIN(done, size - done));
        memcpy(kept + done, kept, ASSAY_MIN(done, size - done));
    }
    for (int32_t y = area.y0; y < area.y1; y++) {
        uint8_t *row = texel_at(layer, sample, area.x0, y);
        if (!keeps_any)
            memcpy(row, value, size);
        for (size_t i = 0; keeps_any && i < size; i++)
            row[i] = (row[i] & kept[i]) | value[i];
    }
}

static void clear_part(const raster_tile *tile, uint32_t *plane, raster_area area,
                       const raster_layer_clear *clear) {
    const uint32_t kept = ~clear->mask.word, value = clear->value.word & clear->mask.word;
    for (int32_t y = area.y0; y < area.y1; y++) {
        for (int32_t x = area.x0; x < area.x1; x++) {
            uint32_t *word = plane + raster_pixel_index(x - tile->area.x0, y - tile->area.y0);
            *word = (*word & kept) | value;
        }
    }
}

static void clear_whole(uint32_t *plane, uint32_t value) {
    const raster_int4 words = (raster_int4)((raster_uint4){0} + value);
#pragma GCC unroll 8
    for (size_t i = 0; i < RASTER_TILE_PIXELS; i += 4)
        raster_int4_store(plane + i, words);
}

void raster_tile_discard(raster_tile *tile, uint32_t layers) {
    for (uint32_t left = layers & tile->layout->cached & ~tile->loaded; left != 0;
         left &= left - 1) {
        const uint32_t number = (uint32_t)__builtin_ctz(left);
        const raster_layer *layer = &tile->layout->layers[number];
        if (layer->mask != UINT32_MAX)
            clear_whole(raster_tile_plane(tile, number, 0), layer->fill);
    }
    tile->loaded |= layers;
}

void raster_tile_clear(raster_tile *tile, raster_area area) {
    const bool covers = memcmp(&area, &tile->area, sizeof area) == 0;
    for (uint32_t left = tile->command->layers_written; left != 0; left &= left - 1) {
        const uint32_t number = (uint32_t)__builtin_ctz(left);
        const raster_layer *layer = &tile->layout->layers[number];
        const raster_layer_clear *clear = &tile->command->clear[number];
        const bool replaces = covers && clear->mask.word == UINT32_MAX;
        tile->loaded |= (uint32_t)replaces << number;
        raster_tile_load(tile, 1u << number);
        for (uint32_t sample = 0; sample < tile->layout->samples; sample++) {
            if (!layer->cached)
                clear_in_place(layer, sample, area, clear);
            else if (replaces)
                clear_whole(raster_tile_plane(tile, number, sample), clear->value.word);
            else
                clear_part(tile, raster_tile_plane(tile, number, sample), area, clear);
        }
    }
}
