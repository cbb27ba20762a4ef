// A trace file being written.
#include "observe/trace/output.h"

#include "base/file.h"
#include "fakegl/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    /// A chunk is written when it has grown to this.
    CHUNK_SIZE = 1 << 20,
    /// Longer data is looked up by its hash; for a matrix, the reference would save nothing.
    MAX_INLINE_SIZE = 64,
    /// More than the longest record takes.
    RECORD_ROOM = 2048,
    /// With more hashes than this, all are forgotten, and data may be stored a second time.
    MAX_REMEMBERED = 1 << 17,
    COMPRESSION_LEVEL = 1,
};

uint32_t fakegl_chunk_header_hash(const fakegl_chunk_header *header) {
    return (uint32_t)XXH3_64bits(header, offsetof(fakegl_chunk_header, header_hash));
}

static bool require(fakegl_output *output, bool succeeded, int failure) {
    if (!succeeded && !output->failure)
        output->failure = failure;
    return !output->failure;
}

static void write_all(fakegl_output *output, const uint8_t *bytes, size_t size) {
    if (output->is_held) {
        require(output, assay_bytes_append(&output->held, bytes, size), ENOMEM);
        return;
    }
    output->size += size;
    while (size > 0 && !output->failure) {
        const ssize_t written = write(output->file, bytes, size);
        if (written < 0) {
            require(output, errno == EINTR, errno);
        } else {
            bytes += written;
            size -= (size_t)written;
        }
    }
}

/// A chunk goes out in one write, so that a program that crashes leaves whole chunks.
static void write_chunk(fakegl_output *output, fakegl_chunk_kind kind, const void *bytes,
                        size_t size) {
    const size_t bound = ZSTD_compressBound(size);
    fakegl_chunk_header header = {.kind = kind, .size = (uint32_t)size};
    if (!require(output, bound <= FAKEGL_MAX_CHUNK_SIZE, EFBIG) ||
        !require(output, ASSAY_RESERVE(&output->packed, sizeof header + bound), ENOMEM))
        return;
    uint8_t *packed = output->packed.items + sizeof header;
    const size_t packed_size =
        ZSTD_compressCCtx(output->compressor, packed, bound, bytes, size, COMPRESSION_LEVEL);
    if (!require(output, !ZSTD_isError(packed_size), ENOMEM))
        return;
    header.packed_size = (uint32_t)packed_size;
    header.header_hash = fakegl_chunk_header_hash(&header);
    header.packed_hash = XXH3_64bits(packed, packed_size);
    memcpy(output->packed.items, &header, sizeof header);
    write_all(output, output->packed.items, sizeof header + packed_size);
}

static void write_data(fakegl_output *output, const void *bytes, size_t size) {
    if (size > 0)
        write_chunk(output, FAKEGL_CHUNK_DATA, bytes, size);
    output->data_written += assay_align_up(size, FAKEGL_DATA_ALIGNMENT);
}

static void flush_data(fakegl_output *output) {
    write_data(output, output->data.items, output->data.count);
    output->data.count = 0;
}

void fakegl_output_flush(fakegl_output *output, fakegl_chunk_kind kind) {
    flush_data(output);
    write_chunk(output, kind, output->records.items, output->records.count);
    output->records.count = 0;
}

bool fakegl_output_begin(fakegl_output *output) {
    if (output->records.count >= CHUNK_SIZE)
        fakegl_output_flush(output, FAKEGL_CHUNK_RECORDS);
    return require(output, ASSAY_RESERVE(&output->records, output->records.count + RECORD_ROOM),
                   ENOMEM);
}

static uint64_t append_data(fakegl_output *output, const void *bytes, size_t size) {
    static const uint8_t padding[FAKEGL_DATA_ALIGNMENT];
    if (output->data.count + size > CHUNK_SIZE)
        flush_data(output);
    const uint64_t position = output->data_written + output->data.count;
    if (size > CHUNK_SIZE)
        write_data(output, bytes, size);
    else
        require(output,
                assay_bytes_append(&output->data, bytes, size) &&
                    assay_bytes_append(&output->data, padding, -size % FAKEGL_DATA_ALIGNMENT),
                ENOMEM);
    return position;
}

