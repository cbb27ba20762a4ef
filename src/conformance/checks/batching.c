// Checks that nodes which share a frame, a batch or a recording look as they do one at a time.
#include "crowd.h"

#include "swizzle.frag.h"

static const char in_turn[] = "the same nodes drawn one at a time";

static assay_status require_picture(assay_rig *rig, const assay_shot *shot,
                                    const assay_picture *expected) {
    assay_picture actual;
    const assay_status status = assay_rig_draw(rig, shot, &actual);
    ASSAY_TRY(assay_rig_require_no_findings(rig));
    ASSAY_TRY(status);
    return assay_trial_same(rig->trial, expected, &actual, in_turn);
}

static assay_status draw_together(assay_rig *rig, const assay_crowd_desc *desc, const char *what) {
    assay_crowd crowd;
    assay_picture expected;
    assay_trial_stage(rig->trial, "%s", what);
    ASSAY_TRY(assay_crowd_gather(rig, desc, &crowd));
    assay_shot shot = assay_crowd_shot(&crowd);
    ASSAY_TRY(assay_rig_draw_in_turn(rig, shot, &expected));
    ASSAY_TRY(require_picture(rig, &shot, &expected));
    assay_trial_stage(rig->trial, "%s, recorded", what);
    shot.replays = true;
    rig->generation = 0;
    return crowd.replays ? require_picture(rig, &shot, &expected) : ASSAY_OK;
}

static assay_status paint_order(assay_trial *trial) {
    assay_rig *rig;
    ASSAY_TRY(assay_rig_open(trial, NULL, &rig));
    return draw_together(rig, &(assay_crowd_desc){1}, "nodes that overlap");
}

static assay_status mixed_looks(assay_trial *trial) {
    const char *what = "nodes of several blend modes and materials";
    assay_rig *rig;
    ASSAY_TRY(assay_rig_open(trial, NULL, &rig));
    ASSAY_TRY(draw_together(rig, &(assay_crowd_desc){2, .many_looks = true}, what));
    return draw_together(rig, &(assay_crowd_desc){3, .many_looks = true, .recordable = true}, what);
}

/// A material that reads <assay/varyings.glsl>, or zero if the renderer does not pass those on.
static assay_status make_swizzle(assay_rig *rig, assay_material *swizzle) {
    *swizzle = (assay_material){0};
    if (!assay_trial_honours(rig->trial, ASSAY_PROPERTY_MATERIAL))
        return ASSAY_OK;
    const assay_material_desc desc = {"swizzle", .fragment_source = swizzle_frag};
    ASSAY_TRY(assay_material_create(rig->resources, &desc, swizzle));
    assay_drawable *sample = rig->samples[0];
    sample->material = *swizzle;
    const assay_status status = assay_rig_draw(rig, &(assay_shot){.count = 1}, NULL);
    fakegl_driver_clear_findings(rig->gpu);
    if (status == ASSAY_ERROR_SHADER)
        *swizzle = (assay_material){0};
    return status == ASSAY_ERROR_SHADER ? ASSAY_OK : status;
}

static assay_status texture_slots(assay_trial *trial) {
    assay_rig *rig;
    assay_material swizzle;
    ASSAY_TRY(assay_rig_open(trial, NULL, &rig));
    ASSAY_TRY(make_swizzle(rig, &swizzle));
    const uint32_t sample_count = rig->sample_count;
    for (uint32_t i = 0; i < sample_count; i++)
        ASSAY_TRY(draw_together(rig, &(assay_crowd_desc){i, ASSAY_CROWD_TEXTURES},
                                "nodes of many textures"));
    ASSAY_TRY(draw_together(rig, &(assay_crowd_desc){0, 3, .many_looks = true},
                            "short runs of nodes of three textures"));
    if (!swizzle.id)
        return ASSAY_OK;
    return draw_together(
        rig, &(assay_crowd_desc){sample_count, ASSAY_CROWD_TEXTURES, .material = swizzle},
        "nodes of many textures, with a material that reads `v_slot`");
}

// Rows

/// Draws a crowd with other renderers' rows among its own, and gives each node's row.
static assay_status draw_with_gaps(const assay_crowd *crowd, assay_draw_list *list, uint32_t lead,
                                   uint32_t rows[ASSAY_CROWD_NODES]) {
    uint32_t row = 0;
    for (uint32_t i = 0; i < ASSAY_CROWD_NODES; i++) {
        for (const uint32_t end = row + (i ? i % 3 : lead); row < end; row++)
            ASSAY_TRY(assay_list_draw(list, &assay_bystander, &crowd->placements[0]));
        ASSAY_TRY(assay_list_draw(list, crowd->drawables[i], &crowd->placements[i]));
        rows[i] = row++;
    }
    return ASSAY_OK;
}

