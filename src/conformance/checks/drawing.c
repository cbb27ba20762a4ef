// Checks of live drawing: what every renderer does, whatever it opts in to.
#include "rig.h"

enum {
    CENTER = ASSAY_PICTURE_SIDE / 2,
    DEFAULT_OVERFLOW_COUNT = 5000,
};

static assay_status draw_alone(assay_rig *rig, uint32_t sample, assay_placement placement,
                               assay_picture *picture) {
    assay_draw_list *list;
    assay_trial_stage(rig->trial, "sample %u", sample);
    ASSAY_TRY(assay_rig_begin(rig, &(assay_shot){0}, &list));
    ASSAY_TRY(assay_list_draw(list, rig->samples[sample], &placement));
    return assay_rig_finish(rig, picture);
}

static assay_status draws(assay_trial *trial) {
    assay_rig *rig;
    assay_picture picture;
    ASSAY_TRY(assay_rig_open(trial, NULL, &rig));
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        const assay_status status =
            draw_alone(rig, i, assay_placement_at(CENTER, CENTER), &picture);
        ASSAY_TRY(assay_rig_require_no_findings(rig));
        ASSAY_TRY(status);
        if (assay_bounds_is_empty(assay_picture_extent(&picture)))
            return assay_trial_fail(trial, "it left no pixel");
    }
    return ASSAY_OK;
}

static assay_bounds grown(assay_bounds bounds, float margin) {
    return (assay_bounds){bounds.min_x - margin, bounds.min_y - margin, bounds.max_x + margin,
                          bounds.max_y + margin};
}

static assay_status follows_placement(assay_trial *trial) {
    // At half size and off centre, a sample still lies inside the picture.
    const assay_affine here = {0.5F, 0, 0, 0.5F, CENTER, CENTER}, shift = {1, 0, 0, 1, 9, -7};
    assay_rig *rig;
    assay_picture first, moved;
    ASSAY_TRY(assay_rig_open(trial, NULL, &rig));
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        assay_placement placement = assay_placement_at(0, 0);
        placement.transform = here;
        ASSAY_TRY(draw_alone(rig, i, placement, &first));
        placement.transform = assay_affine_multiply(shift, here);
        ASSAY_TRY(draw_alone(rig, i, placement, &moved));
        const assay_bounds screen = {0, 0, ASSAY_PICTURE_SIDE, ASSAY_PICTURE_SIDE};
        const assay_bounds visible =
            assay_bounds_intersection(screen, assay_bounds_transform(shift, screen));
        const assay_bounds expected = assay_bounds_intersection(
            assay_bounds_transform(shift, assay_picture_extent(&first)), visible);
        const assay_bounds actual =
            assay_bounds_intersection(assay_picture_extent(&moved), visible);
        if (!assay_bounds_contain(grown(expected, 1), actual) ||
            !assay_bounds_contain(grown(actual, 1), expected))
            return assay_trial_fail(
                trial, "moved by (%g, %g), its pixels start at (%g, %g), not (%g, %g)", shift.tx,
                shift.ty, actual.min_x, actual.min_y, expected.min_x, expected.min_y);
    }
    return ASSAY_OK;
}

static assay_status within_bounds(assay_trial *trial) {
    const assay_placement placement = assay_placement_at(CENTER, CENTER);
    assay_rig *rig;
    assay_picture picture;
    bool any_bounded = false;
    ASSAY_TRY(assay_rig_open(trial, NULL, &rig));
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        assay_bounds own;
        if (!assay_drawable_bounds(rig->samples[i], rig->resources, &own))
            continue;
        any_bounded = true;
        ASSAY_TRY(draw_alone(rig, i, placement, &picture));
        const assay_bounds drawn = assay_bounds_transform(
            (assay_affine){1, 0, 0, 1, -CENTER, -CENTER}, assay_picture_extent(&picture));
        if (!assay_bounds_contain(grown(own, 1), drawn))
            return assay_trial_fail(
                trial,
                "it covers (%g, %g) to (%g, %g), but its bounds are (%g, %g) to "
                "(%g, %g)",
                drawn.min_x, drawn.min_y, drawn.max_x, drawn.max_y, own.min_x, own.min_y, own.max_x,
                own.max_y);
    }
    return any_bounded ? ASSAY_OK : assay_trial_skip(trial, "the samples are never culled");
}

