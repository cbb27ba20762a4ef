/// From outlines to triangles that cover each point of the inside once, and leave no crack.
#pragma once

#include "canvas/outline.h"

enum {
    /// No point of an outline lies further from the origin, in pixels.
    ASSAY_MAX_OUTLINE_REACH = 1 << 20,
    /// The most triangles of one outline.
    ASSAY_MAX_OUTLINE_TRIANGLES = 1 << 21,
    /// The most edges that the sweep line may meet, summed over all its stops.
    ASSAY_MAX_SWEEP_STEPS = 1 << 25,
};

/// A piece of the border between inside and outside. The inside is on its right.
typedef struct assay_border {
    uint32_t from, to; ///< among the tessellator's points
    /// The outline's point at which the edge starts that it is part of; UINT32_MAX if unknown.
    uint32_t source;
} assay_border;

/// Zero is ready for use. Each run replaces the results, and keeps the memory.
typedef struct assay_tessellator {
    ASSAY_ARRAY(assay_point) points; ///< in pixels
    size_t solid_count;              ///< the points after these are transparent
    ASSAY_ARRAY(uint32_t) indices;   ///< three to a triangle
    ASSAY_ARRAY(assay_border) borders;

    struct assay_sweep *sweep;
} assay_tessellator;

/// Fills an outline, whose contours are all taken as closed. `scale` is in pixels to a unit.
assay_status assay_tessellate(assay_tessellator *tessellator, const assay_outline *outline,
                              double scale, assay_fill_rule rule, assay_error *error);

/// Anti-aliases the last result: across its border, coverage then falls to zero within one pixel.
/// `borders` has no meaning afterwards.
assay_status assay_tessellator_smooth(assay_tessellator *tessellator, assay_error *error);

/// Frees the memory.
void assay_tessellator_free(assay_tessellator *tessellator);
