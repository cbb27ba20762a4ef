/// Effects on a node and its descendants: filters, a cached texture, a mask, a blend, a clip.
///
/// They apply in that order. A node that bears any is a barrier: it is dispatched live, and the
/// root or retained container around it replays entries, not batches. Inside a retained container
/// it must be a direct child; a deeper one disengages the container, with one warning.
#pragma once

#include "assay/effect.h"
#include "assay/scene.h"

/// The longest side of a cached texture. A subtree that needs more is drawn live, with a warning.
enum {
    ASSAY_MAX_CACHE_SIZE = 4096
};

/// All that a node can bear. Zero is no effect. Geometry is in the node's own coordinates.
typedef struct assay_effects {
    /// Applied in order. Their reach is in world units, or in the node's own if it is cached.
    const assay_filter *filters;
    uint32_t filter_count;

    /// Draws the subtree to a texture, again only when something in it changes. The node's
    /// transform and tint then apply to that picture, and cost no redraw.
    bool cache;
    /// Texels of that texture to a unit of the node. Zero is 1.
    float cache_resolution;

    /// Shows the subtree as far as this node's picture is opaque. The mask lies where its own
    /// ancestors put it, visible or not, and is not painted while it serves. Destroying it unmasks.
    assay_node mask;
    /// Or as far as this texture is opaque.
    assay_texture mask_texture;
    /// Where that texture lies. All zero is at the origin, at its own size.
    assay_rect mask_rect;

    /// Combines the subtree, as one picture, with what is behind it.
    assay_blend blend;
    /// Fades the subtree as one picture: from 0, which keeps it, to 1, which hides it.
    float transparency;

    /// Whether the subtree is clipped: to the polygon if there is one, else to the rectangle.
    bool clip;
    assay_rect clip_rect;
    /// A closed polygon of at least 3 points, filled even-odd.
    const assay_vec2 *clip_points;
    uint32_t clip_point_count;
} assay_effects;

/// Replaces the node's effects with a copy of these; NULL removes them. A mask that would come to
/// depend on itself is refused, here and when nodes change parents.
ASSAY_API assay_status assay_node_set_effects(assay_scene *scene, assay_node node,
                                              const assay_effects *effects);

/// The node's effects until they are next set, or NULL if it has none.
ASSAY_API const assay_effects *assay_node_effects(const assay_scene *scene, assay_node node);

/// Makes a subtree follow the camera in part, as a distant layer does.
typedef struct assay_parallax {
    /// How fast the subtree scrolls: 1 is with the world, and 0 stays fixed on the screen.
    assay_vec2 factor;
    /// With the camera's centre at this point of the world, the subtree is not shifted.
    assay_vec2 origin;
} assay_parallax;

/// Sets the node's parallax; NULL removes it. The shift is one matrix for each view, so the subtree
/// keeps its captures under a panning camera. Bounds and hit tests leave the shift out.
ASSAY_API assay_status assay_node_set_parallax(assay_scene *scene, assay_node node,
                                               const assay_parallax *parallax);

/// The node's parallax until it is next set, or NULL if it has none.
ASSAY_API const assay_parallax *assay_node_parallax(const assay_scene *scene, assay_node node);
