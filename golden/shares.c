// Shares: the roots or the programs that a cost is made of. They are stored so that a cost which
// passes its ceiling can be put down to the one that rose, which need not be the largest.
#include "state.h"

#include <inttypes.h>

enum {
    /// A share is stored if it is at least this fraction of its counter...
    LEAST_FRACTION = 50,
    /// ...and named if it has at least this fraction of the greatest rise.
    NAMED_FRACTION = 4,
    MOST_NAMED = 3,
};

static const char separator[] = "_by_";

static size_t counter_length(const golden_counter *share) {
    const char *end = share->group ? strstr(share->group, separator) : NULL;
    return share->rule == GOLDEN_SHARE && end ? (size_t)(end - share->group) : 0;
}

static bool is_share_of(const golden_counter *share, const char *counter) {
    const size_t length = counter_length(share);
    return length > 0 && length == strlen(counter) && strncmp(share->group, counter, length) == 0;
}

/// A group's shares follow each other. An only one tells nothing that its counter does not.
static bool has_company(const golden_frame *frame, size_t at) {
    const golden_counter *share = &frame->counters[at];
    for (size_t other = at ? at - 1 : 1; other <= at + 1 && other < frame->counter_count;
         other += 2)
        if (counter_length(&frame->counters[other]) > 0 &&
            strcmp(frame->counters[other].group, share->group) == 0)
            return true;
    return false;
}

bool golden_shares_store(json_t *measured, const golden_frame *frame) {
    for (size_t at = 0; at < frame->counter_count; at++) {
        const golden_counter *share = &frame->counters[at];
        const size_t length = counter_length(share);
        const json_t *total = length ? json_object_getn(measured, share->group, length) : NULL;
        if (!total || share->value < (uint64_t)json_integer_value(total) / LEAST_FRACTION ||
            !has_company(frame, at))
            continue;
        if (!json_object_get(measured, share->group))
            json_object_set_new(measured, share->group, json_object());
        json_t *name = assay_json_text(share->name);
        const bool is_stored =
            name &&
            json_object_set_new(json_object_get(measured, share->group), json_string_value(name),
                                json_integer((json_int_t)share->value)) == 0;
        json_decref(name);
        if (!is_stored)
            return false;
    }
    return true;
}

static const json_t *stored_share(const golden_case *test, const golden_counter *share) {
    return json_object_get(json_object_get(test->stored_frame, share->group), share->name);
}

static int64_t rise_of(const golden_case *test, const golden_counter *share) {
    return (int64_t)share->value - json_integer_value(stored_share(test, share));
}

static void describe(const golden_case *test, const golden_counter *share, assay_text *text) {
    const json_t *was = stored_share(test, share);
    assay_text_format(text, "; %s \"%s\" ",
                      share->group + counter_length(share) + strlen(separator), share->name);
    if (was)
        assay_text_format(text, "rose from %lld to %" PRIu64, json_integer_value(was),
                          share->value);
    else
        assay_text_format(text, "takes %" PRIu64, share->value);
    if (share->text)
        assay_text_format(text, ": %s", share->text);
}

const char *golden_shares_explain(golden_case *test, const golden_frame *frame,
                                  const char *counter) {
    const golden_counter *risen[MOST_NAMED + 1];
    size_t count = 0;
    for (size_t at = 0; at < frame->counter_count; at++) {
        const golden_counter *share = &frame->counters[at];
        if (!is_share_of(share, counter) || rise_of(test, share) <= 0)
            continue;
        size_t place = count;
        for (; place > 0 && rise_of(test, risen[place - 1]) < rise_of(test, share); place--)
            risen[place] = risen[place - 1];
        risen[place] = share;
        count += count < MOST_NAMED;
    }
    assay_text text = {0};
    for (size_t at = 0; at < count; at++)
        if (rise_of(test, risen[at]) >= rise_of(test, risen[0]) / NAMED_FRACTION)
            describe(test, risen[at], &text);
    const char *kept = golden_case_require(
        test, text.failed ? NULL : assay_arena_string(&test->strings, assay_text_string(&text)));
    assay_text_free(&text);
    return kept;
}
