/// Vector shapes: an outline with a fill and a stroke.
///
///     const assay_shape ring = {
///         .drawable.type = &assay_shape_class,
///         .path = "M0 0 H40 V40 H0 Z M10 10 V30 H30 V10 Z",
///         .fill.color = {255, 200, 0, 255},
///     };
///
/// A copy, such as a node's, is tessellated when it is made, and again only if its geometry is
/// edited. A shape that goes straight to a draw list is tessellated each time.
#pragma once

#include "assay/backend.h"
#include "assay/path.h"

/// The most stops of a gradient.
enum {
    ASSAY_MAX_GRADIENT_STOPS = 32
};

/// A colour, at a share of the way along a gradient. Colours are mixed premultiplied.
typedef struct assay_gradient_stop {
    float at;
    assay_color color;
} assay_gradient_stop;

/// What a gradient shows past its ends.
typedef enum assay_spread {
    ASSAY_SPREAD_PAD,
    ASSAY_SPREAD_REPEAT,
    ASSAY_SPREAD_REFLECT,
} assay_spread;

/// A linear or radial gradient, in the shape's units.
typedef struct assay_gradient {
    /// In rising order. Two at one place make a sharp step.
    const assay_gradient_stop *stops;
    uint32_t stop_count;
    /// A linear gradient runs from one to the other. A radial one has its centre at `from`.
    assay_vec2 from, to;
    /// If not zero, the gradient is radial, and ends on the ellipse with these radii.
    assay_vec2 radius;
    assay_spread spread;
} assay_gradient;

/// A gradient if that has stops, and otherwise a colour. Zero paints nothing.
typedef struct assay_paint {
    assay_color color;
    assay_gradient gradient;
} assay_paint;

/// A shape. Its outline is `rect`, `points` and `path` together; the fill is painted first.
typedef struct assay_shape {
    assay_drawable drawable;
    /// Clockwise. All zero is none.
    assay_rect rect;
    /// Rounds the corners of `rect`, up to a whole ellipse.
    assay_vec2 radius;
    const assay_vec2 *points;
    uint32_t point_count;
    /// Whether the stroke returns from the last of `points` to the first.
    bool closed;
    /// SVG path data, with all its commands. May be NULL.
    const char *path;

    assay_paint fill, stroke;
    assay_fill_rule fill_rule;
    /// A `width` of 0 is 1.
    assay_line_style line;
    /// The pixels to a unit that curves and anti-aliasing are made for. 0 is 1.
    float resolution;
    /// Leaves the edges hard, so that shapes which abut show no seam.
    bool aliased;

    /// Private: what a copy owns.
    struct assay_shape_cache *cache;
} assay_shape;

/// The class of assay_shape. A point is in a shape if it is in its fill or its stroke.
ASSAY_API const assay_drawable_class assay_shape_class;

/// Binds the class to its renderer.
ASSAY_API const assay_renderer_binding assay_shape_binding;
