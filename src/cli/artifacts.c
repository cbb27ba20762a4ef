// `assay merge` and `assay accept`: working with the report folders of other runs.
#include "review.h"

typedef struct settings {
    cli_reports reports;
    const char *filter;
} settings;

static cli_exit merge(const void *given, cli_words folders) {
    const golden_suite_desc desc =
        cli_suite_desc("assay merge", &((const settings *)given)->reports);
    golden_suite *suite;
    assay_error error = {0};
    assay_status status = golden_suite_create(&desc, &suite, &error);
    for (size_t at = 0; at < folders.count && status == ASSAY_OK; at++)
        status = golden_suite_merge(suite, folders.items[at], &error);
    const cli_exit result =
        status == ASSAY_OK ? cli_finish_suite(suite, &desc) : cli_fail("%s", error.message);
    golden_suite_destroy(suite);
    return result;
}

const cli_command cli_merge_command = {
    .name = "merge",
    .summary = "Join the reports of several runs, such as shards.",
    .description = "The exit status is that of one run of all their cases.",
    .operands = "REPORT...",
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .options = (const cli_option[]){CLI_REPORT_OPTIONS(settings), {0}},
    .examples = (const cli_example[]){{"assay merge shard-1 shard-2 --report all --junit all.xml",
                                       "Make one report of two shards."},
                                      {0}},
    .settings_size = sizeof(settings),
    .run = merge,
};

static void count_file(void *count, const char *path) {
    cli_print_file((char[]){"wrote"}, path);
    ++*(size_t *)count;
}

static cli_exit accept(const void *given, cli_words folders) {
    golden_suite *suite;
    assay_error error = {0};
    size_t written = 0;
    assay_status status = golden_suite_create(
        &(golden_suite_desc){.filter = ((const settings *)given)->filter}, &suite, &error);
    for (size_t at = 0; at < folders.count && status == ASSAY_OK; at++)
        status = golden_suite_accept(suite, folders.items[at], count_file, &written, &error);
    golden_suite_destroy(suite);
    if (status != ASSAY_OK)
        return cli_fail("%s", error.message);
    printf("golden files written: %zu\n", written);
    return CLI_EXIT_OK;
}

const cli_command cli_accept_command = {
    .name = "accept",
    .summary = "Make what a failed run drew the new goldens, without drawing again.",
    .description = "Run it from the folder that the failed run started in, or the same folder of "
                   "another checkout. A case that also failed for a reason other than its goldens "
                   "is not accepted.",
    .operands = "REPORT...",
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .options = (const cli_option[]){{"filter", 0, CLI_TEXT, offsetof(settings, filter), "PATTERN",
                                     "Only the cases with this shell pattern in their name."},
                                    {0}},
    .examples = (const cli_example[]){{"assay accept ~/Downloads/assay-report --filter menu",
                                       "Accept the menus from a report that CI made."},
                                      {0}},
    .settings_size = sizeof(settings),
    .run = accept,
};