static uint64_t store(fakegl_output *output, const void *bytes, size_t size) {
    const XXH128_hash_t hash = XXH3_128bits(bytes, size);
    const uint64_t *known = assay_map_find(&output->stored, &hash, sizeof hash);
    if (known)
        return *known;
    if (output->stored.count == MAX_REMEMBERED)
        assay_map_free(&output->stored);
    const uint64_t position = append_data(output, bytes, size);
    require(output, assay_map_put(&output->stored, &hash, sizeof hash, position), ENOMEM);
    return position;
}

void fakegl_output_pointee(fakegl_output *output, const fakegl_pointee *pointee) {
    const bool has_bytes = pointee->form == FAKEGL_POINTER_BYTES;
    const bool is_stored = has_bytes && pointee->size > MAX_INLINE_SIZE;
    fakegl_output_number(output, is_stored ? FAKEGL_POINTER_STORED : (uint64_t)pointee->form);
    if (has_bytes || pointee->form == FAKEGL_POINTER_OFFSET)
        fakegl_output_number(output, pointee->size);
    if (is_stored)
        fakegl_output_number(output, store(output, pointee->bytes, pointee->size));
    else if (has_bytes && pointee->size > 0)
        fakegl_output_bytes(output, pointee->bytes, pointee->size);
}

static assay_status describe_failure(const fakegl_output *output, assay_error *error) {
    if (!output->failure)
        return ASSAY_OK;
    return assay_fail(error, output->failure == ENOMEM ? ASSAY_ERROR_MEMORY : ASSAY_ERROR_IO,
                      "%s: cannot write the trace: %s", output->path, strerror(output->failure));
}

assay_status fakegl_output_open(fakegl_output *output, const char *path, assay_error *error) {
    *output = (fakegl_output){
        .path = assay_copy_string(path), .file = -1, .compressor = ZSTD_createCCtx()};
    char *folder = assay_path_beside(path, ".");
    const assay_status status = output->path && output->compressor && folder
                                    ? assay_folder_create(folder, error)
                                    : assay_fail_memory(error);
    assay_free(folder);
    ASSAY_TRY(status);

    output->file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    require(output, output->file >= 0, errno);
    uint8_t header[FAKEGL_FILE_HEADER_SIZE] = FAKEGL_TRACE_MAGIC;
    header[FAKEGL_MAGIC_SIZE] = FAKEGL_TRACE_VERSION;
    write_all(output, header, sizeof header);
    return describe_failure(output, error);
}

void fakegl_output_hold(fakegl_output *output) {
    if (!output->is_held)
        close(output->file);
    output->file = -1;
    output->is_held = true;
}

void fakegl_output_branch(fakegl_output *output, const char *path) {
    char *own_path = assay_copy_string(path);
    if (!require(output, own_path, ENOMEM)) {
        assay_free(own_path);
        return;
    }
    const int parents = open(output->path, O_RDONLY | O_CLOEXEC);
    assay_free(output->path);
    output->path = own_path;
    output->is_held = false;
    if (require(output, parents >= 0, errno))
        output->file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    require(output, output->file >= 0, errno);
    for (off_t at = 0; (uint64_t)at < output->size && !output->failure;) {
        const ssize_t sent = sendfile(output->file, parents, &at, output->size - (uint64_t)at);
        require(output, sent > 0 || (sent < 0 && errno == EINTR), sent < 0 ? errno : EIO);
    }
    if (parents >= 0)
        close(parents);
    write_all(output, output->held.items, output->held.count);
    ASSAY_ARRAY_FREE(&output->held);
}

assay_status fakegl_output_close(fakegl_output *output, assay_error *error) {
    if (output->file >= 0 && close(output->file) != 0)
        require(output, false, errno);
    const assay_status status = describe_failure(output, error);
    ZSTD_freeCCtx(output->compressor);
    ASSAY_ARRAY_FREE(&output->records);
    ASSAY_ARRAY_FREE(&output->data);
    ASSAY_ARRAY_FREE(&output->packed);
    ASSAY_ARRAY_FREE(&output->held);
    assay_map_free(&output->stored);
    assay_free(output->path);
    return status;
}
