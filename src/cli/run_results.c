// Reads what the processes of a run left, and puts it in an order that timing has no part in.
#include "run_results.h"

#include "base/file.h"
#include "run_folder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/// Processes and threads that run side by side reach the driver in any order, but are started in
/// one: that of their "birth".
static int by_birth(const json_t *first, const json_t *second) {
    const char *key =
        cli_number_in(first, "birth") != cli_number_in(second, "birth") ? "birth" : "number";
    const uint64_t a = cli_number_in(first, key), b = cli_number_in(second, key);
    return (a > b) - (a < b);
}

static int by_surface_birth(const void *a, const void *b) {
    return by_birth(((const cli_run_surface *)a)->facts, ((const cli_run_surface *)b)->facts);
}

static int by_process_birth(const void *a, const void *b) {
    return by_birth(((const cli_run_process *)a)->facts, ((const cli_run_process *)b)->facts);
}

static const char *file_in(assay_arena *strings, const char *folder, const char *name) {
    return folder ? assay_arena_format(strings, "%s/%s", folder, name) : NULL;
}

static assay_status count_lines(const char *path, uint64_t *lines, assay_error *error) {
    FILE *file = fopen(path, "re");
    if (!file)
        return assay_fail(error, ASSAY_ERROR_IO, "%s: cannot open: %s", path, strerror(errno));
    for (int byte; (byte = getc_unlocked(file)) != EOF;)
        *lines += byte == '\n';
    fclose(file);
    return ASSAY_OK;
}

static assay_status read_surfaces(assay_arena *strings, cli_run_process *process,
                                  assay_error *error) {
    const json_t *listed = json_object_get(process->report, "surfaces");
    process->surfaces = ASSAY_ARENA_NEW(strings, cli_run_surface, json_array_size(listed) + 1);
    if (!process->surfaces)
        return assay_fail_memory(error);
    for (uint32_t at = 0; at < json_array_size(listed); at++) {
        cli_run_surface surface = {cli_run_part(strings, process->folder, CLI_RUN_SURFACE, at + 1),
                                   json_array_get(listed, at)};
        const char *counters = file_in(strings, surface.folder, "counters.jsonl");
        ASSAY_TRY(counters ? count_lines(counters, &surface.frames, error)
                           : assay_fail_memory(error));
        process->surfaces[process->surface_count++] = surface;
        process->frames = ASSAY_MAX(process->frames, surface.frames);
    }
    qsort(process->surfaces, process->surface_count, sizeof(cli_run_surface), by_surface_birth);
    return ASSAY_OK;
}

static assay_status read_process(assay_arena *strings, cli_run_process *process,
                                 assay_error *error) {
    const char *path = file_in(strings, process->folder, "findings.json");
    if (!path)
        return assay_fail_memory(error);
    if (!assay_path_exists(path))
        return ASSAY_OK;
    ASSAY_TRY(assay_json_load(path, &process->report, error));
    process->facts = json_object_get(process->report, "process");
    return read_surfaces(strings, process, error);
}

static void read_dismissals(assay_arena *strings, const char *out, cli_run_processes *processes) {
    const char *path = file_in(strings, out, CLI_RUN_DISMISSALS);
    FILE *file = path ? fopen(path, "rbe") : NULL;
    if (!file)
        return;
    for (pid_t id; fread(&id, sizeof id, 1, file) == 1;)
        for (size_t at = 0; at < processes->count; at++)
            processes->items[at].was_dismissed |=
                cli_number_in(processes->items[at].facts, "id") == (uint64_t)id;
    fclose(file);
}

assay_status cli_run_results_read(assay_arena *strings, const char *out,
                                  cli_run_processes *processes, assay_error *error) {
    for (uint32_t number = 1;; number++) {
        const char *folder = cli_run_part(strings, out, CLI_RUN_PROCESS, number);
        const char *counters = file_in(strings, folder, "counters.jsonl");
        if (counters && !assay_path_exists(counters))
            break;
        if (!counters || !ASSAY_PUSH(processes, (cli_run_process){folder}))
            return assay_fail_memory(error);
        ASSAY_TRY(read_process(strings, &processes->items[processes->count - 1], error));
    }
    read_dismissals(strings, out, processes);
    return ASSAY_OK;
}

void cli_run_results_sort(cli_run_processes *processes) {
    if (processes->count > 1)
        qsort(processes->items, processes->count, sizeof(cli_run_process), by_process_birth);
}

void cli_run_results_free(cli_run_processes *processes) {
    for (size_t at = 0; at < processes->count; at++)
        json_decref(processes->items[at].report);
    ASSAY_ARRAY_FREE(processes);
}
