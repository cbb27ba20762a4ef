// The record of a case, `*.expected.json`: its pixel contract and the counters of each frame.
#include "state.h"

#include <stdlib.h>

/// Further changed counters are in the report's table, and not in the text.
enum {
    MOST_COUNTER_LINES = 12
};

static const char *record_path(golden_case *test) {
    return GOLDEN_CASE_STRING(test, "%s" GOLDEN_MARK "json", test->stem);
}

static json_int_t frame_index(const json_t *frame) {
    return json_integer_value(json_object_get(frame, "frame"));
}

static assay_status validate(json_t *record, assay_error *error) {
    const json_int_t version = json_integer_value(json_object_get(record, "version"));
    if (version > GOLDEN_FORMAT_VERSION)
        return assay_fail(error, ASSAY_ERROR_UNSUPPORTED,
                          "version %lld needs a newer Assay; this one reads up to %d", version,
                          GOLDEN_FORMAT_VERSION);
    json_error_t cause;
    json_t *stated_version, *pixel_contract, *frames;
    if (json_unpack_ex(record, &cause, 0, "{so so so !}", "version", &stated_version,
                       "pixel_contract", &pixel_contract, "frames", &frames) != 0)
        return assay_fail(error, ASSAY_ERROR_FORMAT, "%s", cause.text);
    if (!json_is_integer(stated_version) || !json_is_integer(pixel_contract))
        return assay_fail(error, ASSAY_ERROR_FORMAT, "%s: expected an integer, such as 1",
                          json_is_integer(stated_version) ? "pixel_contract" : "version");
    if (!json_is_array(frames))
        return assay_fail(error, ASSAY_ERROR_FORMAT, "frames: expected an array");
    json_int_t previous = -1;
    for (size_t at = 0; at < json_array_size(frames); at++) {
        const json_t *index = json_object_get(json_array_get(frames, at), "frame");
        if (!json_is_integer(index) || json_integer_value(index) <= previous)
            return assay_fail(error, ASSAY_ERROR_FORMAT,
                              "frames[%zu].frame: expected a whole number above %lld", at,
                              previous);
        previous = json_integer_value(index);
    }
    return ASSAY_OK;
}

void golden_record_open(golden_case *test) {
    const char *path = record_path(test);
    golden_case_use(test, path);
    assay_error error = {0};
    assay_status status = assay_json_load(path, &test->stored, &error);
    if (status == ASSAY_OK)
        status = assay_fail_within(&error, validate(test->stored, &error), "%s", path);
    if (status == ASSAY_OK)
        return;
    json_decref(test->stored);
    test->stored = NULL;
    test->record_standing = status == ASSAY_ERROR_NOT_FOUND ? GOLDEN_MISSING : GOLDEN_CHANGED;
    const bool is_replaced =
        status == ASSAY_ERROR_FORMAT && golden_case_may_write(test, GOLDEN_CHANGED);
    if (status != ASSAY_ERROR_NOT_FOUND && !is_replaced)
        golden_case_check(test, status, &error);
}

static const char *show(golden_case *test, const json_t *value) {
    if (!value)
        return "absent";
    char *text = json_dumps(value, JSON_ENCODE_ANY);
    const char *kept =
        golden_case_require(test, text ? assay_arena_string(&test->strings, text) : NULL);
    free(text);
    return kept;
}

/// One figure as stored and as measured; either may be NULL.
typedef struct figure {
    json_int_t frame;
    const char *group, *name;
    json_t *stored, *measured;
    golden_rule rule;
} figure;

static void hold(golden_case *test, figure it) {
    if (json_equal(it.stored, it.measured))
        return;
    const bool is_cost =
        it.rule == GOLDEN_CEILING && json_is_integer(it.stored) && json_is_integer(it.measured);
    const bool improved =
        is_cost && json_integer_value(it.measured) < json_integer_value(it.stored);
    if (!improved)
        test->record_standing = GOLDEN_CHANGED;
    const char *name = it.group ? GOLDEN_CASE_STRING(test, "%s.%s", it.group, it.name) : it.name;
    golden_case_append(test, "counters",
                       json_pack("{sI so sO? sO? sb}", "frame", it.frame, "name",
                                 assay_json_text(name), "expected", it.stored, "actual",
                                 it.measured, "passed", improved));
    if (++test->counter_lines > MOST_COUNTER_LINES)
        return;
    const char *relation = improved  ? "improving on"
                           : is_cost ? "above the ceiling of"
                                     : "and should be";
    golden_case_report(test, GOLDEN_PASSED, "frame %lld: %s is %s, %s %s", it.frame, name,
                       show(test, it.measured), relation, show(test, it.stored));
}

static golden_rule rule_of(const golden_frame *frame, const char *group, const char *name) {
    for (size_t at = 0; at < frame->counter_count; at++) {
        const golden_counter *counter = &frame->counters[at];
        if (counter->rule != GOLDEN_EXACT && strcmp(counter->name, name) == 0 &&
            strcmp(counter->group ? counter->group : "", group ? group : "") == 0)
            return counter->rule;
    }
    return GOLDEN_EXACT;
}

