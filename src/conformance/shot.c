// Takes pictures of the samples: live, or through a recording.
#include "rig.h"

enum {
    SPREAD_COLUMNS = 4,
    SPREAD_STEP = 20,
    SPREAD_MARGIN = 14,
    CROWD_MARGIN = 4,
    CROWD_SIDE = ASSAY_PICTURE_SIDE - 2 * CROWD_MARGIN,
};

/// An edge that lies on a pixel's centre may fall either way, as the viewport rounds it.
static const assay_vec2 off_grid = {5 / 16.0F, 3 / 16.0F};

assay_placement assay_layout_place(assay_layout layout, uint32_t index) {
    static const assay_color tints[] = {
        {255, 255, 255, 255}, {255, 160, 90, 255},  {120, 200, 255, 190},
        {255, 255, 255, 255}, {170, 255, 140, 255},
    };
    assay_placement placement = assay_placement_at(0, 0);
    placement.tint = tints[index % ASSAY_COUNT(tints)];
    placement.user_data = index;
    const uint32_t columns = layout == ASSAY_LAYOUT_CROWD ? CROWD_SIDE : SPREAD_COLUMNS;
    const uint32_t row = index / columns % columns;
    const assay_vec2 cell = {(float)(index % columns), (float)row};
    if (layout == ASSAY_LAYOUT_CROWD)
        placement.transform =
            (assay_affine){0.125F, 0, 0, 0.125F, CROWD_MARGIN + cell.x, CROWD_MARGIN + cell.y};
    else
        placement.transform =
            assay_affine_compose((assay_vec2){SPREAD_MARGIN + SPREAD_STEP * cell.x + off_grid.x,
                                              SPREAD_MARGIN + SPREAD_STEP * cell.y + off_grid.y},
                                 index % 3 == 2 ? 30 : 0, (assay_vec2){0.75F, 0.75F});
    return placement;
}

assay_status assay_rig_begin(assay_rig *rig, const assay_shot *shot, assay_draw_list **list) {
    ASSAY_TRY(assay_backend_recover(rig->backend));
    assay_frame_reset(rig->frame);
    if (shot->view.viewport.width)
        ASSAY_TRY(
            assay_frame_add_view(rig->frame, &(assay_view_desc){"clear", .clear = true}, list));
    assay_view_desc view = shot->view;
    view.label = "certify";
    view.clear = view.depth = !shot->keeps_last_picture;
    return assay_frame_add_view(rig->frame, &view, list);
}

/// Nodes go in runs, as a scene's do, so that `render_many` gets several at once.
static assay_status draw_nodes(const assay_rig *rig, const assay_shot *shot,
                               assay_draw_list *list) {
    enum {
        RUN = 600
    };
    const assay_drawable *drawables[RUN + 1];
    assay_placement placements[RUN + 1];
    const uint32_t end = shot->first + (shot->count ? shot->count : ASSAY_RIG_NODES);
    for (uint32_t i = shot->first, count = 0; i < end; i++) {
        const uint32_t sample = shot->layout == ASSAY_LAYOUT_CROWD ? 0 : i % rig->sample_count;
        drawables[count] = shot->drawables ? shot->drawables[i] : rig->samples[sample];
        placements[count++] =
            shot->placements ? shot->placements[i] : assay_layout_place(shot->layout, i);
        if (shot->with_intruders) {
            drawables[count] = &assay_intruder;
            placements[count++] = assay_placement_at(0, 0);
        }
        if (count >= RUN || i + 1 == end) {
            ASSAY_TRY(assay_list_draw_many(list, drawables, placements, count));
            count = 0;
        }
    }
    return ASSAY_OK;
}

static assay_status begin_recording(assay_rig *rig, assay_draw_list *view,
                                    assay_draw_list **recording) {
    if (!rig->bundle.id)
        ASSAY_TRY(assay_bundle_create(rig->backend, "certify", &rig->bundle));
    rig->generation = 0;
    return assay_bundle_begin(view, rig->bundle, recording);
}

static assay_status record(assay_rig *rig, const assay_shot *shot, assay_draw_list *view) {
    assay_draw_list *recording;
    const char *poison;
    ASSAY_TRY(begin_recording(rig, view, &recording));
    ASSAY_TRY(draw_nodes(rig, shot, recording));
    ASSAY_TRY(assay_bundle_end(recording, &poison));
    rig->generation = assay_bundle_generation(rig->backend, rig->bundle);
    if (!rig->generation)
        return assay_trial_fail(rig->trial, "the recording cannot be replayed: %s",
                                poison ? poison : "it was stale at once");
    return ASSAY_OK;
}

assay_status assay_rig_add_nodes(assay_rig *rig, const assay_shot *shot, assay_draw_list *list) {
    if (!shot->replays) {
        ASSAY_TRY(assay_list_set_group(list, shot->group));
        return draw_nodes(rig, shot, list);
    }
    if (!rig->generation || assay_bundle_generation(rig->backend, rig->bundle) != rig->generation)
        ASSAY_TRY(record(rig, shot, list));
    return assay_list_replay(list, rig->bundle, rig->generation, shot->group);
}

