// TrueType and OpenType fonts. HarfBuzz works in the font's own integer units, unhinted, with a
// named shaper and language, so nothing of the machine or its locale reaches the result.
#include "text/face.h"

#include <limits.h>

enum {
    DEFAULT_SIZE = 16,
    MAX_FEATURES = 64,
    /// What an invisible character is shaped as. No font has so many glyphs.
    BLANK_GLYPH = INT32_MAX,
};

// Drawing

static bool is_filled(hb_blob_t *blob) {
    const bool filled = hb_blob_get_length(blob) > 0;
    hb_blob_destroy(blob);
    return filled;
}

static assay_status draw(const assay_font *font, assay_glyph_key key, assay_glyph_drawing *drawing,
                         assay_error *error) {
    const assay_face *self = font->state;
    if (assay_colr_has(self, key.glyph))
        return assay_colr_draw(self, key, drawing, error);
    ASSAY_TRY(assay_png_glyph_draw(self, key, drawing, error));
    if (drawing->colors)
        return ASSAY_OK;
    if (is_filled(hb_ot_color_glyph_reference_svg(hb_font_get_face(self->font), key.glyph)))
        return assay_fail(error, ASSAY_ERROR_UNSUPPORTED,
                          "its colours are only in the 'SVG ' table, which is not drawn: use the "
                          "font's COLR, CBDT or sbix edition");
    assay_outline outline = {.tolerance = ASSAY_GLYPH_TOLERANCE};
    assay_face_trace(self, key, assay_affine_identity(), &outline);
    return assay_draw_outline(&outline, drawing, error);
}

// Shaping

static assay_status read_features(const char *list, hb_feature_t *features, uint32_t *count,
                                  assay_error *error) {
    for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
        const int length = (int)ASSAY_MIN(strcspn(list, ", "), INT_MAX);
        if (*count == MAX_FEATURES)
            return assay_fail(error, ASSAY_ERROR_LIMIT, "there are more than %d features",
                              MAX_FEATURES);
        if (!hb_feature_from_string(list, length, &features[(*count)++]))
            return assay_fail(error, ASSAY_ERROR_FORMAT,
                              "\"%.*s\" is no OpenType feature, such as \"smcp\" or \"-liga\"",
                              length, list);
        list += length;
    }
    return ASSAY_OK;
}

