// The encodings of a tile layer's ids: lists, CSV, and base64 that may be compressed.
#include "reader.h"

#include "assay/base64.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

typedef enum encoding {
    AS_LIST,
    AS_CSV,
    AS_BASE64
} encoding;
typedef enum compression {
    AS_ZLIB,
    AS_GZIP,
    AS_ZSTD,
    UNCOMPRESSED
} compression;

/// In JSON the ids are the holder's key "data"; in XML they are inside it.
static const char *data_key(tiled_element holder) {
    return holder.xml ? NULL : "data";
}

static assay_status check_count(tiled_element holder, size_t found, size_t count) {
    if (found == count)
        return ASSAY_OK;
    return assay_tiled_fail(holder, data_key(holder), ASSAY_ERROR_FORMAT,
                            "there are %zu tiles, and should be %zu", found, count);
}

static assay_status read_list(tiled_element holder, uint32_t *ids, size_t count) {
    ASSAY_TRY(check_count(holder,
                          holder.xml ? assay_tiled_count(holder, NULL, "tile")
                                     : assay_value_count(assay_value_member(holder.json, "data")),
                          count));
    TILED_FOR_EACH(item, holder, "data", "tile") {
        ASSAY_TRY(item.xml ? assay_tiled_whole(item, "gid", UINT32_MAX, ids)
                           : ASSAY_READ(item.json, UINT, ids));
        ids++;
    }
    return ASSAY_OK;
}

static assay_status read_csv(tiled_element holder, uint32_t *ids, size_t count) {
    const char *text = holder.xml->text, *end = text + holder.xml->text_length;
    size_t found = 0;
    while (text < end) {
        if (strchr(", \t\r\n", *text)) {
            text++;
            continue;
        }
        const char *start = text;
        uint64_t id = 0;
        while (text < end && *text >= '0' && *text <= '9' && id <= UINT32_MAX)
            id = id * 10 + (uint64_t)(*text++ - '0');
        if (text == start || id > UINT32_MAX)
            return assay_tiled_fail(holder, NULL, ASSAY_ERROR_FORMAT, "tile %zu is not an id",
                                    found + 1);
        if (found < count)
            ids[found] = (uint32_t)id;
        found++;
    }
    return check_count(holder, found, count);
}

/// Whether the bytes unpack to exactly `size`. Ids are little-endian, as our machines are.
static assay_status unpack(tiled_element holder, compression method, const uint8_t *bytes,
                           size_t packed, void *ids, size_t size) {
    bool is_whole = false;
    if (method == UNCOMPRESSED) {
        is_whole = packed == size;
        memcpy(ids, bytes, is_whole ? size : 0);
    } else if (method == AS_ZSTD) {
        is_whole = ZSTD_decompress(ids, size, bytes, packed) == size;
    } else {
        struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
        if (!inflater)
            return assay_fail_memory(holder.source->error);
        is_whole = (method == AS_GZIP ? libdeflate_gzip_decompress : libdeflate_zlib_decompress)(
                       inflater, bytes, packed, ids, size, NULL) == LIBDEFLATE_SUCCESS;
        libdeflate_free_decompressor(inflater);
    }
    if (is_whole)
        return ASSAY_OK;
    return assay_tiled_fail(holder, data_key(holder), ASSAY_ERROR_FORMAT,
                            "the data is damaged: it does not unpack to %zu tiles",
                            size / sizeof(uint32_t));
}

static assay_status read_base64(tiled_element holder, compression method, uint32_t *ids,
                                size_t count) {
    const char *text = holder.xml ? holder.xml->text : "";
    if (!holder.xml)
        ASSAY_TRY(assay_tiled_string(holder, "data", &text));
    const size_t length = holder.xml ? holder.xml->text_length : strlen(text);
    uint8_t *bytes = calloc(length + 1, 1);
    if (!bytes)
        return assay_fail_memory(holder.source->error);
    size_t size;
    assay_status status =
        assay_tiled_blame(holder, data_key(holder),
                          assay_base64_decode(text, length, bytes, &size, holder.source->error));
    if (status == ASSAY_OK)
        status = unpack(holder, method, bytes, size, ids, count * sizeof *ids);
    free(bytes);
    return status;
}

assay_status assay_tiled_decode(tiled_element format, tiled_element holder, uint32_t *ids,
                                size_t count) {
    int form = AS_LIST, method = UNCOMPRESSED;
    ASSAY_TRY(assay_tiled_choice(format, "encoding",
                                 (const char *const[]){"xml", "csv", "base64", NULL}, &form));
    ASSAY_TRY(assay_tiled_choice(format, "compression",
                                 (const char *const[]){"zlib", "gzip", "zstd", NULL}, &method));
    if (holder.xml && !holder.xml->first_child &&
        strspn(holder.xml->text, " \t\r\n") >= holder.xml->text_length)
        return ASSAY_OK; // no data is an empty layer
    if (form == AS_BASE64)
        return read_base64(holder, (compression)method, ids, count);
    return form == AS_CSV && holder.xml ? read_csv(holder, ids, count)
                                        : read_list(holder, ids, count);
}
