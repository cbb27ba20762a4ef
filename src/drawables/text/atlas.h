/// A growing atlas of glyphs' coverage.
#pragma once

#include "assay/font.h"
#include "base/map.h"
#include "canvas/tessellator.h"

/// Where a glyph's picture is.
typedef struct assay_glyph_image {
    assay_texture texture; ///< zero if it has no ink
    assay_bounds place;    ///< in texels, from the pen on the baseline
    assay_bounds texels;
} assay_glyph_image;

/// What a picture is of.
typedef struct assay_glyph_key {
    uint32_t glyph;
    float size;  ///< the em, in pixels
    float shift; ///< to the right, by less than a pixel
} assay_glyph_key;

/// A row of a texture, for glyphs of about one height.
typedef struct assay_shelf {
    uint32_t y, height, used;
} assay_shelf;

/// Zero, with `resources` and `label` set, is empty.
typedef struct assay_atlas {
    assay_resources *resources;
    const char *label;
    assay_texture pages[ASSAY_MAX_FONT_PAGES];
    uint32_t page_count;
    ASSAY_ARRAY(assay_shelf) shelves; ///< of the last page, from the top
    ASSAY_ARRAY(assay_glyph_image) images;
    assay_map by_key; ///< positions among those
} assay_atlas;

/// The picture under a key until the atlas next changes, or NULL.
const assay_glyph_image *assay_atlas_find(const assay_atlas *atlas, assay_glyph_key key);

/// Draws an outline, in pixels, and keeps it under a key. Its texels never move or change.
assay_status assay_atlas_add(assay_atlas *atlas, assay_glyph_key key, const assay_outline *outline,
                             assay_glyph_image *image, assay_error *error);

/// Destroys the textures, and frees the memory.
void assay_atlas_free(assay_atlas *atlas);

/// Finds the exact share of each pixel of `box` that a tessellation covers, from 0 to 255. The box
/// has a pixel to spare on each side. False if there is no room.
bool assay_coverage_fill(const assay_tessellator *mesh, assay_pixel_rect box, uint8_t *coverage);
