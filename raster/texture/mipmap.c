// Makes a mipmap level from the one before it.
//
// A texel is the linear filter of the larger level at its centre. Where a size is even, that is the
// mean of two texels; where it is odd, the weights drift so that the image does not shift.
#include "base/float_state.h"
#include "raster/image.h"
#include "texture/channel.h"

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

static void downsample_texel(const raster_image *to, const raster_image *from, int32_t x, int32_t y,
                             int32_t z) {
    const taps columns = place_taps(x, to->width, from->width);
    const taps rows = place_taps(y, to->height, from->height);
    const taps layers = place_taps(z, to->layers, from->layers);
    raster_scalar sum[4] = {0};
    for (int corner = 0; corner < 8; corner++) {
        const int i = corner & 1;
        const int j = corner >> 1 & 1;
        const int k = corner >> 2;
        const float weight = columns.weight[i] * rows.weight[j] * layers.weight[k];
        if (weight == 0)
            continue;
        raster_scalar value[4];
        raster_format_decode_texel(
            from->format,
            raster_image_texel(from, columns.index[i], rows.index[j], layers.index[k]), value);
        for (int c = 0; c < 4; c++)
            sum[c].f += value[c].f * weight;
    }
    raster_format_encode_texel(to->format, sum, raster_image_texel(to, x, y, z));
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

static void downsample_row(const raster_image *to, const raster_image *from, int32_t y, int32_t z) {
    const raster_format_info *info = raster_format_describe(from->format);
    if (!raster_format_is_bytes(info) || from->width != 2 * to->width ||
        from->height != 2 * to->height || from->layers != to->layers) {
        for (int32_t x = 0; x < to->width; x++)
            downsample_texel(to, from, x, y, z);
        return;
    }
    uint8_t *row = raster_image_texel(to, 0, y, z);
    const uint8_t *lower = raster_image_texel(from, 0, 2 * y, z);
    if (info->size == 4)
        halve_row(row, lower, lower + from->row_pitch, (size_t)to->width, 4);
    else
        halve_row(row, lower, lower + from->row_pitch, (size_t)to->width, info->size);
}

void raster_image_downsample(const raster_image *to, const raster_image *from) {
    const assay_float_state saved = assay_float_state_enter();
    for (int32_t z = 0; z < to->layers; z++) {
        for (int32_t y = 0; y < to->height; y++)
            downsample_row(to, from, y, z);
    }
    assay_float_state_leave(saved);
}
