// Holds the frames of a case against its record, `*.expected.json`.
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

static void note_stored_groups(golden_case *test) {
    const json_t *frames = json_object_get(test->stored, "frames");
    test->stored_groups = json_object();
    for (size_t index = 0; index < json_array_size(frames); index++) {
        json_t *frame = json_array_get(frames, index);
        for (void *at = json_object_iter(frame); at; at = json_object_iter_next(frame, at))
            if (json_is_object(json_object_iter_value(at)) &&
                json_object_set(test->stored_groups, json_object_iter_key(at), json_true()) != 0)
                golden_case_check(test, ASSAY_ERROR_MEMORY, NULL);
    }
}

void golden_record_open(golden_case *test) {
    const char *path = record_path(test);
    golden_case_use(test, path);
    assay_error error = {0};
    const assay_status status = golden_record_load(test->stem, &test->stored, &error);
    if (status == ASSAY_OK) {
        golden_case_check(
            test, golden_record_check_maker(test->suite, test->stem, test->stored, &error), &error);
        note_stored_groups(test);
        return;
    }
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
    const golden_frame *source; ///< with its shares
} figure;

/// A long list of changes is cut, but never so that a cost's first rise goes unexplained.
static bool is_worth_a_line(golden_case *test, const char *name, bool improved,
                            const char *shares) {
    const bool is_first = *shares && !json_object_get(test->explained, name);
    if (is_first && json_object_set(test->explained, name, json_true()) != 0)
        golden_case_check(test, ASSAY_ERROR_MEMORY, NULL);
    const bool has_room =
        ++*(improved ? &test->gain_lines : &test->counter_lines) <= MOST_COUNTER_LINES;
    test->untold_lines += !has_room && !is_first;
    return has_room || is_first;
}

/// Format 1 was stored when new values for an effect collected the whole root. They no longer do.
static bool is_collect_outgrown(const golden_case *test, figure it) {
    return golden_number(test->stored, "version") == 1 && it.group &&
           strcmp(it.group, "tiers") == 0 && json_is_string(it.measured) &&
           json_is_string(it.stored) && strcmp(json_string_value(it.stored), "collect") == 0;
}

