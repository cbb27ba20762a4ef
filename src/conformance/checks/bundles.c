// Checks of generations and row patches.
#include "rig.h"

#include <inttypes.h>

enum {
    /// Enough nodes to outgrow a first allocation, and for distant rows to lie far apart.
    MANY_NODES = 1200
};

/// A watcher's state: whether the event that the rule is about happened at all.
static void saw_event(assay_rig *rig) {
    *(bool *)rig->spy.watcher.state = true;
}

static assay_status open_watching(assay_trial *trial, assay_watcher watcher, assay_rig **rig,
                                  bool *records) {
    const assay_bundle_methods *methods = trial->specimen->binding->type->bundle;
    if (!methods || !methods->upload)
        return assay_trial_skip(trial, "the renderer uploads no bundle of its own");
    ASSAY_TRY(
        assay_rig_open(trial, &(assay_rig_options){.watcher = watcher, .count_only = true}, rig));
    ASSAY_TRY(assay_rig_prefer_recordable(*rig, records));
    return assay_rig_draw(*rig, &(assay_shot){ASSAY_LAYOUT_CROWD, 0, 2, .replays = *records}, NULL);
}

static void fail_unbumped(assay_rig *rig, const assay_call *call, const char *what) {
    if (rig->trial->has_verdict)
        return;
    assay_trial_fail(rig->trial, "`%s` %s, but the generation is still %u", call->name, what,
                     call->bundle->generation);
    assay_rig_note_calls(rig, call);
}

static void watch_growth(assay_rig *rig, const assay_call *call) {
    const bool remade =
        call->spent.objects_deleted || call->spent.live_bytes > call->before.live_bytes;
    if (call->method != ASSAY_METHOD_UPLOAD || !call->history->holds_objects || !remade)
        return;
    saw_event(rig);
    if (call->bundle->generation == call->history->generation)
        fail_unbumped(rig, call, "gave the bundle new storage");
}

static assay_status generation_on_growth(assay_trial *trial) {
    assay_rig *rig;
    bool grew = false, records;
    ASSAY_TRY(open_watching(trial, (assay_watcher){NULL, watch_growth, &grew}, &rig, &records));
    const uint32_t count = ASSAY_MAX(trial->specimen->overflow_count, 4 * MANY_NODES);
    for (uint32_t nodes = ASSAY_RIG_NODES; !grew && nodes < 4 * count; nodes *= 4) {
        rig->generation = 0;
        const assay_shot more = {ASSAY_LAYOUT_CROWD, 0, ASSAY_MIN(nodes, count),
                                 .replays = records};
        ASSAY_TRY(assay_rig_draw(rig, &more, NULL));
    }
    return grew ? ASSAY_OK : assay_trial_skip(trial, "the bundle never grew");
}

static void watch_restore(assay_rig *rig, const assay_call *call) {
    if (call->method != ASSAY_METHOD_UPLOAD || !call->history->was_released)
        return;
    saw_event(rig);
    if (call->bundle->generation == call->history->generation)
        fail_unbumped(rig, call, "made the bundle anew after a lost context");
}

static assay_status generation_on_restore(assay_trial *trial) {
    assay_rig *rig;
    bool restored = false, records;
    ASSAY_TRY(
        open_watching(trial, (assay_watcher){NULL, watch_restore, &restored}, &rig, &records));
    fakegl_driver_lose_context(rig->gpu);
    ASSAY_TRY(
        assay_rig_draw(rig, &(assay_shot){ASSAY_LAYOUT_CROWD, 0, 2, .replays = records}, NULL));
    return restored ? ASSAY_OK : assay_trial_skip(trial, "the bundle holds no GL object");
}

static void watch_release(assay_rig *rig, const assay_call *call) {
    if (call->method != ASSAY_METHOD_RELEASE || !call->history->holds_objects)
        return;
    saw_event(rig);
    if (call->bundle->generation == call->old_generation)
        fail_unbumped(rig, call, "deleted the bundle's objects");
}

static assay_status generation_on_destroy(assay_trial *trial) {
    assay_rig *rig;
    bool released = false, records;
    ASSAY_TRY(
        open_watching(trial, (assay_watcher){NULL, watch_release, &released}, &rig, &records));
    assay_rig_close(rig);
    return released ? ASSAY_OK : assay_trial_skip(trial, "the bundle holds no GL object");
}

/// Records a shot and draws it once. Without row patches, the rule does not apply.
static assay_status open_patching(assay_trial *trial, const assay_rig_options *options,
                                  const assay_shot *shot, assay_rig **rig) {
    if (!assay_rig_can_patch(trial))
        return assay_trial_skip(trial, "the renderer's rows cannot be patched");
    ASSAY_TRY(assay_rig_open_recording(trial, options, rig));
    return assay_rig_draw(*rig, shot, NULL);
}

/// Gives a row the place and tint that the layout has for another, and returns them.
static assay_placement patch(assay_rig *rig, assay_layout layout, uint32_t row) {
    assay_placement placement = assay_layout_place(layout, row + 1);
    placement.transform.ty += 3;
    if (!assay_bundle_patch(rig->backend, rig->bundle, row, &placement))
        assay_trial_fail(rig->trial, "the patch of row %u was refused", row);
    return placement;
}

static void watch_patches(assay_rig *rig, const assay_call *call) {
    if (call->method >= ASSAY_METHOD_PATCH_TRANSFORM_ROW &&
        call->bundle->generation != call->old_generation)
        assay_trial_fail(rig->trial, "`%s` changed the generation from %u to %u", call->name,
                         call->old_generation, call->bundle->generation);
}

