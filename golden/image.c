// Images on disk, and the values of their texels.
#include "image.h"

#include "base/file.h"
#include "causes/record.h"
#include "formats/image.h"

#include <stdio.h>

static void name_color_chunks(uint32_t chunks, golden_image *image) {
    char names[sizeof image->color_chunks + 1];
    snprintf(names, sizeof names, "%s%s%s%s", chunks & ASSAY_PNG_GAMA ? " gAMA" : "",
             chunks & ASSAY_PNG_CHRM ? " cHRM" : "", chunks & ASSAY_PNG_SRGB ? " sRGB" : "",
             chunks & ASSAY_PNG_ICCP ? " iCCP" : "");
    if (chunks)
        memcpy(image->color_chunks, names + 1, strlen(names));
}

assay_status golden_image_load(const char *path, golden_image *image, assay_error *error) {
    *image = (golden_image){0};
    assay_bytes bytes;
    ASSAY_TRY(assay_file_read(path, ASSAY_IMAGE_MAX_FILE_SIZE, &bytes, error));
    assay_png png;
    assay_status status = assay_png_decode(bytes.items, bytes.count, true, &png, error);
    char *record = NULL;
    if (status == ASSAY_OK && !assay_png_read_record(bytes.items, bytes.count, &record)) {
        assay_png_free(&png);
        status = assay_fail_memory(error);
    }
    ASSAY_ARRAY_FREE(&bytes);
    *image = (golden_image){png.width,       png.height,           png.samples,
                            png.depth == 16, .texels = png.texels, .draw_record = record};
    name_color_chunks(png.color_chunks, image);
    return assay_fail_within(error, status, "%s", path);
}

void golden_image_destroy(golden_image *image) {
    assay_free((void *)image->samples);
    assay_free((void *)image->texels.values);
    assay_free((void *)image->draw_record);
    *image = (golden_image){0};
}

assay_status golden_image_encode(const golden_image *image, assay_bytes *png, assay_error *error) {
    const assay_image picture = {image->width, image->height, (uint8_t *)image->samples};
    ASSAY_TRY(assay_png_encode(&picture, image->texels, png, error));
    if (!image->draw_record || golden_draw_record_store(image->draw_record, png))
        return ASSAY_OK;
    ASSAY_ARRAY_FREE(png);
    return assay_fail_memory(error);
}

static assay_status save_as_it_is(const char *path, const golden_image *image, assay_error *error) {
    assay_bytes png;
    ASSAY_TRY(assay_fail_within(error, golden_image_encode(image, &png, error), "%s", path));
    const assay_status status = assay_file_write(path, png.items, png.count, error);
    ASSAY_ARRAY_FREE(&png);
    return status;
}

assay_status golden_image_save(const char *path, const golden_image *image, assay_error *error) {
    if (!image->is_16_bit)
        return save_as_it_is(path, image, error);
    assay_image narrow;
    ASSAY_TRY(assay_image_create(image->width, image->height, &narrow, error));
    const uint16_t *wide = image->samples;
    for (size_t at = 0; at < (size_t)image->width * image->height * 4; at++)
        narrow.pixels[at] = (uint8_t)((wide[at] + GOLDEN_LEVEL / 2) / GOLDEN_LEVEL);
    const assay_status status = assay_image_save(path, &narrow, error);
    assay_image_destroy(&narrow);
    return status;
}

const char *golden_texel_type_name(assay_texel_type type) {
    static const char *const names[] = {
        [ASSAY_TEXELS_NONE] = "8-bit",
        [ASSAY_TEXELS_FLOAT] = "float",
        [ASSAY_TEXELS_INT] = "int",
        [ASSAY_TEXELS_UINT] = "uint",
    };
    return names[type];
}

static uint32_t bits_at(const golden_image *image, uint32_t x, uint32_t y, uint32_t channel) {
    const char *texel = image->texels.values;
    uint32_t bits;
    texel += ((size_t)y * image->width + x) * ASSAY_TEXEL_SIZE;
    memcpy(&bits, texel + channel * sizeof bits, sizeof bits);
    return bits;
}

double golden_texel_at(const golden_image *image, uint32_t x, uint32_t y, uint32_t channel) {
    const uint32_t bits = bits_at(image, x, y, channel);
    switch (image->texels.type) {
    case ASSAY_TEXELS_FLOAT: return assay_float_from_bits(bits);
    case ASSAY_TEXELS_INT: return (int32_t)bits;
    default: return bits;
    }
}

uint32_t golden_texel_delta(const golden_image *a, const golden_image *b, uint32_t x, uint32_t y) {
    const double scale = a->texels.type == ASSAY_TEXELS_FLOAT ? UINT16_MAX : GOLDEN_LEVEL;
    uint32_t largest = 0;
    for (uint32_t channel = 0; channel < 4; channel++) {
        if (bits_at(a, x, y, channel) == bits_at(b, x, y, channel))
            continue;
        const double apart = scale * __builtin_fabs(golden_texel_at(a, x, y, channel) -
                                                    golden_texel_at(b, x, y, channel));
        const uint32_t delta = (uint32_t)ASSAY_MIN(apart, UINT16_MAX); // the most for a NaN
        largest = ASSAY_MAX(largest, ASSAY_MAX(delta, 1));
    }
    return largest;
}
