/// Bundles: draws that are recorded once, then replayed under any matrix and view in O(batches).
///
/// Nothing here calls GL. A recording or a patch waits in its bundle until a frame that replays it
/// is really drawn, so a skipped frame loses neither.
#pragma once

#include "assay/frame.h"

/// The batches of one recording, with their instances and rows. Zero is none.
typedef struct assay_bundle {
    uint64_t id;
} assay_bundle;

/// Creates an empty bundle. The backend holds it until it is destroyed.
ASSAY_API assay_status assay_bundle_create(assay_backend *backend, const char *label,
                                           assay_bundle *bundle);

/// Destroys a bundle; its GPU memory goes with the next frame. Ignores a zero or stale handle.
ASSAY_API void assay_bundle_destroy(assay_backend *backend, assay_bundle bundle);

/// Whether the drawable's renderer lets it be recorded. Drawing one that it does not spoils the
/// recording, so asking first saves the attempt.
ASSAY_API bool assay_backend_can_record(assay_backend *backend, const assay_drawable *drawable);

/// The name of the class's renderer if that declares no recording at all, or else NULL. Nothing is
/// known of what such a renderer depends on, so its drawables are collected in every frame.
ASSAY_API const char *assay_backend_opted_out(assay_backend *backend,
                                              const assay_drawable_class *type);

/// Whether the frame already replays the bundle, which then cannot be recorded until its reset.
ASSAY_API bool assay_frame_names_bundle(const assay_frame *frame, assay_bundle bundle);

/// Drops the bundle's recording, bumps its generation, and opens a list for a new one. The nth
/// node drawn to `recording` owns row n. `view` is the list that is about to replay it.
ASSAY_API assay_status assay_bundle_begin(assay_draw_list *view, assay_bundle bundle,
                                          assay_draw_list **recording);

/// Closes a recording. `*poison` is NULL if it can be replayed; otherwise it is a static string
/// that says what spoiled it, the bundle is empty, and the nodes must be drawn live.
ASSAY_API assay_status assay_bundle_end(assay_draw_list *recording, const char **poison);

/// The bundle's generation, or 0 if it holds nothing that can be replayed: it is destroyed, empty
/// or spoiled, the context was restored, or a resource that it uses has a new layout.
/// A patch never changes it.
ASSAY_API uint32_t assay_bundle_generation(assay_backend *backend, assay_bundle bundle);

/// Overwrites one row in O(1); of its transform and tint, only what differs is uploaded. Returns
/// false if that row cannot be patched, and the bundle must be recorded again to show the change.
ASSAY_API bool assay_bundle_patch(assay_backend *backend, assay_bundle bundle, uint32_t row,
                                  const assay_placement *placement);

/// Draws a bundle under a group matrix; NULL is the identity. If it no longer has `generation`
/// when the frame is drawn, that frame is skipped. It spoils a recording.
ASSAY_API assay_status assay_list_replay(assay_draw_list *list, assay_bundle bundle,
                                         uint32_t generation, const assay_affine *matrix);
