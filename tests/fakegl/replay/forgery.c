// The forging that forgery.h declares.
#include "forgery.h"

#include "support/test.h"

#include <stdio.h>
#include <xxhash.h>
#include <zstd.h>

enum {
    ROOM = 1 << 16,
    EDIT_SIZE = 3
};

const char *save_damaged(const void *bytes, size_t size) {
    static const char *path;
    path = path ? path : test_path("damaged.trace");
    remove(path); // Truncating a file would make some file systems wait for the disk.
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
    return path;
}

static chunk_header header_at(const assay_bytes *whole, size_t at) {
    chunk_header header;
    memcpy(&header, whole->items + at, sizeof header);
    return header;
}

static size_t size_of_records(const assay_bytes *whole) {
    size_t size = 0;
    for (size_t at = FILE_HEADER_SIZE; at < whole->count;) {
        const chunk_header header = header_at(whole, at);
        size += header.kind == DATA_CHUNK ? 0 : header.size;
        at += sizeof header + header.packed_size;
    }
    return size;
}

const char *save_forgery(const assay_bytes *whole, const uint8_t *edits, size_t size) {
    static uint8_t file[ROOM], contents[ROOM];
    const size_t span = size_of_records(whole);
    uint8_t *out = mempcpy(file, whole->items, FILE_HEADER_SIZE);
    for (size_t at = FILE_HEADER_SIZE, first = 0; span && at < whole->count;) {
        chunk_header header = header_at(whole, at);
        assert_int_equal(
            ZSTD_decompress(contents, ROOM, whole->items + at + sizeof header, header.packed_size),
            header.size);
        at += sizeof header + header.packed_size;
        const size_t count = header.kind == DATA_CHUNK ? 0 : header.size;
        for (size_t i = 0; i + EDIT_SIZE <= size; i += EDIT_SIZE) {
            const size_t position = (size_t)(edits[i] << 8 | edits[i + 1]) % span - first;
            if (position < count)
                contents[position] ^= edits[i + 2];
        }
        first += count;
        uint8_t *packed = out + sizeof header;
        header.packed_size = (uint32_t)ZSTD_compress(packed, ROOM / 2, contents, header.size, 1);
        header.header_hash = (uint32_t)XXH3_64bits(&header, offsetof(chunk_header, header_hash));
        header.packed_hash = XXH3_64bits(packed, header.packed_size);
        memcpy(out, &header, sizeof header);
        out = packed + header.packed_size;
    }
    return save_damaged(file, (size_t)(out - file));
}
