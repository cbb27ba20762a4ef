/// Text: lines of UTF-8. It is white, and takes its colour from the tint. A colour glyph, such as
/// an emoji, takes only the tint's alpha.
///
/// A copy, such as a node's, is laid out when it is made, and again only if it is edited. A block
/// that goes straight to a draw list is laid out each time.
#pragma once

#include "assay/backend.h"
#include "assay/font.h"

enum {
    /// The longest text, in bytes.
    ASSAY_MAX_TEXT_LENGTH = 1 << 20,
    /// The most fallback fonts of a text.
    ASSAY_MAX_FALLBACKS = 255,
    /// The most settings in its `variations`.
    ASSAY_MAX_VARIATIONS = 64,
    /// The most brackets and isolates that a paragraph with right-to-left text may open.
    ASSAY_MAX_BIDI_PAIRS = 4096,
    /// The most combining marks on one letter.
    ASSAY_MAX_MARKS = 1024,
};

/// Where a line lies in its block.
typedef enum assay_text_align {
    ASSAY_ALIGN_START, ///< Left, or right in a paragraph that reads from there.
    ASSAY_ALIGN_LEFT,
    ASSAY_ALIGN_CENTER,
    ASSAY_ALIGN_RIGHT,
    ASSAY_ALIGN_JUSTIFY, ///< Widens the spaces of lines that were wrapped.
} assay_text_align;

/// The side from which a paragraph reads.
typedef enum assay_text_direction {
    ASSAY_DIRECTION_AUTO, ///< That of its first letter.
    ASSAY_DIRECTION_LEFT_TO_RIGHT,
    ASSAY_DIRECTION_RIGHT_TO_LEFT,
} assay_text_direction;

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
    /// Added between characters, in units; but not within a word whose letters are joined.
    float letter_spacing;
    /// The point that lies at the origin, as a share of the block's size.
    assay_vec2 anchor;
    /// The pixels to a unit that glyphs are drawn for, and that baselines are rounded to. 0 is 1.
    float resolution;
    /// A BCP 47 tag, for the glyphs and line breaks that vary by language. May be NULL.
    const char *language;
    /// OpenType features, such as "smcp,-liga". May be NULL.
    const char *features;
    /// Settings of variation axes, such as "wght=700,wdth=75", for each font that has the axis. May
    /// be NULL.
    const char *variations;
    /// The fonts that are tried, in order, for a character that `font` lacks.
    assay_font *const *fallbacks;
    uint32_t fallback_count;
    assay_text_direction direction;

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

/// The part of a baseline that a line's characters stand on, in units.
typedef struct assay_text_baseline {
    assay_vec2 start; ///< its left end
    float length;
} assay_text_baseline;

/// Lays a block out, and fills in a baseline for each line that its metrics count.
ASSAY_API assay_status assay_text_block_baselines(const assay_text_block *block,
                                                  assay_text_baseline *baselines,
                                                  assay_error *error);

/// The class of assay_text_block.
ASSAY_API const assay_drawable_class assay_text_block_class;

/// Binds the class to its renderer, which keeps its nodes' placements in rows of its own.
ASSAY_API const assay_renderer_binding assay_text_block_binding;

/// A library by whose rules and tables text is set.
typedef struct assay_text_library {
    const char *name;
    /// That of the copy which the process has loaded, such as "6.0.0".
    char version[32];
} assay_text_library;

enum {
    ASSAY_TEXT_LIBRARY_COUNT = 3
};

/// Lists those libraries. Another version may set a text differently, so store them with a golden.
ASSAY_API void assay_text_libraries(assay_text_library libraries[ASSAY_TEXT_LIBRARY_COUNT]);
