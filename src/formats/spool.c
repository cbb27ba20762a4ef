// The images of one frame on their way to PNG files.
#include "formats/spool.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ALIGNMENT = 64,
    PIXEL_SIZE = 4
};

/// The start of the file.
typedef struct header {
    _Alignas(ALIGNMENT) atomic_bool is_sealed;
    uint64_t frame;
    uint64_t size; ///< Of the entries that follow, with their images.
} header;

/// Its texels follow, if it has any, and then its pixels.
typedef struct entry {
    _Alignas(ALIGNMENT) char name[ASSAY_SPOOL_NAME_SIZE];
    uint32_t width, height, type;
} entry;

static header *header_of(const assay_spool *spool) {
    return (header *)spool->bytes;
}

static size_t texel_bytes(const entry *it) {
    return it->type == ASSAY_TEXELS_NONE ? 0 : (size_t)it->width * it->height * ASSAY_TEXEL_SIZE;
}

static size_t size_of(const entry *it) {
    return assay_align_up(
        sizeof *it + texel_bytes(it) + (size_t)it->width * it->height * PIXEL_SIZE, ALIGNMENT);
}

static char *path_of(const assay_spool *spool) {
    return assay_format("%s/" ASSAY_SPOOL_FILE, spool->folder);
}

/// The room is claimed first: a write to a mapping that finds the disk full kills the process.
static void *map_new_file(const char *path, size_t size) {
    unlink(path);
    const int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return MAP_FAILED;
    void *bytes = posix_fallocate(file, 0, (off_t)size) == 0
                      ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
    close(file);
    if (bytes == MAP_FAILED)
        unlink(path);
    return bytes;
}

/// Where no file can be mapped, as in a virtual machine's shared folder, only the rescue is lost.
static bool grow(assay_spool *spool, size_t capacity) {
    char *path = spool->folder ? path_of(spool) : NULL;
    void *bytes = path ? map_new_file(path, capacity) : MAP_FAILED;
    assay_free(path);
    if (bytes == MAP_FAILED)
        bytes = mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        return false;
    if (spool->bytes) {
        memcpy(bytes, spool->bytes, sizeof(header) + header_of(spool)->size);
        munmap(spool->bytes, spool->capacity);
    }
    spool->bytes = bytes;
    spool->capacity = capacity;
    return true;
}

void assay_spool_clear(assay_spool *spool) {
    if (!spool->bytes)
        return;
    header_of(spool)->is_sealed = false;
    header_of(spool)->size = 0;
}

assay_status assay_spool_add(assay_spool *spool, const char *name, uint32_t width, uint32_t height,
                             assay_texel_type type, assay_spooled_image *added,
                             assay_error *error) {
    ASSAY_TRY(assay_image_check_size(width, height, error));
    entry made = {.width = width, .height = height, .type = type};
    snprintf(made.name, sizeof made.name, "%s", name);
    size_t cursor = spool->bytes ? header_of(spool)->size : 0;
    const size_t needed = sizeof(header) + cursor + size_of(&made);
    if (needed > spool->capacity && !grow(spool, ASSAY_MAX(needed, spool->capacity * 3 / 2)))
        return assay_fail_memory(error);
    memcpy(spool->bytes + sizeof(header) + cursor, &made, sizeof made);
    header_of(spool)->size += size_of(&made);
    assay_spool_next(spool, &cursor, added);
    return ASSAY_OK;
}

void assay_spool_seal(assay_spool *spool, uint64_t frame) {
    if (!spool->bytes)
        return;
    header_of(spool)->frame = frame;
    header_of(spool)->is_sealed = true;
}

/// A program that crashes may have written anywhere first.
static bool is_sound(const entry *it, size_t room) {
    return room >= sizeof *it && it->type <= ASSAY_TEXELS_UINT &&
           memchr(it->name, '\0', sizeof it->name) && !strchr(it->name, '/') &&
           assay_image_check_size(it->width, it->height, NULL) == ASSAY_OK && size_of(it) <= room;
}

bool assay_spool_next(const assay_spool *spool, size_t *cursor, assay_spooled_image *image) {
    if (!spool->bytes)
        return false;
    const size_t end = ASSAY_MIN(header_of(spool)->size, spool->capacity - sizeof(header));
    entry *it = (entry *)(spool->bytes + sizeof(header) + *cursor);
    if (*cursor >= end || !is_sound(it, end - *cursor))
        return false;
    uint8_t *data = (uint8_t *)(it + 1);
    *image = (assay_spooled_image){it->name,
                                   {it->width, it->height, data + texel_bytes(it)},
                                   {it->type, it->type == ASSAY_TEXELS_NONE ? NULL : data}};
    *cursor += size_of(it);
    return true;
}

