/// A bundle as the backend holds it.
#pragma once

#include "frame/frame.h"

/// A recording: a compiled list of nothing but batches, over a storage of its own.
typedef struct assay_bundle_entry {
    char *label;
    assay_storage storage;
    assay_draw_list list;
    uint32_t generation;
    bool replayable;
    uint64_t layout;   ///< the registry's revision when its resources were last found unchanged
    uint64_t named_in; ///< the serial of the last frame to replay it
    struct assay_bundle_entry *next_dead;
} assay_bundle_entry;

/// The bundle of a replay command, or NULL if it no longer holds that recording.
assay_bundle_entry *assay_bundle_to_replay(assay_backend *backend, const assay_command *replay);

/// Frees the bundles that were destroyed since the last frame.
void assay_bundles_collect(assay_backend *backend);

/// Deletes the GL objects of every bundle, and with them its recording.
void assay_bundles_release(assay_backend *backend);

/// Frees every bundle.
void assay_bundles_destroy(assay_backend *backend);
