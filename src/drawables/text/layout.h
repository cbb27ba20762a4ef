/// A block's glyphs as quads, and the cache in which a copy keeps them.
#pragma once

#include "assay/text.h"
#include "text/font.h"

/// Zero is empty.
typedef struct assay_text_layout {
    ASSAY_ARRAY(assay_glyph_image) quads; ///< in the block's units
    assay_text_metrics metrics;
    assay_bounds ink;
    assay_text_baseline *baselines; ///< a caller's room for one a line, or NULL
    uint64_t key;                   ///< a hash of what it was made from; 0 if nothing
} assay_text_layout;

/// Lays a block out in place of what `layout` held, and draws the glyphs that its atlas lacks.
assay_status assay_text_lay_out(const assay_text_block *block, assay_text_layout *layout,
                                assay_error *error);

/// Finds a block's layout: in its cache, which is brought up to date, or else in `scratch`, whose
/// quads the caller frees.
assay_status assay_text_layout_of(const assay_text_block *block, assay_text_layout *scratch,
                                  const assay_text_layout **layout, assay_error *error);
