/// Effects: clips and layers, as nested scopes in a view's list. Each spoils a recording.
///
/// Their geometry is in world space, whatever the list's group. To cache a subtree as a texture,
/// draw it in a view of its own with a `stamp`, and show that view's target with a sprite.
#pragma once

#include "assay/frame.h"

/// The deepest nesting of clips and layers in one view.
enum {
    ASSAY_MAX_EFFECT_DEPTH = 64
};

/// Describes a clip: the pixels whose centres are inside are kept.
typedef struct assay_clip {
    /// From the clip's space to the world. All zero is the identity.
    assay_affine transform;
    /// The shape, if there are no points. It takes the scissor while it is upright on the target.
    assay_rect rect;
    /// A closed polygon, filled even-odd, through the stencil.
    const assay_vec2 *points;
    uint32_t point_count;
} assay_clip;

/// Clips what follows, until assay_list_pop.
ASSAY_API assay_status assay_list_push_clip(assay_draw_list *list, const assay_clip *clip);

/// What a filter does.
typedef enum assay_filter_kind {
    ASSAY_FILTER_BLUR,
    ASSAY_FILTER_COLOR_MATRIX,
    ASSAY_FILTER_LUT,
    ASSAY_FILTER_SHADER,
} assay_filter_kind;

/// One step of a chain of filters. Only the members of its kind are read.
typedef struct assay_filter {
    assay_filter_kind kind;
    /// Blur: the Gaussian's standard deviation, in world units.
    float sigma;
    /// Colour matrix: four rows of (r, g, b, a, offset) on straight colours from 0 to 1.
    float matrix[20];
    /// LUT: N slices of N x N side by side. Red runs across a slice, green down, blue by slice.
    assay_texture lut;
    /// Shader: a material whose fragment stage includes <assay/filter.glsl>. Its `padding` says
    /// how far it reaches beyond its input, in world units.
    assay_material material;
} assay_filter;

/// How far a chain of filters reaches beyond its input, in world units.
ASSAY_API float assay_filters_padding(const assay_resources *resources, const assay_filter *filters,
                                      uint32_t count);

/// The newest revisions among the resources that a chain uses; UINT64_MAX if one is gone.
ASSAY_API assay_revision assay_filters_revision(const assay_resources *resources,
                                                const assay_filter *filters, uint32_t count);

/// Describes a layer: its content is drawn apart, filtered, masked, faded, then blended.
typedef struct assay_layer {
    const char *label;
    /// What the content covers in the world. The backend adds the filters' padding.
    assay_bounds bounds;
    /// Ignores `bounds`, and takes all that is in view.
    bool unbounded;
    const assay_filter *filters;
    uint32_t filter_count;
    /// From 0, which keeps the layer as it is, to 1, which hides it.
    float transparency;
    assay_blend blend;
    /// Draws the content straight onto the backdrop, so that its own blend modes act on that. The
    /// mask and `transparency` then fade the result back. It takes no filters and no `blend`.
    bool passes_through;
} assay_layer;

/// Draws what follows into a layer, until assay_list_pop.
ASSAY_API assay_status assay_list_push_layer(assay_draw_list *list, const assay_layer *layer);

/// Ends the content of the innermost scope, which is a layer. What follows, until assay_list_pop,
/// is its mask: the layer shows as far as that is opaque. A sprite makes a texture a mask.
ASSAY_API assay_status assay_list_begin_mask(assay_draw_list *list);

/// Ends the innermost clip or layer.
ASSAY_API assay_status assay_list_pop(assay_draw_list *list);