assay_status assay_rig_finish(assay_rig *rig, assay_picture *picture) {
    ASSAY_TRY(assay_backend_render(rig->backend, rig->frame));
    const assay_skip skipped = assay_backend_last_frame(rig->backend)->skipped;
    if (skipped)
        return assay_trial_fail(rig->trial, "the frame was skipped%s",
                                skipped == ASSAY_SKIP_STALE_BUNDLE
                                    ? ", since a bundle's generation changed during it"
                                    : "");
    if (!picture)
        return ASSAY_OK;
    return assay_device_read_pixels(rig->device, ASSAY_ALPHA_PREMULTIPLIED,
                                    (uint8_t *)picture->pixels, sizeof picture->pixels);
}

assay_status assay_rig_draw(assay_rig *rig, const assay_shot *shot, assay_picture *picture) {
    assay_draw_list *list;
    ASSAY_TRY(assay_rig_begin(rig, shot, &list));
    ASSAY_TRY(assay_rig_add_nodes(rig, shot, list));
    return assay_rig_finish(rig, picture);
}

assay_status assay_rig_draw_one(assay_rig *rig, const assay_drawable *drawable,
                                assay_placement placement, assay_shot shot,
                                assay_picture *picture) {
    shot.count = 1;
    shot.placements = &placement;
    shot.drawables = &drawable;
    rig->generation = 0;
    const assay_status status = assay_rig_draw(rig, &shot, picture);
    ASSAY_TRY(assay_rig_require_no_findings(rig));
    return status;
}

assay_placement assay_plain_placement(void) {
    return assay_placement_at(ASSAY_PICTURE_CENTER + off_grid.x, ASSAY_PICTURE_CENTER + off_grid.y);
}

assay_status assay_rig_draw_plain(assay_rig *rig, const assay_drawable *drawable,
                                  assay_picture *picture) {
    return assay_rig_draw_one(rig, drawable, assay_plain_placement(), (assay_shot){0}, picture);
}

void assay_rig_strip_materials(assay_rig *rig) {
    const assay_placement placement = assay_plain_placement();
    assay_picture picture;
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        assay_drawable *sample = rig->samples[i];
        const assay_material own = sample->material;
        if (!own.id)
            continue;
        sample->material = (assay_material){0};
        const assay_shot shot = {0, 0, 1, &placement, &(const assay_drawable *){sample}};
        if (assay_rig_draw(rig, &shot, &picture) != ASSAY_OK || !assay_picture_coverage(&picture))
            sample->material = own;
    }
}

assay_status assay_rig_open_stripped(assay_trial *trial, assay_rig **rig) {
    ASSAY_TRY(assay_rig_open(trial, NULL, rig));
    assay_rig_strip_materials(*rig);
    return ASSAY_OK;
}

assay_status assay_rig_open_and_draw(assay_trial *trial, const assay_rig_options *options,
                                     assay_rig **rig, assay_picture *picture) {
    ASSAY_TRY(assay_rig_open(trial, options, rig));
    return assay_rig_draw(*rig, &(assay_shot){0}, picture);
}

assay_status assay_rig_try_recording(assay_rig *rig, const assay_drawable *sample,
                                     const char **poison) {
    const assay_placement placement = assay_layout_place(ASSAY_LAYOUT_SPREAD, 0);
    assay_draw_list *view, *recording;
    ASSAY_TRY(assay_rig_begin(rig, &(assay_shot){0}, &view));
    ASSAY_TRY(begin_recording(rig, view, &recording));
    ASSAY_TRY(assay_list_draw(recording, sample, &placement));
    return assay_bundle_end(recording, poison);
}

assay_status assay_rig_can_replay(assay_rig *rig, const assay_drawable *drawable, bool *can) {
    const char *poison = "it is vetoed";
    if (assay_backend_can_record(rig->backend, drawable))
        ASSAY_TRY(assay_rig_try_recording(rig, drawable, &poison));
    *can = !poison;
    return ASSAY_OK;
}

bool assay_rig_can_patch(const assay_trial *trial) {
    const assay_renderer_type *type = trial->specimen->binding->type;
    return type->bundle ? type->bundle->patch_transform_row && type->bundle->patch_tint_row
                        : !type->skips_shared_transform;
}

assay_status assay_rig_prefer_recordable(assay_rig *rig, bool *any) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        assay_drawable *sample = rig->samples[i];
        bool replays;
        ASSAY_TRY(assay_rig_can_replay(rig, sample, &replays));
        if (replays) {
            rig->samples[i] = rig->samples[kept];
            rig->samples[kept++] = sample;
        }
    }
    *any = kept > 0;
    rig->sample_count = kept ? kept : rig->sample_count;
    return ASSAY_OK;
}

assay_status assay_rig_open_recording(assay_trial *trial, const assay_rig_options *options,
                                      assay_rig **rig) {
    if (!trial->specimen->binding->type->supports_retained_batches)
        return assay_trial_skip(trial, "the renderer does not record");
    bool any;
    ASSAY_TRY(assay_rig_open(trial, options, rig));
    ASSAY_TRY(assay_rig_prefer_recordable(*rig, &any));
    return any ? ASSAY_OK : assay_trial_skip(trial, "none of the samples is recorded");
}
