/// The folders of a run: that of its results, which it holds for itself alone, and their parts.
#pragma once

#include "base/memory.h"

/// The names of a frame's images, for `fnmatch` with FNM_EXTMATCH.
#define CLI_RUN_FRAME_PATTERN                                                                      \
    "frame-?([1-9]*([0-9]))[0-9][0-9][0-9][0-9]"                                                   \
    "?(.?(target+([0-9])-)@(color+([0-9])|depth|stencil)).png"

/// In the run's folder while it lasts: the `pid_t` of each process that the program has ended on
/// purpose. fakegl/exit.c writes it.
#define CLI_RUN_DISMISSALS ".assay-dismissals"

/// The parts of a folder of results or goldens are `process-2/`, `surface-2/` and so on.
#define CLI_RUN_PROCESS "process"
#define CLI_RUN_SURFACE "surface"

/// The part of `folder` with this number. The first is the folder itself. NULL if memory ran out,
/// or if `folder` is NULL.
const char *cli_run_part(assay_arena *strings, const char *folder, const char *kind,
                         uint32_t number);

/// The number in a name such as "process-2", or 0 if it is not that of a part of this kind.
uint32_t cli_run_part_number(const char *name, const char *kind);

/// Takes `wanted` for this run, or `run-2/` and so on inside it while other runs hold those before.
/// The folder is held until `assay` and its keeper have ended.
assay_status cli_run_folder_take(assay_arena *strings, const char *wanted, const char **taken,
                                 assay_error *error);

/// Removes the results that an earlier run left. If a file of the user's has the name of a result,
/// it fails and removes nothing.
assay_status cli_run_folder_clear(assay_arena *strings, const char *out, assay_error *error);

/// Removes the hidden working files that a process leaves if it is killed.
assay_status cli_run_folder_sweep(assay_arena *strings, const char *out, assay_error *error);

/// What can be seen of a run in progress.
typedef struct cli_run_progress {
    uint64_t frames_mark; ///< Changes whenever a frame ends.
    bool has_drawer;      ///< A process that has reached the driver is alive.
} cli_run_progress;

/// Looks at the folder that a run has taken.
cli_run_progress cli_run_folder_progress(const char *out);
