/// PNG at full depth, for comparisons; everything else reads images through assay/image.h.
#pragma once

#include "assay/texels.h"
#include "base/memory.h"

/// No image file is larger.
#define ASSAY_IMAGE_MAX_FILE_SIZE ((size_t)1 << 30)

/// Chunks that say how to display the stored colours. We report them and never apply them.
typedef enum assay_png_color_chunk {
    ASSAY_PNG_GAMA = 1 << 0,
    ASSAY_PNG_CHRM = 1 << 1,
    ASSAY_PNG_SRGB = 1 << 2,
    ASSAY_PNG_ICCP = 1 << 3,
} assay_png_color_chunk;

/// A decoded PNG: straight RGBA, rows packed from the top down.
typedef struct assay_png {
    uint32_t width, height;
    uint32_t depth;        ///< 8, or 16 for samples that are `uint16_t`
    uint32_t color_chunks; ///< a set of `assay_png_color_chunk`
    void *samples;
    assay_texels texels; ///< those of a file that has them, if its depth was kept
} assay_png;

/// Frees the samples and the texels. Safe on a zeroed PNG, and twice.
void assay_png_free(assay_png *png);

/// Refuses an empty image, and one past the limits of assay/image.h.
assay_status assay_image_check_size(uint32_t width, uint32_t height, assay_error *error);

/// Whether the bytes start with PNG's signature.
bool assay_is_png(const void *bytes, size_t size);

/// Whether the bytes are a PNG that `assay_png_encode` made, and that no editor has changed.
bool assay_png_is_ours(const void *bytes, size_t size);

/// Decodes a PNG of any colour type. With `keep_depth`, 16 bits and texels are kept.
assay_status assay_png_decode(const void *bytes, size_t size, bool keep_depth, assay_png *png,
                              assay_error *error);

/// Decodes a JPEG, a BMP or the first picture of a GIF.
assay_status assay_stb_decode(const void *bytes, size_t size, assay_image *image,
                              assay_error *error);

/// Encodes an image as PNG, into an array that the caller frees. Any viewer shows the image, and
/// `texels`, which may be zero, are kept exactly in a private chunk.
assay_status assay_png_encode(const assay_image *image, assay_texels texels, assay_bytes *encoded,
                              assay_error *error);

/// Puts a draw record into a PNG that was just encoded. If that would add more than `room` bytes,
/// it is ASSAY_ERROR_LIMIT, and the PNG is as it was.
assay_status assay_png_add_record(assay_bytes *png, const char *record, size_t room);

/// Gives a PNG's draw record, for the caller to free; NULL if it has none, or a damaged one. False
/// if memory ran out.
bool assay_png_read_record(const void *bytes, size_t size, char **record);

/// Stands for an image: its size, its pixels and its texels. Every PNG that Assay writes has one.
typedef struct assay_image_digest {
    uint64_t hash[2];
    assay_texel_type type;
} assay_image_digest;

/// The digest of an image. `texels` may be zero.
assay_image_digest assay_image_digest_of(const assay_image *image, assay_texels texels);

/// Reads a PNG's digest without decoding it. False if it has none, or any byte has been changed.
bool assay_png_read_digest(const void *bytes, size_t size, assay_image_digest *digest);

/// Whether two digests stand for the same image.
static inline bool assay_image_digests_match(const assay_image_digest *a,
                                             const assay_image_digest *b) {
    return a->hash[0] == b->hash[0] && a->hash[1] == b->hash[1] && a->type == b->type;
}

/// `assay_png_encode` for an image whose digest is known, into an array that may have been used.
/// The file is larger.
assay_status assay_png_encode_quickly(const assay_image *image, assay_texels texels,
                                      const assay_image_digest *digest, assay_bytes *encoded,
                                      assay_error *error);