static assay_status overflow(assay_trial *trial) {
    enum {
        PARTS = 32
    };
    const uint32_t asked = trial->specimen->overflow_count;
    const uint32_t count = asked ? asked : DEFAULT_OVERFLOW_COUNT,
                   step = (count + PARTS - 1) / PARTS;
    assay_rig *rig;
    assay_picture in_parts, at_once;
    bool records;
    ASSAY_TRY(assay_rig_open(trial, NULL, &rig));
    ASSAY_TRY(assay_rig_prefer_recordable(rig, &records));
    for (uint32_t first = 0; first < count; first += step) {
        const assay_shot part = {ASSAY_LAYOUT_CROWD, first, ASSAY_MIN(step, count - first),
                                 .keeps_last_picture = first > 0};
        ASSAY_TRY(assay_rig_draw(rig, &part, first + step < count ? NULL : &in_parts));
    }
    for (int replays = 0; replays <= records; replays++) {
        assay_trial_stage(trial, "%u nodes in one %s", count, replays ? "recording" : "frame");
        const assay_shot all = {ASSAY_LAYOUT_CROWD, 0, count, .replays = replays};
        const assay_status status = assay_rig_draw(rig, &all, &at_once);
        ASSAY_TRY(assay_rig_require_no_findings(rig));
        ASSAY_TRY(status);
        ASSAY_TRY(
            assay_trial_same(trial, &in_parts, &at_once, "the same nodes drawn a few at a time"));
    }
    return ASSAY_OK;
}

static assay_status foreign_renderer(assay_trial *trial) {
    assay_rig *rig;
    assay_picture alone, interrupted;
    ASSAY_TRY(assay_rig_open_and_draw(trial, NULL, &rig, &alone));
    assay_trial_stage(trial, "with another renderer between its nodes");
    const assay_status status =
        assay_rig_draw(rig, &(assay_shot){.with_intruders = true}, &interrupted);
    ASSAY_TRY(assay_rig_require_no_findings(rig));
    ASSAY_TRY(status);
    return assay_trial_same(trial, &alone, &interrupted, "the one that it draws alone");
}

static assay_status subclasses(assay_trial *trial) {
    assay_rig *rig;
    assay_picture own, inherited;
    assay_drawable_class heirs[ASSAY_MAX_SAMPLES];
    ASSAY_TRY(assay_rig_open_and_draw(trial, NULL, &rig, &own));
    assay_trial_stage(trial, "as classes that descend from the samples' own");
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        const assay_drawable_class *parent = rig->samples[i]->type;
        heirs[i] = (assay_drawable_class){"heir", parent, parent->size};
        rig->samples[i]->type = &heirs[i];
    }
    ASSAY_TRY(assay_rig_draw(rig, &(assay_shot){0}, &inherited));
    return assay_trial_same(trial, &own, &inherited, "the one of their parents");
}

static void forbid_gl(assay_rig *rig, const assay_call *call) {
    const assay_method method = call->method;
    const bool is_cpu_side = method == ASSAY_METHOD_CREATE || method == ASSAY_METHOD_RENDER ||
                             method == ASSAY_METHOD_RESET ||
                             method == ASSAY_METHOD_PATCH_TINT_ROW ||
                             method == ASSAY_METHOD_PATCH_TRANSFORM_ROW;
    if (is_cpu_side && call->spent.calls && !rig->trial->has_verdict) {
        assay_trial_fail(rig->trial, "`%s` called GL", call->name);
        assay_rig_note_calls(rig, call);
    }
}

static assay_status extraction_without_gl(assay_trial *trial) {
    assay_rig *rig;
    bool records;
    ASSAY_TRY(assay_rig_open_and_draw(trial, &(assay_rig_options){.watcher.after = forbid_gl}, &rig,
                                      NULL));
    ASSAY_TRY(assay_rig_prefer_recordable(rig, &records));
    ASSAY_TRY(assay_rig_draw(rig, &(assay_shot){.replays = records}, NULL));
    const assay_placement moved = assay_placement_at(CENTER, CENTER);
    assay_bundle_patch(rig->backend, rig->bundle, 0, &moved);
    return ASSAY_OK;
}

