// `assay trace diff`: where two runs first part, and what that costs.
#include "trace.h"

#include "base/text.h"

#include <inttypes.h>

/// How many equal entries are shown before the first that differs.
enum {
    CONTEXT_LINES = 3
};

/// One of the two traces.
typedef struct side {
    fakegl_trace *trace;
    fakegl_trace_item item;
} side;

/// The latest equal entries; a ring. Their texts are copies.
typedef struct history {
    fakegl_trace_item items[CONTEXT_LINES];
    assay_text texts[CONTEXT_LINES];
    uint64_t count;
} history;

static void remember(history *equal, const fakegl_trace_item *item) {
    const size_t at = equal->count++ % CONTEXT_LINES;
    equal->texts[at].length = 0;
    assay_text_add(&equal->texts[at], item->text);
    equal->items[at] = *item;
    equal->items[at].text = assay_text_string(&equal->texts[at]);
}

static assay_status find_divergence(side *a, side *b, history *equal, bool *differs) {
    do {
        ASSAY_TRY(fakegl_trace_next(a->trace, &a->item));
        ASSAY_TRY(fakegl_trace_next(b->trace, &b->item));
        *differs = strcmp(a->item.text, b->item.text) != 0;
        if (!*differs)
            remember(equal, &a->item);
    } while (!*differs && a->item.kind != FAKEGL_TRACE_END);
    return ASSAY_OK;
}

static void print_divergence(const side *a, const side *b, const history *equal) {
    // Data that is written apart, such as a client-side array, belongs to the call that follows.
    const uint64_t call = a->item.call + (a->item.kind != FAKEGL_TRACE_CALL);
    printf("the traces diverge at call %" PRIu64 ", in frame %" PRIu64 ":\n", call, a->item.frame);
    for (uint64_t i = equal->count - ASSAY_MIN(equal->count, CONTEXT_LINES); i < equal->count; i++)
        cli_trace_print_item(" ", &equal->items[i % CONTEXT_LINES]);
    cli_trace_print_item("-", &a->item);
    cli_trace_print_item("+", &b->item);
}

static assay_status read_to_end(side *one) {
    while (one->item.kind != FAKEGL_TRACE_END)
        ASSAY_TRY(fakegl_trace_next(one->trace, &one->item));
    return ASSAY_OK;
}

/// Returns whether any differs.
static bool print_deltas(const side *a, const side *b) {
    bool has_any = false;
    for (size_t i = 0; fakegl_counter_name(i); i++) {
        const uint64_t before = fakegl_counter_value(a->item.counters, i);
        const uint64_t after = fakegl_counter_value(b->item.counters, i);
        if (before == after || !fakegl_trace_has_counter(a->trace, i) ||
            !fakegl_trace_has_counter(b->trace, i))
            continue;
        if (!has_any)
            printf("\n%-24s %14s %14s %14s\n", "counter", "A", "B", "change");
        printf("%-24s %14" PRIu64 " %14" PRIu64 " %+14" PRId64 "\n", fakegl_counter_name(i), before,
               after, (int64_t)(after - before));
        has_any = true;
    }
    return has_any;
}

static assay_status compare(side *a, side *b, history *equal, bool *differs) {
    ASSAY_TRY(find_divergence(a, b, equal, differs));
    if (*differs)
        print_divergence(a, b, equal);
    else
        printf("the traces have the same %" PRIu64 " calls\n", a->item.call);
    ASSAY_TRY(read_to_end(a));
    ASSAY_TRY(read_to_end(b));
    if (print_deltas(a, b))
        *differs = true;
    else
        printf("the counters are equal\n");
    if (!*differs && !(fakegl_trace_is_complete(a->trace) && fakegl_trace_is_complete(b->trace))) {
        printf("a trace was not finished, so its last calls could not be compared\n");
        *differs = true;
    }
    return ASSAY_OK;
}

static cli_exit diff(const void *parsed, cli_words paths) {
    (void)parsed;
    assay_error error = {0};
    side a = {0}, b = {0};
    history equal = {0};
    bool differs = false;
    assay_status status = cli_trace_open(paths.items[0], &a.trace, &error);
    if (status == ASSAY_OK)
        status = cli_trace_open(paths.items[1], &b.trace, &error);
    if (status == ASSAY_OK)
        status = compare(&a, &b, &equal, &differs);
    for (size_t i = 0; i < CONTEXT_LINES; i++)
        assay_text_free(&equal.texts[i]);
    fakegl_trace_close(a.trace);
    fakegl_trace_close(b.trace);
    return status == ASSAY_OK && differs ? CLI_EXIT_FINDING : cli_trace_exit(status, &error);
}

const cli_command cli_trace_diff_command = {
    .name = "diff",
    .summary = "Show the first call that differs between two traces, and the counters that do.",
    .operands = "A B",
    .min_operands = 2,
    .max_operands = 2,
    .examples = (const cli_example[]){{"assay trace diff before/run.trace after/run.trace",
                                       "See what a change did to the calls."},
                                      {0}},
    .run = diff,
};
