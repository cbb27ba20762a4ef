/// A TrueType or OpenType face, as HarfBuzz holds it, and the ways to draw its glyphs.
#pragma once

#include "text/font.h"

#include <hb-ot.h>

/// The `state` of such a font.
typedef struct assay_face {
    hb_font_t *font;
    hb_buffer_t *buffer;
    hb_draw_funcs_t *pen;
    hb_blob_t *colr; ///< that table, or an empty blob
    double units_per_em;
} assay_face;

/// A point in the font's units, where y is up, in the pixels of a glyph's picture.
static inline assay_point assay_face_to_pixels(const assay_face *face, assay_glyph_key key,
                                               assay_vec2 point) {
    const double scale = key.size / face->units_per_em;
    return (assay_point){point.x * scale + key.shift, -point.y * scale};
}

/// Makes a face's `pen`.
hb_draw_funcs_t *assay_face_create_pen(void);

/// Adds the contours of the key's glyph to an outline, in pixels, after a transform in the font's
/// units.
void assay_face_trace(const assay_face *face, assay_glyph_key key, assay_affine transform,
                      assay_outline *outline);

/// Whether the 'COLR' table describes a glyph.
bool assay_colr_has(const assay_face *face, uint32_t glyph);

/// Draws such a glyph, as a kind's `draw` does.
assay_status assay_colr_draw(const assay_face *face, assay_glyph_key key,
                             assay_glyph_drawing *drawing, assay_error *error);

/// Likewise draws the PNG that the 'CBDT' or 'sbix' table has for a glyph, if there is one.
assay_status assay_png_glyph_draw(const assay_face *face, assay_glyph_key key,
                                  assay_glyph_drawing *drawing, assay_error *error);
