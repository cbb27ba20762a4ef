// `assay compare`: the regressions and the gains between two sets of costs, in four forms.
#include "command.h"
#include "comparison.h"

#include "formats/json_file.h"

#include <ctype.h>
#include <math.h>

typedef struct settings {
    bool json, markdown, benchmark;
    double threshold;
} settings;

static const struct {
    const char *key, *heading;
} trends[CLI_TREND_COUNT] = {{"regressions", "Regressions"},
                             {"gains", "Gains"},
                             {"frames", "Frames by tier"}},
  absences[CLI_ABSENCE_COUNT] = {{"added", "Only in the new"},
                                 {"removed", "Only in the old"},
                                 {"not_compared", "Not compared, as one side has no counters"}};

static const char lone_counters_heading[] = "Counters that only one side has";

/// A change in words.
typedef struct cells {
    char before[32], after[32], change[32];
} cells;

static cells cells_of(const cli_change *change) {
    cells made = {.change = "from 0"};
    const int decimals =
        change->before != floor(change->before) || change->after != floor(change->after);
    snprintf(made.before, sizeof made.before, "%.*f", decimals, change->before);
    snprintf(made.after, sizeof made.after, "%.*f", decimals, change->after);
    if (change->before > 0 && change->after >= 2 * change->before)
        snprintf(made.change, sizeof made.change, "%.1fx", change->after / change->before);
    else if (change->before > 0)
        snprintf(made.change, sizeof made.change, "%+.3g%%",
                 100 * (change->after - change->before) / change->before);
    return made;
}

static void print_summary(const cli_comparison *it) {
    const size_t regressions = it->counts[CLI_REGRESSION], gains = it->counts[CLI_GAIN];
    printf("%zu regression%s and %zu gain%s in %zu case%s\n", regressions,
           regressions == 1 ? "" : "s", gains, gains == 1 ? "" : "s", it->compared,
           it->compared == 1 ? "" : "s");
}

static void print_list(const char *heading, const char *const *names, size_t count) {
    if (count > 0)
        printf("%s:\n", heading);
    for (size_t at = 0; at < count; at++)
        printf("  %s\n", names[at]);
}

static void print_table(const cli_comparison *it) {
    int width = (int)strlen("case");
    for (size_t at = 0; at < it->changes.count; at++)
        width = ASSAY_MAX(width, (int)strnlen(it->changes.items[at].name, UINT8_MAX));
    static const char row[] = "  %-*s  %-12s  %-16s %14s %14s %9s\n";
    for (cli_trend trend = 0; trend < CLI_TREND_COUNT; trend++) {
        if (it->counts[trend] > 0) {
            printf("%s:\n", trends[trend].heading);
            printf(row, width, "case", "tier", "counter", "old", "new", "change");
        }
        for (size_t at = 0; at < it->changes.count; at++) {
            const cli_change *change = &it->changes.items[at];
            const cells text = cells_of(change);
            if (change->trend == trend)
                printf(row, width, change->name, change->tier, change->counter, text.before,
                       text.after, text.change);
        }
    }
    for (cli_absence kind = 0; kind < CLI_ABSENCE_COUNT; kind++)
        print_list(absences[kind].heading, it->absent[kind].items, it->absent[kind].count);
    print_list(lone_counters_heading, it->lone_counters.items, it->lone_counters.count);
    print_summary(it);
}

/// Prints users' text so that it stays text in Markdown, and mentions nobody.
static void print_literally(const char *before, const char *text) {
    fputs(before, stdout);
    for (const char *next = text; *next; next++) {
        const bool is_in_word = *next == '_' && next > text && next[1] &&
                                isalnum((unsigned char)next[-1]) && isalnum((unsigned char)next[1]);
        if ((unsigned char)*next < ' ' || (strchr("\\`*_[]<>|&~$!#@:", *next) && !is_in_word))
            printf("&#%d;", (unsigned char)*next < ' ' ? ' ' : *next);
        else
            putchar(*next);
    }
}

