// TrueType and OpenType fonts. HarfBuzz works in the font's own integer units, unhinted, with a
// named shaper and language, so nothing of the machine or its locale reaches the result.
#include "text/font.h"

#include <hb-ot.h>
#include <limits.h>

#if HB_VERSION_ATLEAST(7, 0, 0)
#define hb_font_get_glyph_shape hb_font_draw_glyph // its later name
#endif

enum {
    DEFAULT_SIZE = 16,
    MAX_FEATURES = 64,
};

typedef struct outline_font {
    hb_font_t *font;
    hb_buffer_t *buffer;
    hb_draw_funcs_t *pen;
    double units_per_em;
} outline_font;

// Outlines

typedef struct tracing {
    assay_outline *outline;
    double scale, shift;
} tracing;

static assay_point in_pixels(const tracing *job, float x, float y) {
    return (assay_point){x * job->scale + job->shift, -y * job->scale};
}

static void move_to(hb_draw_funcs_t *pen, void *data, hb_draw_state_t *state, float x, float y,
                    void *user) {
    (void)pen, (void)state, (void)user;
    const tracing *job = data;
    assay_outline_move(job->outline, in_pixels(job, x, y));
}

static void line_to(hb_draw_funcs_t *pen, void *data, hb_draw_state_t *state, float x, float y,
                    void *user) {
    (void)pen, (void)state, (void)user;
    const tracing *job = data;
    assay_outline_line(job->outline, in_pixels(job, x, y));
}

static void quadratic_to(hb_draw_funcs_t *pen, void *data, hb_draw_state_t *state, float x1,
                         float y1, float x, float y, void *user) {
    (void)pen, (void)state, (void)user;
    const tracing *job = data;
    assay_outline_quadratic(job->outline, in_pixels(job, x1, y1), in_pixels(job, x, y));
}

static void cubic_to(hb_draw_funcs_t *pen, void *data, hb_draw_state_t *state, float x1, float y1,
                     float x2, float y2, float x, float y, void *user) {
    (void)pen, (void)state, (void)user;
    const tracing *job = data;
    assay_outline_cubic(job->outline, in_pixels(job, x1, y1), in_pixels(job, x2, y2),
                        in_pixels(job, x, y));
}

static void trace(const assay_font *font, assay_glyph_key key, assay_outline *outline) {
    const outline_font *self = font->state;
    tracing job = {outline, key.size / self->units_per_em, key.shift};
    hb_font_get_glyph_shape(self->font, key.glyph, self->pen, &job);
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
    const outline_font *self = font->state;
    hb_feature_t features[MAX_FEATURES];
    uint32_t feature_count = 0, count;
    ASSAY_TRY(read_features(run->spaced ? "-liga,-clig" : "", features, &feature_count, error));
    ASSAY_TRY(read_features(run->features ? run->features : "", features, &feature_count, error));

    hb_buffer_t *buffer = self->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_codepoints(buffer, run->paragraph, (int)run->paragraph_length, run->first,
                             (int)(run->end - run->first));
    hb_buffer_set_direction(buffer, run->right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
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
        if (!ASSAY_PUSH(glyphs, found.id ? found : missing))
            return assay_fail_memory(error);
    }
    return ASSAY_OK;
}

// Lifetime

/// HarfBuzz gives empty objects in place of those that it cannot allocate.
static bool create_objects(outline_font *self, const assay_font_desc *desc) {
    hb_blob_t *blob =
        hb_blob_create(desc->bytes, (unsigned)desc->size, HB_MEMORY_MODE_DUPLICATE, NULL, NULL);
    hb_face_t *face = hb_face_create(blob, desc->face_index);
    *self = (outline_font){hb_font_create(face), hb_buffer_create(), hb_draw_funcs_create(),
                           hb_face_get_upem(face)};
    const bool made = hb_blob_get_length(blob) && face != hb_face_get_empty() &&
                      self->font != hb_font_get_empty() &&
                      hb_buffer_allocation_successful(self->buffer) &&
                      !hb_draw_funcs_is_immutable(self->pen);
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    hb_draw_funcs_set_move_to_func(self->pen, move_to, NULL, NULL);
    hb_draw_funcs_set_line_to_func(self->pen, line_to, NULL, NULL);
    hb_draw_funcs_set_quadratic_to_func(self->pen, quadratic_to, NULL, NULL);
    hb_draw_funcs_set_cubic_to_func(self->pen, cubic_to, NULL, NULL);
    return made;
}

/// Whether a character leads to a glyph with an outline. If none does, HarfBuzz has dropped a
/// table.
static assay_status check_usable(const outline_font *self, assay_error *error) {
    hb_set_t *characters = hb_set_create();
    hb_face_collect_unicodes(hb_font_get_face(self->font), characters);
    const bool has_characters = !hb_set_is_empty(characters);
    bool has_ink = false;
    for (hb_codepoint_t each = HB_SET_VALUE_INVALID, glyph;
         !has_ink && hb_set_next(characters, &each);) {
        hb_glyph_extents_t extents;
        has_ink = hb_font_get_nominal_glyph(self->font, each, &glyph) &&
                  hb_font_get_glyph_extents(self->font, glyph, &extents) && extents.width != 0;
    }
    hb_set_destroy(characters);
    if (has_ink)
        return ASSAY_OK;
    return assay_fail(error, ASSAY_ERROR_FORMAT, "%s",
                      has_characters ? "the font's outlines are damaged, or all empty"
                                     : "the font's 'cmap' table is damaged, or is not for Unicode");
}

static assay_status open_font(assay_font *font, const assay_font_desc *desc, assay_error *error) {
    if (desc->size > INT_MAX)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "the font is larger than 2 GiB");
    ASSAY_TRY(assay_sfnt_check(desc->bytes, desc->size, desc->face_index, error));
    outline_font *self = font->state = ASSAY_NEW(outline_font);
    if (!self || !create_objects(self, desc))
        return assay_fail_memory(error);
    hb_font_extents_t extents;
    hb_font_get_extents_for_direction(self->font, HB_DIRECTION_LTR, &extents);
    font->ascent = extents.ascender / self->units_per_em;
    font->descent = -extents.descender / self->units_per_em;
    font->line_gap = extents.line_gap / self->units_per_em;
    font->own_size = DEFAULT_SIZE;
    return check_usable(self, error);
}

static void close_font(assay_font *font) {
    outline_font *self = font->state;
    hb_draw_funcs_destroy(self->pen);
    hb_buffer_destroy(self->buffer);
    hb_font_destroy(self->font);
    assay_free(self);
}

const assay_font_kind assay_outline_font = {open_font, close_font, shape, .trace = trace};
