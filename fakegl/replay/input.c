// A trace file being read.
#include "replay/input.h"

#include "fakegl/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    MAX_CACHED_BYTES = 128 << 20
};

assay_status fakegl_input_corrupt(const fakegl_input *input, const char *cause) {
    return assay_fail(input->error, ASSAY_ERROR_FORMAT, "%s: the trace is corrupt: %s", input->path,
                      cause);
}

static assay_status fail_to_read(const fakegl_input *input, int cause) {
    return assay_fail(input->error, cause == ENOENT ? ASSAY_ERROR_NOT_FOUND : ASSAY_ERROR_IO,
                      "%s: cannot read the trace: %s", input->path, strerror(cause));
}

static assay_status read_at(const fakegl_input *input, uint64_t offset, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t got = pread(input->file, (char *)bytes + done, size - done, offset + done);
        if (got <= 0)
            return fail_to_read(input, got < 0 ? errno : EIO);
        done += (size_t)got;
    }
    return ASSAY_OK;
}

static assay_status check_file_header(fakegl_input *input, uint64_t file_size) {
    uint8_t header[FAKEGL_FILE_HEADER_SIZE] = {0};
    const size_t size = ASSAY_MIN(file_size, sizeof header);
    ASSAY_TRY(read_at(input, 0, header, size));
    if (size == 0 || memcmp(header, FAKEGL_TRACE_MAGIC, ASSAY_MIN(size, FAKEGL_MAGIC_SIZE)) != 0)
        return assay_fail(input->error, ASSAY_ERROR_FORMAT, "%s: not a trace%s", input->path,
                          size ? "" : ": the file is empty");
    if (size < sizeof header)
        return assay_fail(input->error, ASSAY_ERROR_FORMAT,
                          "%s: the trace is truncated, within its header", input->path);
    uint32_t version;
    memcpy(&version, header + FAKEGL_MAGIC_SIZE, sizeof version);
    input->version = version;
    if (version > FAKEGL_TRACE_VERSION)
        return assay_fail(input->error, ASSAY_ERROR_UNSUPPORTED,
                          "%s: the trace is of version %" PRIu32 ", newer than this Assay's %d",
                          input->path, version, FAKEGL_TRACE_VERSION);
    return version ? ASSAY_OK : fakegl_input_corrupt(input, "its version is 0");
}

/// Reads the header of the chunk at `chunk->file_offset`, or says what is wrong in `defect`.
static assay_status read_chunk_header(fakegl_input *input, uint64_t file_size,
                                      fakegl_chunk *chunk) {
    fakegl_chunk_header *header = &chunk->header;
    const uint64_t rest = file_size - chunk->file_offset;
    if (rest >= sizeof *header)
        ASSAY_TRY(read_at(input, chunk->file_offset, header, sizeof *header));
    if (input->is_complete ||
        (rest >= sizeof *header &&
         (header->header_hash != fakegl_chunk_header_hash(header) ||
          header->kind < FAKEGL_CHUNK_DATA || header->kind > FAKEGL_CHUNK_TRACE_END ||
          header->size == 0 || header->size > FAKEGL_MAX_CHUNK_SIZE)))
        input->defect = "corrupt";
    else if (rest < sizeof *header + header->packed_size)
        input->defect = "truncated";
    input->defect_offset = chunk->file_offset;
    return ASSAY_OK;
}

static assay_status list_chunks(fakegl_input *input, uint64_t file_size) {
    size_t whole_records = 0;
    fakegl_chunk chunk = {.file_offset = FAKEGL_FILE_HEADER_SIZE};
    while (chunk.file_offset < file_size) {
        ASSAY_TRY(read_chunk_header(input, file_size, &chunk));
        if (input->defect)
            break;
        const fakegl_chunk_kind kind = chunk.header.kind;
        if (!ASSAY_PUSH(kind == FAKEGL_CHUNK_DATA ? &input->data : &input->records, chunk))
            return assay_fail_memory(input->error);
        if (kind == FAKEGL_CHUNK_DATA)
            chunk.position += assay_align_up(chunk.header.size, FAKEGL_DATA_ALIGNMENT);
        else if (kind != FAKEGL_CHUNK_RECORDS)
            whole_records = input->records.count;
        input->whole_frames += kind == FAKEGL_CHUNK_FRAME_END;
        input->is_complete = kind == FAKEGL_CHUNK_TRACE_END;
        chunk.file_offset += sizeof chunk.header + chunk.header.packed_size;
    }
    input->records.count = whole_records;
    return ASSAY_OK;
}

