// The model extension: its descriptor, and the system that hosts the scheduler.
#include "gltf.h"

static assay_status begin_frame(void *scheduler, const assay_clock *clock) {
    return assay_scheduler_begin_frame(scheduler, clock->time);
}

/// The system lasts as long as the application, so there is nothing to dispose.
static assay_status install(assay_application *application, void **state) {
    (void)state;
    const assay_system system = {
        .name = "models",
        .order = INT32_MIN,
        .update = begin_frame,
        .user = assay_backend_scheduler(assay_application_backend(application))};
    assay_subscription subscription;
    return assay_application_add_system(application, &system, &subscription);
}

const assay_extension assay_model_extension = {
    .id = "assay.models",
    .renderers = (const assay_renderer_binding *const[]){&assay_model_binding, NULL},
    .assets = (const assay_asset_type *const[]){&assay_gltf_asset, NULL},
    .serializers = (const assay_serializer *const[]){&assay_model_serializer, NULL},
    .specimens = (const assay_specimen *const[]){&assay_model_specimen, NULL},
    .install = install,
};