static assay_status separate_backends(assay_trial *trial) {
    assay_rig *one, *other;
    assay_picture expected, actual;
    ASSAY_TRY(assay_rig_open_and_draw(trial, NULL, &one, &expected));
    assay_trial_stage(trial, "beside a second backend");
    ASSAY_TRY(assay_rig_open(trial, NULL, &other));

    // Both extract before either draws, and then the second goes away.
    assay_draw_list *list;
    ASSAY_TRY(assay_rig_begin(one, &(assay_shot){0}, &list));
    ASSAY_TRY(assay_rig_add_nodes(one, &(assay_shot){0}, list));
    const assay_status status = assay_rig_draw(other, &(assay_shot){.first = 5, .count = 3}, NULL);
    ASSAY_TRY(assay_rig_require_no_findings(other));
    ASSAY_TRY(status);
    assay_rig_close(other);
    trial->error = &one->error;
    ASSAY_TRY(assay_rig_finish(one, &actual));
    ASSAY_TRY(assay_rig_require_no_findings(one));
    return assay_trial_same(trial, &expected, &actual, "the one that it draws alone");
}

static assay_status transform_include(assay_trial *trial) {
    if (trial->specimen->binding->type->skips_shared_transform)
        return assay_trial_skip(trial, "the renderer skips the shared transforms");
    assay_rig *rig;
    assay_picture usual, repacked;
    ASSAY_TRY(assay_rig_open_and_draw(trial, NULL, &rig, &usual));
    assay_rig_close(rig);
    assay_trial_stage(trial, "with the rows packed another way");
    ASSAY_TRY(assay_rig_open_and_draw(
        trial, &(assay_rig_options){.backend.alternate_row_packing = true}, &rig, &repacked));
    return assay_trial_same(trial, &usual, &repacked, "the one with the usual packing");
}

static void forbid_shared_rows(assay_rig *rig, const assay_call *call) {
    static const char *const stores[] = {"assay_u_transforms", "assay_u_tints"};
    const assay_gl *gl = assay_device_gl(rig->device);
    GLint program = 0;
    if (call->method == ASSAY_METHOD_FLUSH)
        gl->GetIntegerv(GL_CURRENT_PROGRAM, &program);
    for (size_t i = 0; program && i < ASSAY_COUNT(stores); i++) {
        if (gl->GetUniformLocation((GLuint)program, stores[i]) >= 0)
            assay_trial_fail(rig->trial, "its program reads the shared %s, which are not written",
                             i ? "tints" : "transforms");
    }
}

static assay_status transform_opt_out(assay_trial *trial) {
    if (!trial->specimen->binding->type->skips_shared_transform)
        return assay_trial_skip(trial, "the renderer uses the shared transforms");
    assay_rig *rig;
    return assay_rig_open_and_draw(trial, &(assay_rig_options){.watcher.after = forbid_shared_rows},
                                   &rig, NULL);
}

const assay_checker assay_drawing_checks[] = {
    {{"draws", "Each sample leaves pixels, with no GL error and no finding.",
      "A shader that does not compile, or attributes that do not match the instance."},
     draws},
    {{"follows-placement", "What a node draws moves with its transform.",
      "The vertex stage does not go through assay_position, or an instance has the wrong row."},
     follows_placement},
    {{"within-bounds", "A drawable paints nothing outside the bounds of its class.",
      "The bounds leave out an outline, a rotation or a particle's size, so culling cuts it off."},
     within_bounds},
    {{"overflow", "More nodes than the renderer's buffers hold are all drawn, live and recorded.",
      "A buffer of fixed size, with no `batch_capacity` to match."},
     overflow},
    {{"foreign-renderer", "Another renderer may draw between any two flushes.",
      "A program, texture or blend state is set once, and taken to be there at the next flush."},
     foreign_renderer},
    {{"subclasses", "A class with no renderer of its own is drawn as its ancestor is.",
      "`render` compares the class with `==`, where assay_drawable_class_is is due."},
     subclasses},
    {{"extraction-without-gl", "`create`, `render`, `reset` and the row patches make no GL call.",
      "Data is uploaded as it is written. That belongs in `upload`, `flush_row_patches` or "
      "`flush`."},
     extraction_without_gl},
    {{"separate-backends", "The renderers of two backends share nothing.",
      "A GL name or a staging buffer is kept in a static variable, not in assay_renderer_state."},
     separate_backends},
    {{"transform-include", "Shared rows are read only through <assay/transform.glsl>.",
      "The shader fetches the stores' texels itself, and so depends on their packing."},
     transform_include},
    {{"transform-opt-out", "A renderer that skips the shared transforms does not read them.",
      "`skips_shared_transform` is set, but the shader calls assay_position or assay_tint."},
     transform_opt_out},
    {{0}},
};