static assay_status finish_as_in_turn(assay_rig *rig, const assay_picture *expected) {
    assay_picture actual;
    const assay_status status = assay_rig_finish(rig, &actual);
    ASSAY_TRY(assay_rig_require_no_findings(rig));
    ASSAY_TRY(status);
    return assay_trial_same(rig->trial, expected, &actual, in_turn);
}

static assay_status patch_among_gaps(assay_rig *rig, assay_crowd *crowd,
                                     const uint32_t rows[ASSAY_CROWD_NODES]) {
    assay_shot shot = assay_crowd_shot(crowd);
    assay_picture expected;
    // The last node is among those that trade places, and so is the first.
    for (uint32_t i = 0; i < ASSAY_CROWD_NODES / 2; i += 3) {
        const uint32_t pair[] = {i, ASSAY_CROWD_NODES - 1 - i};
        const assay_placement first = crowd->placements[pair[0]],
                              second = crowd->placements[pair[1]];
        for (size_t j = 0; j < ASSAY_COUNT(pair); j++) {
            assay_placement *moved = &crowd->placements[pair[j]];
            moved->transform = (j ? first : second).transform;
            moved->tint = (j ? first : second).tint;
            assay_bundle_patch(rig->backend, rig->bundle, rows[pair[j]], moved);
        }
    }
    ASSAY_TRY(assay_rig_draw_in_turn(rig, shot, &expected));
    shot.replays = true;
    return require_picture(rig, &shot, &expected);
}

static assay_status share_rows(assay_rig *rig, assay_crowd *crowd, uint32_t lead) {
    const assay_shot shot = assay_crowd_shot(crowd);
    uint32_t rows[ASSAY_CROWD_NODES];
    assay_picture expected;
    assay_draw_list *view, *recording;
    const char *poison;
    ASSAY_TRY(assay_rig_draw_in_turn(rig, shot, &expected));
    assay_trial_stage(rig->trial, "live, with gaps in its rows, which start at %u", lead);
    ASSAY_TRY(assay_rig_begin(rig, &shot, &view));
    ASSAY_TRY(draw_with_gaps(crowd, view, lead, rows));
    ASSAY_TRY(finish_as_in_turn(rig, &expected));
    if (!crowd->replays)
        return ASSAY_OK;

    assay_trial_stage(rig->trial, "recorded, with gaps in its rows, which start at %u", lead);
    ASSAY_TRY(assay_rig_begin(rig, &shot, &view));
    ASSAY_TRY(assay_bundle_begin(view, rig->bundle, &recording));
    ASSAY_TRY(draw_with_gaps(crowd, recording, lead, rows));
    ASSAY_TRY(assay_bundle_end(recording, &poison));
    rig->generation = assay_bundle_generation(rig->backend, rig->bundle);
    ASSAY_TRY(assay_list_replay(view, rig->bundle, rig->generation, NULL));
    ASSAY_TRY(finish_as_in_turn(rig, &expected));
    assay_trial_stage(rig->trial, "patched, with gaps in its rows, which start at %u", lead);
    return assay_rig_can_patch(rig->trial) ? patch_among_gaps(rig, crowd, rows) : ASSAY_OK;
}

static assay_status mixed_rows(assay_trial *trial) {
    assay_rig *rig;
    assay_crowd crowd;
    ASSAY_TRY(assay_rig_open(trial, NULL, &rig));
    ASSAY_TRY(assay_crowd_gather(rig, &(assay_crowd_desc){4, .recordable = true}, &crowd));
    ASSAY_TRY(share_rows(rig, &crowd, 2));
    return share_rows(rig, &crowd, UINT16_MAX - ASSAY_CROWD_NODES);
}

// One frame with many parts

/// A run of a crowd's nodes in one of a frame's views.
typedef struct frame_part {
    uint32_t view, first, count;
    uint32_t bundle; ///< from 1, or 0 if it is drawn live
    assay_affine group;
} frame_part;

static const frame_part parts[] = {
    {0, 0, 8, 1, {1, 0, 0, 1}},           {0, 8, 6, 0, {1, 0, 0, 1, 5, 3}},
    {0, 14, 6, 0, {0, 1, -1, 0, 90, 0}},  {0, 20, 12, 2, {0.5F, 0, 0, 0.5F, 40, 8}},
    {0, 0, 8, 1, {-1, 0, 0, 1, 96, 7}},   {1, 32, 8, 0, {1, 0, 0, 1}},
    {1, 20, 12, 2, {1, 0, 0, 1, -9, -4}},
};

