/// Ways to spoil something that passes. After each, Assay must fail, and leave the user's files be.
#pragma once

#include <stddef.h>

/// The start of a subject's `functions`: those of spoil.sh.
#define SPOIL_FUNCTIONS "source='" TEST_SOURCE_DIR "'; . \"$source/tests/review/spoil.sh\"\n"

/// One way. Its scripts are for `sh -e`. They run in a fresh copy of the subject's folder, with
/// `assay` on the PATH, and with the subject's functions.
typedef struct spoiling {
    const char *name;
    const char *spoil;   ///< must succeed; may be NULL
    const char *command; ///< must exit with `status`; NULL for the subject's own
    int status;
    const char *says; ///< part of what the command prints
    const char *then; ///< must succeed afterwards; may be NULL
} spoiling;

/// Something that passes, and its rows.
typedef struct spoiled_subject {
    const char *functions; ///< shell functions for all of its scripts
    const char *make;      ///< fills an empty folder
    const char *command;   ///< passes there
    const spoiling *rows;
    size_t row_count;
} spoiled_subject;

/// No command may add, change or remove a file, except below `out/` and `assay-*/` at any depth.
extern const spoiled_subject spoiled_suite, spoiled_commands, spoiled_run;
