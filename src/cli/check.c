// `assay check`: checks scene files on several threads.
#include "check_case.h"
#include "check_find.h"
#include "profile.h"
#include "review.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_JOBS = 256
};

typedef struct settings {
    cli_reports reports;
    bool update, update_missing, update_all, obsolete, prune, list, verbose;
    const char *shard, *profile;
    int64_t jobs;
    cli_words filters, modules;
} settings;

typedef struct run {
    const settings *given;
    golden_suite *suite;
    cli_extensions extensions;
    assay_paths cases;
    uint32_t gpu_threads;

    pthread_mutex_t lock;     ///< guards all that follows
    golden_verdict *verdicts; ///< `details` is NULL while a case has none
    size_t started, printed;
} run;

/// Prints the verdicts that are next in order, so that the output does not depend on the threads.
static void print_ready(run *it) {
    const bool shows_progress = isatty(STDERR_FILENO);
    if (shows_progress)
        fputs("\r\033[K", stderr);
    for (; it->printed < it->cases.count && it->verdicts[it->printed].details; it->printed++) {
        const golden_verdict verdict = it->verdicts[it->printed];
        if (it->given->verbose || verdict.outcome != GOLDEN_PASSED || *verdict.details)
            cli_print_verdict(it->cases.items[it->printed], verdict);
    }
    fflush(stdout);
    if (shows_progress && it->printed < it->cases.count)
        fprintf(stderr, "[%zu/%zu] %.60s", it->printed, it->cases.count,
                it->cases.items[it->printed]);
}

static void *work(void *running) {
    run *it = running;
    cli_checker checker = {it->suite, it->extensions.list.items, it->gpu_threads,
                           it->given->profile};
    pthread_mutex_lock(&it->lock);
    while (it->started < it->cases.count) {
        const size_t index = it->started++;
        pthread_mutex_unlock(&it->lock);
        const golden_verdict verdict = cli_check_case(&checker, it->cases.items[index]);
        pthread_mutex_lock(&it->lock);
        it->verdicts[index] = verdict;
        print_ready(it);
    }
    pthread_mutex_unlock(&it->lock);
    cli_checker_close(&checker);
    return NULL;
}

static size_t count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

static assay_status check_all(run *it, assay_error *error) {
    it->verdicts = assay_allocate(it->cases.count, sizeof *it->verdicts);
    if (!it->verdicts)
        return assay_fail_memory(error);
    const size_t wanted = it->given->jobs ? (size_t)it->given->jobs : count_cores();
    const size_t jobs = ASSAY_MIN(ASSAY_MIN(wanted, MOST_JOBS), it->cases.count);
    // The cores go to whole cases when there are several, and otherwise to the tiles of one.
    it->gpu_threads = jobs > 1 && !getenv("ASSAY_THREADS");
    pthread_t threads[MOST_JOBS];
    size_t started = 0;
    while (started + 1 < jobs && pthread_create(&threads[started], NULL, work, it) == 0)
        started++;
    work(it);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    return ASSAY_OK;
}

static assay_status describe_suite(const settings *given, cli_words operands,
                                   golden_suite_desc *desc, assay_error *error) {
    *desc = cli_suite_desc("assay check", given->list ? &(cli_reports){0} : &given->reports);
    desc->filters = given->filters.items;
    desc->inputs = operands.items;
    desc->update_hint = "assay check --update";
    desc->update = given->update_all       ? GOLDEN_UPDATE_ALL
                   : given->update         ? GOLDEN_UPDATE_CHANGED
                   : given->update_missing ? GOLDEN_UPDATE_MISSING
                                           : GOLDEN_UPDATE_NONE;
    if (!desc->report_dir) {
        desc->report_dir = CLI_DEFAULT_REPORT_DIR;
        desc->report_only_failures = true;
    }
    uint32_t shard[2] = {1, 0};
    if (given->shard &&
        (!cli_read_numbers(given->shard, '/', shard, 2) || shard[0] < 1 || shard[0] > shard[1]))
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "--shard takes I/N, with I from 1 to N, not \"%s\"", given->shard);
    desc->shard_index = shard[0] - 1;
    desc->shard_count = shard[1];
    return ASSAY_OK;
}

/// An option that another would silence is a slip.
static assay_status check_options(const settings *given, assay_error *error) {
    const bool sweeps = given->obsolete || given->prune;
    const int updates = given->update + given->update_missing + given->update_all;
    const char *slip = NULL;
    if (sweeps && (given->filters.count || given->shard))
        slip = "--obsolete and --prune need a whole run, with no --filter or --shard";
    else if (given->update_missing && updates > 1)
        slip = "--update-missing keeps the goldens that --update and --update-all replace";
    else if (given->list && (updates || sweeps || cli_wants_reports(&given->reports)))
        slip = "--list checks nothing, so it cannot update, prune or report";
    return slip ? assay_fail(error, ASSAY_ERROR_ARGUMENT, "%s", slip) : ASSAY_OK;
}

static void print_obsolete(const char *path) {
    printf("obsolete %s\n", path);
}