static assay_status shape(const assay_font *font, const assay_run *run, assay_glyphs *glyphs,
                          assay_error *error) {
    const assay_face *self = font->state;
    hb_feature_t features[MAX_FEATURES];
    uint32_t feature_count = 0, count;
    ASSAY_TRY(read_features(run->spaced ? "-liga,-clig" : "", features, &feature_count, error));
    ASSAY_TRY(read_features(run->features ? run->features : "", features, &feature_count, error));

    hb_buffer_t *buffer = self->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_codepoints(buffer, run->paragraph, (int)run->paragraph_length, run->first,
                             (int)(run->end - run->first));
    hb_buffer_set_direction(buffer, run->right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_invisible_glyph(buffer, BLANK_GLYPH);
    hb_buffer_set_script(buffer, (hb_script_t)run->script);
    hb_buffer_set_language(buffer,
                           hb_language_from_string(run->language ? run->language : "und", -1));
    if (!hb_shape_full(self->font, buffer, features, feature_count,
                       (const char *const[]){"ot", NULL}) ||
        !hb_buffer_allocation_successful(buffer))
        return assay_fail(error, ASSAY_ERROR_LIMIT,
                          "font \"%s\": shaping ran out of memory or steps", font->label);
    if (run->right_to_left)
        hb_buffer_reverse_clusters(buffer);

    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    const double em = self->units_per_em;
    for (uint32_t i = 0; i < count; i++) {
        const assay_glyph found = {infos[i].codepoint,
                                   infos[i].cluster,
                                   positions[i].x_advance / em,
                                   {positions[i].x_offset / em, -(positions[i].y_offset / em)}};
        const assay_glyph missing = {ASSAY_MISSING_GLYPH, found.character, ASSAY_MISSING_ADVANCE};
        if (found.id != BLANK_GLYPH && !ASSAY_PUSH(glyphs, found.id ? found : missing))
            return assay_fail_memory(error);
    }
    return ASSAY_OK;
}

// Variations

static void take_metrics(assay_font *font) {
    const assay_face *self = font->state;
    hb_font_extents_t extents;
    hb_font_get_extents_for_direction(self->font, HB_DIRECTION_LTR, &extents);
    font->ascent = extents.ascender / self->units_per_em;
    font->descent = -extents.descender / self->units_per_em;
    font->line_gap = extents.line_gap / self->units_per_em;
}

static void vary(assay_font *font, const assay_axis_setting *settings, uint32_t count) {
    hb_variation_t variations[ASSAY_MAX_VARIATIONS] = {0};
    for (uint32_t i = 0; i < count; i++)
        variations[i] = (hb_variation_t){settings[i].tag, settings[i].value};
    hb_font_set_variations(((const assay_face *)font->state)->font, variations, count);
    take_metrics(font);
}

static bool list_axes(assay_font *font, hb_face_t *face) {
    for (unsigned i = 0, one = 1; i < hb_ot_var_get_axis_count(face); i++) {
        hb_ot_var_axis_info_t axis;
        hb_ot_var_get_axis_infos(face, i, &one, &axis);
        if (!ASSAY_PUSH(&font->axes, (assay_font_axis){axis.tag, axis.min_value, axis.max_value}))
            return false;
    }
    return true;
}

// Lifetime

/// HarfBuzz gives empty objects in place of those that it cannot allocate.
static bool create_objects(assay_face *self, const assay_font_desc *desc) {
    hb_blob_t *blob =
        hb_blob_create(desc->bytes, (unsigned)desc->size, HB_MEMORY_MODE_DUPLICATE, NULL, NULL);
    hb_face_t *face = hb_face_create(blob, desc->face_index);
    *self = (assay_face){hb_font_create(face), hb_buffer_create(), assay_face_create_pen(),
                         hb_face_reference_table(face, HB_TAG('C', 'O', 'L', 'R')),
                         hb_face_get_upem(face)};
    const bool made = hb_blob_get_length(blob) && face != hb_face_get_empty() &&
                      self->font != hb_font_get_empty() &&
                      hb_buffer_allocation_successful(self->buffer) &&
                      !hb_draw_funcs_is_immutable(self->pen);
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    return made;
}

static bool has_ink(const assay_face *self, uint32_t character) {
    hb_codepoint_t glyph;
    hb_glyph_extents_t extents;
    return hb_font_get_nominal_glyph(self->font, character, &glyph) &&
           (assay_colr_has(self, glyph) ||
            is_filled(hb_ot_color_glyph_reference_svg(hb_font_get_face(self->font), glyph)) ||
            (hb_font_get_glyph_extents(self->font, glyph, &extents) && extents.width != 0));
}

/// Whether a character leads to a glyph with ink. If none does, HarfBuzz has dropped a table.
static assay_status check_usable(const assay_face *self, assay_error *error) {
    hb_set_t *characters = hb_set_create();
    hb_face_collect_unicodes(hb_font_get_face(self->font), characters);
    const bool has_characters = !hb_set_is_empty(characters);
    bool usable = false;
    for (hb_codepoint_t each = HB_SET_VALUE_INVALID; !usable && hb_set_next(characters, &each);)
        usable = has_ink(self, each);
    hb_set_destroy(characters);
    if (usable)
        return ASSAY_OK;
    if (!has_characters)
        return assay_fail(error, ASSAY_ERROR_FORMAT,
                          "the font's 'cmap' table is damaged, or is not for Unicode");
    return assay_fail(error, ASSAY_ERROR_FORMAT, "%s",
                      hb_ot_color_has_png(hb_font_get_face(self->font))
                          ? "the font's colour bitmaps are damaged, or are not PNG"
                          : "the font's outlines are damaged, or all empty");
}

static assay_status open_font(assay_font *font, const assay_font_desc *desc, assay_error *error) {
    if (desc->size > INT_MAX)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "the font is larger than 2 GiB");
    ASSAY_TRY(assay_sfnt_check(desc->bytes, desc->size, desc->face_index, error));
    assay_face *self = font->state = ASSAY_NEW(assay_face);
    if (!self || !create_objects(self, desc))
        return assay_fail_memory(error);
    hb_face_t *face = hb_font_get_face(self->font);
    if (!list_axes(font, face))
        return assay_fail_memory(error);
    take_metrics(font);
    const bool has_colors = hb_blob_get_length(self->colr) || hb_ot_color_has_png(face);
    font->presents = has_colors ? ASSAY_AS_EMOJI : ASSAY_AS_TEXT;
    font->own_size = DEFAULT_SIZE;
    return check_usable(self, error);
}

static void close_font(assay_font *font) {
    assay_face *self = font->state;
    hb_blob_destroy(self->colr);
    hb_draw_funcs_destroy(self->pen);
    hb_buffer_destroy(self->buffer);
    hb_font_destroy(self->font);
    assay_free(self);
}

const assay_font_kind assay_outline_font = {open_font, close_font, shape, draw, .vary = vary};
