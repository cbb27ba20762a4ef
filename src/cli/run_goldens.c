// Finds the goldens of a run, so that a process or a surface that has gone is missed.
#include "run_goldens.h"

#include "base/file.h"
#include "formats/json_file.h"
#include "profile.h"
#include "run_folder.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

typedef struct search {
    assay_arena *strings;
    const char *folder;
    cli_run_goldens *goldens;
    assay_error *error;
} search;

const char *cli_run_stem(assay_arena *strings, const char *folder, uint32_t process,
                         uint32_t surface) {
    const char *part = cli_run_part(
        strings, cli_run_part(strings, folder, CLI_RUN_PROCESS, process), CLI_RUN_SURFACE, surface);
    return part ? assay_arena_format(strings, "%s/run", part) : NULL;
}

/// A record that cannot be read is counted all the same; its case will say what is wrong with it.
static assay_status add_surface(search *self, uint32_t process, uint32_t surface) {
    const char *stem = cli_run_stem(self->strings, self->folder, process, surface);
    const char *path = stem ? assay_arena_format(self->strings, "%s.expected.json", stem) : NULL;
    if (!path)
        return assay_fail_memory(self->error);
    json_t *record;
    if (assay_json_load(path, &record, NULL) == ASSAY_ERROR_NOT_FOUND)
        return ASSAY_OK;
    const json_t *frames = json_object_get(record, "frames");
    const json_t *last = json_array_get(frames, json_array_size(frames) - 1);
    const json_t *through = json_object_get(last, "through");
    const cli_run_golden found = {
        process, surface, stem,
        last ? (uint64_t)json_integer_value(through ? through : json_object_get(last, "frame")) + 1
             : 0};
    cli_run_goldens *goldens = self->goldens;
    goldens->is_one_sequence |= json_integer_value(json_object_get(record, "version")) == 1;
    goldens->last_process = ASSAY_MAX(goldens->last_process, process);
    goldens->last_surface = ASSAY_MAX(goldens->last_surface, surface);
    json_decref(record);
    return ASSAY_PUSH(&goldens->parts, found) ? ASSAY_OK : assay_fail_memory(self->error);
}

/// The folder of the first process holds those of the others.
static assay_status add_process(search *self, uint32_t process) {
    const char *folder = cli_run_part(self->strings, self->folder, CLI_RUN_PROCESS, process);
    if (!folder)
        return assay_fail_memory(self->error);
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT ? ASSAY_OK
                               : assay_fail(self->error, ASSAY_ERROR_IO, "%s: cannot list: %s",
                                            folder, strerror(errno));
    assay_status status = add_surface(self, process, 1);
    for (const struct dirent *entry; status == ASSAY_OK && (entry = readdir(listing));) {
        const uint32_t surface = cli_run_part_number(entry->d_name, CLI_RUN_SURFACE);
        const uint32_t other = cli_run_part_number(entry->d_name, CLI_RUN_PROCESS);
        if (surface)
            status = add_surface(self, process, surface);
        else if (other && process == 1)
            status = add_process(self, other);
    }
    closedir(listing);
    return status;
}

static int by_place(const void *a, const void *b) {
    const cli_run_golden *first = a, *second = b;
    const int64_t difference = first->process != second->process
                                   ? (int64_t)first->process - second->process
                                   : (int64_t)first->surface - second->surface;
    return (difference > 0) - (difference < 0);
}

static assay_status list_twins(assay_arena *strings, const char *folder, cli_run_goldens *goldens,
                               assay_error *error) {
    char absolute[PATH_MAX];
    const size_t count = folder && realpath(folder, absolute) ? goldens->parts.count : 0;
    goldens->twins = ASSAY_ARENA_NEW(strings, const char *, count + 1);
    if (!goldens->twins)
        return assay_fail_memory(error);
    goldens->twins[count] = NULL;
    for (size_t at = 0; at < count; at++) {
        const cli_run_golden *part = &goldens->parts.items[at];
        const char *stem = cli_run_stem(strings, absolute, part->process, part->surface);
        if (!stem || !(goldens->twins[at] = assay_arena_format(strings, "%s.expected.", stem)))
            return assay_fail_memory(error);
    }
    return ASSAY_OK;
}

assay_status cli_run_goldens_find(assay_arena *strings, const char *folder,
                                  cli_run_goldens *goldens, assay_error *error) {
    *goldens = (cli_run_goldens){0};
    if (folder)
        ASSAY_TRY(add_process(&(search){strings, folder, goldens, error}, 1));
    if (goldens->parts.count > 1)
        qsort(goldens->parts.items, goldens->parts.count, sizeof(cli_run_golden), by_place);
    return list_twins(strings, folder, goldens, error);
}

assay_status cli_run_goldens_profile(const cli_run_goldens *goldens, const char **name,
                                     assay_error *error) {
    *name = NULL;
    for (size_t at = 0; at < goldens->parts.count; at++) {
        const char *stem = goldens->parts.items[at].stem, *own;
        ASSAY_TRY(cli_stored_profile(stem, &own, error));
        if (own && *name && strcmp(own, *name) != 0)
            return assay_fail(error, ASSAY_ERROR_CONFLICT,
                              "%s.expected.json is of the profile %s, and other goldens of the run "
                              "are of %s. Choose one with --profile",
                              stem, own, *name);
        if (own)
            *name = own;
    }
    return ASSAY_OK;
}

cli_run_golden *cli_run_golden_of(const cli_run_goldens *goldens, uint32_t process,
                                  uint32_t surface) {
    const cli_run_golden wanted = {process, surface};
    return goldens->parts.count == 0 ? NULL
                                     : bsearch(&wanted, goldens->parts.items, goldens->parts.count,
                                               sizeof wanted, by_place);
}
