// The backend's lifetime: what it owns, its features, and its way back from a lost context.
#include "backend/backend.h"

#include "frame/bundle.h"
#include "graph/graph.h"

static assay_status set_up(assay_backend *backend, const assay_backend_desc *desc) {
    ASSAY_TRY(assay_graph_create(backend, &backend->graph));
    for (uint32_t i = 0; i < desc->binding_count; i++)
        ASSAY_TRY(assay_renderers_add(backend, &desc->bindings[i]));
    return desc->options.connect_late ? ASSAY_OK : assay_backend_reconnect(backend);
}

assay_status assay_backend_create(const assay_backend_desc *desc, assay_backend **backend) {
    assay_resources *resources = desc->resources;
    *backend = ASSAY_NEW(assay_backend);
    if (!*backend)
        return assay_fail_memory(resources->error);
    **backend = (assay_backend){.resources = resources,
                                .device = resources->device,
                                .error = resources->error,
                                .options = desc->options,
                                .bundles.item_size = sizeof(assay_bundle_entry *)};
    const assay_status status = set_up(*backend, desc);
    if (status != ASSAY_OK) {
        assay_backend_destroy(*backend);
        *backend = NULL;
    }
    return status;
}

static void remove_feature(assay_backend *backend, size_t index) {
    assay_feature *features = backend->features.items;
    const assay_feature feature = features[index];
    memmove(features + index, features + index + 1,
            (--backend->features.count - index) * sizeof *features);
    assay_device_enter(backend->device);
    if (feature.disconnect)
        feature.disconnect(feature.user);
    if (feature.destroy)
        feature.destroy(feature.user);
}

void assay_backend_destroy(assay_backend *backend) {
    if (!backend)
        return;
    while (backend->features.count)
        remove_feature(backend, backend->features.count - 1);
    assay_device_enter(backend->device);
    assay_bundles_destroy(backend);
    assay_renderers_disconnect(backend);
    assay_renderers_destroy(backend);
    for (int i = 0; i < ASSAY_EFFECT_SHADER_COUNT; i++)
        assay_shader_destroy(backend->effect_shaders[i]);
    for (size_t i = 0; i < backend->coordinators.count; i++)
        assay_coordinator_destroy(backend->coordinators.items[i]);
    assay_graph_destroy(backend->graph);
    assay_device_collect(backend->device);
    ASSAY_ARRAY_FREE(&backend->coordinators);
    ASSAY_ARRAY_FREE(&backend->features);
    assay_free(backend);
}

assay_resources *assay_backend_resources(const assay_backend *backend) {
    return backend->resources;
}

assay_device *assay_backend_device(const assay_backend *backend) {
    return backend->device;
}

const assay_backend_counters *assay_backend_last_frame(const assay_backend *backend) {
    return &backend->last_frame;
}

/// Lets go of everything on the context that the renderers are connected to.
static void disconnect(assay_backend *backend) {
    for (size_t i = backend->features.count; i-- > 0;) {
        const assay_feature *feature = &backend->features.items[i];
        if (feature->disconnect)
            feature->disconnect(feature->user);
    }
    for (assay_frame *frame = backend->frames; frame; frame = frame->next)
        assay_storage_release(&frame->storage);
    assay_bundles_release(backend);
    assay_renderers_disconnect(backend);
    assay_coordinator_retire(backend->coordinator);
    backend->coordinator = NULL;
}

assay_status assay_backend_reconnect(assay_backend *backend) {
    assay_device *device = backend->device;
    const bool lost = assay_device_is_lost(device);
    if (!lost && backend->connected_epoch == assay_device_epoch(device))
        return ASSAY_OK;
    if (backend->connected_epoch) {
        // If another backend has restored the device, the names to be deleted are not this
        // context's, and the calls that delete them must go nowhere.
        if (!lost)
            assay_device_suspend(device);
        disconnect(backend);
        assay_device_resume(device);
    }
    ASSAY_TRY(lost ? assay_device_restore(device) : assay_device_enter(device));
    return assay_renderers_connect(backend);
}

assay_status assay_backend_recover(assay_backend *backend) {
    const assay_status status = assay_backend_reconnect(backend);
    return assay_device_was_lost(backend->device) ? ASSAY_OK : status;
}

assay_status assay_backend_add_feature(assay_backend *backend, const assay_feature *feature) {
    if (!feature->name || (size_t)feature->phase > ASSAY_PHASE_OVERLAY)
        return assay_fail(backend->error, ASSAY_ERROR_ARGUMENT,
                          "a feature needs a name and a known phase");
    return ASSAY_PUSH(&backend->features, *feature) ? ASSAY_OK : assay_fail_memory(backend->error);
}

void assay_backend_remove_feature(assay_backend *backend, const void *user) {
    for (size_t i = backend->features.count; i-- > 0;)
        if (backend->features.items[i].user == user)
            remove_feature(backend, i);
}

assay_coordinator *assay_backend_own_coordinator(assay_backend *backend) {
    if (!backend->coordinator &&
        ASSAY_RESERVE(&backend->coordinators, backend->coordinators.count + 1)) {
        backend->coordinator = assay_coordinator_create(backend->device);
        if (backend->coordinator)
            backend->coordinators.items[backend->coordinators.count++] = backend->coordinator;
    }
    if (!backend->coordinator)
        assay_fail_memory(backend->error);
    return backend->coordinator;
}

assay_coordinator *assay_backend_coordinator(assay_backend *backend) {
    return backend->options.no_coordinator ? NULL : assay_backend_own_coordinator(backend);
}

assay_status assay_backend_with_child_pass(assay_backend *backend, const assay_pass *pass,
                                           assay_pass_body body, void *user) {
    assay_coordinator *coordinator = assay_backend_coordinator(backend);
    if (coordinator)
        return assay_coordinator_with_child_pass(coordinator, pass, body, user);
    const assay_pass_state saved = *assay_device_pass_state(backend->device);
    const assay_pass child = *pass;
    assay_device_open_pass(backend->device, &child);
    const assay_status status = body(user);
    assay_device_set_pass_state(backend->device, &saved);
    return status;
}