static const assay_view_desc part_views[] = {
    {"whole"},
    {"inset", .viewport = {40, 30, 50, 60}, .world_to_pixels = {0.5F, 0, 0, 0.5F, 2, 4}}};

static assay_status add_part(assay_rig *rig, const assay_crowd *crowd, const frame_part *part,
                             assay_bundle bundle, assay_draw_list *view) {
    const assay_drawable *const *drawables = crowd->drawables + part->first;
    const assay_placement *placements = crowd->placements + part->first;
    if (!bundle.id) {
        ASSAY_TRY(assay_list_set_group(view, &part->group));
        return assay_list_draw_many(view, drawables, placements, part->count);
    }
    if (!assay_frame_names_bundle(rig->frame, bundle)) {
        assay_draw_list *recording;
        const char *poison;
        ASSAY_TRY(assay_bundle_begin(view, bundle, &recording));
        ASSAY_TRY(assay_list_draw_many(recording, drawables, placements, part->count));
        ASSAY_TRY(assay_bundle_end(recording, &poison));
    }
    return assay_list_replay(view, bundle, assay_bundle_generation(rig->backend, bundle),
                             &part->group);
}

/// Draws the parts in a frame each and all live, or in one frame and with their recordings.
static assay_status draw_parts(assay_rig *rig, const assay_crowd *crowd, bool at_once,
                               assay_picture *picture) {
    assay_bundle bundles[3] = {0};
    for (size_t i = 1; at_once && crowd->replays && i < ASSAY_COUNT(bundles); i++)
        ASSAY_TRY(assay_bundle_create(rig->backend, "part", &bundles[i]));
    assay_draw_list *view;
    ASSAY_TRY(assay_rig_begin(rig, &(assay_shot){0}, &view));
    for (size_t i = 0; i < ASSAY_COUNT(parts); i++) {
        if (!at_once) {
            ASSAY_TRY(assay_rig_finish(rig, NULL));
            assay_frame_reset(rig->frame);
        }
        if (!at_once || !i || parts[i].view != parts[i - 1].view)
            ASSAY_TRY(assay_frame_add_view(rig->frame, &part_views[parts[i].view], &view));
        ASSAY_TRY(add_part(rig, crowd, &parts[i], bundles[parts[i].bundle], view));
    }
    const assay_status status = assay_rig_finish(rig, picture);
    ASSAY_TRY(assay_rig_require_no_findings(rig));
    return status;
}

static assay_status shared_frame(assay_trial *trial) {
    assay_rig *rig;
    assay_crowd crowd;
    assay_picture expected, actual;
    ASSAY_TRY(assay_rig_open(trial, NULL, &rig));
    ASSAY_TRY(assay_crowd_gather(rig, &(assay_crowd_desc){5, .recordable = true}, &crowd));
    if (!assay_trial_honours(trial, ASSAY_PROPERTY_PAINT_ORDER))
        return assay_trial_skip(trial, "its parts overlap, and the renderer ignores paint order");
    ASSAY_TRY(draw_parts(rig, &crowd, false, &expected));
    assay_trial_stage(trial, "in one frame of two views, several groups and two recordings");
    ASSAY_TRY(draw_parts(rig, &crowd, true, &actual));
    return assay_trial_same(trial, &expected, &actual, "its parts drawn one at a time");
}

const assay_checker assay_batching_checks[] = {
    {{"paint-order", "The nodes of a batch are painted in order, each with its own data.",
      "A batch is sorted or depth-tested, or something of its first node serves for all."},
     paint_order,
     ASSAY_PROPERTY_PAINT_ORDER},
    {{"mixed-looks", "Neighbours keep their own blend modes and materials.",
      "One item serves a run of nodes, or `flush` ignores `buffer_offset` or keeps an old "
      "uniform."},
     mixed_looks},
    {{"texture-slots", "Each instance shows the texture of its own slot.",
      "The shader samples slot 0, or takes the instance's first word for its row, slot and all."},
     texture_slots},
    {{"mixed-rows", "A renderer's rows may have gaps, where other renderers' nodes lie.",
      "Rows of its own are appended one for each node, and then found by the engine's row."},
     mixed_rows},
    {{"shared-frame", "Views, groups and recordings that share a frame do not disturb each other.",
      "What belongs to a bundle or a batch is kept in the renderer's state, or set once a frame."},
     shared_frame},
    {{0}},
};
