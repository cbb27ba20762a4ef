/// The colours that a colour glyph is painted with: gradients, and ways to combine two layers.
#pragma once

#include "assay/math.h"
#include "base/memory.h"

/// Red, green, blue and alpha, premultiplied, from 0 to 1.
typedef struct assay_ink {
    float channels[4];
} assay_ink;

enum {
    ASSAY_INK_ALPHA = 3
};

/// `a` times one factor, and `b` times another.
static inline assay_ink assay_ink_sum(assay_ink a, float of_a, assay_ink b, float of_b) {
    for (int i = 0; i < 4; i++)
        a.channels[i] = a.channels[i] * of_a + b.channels[i] * of_b;
    return a;
}

/// `source`, on a share of a pixel, over `backdrop`.
static inline assay_ink assay_ink_over(assay_ink source, float share, assay_ink backdrop) {
    return assay_ink_sum(source, share, backdrop, 1 - source.channels[ASSAY_INK_ALPHA] * share);
}

/// Combines two colours by one of the 'COLR' table's composite modes. An unknown one clears.
assay_ink assay_ink_composite(assay_ink source, assay_ink backdrop, uint32_t mode);

typedef enum assay_brush_kind {
    ASSAY_BRUSH_SOLID,  ///< its one stop
    ASSAY_BRUSH_LINEAR, ///< from a point to a second, in stripes along the way to a third
    ASSAY_BRUSH_RADIAL, ///< from a circle to a second: x, y and radius of each
    ASSAY_BRUSH_SWEEP,  ///< about a point, from an angle to a second, in half turns from the left
} assay_brush_kind;

/// What a gradient does past its stops, as the table numbers it.
typedef enum assay_brush_extend {
    ASSAY_EXTEND_PAD,
    ASSAY_EXTEND_REPEAT,
    ASSAY_EXTEND_REFLECT,
} assay_brush_extend;

typedef struct assay_brush_stop {
    float at;
    uint32_t position; ///< in the font, which orders stops that lie at one place
    assay_ink opaque;
    float alpha;
} assay_brush_stop;

/// A colour for each point of the plane.
typedef struct assay_brush {
    assay_brush_kind kind;
    float numbers[6]; ///< as its kind says
    assay_brush_extend extend;
    ASSAY_ARRAY(assay_brush_stop) stops; ///< at least one
} assay_brush;

/// Puts the stops in order, as assay_brush_at needs.
void assay_brush_sort(assay_brush *brush);

/// The colour at a point.
assay_ink assay_brush_at(const assay_brush *brush, assay_vec2 point);
