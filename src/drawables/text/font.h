/// What layout asks of a font, and the two kinds that answer. Lengths are in ems, with y down.
#pragma once

#include "base/map.h"
#include "canvas/outline.h"
#include "text/atlas.h"
#include "text/unicode.h"

/// The glyph of a character that the font lacks. It is drawn as a box of our own, since a font's
/// may be blank.
#define ASSAY_MISSING_GLYPH UINT32_MAX
/// Its advance.
#define ASSAY_MISSING_ADVANCE 0.625

/// How far a chord may stray from a glyph's curve, in pixels.
#define ASSAY_GLYPH_TOLERANCE (1.0 / 64)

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

/// Clusters in reading order, and within each, glyphs from the left. Invisible characters have
/// none.
typedef ASSAY_ARRAY(assay_glyph) assay_glyphs;

/// What a picture is of.
typedef struct assay_glyph_key {
    uint32_t glyph;
    uint32_t instance; ///< of a variable font
    float size;        ///< the em, in pixels
    float shift;       ///< to the right, by less than a pixel
} assay_glyph_key;

/// A glyph's texels, before they go to an atlas. Zero has no ink.
typedef struct assay_glyph_drawing {
    assay_pixel_rect box; ///< from the pen on the baseline
    /// Premultiplied, and drawn first, in its own colours. May be NULL.
    assay_color *colors;
    /// Multiplied by the tint: coverage or, with `colors`, light that is added to those. May be
    /// NULL.
    void *tinted;
} assay_glyph_drawing;

/// Where a glyph's picture is.
typedef struct assay_glyph_image {
    assay_texture texture;
    assay_bounds place; ///< in texels, from the pen on the baseline
    assay_bounds texels;
    /// Above 0, the texels are distances, and their values span this many texels.
    float distance_range;
    bool keeps_colors; ///< it takes only the tint's alpha
    bool is_crowded;   ///< other glyphs may touch its texels
} assay_glyph_image;

/// The pictures that make up a glyph.
typedef struct assay_glyph_quads {
    assay_glyph_image items[2];
    uint32_t count;
} assay_glyph_quads;

/// A way in which a variable font varies.
typedef struct assay_font_axis {
    uint32_t tag;
    float minimum, maximum;
} assay_font_axis;

/// A place on an axis.
typedef struct assay_axis_setting {
    uint32_t tag;
    float value;
} assay_axis_setting;

/// A kind of font. It has either `draw` or `image`.
typedef struct assay_font_kind {
    /// Reads `bytes`, and sets the metrics and `state`. `close` follows a failure too.
    assay_status (*open)(assay_font *font, const assay_font_desc *desc, assay_error *error);
    void (*close)(assay_font *font);
    /// Appends a run's glyphs.
    assay_status (*shape)(const assay_font *font, const assay_run *run, assay_glyphs *glyphs,
                          assay_error *error);
    /// Draws a glyph. The caller frees the texels, after a failure too.
    assay_status (*draw)(const assay_font *font, assay_glyph_key key, assay_glyph_drawing *drawing,
                         assay_error *error);
    /// A glyph's picture, at the font's own size. Its texture is zero if it has no ink.
    assay_glyph_image (*image)(const assay_font *font, uint32_t glyph);
    /// For a font with axes: sets these, the others to their defaults, and the metrics to match.
    void (*vary)(assay_font *font, const assay_axis_setting *settings, uint32_t count);
} assay_font_kind;

struct assay_font {
    const assay_font_kind *kind;
    void *state;
    assay_resources *resources;
    char *label;
    double ascent, descent, line_gap; ///< the first two are both positive
    double own_size;                  ///< the em, where a text gives none
    assay_presentation presents;

    ASSAY_ARRAY(assay_font_axis) axes;
    assay_map instances; ///< their numbers, by their settings
    uint32_t instance;   ///< the one that is set; 0 is the default

    assay_atlas coverage, colors;
    ASSAY_ARRAY(assay_glyph_quads) drawn; ///< what is in the atlases
    assay_map by_key;                     ///< positions among those
};

/// TrueType and OpenType, through HarfBuzz.
extern const assay_font_kind assay_outline_font;

/// BMFont.
extern const assay_font_kind assay_bitmap_font;

/// Finds the damage to a TrueType or OpenType file that HarfBuzz would pass over in silence.
assay_status assay_sfnt_check(const uint8_t *bytes, size_t size, uint32_t face_index,
                              assay_error *error);

/// Draws the coverage of an outline, in pixels, and frees the outline.
assay_status assay_draw_outline(assay_outline *outline, assay_glyph_drawing *drawing,
                                assay_error *error);

/// Finds a glyph's pictures, placed at `pen`, for an em of `size`. All are in pixels.
assay_status assay_font_place_glyph(assay_font *font, uint32_t glyph, float size, assay_point pen,
                                    assay_glyph_quads *quads, assay_error *error);
