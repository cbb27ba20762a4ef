// Tells the files that Assay wrote from all others.
#include "golden/files.h"

#include "formats/image.h"
#include "state.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    HEAD_SIZE = 1024,
    MOST_KEYS = 4
};

/// JSON that people commit, and so reformat, is known by its keys. Other text, and a trace, is
/// known by how it begins: a shell pattern over its head, less any carriage returns.
static const struct {
    const char *noun;
    const char *beginnings[2];
    const char *keys[MOST_KEYS];
    const char *title_key, *title;
} kinds[] = {
    [GOLDEN_FILE_IMAGE] = {"an image"},
    [GOLDEN_FILE_GOLDEN_IMAGE] = {"a golden image"},
    [GOLDEN_FILE_RECORD] = {"a golden's counters"},
    [GOLDEN_FILE_RESULTS] = {"results", .keys = {"version", "name", "totals", "cases"}},
    [GOLDEN_FILE_PAGE] = {"a report", {"<!DOCTYPE html>*<title>Assay report</title>*"}},
    [GOLDEN_FILE_JUNIT] = {"JUnit XML",
                           {"<?xml *\n<testsuites>\n  <testsuite name=\"assay *",
                            "<?xml *\n" GOLDEN_MARKUP_MARK "*"}},
    [GOLDEN_FILE_SUMMARY] = {"a summary", {GOLDEN_MARKUP_MARK "\n## *"}},
    [GOLDEN_FILE_CERTIFICATE] = {"a certificate",
                                 .keys = {"version", "assay", "sdk", "extensions"}},
    [GOLDEN_FILE_SCHEMA] = {"a schema", .keys = {"$schema"}, .title_key = "title",
                            .title = "An Assay scene file"},
    [GOLDEN_FILE_TRACE] = {"a trace", {"ASSAYTRC*"}},
    [GOLDEN_FILE_COUNTERS] = {"counters", {"{\"frame\": *\"calls\": *"}},
    [GOLDEN_FILE_FINDINGS] = {"findings", {"{\n  \"calls\": *\"findings\": *"}},
    [GOLDEN_FILE_TIMELINE] = {"a timeline", .keys = {"frames"}, .title_key = "comment",
                              .title = "A random timeline of assay certify"},
};

static bool begins_like(const char *path, golden_file_kind kind) {
    char head[HEAD_SIZE] = "";
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    size_t length = 0;
    for (int byte; length + 1 < sizeof head && (byte = getc(file)) != EOF;)
        if (byte != '\r')
            head[length++] = (char)byte;
    fclose(file);
    const char *const *patterns = kinds[kind].beginnings;
    return fnmatch(patterns[0], head, 0) == 0 ||
           (patterns[1] && fnmatch(patterns[1], head, 0) == 0);
}

static bool has_keys(const json_t *value, golden_file_kind kind) {
    bool has_all = !kinds[kind].title ||
                   strcmp(golden_member(value, kinds[kind].title_key), kinds[kind].title) == 0;
    for (size_t at = 0; at < MOST_KEYS && kinds[kind].keys[at]; at++)
        has_all &= json_object_get(value, kinds[kind].keys[at]) != NULL;
    // Other test runners have results with such keys, but not with this outcome.
    if (kind == GOLDEN_FILE_RESULTS)
        has_all &= json_object_get(json_object_get(value, "totals"), "updated") != NULL;
    return has_all;
}

static assay_status recognize_json(const char *path, golden_file_kind kind, bool *is_ours,
                                   assay_error *error) {
    json_t *value = NULL;
    const assay_status status = assay_json_load(path, &value, NULL);
    *is_ours = status == ASSAY_OK && has_keys(value, kind);
    json_decref(value);
    return status == ASSAY_ERROR_MEMORY ? assay_fail_memory(error) : ASSAY_OK;
}

static bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

/// Whatever has a golden's name is one, and so is any PNG that a test names as its golden. A link
/// can lead to a designer's original, so its target has to speak for itself.
static bool is_golden_image(const char *path, const assay_bytes *bytes) {
    char target[PATH_MAX];
    if (realpath(path, target) && golden_file_stem_length(target) > 0)
        return true;
    return is_link(path) ? assay_png_is_ours(bytes->items, bytes->count)
                         : assay_is_png(bytes->items, bytes->count);
}

