/// The subcommands of `assay trace`, and what they share.
#pragma once

#include "command.h"
#include "fakegl/trace.h"

/// In trace_read.c, trace_diff.c, trace_replay.c and trace_cost.c.
extern const cli_command cli_trace_dump_command, cli_trace_stats_command, cli_trace_diff_command,
    cli_trace_replay_command, cli_trace_pixel_command, cli_trace_cost_command;

/// Opens a trace, and warns if its program did not finish.
assay_status cli_trace_open(const char *path, fakegl_trace **trace, assay_error *error);

/// Prints an entry of a trace as one line, after `prefix`.
void cli_trace_print_item(const char *prefix, const fakegl_trace_item *item);

/// The failure of asking for a frame that a trace does not have.
assay_status cli_trace_lacks_frame(const char *path, uint64_t frame, assay_error *error);

/// The exit status for how a command ended, after printing the error if it failed.
cli_exit cli_trace_exit(assay_status status, const assay_error *error);
