/// What the processes of a run left in its folder. fakegl/driver/session writes it.
#pragma once

#include "base/memory.h"
#include "formats/json_file.h"

/// The frames of one surface.
typedef struct cli_run_surface {
    const char *folder;
    const json_t *facts; ///< Its entry in the report of its process.
    uint64_t frames;
} cli_run_surface;

/// A process that loaded the driver.
typedef struct cli_run_process {
    const char *folder;
    json_t *report;      ///< Its findings.json; NULL if it could not save its results.
    const json_t *facts; ///< The report's "process".
    /// In the order that the program made them, which is not always that of their folders.
    cli_run_surface *surfaces;
    size_t surface_count;
    uint64_t frames;    ///< Of the surface that has the most.
    bool was_dismissed; ///< Another process of the same executable told it to end.
} cli_run_process;

/// The processes of a run.
typedef ASSAY_ARRAY(cli_run_process) cli_run_processes;

/// Reads them from a run's folder, in the order that they reached the driver. Free them whatever it
/// returns.
assay_status cli_run_results_read(assay_arena *strings, const char *out,
                                  cli_run_processes *processes, assay_error *error);

/// Puts them in the order that they were started.
void cli_run_results_sort(cli_run_processes *processes);

/// Frees them.
void cli_run_results_free(cli_run_processes *processes);

/// A member of a report that is a number, or 0.
static inline uint64_t cli_number_in(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}