static void print_markdown_list(const char *heading, const char *const *names, size_t count) {
    if (count > 0)
        printf("\n%s:", heading);
    for (size_t at = 0; at < count; at++)
        print_literally(at ? ", " : " ", names[at]);
    if (count > 0)
        putchar('\n');
}

static void print_markdown(const cli_comparison *it) {
    fputs("### Costs: ", stdout);
    print_summary(it);
    for (cli_trend trend = 0; trend < CLI_TREND_COUNT; trend++) {
        if (it->counts[trend] > 0)
            printf("\n**%s**\n\n| Case | Tier | Counter | Old | New | Change |\n"
                   "|---|---|---|--:|--:|--:|\n",
                   trends[trend].heading);
        for (size_t at = 0; at < it->changes.count; at++) {
            const cli_change *change = &it->changes.items[at];
            if (change->trend != trend)
                continue;
            const cells text = cells_of(change);
            print_literally("| ", change->name);
            print_literally(" | ", change->tier);
            print_literally(" | ", change->counter);
            printf(" | %s | %s | %s |\n", text.before, text.after, text.change);
        }
    }
    for (cli_absence kind = 0; kind < CLI_ABSENCE_COUNT; kind++)
        print_markdown_list(absences[kind].heading, it->absent[kind].items, it->absent[kind].count);
    print_markdown_list(lone_counters_heading, it->lone_counters.items, it->lone_counters.count);
}

static json_t *number_of(double value) {
    return value == floor(value) && value < 0x1p63 ? json_integer((json_int_t)value)
                                                   : json_real(value);
}

static bool set_names(json_t *object, const char *key, const char *const *names, size_t count) {
    json_t *list = json_array();
    bool is_whole = json_object_set_new(object, key, list) == 0;
    for (size_t at = 0; is_whole && at < count; at++)
        is_whole = json_array_append_new(list, assay_json_text(names[at])) == 0;
    return is_whole;
}

static bool fill_object(const cli_comparison *it, json_t *object) {
    bool is_whole = true;
    for (cli_trend trend = 0; trend < CLI_TREND_COUNT; trend++)
        is_whole &= json_object_set_new(object, trends[trend].key, json_array()) == 0;
    for (size_t at = 0; at < it->changes.count; at++) {
        const cli_change *change = &it->changes.items[at];
        json_t *row = json_pack("{so ss ss so so}", "case", assay_json_text(change->name), "tier",
                                change->tier, "counter", change->counter, "old",
                                number_of(change->before), "new", number_of(change->after));
        is_whole &=
            json_array_append_new(json_object_get(object, trends[change->trend].key), row) == 0;
    }
    for (cli_absence kind = 0; kind < CLI_ABSENCE_COUNT; kind++)
        is_whole &=
            set_names(object, absences[kind].key, it->absent[kind].items, it->absent[kind].count);
    return is_whole && set_names(object, "counters_on_one_side", it->lone_counters.items,
                                 it->lone_counters.count);
}

/// For github-action-benchmark's `customSmallerIsBetter`. It draws a chart of each figure, so there
/// are only those that stand for the rest.
static bool fill_benchmark(const cli_costs *side, json_t *list) {
    static const char *const charted[] = {"engine_work",  "gpu_work",  "draw_calls",
                                          "upload_bytes", "gpu_bytes", "live_bytes"};
    bool is_whole = list != NULL;
    for (size_t at = 0; at < side->costs.count; at++) {
        const golden_cost *cost = &side->costs.items[at];
        for (size_t i = 0; strcmp(cost->tier, GOLDEN_ALL_TIERS) == 0 && i < ASSAY_COUNT(charted);
             i++) {
            if (strcmp(cost->counter, charted[i]) != 0)
                continue;
            char *name = assay_format("%s: %s", cost->name, cost->counter);
            is_whole &=
                name && json_array_append_new(
                            list, json_pack("{so ss sI}", "name", assay_json_text(name), "unit",
                                            cost->counter, "value", (json_int_t)cost->value)) == 0;
            assay_free(name);
        }
    }
    return is_whole;
}