static assay_status generation_kept_on_patch(assay_trial *trial) {
    const assay_shot shot = {.replays = true};
    assay_rig *rig;
    ASSAY_TRY(
        open_patching(trial, &(assay_rig_options){.watcher.after = watch_patches}, &shot, &rig));
    const uint32_t recorded = rig->generation;
    patch(rig, shot.layout, 1);
    ASSAY_TRY(assay_rig_draw(rig, &shot, NULL));
    if (assay_bundle_generation(rig->backend, rig->bundle) != recorded)
        return assay_trial_fail(trial, "the recording did not survive a patch");
    return ASSAY_OK;
}

static assay_status patches_show(assay_trial *trial) {
    assay_placement placements[ASSAY_RIG_NODES];
    for (uint32_t i = 0; i < ASSAY_RIG_NODES; i++)
        placements[i] = assay_layout_place(ASSAY_LAYOUT_SPREAD, i);
    const assay_shot replay = {.placements = placements, .replays = true};
    assay_rig *rig;
    assay_picture live, patched;
    ASSAY_TRY(open_patching(trial, NULL, &replay, &rig));
    for (uint32_t skips = 0; skips <= 1; skips++) {
        assay_trial_stage(trial, "after patches%s",
                          skips ? ", a skipped frame and more patches" : "");
        placements[1 + skips] = patch(rig, replay.layout, 1 + skips);
        if (skips) {
            assay_draw_list *list;
            ASSAY_TRY(assay_rig_begin(rig, &replay, &list));
            ASSAY_TRY(assay_rig_add_nodes(rig, &replay, list));
            rig->driver.withhold_surface(rig->gpu, true);
            ASSAY_TRY(assay_backend_render(rig->backend, rig->frame));
            rig->driver.withhold_surface(rig->gpu, false);
        }
        placements[13 + skips] = patch(rig, replay.layout, 13 + skips);
        ASSAY_TRY(assay_rig_draw(rig, &replay, &patched));
        ASSAY_TRY(assay_rig_draw(rig, &(assay_shot){.placements = placements}, &live));
        ASSAY_TRY(assay_trial_same(trial, &live, &patched, "the moved nodes drawn live"));
    }
    return ASSAY_OK;
}

typedef struct traffic {
    uint64_t uploads, bytes;
} traffic;

static assay_status measure(assay_rig *rig, const assay_shot *shot, traffic *sent) {
    const fakegl_counters before = fakegl_driver_counters(rig->gpu);
    ASSAY_TRY(assay_rig_draw(rig, shot, NULL));
    const fakegl_counters after = fakegl_driver_counters(rig->gpu);
    const fakegl_counters spent = fakegl_counters_between(&before, &after);
    *sent = (traffic){spent.buffer_uploads + spent.texture_uploads, spent.upload_bytes};
    return ASSAY_OK;
}

static assay_status uploads_follow_regions(assay_trial *trial) {
    enum {
        ADJACENT_ROWS = 100,
        /// A run of rows takes up to three uploads in a texture, and a node may have four stores.
        MAX_UPLOADS_PER_REGION = 3 * 4,
        /// Two rows may cost up to this fraction of all of them.
        FRACTION = 16,
    };
    const assay_shot shot = {ASSAY_LAYOUT_CROWD, 0, MANY_NODES, .replays = true};
    assay_rig *rig;
    traffic idle, adjacent, distant, all;
    ASSAY_TRY(open_patching(trial, &(assay_rig_options){.count_only = true}, &shot, &rig));
    ASSAY_TRY(measure(rig, &shot, &idle));
    for (uint32_t row = 0; row < ADJACENT_ROWS; row++)
        patch(rig, shot.layout, ADJACENT_ROWS + row);
    ASSAY_TRY(measure(rig, &shot, &adjacent));
    if (adjacent.uploads > idle.uploads + MAX_UPLOADS_PER_REGION)
        return assay_trial_fail(trial, "%d adjacent rows took %" PRIu64 " uploads", ADJACENT_ROWS,
                                adjacent.uploads - idle.uploads);
    patch(rig, shot.layout, 0);
    patch(rig, shot.layout, MANY_NODES - 1);
    ASSAY_TRY(measure(rig, &shot, &distant));
    rig->generation = 0;
    ASSAY_TRY(measure(rig, &shot, &all));
    if (distant.bytes > idle.bytes + all.bytes / FRACTION)
        return assay_trial_fail(trial,
                                "the first and last of %d rows took %" PRIu64
                                " bytes, where a whole "
                                "recording takes %" PRIu64,
                                MANY_NODES, distant.bytes - idle.bytes, all.bytes);
    return ASSAY_OK;
}

const assay_checker assay_bundle_checks[] = {
    {{"generation-on-growth", "A bundle's generation changes when its storage is made larger.",
      "`upload` ignores that a buffer or a row store was made anew."},
     generation_on_growth},
    {{"generation-on-restore", "A bundle's generation changes across a lost context.",
      "The generation is set to a constant, or the bundle is zeroed when it is released."},
     generation_on_restore},
    {{"generation-on-destroy", "A bundle's generation changes when its objects are deleted.",
      "`release` does not bump it."},
     generation_on_destroy},
    {{"generation-kept-on-patch", "A row patch leaves the generation alone.",
      "The patch goes through the same code as a full upload."},
     generation_kept_on_patch},
    {{"patches-show", "A patched row is drawn in the next frame, even if one is skipped between.",
      "`render` bakes the placement into instances, or nothing uploads the patched rows."},
     patches_show},
    {{"uploads-follow-regions", "Patches upload once for each dirty region, and only those rows.",
      "Each row is uploaded by itself, or everything from the first dirty row to the last."},
     uploads_follow_regions},
    {{0}},
};
