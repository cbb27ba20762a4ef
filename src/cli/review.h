/// What the commands that give verdicts share: their report options, and how verdicts are printed.
#pragma once

#include "base/memory.h"
#include "command.h"
#include "golden/suite.h"

/// The version of the certificates that `assay certify` writes.
enum {
    CLI_CERTIFICATE_VERSION = 2
};

/// The settings behind `CLI_REPORT_OPTIONS`.
typedef struct cli_reports {
    const char *report_dir, *junit_file, *json_file, *summary_file;
} cli_reports;

/// Whether any report is named.
bool cli_wants_reports(const cli_reports *reports);

/// Writes failing reports in place of the last run's. Its member is the first of a `cli_reports`.
cli_refusal cli_refuse_suite;

/// Rows of an option table, for settings whose member `reports` is a `cli_reports`.
// clang-format off
#define CLI_REPORT_OPTIONS(settings)                                                               \
    {"report", 0, CLI_TEXT, offsetof(settings, reports.report_dir), "DIR",                         \
     "Write index.html, results.json and the images of failures here.",                            \
     .refuse = cli_refuse_suite},                                                                  \
    {"junit", 0, CLI_TEXT, offsetof(settings, reports.junit_file), "FILE", "Write JUnit XML."},    \
    {"results", 0, CLI_TEXT, offsetof(settings, reports.json_file), "FILE",                        \
     "Write the results as JSON."},                                                                \
    {"summary", 0, CLI_TEXT, offsetof(settings, reports.summary_file), "FILE",                     \
     "Write Markdown for a pull request: the verdict, causes, cost changes and how to accept."}
// clang-format on

/// Where a command reports when a case fails and no folder was named.
#define CLI_DEFAULT_REPORT_DIR "assay-report"

/// A suite's descriptor for these options.
golden_suite_desc cli_suite_desc(const char *name, const cli_reports *reports);

/// What no report may replace: each operand, and the results in one that is a report folder. Ends
/// with NULL; is NULL if memory ran out.
const char *const *cli_list_inputs(assay_arena *strings, cli_words operands);

/// Prints a case's outcome and name, and its details below them.
void cli_print_verdict(const char *name, golden_verdict verdict);

/// Writes the suite's reports, prints its faults, and gives the exit status that its cases call
/// for.
cli_exit cli_close_suite(golden_suite *suite, golden_totals *totals);

/// The same, and prints the totals.
cli_exit cli_finish_suite(golden_suite *suite, const golden_suite_desc *desc);

/// Ends a suite that cannot go on: prints why, and writes reports that fail. Accepts NULL.
cli_exit cli_abandon_suite(golden_suite *suite, const char *message);

/// Reads `count` whole numbers parted by `separator`, such as "2/8". False for anything else.
bool cli_read_numbers(const char *text, char separator, uint32_t *numbers, size_t count);
