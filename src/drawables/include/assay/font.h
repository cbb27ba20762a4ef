/// Fonts: TrueType, OpenType and BMFont. They come from bytes alone, never from the system.
#pragma once

#include "assay/image.h"
#include "assay/resources.h"

/// The id of the core's asset type whose resource is an assay_font.
#define ASSAY_FONT_ASSET "font"

/// The options of a request for such an asset.
typedef struct assay_font_options {
    /// Which font of a collection.
    uint32_t face;
} assay_font_options;

enum {
    /// The longest side of a glyph, in pixels.
    ASSAY_MAX_GLYPH_SIZE = 2000,
    /// A font's atlas grows to this side, and then takes another texture.
    ASSAY_ATLAS_PAGE_SIZE = 2048,
    /// The most textures of an atlas, and the most pages of a BMFont.
    ASSAY_MAX_FONT_PAGES = 64,
};

/// A font, with an atlas of the glyphs that have been used. It must be destroyed before its
/// registry, and after the drawables that use it.
typedef struct assay_font assay_font;

/// Describes a font.
typedef struct assay_font_desc {
    const char *label;
    /// A TrueType or OpenType font or collection, or a BMFont as text, XML, JSON or binary.
    /// Copied.
    const void *bytes;
    size_t size;
    /// Which font of a collection.
    uint32_t face_index;
    /// For a BMFont: gives the image that it names as `file`, which is copied at once.
    assay_status (*load_page)(void *user, const char *file, assay_image *page);
    void *user;
} assay_font_desc;

/// Creates a font. A damaged one is refused with the cause.
ASSAY_API assay_status assay_font_create(assay_resources *resources, const assay_font_desc *desc,
                                         assay_font **font);

/// Destroys a font and its textures. Accepts NULL.
ASSAY_API void assay_font_destroy(assay_font *font);

/// What a font's atlases hold: one of coverage, and one of colour glyphs. They only grow.
typedef struct assay_atlas_usage {
    /// One for each glyph, size, setting of the axes and quarter-pixel position.
    uint32_t glyphs;
    uint32_t textures;
    uint64_t texels;
} assay_atlas_usage;

/// The state of the font's atlases.
ASSAY_API assay_atlas_usage assay_font_atlas_usage(const assay_font *font);
