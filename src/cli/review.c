// Prints verdicts and totals.
#include "review.h"

#include <stdlib.h>
#include <string.h>

golden_suite_desc cli_suite_desc(const char *name, const cli_reports *reports) {
    return (golden_suite_desc){.name = name,
                               .report_dir = reports->report_dir,
                               .junit_file = reports->junit_file,
                               .json_file = reports->json_file,
                               .summary_file = reports->summary_file};
}

bool cli_wants_reports(const cli_reports *reports) {
    return reports->report_dir || reports->junit_file || reports->json_file ||
           reports->summary_file;
}

const char *const *cli_list_inputs(assay_arena *strings, cli_words operands) {
    const char **inputs = ASSAY_ARENA_NEW(strings, const char *, 2 * operands.count + 1);
    for (size_t at = 0; inputs && at < operands.count; at++) {
        inputs[2 * at] = operands.items[at];
        inputs[2 * at + 1] = assay_arena_format(strings, "%s/results.json", operands.items[at]);
        if (!inputs[2 * at + 1])
            return NULL;
    }
    return inputs;
}

void cli_print_verdict(const char *name, golden_verdict verdict) {
    FILE *stream = verdict.outcome == GOLDEN_BROKEN ? stderr : stdout;
    fflush(stdout);
    fprintf(stream, "%-7s %s\n", golden_outcome_name(verdict.outcome), name);
    for (const char *line = verdict.details; *line;) {
        const size_t length = strcspn(line, "\n");
        fprintf(stream, "        %.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
}

cli_exit cli_close_suite(golden_suite *suite, golden_totals *totals) {
    assay_error error = {0};
    const assay_status status = golden_suite_finish(suite, totals, &error);
    for (const char *line = totals->faults, *end; (end = strchr(line, '\n')); line = end + 1)
        cli_fail("%.*s", (int)(end - line), line);
    if (status != ASSAY_OK) {
        totals->has_report = false;
        return cli_fail("%s", error.message);
    }
    if (totals->cases[GOLDEN_BROKEN])
        return CLI_EXIT_BAD_INPUT;
    return totals->cases[GOLDEN_FAILED] ? CLI_EXIT_FINDING : CLI_EXIT_OK;
}

cli_exit cli_abandon_suite(golden_suite *suite, const char *message) {
    if (!suite)
        return cli_fail("%s", message);
    golden_suite_fault(suite, "%s", message);
    return cli_close_suite(suite, &(golden_totals){0});
}

cli_exit cli_refuse_suite(const void *member, const char *path, cli_words operands,
                          const char *message) {
    assay_arena strings = {0};
    golden_suite_desc desc = cli_suite_desc(path, member);
    desc.inputs = cli_list_inputs(&strings, operands);
    golden_suite *suite = NULL;
    if (desc.inputs)
        golden_suite_create(&desc, &suite, NULL);
    const cli_exit result = cli_abandon_suite(suite, message);
    golden_suite_destroy(suite);
    assay_arena_free(&strings);
    return result;
}

cli_exit cli_finish_suite(golden_suite *suite, const golden_suite_desc *desc) {
    golden_totals totals;
    const cli_exit result = cli_close_suite(suite, &totals);
    const uint32_t *cases = totals.cases;
    fputs(totals.causes, stdout);
    if (totals.has_report && result != CLI_EXIT_OK)
        printf("report: %s/index.html\n", desc->report_dir);
    printf("%u passed, %u failed", cases[GOLDEN_PASSED], cases[GOLDEN_FAILED]);
    static const golden_outcome rarer[] = {GOLDEN_SKIPPED, GOLDEN_UPDATED, GOLDEN_BROKEN};
    for (size_t at = 0; at < sizeof rarer / sizeof *rarer; at++)
        if (cases[rarer[at]])
            printf(", %u %s", cases[rarer[at]], golden_outcome_name(rarer[at]));
    printf("\n");
    return result;
}

bool cli_read_numbers(const char *text, char separator, uint32_t *numbers, size_t count) {
    for (size_t at = 0; at < count; at++) {
        char *end;
        const long long number = strtoll(text, &end, 10);
        if (end == text || number < 0 || number > UINT32_MAX ||
            *end != (at + 1 < count ? separator : '\0'))
            return false;
        numbers[at] = (uint32_t)number;
        text = end + 1;
    }
    return true;
}
