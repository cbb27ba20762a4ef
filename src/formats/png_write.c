// Encodes PNG with stb_image_write, compressing with libdeflate.
#include "png_chunks.h"

#include <libdeflate.h>

/// What `compress` returned, until stb frees it: stb drops it if the next allocation fails.
static _Thread_local void *lent;

static void release(void *block) {
    lent = block == lent ? NULL : lent;
    assay_free(block);
}

static uint8_t *compress(uint8_t *data, int size, int *compressed_size, int stb_level) {
    (void)stb_level;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(ASSAY_PNG_DEFLATE_LEVEL);
    if (!compressor)
        return NULL;
    const size_t bound = libdeflate_zlib_compress_bound(compressor, (size_t)size);
    uint8_t *compressed = assay_reallocate(NULL, bound, 1);
    if (compressed)
        *compressed_size =
            (int)libdeflate_zlib_compress(compressor, data, (size_t)size, compressed, bound);
    libdeflate_free_compressor(compressor);
    lent = compressed;
    return compressed;
}

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_MALLOC(size) assay_reallocate(NULL, size, 1)
#define STBIW_REALLOC(block, size) assay_reallocate(block, size, 1)
#define STBIW_FREE release
#define STBIW_ZLIB_COMPRESS compress
#define STBIW_CRC32(data, size) libdeflate_crc32(0, data, (size_t)(size))
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image_write.h>

assay_status assay_png_encode(const assay_image *image, assay_texels texels, assay_bytes *encoded,
                              assay_error *error) {
    *encoded = (assay_bytes){0};
    ASSAY_TRY(assay_image_check_size(image->width, image->height, error));
    int size = 0;
    encoded->items =
        stbi_write_png_to_mem(image->pixels, 0, (int)image->width, (int)image->height, 4, &size);
    release(lent);
    encoded->count = encoded->capacity = (size_t)size;
    const assay_image_digest digest = assay_image_digest_of(image, texels);
    if (encoded->items &&
        assay_png_add_chunks(encoded, texels, (size_t)image->width * image->height, &digest,
                             ASSAY_PNG_DEFLATE_LEVEL))
        return ASSAY_OK;
    ASSAY_ARRAY_FREE(encoded);
    return assay_fail_memory(error);
}
