/// What the PNG reader and writer need of Assay's private chunks.
#pragma once

#include "formats/image.h"

#define ASSAY_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

enum {
    ASSAY_PNG_DEFLATE_LEVEL = 6,
    ASSAY_PNG_QUICK_LEVEL = 1,
};

/// Writes a number as PNG does, and returns its end.
uint8_t *assay_png_write_field(uint8_t *field, uint32_t value);

/// Where the data of a chunk starts.
uint8_t *assay_png_chunk_data(uint8_t *chunk);

/// Completes a chunk whose data has been written up to `end`, and returns where the next starts.
uint8_t *assay_png_close_chunk(uint8_t *chunk, const char *name, uint8_t *end);

/// Adds the mark to an encoded PNG of `count` pixels, and any texels, deflated at `level`. False if
/// memory ran out.
bool assay_png_add_chunks(assay_bytes *png, assay_texels texels, size_t count,
                          const assay_image_digest *digest, int level);

/// Gives a decoded PNG the texels that its file holds, if any. Free the PNG even on failure.
assay_status assay_png_read_texels(const void *bytes, size_t size, assay_png *png,
                                   assay_error *error);
