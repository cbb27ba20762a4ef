/// Surfaces: the images that a view's commands are drawn to, and what is known of their pixels.
#pragma once

#include "backend/view.h"

/// The view's target, or a layer's content or mask, while its passes are declared.
typedef struct assay_surface {
    assay_graph *graph;
    const assay_draw_list *list;
    assay_graph_image image;
    assay_pass setup;         ///< for its next pass
    assay_pixel_rect visible; ///< in the view's pixels
    bool probing;
    assay_probe *probe; ///< NULL in a mask, which is drawn whole
    /// Its colours matter, and some of its pixels may not be opaque.
    bool translucent;
    /// Some colour may be above its alpha, as after adding.
    bool has_excess;
    const assay_open_clip *clips; ///< those that are open now
    assay_stretch stretch;        ///< its next pass, which has no end yet
} assay_surface;

/// Declares the surface's next pass, up to `end`. The one after it starts there.
assay_status assay_surface_cut(assay_surface *surface, assay_cursor end);

/// Declares its last pass.
assay_status assay_surface_finish(assay_surface *surface, size_t end);

/// Declares a copy of what has been drawn where a layer lies.
assay_graph_image assay_surface_copy(const assay_surface *surface, const char *label,
                                     const assay_layer_space *space);

/// The part of a layer that can show: its content with the filters' reach, near what is visible.
assay_layer_space assay_surface_place_layer(const assay_surface *surface, const assay_layer *layer);

/// Whether a view starts on opaque pixels, by its own clear or that of an earlier view. Drawing
/// never lowers alpha, so they stay so.
bool assay_view_is_opaque(const assay_draw_list *list);

/// Whether a batch may leave a colour above its alpha.
bool assay_batch_may_exceed(const assay_backend *backend, const assay_merged_draw *batch);
