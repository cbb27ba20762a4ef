// Fonts of either kind: making them, and finding a glyph's picture.
#include "text/font.h"

#include "base/weights.h"
#include "common/common.h"
#include "text/bmfont.h"
#include "text/coverage.h"

enum {
    /// The positions within a pixel that a glyph is drawn for.
    SHIFTS = 4
};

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
    made->coverage = (assay_atlas){resources, made->label, ASSAY_FORMAT_ALPHA8};
    made->colors = (assay_atlas){resources, made->label, ASSAY_FORMAT_RGBA8};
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
    ASSAY_ARRAY_FREE(&font->axes);
    assay_map_free(&font->instances);
    assay_atlas_free(&font->coverage);
    assay_atlas_free(&font->colors);
    ASSAY_ARRAY_FREE(&font->drawn);
    assay_map_free(&font->by_key);
    assay_free(font->label);
    assay_free(font);
}

static void add_usage(const assay_atlas *atlas, assay_atlas_usage *usage) {
    usage->textures += atlas->page_count;
    for (uint32_t i = 0; i < atlas->page_count; i++) {
        const assay_texture_info *page = assay_texture_query(atlas->resources, atlas->pages[i]);
        usage->texels += (uint64_t)page->desc.width * page->desc.height;
    }
}

assay_atlas_usage assay_font_atlas_usage(const assay_font *font) {
    assay_atlas_usage usage = {(uint32_t)font->drawn.count};
    add_usage(&font->coverage, &usage);
    add_usage(&font->colors, &usage);
    return usage;
}

assay_status assay_draw_outline(assay_outline *outline, assay_glyph_drawing *drawing,
                                assay_error *error) {
    assay_coverage coverage;
    const assay_status status = assay_coverage_of(outline, NULL, &coverage, error);
    *drawing = (assay_glyph_drawing){coverage.box, .tinted = coverage.shares};
    assay_outline_free(outline);
    return status;
}

/// A frame on whole pixels, so that it shows at any size.
static assay_status draw_missing_glyph(assay_glyph_key key, assay_glyph_drawing *drawing,
                                       assay_error *error) {
    const float line = fmaxf(roundf(key.size / 16), 1), left = roundf(key.size / 16);
    const float right = left + fmaxf(roundf(key.size / 2), 3 * line);
    const float top = -fmaxf(roundf(key.size * 0.7f), 3 * line);
    const assay_vec2 outside[] = {{left, top}, {right, top}, {right, 0}, {left, 0}};
    const assay_vec2 hole[] = {{left + line, top + line},
                               {left + line, -line},
                               {right - line, -line},
                               {right - line, top + line}};
    assay_outline outline = {.tolerance = ASSAY_GLYPH_TOLERANCE};
    assay_outline_add_points(&outline, outside, ASSAY_COUNT(outside), true);
    assay_outline_add_points(&outline, hole, ASSAY_COUNT(hole), true);
    return assay_draw_outline(&outline, drawing, error);
}

static assay_bounds edges_of(assay_pixel_rect rect) {
    return (assay_bounds){(float)rect.x, (float)rect.y, (float)(rect.x + rect.width),
                          (float)(rect.y + rect.height)};
}

static assay_status store(assay_font *font, const assay_glyph_drawing *drawing,
                          assay_glyph_quads *quads, assay_error *error) {
    assay_atlas *atlas = drawing->colors ? &font->colors : &font->coverage;
    const void *const parts[] = {drawing->colors, drawing->tinted};
    for (size_t i = 0; i < ASSAY_COUNT(parts); i++) {
        if (!parts[i])
            continue;
        assay_texture texture;
        assay_pixel_rect spot = drawing->box;
        ASSAY_TRY(assay_atlas_add(atlas, parts[i], &texture, &spot, error));
        quads->items[quads->count++] =
            (assay_glyph_image){texture, edges_of(drawing->box), edges_of(spot),
                                .keeps_colors = parts[i] == drawing->colors};
    }
    return ASSAY_OK;
}

static assay_status add_to_atlas(assay_font *font, assay_glyph_key key, assay_glyph_quads *quads,
                                 assay_error *error) {
    assay_work_add(assay_resources_work(font->resources), ASSAY_WORK_TEXT, ASSAY_WEIGHT_GLYPH);
    assay_glyph_drawing drawing = {0};
    assay_status status = key.glyph == ASSAY_MISSING_GLYPH
                              ? draw_missing_glyph(key, &drawing, error)
                              : font->kind->draw(font, key, &drawing, error);
    quads->count = 0;
    if (status == ASSAY_OK)
        status = store(font, &drawing, quads, error);
    assay_free(drawing.colors);
    assay_free(drawing.tinted);
    ASSAY_TRY(status);
    if (!ASSAY_RESERVE(&font->drawn, font->drawn.count + 1) ||
        !assay_map_put(&font->by_key, &key, sizeof key, font->drawn.count))
        return assay_fail_memory(error);
    font->drawn.items[font->drawn.count++] = *quads;
    return ASSAY_OK;
}

static assay_status find_in_atlas(assay_font *font, assay_glyph_key key, assay_glyph_quads *quads,
                                  assay_error *error) {
    const uint64_t *known = assay_map_find(&font->by_key, &key, sizeof key);
    if (!known)
        return assay_fail_within(error, add_to_atlas(font, key, quads, error),
                                 "font \"%s\": a glyph at %g pixels to the em", font->label,
                                 key.size);
    *quads = font->drawn.items[*known];
    return ASSAY_OK;
}

assay_status assay_font_place_glyph(assay_font *font, uint32_t glyph, float size, assay_point pen,
                                    assay_glyph_quads *quads, assay_error *error) {
    double scale = 1;
    if (font->kind->image && glyph != ASSAY_MISSING_GLYPH) {
        quads->items[0] = font->kind->image(font, glyph);
        quads->count = quads->items[0].texture.id != 0;
        scale = size / font->own_size;
    } else {
        const double steps = glyph == ASSAY_MISSING_GLYPH ? 1 : SHIFTS;
        const double x = floor(pen.x * steps + 0.5) / steps;
        pen = (assay_point){floor(x), floor(pen.y + 0.5)};
        const assay_glyph_key key = {glyph, font->instance, size, (float)(x - pen.x)};
        ASSAY_TRY(find_in_atlas(font, key, quads, error));
    }
    for (uint32_t i = 0; i < quads->count; i++) {
        const assay_bounds own = quads->items[i].place;
        quads->items[i].place =
            (assay_bounds){(float)(pen.x + own.min_x * scale), (float)(pen.y + own.min_y * scale),
                           (float)(pen.x + own.max_x * scale), (float)(pen.y + own.max_y * scale)};
    }
    return ASSAY_OK;
}
