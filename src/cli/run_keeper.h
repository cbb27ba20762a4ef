/// Runs a program so that the run always comes to an end, and no process of it is left.
#pragma once

#include "command.h"
#include "run_tree.h"

#include <sys/types.h>

/// How a run ended.
typedef struct cli_run_ending {
    pid_t program;
    bool has_exited; ///< By itself, with `wait_status`, and not because the run was ended.
    int wait_status;
    bool has_timed_out;
    int cancelling_signal;    ///< What told `assay` itself to stop, or 0.
    cli_tree_census leftover; ///< Processes that outlived the program without drawing.
} cli_run_ending;

/// Runs `command` until it has exited, and so has each process that writes results into `out`; or
/// until `timeout` seconds pass with no frame (0 is no limit), or `assay` is told to stop.
/// Such signals stay blocked afterwards, so that a second one cannot cost the reports.
assay_status cli_run_keep(cli_words command, const char *out, double timeout,
                          cli_run_ending *ending, assay_error *error);

/// A signal that has told `assay` to stop since then, or 0.
int cli_run_pending_signal(void);

/// Seconds, on a clock that never jumps.
double cli_seconds(void);
