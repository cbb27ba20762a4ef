// Reading and atomically writing whole files, and walking folders.
#include "base/file.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static assay_status fail_errno(assay_error *error, const char *path, const char *action) {
    const assay_status status = errno == ENOENT ? ASSAY_ERROR_NOT_FOUND : ASSAY_ERROR_IO;
    return assay_fail(error, status, "%s: cannot %s: %s", path, action, strerror(errno));
}

static assay_status fail_too_large(assay_error *error, const char *path, size_t limit) {
    return assay_fail(error, ASSAY_ERROR_LIMIT, "%s: larger than the limit of %zu bytes", path,
                      limit);
}

/// Reads to the end, which for a pipe is not where its size says.
static assay_status read_all(int file, const char *path, size_t limit, assay_bytes *bytes,
                             assay_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return fail_errno(error, path, "read");
    for (size_t expected = (size_t)status.st_size; expected <= limit;) {
        if (!ASSAY_RESERVE(bytes, expected + 1))
            return assay_fail_memory(error);
        assay_expect_to_fill(bytes->items + bytes->count, expected - bytes->count);
        const ssize_t got = read(file, bytes->items + bytes->count, bytes->capacity - bytes->count);
        if (got < 0 && errno != EINTR)
            return fail_errno(error, path, "read");
        if (got == 0) {
            bytes->items[bytes->count] = '\0';
            return ASSAY_OK;
        }
        bytes->count += got > 0 ? (size_t)got : 0;
        expected = ASSAY_MAX(expected, bytes->count);
    }
    return fail_too_large(error, path, limit);
}

assay_status assay_file_read(const char *path, size_t limit, assay_bytes *bytes,
                             assay_error *error) {
    *bytes = (assay_bytes){0};
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_errno(error, path, "open");
    const assay_status status = read_all(file, path, limit, bytes, error);
    close(file);
    if (status != ASSAY_OK)
        ASSAY_ARRAY_FREE(bytes);
    return status;
}

/// Makes the folders named by the first `length` bytes of `path`.
static assay_status create_folders(const char *path, size_t length, assay_error *error) {
    char *folder = assay_copy_bytes(path, length);
    if (!folder)
        return assay_fail_memory(error);
    assay_status status = ASSAY_OK;
    for (size_t end = 1; end <= length && status == ASSAY_OK; end++) {
        if (end < length && path[end] != '/')
            continue;
        folder[end] = '\0';
        if (!assay_is_folder(folder) && mkdir(folder, 0777) != 0 && !assay_is_folder(folder))
            status = fail_errno(error, folder, "create the folder");
        folder[end] = path[end];
    }
    assay_free(folder);
    return status;
}

assay_status assay_folder_create(const char *path, assay_error *error) {
    return create_folders(path, strlen(path), error);
}

static bool write_and_close(const char *path, const char *mode, const void *data, size_t size) {
    FILE *file = fopen(path, mode);
    if (!file)
        return false;
    const bool written = size == 0 || fwrite(data, 1, size, file) == size;
    return fclose(file) == 0 && written;
}

