// A trace file being read: its chunks, checked and decompressed on demand.
#pragma once

#include "base/memory.h"
#include "observe/trace/format.h"

#include <zstd.h>

/// A chunk of the file.
typedef struct fakegl_chunk {
    fakegl_chunk_header header;
    uint64_t file_offset; ///< Of its header.
    uint64_t position;    ///< For data: of its first byte, among all data.
    uint8_t *bytes;       ///< For data: its contents while they are cached, or NULL.
} fakegl_chunk;

/// The chunks of the whole frames of a file.
typedef struct fakegl_input {
    char *path;
    assay_error *error;
    int file;
    uint32_t version; ///< Of the format.
    ZSTD_DCtx *decompressor;
    ASSAY_ARRAY(fakegl_chunk) data, records;
    size_t next_records;
    size_t cached_bytes;
    assay_bytes packed;
    uint64_t whole_frames;
    bool is_complete;
    const char *defect; ///< Why the rest of the file cannot be read, or NULL.
    uint64_t defect_offset;
} fakegl_input;

/// Opens a file and lists its chunks. Close the input even if this fails.
assay_status fakegl_input_open(fakegl_input *input, const char *path, assay_error *error);

/// Frees the input.
void fakegl_input_close(fakegl_input *input);

/// Reads the next chunk of records into `records`, which is left empty when there is none.
assay_status fakegl_input_next(fakegl_input *input, assay_bytes *records);

/// Lets go of cached data if there is much. Earlier results of `fakegl_input_data` end here.
void fakegl_input_trim(fakegl_input *input);

/// Finds `size` bytes of stored data.
assay_status fakegl_input_data(fakegl_input *input, uint64_t position, uint64_t size,
                               const void **bytes);

/// Fails with "<path>: the trace is corrupt: <cause>".
assay_status fakegl_input_corrupt(const fakegl_input *input, const char *cause);
