// Results as GitHub's Markdown, for a job summary or a comment on a pull request.
//
// Users' text is only ever written as code. Nowhere else is it safe from becoming a link, a mention
// or a reference to an issue, since GitHub looks for those after it has undone any escapes.
#include "report.h"

#include "golden/costs.h"

#include <math.h>
#include <stdlib.h>

/// Sizes in bytes. A list ends with the first item that passes its room, and an item is a few
/// texts, which escapes can make three times as long. So the whole stays below the 65,536
/// characters of a comment, and far below the 1 MiB of a job summary.
enum {
    MOST_TEXT = 300,
    ROOM_FOR_GROUPS = 3000,
    ROOM_FOR_FAILURES = 18000,
    ROOM_FOR_COSTS = 12000,
    ROOM_FOR_SKIPS = 6000,
    ROOM_FOR_COMMAND = 8000,
};

/// Of one case.
enum {
    MOST_CAUSES = 3,
    MOST_LINES = 3,
};

/// A list under a heading. It counts the items that it has no room for.
typedef struct list {
    assay_text *page;
    const char *heading;
    size_t room, end, left_out;
} list;

/// Whether the caller is to write one more item.
static bool take_item(list *it) {
    if (!it->end) {
        assay_text_add(it->page, it->heading);
        it->end = it->page->length + it->room;
    }
    it->left_out += it->page->length >= it->end;
    return it->left_out == 0;
}

static void close_list(const list *it) {
    if (it->left_out)
        assay_text_format(it->page, "\nAnd %zu more.\n", it->left_out);
}

/// Appends more backticks than `text` has in a row, and no fewer than `least`.
static void add_fence(assay_text *page, const assay_text *text, size_t least) {
    for (const char *at = assay_text_string(text); (at = strchr(at, '`')); at += strspn(at, "`"))
        least = ASSAY_MAX(least, strspn(at, "`") + 1);
    while (least--)
        assay_text_add(page, "`");
}

/// Appends the first `length` bytes of a text as code, on one line.
static void add_span(assay_text *page, const char *text, size_t length, bool is_in_table) {
    assay_text line = {0};
    const char *at = text;
    while (at < text + ASSAY_MIN(length, MOST_TEXT)) {
        const char *start = at;
        const uint32_t character = assay_utf8_next(&at);
        if (character == '|' && is_in_table)
            assay_text_add(&line, "\\");
        assay_text_append(&line, character < ' ' ? " " : start, (size_t)(at - start));
    }
    assay_text_add(&line, at < text + length ? "…" : length ? "" : " ");
    const char *pad = strchr(assay_text_string(&line), '`') ? " " : "";
    add_fence(page, &line, 1);
    assay_text_format(page, "%s%s%s", pad, assay_text_string(&line), pad);
    add_fence(page, &line, 1);
    page->failed |= line.failed;
    assay_text_free(&line);
}

static void add_code(assay_text *page, const char *before, const char *text) {
    assay_text_add(page, before);
    add_span(page, text, strlen(text), false);
}

static void add_cell(assay_text *page, const char *text) {
    assay_text_add(page, "| ");
    add_span(page, text, strlen(text), true);
    assay_text_add(page, " ");
}

static json_int_t total(const json_t *results, golden_outcome outcome) {
    return golden_number(json_object_get(results, "totals"), golden_outcome_name(outcome));
}

static void add_verdict(assay_text *page, const json_t *results) {
    const bool fails = total(results, GOLDEN_FAILED) + total(results, GOLDEN_BROKEN) > 0;
    add_code(page, fails ? "## ❌ " : "## ✅ ", golden_member(results, "name"));
    assay_text_add(page, fails ? " failed\n\n" : " passed\n\n");
    const char *comma = "";
    for (golden_outcome outcome = GOLDEN_OUTCOME_COUNT; outcome-- > 0;) {
        if (total(results, outcome) == 0)
            continue;
        assay_text_format(page, "%s%lld %s", comma, total(results, outcome),
                          golden_outcome_name(outcome));
        comma = ", ";
    }
    assay_text_add(page, "\n");
}

static void add_shared_causes(assay_text *page, const json_t *groups) {
    list causes = {page, "\n### Shared causes\n\n", ROOM_FOR_GROUPS};
    for (size_t at = 0; at < json_array_size(groups); at++) {
        const json_t *group = json_array_get(groups, at);
        if (json_array_size(json_object_get(group, "cases")) < 2 || !take_item(&causes))
            continue;
        add_code(page, "- ", golden_member(group, "summary"));
        assay_text_add(page, "\n");
    }
    close_list(&causes);
}

