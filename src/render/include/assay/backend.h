/// The backend: turns a FrameData into GL calls. It knows no node, scene or camera.
#pragma once

#include "assay/frame.h"

/// How one kind of renderer works. See assay/renderer.h.
typedef struct assay_renderer_type assay_renderer_type;

/// Says which renderer draws which classes.
typedef struct assay_renderer_binding {
    const assay_drawable_class *const *classes;
    uint32_t class_count;
    const assay_renderer_type *type;
    /// For the renderer, which reads it with assay_renderer_options.
    const void *options;
} assay_renderer_binding;

/// Ways to make a backend less capable, or just different, which a correct renderer does not mind.
typedef struct assay_backend_options {
    /// Every assay_bundle_patch is refused.
    bool no_row_patches;
    /// assay_backend_coordinator returns NULL.
    bool no_coordinator;
    /// Rows are laid out differently in their stores, and the shader include follows suit.
    bool alternate_row_packing;
    /// Renderers are not connected until the first frame.
    bool connect_late;
} assay_backend_options;

/// Describes a backend.
typedef struct assay_backend_desc {
    /// Outlives the backend, and names its device.
    assay_resources *resources;
    /// All its renderers, assay_sprite_binding among them if it is wanted. Copied. A class that is
    /// bound twice is refused; a renderer that declines the backend is left out.
    const assay_renderer_binding *bindings;
    uint32_t binding_count;
    assay_backend_options options;
} assay_backend_desc;

/// Creates a backend and connects its renderers.
ASSAY_API assay_status assay_backend_create(const assay_backend_desc *desc,
                                            assay_backend **backend);

/// Destroys features, bundles and renderers, in reverse order of their creation. Accepts NULL.
ASSAY_API void assay_backend_destroy(assay_backend *backend);

/// The registry that the backend draws from.
ASSAY_API assay_resources *assay_backend_resources(const assay_backend *backend);

/// The device that the backend draws on.
ASSAY_API assay_device *assay_backend_device(const assay_backend *backend);

/// Restores a lost context and reconnects the renderers. Rendering does so too, but then finds
/// its bundles stale and skips the frame; call this before extraction and no frame is lost.
/// A context that cannot be restored yet is no failure: frames are skipped until it can.
ASSAY_API assay_status assay_backend_recover(assay_backend *backend);

/// Acquires, uploads, builds and runs the graph, and presents. A frame that is skipped is no
/// failure: see the counters. After a failure or a skip, the next frame is right.
ASSAY_API assay_status assay_backend_render(assay_backend *backend, assay_frame *frame);

/// Why a frame was not drawn.
typedef enum assay_skip {
    ASSAY_SKIP_NONE,         ///< It was drawn.
    ASSAY_SKIP_NOT_ACQUIRED, ///< The surface has no area, or the driver did not hand it over.
    ASSAY_SKIP_CONTEXT_LOST, ///< The context was lost on the way.
    ASSAY_SKIP_STALE_BUNDLE, ///< A bundle's generation changed after extraction.
    ASSAY_SKIP_FAILED,       ///< Rendering returned an error.
} assay_skip;

/// What the last frame cost, its extraction included. The figures are the same on every driver.
typedef struct assay_backend_counters {
    assay_skip skipped;
    /// Nodes drawn, live or replayed. One that expands into many instances counts once.
    uint64_t submitted_nodes;
    uint64_t instances;
    /// Batches flushed, and those among them that came from bundles.
    uint64_t batches, replayed_batches;
    /// Passes of the graph that ran, and those that it dropped as unused.
    uint64_t passes, dropped_passes;
    /// Times that another framebuffer was bound.
    uint64_t target_changes;
    /// Targets in the graph's pool.
    uint64_t transient_targets;
    uint64_t bundles_recorded, generation_bumps;
    /// Calls of assay_bundle_patch that succeeded.
    uint64_t rows_patched;
    /// Uploads to transform and tint stores, and their bytes.
    uint64_t row_uploads, row_upload_bytes;
    /// `engine_work` and its parts: all that the registry was booked since the frame before.
    assay_work work;
} assay_backend_counters;

/// The counters of the last call of assay_backend_render.
ASSAY_API const assay_backend_counters *assay_backend_last_frame(const assay_backend *backend);

/// What picking found.
typedef struct assay_pick {
    bool hit;
    /// Of the node's placement.
    uint32_t user_data;
} assay_pick;

/// Finds the topmost node that leaves any alpha on pixel (x, y) of the view's target, under the
/// view's clips and masks. Call it after the frame was drawn and before it is reset.
ASSAY_API assay_status assay_backend_pick(assay_backend *backend, assay_draw_list *view, int32_t x,
                                          int32_t y, assay_pick *pick);
