// Assay's private PNG chunks: its mark, the exact texels behind a picture, and its draw record.
//
// Their names say "unsafe to copy", so an editor that changes the picture drops them.
#include "png_chunks.h"

#include <libdeflate.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    SIGNATURE_SIZE = 8,
    FIELD_SIZE = 4,                  ///< of a chunk's length, name and CRC
    CHUNK_OVERHEAD = 3 * FIELD_SIZE, ///< and so the size of IEND
    MOST_DEFLATION = 1032,           ///< No stream inflates to more than so many times its size.
};

/// It says that Assay wrote the file, comes just before the IEND, and holds a `mark`.
static const char mark_chunk[] = "asSY";

/// Little-endian.
typedef struct mark {
    uint64_t image_hash[2], texel_type;
    uint64_t file_hash; ///< XXH3 of all before the chunk, since some editors keep every chunk.
} mark;

/// A byte for the `assay_texel_type`, then a zlib stream of 16 planes: byte 0 of each little-endian
/// texel, byte 1 of each, and so on. Planes pack several times smaller than whole texels.
static const char texel_chunk[] = "teXL";

/// The length of the text, as a field, then a zlib stream of it.
static const char record_chunk[] = "drAW";

static uint32_t read_field(const uint8_t *field) {
    return (uint32_t)field[0] << 24 | (uint32_t)field[1] << 16 | (uint32_t)field[2] << 8 | field[3];
}

uint8_t *assay_png_write_field(uint8_t *field, uint32_t value) {
    for (int at = 0; at < FIELD_SIZE; at++)
        field[at] = (uint8_t)(value >> (24 - 8 * at));
    return field + FIELD_SIZE;
}

uint8_t *assay_png_chunk_data(uint8_t *chunk) {
    return chunk + 2 * FIELD_SIZE;
}

uint8_t *assay_png_close_chunk(uint8_t *chunk, const char *name, uint8_t *end) {
    uint8_t *named = assay_png_write_field(chunk, (uint32_t)(end - assay_png_chunk_data(chunk)));
    memcpy(named, name, FIELD_SIZE);
    return assay_png_write_field(end, libdeflate_crc32(0, named, (size_t)(end - named)));
}

/// The start of the first whole chunk of this name, or NULL.
static const uint8_t *find_chunk(const uint8_t *png, size_t size, const char *name) {
    for (size_t at = SIGNATURE_SIZE, next; at + CHUNK_OVERHEAD <= size; at = next) {
        next = at + CHUNK_OVERHEAD + read_field(png + at);
        if (next <= size && memcmp(png + at + FIELD_SIZE, name, FIELD_SIZE) == 0)
            return png + at;
    }
    return NULL;
}

/// Puts a chunk before the IEND.
static bool add_chunk(assay_bytes *png, const char *name, const void *data, size_t size) {
    if (!ASSAY_EXTEND(png, CHUNK_OVERHEAD + size))
        return false;
    uint8_t *end = png->items + png->count - CHUNK_OVERHEAD, *chunk = end - CHUNK_OVERHEAD - size;
    memcpy(end, chunk, CHUNK_OVERHEAD);
    assay_png_close_chunk(chunk, name, mempcpy(assay_png_chunk_data(chunk), data, size));
    return true;
}

static void transpose(uint8_t *to, const uint8_t *from, size_t rows, size_t columns) {
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            to[column * rows + row] = from[row * columns + column];
}

static bool add_texels(assay_bytes *png, assay_texels texels, size_t count, int level) {
    const size_t size = count * ASSAY_TEXEL_SIZE;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    const size_t bound = libdeflate_zlib_compress_bound(NULL, size);
    uint8_t *planes = assay_reallocate(NULL, size, 1), *data = assay_reallocate(NULL, 1 + bound, 1);
    bool is_added = compressor && planes && data;
    if (is_added) {
        transpose(planes, texels.values, count, ASSAY_TEXEL_SIZE);
        data[0] = (uint8_t)texels.type;
        const size_t packed = libdeflate_zlib_compress(compressor, planes, size, data + 1, bound);
        is_added = add_chunk(png, texel_chunk, data, 1 + packed);
    }
    assay_free(data);
    assay_free(planes);
    libdeflate_free_compressor(compressor);
    return is_added;
}

bool assay_png_add_chunks(assay_bytes *png, assay_texels texels, size_t count,
                          const assay_image_digest *digest, int level) {
    if (texels.type != ASSAY_TEXELS_NONE && !add_texels(png, texels, count, level))
        return false;
    const mark made = {{digest->hash[0], digest->hash[1]},
                       digest->type,
                       XXH3_64bits(png->items, png->count - CHUNK_OVERHEAD)};
    return add_chunk(png, mark_chunk, &made, sizeof made);
}

/// Puts a chunk before the mark, which then vouches for that too.
static bool add_marked_chunk(assay_bytes *png, const char *name, const void *data, size_t size) {
    if (!ASSAY_RESERVE(png, png->count + CHUNK_OVERHEAD + size))
        return false;
    mark made;
    png->count -= CHUNK_OVERHEAD + sizeof made;
    uint8_t *old = png->items + png->count - CHUNK_OVERHEAD;
    memcpy(&made, assay_png_chunk_data(old), sizeof made);
    memcpy(old, old + CHUNK_OVERHEAD + sizeof made, CHUNK_OVERHEAD);
    add_chunk(png, name, data, size);
    made.file_hash = XXH3_64bits(png->items, png->count - CHUNK_OVERHEAD);
    return add_chunk(png, mark_chunk, &made, sizeof made);
}