/// A case, with its first causes and the first lines of its details. The indented lines are left
/// out: they repeat the causes, or are paths.
static void add_case(assay_text *page, const json_t *result) {
    static const char reason[] = "\n  - ";
    const json_t *causes = json_object_get(result, "causes");
    add_code(page, "- ", golden_member(result, "name"));
    if (golden_result_outcome(result) == GOLDEN_BROKEN)
        assay_text_add(page, " is broken");
    const size_t told = ASSAY_MIN(json_array_size(causes), MOST_CAUSES);
    for (size_t at = 0; at < told; at++)
        add_code(page, reason, golden_member(json_array_get(causes, at), "change"));
    size_t lines = 0;
    for (const char *line = golden_member(result, "details"); *line;) {
        const size_t length = strcspn(line, "\n");
        if (length > 0 && *line != ' ' && lines++ < MOST_LINES) {
            assay_text_add(page, reason);
            add_span(page, line, length, false);
        }
        line += length + (line[length] != '\0');
    }
    const size_t untold = json_array_size(causes) - told + lines - ASSAY_MIN(lines, MOST_LINES);
    if (untold)
        assay_text_format(page, "%sand %zu more", reason, untold);
    assay_text_add(page, "\n");
}

static void list_cases(list *it, const json_t *cases, golden_outcome outcome) {
    for (size_t at = 0; at < json_array_size(cases); at++)
        if (golden_result_outcome(json_array_get(cases, at)) == outcome && take_item(it))
            add_case(it->page, json_array_get(cases, at));
}

static void add_failures(assay_text *page, const json_t *cases) {
    list failures = {page, "\n### Failures and their causes\n\n", ROOM_FOR_FAILURES};
    list_cases(&failures, cases, GOLDEN_BROKEN);
    list_cases(&failures, cases, GOLDEN_FAILED);
    close_list(&failures);
}

static void add_skips(assay_text *page, const json_t *cases) {
    list skips = {page, "\n<details><summary>Skipped, and why</summary>\n\n", ROOM_FOR_SKIPS};
    list_cases(&skips, cases, GOLDEN_SKIPPED);
    close_list(&skips);
    if (skips.end)
        assay_text_add(page, "\n</details>\n");
}

/// A counter of one case, as stored and as measured.
typedef struct cost {
    const char *name, *counter;
    const json_t *was, *is;
    const json_t *frame; ///< NULL for the sum over all frames
    double growth;       ///< in percent; infinite from zero
    size_t order;
} cost;

typedef struct cost_changes {
    ASSAY_ARRAY(cost) costs;
    bool failed;
} cost_changes;

static void note_cost(cost_changes *changes, cost it) {
    if (!json_is_integer(it.was) || !json_is_integer(it.is) || json_equal(it.was, it.is))
        return;
    const double was = json_number_value(it.was);
    it.growth = was > 0 ? 100 * (json_number_value(it.is) - was) / was : INFINITY;
    it.order = changes->costs.count;
    changes->failed |= !ASSAY_PUSH(&changes->costs, it);
}

/// Sums where they differ, and else single frames: results of version 1 have no sums, and a cost
/// that moved to another frame leaves them as they were.
static void note_costs_of(cost_changes *changes, const json_t *result) {
    const char *name = golden_member(result, "name");
    json_t *stored = json_object_get(json_object_get(result, "stored_costs"), GOLDEN_ALL_TIERS);
    const json_t *sums = json_object_get(json_object_get(result, "costs"), GOLDEN_ALL_TIERS);
    for (void *at = json_object_iter(stored); at; at = json_object_iter_next(stored, at)) {
        const char *counter = json_object_iter_key(at);
        note_cost(changes, (cost){name, counter, json_object_iter_value(at),
                                  json_object_get(sums, counter)});
    }
    const json_t *counters = json_object_get(result, "counters");
    for (size_t at = 0; at < json_array_size(counters); at++) {
        const json_t *change = json_array_get(counters, at);
        const char *counter = golden_member(change, "name");
        const json_t *sum = json_object_get(stored, counter);
        if (!sum || json_equal(sum, json_object_get(sums, counter)))
            note_cost(changes,
                      (cost){name, counter, json_object_get(change, "expected"),
                             json_object_get(change, "actual"), json_object_get(change, "frame")});
    }
}

