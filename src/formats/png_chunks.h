/// What the PNG reader and writer need of Assay's private chunks.
#pragma once

#include "formats/image.h"

enum {
    ASSAY_PNG_DEFLATE_LEVEL = 6
};

/// Adds the mark to an encoded PNG of `count` pixels, and any texels. False if memory ran out.
bool assay_png_add_chunks(assay_bytes *png, assay_texels texels, size_t count);

/// Gives a decoded PNG the texels that its file holds, if any. Free the PNG even on failure.
assay_status assay_png_read_texels(const void *bytes, size_t size, assay_png *png,
                                   assay_error *error);
