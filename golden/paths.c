// How a report refers to files: by paths that hold in another checkout, and by their contents.
#include "state.h"

#include "formats/image.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>
#include <xxhash.h>

const char *golden_relative_path(const char *path) {
    char here[PATH_MAX];
    const size_t length = *path == '/' && getcwd(here, sizeof here) ? strlen(here) : 0;
    if (length > 1 && strncmp(path, here, length) == 0 && path[length] == '/')
        path += length + strspn(path + length, "/");
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    return path;
}

const char *golden_image_path(assay_arena *strings, const char *stem, json_int_t frame,
                              const char *name) {
    return assay_arena_format(strings, "%s" GOLDEN_MARK "%lld%s%s.png", stem, frame,
                              name ? "." : "", name ? name : "");
}

const char *golden_evidence_folder(assay_arena *strings, const char *name) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-";
    const uint32_t hash = (uint32_t)XXH3_64bits(name, strlen(name));
    char *folder = assay_arena_format(strings, "%.64s-%08" PRIx32, assay_path_name(name), hash);
    for (char *at = folder; at && *at; at++)
        if (!strchr(plain, *at))
            *at = '_';
    return folder;
}

/// A checkout may have other line ends than the one that was judged.
static void drop_carriage_returns(assay_bytes *text) {
    size_t kept = 0;
    for (size_t at = 0; at < text->count; at++)
        if (text->items[at] != '\r')
            text->items[kept++] = text->items[at];
    text->count = kept;
}

golden_fingerprint golden_fingerprint_of(const char *path) {
    golden_fingerprint print = {0};
    assay_bytes bytes;
    if (assay_file_read(path, ASSAY_IMAGE_MAX_FILE_SIZE, &bytes, NULL) != ASSAY_OK)
        return print;
    if (!assay_is_png(bytes.items, bytes.count))
        drop_carriage_returns(&bytes);
    print.hash = XXH3_64bits(bytes.items, bytes.count);
    snprintf(print.text, sizeof print.text, "%016" PRIx64, print.hash);
    ASSAY_ARRAY_FREE(&bytes);
    return print;
}
