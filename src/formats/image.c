// 8-bit images and their files.
#include "formats/image.h"

#include "base/file.h"

assay_status assay_image_check_size(uint32_t width, uint32_t height, assay_error *error) {
    if (width == 0 || height == 0)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "an image of %ux%u is empty", width, height);
    if (width > ASSAY_IMAGE_MAX_SIDE || height > ASSAY_IMAGE_MAX_SIDE ||
        (uint64_t)width * height > ASSAY_IMAGE_MAX_PIXELS)
        return assay_fail(error, ASSAY_ERROR_LIMIT,
                          "an image of %ux%u is past the limit of %d a side and %d pixels", width,
                          height, ASSAY_IMAGE_MAX_SIDE, ASSAY_IMAGE_MAX_PIXELS);
    return ASSAY_OK;
}

assay_status assay_image_create(uint32_t width, uint32_t height, assay_image *image,
                                assay_error *error) {
    *image = (assay_image){0};
    ASSAY_TRY(assay_image_check_size(width, height, error));
    uint8_t *pixels = assay_allocate((size_t)width * height, 4);
    if (!pixels)
        return assay_fail_memory(error);
    *image = (assay_image){width, height, pixels};
    return ASSAY_OK;
}

assay_status assay_image_decode(const void *bytes, size_t size, assay_image *image,
                                assay_error *error) {
    *image = (assay_image){0};
    if (!assay_is_png(bytes, size))
        return assay_stb_decode(bytes, size, image, error);
    assay_png png;
    ASSAY_TRY(assay_png_decode(bytes, size, false, &png, error));
    *image = (assay_image){png.width, png.height, png.samples};
    return ASSAY_OK;
}

assay_status assay_image_load(const char *path, assay_image *image, assay_error *error) {
    *image = (assay_image){0};
    assay_bytes bytes;
    ASSAY_TRY(assay_file_read(path, ASSAY_IMAGE_MAX_FILE_SIZE, &bytes, error));
    const assay_status status = assay_image_decode(bytes.items, bytes.count, image, error);
    ASSAY_ARRAY_FREE(&bytes);
    return assay_fail_within(error, status, "%s", path);
}

assay_status assay_image_save(const char *path, const assay_image *image, assay_error *error) {
    assay_bytes encoded;
    ASSAY_TRY(assay_fail_within(error, assay_png_encode(image, (assay_texels){0}, &encoded, error),
                                "%s", path));
    const assay_status status = assay_file_write(path, encoded.items, encoded.count, error);
    ASSAY_ARRAY_FREE(&encoded);
    return status;
}

void assay_image_destroy(assay_image *image) {
    assay_free(image->pixels);
    *image = (assay_image){0};
}
