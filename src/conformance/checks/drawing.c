// Checks of live drawing: what every renderer does, whatever it opts in to.
#include "rig.h"

#include <malloc.h>

enum {
    CENTER = ASSAY_PICTURE_CENTER,
    DEFAULT_OVERFLOW_COUNT = 5000,
};

static assay_status draw_alone(assay_rig *rig, uint32_t sample, assay_placement placement,
                               assay_picture *picture) {
    assay_trial_stage(rig->trial, "sample %u", sample);
    return assay_rig_draw_one(rig, rig->samples[sample], placement, (assay_shot){0}, picture);
}

static assay_bounds grown(assay_bounds bounds, float margin) {
    return (assay_bounds){bounds.min_x - margin, bounds.min_y - margin, bounds.max_x + margin,
                          bounds.max_y + margin};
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

static assay_status copies(assay_trial *trial) {
    enum {
        FREED_BYTE = 0xa5
    };
    assay_rig *rig;
    assay_picture original, copied;
    bool any_retained = false;
    ASSAY_TRY(assay_rig_open_and_draw(trial, NULL, &rig, &original));
    assay_trial_stage(trial, "as copies of the samples, which have been released");
    mallopt(M_PERTURB, FREED_BYTE);
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        assay_drawable *sample = rig->samples[i];
        for (const assay_drawable_class *type = sample->type; type; type = type->parent)
            any_retained |= type->retain || type->release;
        rig->samples[i] = assay_allocate(1, sample->type->size);
        if (!rig->samples[i])
            return ASSAY_ERROR_MEMORY;
        ASSAY_TRY(assay_drawable_copy(rig->samples[i], sample, &rig->error));
        assay_drawable_release(sample);
    }
    mallopt(M_PERTURB, 0);
    if (!any_retained)
        return assay_trial_skip(trial, "the samples own no memory");
    ASSAY_TRY(assay_rig_draw(rig, &(assay_shot){0}, &copied));
    ASSAY_TRY(assay_trial_same(trial, &original, &copied, "the one of the originals"));
    assay_rig_close(rig);
    return ASSAY_OK;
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
    {{"within-bounds", "A drawable paints nothing outside the bounds of its class.",
      "The bounds leave out an outline, a rotation or a particle's size, so culling cuts it off."},
     within_bounds},
    {{"overflow", "More nodes than the renderer's buffers hold are all drawn, live and recorded.",
      "A buffer of fixed size, with no `batch_capacity` to match."},
     overflow},
    {{"foreign-renderer", "Another renderer may draw between any two flushes.",
      "A program, a texture, blending or culling is taken to be as the last flush left it."},
     foreign_renderer},
    {{"subclasses", "A class with no renderer of its own is drawn as its ancestor is.",
      "`render` compares the class with `==`, where assay_drawable_class_is is due."},
     subclasses},
    {{"copies", "A copy of a drawable outlives the original.",
      "`retain` leaves a pointer shared, and `release` frees it."},
     copies},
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
