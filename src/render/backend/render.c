// One frame, in order: acquire, wait, begin, sort and upload, declare, execute, present.
#include "backend/view.h"
#include "base/float_state.h"
#include "frame/bundle.h"
#include "graph/graph.h"

enum {
    /// A transient target that no frame has used for this long is freed.
    POOL_IDLE_FRAMES = 16
};

/// The steps that a feature takes part in.
typedef enum feature_step {
    BEGIN_FRAME,
    ADD_PASSES,
} feature_step;

static assay_status run_feature(assay_backend *backend, assay_feature feature, feature_step step) {
    assay_status status = ASSAY_OK;
    if (step == BEGIN_FRAME && feature.begin_frame) {
        status = feature.begin_frame(feature.user, backend->frame_index);
        if (!feature.keeps_state_cache)
            assay_device_restore_state(backend->device);
    }
    if (step == ADD_PASSES && feature.add_passes) {
        status = feature.add_passes(feature.user, backend->graph);
        status = status == ASSAY_OK ? assay_graph_status(backend->graph) : status;
    }
    return assay_fail_within(backend->error, status, "feature \"%s\"", feature.name);
}

static assay_status run_features(assay_backend *backend, feature_step step) {
    for (assay_phase phase = ASSAY_PHASE_SCENE; phase <= ASSAY_PHASE_OVERLAY; phase++)
        for (size_t i = 0; i < backend->features.count; i++)
            if (backend->features.items[i].phase == phase)
                ASSAY_TRY(run_feature(backend, backend->features.items[i], step));
    return ASSAY_OK;
}

/// Whether the views use a target, which their client may have taken to be intact, and the context
/// has been replaced since. Asking again gives false, so that the same frame can be retried.
static bool counts_on_lost_targets(assay_frame *frame) {
    const assay_backend *backend = frame->backend;
    const uint32_t extracted_in = frame->epoch;
    frame->epoch = assay_device_epoch(backend->device);
    return extracted_in != frame->epoch && backend->graph->imported_targets > 0;
}

/// Everything between acquiring and presenting.
static assay_status submit(assay_backend *backend, assay_frame *frame) {
    assay_backend_counters *counters = &backend->counting;
    assay_device_wait_for_frame(backend->device);
    assay_bundles_collect(backend);
    assay_device_collect(backend->device);
    ASSAY_TRY(run_features(backend, BEGIN_FRAME));
    assay_graph_reset(backend->graph);
    ASSAY_TRY(assay_frame_compile(frame));

    uint64_t nodes = frame->storage.node_count;
    bool stale = false;
    for (uint32_t i = 0; i < frame->view_count; i++)
        ASSAY_TRY(assay_view_upload(frame->lists.items[i], &nodes, &stale));
    if (stale) {
        counters->skipped = ASSAY_SKIP_STALE_BUNDLE;
        return ASSAY_OK;
    }
    for (uint32_t i = 0; i < frame->view_count; i++)
        ASSAY_TRY(assay_view_declare(backend->graph, frame->lists.items[i]));
    if (counts_on_lost_targets(frame)) {
        counters->skipped = ASSAY_SKIP_CONTEXT_LOST;
        return ASSAY_OK;
    }
    ASSAY_TRY(run_features(backend, ADD_PASSES));
    ASSAY_TRY(assay_graph_execute(backend->graph));
    counters->submitted_nodes = nodes;
    return assay_device_check(backend->device, "the frame");
}

static void stamp_targets(const assay_frame *frame) {
    for (uint32_t i = 0; i < frame->view_count; i++) {
        const assay_view_desc *view = &frame->lists.items[i]->view;
        assay_texture_entry *target =
            assay_handle_get(&frame->backend->resources->textures, view->target.id);
        if (target)
            target->stamp = view->stamp;
    }
}

static assay_status render(assay_backend *backend, assay_frame *frame) {
    assay_device *device = backend->device;
    assay_backend_counters *counters = &backend->counting;
    if (frame->backend != backend)
        return assay_fail(backend->error, ASSAY_ERROR_HANDLE, "the frame is another backend's");
    ASSAY_TRY(assay_backend_reconnect(backend));
    bool acquired;
    ASSAY_TRY(assay_device_acquire(device, &acquired));
    if (!acquired) {
        counters->skipped = ASSAY_SKIP_NOT_ACQUIRED;
        return ASSAY_OK;
    }

    const assay_status status = submit(backend, frame);
    if (status != ASSAY_OK)
        assay_device_drop_errors(device);
    const bool complete = status == ASSAY_OK && counters->skipped == ASSAY_SKIP_NONE;
    const assay_status ended = assay_device_end_frame(device, complete);
    if (complete && ended == ASSAY_OK)
        stamp_targets(frame);
    backend->frame_index++;
    return status == ASSAY_OK ? ended : status;
}

/// Books what the counters tell of, and gives the frame all work since the one before.
static void close_work(assay_backend *backend) {
    assay_backend_counters *counters = &backend->counting;
    assay_backend_book(backend, ASSAY_WORK_SUBMIT,
                       ASSAY_WEIGHT_FRAME + counters->passes * ASSAY_WEIGHT_PASS +
                           counters->batches * ASSAY_WEIGHT_BATCH);
    assay_backend_book(backend, ASSAY_WORK_COPY, counters->row_uploads * ASSAY_WEIGHT_ROW_UPLOAD);
    const assay_work *now = backend->resources->work;
    counters->work.total = now->total - backend->work_before.total;
    for (size_t part = 0; part < ASSAY_COUNT(now->parts); part++)
        counters->work.parts[part] = now->parts[part] - backend->work_before.parts[part];
    backend->work_before = *now;
}

assay_status assay_backend_render(assay_backend *backend, assay_frame *frame) {
    const assay_float_state caller = assay_float_state_enter();
    assay_backend_counters *counters = &backend->counting;
    const uint64_t target_changes = assay_device_target_changes(backend->device);
    assay_status status = render(backend, frame);
    // Once the context is gone anything may fail, and none of it is the frame's fault.
    if (status != ASSAY_OK && assay_device_was_lost(backend->device) &&
        frame->failure.status == ASSAY_OK) {
        counters->skipped = ASSAY_SKIP_CONTEXT_LOST;
        status = ASSAY_OK;
    } else if (status != ASSAY_OK) {
        counters->skipped = ASSAY_SKIP_FAILED;
    }
    for (size_t i = 0; counters->skipped && i < backend->features.count; i++)
        if (backend->features.items[i].frame_skipped)
            backend->features.items[i].frame_skipped(backend->features.items[i].user);

    counters->target_changes = assay_device_target_changes(backend->device) - target_changes;
    counters->transient_targets = assay_graph_trim(backend->graph, POOL_IDLE_FRAMES);
    close_work(backend);
    backend->last_frame = *counters;
    *counters = (assay_backend_counters){0};
    assay_float_state_leave(caller);
    return status;
}