/// People edit records and merge them, so one is known by its keys, even if it no longer parses.
static bool is_record(const assay_bytes *bytes) {
    const char *text = (const char *)bytes->items;
    return strstr(text, "\"pixel_contract\"") && strstr(text, "\"frames\"");
}

static assay_status recognize(const char *path, golden_file_kind kind, bool *is_ours,
                              assay_error *error) {
    if (kinds[kind].keys[0])
        return recognize_json(path, kind, is_ours, error);
    if (kinds[kind].beginnings[0]) {
        *is_ours = begins_like(path, kind);
        return ASSAY_OK;
    }
    assay_bytes bytes;
    ASSAY_TRY(assay_file_read(path, ASSAY_IMAGE_MAX_FILE_SIZE, &bytes, error));
    *is_ours = kind == GOLDEN_FILE_RECORD         ? is_record(&bytes)
               : kind == GOLDEN_FILE_GOLDEN_IMAGE ? is_golden_image(path, &bytes)
                                                  : assay_png_is_ours(bytes.items, bytes.count);
    ASSAY_ARRAY_FREE(&bytes);
    return ASSAY_OK;
}

bool golden_file_is_ours(const char *path, golden_file_kind kind) {
    struct stat status;
    bool is_ours = false;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           recognize(path, kind, &is_ours, NULL) == ASSAY_OK && is_ours;
}

bool golden_identify(const char *path, golden_file_identity *identity) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *identity = (golden_file_identity){status.st_dev, status.st_ino};
    return true;
}

bool golden_is_same_file(const char *a, const char *b) {
    golden_file_identity one, other;
    return golden_identify(a, &one) && golden_identify(b, &other) && one.device == other.device &&
           one.inode == other.inode;
}

assay_status golden_file_claim(const char *path, golden_file_kind kind, const char *const *inputs,
                               assay_error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return ASSAY_OK;
    for (const char *const *input = inputs; input && *input; input++)
        if (S_ISREG(status.st_mode) && golden_is_same_file(path, *input))
            return assay_fail(error, ASSAY_ERROR_CONFLICT,
                              "%s: refusing to replace it, since it is an input of this command",
                              path);
    if (S_ISDIR(status.st_mode))
        return assay_fail(error, ASSAY_ERROR_CONFLICT, "%s: cannot write: it is a folder", path);
    bool is_ours = status.st_size == 0 || assay_is_stream(path);
    if (!is_ours)
        ASSAY_TRY(recognize(path, kind, &is_ours, error));
    return is_ours ? ASSAY_OK
                   : assay_fail(error, ASSAY_ERROR_CONFLICT,
                                "%s: refusing to replace it, since it %s %s that Assay wrote; move "
                                "it away, or name another place",
                                path, is_link(path) ? "links to a file that is not" : "is not",
                                kinds[kind].noun);
}

assay_status golden_file_remove(const char *path, golden_file_kind kind, const char *const *inputs,
                                assay_error *error) {
    ASSAY_TRY(golden_file_claim(path, kind, inputs, error));
    char target[PATH_MAX];
    if (assay_is_stream(path) || !realpath(path, target) || unlink(target) == 0 || errno == ENOENT)
        return ASSAY_OK;
    return assay_fail(error, ASSAY_ERROR_IO, "%s: cannot delete: %s", path, strerror(errno));
}

size_t golden_image_name_length(const char *text) {
    return *text >= 'a' && *text <= 'z' ? strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-") : 0;
}

/// "json", "FRAME.png" or "FRAME.NAME.png".
static bool is_golden_tail(const char *tail) {
    const size_t digits = strspn(tail, "0123456789");
    if (digits == 0 || tail[digits] != '.')
        return strcmp(tail, "json") == 0;
    tail += digits + 1;
    const size_t name = golden_image_name_length(tail);
    return strcmp(tail, "png") == 0 || (name > 0 && strcmp(tail + name, ".png") == 0);
}

size_t golden_file_stem_length(const char *path) {
    for (const char *at = assay_path_name(path); (at = strstr(at, GOLDEN_MARK)); at++)
        if (is_golden_tail(at + strlen(GOLDEN_MARK)))
            return (size_t)(at - path);
    return 0;
}
