// `assay merge` and `assay accept`: working with the report folders of other runs.
#include "review.h"

typedef struct settings {
    cli_reports reports;
    cli_words filters, cases;
} settings;

static cli_exit merge(const void *given, cli_words folders) {
    assay_arena strings = {0};
    golden_suite_desc desc = cli_suite_desc("assay merge", &((const settings *)given)->reports);
    desc.inputs = cli_list_inputs(&strings, folders);
    golden_suite *suite = NULL;
    assay_error error = {0};
    assay_status status =
        desc.inputs ? golden_suite_create(&desc, &suite, &error) : assay_fail_memory(&error);
    if (status == ASSAY_OK)
        status = golden_suite_merge(suite, folders.items, &error);
    const cli_exit result = status == ASSAY_OK ? cli_finish_suite(suite, &desc)
                                               : cli_abandon_suite(suite, error.message);
    golden_suite_destroy(suite);
    assay_arena_free(&strings);
    return result;
}

const cli_command cli_merge_command = {
    .name = "merge",
    .summary = "Join the reports of several runs, such as shards.",
    .description = "The exit status is that of one run of all their cases. It is 2 if a report is "
                   "missing or comes twice, or if the shards do not add up to their whole set.",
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

static void print_written(const char *path) {
    printf("wrote   %s\n", path);
}

static void print_refused(const char *name, const char *why) {
    printf("refused %s\n        %s\n", name, why);
}

static cli_exit accept(const void *given, cli_words folders) {
    const settings *chosen = given;
    const golden_suite_desc desc = {.filters = chosen->filters.items, .cases = chosen->cases.items};
    golden_acceptance acceptance = {print_written, print_refused};
    golden_suite *suite;
    assay_error error = {0};
    assay_status status = golden_suite_create(&desc, &suite, &error);
    if (status == ASSAY_OK)
        status = golden_suite_accept(suite, folders.items, &acceptance, &error);
    golden_suite_destroy(suite);
    if (status != ASSAY_OK)
        return cli_fail("%s", error.message);
    printf("golden files written: %u\n", acceptance.written);
    if (acceptance.refused)
        printf("cases refused: %u\n", acceptance.refused);
    return acceptance.refused ? CLI_EXIT_FINDING : CLI_EXIT_OK;
}

const cli_command cli_accept_command = {
    .name = "accept",
    .summary = "Make what a failed run drew the new goldens, without drawing again.",
    .description =
        "Run it from the folder that the failed run started in, or the same folder of "
        "another checkout. A case is refused, and the exit status is 1, if it also failed for a "
        "reason other than its goldens, or if they or its scene have changed since the report was "
        "made.",
    .operands = "REPORT...",
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .options =
        (const cli_option[]){
            {"filter", 0, CLI_LIST, offsetof(settings, filters), "PATTERN",
             "Only the cases with this shell pattern in their name. May be repeated."},
            {"case", 0, CLI_LIST, offsetof(settings, cases), "NAME",
             "Only the case that has this whole name, or this folder in the report. May be "
             "repeated, and adds to --filter."},
            {0}},
    .examples = (const cli_example[]){{"assay accept ~/Downloads/assay-report --filter menu",
                                       "Accept the menus from a report that CI made."},
                                      {0}},
    .settings_size = sizeof(settings),
    .run = accept,
};
