// The folder of a run's results: taking it, clearing it, and seeing that frames arrive in it.
#include "run_folder.h"

#include "base/file.h"
#include "formats/spool.h"
#include "golden/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/// The names that the driver writes, exactly: a user's `frame-0001.good.png` is none of them.
static const struct {
    const char *pattern;
    golden_file_kind kind;
} result_files[] = {
    {CLI_RUN_FRAME_PATTERN, GOLDEN_FILE_IMAGE},
    {"counters.jsonl", GOLDEN_FILE_COUNTERS},
    {"findings.json", GOLDEN_FILE_FINDINGS},
    {"run.trace", GOLDEN_FILE_TRACE},
};

const char *cli_run_part(assay_arena *strings, const char *folder, const char *kind,
                         uint32_t number) {
    return number == 1 || !folder ? folder
                                  : assay_arena_format(strings, "%s/%s-%u", folder, kind, number);
}

uint32_t cli_run_part_number(const char *name, const char *kind) {
    const size_t length = strlen(kind);
    if (strncmp(name, kind, length) != 0 ||
        fnmatch("-[1-9]*([0-9])", name + length, FNM_EXTMATCH) != 0)
        return 0;
    const unsigned long long number = strtoull(name + length + 1, NULL, 10);
    return number > 1 && number < UINT32_MAX ? (uint32_t)number : 0;
}

/// `assay_file_write` names a draft after its thread. Another command may be writing here too.
static bool is_abandoned_draft(const char *name) {
    return fnmatch(".assay-[1-9]*([0-9]).tmp", name, FNM_EXTMATCH) == 0 &&
           kill((pid_t)strtol(name + strlen(".assay-"), NULL, 10), 0) != 0 && errno == ESRCH;
}

/// `golden_file_claim` or `golden_file_remove`; or NULL, to remove only what was left half done.
typedef assay_status file_action(const char *path, golden_file_kind kind, const char *const *inputs,
                                 assay_error *error);

static assay_status visit_results(assay_arena *strings, const char *folder, file_action *act,
                                  assay_error *error);

static assay_status visit_entry(assay_arena *strings, const char *folder, const char *name,
                                file_action *act, assay_error *error) {
    const char *path = assay_arena_format(strings, "%s/%s", folder, name);
    if (!path)
        return assay_fail_memory(error);
    if (!act && (strcmp(name, ASSAY_SPOOL_FILE) == 0 || strcmp(name, CLI_RUN_DISMISSALS) == 0 ||
                 is_abandoned_draft(name)))
        unlink(path);
    for (size_t i = 0; act && i < ASSAY_COUNT(result_files); i++)
        if (fnmatch(result_files[i].pattern, name, FNM_EXTMATCH) == 0)
            return act(path, result_files[i].kind, NULL, error);
    if (!cli_run_part_number(name, CLI_RUN_PROCESS) && !cli_run_part_number(name, CLI_RUN_SURFACE))
        return ASSAY_OK;
    ASSAY_TRY(visit_results(strings, path, act, error));
    if (act == golden_file_remove)
        rmdir(path); // It stays if it holds anything else.
    return ASSAY_OK;
}

static assay_status visit_results(assay_arena *strings, const char *folder, file_action *act,
                                  assay_error *error) {
    DIR *listing = opendir(folder);
    if (!listing)
        return assay_fail(error, ASSAY_ERROR_IO, "%s: cannot list: %s", folder, strerror(errno));
    assay_status status = ASSAY_OK;
    for (const struct dirent *entry; status == ASSAY_OK && (entry = readdir(listing));)
        status = visit_entry(strings, folder, entry->d_name, act, error);
    closedir(listing);
    return status;
}

/// The lock is on the folder itself, and lasts as long as the descriptor, which is never closed.
static assay_status try_to_hold(const char *folder, bool *is_held, assay_error *error) {
    ASSAY_TRY(assay_folder_create(folder, error));
    const int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    *is_held = lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0;
    const int failure = errno;
    if (!*is_held && lock >= 0)
        close(lock);
    return *is_held || failure == EWOULDBLOCK
               ? ASSAY_OK
               : assay_fail(error, ASSAY_ERROR_IO, "%s: cannot lock the folder: %s", folder,
                            strerror(failure));
}

assay_status cli_run_folder_take(assay_arena *strings, const char *wanted, const char **taken,
                                 assay_error *error) {
    *taken = NULL;
    for (uint32_t number = 1; !*taken; number++) {
        const char *folder = cli_run_part(strings, wanted, "run", number);
        bool is_held = false;
        ASSAY_TRY(folder ? try_to_hold(folder, &is_held, error) : assay_fail_memory(error));
        *taken = is_held ? folder : NULL;
    }
    return ASSAY_OK;
}

assay_status cli_run_folder_clear(assay_arena *strings, const char *out, assay_error *error) {
    ASSAY_TRY(visit_results(strings, out, golden_file_claim, error));
    ASSAY_TRY(cli_run_folder_sweep(strings, out, error));
    return visit_results(strings, out, golden_file_remove, error);
}

assay_status cli_run_folder_sweep(assay_arena *strings, const char *out, assay_error *error) {
    return visit_results(strings, out, NULL, error);
}

/// A process keeps a lock on its counters while it lives, and touches them at each frame.
static bool look_at_process(const char *counters, cli_run_progress *progress) {
    const int file = counters ? open(counters, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    struct stat status;
    if (fstat(file, &status) == 0 && status.st_size > 0)
        progress->frames_mark +=
            (uint64_t)(status.st_size + status.st_mtim.tv_sec + status.st_mtim.tv_nsec);
    progress->has_drawer |= flock(file, LOCK_SH | LOCK_NB) != 0;
    close(file);
    return true;
}

cli_run_progress cli_run_folder_progress(const char *out) {
    cli_run_progress progress = {0};
    assay_arena strings = {0};
    for (uint32_t number = 1;; number++) {
        const char *folder = cli_run_part(&strings, out, CLI_RUN_PROCESS, number);
        if (!folder ||
            !look_at_process(assay_arena_format(&strings, "%s/counters.jsonl", folder), &progress))
            break;
    }
    assay_arena_free(&strings);
    return progress;
}
