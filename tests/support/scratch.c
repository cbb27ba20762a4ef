// The scratch folder, and strings that live as long as the test program.
#include "support/test.h"

#include "base/file.h"
#include "base/text.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static assay_arena strings;
static const char *folder;
static pid_t owner;

char *test_format(const char *format, ...) {
    assay_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    assay_text_format_list(&text, format, arguments);
    va_end(arguments);
    char *kept = assay_arena_string(&strings, text.data);
    assay_text_free(&text);
    assert_non_null(kept);
    return kept;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    enum {
        OPEN_FOLDERS = 16
    };
    if (getpid() == owner)
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *test_path(const char *name) {
    if (!folder) {
        folder = mkdtemp(test_format("%s/assay test XXXXXX", P_tmpdir));
        assert_non_null(folder);
        owner = getpid();
        atexit(remove_folder);
    }
    return test_format("%s/%s", folder, name);
}

const char *test_write(const char *name, const char *text) {
    const char *path = test_path(name);
    assay_error error = {0};
    assert_ok(assay_file_write(path, text, strlen(text), &error), &error);
    return path;
}

const char *test_read(const char *path) {
    assay_bytes bytes;
    assay_error error = {0};
    assert_ok(assay_file_read(path, PTRDIFF_MAX, &bytes, &error), &error);
    const char *kept = assay_arena_copy(&strings, bytes.items, bytes.count);
    ASSAY_ARRAY_FREE(&bytes);
    assert_non_null(kept);
    return kept;
}
