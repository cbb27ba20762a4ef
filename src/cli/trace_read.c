// `assay trace dump` and `assay trace stats`: a trace's calls, and their totals.
#include "trace.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct settings {
    int64_t frame; ///< -1 for all.
    bool json;
} settings;

static const settings defaults = {.frame = -1};

/// Is given each entry of the frames that were asked for.
typedef assay_status item_visitor(void *user, const fakegl_trace_item *item);

static assay_status visit_items(fakegl_trace *trace, const char *path, int64_t frame,
                                item_visitor *visit, void *user, assay_error *error) {
    for (bool has_any = frame < 0;;) {
        fakegl_trace_item item;
        ASSAY_TRY(fakegl_trace_next(trace, &item));
        if (item.kind == FAKEGL_TRACE_END && !has_any)
            return cli_trace_lacks_frame(path, (uint64_t)frame, error);
        has_any |= item.frame == (uint64_t)frame;
        ASSAY_TRY(visit(user, &item));
        if (item.kind == FAKEGL_TRACE_END ||
            (item.kind == FAKEGL_TRACE_FRAME && item.frame == (uint64_t)frame))
            return ASSAY_OK;
    }
}

static assay_status read_trace(const char *path, int64_t frame, item_visitor *visit, void *user,
                               bool *has_counters, assay_error *error) {
    fakegl_trace *trace;
    ASSAY_TRY(cli_trace_open(path, &trace, error));
    const assay_status status = visit_items(trace, path, frame, visit, user, error);
    for (size_t i = 0; has_counters && fakegl_counter_name(i); i++)
        has_counters[i] = fakegl_trace_has_counter(trace, i);
    fakegl_trace_close(trace);
    return status;
}

static bool is_wanted(const settings *given, const fakegl_trace_item *item) {
    return given->frame < 0 || item->frame == (uint64_t)given->frame;
}

static assay_status dump_item(void *user, const fakegl_trace_item *item) {
    if (item->kind != FAKEGL_TRACE_END && is_wanted(user, item))
        cli_trace_print_item("", item);
    return ASSAY_OK;
}

static cli_exit dump(const void *parsed, cli_words paths) {
    settings given = *(const settings *)parsed;
    assay_error error = {0};
    return cli_trace_exit(read_trace(paths.items[0], given.frame, dump_item, &given, NULL, &error),
                          &error);
}

typedef struct function_count {
    const char *name;
    uint64_t calls;
} function_count;

typedef struct tally {
    const settings *given;
    assay_error *error;
    ASSAY_ARRAY(function_count) functions;
    fakegl_counters start, end; ///< Of the frames that were asked for.
    fakegl_counters latest;     ///< At the latest end of a frame.
    uint64_t most[sizeof(fakegl_counters) / sizeof(uint64_t)]; ///< Of each counter, in one frame.
    bool is_known[sizeof(fakegl_counters) / sizeof(uint64_t)]; ///< Older traces lack some.
} tally;

static assay_status count_call(tally *self, const char *name) {
    for (size_t i = 0; i < self->functions.count; i++) {
        if (self->functions.items[i].name == name) {
            self->functions.items[i].calls++;
            return ASSAY_OK;
        }
    }
    return ASSAY_PUSH(&self->functions, (function_count){name, 1}) ? ASSAY_OK
                                                                   : assay_fail_memory(self->error);
}

static assay_status tally_item(void *user, const fakegl_trace_item *item) {
    tally *self = user;
    const fakegl_counters frame = fakegl_counters_between(&self->latest, item->counters);
    self->latest = self->end = *item->counters;
    if (!is_wanted(self->given, item))
        self->start = *item->counters;
    else if (item->kind == FAKEGL_TRACE_CALL)
        return count_call(self, item->function);
    else if (item->kind == FAKEGL_TRACE_FRAME)
        for (size_t i = 0; fakegl_counter_name(i); i++)
            self->most[i] = ASSAY_MAX(self->most[i], fakegl_counter_value(&frame, i));
    return ASSAY_OK;
}

static int by_calls(const void *first, const void *second) {
    const function_count *a = first, *b = second;
    return a->calls != b->calls ? (a->calls < b->calls) - (a->calls > b->calls)
                                : strcmp(a->name, b->name);
}

static void print_table(const tally *self, const fakegl_counters *total) {
    printf("%-32s %14s %16s\n", "counter", "total", "most in a frame");
    for (size_t i = 0; fakegl_counter_name(i); i++)
        if (self->is_known[i])
            printf("%-32s %14" PRIu64 " %16" PRIu64 "\n", fakegl_counter_name(i),
                   fakegl_counter_value(total, i), self->most[i]);
    printf("\n%-32s %14s\n", "function", "calls");
    for (size_t i = 0; i < self->functions.count; i++)
        printf("%-32s %14" PRIu64 "\n", self->functions.items[i].name,
               self->functions.items[i].calls);
}

static void print_json(const tally *self, const fakegl_counters *total) {
    printf("{");
    for (size_t i = 0; fakegl_counter_name(i); i++)
        if (self->is_known[i])
            printf("\"%s\": %" PRIu64 ", ", fakegl_counter_name(i), fakegl_counter_value(total, i));
    printf("\"functions\": {");
    for (size_t i = 0; i < self->functions.count; i++)
        printf("%s\"%s\": %" PRIu64, i ? ", " : "", self->functions.items[i].name,
               self->functions.items[i].calls);
    printf("}}\n");
}

static cli_exit stats(const void *parsed, cli_words paths) {
    assay_error error = {0};
    tally self = {.given = parsed, .error = &error};
    const assay_status status =
        read_trace(paths.items[0], self.given->frame, tally_item, &self, self.is_known, &error);
    if (self.functions.count > 0)
        qsort(self.functions.items, self.functions.count, sizeof(function_count), by_calls);
    const fakegl_counters total = fakegl_counters_between(&self.start, &self.end);
    // The whole frames of a damaged trace are still worth seeing.
    if (status == ASSAY_OK || total.frames > 0)
        (self.given->json ? print_json : print_table)(&self, &total);
    ASSAY_ARRAY_FREE(&self.functions);
    return cli_trace_exit(status, &error);
}

const cli_command cli_trace_dump_command = {
    .name = "dump",
    .summary = "Print the calls, one a line.",
    .operands = "TRACE",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        (const cli_option[]){
            {"frame", 0, CLI_INTEGER, offsetof(settings, frame), "N", "Only this frame."}, {0}},
    .examples =
        (const cli_example[]){
            {"assay trace dump assay-run/run.trace --frame 3", "See what frame 3 did."}, {0}},
    .settings_size = sizeof(settings),
    .defaults = &defaults,
    .run = dump,
};

const cli_command cli_trace_stats_command = {
    .name = "stats",
    .summary = "Print the counters, and how often each function was called.",
    .operands = "TRACE",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        (const cli_option[]){
            {"frame", 0, CLI_INTEGER, offsetof(settings, frame), "N", "Only this frame."},
            {"json", 0, CLI_FLAG, offsetof(settings, json), NULL, "Print one JSON object."},
            {0}},
    .examples =
        (const cli_example[]){{"assay trace stats assay-run/run.trace", "See where the calls go."},
                              {0}},
    .settings_size = sizeof(settings),
    .defaults = &defaults,
    .run = stats,
};
