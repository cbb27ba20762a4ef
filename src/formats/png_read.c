// Decodes PNG with libspng.
#include "png_chunks.h"

#include <spng.h>

bool assay_is_png(const void *bytes, size_t size) {
    static const char signature[] = ASSAY_PNG_SIGNATURE;
    return size >= sizeof signature - 1 && memcmp(bytes, signature, sizeof signature - 1) == 0;
}

static assay_status check(int code, assay_error *error) {
    if (code == 0)
        return ASSAY_OK;
    if (code == SPNG_EMEM)
        return assay_fail_memory(error);
    return assay_fail(error, ASSAY_ERROR_FORMAT, "corrupt PNG: %s", spng_strerror(code));
}

static uint32_t color_chunks(spng_ctx *decoder) {
    double gamma;
    struct spng_chrm chromaticities;
    uint8_t intent;
    struct spng_iccp profile;
    return (spng_get_gama(decoder, &gamma) == 0 ? ASSAY_PNG_GAMA : 0) |
           (spng_get_chrm(decoder, &chromaticities) == 0 ? ASSAY_PNG_CHRM : 0) |
           (spng_get_srgb(decoder, &intent) == 0 ? ASSAY_PNG_SRGB : 0) |
           (spng_get_iccp(decoder, &profile) == 0 ? ASSAY_PNG_ICCP : 0);
}

static assay_status decode(spng_ctx *decoder, bool keep_depth, assay_png *png, assay_error *error) {
    struct spng_ihdr header;
    ASSAY_TRY(check(spng_get_ihdr(decoder, &header), error));
    ASSAY_TRY(assay_image_check_size(header.width, header.height, error));
    png->width = header.width;
    png->height = header.height;
    png->depth = keep_depth && header.bit_depth == 16 ? 16 : 8;

    const size_t size = (size_t)png->width * png->height * 4 * (png->depth / 8);
    png->samples = assay_reallocate(NULL, size, 1);
    if (!png->samples)
        return assay_fail_memory(error);
    assay_expect_to_fill(png->samples, size);
    const int format = png->depth == 16 ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
    ASSAY_TRY(
        check(spng_decode_image(decoder, png->samples, size, format, SPNG_DECODE_TRNS), error));
    png->color_chunks = color_chunks(decoder);
    return ASSAY_OK;
}

assay_status assay_png_decode(const void *bytes, size_t size, bool keep_depth, assay_png *png,
                              assay_error *error) {
    *png = (assay_png){0};
    if (!assay_is_png(bytes, size))
        return assay_fail(error, ASSAY_ERROR_FORMAT, "not a PNG file");
    // Each chunk's CRC already vouches for the compressed bytes.
    spng_ctx *decoder = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    if (!decoder)
        return assay_fail_memory(error);
    spng_set_png_buffer(decoder, bytes, size);
    assay_status status = decode(decoder, keep_depth, png, error);
    spng_ctx_free(decoder);
    if (status == ASSAY_OK && keep_depth)
        status = assay_png_read_texels(bytes, size, png, error);
    if (status != ASSAY_OK)
        assay_png_free(png);
    return status;
}

void assay_png_free(assay_png *png) {
    assay_free(png->samples);
    assay_free((void *)png->texels.values);
    *png = (assay_png){0};
}
