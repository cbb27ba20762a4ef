/// The inside of an application.
#pragma once

#include "extension_set.h"
#include "loader.h"

/// A system or a listener.
typedef struct assay_subscriber {
    uint64_t id; ///< zero once it has been removed
    assay_system system;
    assay_frame_listener listener;
} assay_subscriber;

struct assay_application {
    assay_error *error;
    assay_error own_error; ///< for a caller who passed none
    assay_log_sink log;
    assay_extension_set set;
    size_t installed_count;

    assay_device *device;
    assay_resources *resources;
    assay_backend *backend;
    assay_frame *frame;
    assay_loader loader;

    /// In running order from the start of a frame. Until the next, it is only appended to.
    ASSAY_ARRAY(assay_subscriber) subscribers;
    uint64_t last_subscription;
    assay_clock clock; ///< of the next frame, but for its time
    bool in_frame;
};
