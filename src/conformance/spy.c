// Passes a renderer's calls on, and measures each.
#include "rig.h"

#include <stdio.h>

static const char *const method_names[] = {
    "create",         "connect",
    "disconnect",     "destroy",
    "render",         "flush",
    "reset",          "upload",
    "release",        "patch_transform_row",
    "patch_tint_row", "flush_row_patches",
};

/// A renderer's options are the subject's own, so the way back is through the error that the
/// device reports to, which is a member of the rig.
static assay_rig *rig_of(const assay_renderer *renderer) {
    char *error =
        (char *)assay_device_error(assay_backend_device(assay_renderer_backend(renderer)));
    return (assay_rig *)(error - offsetof(assay_rig, error));
}

static const assay_renderer_type *subject_of(const assay_renderer *renderer) {
    return rig_of(renderer)->spy.subject;
}

static size_t history_offset(const assay_bundle_methods *methods) {
    return assay_align_up(methods->size, _Alignof(assay_bundle_history));
}

static assay_bundle_history *history_of(const assay_call *call) {
    return (assay_bundle_history *)((char *)call->bundle +
                                    history_offset(subject_of(call->renderer)->bundle));
}

/// Returns whether to pass the call on.
static bool enter(assay_call *call) {
    assay_rig *rig = rig_of(call->renderer);
    call->name = method_names[call->method];
    if (call->bundle) {
        call->history = history_of(call);
        call->old_generation = call->bundle->generation;
    }
    strcpy(rig->trial->method, call->name);
    const bool passes = !rig->spy.watcher.before || rig->spy.watcher.before(rig, call);
    if (rig->spy.watcher.after || call->bundle)
        call->before = fakegl_driver_counters(rig->gpu);
    return passes;
}

static assay_status leave(assay_call *call) {
    assay_rig *rig = rig_of(call->renderer);
    if (rig->spy.watcher.after || call->bundle) {
        const fakegl_counters now = fakegl_driver_counters(rig->gpu);
        call->spent = fakegl_counters_between(&call->before, &now);
    }
    if (rig->spy.watcher.after)
        rig->spy.watcher.after(rig, call);
    rig->trial->method[0] = '\0';
    return call->status;
}

static assay_status spy_create(assay_renderer *renderer) {
    assay_call call = {ASSAY_METHOD_CREATE, .renderer = renderer};
    if (enter(&call))
        call.status = subject_of(renderer)->create(renderer);
    return leave(&call);
}

static assay_status spy_connect(assay_renderer *renderer) {
    const assay_renderer_type *subject = subject_of(renderer);
    assay_call call = {ASSAY_METHOD_CONNECT, .renderer = renderer};
    if (enter(&call) && (subject->connect || subject->batched))
        call.status = (subject->connect ? subject->connect : assay_batched_connect)(renderer);
    return leave(&call);
}

static void spy_disconnect(assay_renderer *renderer) {
    assay_call call = {ASSAY_METHOD_DISCONNECT, .renderer = renderer};
    if (enter(&call))
        subject_of(renderer)->disconnect(renderer);
    leave(&call);
}

static void spy_destroy(assay_renderer *renderer) {
    assay_call call = {ASSAY_METHOD_DESTROY, .renderer = renderer};
    if (enter(&call))
        subject_of(renderer)->destroy(renderer);
    leave(&call);
}

static assay_status spy_render(assay_renderer *renderer, assay_draw_list *list,
                               const assay_drawable *drawable, const assay_placement *placement,
                               uint32_t row) {
    assay_call call = {ASSAY_METHOD_RENDER, .renderer = renderer};
    if (enter(&call))
        call.status = subject_of(renderer)->render(renderer, list, drawable, placement, row);
    return leave(&call);
}

static assay_status spy_render_many(assay_renderer *renderer, assay_draw_list *list,
                                    const assay_nodes *nodes) {
    assay_call call = {ASSAY_METHOD_RENDER, .renderer = renderer};
    if (enter(&call))
        call.status = subject_of(renderer)->render_many(renderer, list, nodes);
    return leave(&call);
}

