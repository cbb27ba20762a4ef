// BMFont fonts: glyphs that are pictures or distance fields already, with advances and kerning
// pairs.
#include "text/bmfont.h"
#include "text/font.h"

#include <math.h>
#include <strings.h>

typedef struct bitmap_glyph {
    assay_glyph_image image;
    double advance;
} bitmap_glyph;

typedef struct bitmap_font {
    assay_texture pages[ASSAY_MAX_FONT_PAGES];
    ASSAY_ARRAY(bitmap_glyph) glyphs;
    assay_map by_character; ///< positions among those
    assay_map kerning;      ///< amounts, as the bits of floats, by two characters
} bitmap_font;

// Loading

/// What the texels of the pages are.
typedef enum page_kind {
    PICTURES,
    ONE_DISTANCE,
    THREE_DISTANCES, ///< of which the median counts
} page_kind;

typedef struct loader {
    assay_font *font;
    bitmap_font *self;
    const assay_font_desc *desc;
    assay_error *error;
    assay_bmfont_record info, common;
    int32_t promised, seen; ///< characters
    page_kind pages;
    float distance_range;
} loader;

/// The record that says what the pages hold may come after them, so it is read beforehand.
static assay_status take_distance_field(void *user, const assay_bmfont_record *record) {
    loader *job = user;
    if (record->tag != ASSAY_BMFONT_DISTANCE_FIELD)
        return ASSAY_OK;
    const char *type = record->field_type ? record->field_type : "";
    if (!strcasecmp(type, "none"))
        return ASSAY_OK;
    if (!strcasecmp(type, "sdf") || !strcasecmp(type, "psdf"))
        job->pages = ONE_DISTANCE;
    else if (!strcasecmp(type, "msdf") || !strcasecmp(type, "mtsdf"))
        job->pages = THREE_DISTANCES;
    else
        return assay_fail(job->error, ASSAY_ERROR_UNSUPPORTED,
                          "fieldType is \"%s\", not sdf, psdf, msdf or mtsdf", type);
    job->distance_range = (float)record->distance_range;
    return job->distance_range > 0
               ? ASSAY_OK
               : assay_fail(job->error, ASSAY_ERROR_FORMAT, "distanceRange must be above 0");
}

/// Fractions of a texel count only in a distance field; they would blur a picture.
static double in_texels(const loader *job, double length) {
    return job->pages == PICTURES ? round(length) : length;
}

/// BMFont's 8-bit pages hold their coverage as opaque grey.
static bool is_opaque_grey(const assay_image *page) {
    const assay_color *texels = (const assay_color *)page->pixels;
    for (size_t i = 0; i < (size_t)page->width * page->height; i++) {
        if (texels[i].a != UINT8_MAX || texels[i].r != texels[i].g || texels[i].r != texels[i].b)
            return false;
    }
    return true;
}

/// Tools put a lone value in the colour, in alpha, or in both, and leave the other full.
static uint8_t *take_one_channel(const assay_image *page) {
    const assay_color *texels = (const assay_color *)page->pixels;
    uint8_t *values = assay_allocate(page->width, page->height);
    for (size_t i = 0; values && i < (size_t)page->width * page->height; i++)
        values[i] = ASSAY_MIN(texels[i].r, texels[i].a);
    return values;
}

static assay_status add_page(const loader *job, const assay_bmfont_record *record) {
    if (record->id < 0 || record->id >= ASSAY_MAX_FONT_PAGES)
        return assay_fail(job->error, ASSAY_ERROR_LIMIT, "page %d is not from 0 to %d", record->id,
                          ASSAY_MAX_FONT_PAGES - 1);
    assay_texture *texture = &job->self->pages[record->id];
    if (!record->file || texture->id)
        return assay_fail(job->error, ASSAY_ERROR_FORMAT, "page %d %s", record->id,
                          texture->id ? "comes twice" : "has no file");
    if (!job->desc->load_page)
        return assay_fail(job->error, ASSAY_ERROR_ARGUMENT, "a BMFont needs `load_page`");
    assay_image page = {0};
    ASSAY_TRY(job->desc->load_page(job->desc->user, record->file, &page));
    assay_texture_desc desc = {record->file, page.width, page.height, .pixels = page.pixels};
    if (job->pages != PICTURES)
        desc.alpha = ASSAY_ALPHA_PREMULTIPLIED;
    else if (!job->info.smooth)
        desc.filter = ASSAY_FILTER_NEAREST;
    uint8_t *values = NULL;
    if (job->pages == ONE_DISTANCE || is_opaque_grey(&page)) {
        desc.format = ASSAY_FORMAT_ALPHA8;
        desc.pixels = values = take_one_channel(&page);
        if (!values)
            return assay_fail_memory(job->error);
    }
    const assay_status status = assay_texture_create(job->font->resources, &desc, texture);
    assay_free(values);
    return status;
}

