/// How much of each pixel an outline covers.
#pragma once

#include "assay/device.h"
#include "canvas/outline.h"

/// A share of each pixel of a box, from 0 to 255. Zero is empty.
typedef struct assay_coverage {
    assay_pixel_rect box;
    uint8_t *shares; ///< its owner frees these
} assay_coverage;

/// The pixels that some bounds touch, and a clear ring that makes a quad's edges smooth. It fails
/// if that is too large for a glyph.
assay_status assay_glyph_box(assay_point low, assay_point high, assay_pixel_rect *box,
                             assay_error *error);

/// Finds the exact share of each pixel inside an outline. Its box is that of a glyph or, with a
/// `window`, the part of the window that it touches.
assay_status assay_coverage_of(const assay_outline *outline, const assay_pixel_rect *window,
                               assay_coverage *coverage, assay_error *error);