static void print_pruned(const char *path) {
    printf("pruned  %s\n", path);
}

static assay_status sweep(const run *it, cli_words operands, assay_error *error) {
    const bool prune = it->given->prune;
    for (size_t at = 0; (prune || it->given->obsolete) && at < operands.count; at++)
        if (assay_is_folder(operands.items[at]))
            ASSAY_TRY(golden_suite_obsolete(it->suite, operands.items[at], prune,
                                            prune ? print_pruned : print_obsolete, error));
    return ASSAY_OK;
}

static assay_status start(run *it, golden_suite_desc *desc, cli_words operands,
                          assay_error *error) {
    const settings *given = it->given;
    // The suite comes first, so that no error leaves the reports of an earlier run.
    assay_error slip;
    const assay_status described = describe_suite(given, operands, desc, &slip);
    ASSAY_TRY(golden_suite_create(desc, &it->suite, error));
    if (described != ASSAY_OK)
        return assay_fail(error, described, "%s", slip.message);
    ASSAY_TRY(check_options(given, error));
    ASSAY_TRY(fakegl_profile_resolve(given->profile, false, &(const char *){NULL}, error));
    ASSAY_TRY(cli_extensions_open(given->modules, &it->extensions, error));
    const cli_search search = {it->suite, it->extensions.list.items,
                               given->obsolete || given->prune};
    return cli_find_cases(&search, operands, &it->cases, error);
}

static cli_exit check(run *it, cli_words operands) {
    golden_suite_desc desc;
    assay_error error = {0};
    if (start(it, &desc, operands, &error) != ASSAY_OK)
        return cli_abandon_suite(it->suite, error.message);
    if (it->given->list) {
        for (size_t at = 0; at < it->cases.count; at++)
            puts(it->cases.items[at]);
        return CLI_EXIT_OK;
    }
    if (check_all(it, &error) != ASSAY_OK || sweep(it, operands, &error) != ASSAY_OK)
        golden_suite_fault(it->suite, "%s", error.message);
    return cli_finish_suite(it->suite, &desc);
}

static cli_exit run_check(const void *given, cli_words operands) {
    run it = {given, .lock = PTHREAD_MUTEX_INITIALIZER};
    const cli_exit result =
        check(&it, operands.count ? operands : (cli_words){(const char *[]){".", NULL}, 1});
    assay_free(it.verdicts);
    assay_paths_free(&it.cases);
    cli_extensions_close(&it.extensions);
    golden_suite_destroy(it.suite);
    return result;
}

static const cli_option options[] = {
    {"update", 0, CLI_FLAG, offsetof(settings, update), NULL,
     "Write the goldens that are missing or have changed, and lower the ceilings of costs."},
    {"update-missing", 0, CLI_FLAG, offsetof(settings, update_missing), NULL,
     "Write only those that are missing."},
    {"update-all", 0, CLI_FLAG, offsetof(settings, update_all), NULL, "Write them all."},
    {"filter", 0, CLI_LIST, offsetof(settings, filters), "PATTERN",
     "Only the cases with this shell pattern in their path. May be repeated."},
    {"shard", 0, CLI_TEXT, offsetof(settings, shard), "I/N",
     "Only the Ith of N parts. A case's part depends only on its path below PATH."},
    {"jobs", 'j', CLI_INTEGER, offsetof(settings, jobs), "N",
     "Check N cases at once. The default is one for each core.", .minimum = 1,
     .maximum = MOST_JOBS},
    {"list", 0, CLI_FLAG, offsetof(settings, list), NULL, "Print the cases, and check none."},
    {"obsolete", 0, CLI_FLAG, offsetof(settings, obsolete), NULL,
     "List the goldens in the folders that no case used."},
    {"prune", 0, CLI_FLAG, offsetof(settings, prune), NULL, "Delete those."},
    {"verbose", 'v', CLI_FLAG, offsetof(settings, verbose), NULL, "Print the cases that pass too."},
    CLI_PROFILE_OPTION(settings, profile, "that of each case's goldens, or else the newest"),
    CLI_REPORT_OPTIONS(settings),
    CLI_EXTENSION_OPTION(settings, modules),
    {0},
};

const cli_command cli_check_command = {
    .name = "check",
    .summary = "Hold scene files against their golden images and counters.",
    .description =
        "Each PATH is a scene file, or a folder to search for them; the default is the "
        "current folder. Every frame is also held against the scene's `expect` and "
        "against a forced Collect.\n"
        "Without --report, a run that fails writes its report to " CLI_DEFAULT_REPORT_DIR ".",
    .operands = "[PATH...]",
    .max_operands = CLI_ANY_NUMBER,
    .options = options,
    .examples = (const cli_example[]){{"assay check scenes --update",
                                       "Create or renew the goldens of a folder."},
                                      {"assay check scenes --shard 2/4 --report shard-2",
                                       "Run a quarter of them, for one job of a CI matrix."},
                                      {0}},
    .settings_size = sizeof(settings),
    .run = run_check,
};