static assay_status find_image(const loader *job, const assay_bmfont_record *c,
                               assay_glyph_image *image) {
    const bool in_range = c->page >= 0 && c->page < ASSAY_MAX_FONT_PAGES;
    const assay_texture texture = in_range ? job->self->pages[c->page] : (assay_texture){0};
    const assay_texture_info *page = assay_texture_query(job->font->resources, texture);
    if (!page)
        return assay_fail(job->error, ASSAY_ERROR_FORMAT,
                          "char %d is on page %d, and there is none", c->id, c->page);
    if (c->x < 0 || c->y < 0 || c->width < 0 || c->height < 0 ||
        (int64_t)c->x + c->width > page->desc.width ||
        (int64_t)c->y + c->height > page->desc.height)
        return assay_fail(job->error, ASSAY_ERROR_FORMAT,
                          "char %d, %dx%d at (%d, %d), leaves \"%s\", which is %ux%u", c->id,
                          c->width, c->height, c->x, c->y, page->desc.label, page->desc.width,
                          page->desc.height);
    const float width = (float)c->width, height = (float)c->height;
    const float left = (float)in_texels(job, c->xoffset);
    const float top = (float)in_texels(job, c->yoffset) - (float)job->common.base;
    *image = (assay_glyph_image){
        texture, assay_bounds_from_rect((assay_rect){left, top, width, height}),
        assay_bounds_from_rect((assay_rect){(float)c->x, (float)c->y, width, height}),
        job->distance_range, .is_crowded = true};
    return ASSAY_OK;
}

static assay_status add_character(loader *job, const assay_bmfont_record *record) {
    if (job->common.line_height == 0)
        return assay_fail(job->error, ASSAY_ERROR_FORMAT, "no \"common\" comes before this char");
    bitmap_font *self = job->self;
    bitmap_glyph glyph = {.advance = in_texels(job, record->xadvance)};
    if (record->width && record->height)
        ASSAY_TRY(find_image(job, record, &glyph.image));
    job->seen++;
    return assay_map_put(&self->by_character, &record->id, sizeof record->id, self->glyphs.count) &&
                   ASSAY_PUSH(&self->glyphs, glyph)
               ? ASSAY_OK
               : assay_fail_memory(job->error);
}

static assay_status take_record(void *user, const assay_bmfont_record *record) {
    loader *job = user;
    switch (record->tag) {
    case ASSAY_BMFONT_INFO: job->info = *record; break;
    case ASSAY_BMFONT_COMMON:
        job->common = *record;
        if (record->packed)
            return assay_fail(job->error, ASSAY_ERROR_UNSUPPORTED,
                              "its glyphs are packed into colour channels: export it without that");
        if (record->line_height <= 0)
            return assay_fail(job->error, ASSAY_ERROR_FORMAT, "lineHeight must be above 0");
        break;
    case ASSAY_BMFONT_PAGE: return add_page(job, record);
    case ASSAY_BMFONT_CHARS: job->promised = record->count; break;
    case ASSAY_BMFONT_CHAR: return add_character(job, record);
    case ASSAY_BMFONT_DISTANCE_FIELD: break;
    case ASSAY_BMFONT_KERNING: {
        const int32_t pair[] = {record->first, record->second};
        const uint32_t amount = assay_float_bits((float)in_texels(job, record->amount));
        if (!assay_map_put(&job->self->kerning, pair, sizeof pair, amount))
            return assay_fail_memory(job->error);
    }
    }
    return ASSAY_OK;
}