/// Holds each stored member of a frame, or of one of its groups, against the measured one.
static void hold_members(golden_case *test, const golden_frame *frame, const char *group,
                         json_t *stored, const json_t *measured) {
    for (void *at = json_object_iter(stored); at; at = json_object_iter_next(stored, at)) {
        const char *name = json_object_iter_key(at);
        json_t *was = json_object_iter_value(at), *is = json_object_get(measured, name);
        if (!group && json_is_object(was))
            hold_members(test, frame, name, was, is);
        else
            hold(test, (figure){frame->index, group, name, was, is, rule_of(frame, group, name)});
    }
}

/// Steps over the stored frames before `index`, which the run did not have.
static void pass_stored_frames(golden_case *test, json_int_t index) {
    const json_t *frames = json_object_get(test->stored, "frames");
    const size_t first = test->stored_cursor;
    while (test->stored_cursor < json_array_size(frames) &&
           frame_index(json_array_get(frames, test->stored_cursor)) < index)
        test->stored_cursor++;
    if (test->stored_cursor == first)
        return;
    test->record_standing = GOLDEN_CHANGED;
    golden_case_report(test, GOLDEN_PASSED,
                       "frames %lld to %lld are in the golden, and were not drawn",
                       frame_index(json_array_get(frames, first)),
                       frame_index(json_array_get(frames, test->stored_cursor - 1)));
}

static bool store_counter(json_t *frame, const golden_counter *counter) {
    if (counter->group && !json_object_get(frame, counter->group))
        json_object_set_new(frame, counter->group, json_object());
    json_t *value =
        counter->text ? assay_json_text(counter->text) : json_integer((json_int_t)counter->value);
    return json_object_set_new(counter->group ? json_object_get(frame, counter->group) : frame,
                               counter->name, value) == 0;
}

void golden_record_frame(golden_case *test, const golden_frame *frame) {
    json_t *measured = json_pack("{sI}", "frame", (json_int_t)frame->index);
    bool stored_all = !frame->image || json_object_set_new(measured, "image", json_true()) == 0;
    for (size_t at = 0; at < frame->counter_count; at++)
        stored_all &= store_counter(measured, &frame->counters[at]);
    if (json_array_append_new(test->frames, measured) != 0 || !stored_all) {
        golden_case_report(test, GOLDEN_BROKEN,
                           "frame %u: cannot store counters: out of memory, or a name is not UTF-8",
                           frame->index);
        return;
    }
    if (!test->stored)
        return;

    pass_stored_frames(test, frame->index);
    json_t *stored = json_array_get(json_object_get(test->stored, "frames"), test->stored_cursor);
    if (stored && frame_index(stored) == frame->index) {
        test->stored_cursor++;
        hold_members(test, frame, NULL, stored, measured);
        return;
    }
    test->record_standing = GOLDEN_CHANGED;
    if (++test->counter_lines <= MOST_COUNTER_LINES)
        golden_case_report(test, GOLDEN_PASSED, "frame %u is not in the golden", frame->index);
}

/// The record with one frame a line, so that a changed counter is a one-line diff.
static assay_bytes format_record(golden_case *test) {
    assay_text text = {0};
    assay_text_format(&text, "{\n  \"version\": %d,\n  \"pixel_contract\": %u,\n  \"frames\": [",
                      GOLDEN_FORMAT_VERSION, test->pixel_contract);
    for (size_t at = 0; at < json_array_size(test->frames); at++)
        assay_text_format(&text, "%s\n    %s", at ? "," : "",
                          show(test, json_array_get(test->frames, at)));
    assay_text_add(&text, "\n  ]\n}\n");
    golden_case_require(test, text.failed ? NULL : text.data);
    return (assay_bytes){(uint8_t *)text.data, text.length, text.capacity};
}

static void leave_stale(golden_case *test, const char *path) {
    const char *evidence_path;
    const char *evidence = golden_case_evidence(test, "actual.json", &evidence_path);
    if (evidence) {
        assay_bytes contents = format_record(test);
        assay_error error = {0};
        golden_case_check(
            test, assay_file_write(evidence_path, contents.items, contents.count, &error), &error);
        ASSAY_ARRAY_FREE(&contents);
    }
    golden_case_leave_stale(test, path, evidence);
}

void golden_record_close(golden_case *test) {
    const char *path = record_path(test);
    pass_stored_frames(test, INT64_MAX);
    if (test->counter_lines > MOST_COUNTER_LINES)
        golden_case_report(test, GOLDEN_PASSED, "and %zu more changes to counters",
                           test->counter_lines - MOST_COUNTER_LINES);
    const json_int_t contract = json_integer_value(json_object_get(test->stored, "pixel_contract"));
    if (test->stored && test->has_new_image && contract != test->pixel_contract) {
        test->record_standing = GOLDEN_CHANGED;
        golden_case_report(test, GOLDEN_PASSED,
                           "the golden is of pixel contract %lld, and this run of %u", contract,
                           test->pixel_contract);
    }
    if (test->record_standing == GOLDEN_MISSING)
        golden_case_report_missing(test, path);

    if (golden_case_may_write(test, test->record_standing))
        golden_case_draft(test, path, format_record(test));
    else if (test->record_standing != GOLDEN_CURRENT)
        leave_stale(test, path);
    if ((test->has_stale_golden || test->outcome == GOLDEN_FAILED) &&
        json_object_set(test->result, "frames", test->frames) != 0)
        golden_case_check(test, ASSAY_ERROR_MEMORY, NULL);
}
