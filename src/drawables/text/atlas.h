/// A growing atlas of glyphs' pictures.
#pragma once

#include "assay/font.h"
#include "base/memory.h"

/// A row of a texture, for glyphs of about one height.
typedef struct assay_shelf {
    uint32_t y, height, used;
} assay_shelf;

/// Zero, with `resources`, `label` and `format` set, is empty.
typedef struct assay_atlas {
    assay_resources *resources;
    const char *label;
    assay_texel_format format;
    assay_texture pages[ASSAY_MAX_FONT_PAGES];
    uint32_t page_count;
    ASSAY_ARRAY(assay_shelf) shelves; ///< of the last page, from the top
} assay_atlas;

/// Keeps premultiplied texels of the size of `spot`, and gives their texture and their place on
/// it. They never move or change.
assay_status assay_atlas_add(assay_atlas *atlas, const void *texels, assay_texture *texture,
                             assay_pixel_rect *spot, assay_error *error);

/// Destroys the textures, and frees the memory.
void assay_atlas_free(assay_atlas *atlas);