assay_status fakegl_input_open(fakegl_input *input, const char *path, assay_error *error) {
    *input = (fakegl_input){.path = assay_copy_string(path),
                            .error = error,
                            .file = -1,
                            .decompressor = ZSTD_createDCtx()};
    if (!input->path || !input->decompressor)
        return assay_fail_memory(error);
    struct stat facts;
    input->file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (input->file < 0 || fstat(input->file, &facts) != 0)
        return fail_to_read(input, errno);
    if (!S_ISREG(facts.st_mode))
        return fail_to_read(input, S_ISDIR(facts.st_mode) ? EISDIR : ESPIPE);
    ASSAY_TRY(check_file_header(input, (uint64_t)facts.st_size));
    return list_chunks(input, (uint64_t)facts.st_size);
}

static void drop_cache(fakegl_input *input) {
    for (size_t i = 0; i < input->data.count; i++) {
        assay_free(input->data.items[i].bytes);
        input->data.items[i].bytes = NULL;
    }
    input->cached_bytes = 0;
}

void fakegl_input_close(fakegl_input *input) {
    drop_cache(input);
    if (input->file >= 0)
        close(input->file);
    ZSTD_freeDCtx(input->decompressor);
    ASSAY_ARRAY_FREE(&input->data);
    ASSAY_ARRAY_FREE(&input->records);
    ASSAY_ARRAY_FREE(&input->packed);
    assay_free(input->path);
}

/// Nothing is allocated for the contents until the chunk has passed its checks.
static assay_status unpack(fakegl_input *input, const fakegl_chunk *chunk, assay_bytes *bytes) {
    const fakegl_chunk_header *header = &chunk->header;
    if (!ASSAY_RESERVE(&input->packed, header->packed_size))
        return assay_fail_memory(input->error);
    const uint8_t *packed = input->packed.items;
    ASSAY_TRY(read_at(input, chunk->file_offset + sizeof *header, input->packed.items,
                      header->packed_size));
    if (XXH3_64bits(packed, header->packed_size) != header->packed_hash ||
        ZSTD_getFrameContentSize(packed, header->packed_size) != header->size)
        return assay_fail(input->error, ASSAY_ERROR_FORMAT,
                          "%s: the trace is corrupt: the chunk at byte %" PRIu64
                          " does not match its checksum",
                          input->path, chunk->file_offset);
    if (!ASSAY_RESERVE(bytes, header->size))
        return assay_fail_memory(input->error);
    if (ZSTD_decompressDCtx(input->decompressor, bytes->items, header->size, packed,
                            header->packed_size) != header->size)
        return fakegl_input_corrupt(input, "a chunk does not decompress");
    bytes->count = header->size;
    return ASSAY_OK;
}

assay_status fakegl_input_next(fakegl_input *input, assay_bytes *records) {
    records->count = 0;
    if (input->next_records < input->records.count)
        return unpack(input, &input->records.items[input->next_records++], records);
    if (!input->defect)
        return ASSAY_OK;
    return assay_fail(input->error, ASSAY_ERROR_FORMAT,
                      "%s: the trace is %s at byte %" PRIu64 ", after %" PRIu64 " whole frame%s",
                      input->path, input->defect, input->defect_offset, input->whole_frames,
                      input->whole_frames == 1 ? "" : "s");
}

void fakegl_input_trim(fakegl_input *input) {
    if (input->cached_bytes > MAX_CACHED_BYTES)
        drop_cache(input);
}

static fakegl_chunk *find_data(const fakegl_input *input, uint64_t position, uint64_t size) {
    size_t low = 0, high = input->data.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        fakegl_chunk *chunk = &input->data.items[middle];
        if (position < chunk->position)
            high = middle;
        else if (position - chunk->position >= chunk->header.size)
            low = middle + 1;
        else
            return size <= chunk->header.size - (position - chunk->position) ? chunk : NULL;
    }
    return NULL;
}

assay_status fakegl_input_data(fakegl_input *input, uint64_t position, uint64_t size,
                               const void **bytes) {
    fakegl_chunk *chunk = find_data(input, position, size);
    if (!chunk || position % FAKEGL_DATA_ALIGNMENT != 0)
        return fakegl_input_corrupt(input, "a call refers to data that is not there");
    if (!chunk->bytes) {
        assay_bytes contents = {0};
        const assay_status status = unpack(input, chunk, &contents);
        if (status != ASSAY_OK) {
            ASSAY_ARRAY_FREE(&contents);
            return status;
        }
        chunk->bytes = contents.items;
        input->cached_bytes += contents.count;
    }
    *bytes = chunk->bytes + (position - chunk->position);
    return ASSAY_OK;
}
