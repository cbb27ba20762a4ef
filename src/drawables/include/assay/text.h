/// Text: lines of UTF-8 in one font. It is white, and takes its colour from the tint.
///
/// A copy, such as a node's, is laid out when it is made, and again only if it is edited. A block
/// that goes straight to a draw list is laid out each time.
#pragma once

#include "assay/backend.h"
#include "assay/font.h"

/// The longest text, in bytes.
enum {
    ASSAY_MAX_TEXT_LENGTH = 1 << 20
};

/// Where a line lies in its block.
typedef enum assay_text_align {
    ASSAY_ALIGN_START, ///< Left, or right in a paragraph that reads from there.
    ASSAY_ALIGN_LEFT,
    ASSAY_ALIGN_CENTER,
    ASSAY_ALIGN_RIGHT,
    ASSAY_ALIGN_JUSTIFY, ///< Widens the spaces of lines that were wrapped.
} assay_text_align;

/// A block of text.
typedef struct assay_text_block {
    assay_drawable drawable;
    assay_font *font;
    /// NULL is empty. A byte that is not UTF-8 shows as U+FFFD.
    const char *text;
    /// The em, in units. 0 is a BMFont's own size, and otherwise 16.
    float size;
    /// Lines wrap at this width. 0 makes the block as wide as its longest line.
    float width;
    assay_text_align align;
    /// From one baseline to the next, in ems. 0 is the font's.
    float line_height;
    /// Added between characters, in units.
    float letter_spacing;
    /// The point that lies at the origin, as a share of the block's size.
    assay_vec2 anchor;
    /// The pixels to a unit that glyphs are drawn for, and that baselines are rounded to. 0 is 1.
    float resolution;
    /// A BCP 47 tag, for fonts that vary by language. May be NULL.
    const char *language;
    /// OpenType features, such as "smcp,-liga". May be NULL.
    const char *features;

    /// Private: what a copy owns.
    struct assay_text_cache *cache;
} assay_text_block;

/// What a block came to, in units.
typedef struct assay_text_metrics {
    /// The box of its lines, which a hit test goes by. Ink may reach past it.
    assay_rect box;
    uint32_t line_count;
    /// The glyphs that are drawn, and how many of them are the box of a missing one.
    uint32_t glyph_count, missing_count;
} assay_text_metrics;

/// Lays a block out, and measures it.
ASSAY_API assay_status assay_text_block_measure(const assay_text_block *block,
                                                assay_text_metrics *metrics, assay_error *error);

/// The class of assay_text_block.
ASSAY_API const assay_drawable_class assay_text_block_class;

/// Binds the class to its renderer, which keeps its nodes' placements in rows of its own.
ASSAY_API const assay_renderer_binding assay_text_block_binding;
