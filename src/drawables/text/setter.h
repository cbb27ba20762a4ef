/// The state that the steps of layout share: choosing fonts, shaping, breaking lines, and placing.
/// Lengths are in pixels.
#pragma once

#include "text/font.h"

/// Glyphs that stay together, such as a letter with its accents, or a ligature.
typedef struct assay_cluster {
    uint32_t character; ///< its first, in the paragraph
    uint32_t first_glyph, end_glyph;
    /// Letter spacing comes between neighbours whose groups differ. A group is a grapheme, or a
    /// word of joined letters.
    uint32_t group;
    uint16_t font;
    bool is_space;
} assay_cluster;

/// Characters that have been shaped. Those that are invisible have no cluster.
typedef struct assay_shaped {
    assay_glyphs glyphs;
    ASSAY_ARRAY(assay_cluster) clusters;
} assay_shaped;

typedef struct assay_text_line {
    size_t first, end; ///< among the setter's `ordered`
    double width;
    bool right_to_left, wrapped;
} assay_text_line;

typedef struct assay_setter {
    const assay_text_block *block;
    assay_error *error;
    double scale; ///< pixels to a unit
    float size;
    double spacing, limit;

    assay_paragraph paragraph;
    assay_map font_choices; ///< by a grapheme's characters
    assay_shaped measured;  ///< the stretch of the paragraph that is being broken into lines
    assay_shaped set;       ///< the glyphs of all lines so far, and the clusters of the last
    ASSAY_ARRAY(int) order;
    ASSAY_ARRAY(assay_cluster) ordered; ///< of all lines so far, each from the left
    ASSAY_ARRAY(assay_text_line) lines;
} assay_setter;

/// Font 0 is the block's own, and its fallbacks follow.
static inline assay_font *assay_block_font(const assay_text_block *block, uint32_t index) {
    return index ? block->fallbacks[index - 1] : block->font;
}

/// Sets the axes of each of a block's fonts. An axis that none of them has is refused.
assay_status assay_apply_variations(const assay_text_block *block, assay_error *error);

/// Gives a font to each of these characters of the paragraph.
assay_status assay_choose_fonts(assay_setter *job, uint32_t first, uint32_t end);

/// Shapes these characters, and appends their glyphs and clusters, in reading order.
assay_status assay_shape_characters(assay_setter *job, uint32_t first, uint32_t end,
                                    assay_shaped *shaped);

/// From a cluster's pen to that of the one after it, which may be NULL.
double assay_cluster_advance(const assay_setter *job, const assay_shaped *shaped,
                             const assay_cluster *cluster, const assay_cluster *next);

/// Adds the paragraph's lines.
assay_status assay_break_paragraph(assay_setter *job);