/// Rises come before falls, and the largest first, so that a cut takes what matters least.
static int by_weight(const void *a, const void *b) {
    const cost *one = a, *other = b;
    if ((one->growth > 0) != (other->growth > 0))
        return one->growth > 0 ? -1 : 1;
    if (fabs(one->growth) != fabs(other->growth))
        return fabs(one->growth) > fabs(other->growth) ? -1 : 1;
    return (one->order > other->order) - (one->order < other->order);
}

static void add_cost(assay_text *page, const cost *it) {
    static const double least_percent = 0.05;
    add_cell(page, it->name);
    add_cell(page, it->counter);
    if (it->frame)
        assay_text_format(page, "in frame %lld ", json_integer_value(it->frame));
    assay_text_format(page, "| %lld | %lld | %+.0f", json_integer_value(it->was),
                      json_integer_value(it->is),
                      json_number_value(it->is) - json_number_value(it->was));
    if (isfinite(it->growth) && fabs(it->growth) >= least_percent)
        assay_text_format(page, " (%+.1f%%)", it->growth);
    assay_text_add(page, " |\n");
}

static void add_costs(assay_text *page, const json_t *cases) {
    cost_changes changes = {0};
    bool has_costs = false;
    for (size_t at = 0; at < json_array_size(cases); at++) {
        has_costs |= json_object_get(json_array_get(cases, at), "costs") != NULL;
        note_costs_of(&changes, json_array_get(cases, at));
    }
    if (changes.costs.count > 0)
        qsort(changes.costs.items, changes.costs.count, sizeof(cost), by_weight);
    else if (has_costs)
        assay_text_add(page, "\nNo stored cost changed.\n");
    list table = {page,
                  "\n### Cost changes\n\n| Case | Counter | Stored | Now | Change |\n"
                  "|---|---|--:|--:|--:|\n",
                  ROOM_FOR_COSTS};
    for (size_t at = 0; at < changes.costs.count; at++)
        if (take_item(&table))
            add_cost(page, &changes.costs.items[at]);
    close_list(&table);
    page->failed |= changes.failed;
    ASSAY_ARRAY_FREE(&changes.costs);
}

/// No option has a line break, so only the name of the folder could end the fence.
static void add_command(assay_text *page, const char *report_dir, const char *options) {
    assay_text command = {0};
    golden_add_accept_command(&command, report_dir);
    add_fence(page, &command, 3);
    assay_text_format(page, "sh\n%s%s\n", assay_text_string(&command), options);
    add_fence(page, &command, 3);
    assay_text_add(page, "\n");
    page->failed |= command.failed;
    assay_text_free(&command);
}

static void add_acceptance(assay_text *page, const char *report_dir, const json_t *cases) {
    assay_text options = {0};
    size_t others = 0;
    for (size_t at = 0; at < json_array_size(cases); at++) {
        const json_t *result = json_array_get(cases, at);
        if (golden_result_is_acceptable(result))
            golden_add_case_option(&options, result);
        else
            others += golden_result_outcome(result) >= GOLDEN_FAILED;
    }
    if (options.length > 0 && !report_dir) {
        assay_text_add(page, "\nTo review and accept the changes, add `--report DIR`.\n");
    } else if (options.length > 0) {
        const bool names_cases = others > 0 && options.length <= ROOM_FOR_COMMAND;
        assay_text_format(
            page,
            "\n### Accepting\n\nThe report's `index.html` shows each change. To "
            "make them the new goldens, put the report in your checkout and run this %s:\n\n",
            golden_accept_place(cases));
        add_command(page, report_dir, names_cases ? options.data : "");
        if (others > 0)
            assay_text_format(page, "\nThat leaves %zu %s that `accept` cannot mend.\n", others,
                              others == 1 ? "case" : "cases");
    }
    page->failed |= options.failed;
    assay_text_free(&options);
}

assay_status golden_write_summary(const char *path, const char *report_dir, const json_t *results,
                                  assay_error *error) {
    const json_t *cases = json_object_get(results, "cases");
    assay_text page = {0};
    assay_text_add(&page, GOLDEN_MARKUP_MARK "\n");
    add_verdict(&page, results);
    add_shared_causes(&page, json_object_get(results, "causes"));
    add_failures(&page, cases);
    add_costs(&page, cases);
    add_acceptance(&page, report_dir, cases);
    add_skips(&page, cases);
    return golden_write_text(path, &page, error);
}
