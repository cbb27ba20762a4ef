// A trace file being written: numbers and data in, compressed chunks out. It holds bounded memory.
#pragma once

#include "base/map.h"
#include "observe/trace/format.h"
#include "registry/format.h"

#include <zstd.h>

/// The first failure sticks, and later writes do nothing.
typedef struct fakegl_output {
    char *path;
    int file;
    int failure;   ///< An errno, or 0.
    uint64_t size; ///< Of the file.
    bool is_held;
    assay_bytes held; ///< What would have been written since.
    ZSTD_CCtx *compressor;
    assay_bytes records, data, packed;
    uint64_t data_written; ///< The position of `data`'s first byte.
    assay_map stored;      ///< From the hash of some data to its position.
} fakegl_output;

/// Creates the file and its folders. Close the output even if this fails.
assay_status fakegl_output_open(fakegl_output *output, const char *path, assay_error *error);

/// Leaves the file to the parent of this forked process, and keeps in memory what is written next.
void fakegl_output_hold(fakegl_output *output);

/// Goes on in a new file, which starts as a copy of the parent's at the fork.
void fakegl_output_branch(fakegl_output *output, const char *path);

/// Frees the output, and says whether all that was flushed has been written.
assay_status fakegl_output_close(fakegl_output *output, assay_error *error);

/// Writes the pending records as a chunk of this kind, after their data.
void fakegl_output_flush(fakegl_output *output, fakegl_chunk_kind kind);

/// Makes room for one record, which the functions below then fill. False after a failure.
bool fakegl_output_begin(fakegl_output *output);

/// Adds an unsigned LEB128 number.
static inline void fakegl_output_number(fakegl_output *output, uint64_t number) {
    uint8_t *at = output->records.items + output->records.count;
    for (; number >= 0x80; number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    output->records.count = (size_t)(at - output->records.items);
}

/// Adds a signed number.
static inline void fakegl_output_integer(fakegl_output *output, int64_t integer) {
    fakegl_output_number(output, (uint64_t)integer << 1 ^ (uint64_t)(integer >> 63));
}

/// Adds a few bytes as they are.
static inline void fakegl_output_bytes(fakegl_output *output, const void *bytes, size_t size) {
    memcpy(output->records.items + output->records.count, bytes, size);
    output->records.count += size;
}

/// Adds a pointee. All but the shortest data is stored once, however often it is added.
void fakegl_output_pointee(fakegl_output *output, const fakegl_pointee *pointee);
