/// The lists and numbers of a 'COLR' table. Places in it are offsets from its start; 0 is none.
#pragma once

#include "text/face.h"
#include "text/table.h"

/// The table, as one instance of its font has it.
typedef struct assay_colr {
    assay_table table;
    const int *coordinates; ///< on each axis, in 16384ths
    unsigned axis_count;
    uint64_t work; ///< spent so far, in steps of about one pixel painted
} assay_colr;

/// The most work for one glyph. An emoji of the largest size takes a small part of it.
#define ASSAY_MAX_COLR_WORK ((uint64_t)1 << 30)

/// A face's table. It may be empty.
assay_colr assay_colr_of(const assay_face *face);

/// The paint that version 1 has for a glyph.
size_t assay_colr_find_paint(assay_colr *colr, uint32_t glyph);

/// The paint at a position in version 1's list of layers.
size_t assay_colr_layer(assay_colr *colr, size_t position);

/// The first layer that version 0 has for a glyph. Each is a glyph and a colour, of two bytes each.
size_t assay_colr_find_layers(assay_colr *colr, uint32_t glyph, uint32_t *count);

/// Finds the box that a glyph is clipped to, if it has one.
bool assay_colr_find_clip(assay_colr *colr, uint32_t glyph, assay_bounds *box);

/// Reads a number for each letter of `types`: 's' and 'u' are font units with and without a sign,
/// 'f' is a fraction of 16 bits and 'F' one of 32, and 'i' is an index, which never varies. If the
/// numbers vary, the place of their deltas follows them. Returns the end of all that.
size_t assay_colr_read(assay_colr *colr, size_t at, const char *types, bool varies, float *numbers);