assay_status assay_spy_flush(const assay_spy *spy, assay_renderer *renderer,
                             const assay_batch *batch) {
    return (spy->subject->flush ? spy->subject->flush : assay_batched_flush)(renderer, batch);
}

static assay_status spy_flush(assay_renderer *renderer, const assay_batch *batch) {
    assay_call call = {ASSAY_METHOD_FLUSH, .renderer = renderer, .batch = batch};
    if (enter(&call))
        call.status = assay_spy_flush(&rig_of(renderer)->spy, renderer, batch);
    return leave(&call);
}

static void spy_reset(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    assay_call call = {ASSAY_METHOD_RESET, .renderer = renderer, .bundle = bundle};
    if (enter(&call))
        subject_of(renderer)->bundle->reset(renderer, bundle);
    leave(&call);
}

static assay_status spy_upload(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    assay_call call = {ASSAY_METHOD_UPLOAD, .renderer = renderer, .bundle = bundle};
    if (enter(&call))
        call.status = subject_of(renderer)->bundle->upload(renderer, bundle);
    leave(&call);
    assay_bundle_history *history = history_of(&call);
    *history = (assay_bundle_history){history->holds_objects || call.spent.objects_created, false,
                                      bundle->generation};
    return call.status;
}

static void spy_release(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    assay_call call = {ASSAY_METHOD_RELEASE, .renderer = renderer, .bundle = bundle};
    if (enter(&call))
        subject_of(renderer)->bundle->release(renderer, bundle);
    leave(&call);
    assay_bundle_history *history = history_of(&call);
    history->was_released |= history->holds_objects;
    history->holds_objects = false;
}

static void spy_patch_transform_row(assay_renderer *renderer, assay_renderer_bundle *bundle,
                                    uint32_t row, const assay_placement *placement) {
    assay_call call = {ASSAY_METHOD_PATCH_TRANSFORM_ROW, .renderer = renderer, .bundle = bundle};
    if (enter(&call))
        subject_of(renderer)->bundle->patch_transform_row(renderer, bundle, row, placement);
    leave(&call);
}

static void spy_patch_tint_row(assay_renderer *renderer, assay_renderer_bundle *bundle,
                               uint32_t row, assay_color tint) {
    assay_call call = {ASSAY_METHOD_PATCH_TINT_ROW, .renderer = renderer, .bundle = bundle};
    if (enter(&call))
        subject_of(renderer)->bundle->patch_tint_row(renderer, bundle, row, tint);
    leave(&call);
}

static assay_status spy_flush_row_patches(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    assay_call call = {ASSAY_METHOD_FLUSH_ROW_PATCHES, .renderer = renderer, .bundle = bundle};
    if (enter(&call))
        call.status = subject_of(renderer)->bundle->flush_row_patches(renderer, bundle);
    return leave(&call);
}

#define SPY_ON(methods, method) ((methods)->method = (methods)->method ? spy_##method : NULL)

void assay_spy_init(assay_spy *spy, const assay_renderer_binding *binding, assay_watcher watcher) {
    const assay_renderer_type *subject = binding->type;
    *spy = (assay_spy){*binding, *subject, .subject = subject, .watcher = watcher};
    assay_renderer_type *type = &spy->type;
    spy->binding.type = type;
    SPY_ON(type, create);
    SPY_ON(type, disconnect);
    SPY_ON(type, destroy);
    SPY_ON(type, render);
    SPY_ON(type, render_many);
    // The base's `connect` and `flush` are watched too, and keep the state cache as they would.
    type->connect = spy_connect;
    type->flush = subject->flush || subject->batched ? spy_flush : NULL;
    type->keeps_state_cache |= !subject->flush && !subject->bundle;
    if (!subject->bundle || subject->bundle->size < sizeof(assay_renderer_bundle))
        return;
    assay_bundle_methods *bundle = &spy->bundle;
    *bundle = *subject->bundle;
    type->bundle = bundle;
    bundle->size = history_offset(subject->bundle) + sizeof(assay_bundle_history);
    SPY_ON(bundle, reset);
    SPY_ON(bundle, upload);
    SPY_ON(bundle, release);
    SPY_ON(bundle, patch_transform_row);
    SPY_ON(bundle, patch_tint_row);
    SPY_ON(bundle, flush_row_patches);
}
