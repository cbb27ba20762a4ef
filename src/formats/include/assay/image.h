/// Images in memory, read from PNG, JPEG, GIF or BMP and written as PNG.
#pragma once

#include "assay/error.h"

/// Larger images are refused before any pixel is decoded.
enum {
    ASSAY_IMAGE_MAX_SIDE = 16384,
    ASSAY_IMAGE_MAX_PIXELS = 1 << 26
};

/// RGBA, 8 bits a channel, straight alpha, rows packed from the top down.
typedef struct assay_image {
    uint32_t width, height;
    uint8_t *pixels;
} assay_image;

/// Allocates a transparent image.
ASSAY_API assay_status assay_image_create(uint32_t width, uint32_t height, assay_image *image,
                                          assay_error *error);

/// Decodes a PNG of any colour type and depth, a JPEG, a BMP or the first picture of a GIF. Colour
/// profiles are not applied.
ASSAY_API assay_status assay_image_decode(const void *bytes, size_t size, assay_image *image,
                                          assay_error *error);

/// Reads and decodes a file.
ASSAY_API assay_status assay_image_load(const char *path, assay_image *image, assay_error *error);

/// Writes a PNG atomically.
ASSAY_API assay_status assay_image_save(const char *path, const assay_image *image,
                                        assay_error *error);

/// Frees the pixels of an image made here. Safe on a zeroed image, and twice.
ASSAY_API void assay_image_destroy(assay_image *image);