static assay_status open_font(assay_font *font, const assay_font_desc *desc, assay_error *error) {
    if (desc->face_index)
        return assay_fail(error, ASSAY_ERROR_NOT_FOUND, "there is no face %u: a BMFont is one",
                          desc->face_index);
    font->state = ASSAY_NEW(bitmap_font);
    if (!font->state)
        return assay_fail_memory(error);
    loader job = {font, font->state, desc, error, .info.smooth = 1};
    ASSAY_TRY(assay_bmfont_read(desc->bytes, desc->size, take_distance_field, &job, error));
    ASSAY_TRY(assay_bmfont_read(desc->bytes, desc->size, take_record, &job, error));
    if (job.seen == 0)
        return assay_fail(error, ASSAY_ERROR_FORMAT, "the BMFont has no chars");
    if (job.seen + 1 < job.promised) // some tools count one too many
        return assay_fail(error, ASSAY_ERROR_FORMAT,
                          "the BMFont is cut short: it has %d of its %d chars", job.seen,
                          job.promised);
    font->presents = ASSAY_AS_EITHER;
    font->own_size = job.info.size ? fabs((double)job.info.size) : job.common.line_height;
    font->ascent = job.common.base / font->own_size;
    font->descent = job.common.line_height / font->own_size - font->ascent;
    return ASSAY_OK;
}

static void close_font(assay_font *font) {
    bitmap_font *self = font->state;
    for (size_t i = 0; i < ASSAY_MAX_FONT_PAGES; i++)
        assay_texture_destroy(font->resources, self->pages[i]);
    ASSAY_ARRAY_FREE(&self->glyphs);
    assay_map_free(&self->by_character);
    assay_map_free(&self->kerning);
    assay_free(self);
}

// Setting

/// The glyph's position, or NULL. A bracket that reads from the right turns, if the font lets it.
static const uint64_t *find_glyph(const bitmap_font *self, uint32_t character, bool right_to_left) {
    const uint32_t shown = right_to_left ? assay_mirror(character) : character;
    const uint64_t *known = assay_map_find(&self->by_character, &shown, sizeof shown);
    return known ? known : assay_map_find(&self->by_character, &character, sizeof character);
}

/// The kerning of a character with the next that is visible.
static double kerning_after(const bitmap_font *self, const assay_run *run, uint32_t at) {
    uint32_t next = at + 1;
    while (next < run->end && assay_is_invisible(run->paragraph[next]))
        next++;
    if (next == run->end || run->right_to_left)
        return 0;
    const uint32_t pair[] = {run->paragraph[at], run->paragraph[next]};
    const uint64_t *amount = assay_map_find(&self->kerning, pair, sizeof pair);
    return amount ? assay_float_from_bits((uint32_t)*amount) : 0;
}

static assay_status shape(const assay_font *font, const assay_run *run, assay_glyphs *glyphs,
                          assay_error *error) {
    const bitmap_font *self = font->state;
    for (uint32_t i = run->first; i < run->end; i++) {
        if (assay_is_invisible(run->paragraph[i]))
            continue;
        const uint64_t *known = find_glyph(self, run->paragraph[i], run->right_to_left);
        assay_glyph glyph = {ASSAY_MISSING_GLYPH, i, ASSAY_MISSING_ADVANCE};
        if (known) {
            const double advance = self->glyphs.items[*known].advance + kerning_after(self, run, i);
            glyph = (assay_glyph){(uint32_t)*known, i, advance / font->own_size};
        }
        if (!ASSAY_PUSH(glyphs, glyph))
            return assay_fail_memory(error);
    }
    return ASSAY_OK;
}

static assay_glyph_image image(const assay_font *font, uint32_t glyph) {
    return ((const bitmap_font *)font->state)->glyphs.items[glyph].image;
}

const assay_font_kind assay_bitmap_font = {open_font, close_font, shape, .image = image};
