/// What the sweep offers to the rest of the tessellator.
#pragma once

#include "canvas/tessellator.h"

/// A rule beside those of assay_fill_rule: inside is what is wound around clockwise. It drops the
/// loops that appear where a contour is shrunk past its own width.
#define ASSAY_FILL_CLOCKWISE ((assay_fill_rule)(ASSAY_FILL_EVEN_ODD + 1))

/// Rounds a point to the grid that the sweep puts all its input on, 1024 steps to a pixel.
static inline assay_point assay_sweep_snap(assay_point point) {
    const double steps = 1024;
    return (assay_point){__builtin_floor(point.x * steps + 0.5) / steps,
                         __builtin_floor(point.y * steps + 0.5) / steps};
}

/// Adds a triangle. False if there is no room.
static inline bool assay_tessellator_add(assay_tessellator *tessellator, uint32_t a, uint32_t b,
                                         uint32_t c) {
    uint32_t *corners = ASSAY_EXTEND(&tessellator->indices, 3);
    if (corners)
        memcpy(corners, (const uint32_t[]){a, b, c}, 3 * sizeof *corners);
    return corners != NULL;
}
