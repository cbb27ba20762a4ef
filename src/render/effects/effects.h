/// The passes behind layers: filters, and compositing a finished layer into what is around it.
#pragma once

#include "frame/frame.h"

/// Where a layer lies, in its view's pixels. All of its images share it, texel for texel.
typedef struct assay_layer_space {
    assay_pixel_rect region; ///< what the images cover
    assay_pixel_rect area;   ///< the part of that which matters
    assay_rect content;      ///< what was drawn to it, without padding
    float scale;             ///< pixels to a unit of the world
} assay_layer_space;

/// A finished layer, and how it joins its parent.
typedef struct assay_composite {
    assay_layer_space space;
    assay_graph_image content;
    assay_graph_image mask, backdrop; ///< zero if it has no need of them
    assay_effect_shader shader;
    assay_blend blend;
    float opacity;
} assay_composite;

enum {
    /// The furthest that a chain of filters reaches, in pixels.
    ASSAY_MAX_FILTER_REACH = 1024
};

/// Refuses a filter with a value or a handle that is of no use.
assay_status assay_filter_check(const assay_resources *resources, const assay_filter *filter);

/// A transient image for a layer.
assay_graph_image assay_layer_image(assay_graph *graph, const char *label,
                                    const assay_layer_space *space);

/// Declares the passes of a layer's filters, and replaces `*image` with their result.
assay_status assay_filters_declare(assay_graph *graph, const assay_layer *layer,
                                   const assay_layer_space *space, assay_graph_image *image);

/// Draws a layer into the open pass.
assay_status assay_composite_draw(assay_graph *graph, const assay_composite *composite);

/// Makes an effect's program current, with `input` on unit 0 and the uniforms of
/// <assay/filter.glsl>. `material` and `input` may be zero.
assay_status assay_effect_use(assay_graph *graph, assay_effect_shader effect,
                              assay_material material, const assay_layer_space *space,
                              assay_graph_image input, assay_program **program);

/// Covers the layer's area with the current effect.
void assay_effect_draw(assay_graph *graph, assay_blend_function blend);

/// Covers the open pass with a white that has no alpha.
assay_status assay_effect_fill_white(assay_graph *graph, assay_blend_function blend);
