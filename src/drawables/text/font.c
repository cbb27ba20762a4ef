// Fonts of either kind: making them, and finding a glyph's picture.
#include "text/font.h"

#include "common/common.h"
#include "text/bmfont.h"

enum {
    /// The positions within a pixel that a glyph is drawn for.
    SHIFTS = 4
};

/// How far a chord may stray from a glyph's curve, in pixels.
static const double TOLERANCE = 1.0 / 64;

assay_status assay_font_create(assay_resources *resources, const assay_font_desc *desc,
                               assay_font **font) {
    assay_error *error = assay_resources_error(resources);
    *font = NULL;
    assay_font *made = ASSAY_NEW(assay_font);
    if (!made)
        return assay_fail_memory(error);
    const bool is_bitmap = assay_bmfont_recognize(desc->bytes, desc->size);
    *made = (assay_font){.kind = is_bitmap ? &assay_bitmap_font : &assay_outline_font,
                         .resources = resources,
                         .label = assay_copy_string(desc->label)};
    made->atlas = (assay_atlas){resources, made->label};
    const assay_status status =
        made->label ? made->kind->open(made, desc, error) : assay_fail_memory(error);
    if (status == ASSAY_OK)
        *font = made;
    else
        assay_font_destroy(made);
    return status;
}

void assay_font_destroy(assay_font *font) {
    if (!font)
        return;
    if (font->state)
        font->kind->close(font);
    assay_atlas_free(&font->atlas);
    assay_free(font->label);
    assay_free(font);
}

assay_atlas_usage assay_font_atlas_usage(const assay_font *font) {
    assay_atlas_usage usage = {(uint32_t)font->atlas.images.count, font->atlas.page_count};
    for (uint32_t i = 0; i < usage.textures; i++) {
        const assay_texture_info *page = assay_texture_query(font->resources, font->atlas.pages[i]);
        usage.texels += (uint64_t)page->desc.width * page->desc.height;
    }
    return usage;
}

/// A frame on whole pixels, so that it shows at any size.
static void trace_missing_glyph(assay_glyph_key key, assay_outline *outline) {
    const float line = fmaxf(roundf(key.size / 16), 1), left = roundf(key.size / 16);
    const float right = left + fmaxf(roundf(key.size / 2), 3 * line);
    const float top = -fmaxf(roundf(key.size * 0.7f), 3 * line);
    const assay_vec2 outside[] = {{left, top}, {right, top}, {right, 0}, {left, 0}};
    const assay_vec2 hole[] = {{left + line, top + line},
                               {left + line, -line},
                               {right - line, -line},
                               {right - line, top + line}};
    assay_outline_add_points(outline, outside, ASSAY_COUNT(outside), true);
    assay_outline_add_points(outline, hole, ASSAY_COUNT(hole), true);
}

static assay_status find_in_atlas(assay_font *font, assay_glyph_key key, assay_glyph_image *image,
                                  assay_error *error) {
    const assay_glyph_image *known = assay_atlas_find(&font->atlas, key);
    if (known) {
        *image = *known;
        return ASSAY_OK;
    }
    assay_outline outline = {.tolerance = TOLERANCE};
    if (key.glyph == ASSAY_MISSING_GLYPH)
        trace_missing_glyph(key, &outline);
    else
        font->kind->trace(font, key, &outline);
    const assay_status status = assay_atlas_add(&font->atlas, key, &outline, image, error);
    assay_outline_free(&outline);
    return assay_fail_within(error, status, "font \"%s\": a glyph at %g pixels to the em",
                             font->label, key.size);
}

assay_status assay_font_place_glyph(assay_font *font, uint32_t glyph, float size, assay_point pen,
                                    assay_glyph_image *image, assay_error *error) {
    double scale = 1;
    if (font->kind->image && glyph != ASSAY_MISSING_GLYPH) {
        *image = font->kind->image(font, glyph);
        scale = size / font->own_size;
    } else {
        const double steps = glyph == ASSAY_MISSING_GLYPH ? 1 : SHIFTS;
        const double x = floor(pen.x * steps + 0.5) / steps;
        pen = (assay_point){floor(x), floor(pen.y + 0.5)};
        ASSAY_TRY(
            find_in_atlas(font, (assay_glyph_key){glyph, size, (float)(x - pen.x)}, image, error));
    }
    const assay_bounds own = image->place;
    image->place =
        (assay_bounds){(float)(pen.x + own.min_x * scale), (float)(pen.y + own.min_y * scale),
                       (float)(pen.x + own.max_x * scale), (float)(pen.y + own.max_y * scale)};
    return ASSAY_OK;
}