/// Reads a file that holds this very image into an empty array, if the twins have one.
static bool read_twin(const char *const *twins, uint64_t frame, const char *ending,
                      const assay_image_digest *digest, assay_bytes *png) {
    for (; *twins; twins++) {
        char *path = assay_format("%s%" PRIu64 "%s", *twins, frame, ending);
        assay_image_digest held;
        const bool is_twin =
            path && assay_file_read(path, ASSAY_IMAGE_MAX_FILE_SIZE, png, NULL) == ASSAY_OK &&
            assay_png_read_digest(png->items, png->count, &held) &&
            assay_image_digests_match(digest, &held);
        assay_free(path);
        if (is_twin)
            return true;
        ASSAY_ARRAY_FREE(png);
    }
    return false;
}

static assay_status save_image(const assay_spool *spool, const assay_spooled_image *image,
                               const char *const *twins, assay_bytes *scratch, assay_error *error) {
    const uint64_t frame = header_of(spool)->frame;
    char ending[ASSAY_SPOOL_NAME_SIZE + sizeof "..png"];
    snprintf(ending, sizeof ending, "%s%s.png", *image->name ? "." : "", image->name);
    char *path = assay_format("%s/frame-%04" PRIu64 "%s", spool->folder, frame, ending);
    if (!path)
        return assay_fail_memory(error);
    const assay_image_digest digest = assay_image_digest_of(&image->picture, image->texels);
    assay_bytes twin = {0};
    const assay_bytes *png = read_twin(twins, frame, ending, &digest, &twin) ? &twin : scratch;
    assay_status status = png == &twin ? ASSAY_OK
                                       : assay_png_encode_quickly(&image->picture, image->texels,
                                                                  &digest, scratch, error);
    if (status == ASSAY_OK)
        status = assay_file_write(path, png->items, png->count, error);
    ASSAY_ARRAY_FREE(&twin);
    assay_free(path);
    return status;
}

assay_status assay_spool_save(const assay_spool *spool, const char *const *twins,
                              assay_bytes *scratch, assay_error *error) {
    if (!spool->bytes || !header_of(spool)->is_sealed)
        return ASSAY_OK;
    assay_spooled_image image;
    for (size_t cursor = 0; assay_spool_next(spool, &cursor, &image);)
        ASSAY_TRY(save_image(spool, &image, twins, scratch, error));
    header_of(spool)->is_sealed = false;
    return ASSAY_OK;
}

void assay_spool_remove(const assay_spool *spool) {
    char *path = spool->folder ? path_of(spool) : NULL;
    if (path)
        unlink(path);
    assay_free(path);
}

void assay_spool_free(assay_spool *spool) {
    if (spool->bytes)
        munmap(spool->bytes, spool->capacity);
    assay_free(spool->folder);
    *spool = (assay_spool){0};
}

/// Leaves the spool empty if there is no file, or none that its process got as far as filling.
static assay_status map_left_file(assay_spool *spool, const char *path, assay_error *error) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 && errno == ENOENT)
        return ASSAY_OK;
    struct stat status;
    void *bytes = MAP_FAILED;
    if (file >= 0 && fstat(file, &status) == 0)
        bytes =
            (size_t)status.st_size < sizeof(header)
                ? NULL
                : mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    const int failure = errno;
    if (file >= 0)
        close(file);
    if (bytes == MAP_FAILED)
        return assay_fail(error, ASSAY_ERROR_IO, "%s: cannot read: %s", path, strerror(failure));
    spool->bytes = bytes;
    spool->capacity = (size_t)status.st_size;
    return ASSAY_OK;
}

assay_status assay_spool_rescue(const char *folder, const char *const *twins, assay_error *error) {
    assay_spool spool = {assay_copy_string(folder)};
    char *path = spool.folder ? path_of(&spool) : NULL;
    assay_bytes scratch = {0};
    assay_status status = path ? map_left_file(&spool, path, error) : assay_fail_memory(error);
    if (status == ASSAY_OK)
        status = assay_spool_save(&spool, twins, &scratch, error);
    assay_spool_remove(&spool);
    ASSAY_ARRAY_FREE(&scratch);
    assay_free(path);
    assay_spool_free(&spool);
    return status;
}
