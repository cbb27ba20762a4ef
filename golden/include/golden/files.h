/// The one place that decides whether Assay may overwrite or delete a file: only if it can tell,
/// from what the file holds, that it wrote it, and the file is no input of the command.
#pragma once

#include "assay/error.h"

/// What Assay writes.
typedef enum golden_file_kind {
    GOLDEN_FILE_IMAGE,        ///< a PNG that Assay encoded
    GOLDEN_FILE_GOLDEN_IMAGE, ///< a case's image, which an optimizer or another driver may have
                              ///< made
    GOLDEN_FILE_RECORD,       ///< `*.expected.json`
    GOLDEN_FILE_RESULTS,
    GOLDEN_FILE_PAGE,
    GOLDEN_FILE_JUNIT,
    GOLDEN_FILE_CERTIFICATE,
    GOLDEN_FILE_SCHEMA,
    GOLDEN_FILE_TRACE,
    GOLDEN_FILE_COUNTERS,
    GOLDEN_FILE_FINDINGS,
    GOLDEN_FILE_TIMELINE, ///< a scene that certification made up
    GOLDEN_FILE_SUMMARY,  ///< Markdown
} golden_file_kind;

/// Whether there is a file of this kind at `path`. Links are followed.
ASSAY_API bool golden_file_is_ours(const char *path, golden_file_kind kind);

/// Succeeds if writing `path` loses nothing: it is absent, empty, a stream such as /dev/stdout, or
/// Assay's own of this kind. It must be none of `inputs`, which ends with NULL and may be NULL.
/// Otherwise `ASSAY_ERROR_CONFLICT`, with a message that says what to do.
ASSAY_API assay_status golden_file_claim(const char *path, golden_file_kind kind,
                                         const char *const *inputs, assay_error *error);

/// Claims a file and deletes it. A link stays, and its target goes, so the next write follows it.
ASSAY_API assay_status golden_file_remove(const char *path, golden_file_kind kind,
                                          const char *const *inputs, assay_error *error);

/// The length of the stem in a path that is named like a golden file; 0 for any other path.
ASSAY_API size_t golden_file_stem_length(const char *path);
