// Images on disk.
#include "image.h"

#include "base/file.h"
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
    const assay_status status = assay_png_decode(bytes.items, bytes.count, true, &png, error);
    ASSAY_ARRAY_FREE(&bytes);
    *image = (golden_image){png.width, png.height, png.samples, png.depth == 16};
    name_color_chunks(png.color_chunks, image);
    return assay_fail_within(error, status, "%s", path);
}

void golden_image_destroy(golden_image *image) {
    assay_free((void *)image->samples);
    *image = (golden_image){0};
}

assay_status golden_image_save(const char *path, const golden_image *image, assay_error *error) {
    assay_image narrow = {image->width, image->height, (uint8_t *)image->samples};
    if (!image->is_16_bit)
        return assay_image_save(path, &narrow, error);
    ASSAY_TRY(assay_image_create(image->width, image->height, &narrow, error));
    const uint16_t *wide = image->samples;
    for (size_t at = 0; at < (size_t)image->width * image->height * 4; at++)
        narrow.pixels[at] = (uint8_t)((wide[at] + GOLDEN_LEVEL / 2) / GOLDEN_LEVEL);
    const assay_status status = assay_image_save(path, &narrow, error);
    assay_image_destroy(&narrow);
    return status;
}
