// Reads the entries of a timeline.
#include "scene_file/scene_file.h"

#include "player/expect.h"

#include <math.h>

enum {
    /// A day, in seconds: simulations step all the way to a frame's time.
    MAX_TIME = 86400
};

static const assay_field change_fields[] = {
    {ASSAY_FIELD(assay_changes, size, VEC2), .whole = true, .minimum = 1,
     .maximum = ASSAY_SCENE_FILE_MAX_SIDE, .help = "Resizes the screen."},
    {ASSAY_FIELD(assay_changes, clear, VALUE), .json_schema = ASSAY_SHAPE("color"),
     .help = "Changes the screen's colour."},
    {ASSAY_FIELD(assay_changes, textures, VALUE), .json_schema = ASSAY_SHAPE("textures"),
     .help = "Defines textures or changes their keys. null destroys one."},
    {ASSAY_FIELD(assay_changes, materials, VALUE), .json_schema = ASSAY_SHAPE("materials"),
     .help = "Defines materials or changes their values. null destroys one."},
    {ASSAY_FIELD(assay_changes, add, VALUE), .json_schema = ASSAY_SHAPE("additions"),
     .help = "For each parent's id, its new nodes."},
    {ASSAY_FIELD(assay_changes, reparent, VALUE), .json_schema = ASSAY_SHAPE("parents"),
     .help = "For each id, the new parent's, or {\"before\": a sibling's}."},
    {ASSAY_FIELD(assay_changes, set, VALUE), .json_schema = ASSAY_SHAPE("node-changes"),
     .help = "For each id, the keys to change. null is a key's default."},
    {ASSAY_FIELD(assay_changes, remove, VALUE), .json_schema = ASSAY_SHAPE("ids"),
     .help = "Ids of nodes to take from their parents."},
    {ASSAY_FIELD(assay_changes, destroy, VALUE), .json_schema = ASSAY_SHAPE("ids"),
     .help = "Ids of nodes to destroy."},
    {ASSAY_FIELD(assay_changes, view, VALUE), .json_schema = ASSAY_SHAPE("view"),
     .help = "Changes keys of the first view."},
    {ASSAY_FIELD(assay_changes, views, VALUE), .json_schema = ASSAY_SHAPE("view-changes"),
     .help = "Adds views or changes their keys, by id. null removes one."},
    {ASSAY_FIELD(assay_changes, move, VALUE), .json_schema = ASSAY_SHAPE("offsets"),
     .help = "For each id, how far it moves each frame."},
    {ASSAY_FIELD(assay_changes, scatter, VALUE), .json_schema = ASSAY_SHAPE("scatterings"),
     .help = "For each id, the share of its children to move each frame."},
    {ASSAY_FIELD(assay_changes, pan, VALUE), .json_schema = ASSAY_SHAPE("pan"),
     .help = "How far the first view moves each frame, or each view by id."},
    {ASSAY_FIELD(assay_changes, comment, STRING), .help = "Any text."},
    {0},
};

const assay_schema assay_changes_schema = {sizeof(assay_changes), change_fields};

static const assay_field step_fields[] = {
    {ASSAY_FIELD(assay_changes, steps, VALUE), .json_schema = ASSAY_SHAPE("steps"),
     .help = "More changes, made one after another."},
    {0},
};

const assay_schema assay_steps_schema = {sizeof(assay_changes), step_fields};

static const assay_field cue_fields[] = {
    {ASSAY_FIELD(assay_cue, repeat, UINT), .minimum = 1, .maximum = ASSAY_SCENE_FILE_MAX_FRAMES,
     .help = "How many frames the entry draws."},
    {ASSAY_FIELD(assay_cue, time, DOUBLE), .maximum = MAX_TIME,
     .help = "The time of its first frame, in seconds."},
    {ASSAY_FIELD(assay_cue, check, BOOL), .help = "Makes its last frame a golden."},
    {ASSAY_FIELD(assay_cue, skip, BOOL), .help = "The surface cannot be acquired in its frames."},
    {ASSAY_FIELD(assay_cue, lose_context, VALUE), .json_schema = ASSAY_SHAPE("loss"),
     .help = "true loses the context before its first frame; N, at that frame's Nth GL call."},
    {ASSAY_FIELD(assay_cue, expect, VALUE), .json_schema = ASSAY_SHAPE("expectation"),
     .help = "What its last frame must show and cost."},
    {ASSAY_FIELD(assay_cue, expect_each, VALUE), .json_schema = ASSAY_SHAPE("expectation"),
     .help = "The same, for each of its frames."},
    {0},
};

const assay_schema assay_cue_schema = {sizeof(assay_cue), cue_fields,
                                       &(const assay_cue){.repeat = 1, .time = NAN}};

assay_status assay_timeline_read_entry(assay_value object, assay_entry *entry) {
    *entry = (assay_entry){.cue = *(const assay_cue *)assay_cue_schema.defaults};
    if (!assay_value_exists(object))
        return ASSAY_OK;
    assay_part parts[] = {{&assay_changes_schema, &entry->changes},
                          {&assay_steps_schema, &entry->changes},
                          {&assay_cue_schema, &entry->cue}};
    ASSAY_TRY(assay_parts_read(parts, ASSAY_COUNT(parts), object));
    const assay_value loss = entry->cue.lose_context;
    if (!assay_value_is_given(loss))
        return ASSAY_OK;
    if (assay_value_kind_of(loss) != ASSAY_VALUE_NUMBER)
        return ASSAY_READ(loss, BOOL, &entry->loses_context);
    entry->loses_context = true;
    return assay_value_read(loss, &(assay_field){.type = ASSAY_FIELD_UINT, .minimum = 1},
                            &entry->loses_at_call);
}

assay_status assay_timeline_load(assay_scene_file *file, assay_value entries) {
    file->timeline.entries = entries;
    file->info.frame_count = assay_value_count(entries) ? 0 : 1;
    if (assay_value_is_given(entries))
        ASSAY_TRY(assay_value_require(entries, ASSAY_VALUE_LIST));
    bool any_checked = false;
    ASSAY_FOR_EACH_VALUE(object, entries) {
        assay_entry entry;
        ASSAY_TRY(assay_timeline_read_entry(object, &entry));
        ASSAY_TRY(assay_expect_validate(entry.cue.expect));
        ASSAY_TRY(assay_expect_validate(entry.cue.expect_each));
        file->info.frame_count += entry.cue.repeat;
        if (file->info.frame_count > ASSAY_SCENE_FILE_MAX_FRAMES)
            return assay_value_fail(object, ASSAY_ERROR_LIMIT, "a scene has at most %d frames",
                                    ASSAY_SCENE_FILE_MAX_FRAMES);
        const bool ends_drawn = !entry.cue.skip && (!entry.loses_at_call || entry.cue.repeat > 1);
        if (entry.cue.check && !ends_drawn)
            return assay_value_fail(assay_value_member(object, "check"), ASSAY_ERROR_FORMAT,
                                    "a frame that is skipped has no picture to check");
        if (ends_drawn)
            file->timeline.default_checked = file->info.frame_count - 1;
        any_checked |= entry.cue.check;
    }
    if (any_checked)
        file->timeline.default_checked = UINT32_MAX;
    return ASSAY_OK;
}

void assay_timeline_free(assay_timeline *timeline) {
    for (size_t i = 0; i < timeline->scatter_groups.count; i++)
        ASSAY_ARRAY_FREE(&timeline->scatter_groups.items[i].children);
    ASSAY_ARRAY_FREE(&timeline->scatter_groups);
}
