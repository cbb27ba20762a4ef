/// What layout asks of a font, and the two kinds that answer. Lengths are in ems, with y down.
#pragma once

#include "text/atlas.h"

/// The glyph of a character that the font lacks. It is drawn as a box of our own, since a font's
/// may be blank.
#define ASSAY_MISSING_GLYPH UINT32_MAX
/// Its advance.
#define ASSAY_MISSING_ADVANCE 0.625

/// Characters of one script and direction.
typedef struct assay_run {
    const uint32_t *paragraph; ///< for context
    uint32_t paragraph_length, first, end;
    uint32_t script; ///< an ISO 15924 tag
    bool right_to_left;
    bool spaced; ///< letters are set apart, so optional ligatures do not form
    const char *language, *features;
} assay_run;

/// One glyph of a run.
typedef struct assay_glyph {
    uint32_t id;
    uint32_t character; ///< the first of its cluster, in the paragraph
    double advance;
    assay_point offset;
} assay_glyph;

/// Clusters in reading order, and within each, glyphs from the left.
typedef ASSAY_ARRAY(assay_glyph) assay_glyphs;

/// A kind of font. It has either `trace` or `image`.
typedef struct assay_font_kind {
    /// Reads `bytes`, and sets the metrics and `state`. `close` follows a failure too.
    assay_status (*open)(assay_font *font, const assay_font_desc *desc, assay_error *error);
    void (*close)(assay_font *font);
    /// Appends a run's glyphs.
    assay_status (*shape)(const assay_font *font, const assay_run *run, assay_glyphs *glyphs,
                          assay_error *error);
    /// Adds a glyph's contours to an outline, in pixels.
    void (*trace)(const assay_font *font, assay_glyph_key key, assay_outline *outline);
    /// A glyph's picture, at the font's own size.
    assay_glyph_image (*image)(const assay_font *font, uint32_t glyph);
} assay_font_kind;

struct assay_font {
    const assay_font_kind *kind;
    void *state;
    assay_resources *resources;
    char *label;
    double ascent, descent, line_gap; ///< the first two are both positive
    double own_size;                  ///< the em, where a text gives none
    assay_atlas atlas;
};

/// TrueType and OpenType, through HarfBuzz.
extern const assay_font_kind assay_outline_font;

/// BMFont.
extern const assay_font_kind assay_bitmap_font;

/// Finds the damage to a TrueType or OpenType file that HarfBuzz would pass over in silence.
assay_status assay_sfnt_check(const uint8_t *bytes, size_t size, uint32_t face_index,
                              assay_error *error);

/// Finds a glyph's picture, placed at `pen`, for an em of `size`. All are in pixels.
assay_status assay_font_place_glyph(assay_font *font, uint32_t glyph, float size, assay_point pen,
                                    assay_glyph_image *image, assay_error *error);
