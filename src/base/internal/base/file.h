/// Whole files and paths. Every error names the file.
#pragma once

#include "base/memory.h"

/// Reads a file of at most `limit` bytes into an empty array, with a NUL after its `count` bytes.
/// A missing file is `ASSAY_ERROR_NOT_FOUND`. After a failure the array is empty.
assay_status assay_file_read(const char *path, size_t limit, assay_bytes *bytes,
                             assay_error *error);

/// Writes a file, making its folders. Whatever happens, `path` is the old file or the whole new
/// one. A link is followed, and a file that is replaced keeps its permissions.
assay_status assay_file_write(const char *path, const void *data, size_t size, assay_error *error);

/// Makes a folder and those above it, as far as they are missing.
assay_status assay_folder_create(const char *path, assay_error *error);

/// Paths on the heap, which the list owns.
typedef ASSAY_ARRAY(char *) assay_paths;

/// Appends the files at any depth below `folder` whose names end in `suffix`, in any letter case.
/// The order is that of their bytes, folder by folder. Hidden names are skipped. Links are
/// followed, unless they lead back up; a broken one that may have been a folder is an error.
assay_status assay_folder_list(const char *folder, const char *suffix, assay_paths *paths,
                               assay_error *error);

/// Frees the paths. The list is empty again.
void assay_paths_free(assay_paths *paths);

/// Whether there is a folder at `path`.
bool assay_is_folder(const char *path);

/// Whether `path` is a device, a pipe or an open descriptor, which is written to and not replaced.
bool assay_is_stream(const char *path);

/// Whether there is anything at `path`.
bool assay_path_exists(const char *path);

/// The part of a path after its last slash.
const char *assay_path_name(const char *path);

/// Where a path written inside `file` leads: relative to that file's folder, unless it is absolute.
/// Backslashes separate folders too. On the heap, or NULL.
char *assay_path_beside(const char *file, const char *written);
