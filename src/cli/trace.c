// `assay trace`: the group of commands, and what they share.
#include "trace.h"

#include <inttypes.h>

assay_status cli_trace_open(const char *path, fakegl_trace **trace, assay_error *error) {
    ASSAY_TRY(fakegl_trace_open(path, trace, error));
    if (!fakegl_trace_is_complete(*trace))
        fprintf(stderr, "assay: warning: %s was not finished; reading up to its last whole frame\n",
                path);
    return ASSAY_OK;
}

void cli_trace_print_item(const char *prefix, const fakegl_trace_item *item) {
    if (item->kind == FAKEGL_TRACE_CALL)
        printf("%s%7" PRIu64 " %s\n", prefix, item->call, item->text);
    else
        printf("%s%7s # %s\n", prefix, "", item->kind ? item->text : "end of the trace");
}

assay_status cli_trace_lacks_frame(const char *path, uint64_t frame, assay_error *error) {
    return assay_fail(error, ASSAY_ERROR_NOT_FOUND, "%s: the trace has no frame %" PRIu64, path,
                      frame);
}

cli_exit cli_trace_exit(assay_status status, const assay_error *error) {
    fflush(stdout);
    return status == ASSAY_OK ? CLI_EXIT_OK : cli_fail("%s", error->message);
}

const cli_command cli_trace_command = {
    .name = "trace",
    .summary = "Read, compare and replay the traces of 'assay run'.",
    .description = "A trace holds every GL call of a run, with its data. Calls count from 1 and "
                   "frames from 0, as in findings.",
    .examples =
        (const cli_example[]){
            {"assay trace pixel assay-run/run.trace 40 30", "Show what drew one pixel."}, {0}},
    .subcommands =
        (const cli_command *const[]){&cli_trace_dump_command, &cli_trace_stats_command,
                                     &cli_trace_replay_command, &cli_trace_diff_command,
                                     &cli_trace_pixel_command, &cli_trace_cost_command, NULL},
};
