// Traces that are wrong in their records and right in their checksums.
#pragma once

#include "base/memory.h"

/// The layout of docs/traces.md, written out again so that the tests hold the code to it.
typedef struct chunk_header {
    uint32_t kind, size, packed_size, header_hash;
    uint64_t packed_hash;
} chunk_header;

enum {
    FILE_HEADER_SIZE = 12,
    DATA_CHUNK = 1,
    FRAME_END_CHUNK = 3
};

/// Writes a scratch file, always the same one, and returns its path.
const char *save_damaged(const void *bytes, size_t size);

/// Saves a small trace with changes to its records. Each three bytes of `edits` are one: a
/// position, and the bits to flip there.
const char *save_forgery(const assay_bytes *whole, const uint8_t *edits, size_t size);
