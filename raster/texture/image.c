// Allocates images, takes views of them, and copies between them.
#include "raster/image.h"

#include "base/float_state.h"
#include "base/memory.h"
#include "texture/channel.h"
#include "texture/codec.h"

/// Texels resolved at a time, through lanes on the stack.
enum {
    CHUNK = 64
};

bool raster_image_create(raster_image *image, raster_format format, int32_t width, int32_t height,
                         int32_t layers, int32_t samples) {
    const raster_format_info *info = raster_format_describe(format);
    *image = (raster_image){0};
    if ((uint32_t)width > RASTER_MAX_IMAGE_SIZE || (uint32_t)height > RASTER_MAX_IMAGE_SIZE ||
        (uint32_t)layers > RASTER_MAX_IMAGE_LAYERS)
        return false;

    raster_image made = {
        .format = format, .width = width, .height = height, .layers = layers, .samples = samples};
    made.row_pitch = (size_t)width * info->size;
    made.layer_pitch = made.row_pitch * (size_t)height;
    made.sample_pitch = made.layer_pitch * (size_t)layers;
    const size_t size = raster_image_size(&made);
    if (size > INT32_MAX - RASTER_IMAGE_PADDING)
        return false;
    if (size != 0) {
        // Each row of a tile or of a footprint would otherwise lie in a page of its own.
        const size_t padded = assay_align_up(size + RASTER_IMAGE_PADDING, ASSAY_CACHE_LINE);
        made.texels = assay_heap_aligned(ASSAY_CACHE_LINE, padded);
        if (!made.texels)
            return false;
        assay_expect_to_fill(made.texels, padded);
        memset(made.texels, 0, padded);
        for (size_t last = info->size - 1U; info->filler && last < size; last += info->size)
            made.texels[last] = info->filler;
    }
    *image = made;
    return true;
}

void raster_image_destroy(raster_image *image) {
    assay_free(image->texels);
    *image = (raster_image){0};
}

size_t raster_image_size(const raster_image *image) {
    return image->sample_pitch * (size_t)image->samples;
}

uint8_t *raster_image_texel(const raster_image *image, int32_t x, int32_t y, int32_t layer) {
    return image->texels + (size_t)layer * image->layer_pitch + (size_t)y * image->row_pitch +
           (size_t)x * raster_format_describe(image->format)->size;
}

raster_image raster_image_crop(const raster_image *image, raster_box box) {
    raster_image view = *image;
    view.texels = image->texels ? raster_image_texel(image, box.x, box.y, box.z) : NULL;
    view.width = box.width;
    view.height = box.height;
    view.layers = box.layers;
    return view;
}

raster_image raster_image_layer(const raster_image *image, int32_t layer) {
    return raster_image_crop(image, (raster_box){0, 0, layer, image->width, image->height, 1});
}

/// The rounded mean of four bytes, in integers so that a tie always rounds up.
static void average_bytes(const uint8_t *first, size_t pitch, size_t count, uint8_t *means) {
    for (size_t i = 0; i < count; i++) {
        const int sum = first[i] + first[pitch + i] + first[2 * pitch + i] + first[3 * pitch + i];
        means[i] = (uint8_t)((sum + 2) / 4);
    }
}

static void average_floats(const raster_codec *codec, raster_format format, const uint8_t *first,
                           size_t pitch, size_t count, uint8_t *means) {
    raster_scalar samples[RASTER_MULTISAMPLE_COUNT][4][CHUNK];
    raster_scalar mean[4][CHUNK];
    for (size_t s = 0; s < RASTER_MULTISAMPLE_COUNT; s++)
        codec->decode(
            format, first + s * pitch, count,
            (raster_scalar *const[]){samples[s][0], samples[s][1], samples[s][2], samples[s][3]});
    for (int c = 0; c < 4; c++) {
        for (size_t i = 0; i < count; i++) {
            mean[c][i].f = ((samples[0][c][i].f + samples[1][c][i].f) +
                            (samples[2][c][i].f + samples[3][c][i].f)) *
                           0.25f;
        }
    }
    const raster_scalar *const channels[4] = {mean[0], mean[1], mean[2], mean[3]};
    codec->encode(format, channels, count, means);
}

static void resolve_row(const raster_codec *codec, const raster_image *to, uint8_t *to_row,
                        const raster_image *from, const uint8_t *from_row) {
    const raster_format_info *info = raster_format_describe(from->format);
    const size_t to_size = raster_format_describe(to->format)->size;
    for (size_t x = 0; x < (size_t)from->width; x += CHUNK) {
        const size_t count = (size_t)from->width - x < CHUNK ? (size_t)from->width - x : CHUNK;
        const uint8_t *first = from_row + x * info->size;
        uint8_t means[CHUNK * RASTER_MAX_TEXEL_SIZE];
        if (raster_format_is_bytes(info))
            average_bytes(first, from->sample_pitch, count * info->size, means);
        else
            average_floats(codec, from->format, first, from->sample_pitch, count, means);
        raster_convert_with(codec, to->format, to_row + x * to_size, from->format, means, count);
    }
}

void raster_copy_with(const raster_codec *codec, const raster_image *to, const raster_image *from) {
    const raster_format_info *info = raster_format_describe(from->format);
    const bool averages =
        from->samples > 1 && !raster_format_is_integer(info) && !info->depth && !info->stencil;
    const assay_float_state saved = assay_float_state_enter();
    for (int32_t z = 0; z < to->layers && to->width > 0; z++) {
        for (int32_t y = 0; y < to->height; y++) {
            uint8_t *to_row = raster_image_texel(to, 0, y, z);
            const uint8_t *from_row = raster_image_texel(from, 0, y, z);
            if (averages)
                resolve_row(codec, to, to_row, from, from_row);
            else
                raster_convert_with(codec, to->format, to_row, from->format, from_row,
                                    (size_t)to->width);
        }
    }
    assay_float_state_leave(saved);
}

void raster_image_copy(const raster_image *to, const raster_image *from) {
    raster_copy_with(&raster_plain_codec, to, from);
}