static assay_status print_json(const settings *given, const cli_comparison *it,
                               assay_error *error) {
    json_t *value = given->benchmark
                        ? json_array()
                        : json_pack("{si sI}", "version", 1, "cases", (json_int_t)it->compared);
    const bool is_whole =
        given->benchmark ? fill_benchmark(&it->after, value) : fill_object(it, value);
    if (is_whole) {
        json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        putchar('\n');
    }
    json_decref(value);
    return is_whole ? ASSAY_OK : assay_fail_memory(error);
}

static assay_status compare(const settings *given, cli_words paths, cli_comparison *it,
                            assay_error *error) {
    if (given->json + given->markdown + given->benchmark > 1)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "choose one of --json, --markdown and --benchmark");
    if (paths.count == 1 && !given->benchmark)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "there must be an OLD and a NEW to compare");
    if (paths.count == 2)
        ASSAY_TRY(cli_costs_read(&it->before, paths.items[0], error));
    ASSAY_TRY(cli_costs_read(&it->after, paths.items[paths.count - 1], error));
    if (paths.count == 2)
        ASSAY_TRY(cli_compare(it, given->threshold, error));
    if (paths.count == 2 ? it->compared == 0 : it->after.costs.count == 0)
        return assay_fail(error, ASSAY_ERROR_NOT_FOUND,
                          "no case has counters%s. Results have them from version 2 on, and those "
                          "of a run only with --golden",
                          paths.count == 2 ? " on both sides" : "");
    if (given->json || given->benchmark)
        return print_json(given, it, error);
    (given->markdown ? print_markdown : print_table)(it);
    return ASSAY_OK;
}

static cli_exit run(const void *parsed, cli_words paths) {
    assay_error error = {0};
    cli_comparison it = {0};
    const assay_status status = compare(parsed, paths, &it, &error);
    const size_t uncompared = it.absent[CLI_UNCOMPARED].count;
    cli_exit result = it.counts[CLI_REGRESSION] > 0 ? CLI_EXIT_FINDING : CLI_EXIT_OK;
    fflush(stdout);
    if (status != ASSAY_OK)
        result = cli_fail("%s", error.message);
    else if (uncompared > 0)
        result = cli_fail("%zu of the cases could not be compared", uncompared);
    cli_comparison_free(&it);
    return result;
}

static const cli_option options[] = {
    {"json", 0, CLI_FLAG, offsetof(settings, json), NULL, "Print JSON."},
    {"markdown", 0, CLI_FLAG, offsetof(settings, markdown), NULL,
     "Print Markdown, for a pull request."},
    {"benchmark", 0, CLI_FLAG, offsetof(settings, benchmark), NULL,
     "Print the totals of NEW as github-action-benchmark's customSmallerIsBetter reads them. OLD "
     "may then be left out."},
    {"threshold", 0, CLI_REAL, offsetof(settings, threshold), "PERCENT",
     "Leave out changes of at most this size. Default: 0."},
    {0},
};

const cli_command cli_compare_command = {
    .name = "compare",
    .summary = "List the costs that rose and fell between two results or sets of goldens.",
    .description =
        "Each side is a results.json, a report folder, a folder of goldens or one *.expected.json. "
        "A row of the tier 'all' has a case's total; a row of another tier has the mean of the "
        "frames that this tier answered.\n"
        "The exit status is 1 if a cost rose, and 2 if a case of both sides could not be compared.",
    .operands = "OLD NEW",
    .min_operands = 1,
    .max_operands = 2,
    .options = options,
    .examples = (const cli_example[]){{"assay compare main/scenes scenes",
                                       "Compare the goldens of two checkouts."},
                                      {"assay compare old-report new-report --markdown",
                                       "Write a comment for a pull request."},
                                      {0}},
    .settings_size = sizeof(settings),
    .run = run,
};
