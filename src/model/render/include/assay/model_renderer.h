/// Drawing mounted models: their drawable, and the renderer that owns their resources.
#pragma once

#include "assay/backend.h"
#include "assay/mounts.h"

/// Which camera sees a model. Either way its view gets a depth buffer.
typedef enum assay_model_space {
    /// The view's `view_projection`. The node's placement acts on the world's x and y.
    ASSAY_MODEL_IN_3D,
    /// None: it is placed like a sprite and seen from the front, a unit to a pixel, with y up.
    /// Its z reaches `ASSAY_MODEL_2D_DEPTH` units each way. It resets the depth within its reach,
    /// and so covers whatever was painted before it.
    ASSAY_MODEL_IN_2D,
} assay_model_space;

enum {
    ASSAY_MODEL_2D_DEPTH = 8192
};

/// A mounted instance. 3D models that follow each other in paint order are drawn together: first
/// all that is opaque, then their translucent parts from back to front. In 2D each is drawn whole.
///
/// It is drawn live on every tier, so it always shows the current pose, and animating it costs the
/// scene no Collect.
typedef struct assay_model_drawable {
    assay_drawable drawable;
    assay_mount mount;
    assay_model_space space;
    /// In 2D: how far from its origin it may reach, for culling. Zero is never culled.
    float reach;
    /// Toward the light. Zero is from above, in front and to the right. Under physical lighting, a
    /// model's own lights stand in for it.
    assay_vec3 light;
    /// The brightness of what the light misses, up to 1. Zero is 0.4, or none under those.
    float ambient;
    /// Promises that neither its mount nor its instance changes without an
    /// assay_node_invalidate_content. Otherwise a cached texture that shows it is drawn every
    /// frame.
    bool is_still;
} assay_model_drawable;

/// The class of assay_model_drawable.
ASSAY_API const assay_drawable_class assay_model_class;

/// Binds the class to the model renderer.
ASSAY_API const assay_renderer_binding assay_model_binding;

/// The scheduler of a backend's model renderer, or NULL if it has none. The host begins its frames.
ASSAY_API assay_scheduler *assay_backend_scheduler(assay_backend *backend);

/// Its mounts, likewise. They are closed with the backend.
ASSAY_API assay_mounts *assay_backend_mounts(assay_backend *backend);

/// The factory of those mounts: it shares meshes and textures between the instances of a model,
/// and gives each a buffer of joints. Another factory for this backend calls it, and adds to it.
ASSAY_API assay_status assay_model_resources_create(void *unused,
                                                    const assay_factory_request *request,
                                                    void **resources);
