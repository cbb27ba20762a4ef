// Where the pixels of a transfer lie, in the program's memory or in a pixel buffer.
#pragma once

#include "gl/texture/textures.h"

/// The pixel storage modes of one direction.
typedef struct fakegl_pixel_store {
    GLint alignment;
    GLint row_length, image_height;
    GLint skip_pixels, skip_rows, skip_images;
} fakegl_pixel_store;

/// The mode that glPixelStorei knows by this name, or NULL.
GLint *fakegl_pixel_store_mode(fakegl_context *context, GLenum name);

/// Describes the pixels of a valid request as an image, which has no texels if there is nothing to
/// transfer. `pointer` is an address or an offset, as the call gave it. False after an error.
bool fakegl_map_pixels(fakegl_context *context, const fakegl_pixel_request *request,
                       const void *pointer, raster_image *pixels);

/// Finds `size` bytes of compressed blocks, which are NULL if there are none. False after an error.
bool fakegl_map_blocks(fakegl_context *context, const void *pointer, uint64_t size,
                       const uint8_t **blocks);

/// The bytes of the pixels themselves, without the gaps between rows.
uint64_t fakegl_pixel_bytes(const raster_image *pixels);