static void hold(golden_case *test, figure it) {
    if (json_equal(it.stored, it.measured))
        return;
    const bool is_cost =
        it.rule != GOLDEN_EXACT && json_is_integer(it.stored) && json_is_integer(it.measured);
    const bool improved = is_cost ? json_integer_value(it.measured) < json_integer_value(it.stored)
                                  : is_collect_outgrown(test, it);
    if (!improved)
        test->record_standing = GOLDEN_CHANGED;
    const char *name = it.group ? GOLDEN_CASE_STRING(test, "%s.%s", it.group, it.name) : it.name;
    golden_case_append(test, "counters",
                       json_pack("{sI so sO? sO? sb}", "frame", it.frame, "name",
                                 assay_json_text(name), "expected", it.stored, "actual",
                                 it.measured, "passed", improved));
    const char *shares = is_cost && !improved ? golden_shares_explain(test, it.source, name) : "";
    if (!is_worth_a_line(test, name, improved, shares))
        return;
    const char *relation = improved  ? "improving on"
                           : is_cost ? "above the ceiling of"
                                     : "and should be";
    golden_case_report(test, GOLDEN_PASSED, "frame %lld: %s is %s, %s %s%s", it.frame, name,
                       show(test, it.measured), relation, show(test, it.stored), shares);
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
        if (!group && strcmp(name, "images") == 0)
            continue; // they are yet to come
        if (!group && golden_is_share_group(name, was))
            continue;
        if (!group && json_is_object(was))
            hold_members(test, frame, name, was, is);
        else
            hold(test,
                 (figure){frame->index, group, name, was, is, rule_of(frame, group, name), frame});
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

/// Whether the stored frame lacks a counter because someone took it out. A word in a group, such as
/// the tier of a root, comes and goes with the scene, so only its whole group can be taken out.
static bool was_deleted(const golden_case *test, const json_t *stored,
                        const golden_counter *counter) {
    if (!stored || counter->since_format > golden_number(test->stored, "version"))
        return false;
    if (counter->group && counter->text)
        return !json_object_get(test->stored_groups, counter->group);
    const json_t *holder = counter->group ? json_object_get(stored, counter->group) : stored;
    return holder && !json_object_get(holder, counter->name);
}

/// `true` for 8 bits, as in format 1, or else the name of the type.
static json_t *describe_image(assay_texel_type type) {
    return type == ASSAY_TEXELS_NONE ? json_true() : json_string(golden_texel_type_name(type));
}

static json_t *latest_frame(const golden_case *test) {
    return json_array_get(test->frames, json_array_size(test->frames) - 1);
}

void golden_record_image(golden_case *test, const char *name, assay_texel_type type) {
    json_t *frame = latest_frame(test);
    if (!json_object_get(frame, "images"))
        json_object_set_new(frame, "images", json_object());
    if (json_object_set_new(json_object_get(frame, "images"), name, describe_image(type)) != 0)
        golden_case_check(test, ASSAY_ERROR_MEMORY, NULL);
    if (test->stored_frame && !json_object_get(json_object_get(test->stored_frame, "images"), name))
        test->has_unlisted_image = true;
}

/// Holds the list of the latest frame's further images against the stored one, once it is whole.
static void close_frame(golden_case *test) {
    const golden_frame frame = {(uint32_t)frame_index(test->stored_frame)};
    hold_members(test, &frame, "images", json_object_get(test->stored_frame, "images"),
                 json_object_get(latest_frame(test), "images"));
    test->stored_frame = NULL;
}

/// Adds the frame to those that this run would store. `model` shows which counters are wanted.
static bool measure(golden_case *test, const golden_frame *frame, const json_t *model) {
    json_t *measured = json_pack("{sI}", "frame", (json_int_t)frame->index);
    const bool is_excused = frame->texels.type && golden_case_is_shallow(test);
    test->has_excused_image |= is_excused;
    const assay_texel_type type = is_excused ? ASSAY_TEXELS_NONE : frame->texels.type;
    bool stored_all =
        !frame->image || !json_object_set_new(measured, "image", describe_image(type));
    for (size_t at = 0; at < frame->counter_count; at++)
        if (frame->counters[at].rule != GOLDEN_SHARE &&
            !was_deleted(test, model, &frame->counters[at]))
            stored_all &= store_counter(measured, &frame->counters[at]);
    stored_all &= golden_shares_store(measured, frame);
    return json_array_append_new(test->frames, measured) == 0 && stored_all;
}

static void forget_unsteady(json_t *measured, const golden_frame *frame) {
    for (size_t at = 0; at < frame->counter_count; at++) {
        const golden_counter *counter = &frame->counters[at];
        if (counter->rule != GOLDEN_CEILING_IF_STORED)
            continue;
        json_t *holder = counter->group ? json_object_get(measured, counter->group) : measured;
        json_object_del(holder, counter->name);
        if (counter->group && json_object_size(holder) == 0)
            json_object_del(measured, counter->group);
    }
}

void golden_record_frame(golden_case *test, const golden_frame *frame) {
    close_frame(test);
    pass_stored_frames(test, frame->index);
    const json_t *frames = json_object_get(test->stored, "frames");
    // A new frame takes after the next stored one, or the last.
    json_t *nearest =
        json_array_get(frames, ASSAY_MIN(test->stored_cursor, json_array_size(frames) - 1));
    if (!measure(test, frame, nearest)) {
        golden_case_report(test, GOLDEN_BROKEN,
                           "frame %u: cannot store counters: out of memory, or a name is not UTF-8",
                           frame->index);
    } else if (nearest && frame_index(nearest) == frame->index) {
        test->stored_cursor++;
        test->stored_frame = nearest;
        test->has_unlisted_image |= frame->image && !json_object_get(nearest, "image");
        hold_members(test, frame, NULL, nearest, latest_frame(test));
    } else if (test->stored) {
        test->record_standing = GOLDEN_CHANGED;
        if (is_worth_a_line(test, "frame", false, ""))
            golden_case_report(test, GOLDEN_PASSED, "frame %u is not in the golden", frame->index);
    }
    forget_unsteady(latest_frame(test), frame);
}

static void leave_stale(golden_case *test, const char *path) {
    const char *evidence_path;
    const char *evidence = golden_case_evidence(test, "actual.json", &evidence_path);
    if (evidence) {
        assay_bytes contents = golden_record_format(test);
        assay_error error = {0};
        if (test->outcome != GOLDEN_BROKEN)
            golden_case_check(
                test, assay_file_write(evidence_path, contents.items, contents.count, &error),
                &error);
        ASSAY_ARRAY_FREE(&contents);
    }
    golden_case_leave_stale(test, path, test->outcome == GOLDEN_BROKEN ? NULL : evidence);
}

/// New images bring the record with them if it does not list them, or if they have another origin.
/// Unlisted, an image could stop being drawn and not be missed.
static bool follows_images(const golden_case *test) {
    return test->stored && test->has_new_image && test->record_standing == GOLDEN_CURRENT &&
           (test->has_unlisted_image ||
            (test->has_changed_image && golden_origin_has_changed(test)));
}

/// Whether an update should write a record that passes: a ceiling that stays above its cost would
/// let the gain be lost unnoticed, and an older record may lack a counter.
static bool can_be_tightened(const golden_case *test) {
    return test->record_standing == GOLDEN_CURRENT && golden_case_may_write(test, GOLDEN_CHANGED) &&
           !json_equal(json_object_get(test->stored, "frames"), test->frames);
}

static void note_costs(golden_case *test) {
    json_t *costs = golden_costs_of(test->frames);
    json_t *stored = golden_costs_of(json_object_get(test->stored, "frames"));
    const bool differ = test->stored && !json_equal(costs, stored);
    if (json_object_set_new(test->result, "costs", costs) != 0 ||
        (differ && json_object_set(test->result, "stored_costs", stored) != 0))
        golden_case_check(test, ASSAY_ERROR_MEMORY, NULL);
    json_decref(stored);
}

void golden_record_close(golden_case *test) {
    const char *path = record_path(test);
    close_frame(test);
    pass_stored_frames(test, INT64_MAX);
    if (json_array_size(test->frames) == 0)
        golden_case_report(test, GOLDEN_FAILED, "no frame was drawn, so nothing was compared");
    if (test->untold_lines > 0)
        golden_case_report(test, GOLDEN_PASSED, "and %zu more changes to counters",
                           test->untold_lines);
    if (test->has_excused_image)
        golden_case_report(test, GOLDEN_PASSED,
                           "goldens of format 1 hold only 8 bits of one image a frame, so the rest "
                           "was not compared; store it with %s",
                           test->suite->desc.update_hint ? test->suite->desc.update_hint
                                                         : "--update");
    if (test->stored && (test->has_changed_image || test->record_standing == GOLDEN_CHANGED ||
                         test->outcome == GOLDEN_FAILED))
        golden_origin_explain(test);
    if (test->record_standing == GOLDEN_MISSING)
        golden_case_report_missing(test, path);

    if (follows_images(test))
        test->record_standing = test->has_changed_image ? GOLDEN_CHANGED : GOLDEN_MISSING;
    note_costs(test);
    if (golden_case_may_write(test, test->record_standing) || can_be_tightened(test))
        golden_case_draft(test, path, GOLDEN_FILE_RECORD, golden_record_format(test));
    else if (test->record_standing != GOLDEN_CURRENT)
        leave_stale(test, path);
    if ((test->has_stale_golden || test->outcome == GOLDEN_FAILED) &&
        json_object_set(test->result, "frames", test->frames) != 0)
        golden_case_check(test, ASSAY_ERROR_MEMORY, NULL);
}
