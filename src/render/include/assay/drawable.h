/// Drawables: plain data that says what to draw, and placements that say where.
#pragma once

#include "assay/resources.h"

/// How a drawable is combined with what is behind it.
typedef enum assay_blend {
    // These five are fixed-function, and batch.
    ASSAY_BLEND_NORMAL,
    ASSAY_BLEND_ADD,
    ASSAY_BLEND_SUBTRACT,
    ASSAY_BLEND_MULTIPLY,
    ASSAY_BLEND_SCREEN,
    // These read the backdrop, so each drawable takes a layer and cannot be recorded.
    ASSAY_BLEND_OVERLAY,
    ASSAY_BLEND_DARKEN,
    ASSAY_BLEND_LIGHTEN,
    ASSAY_BLEND_COLOR_DODGE,
    ASSAY_BLEND_COLOR_BURN,
    ASSAY_BLEND_HARD_LIGHT,
    ASSAY_BLEND_SOFT_LIGHT,
    ASSAY_BLEND_DIFFERENCE,
    ASSAY_BLEND_EXCLUSION,
    ASSAY_BLEND_HUE,
    ASSAY_BLEND_SATURATION,
    ASSAY_BLEND_COLOR,
    ASSAY_BLEND_LUMINOSITY,
} assay_blend;

/// Whether `blend` is one of the modes that read the backdrop.
static inline bool assay_blend_reads_backdrop(assay_blend blend) {
    return blend >= ASSAY_BLEND_OVERLAY;
}

/// The mode in which the parts of a picture gather in a transparent image, if that image is then
/// blended by `blend`.
static inline assay_blend assay_blend_for_parts(assay_blend blend) {
    if (assay_blend_reads_backdrop(blend))
        return ASSAY_BLEND_NORMAL;
    return blend == ASSAY_BLEND_SUBTRACT ? ASSAY_BLEND_ADD : blend;
}

/// The CSS name of a mode ("color-dodge"), or NULL past the last.
ASSAY_API const char *assay_blend_name(assay_blend blend);

/// Rounding to device pixels. It happens in the vertex stage, so it survives a recording.
typedef enum assay_snap {
    ASSAY_SNAP_NONE,
    ASSAY_SNAP_POSITION, ///< Shifts the drawable so that its origin falls on a pixel corner.
    ASSAY_SNAP_GEOMETRY, ///< Also rounds its edges, while they are upright.
} assay_snap;

/// Where and how one node shows its drawable. It becomes the node's row in shared storage.
typedef struct assay_placement {
    /// From the drawable's space to the group's, which is the world's outside groups.
    assay_affine transform;
    assay_color tint;
    /// What picking reports for this node.
    uint32_t user_data;
    assay_snap snap;
} assay_placement;

/// An untinted placement at (x, y).
static inline assay_placement assay_placement_at(float x, float y) {
    assay_placement placement = {{1, 0, 0, 1, x, y}, {255, 255, 255, 255}, 0, ASSAY_SNAP_NONE};
    return placement;
}

/// A kind of drawable.
typedef struct assay_drawable_class assay_drawable_class;

/// The first member of every drawable.
typedef struct assay_drawable {
    const assay_drawable_class *type;
    /// Zero draws with the renderer's own shaders.
    assay_material material;
    assay_blend blend;
} assay_drawable;

/// A static descriptor. A class with no renderer of its own uses its nearest ancestor's, and its
/// struct starts with its parent's. A method that is NULL is inherited.
struct assay_drawable_class {
    const char *name;
    const assay_drawable_class *parent;
    /// Of the whole struct, in bytes.
    size_t size;
    /// What it covers, in its own space. Without this method it is never culled.
    assay_bounds (*bounds)(const assay_drawable *drawable, const assay_resources *resources);
    /// Whether it covers `point`, in its own space. Without this method its bounds decide.
    bool (*contains)(const assay_drawable *drawable, const assay_resources *resources,
                     assay_vec2 point);
    /// The newest revisions among the resources that it uses, its material aside; UINT64_MAX if
    /// one is gone. Without this method, any change to any resource is taken to concern it.
    assay_revision (*revision)(const assay_drawable *drawable, const assay_resources *resources);
    /// Turns a bytewise copy into one that owns its memory. After a failure it is not released.
    assay_status (*retain)(assay_drawable *copy, assay_error *error);
    /// Frees what `retain` acquired.
    void (*release)(assay_drawable *copy);
};

/// Whether `type` is `ancestor` or descends from it.
ASSAY_API bool assay_drawable_class_is(const assay_drawable_class *type,
                                       const assay_drawable_class *ancestor);

/// Finds what a drawable covers in its own space, with its material's padding.
/// Returns false if that is unbounded, and the drawable must never be culled.
ASSAY_API bool assay_drawable_bounds(const assay_drawable *drawable,
                                     const assay_resources *resources, assay_bounds *bounds);

/// Whether a drawable covers `point`, in its own space.
ASSAY_API bool assay_drawable_contains(const assay_drawable *drawable,
                                       const assay_resources *resources, assay_vec2 point);

/// The newest revisions among the resources that a drawable uses; UINT64_MAX if one is gone.
ASSAY_API assay_revision assay_drawable_revision(const assay_drawable *drawable,
                                                 const assay_resources *resources);

/// Copies a drawable into `copy`, which has room for its class, to be kept until it is released.
ASSAY_API assay_status assay_drawable_copy(assay_drawable *copy, const assay_drawable *drawable,
                                           assay_error *error);

/// Frees what a copy owns, but not the copy itself.
ASSAY_API void assay_drawable_release(assay_drawable *copy);