bool assay_is_stream(const char *path) {
    struct stat status;
    return strncmp(path, "/dev/std", strlen("/dev/std")) == 0 ||
           strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static assay_status replace_file(const char *path, const void *data, size_t size,
                                 assay_error *error) {
    const int folder_length = (int)(assay_path_name(path) - path);
    ASSAY_TRY(create_folders(path, (size_t)folder_length, error));
    char *draft = assay_format("%.*s.assay-%d.tmp", folder_length, path, (int)gettid());
    if (!draft)
        return assay_fail_memory(error);
    struct stat old;
    const bool is_written = write_and_close(draft, "wbe", data, size);
    if (is_written && stat(path, &old) == 0)
        chmod(draft, old.st_mode & ACCESSPERMS);
    assay_status status = ASSAY_OK;
    if (!is_written || rename(draft, path) != 0) {
        status = fail_errno(error, path, "write");
        unlink(draft);
    }
    assay_free(draft);
    return status;
}

/// Follows links by hand, since the last may lead to a file that does not exist yet.
static assay_status write_behind_links(const char *path, int links_left, const void *data,
                                       size_t size, assay_error *error) {
    char target[PATH_MAX];
    const int length = (int)readlink(path, target, sizeof target);
    if (length < 0)
        return replace_file(path, data, size, error);
    if (links_left == 0)
        return assay_fail(error, ASSAY_ERROR_IO, "%s: cannot write: %s", path, strerror(ELOOP));
    const int folder_length = *target == '/' ? 0 : (int)(assay_path_name(path) - path);
    char *next = assay_format("%.*s%.*s", folder_length, path, length, target);
    const assay_status status = next ? write_behind_links(next, links_left - 1, data, size, error)
                                     : assay_fail_memory(error);
    assay_free(next);
    return status;
}

assay_status assay_file_write(const char *path, const void *data, size_t size, assay_error *error) {
    enum {
        MOST_LINKS = 16
    };
    if (assay_is_stream(path))
        return write_and_close(path, "abe", data, size) ? ASSAY_OK
                                                        : fail_errno(error, path, "write");
    return write_behind_links(path, MOST_LINKS, data, size, error);
}

static int is_shown(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/// A folder that is being listed, and the way down to it.
typedef struct listing {
    const char *folder, *suffix;
    assay_paths *paths;
    const struct listing *above;
    struct stat status;
} listing;

static assay_status list_folder(listing *it, assay_error *error);

static assay_status list_entry(const listing *it, const char *name, assay_error *error) {
    char *path =
        assay_format("%s%s%s", it->folder, assay_has_suffix(it->folder, "/") ? "" : "/", name);
    if (!path)
        return assay_fail_memory(error);
    struct stat entry;
    assay_status status = ASSAY_OK;
    if (assay_is_folder(path)) {
        status = list_folder(&(listing){path, it->suffix, it->paths, it}, error);
    } else if (!strchr(name, '.') && lstat(path, &entry) == 0 && stat(path, &entry) != 0) {
        status = fail_errno(error, path, "follow the link");
    } else if (assay_has_suffix(name, it->suffix)) {
        if (ASSAY_PUSH(it->paths, path))
            return ASSAY_OK;
        status = assay_fail_memory(error);
    }
    assay_free(path);
    return status;
}

static assay_status list_folder(listing *it, assay_error *error) {
    if (stat(it->folder, &it->status) != 0)
        return fail_errno(error, it->folder, "list");
    for (const listing *above = it->above; above; above = above->above)
        if (above->status.st_dev == it->status.st_dev && above->status.st_ino == it->status.st_ino)
            return ASSAY_OK;
    struct dirent **entries;
    const int count = scandir(it->folder, &entries, is_shown, by_bytes);
    if (count < 0)
        return fail_errno(error, it->folder, "list");
    assay_status status = ASSAY_OK;
    for (int at = 0; at < count; at++) {
        if (status == ASSAY_OK)
            status = list_entry(it, entries[at]->d_name, error);
        free(entries[at]);
    }
    free(entries);
    return status;
}

assay_status assay_folder_list(const char *folder, const char *suffix, assay_paths *paths,
                               assay_error *error) {
    return list_folder(&(listing){folder, suffix, paths}, error);
}

void assay_paths_free(assay_paths *paths) {
    for (size_t at = 0; at < paths->count; at++)
        assay_free(paths->items[at]);
    ASSAY_ARRAY_FREE(paths);
}

bool assay_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool assay_path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

const char *assay_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *assay_path_beside(const char *file, const char *written) {
    const int folder_length = written[0] == '/' ? 0 : (int)(assay_path_name(file) - file);
    char *path = assay_format("%.*s%s", folder_length, file, written);
    for (char *at = path ? path + folder_length : NULL; at && *at; at++)
        if (*at == '\\')
            *at = '/';
    return path;
}
