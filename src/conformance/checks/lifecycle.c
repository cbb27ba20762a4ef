// Checks of connecting, disconnecting, flushing and destroying.
#include "rig.h"

enum {
    /// Enough frames for every ring to have all the slots that it will ever have.
    SETTLING_FRAMES = 8
};

static assay_status draw_frames(assay_rig *rig, const assay_shot *shot, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        ASSAY_TRY(assay_rig_draw(rig, shot, NULL));
    return ASSAY_OK;
}

static assay_status open_settled(assay_trial *trial, assay_rig **rig) {
    ASSAY_TRY(assay_rig_open(trial, &(assay_rig_options){.count_only = true}, rig));
    return draw_frames(*rig, &(assay_shot){0}, SETTLING_FRAMES);
}

static assay_status connect_twice(assay_trial *trial) {
    assay_rig *rig;
    ASSAY_TRY(open_settled(trial, &rig));
    assay_call second = {.before = fakegl_driver_counters(rig->gpu)};
    ASSAY_TRY(assay_renderer_connect(rig->renderer));
    const fakegl_counters now = fakegl_driver_counters(rig->gpu);
    ASSAY_TRY(assay_rig_require_no_growth(rig, &second.before, "after a second `connect`"));
    second.spent = fakegl_counters_between(&second.before, &now);
    if (second.spent.objects_created)
        return assay_trial_fail(trial, "a second `connect` made its GL objects anew");
    ASSAY_TRY(draw_frames(rig, &(assay_shot){0}, 1));
    return assay_rig_require_no_growth(rig, &now, "in the frame after a second `connect`");
}

static assay_status disconnect_releases(assay_trial *trial) {
    assay_rig *rig;
    ASSAY_TRY(open_settled(trial, &rig));
    assay_renderer_disconnect(rig->renderer);
    const fakegl_counters disconnected = fakegl_driver_counters(rig->gpu);
    ASSAY_TRY(assay_renderer_connect(rig->renderer));
    ASSAY_TRY(draw_frames(rig, &(assay_shot){0}, 1));
    assay_renderer_disconnect(rig->renderer);
    return assay_rig_require_no_growth(rig, &disconnected, "after a `connect` and a `disconnect`");
}

static assay_status disconnect_twice(assay_trial *trial) {
    assay_rig *rig;
    ASSAY_TRY(assay_rig_open_and_draw(trial, NULL, &rig, NULL));
    assay_renderer_disconnect(rig->renderer);
    fakegl_driver_clear_findings(rig->gpu);
    assay_trial_stage(trial, "in a second `disconnect`");
    assay_renderer_disconnect(rig->renderer);
    return assay_rig_require_no_findings(rig);
}

static assay_status reconnect(assay_trial *trial) {
    assay_rig *rig;
    assay_picture before, after;
    ASSAY_TRY(assay_rig_open_and_draw(trial, NULL, &rig, &before));
    assay_trial_stage(trial, "after a `disconnect` and a `connect`");
    assay_renderer_disconnect(rig->renderer);
    ASSAY_TRY(assay_renderer_connect(rig->renderer));
    const assay_status status = assay_rig_draw(rig, &(assay_shot){0}, &after);
    ASSAY_TRY(assay_rig_require_no_findings(rig));
    ASSAY_TRY(status);
    return assay_trial_same(trial, &before, &after, "the one before");
}

static bool withhold_connection(assay_rig *rig, const assay_call *call) {
    (void)rig;
    return call->method != ASSAY_METHOD_CONNECT && call->method != ASSAY_METHOD_UPLOAD;
}

static void forbid_work(assay_rig *rig, const assay_call *call) {
    const fakegl_counters *spent = &call->spent;
    if (call->method != ASSAY_METHOD_FLUSH || rig->trial->has_verdict)
        return;
    if (call->status != ASSAY_OK) {
        assay_trial_fail(rig->trial, "`flush` failed: %s", assay_status_name(call->status));
    } else if (spent->draw_calls || spent->clears || spent->buffer_uploads ||
               spent->texture_uploads || spent->allocations) {
        assay_trial_fail(rig->trial, "`flush` gave the GPU work");
        assay_rig_note_calls(rig, call);
    }
}

static assay_status unconnected_flush(assay_trial *trial) {
    assay_rig *rig;
    assay_trial_stage(trial, "never connected");
    const assay_rig_options options = {.watcher = {withhold_connection, forbid_work}};
    ASSAY_TRY(assay_rig_open_and_draw(trial, &options, &rig, NULL));
    return assay_rig_require_no_findings(rig);
}

