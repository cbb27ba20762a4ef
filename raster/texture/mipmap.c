// Makes a mipmap level from the one before it.
//
// A texel is the linear filter of the larger level at its centre. Where a size is even, that is the
// mean of two texels; where it is odd, the weights drift so that the image does not shift.
#include "base/float_state.h"
#include "texture/channel.h"
#include "texture/codec.h"

/// Texels made at a time. They come from at most three times as many.
enum {
    CHUNK = 64
};

/// The two texels of the larger level on one axis, and the weight of each.
typedef struct taps {
    int32_t index[2];
    float weight[2];
} taps;

static taps place_taps(int32_t to, int32_t to_size, int32_t from_size) {
    // The centre's distance from that of texel 0, as a fraction.
    const int32_t numerator = (2 * to + 1) * from_size - to_size;
    const int32_t denominator = 2 * to_size;
    const int32_t first = numerator / denominator;
    const float weight = (float)(numerator % denominator) / (float)denominator;
    return (taps){{first, first + 1}, {1 - weight, weight}};
}

/// Adds a row of the larger level, from its texel `columns[0].index[0]` on, to `count` sums.
static void add_row(raster_scalar *restrict sums, const raster_scalar *row, const taps *columns,
                    int32_t count, float row_weight, float layer_weight, bool is_even) {
    if (is_even) {
        const float weight = 0.5f * row_weight * layer_weight;
        for (int32_t x = 0; x < count; x++)
            sums[x].f = sums[x].f + row[2 * x].f * weight + row[2 * x + 1].f * weight;
        return;
    }
    for (int32_t x = 0; x < count; x++) {
        for (int i = 0; i < 2; i++) {
            if (columns[x].weight[i] != 0)
                sums[x].f += row[columns[x].index[i] - columns[0].index[0]].f *
                             (columns[x].weight[i] * row_weight * layer_weight);
        }
    }
}

static void downsample_chunk(const raster_codec *codec, const raster_image *to,
                             const raster_image *from, int32_t x, int32_t y, int32_t z) {
    const int32_t count = clamp_int(to->width - x, 0, CHUNK);
    const bool is_even = from->width == 2 * to->width;
    const taps rows = place_taps(y, to->height, from->height);
    const taps layers = place_taps(z, to->layers, from->layers);
    taps columns[CHUNK];
    for (int32_t i = 0; i < (is_even ? 1 : count); i++)
        columns[i] = place_taps(x + i, to->width, from->width);
    const int32_t left = place_taps(x, to->width, from->width).index[0];
    const int32_t right =
        clamp_int(place_taps(x + count - 1, to->width, from->width).index[1], 0, from->width - 1);

    raster_scalar sums[4][CHUNK] = {0}, row[4][3 * CHUNK];
    for (int corner = 0; corner < 4; corner++) {
        const int j = corner % 2, k = corner / 2;
        if (rows.weight[j] == 0 || layers.weight[k] == 0)
            continue;
        codec->decode(from->format, raster_image_texel(from, left, rows.index[j], layers.index[k]),
                      (size_t)right + 1 - (size_t)left,
                      (raster_scalar *const[]){row[0], row[1], row[2], row[3]});
        for (int c = 0; c < 4; c++)
            add_row(sums[c], row[c], columns, count, rows.weight[j], layers.weight[k], is_even);
    }
    codec->encode(to->format, (const raster_scalar *const[]){sums[0], sums[1], sums[2], sums[3]},
                  (size_t)count, raster_image_texel(to, x, y, z));
}

/// The usual case, in integers: each byte is the rounded mean of a square of four.
static inline void halve_row(uint8_t *restrict to, const uint8_t *lower, const uint8_t *upper,
                             size_t width, size_t size) {
    for (size_t x = 0; x < width; x++) {
        for (size_t c = 0; c < size; c++) {
            const size_t left = 2 * x * size + c;
            const int sum = lower[left] + lower[left + size] + upper[left] + upper[left + size];
            to[x * size + c] = (uint8_t)((sum + 2) / 4);
        }
    }
}

static void downsample_row(const raster_codec *codec, const raster_image *to,
                           const raster_image *from, int32_t y, int32_t z) {
    const raster_format_info *info = raster_format_describe(from->format);
    if (!raster_format_is_bytes(info) || from->width != 2 * to->width ||
        from->height != 2 * to->height || from->layers != to->layers) {
        for (int32_t x = 0; x < to->width; x += CHUNK)
            downsample_chunk(codec, to, from, x, y, z);
        return;
    }
    uint8_t *row = raster_image_texel(to, 0, y, z);
    const uint8_t *lower = raster_image_texel(from, 0, 2 * y, z);
    if (info->size == 4)
        halve_row(row, lower, lower + from->row_pitch, (size_t)to->width, 4);
    else
        halve_row(row, lower, lower + from->row_pitch, (size_t)to->width, info->size);
}

void raster_downsample_with(const raster_codec *codec, const raster_image *to,
                            const raster_image *from, int32_t first, int32_t end) {
    const assay_float_state saved = assay_float_state_enter();
    for (int32_t z = 0; z < to->layers; z++) {
        for (int32_t y = first; y < end; y++)
            downsample_row(codec, to, from, y, z);
    }
    assay_float_state_leave(saved);
}