assay_status assay_png_add_record(assay_bytes *png, const char *record, size_t room) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(ASSAY_PNG_DEFLATE_LEVEL);
    uint8_t *data = assay_reallocate(NULL, room, 1);
    assay_status status = ASSAY_ERROR_MEMORY;
    if (compressor && data) {
        const size_t length = strlen(record);
        const size_t packed = libdeflate_zlib_compress(
            compressor, record, length, assay_png_write_field(data, (uint32_t)length),
            room - CHUNK_OVERHEAD - FIELD_SIZE);
        if (packed == 0)
            status = ASSAY_ERROR_LIMIT;
        else if (add_marked_chunk(png, record_chunk, data, FIELD_SIZE + packed))
            status = ASSAY_OK;
    }
    assay_free(data);
    libdeflate_free_compressor(compressor);
    return status;
}

bool assay_png_read_record(const void *bytes, size_t size, char **record) {
    *record = NULL;
    const uint8_t *chunk = find_chunk(bytes, size, record_chunk);
    if (!chunk || read_field(chunk) <= FIELD_SIZE)
        return true;
    const uint8_t *data = chunk + 2 * FIELD_SIZE;
    const size_t packed = read_field(chunk) - FIELD_SIZE, length = read_field(data);
    if (length / MOST_DEFLATION > packed || length > ASSAY_IMAGE_MAX_FILE_SIZE)
        return true;
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    char *text = assay_allocate(length + 1, 1);
    const bool has_room = decompressor && text;
    if (has_room && libdeflate_zlib_decompress(decompressor, data + FIELD_SIZE, packed, text,
                                               length, NULL) == LIBDEFLATE_SUCCESS)
        *record = text;
    else
        assay_free(text);
    libdeflate_free_decompressor(decompressor);
    return has_room;
}

assay_image_digest assay_image_digest_of(const assay_image *image, assay_texels texels) {
    const size_t count = (size_t)image->width * image->height;
    const XXH128_hash_t parts[] = {
        {image->width, image->height},
        XXH3_128bits(image->pixels, count * 4),
        XXH3_128bits(texels.values,
                     texels.type == ASSAY_TEXELS_NONE ? 0 : count * ASSAY_TEXEL_SIZE),
    };
    const XXH128_hash_t whole = XXH3_128bits(parts, sizeof parts);
    return (assay_image_digest){{whole.low64, whole.high64}, texels.type};
}

bool assay_png_read_digest(const void *bytes, size_t size, assay_image_digest *digest) {
    const uint8_t *chunk = find_chunk(bytes, size, mark_chunk);
    mark read;
    if (!chunk || read_field(chunk) != sizeof read)
        return false;
    memcpy(&read, chunk + 2 * FIELD_SIZE, sizeof read);
    const size_t before = (size_t)(chunk - (const uint8_t *)bytes);
    *digest = (assay_image_digest){{read.image_hash[0], read.image_hash[1]},
                                   (assay_texel_type)read.texel_type};
    return size == before + sizeof read + 2 * CHUNK_OVERHEAD &&
           read.texel_type <= ASSAY_TEXELS_UINT && read.file_hash == XXH3_64bits(bytes, before);
}

assay_status assay_png_read_texels(const void *bytes, size_t size, assay_png *png,
                                   assay_error *error) {
    const uint8_t *chunk = find_chunk(bytes, size, texel_chunk);
    if (!chunk)
        return ASSAY_OK;
    const uint8_t *data = chunk + 2 * FIELD_SIZE;
    const size_t length = read_field(chunk), count = (size_t)png->width * png->height;
    if (length == 0 || data[0] == ASSAY_TEXELS_NONE || data[0] > ASSAY_TEXELS_UINT)
        return assay_fail(error, ASSAY_ERROR_FORMAT,
                          "corrupt PNG: its texels are of no known type");

    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    uint8_t *planes = assay_reallocate(NULL, count, ASSAY_TEXEL_SIZE);
    uint8_t *values = assay_reallocate(NULL, count, ASSAY_TEXEL_SIZE);
    png->texels = (assay_texels){data[0], values};
    assay_status status = ASSAY_OK;
    if (!decompressor || !planes || !values)
        status = assay_fail_memory(error);
    else if (libdeflate_zlib_decompress(decompressor, data + 1, length - 1, planes,
                                        count * ASSAY_TEXEL_SIZE, NULL) != LIBDEFLATE_SUCCESS)
        status =
            assay_fail(error, ASSAY_ERROR_FORMAT, "corrupt PNG: its texels cannot be unpacked");
    else
        transpose(values, planes, ASSAY_TEXEL_SIZE, count);
    assay_free(planes);
    libdeflate_free_decompressor(decompressor);
    return status;
}

/// Assay 0.1.0 wrote no mark. Its files are those that encoding their pixels gives again.
static bool is_encoded_alike(const void *bytes, size_t size) {
    assay_image image;
    assay_bytes again = {0};
    const bool is_alike = assay_image_decode(bytes, size, &image, NULL) == ASSAY_OK &&
                          assay_png_encode(&image, (assay_texels){0}, &again, NULL) == ASSAY_OK &&
                          again.count == size + CHUNK_OVERHEAD + sizeof(mark) &&
                          memcmp(again.items, bytes, size - CHUNK_OVERHEAD) == 0;
    ASSAY_ARRAY_FREE(&again);
    assay_image_destroy(&image);
    return is_alike;
}

bool assay_png_is_ours(const void *bytes, size_t size) {
    return assay_is_png(bytes, size) &&
           (find_chunk(bytes, size, mark_chunk) || is_encoded_alike(bytes, size));
}