static bool flush_nothing_first(assay_rig *rig, const assay_call *call) {
    if (call->method != ASSAY_METHOD_FLUSH)
        return true;
    assay_batch empty = *call->batch;
    empty.instance_count = 0;
    assay_call extra = {ASSAY_METHOD_FLUSH, .before = fakegl_driver_counters(rig->gpu)};
    extra.status = assay_spy_flush(&rig->spy, call->renderer, &empty);
    const fakegl_counters now = fakegl_driver_counters(rig->gpu);
    extra.spent = fakegl_counters_between(&extra.before, &now);
    forbid_work(rig, &extra);
    return true;
}

static assay_status empty_flush(assay_trial *trial) {
    assay_rig *rig;
    assay_trial_stage(trial, "with a batch of no instances");
    const assay_rig_options options = {.watcher.before = flush_nothing_first};
    return assay_rig_open_and_draw(trial, &options, &rig, NULL);
}

static void destroy_again(assay_rig *rig, const assay_call *call) {
    if (call->method != ASSAY_METHOD_DESTROY)
        return;
    fakegl_driver_clear_findings(rig->gpu);
    assay_trial_stage(rig->trial, "in a second `destroy`");
    rig->spy.subject->destroy(call->renderer);
    assay_rig_require_no_findings(rig);
}

static assay_status destroy_twice(assay_trial *trial) {
    if (!trial->specimen->binding->type->destroy)
        return assay_trial_skip(trial, "the renderer has no `destroy`");
    assay_rig *rig;
    const assay_rig_options options = {.watcher.after = destroy_again};
    ASSAY_TRY(assay_rig_open_and_draw(trial, &options, &rig, NULL));
    assay_rig_close(rig);
    return ASSAY_OK;
}

static assay_status steady_frames(assay_trial *trial) {
    assay_rig *rig;
    bool records;
    ASSAY_TRY(assay_rig_open(trial, &(assay_rig_options){.count_only = true}, &rig));
    ASSAY_TRY(assay_rig_prefer_recordable(rig, &records));
    for (int replays = 0; replays <= records; replays++) {
        const assay_shot shot = {.replays = replays};
        ASSAY_TRY(draw_frames(rig, &shot, SETTLING_FRAMES));
        const fakegl_counters settled = fakegl_driver_counters(rig->gpu);
        ASSAY_TRY(draw_frames(rig, &shot, SETTLING_FRAMES));
        assay_trial_stage(trial, "after %d more frames", SETTLING_FRAMES);
        ASSAY_TRY(
            assay_rig_require_no_growth(rig, &settled, replays ? "replaying" : "drawing live"));
        ASSAY_TRY(assay_rig_require_no_findings(rig));
    }
    return ASSAY_OK;
}

static assay_status releases_everything(assay_trial *trial) {
    assay_rig *rig;
    bool records;
    ASSAY_TRY(assay_rig_open_and_draw(trial, NULL, &rig, NULL));
    ASSAY_TRY(assay_rig_prefer_recordable(rig, &records));
    ASSAY_TRY(assay_rig_draw(rig, &(assay_shot){.replays = records}, NULL));
    fakegl_driver_clear_findings(rig->gpu);
    assay_trial_stage(trial, "once the backend is destroyed");
    assay_rig_close(rig);
    return assay_rig_require_no_findings(rig);
}

const assay_checker assay_lifecycle_checks[] = {
    {{"connect-twice", "A second `connect` acquires nothing further.",
      "`connect` does not return early when it is connected already."},
     connect_twice},
    {{"disconnect-releases", "`disconnect` deletes all that `connect` and `flush` have made.",
      "An object that is made on first use is forgotten, not deleted."},
     disconnect_releases},
    {{"disconnect-twice", "`disconnect` may be repeated.",
      "A name or pointer is not set to zero once it is deleted."},
     disconnect_twice},
    {{"reconnect", "A `connect` after a `disconnect` rebuilds everything from nothing.",
      "A name, a uniform location or an 'uploaded' flag outlives `disconnect`."},
     reconnect},
    {{"unconnected-flush", "A renderer that was never connected draws nothing, and does not fail.",
      "`flush` does not return early without its program."},
     unconnected_flush},
    {{"empty-flush", "Flushing an empty batch gives the GPU no work.",
      "`flush` does not return early when `instance_count` is 0."},
     empty_flush},
    {{"destroy-twice", "`destroy` is safe twice.",
      "A pointer is not set to NULL once it is freed."},
     destroy_twice},
    {{"steady-frames",
      "Drawing the same frame again adds no GL object, and overwrites nothing in "
      "flight.",
      "A buffer is made for each flush, or mapped unsynchronized where an assay_ring is due."},
     steady_frames},
    {{"releases-everything", "No GL object outlives the backend.",
      "`disconnect` or a bundle's `release` misses an object."},
     releases_everything},
    {{0}},
};
