/// The parts of `assay run`: its settings, starting the program, and judging what that left.
#pragma once

#include "fakegl/driver.h"
#include "review.h"

/// What the command line says. A number that was not given is -1 if 0 means something.
typedef struct cli_run_settings {
    const char *out, *golden;
    bool update, strict, minimum_limits;
    int64_t frames;
    cli_words allow;
    int frame_end; ///< A `fakegl_frame_end`.
    double fixed_time;
    int64_t fence_delay;
    int64_t lose_at_call, lose_at_frame, fail_allocation;
    cli_reports reports;
} cli_run_settings;

/// Runs the program on the drop-in libraries, and gives its wait status.
assay_status cli_run_program(const cli_run_settings *settings, cli_words command, int *wait_status,
                             assay_error *error);

/// What one process of the program is judged by.
typedef struct cli_run_process {
    const cli_run_settings *settings;
    const char *folder; ///< What it left.
    uint32_t allowed;   ///< A bit for each `fakegl_finding_kind`.
    golden_case *test;
} cli_run_process;

/// Adds the process's frames and findings to its case.
void cli_run_judge(const cli_run_process *process);

/// The kind of finding that has the first `length` bytes of `name` as its name, or -1.
int cli_finding_named(const char *name, size_t length);
