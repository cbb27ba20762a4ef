// Draws a glyph of the 'COLR' table: the layers of version 0, or the graph of paints of version 1.
#include "text/color/colr_table.h"
#include "text/color/paint.h"
#include "text/coverage.h"

#include "common/common.h"

/// The formats of paints. From SOLID to SWEEP, and from TRANSFORM to SKEW_ABOUT, each has a twin
/// one higher whose numbers vary.
typedef enum paint_format {
    LAYERS = 1,
    SOLID = 2,
    LINEAR = 4,
    RADIAL = 6,
    SWEEP = 8,
    OUTLINE = 10,
    OTHER_GLYPH = 11,
    TRANSFORM = 12,
    TRANSLATE = 14,
    SCALE = 16,
    SCALE_ABOUT = 18,
    SCALE_EVENLY = 20,
    SCALE_EVENLY_ABOUT = 22,
    ROTATE = 24,
    ROTATE_ABOUT = 26,
    SKEW = 28,
    SKEW_ABOUT = 30,
    COMPOSITE = 32,
} paint_format;

/// The numbers of each, as assay_colr_read spells them. A centre comes last.
static const char *const number_types[] = {
    [LINEAR] = "ssssss",    [RADIAL] = "ssussu",    [SWEEP] = "ssff",
    [TRANSFORM] = "FFFFFF", [TRANSLATE] = "ss",     [SCALE] = "ff",
    [SCALE_ABOUT] = "ffss", [SCALE_EVENLY] = "f",   [SCALE_EVENLY_ABOUT] = "fss",
    [ROTATE] = "f",         [ROTATE_ABOUT] = "fss", [SKEW] = "ff",
    [SKEW_ABOUT] = "ffss",
};

enum {
    MAX_DEPTH = 64,
    /// In place of a colour of the palette: that of the text.
    FOREGROUND = 0xffff,
    /// The work of a paint, a stop, a point of an outline, and a pixel of a layer that is kept.
    PAINT_WORK = 1 << 10,
    STOP_WORK = 1 << 6,
    POINT_WORK = 1 << 8,
    LAYER_WORK = 1 << 5,
};

typedef struct painter {
    const assay_face *face;
    assay_glyph_key key;
    assay_colr colr;
    assay_error *error;
    uint8_t foreground; ///< a grey
    bool used_foreground;
    assay_brush brush;
    assay_outline outline;
    assay_bounds ink; ///< what has been measured, in pixels
} painter;

typedef struct layer {
    assay_pixel_rect box;
    assay_ink *pixels;
} layer;

/// Where a paint goes.
typedef struct target {
    const layer *onto;      ///< NULL only measures
    assay_coverage clip;    ///< within the layer; with no shares it is all of its box
    assay_affine transform; ///< to the font's units
    int depth;
} target;

static assay_status paint(painter *job, size_t at, target where);

static size_t read_at(painter *job, size_t at, size_t size) {
    return assay_table_read(&job->colr.table, at, size);
}

/// What the offset that lies `distance` into a paint leads to.
static size_t follow(painter *job, size_t at, size_t distance) {
    return at + read_at(job, at + distance, 3);
}

static assay_status spend(painter *job, uint64_t work) {
    if (job->colr.table.damaged)
        return assay_fail(job->error, ASSAY_ERROR_FORMAT, "the 'COLR' table is damaged");
    job->colr.work += work;
    if (job->colr.work > ASSAY_MAX_COLR_WORK)
        return assay_fail(job->error, ASSAY_ERROR_LIMIT,
                          "its 'COLR' paints take more than 2^30 steps");
    return ASSAY_OK;
}

// Pixels

static size_t area_of(assay_pixel_rect box) {
    return (size_t)box.width * box.height;
}

static size_t index_in(assay_pixel_rect box, int x, int y) {
    return (size_t)(y - box.y) * box.width + (x - box.x);
}

static uint8_t share_at(const assay_coverage *clip, int x, int y) {
    return clip->shares ? clip->shares[index_in(clip->box, x, y)] : UINT8_MAX;
}

static void put(const target *where, int x, int y, assay_ink ink) {
    assay_ink *pixel = &where->onto->pixels[index_in(where->onto->box, x, y)];
    *pixel = assay_ink_over(ink, (float)share_at(&where->clip, x, y) / UINT8_MAX, *pixel);
}

static assay_status open_layer(painter *job, assay_pixel_rect box, layer *opened) {
    ASSAY_TRY(spend(job, area_of(box) * LAYER_WORK));
    *opened = (layer){box, assay_allocate(area_of(box), sizeof(assay_ink))};
    return opened->pixels ? ASSAY_OK : assay_fail_memory(job->error);
}

// Brushes

static assay_status add_stop(painter *job, float at, uint32_t color, float alpha) {
    ASSAY_TRY(spend(job, STOP_WORK));
    hb_color_t entry = HB_COLOR(job->foreground, job->foreground, job->foreground, UINT8_MAX);
    unsigned count = 1;
    if (color == FOREGROUND)
        job->used_foreground = true;
    else if (color >= hb_ot_color_palette_get_colors(hb_font_get_face(job->face->font), 0, color,
                                                     &count, &entry))
        return assay_fail(job->error, ASSAY_ERROR_FORMAT, "the 'CPAL' table has no colour %u",
                          color);
    alpha = ASSAY_CLAMP(alpha, 0, 1) * (float)hb_color_get_alpha(entry) / UINT8_MAX;
    const assay_ink opaque = {{(float)hb_color_get_red(entry) / UINT8_MAX,
                               (float)hb_color_get_green(entry) / UINT8_MAX,
                               (float)hb_color_get_blue(entry) / UINT8_MAX, 1}};
    const assay_brush_stop stop = {at, (uint32_t)job->brush.stops.count, opaque, alpha};
    return ASSAY_PUSH(&job->brush.stops, stop) ? ASSAY_OK : assay_fail_memory(job->error);
}

static assay_status take_color(painter *job, uint32_t color, float alpha) {
    job->brush.kind = ASSAY_BRUSH_SOLID;
    job->brush.stops.count = 0;
    return add_stop(job, 0, color, alpha);
}

static assay_status take_brush(painter *job, size_t at, paint_format format, bool varies) {
    float numbers[3];
    if (format == SOLID) {
        assay_colr_read(&job->colr, at + 1, "if", varies, numbers);
        return take_color(job, (uint32_t)numbers[0], numbers[1]);
    }
    assay_brush *brush = &job->brush;
    brush->kind = (assay_brush_kind)((format - SOLID) / 2);
    assay_colr_read(&job->colr, at + 4, number_types[format], varies, brush->numbers);
    const size_t line = follow(job, at, 1), extend = read_at(job, line, 1);
    brush->extend = extend <= ASSAY_EXTEND_REFLECT ? (assay_brush_extend)extend : ASSAY_EXTEND_PAD;
    brush->stops.count = 0;
    for (size_t stop = line + 3; brush->stops.count < read_at(job, line + 1, 2);) {
        stop = assay_colr_read(&job->colr, stop, "fif", varies, numbers);
        ASSAY_TRY(add_stop(job, numbers[0], (uint32_t)numbers[1], numbers[2]));
    }
    if (brush->stops.count)
        assay_brush_sort(brush);
    return ASSAY_OK;
}

/// Fills the clip with the brush.
static assay_status fill(painter *job, const target *where) {
    const assay_pixel_rect box = where->clip.box;
    const float scale = (float)(job->key.size / job->face->units_per_em);
    const assay_affine to_pixels = {scale, 0, 0, -scale, job->key.shift, 0};
    assay_affine from_pixels;
    if (!job->brush.stops.count ||
        !assay_affine_invert(assay_affine_multiply(to_pixels, where->transform), &from_pixels))
        return ASSAY_OK;
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            const assay_vec2 center = {(float)x + 0.5f, (float)y + 0.5f};
            if (share_at(&where->clip, x, y))
                put(where, x, y,
                    assay_brush_at(&job->brush, assay_affine_apply(from_pixels, center)));
        }
    }
    return spend(job, area_of(box));
}

// Clips

/// Paints what is at `at` inside the painter's outline; or if that is 0, fills it with the brush.
/// Of two clips the lesser share counts, which is exact where they have an edge in common.
static assay_status paint_inside(painter *job, size_t at, target where) {
    ASSAY_TRY(spend(job, PAINT_WORK + job->outline.points.count * POINT_WORK));
    if (!where.onto) {
        for (size_t i = 0; i < job->outline.points.count; i++) {
            const assay_point point = job->outline.points.items[i];
            job->ink = assay_bounds_add(job->ink, (assay_vec2){(float)point.x, (float)point.y});
        }
        return assay_outline_check(&job->outline, job->error);
    }
    const assay_coverage outer = where.clip;
    assay_status status = assay_coverage_of(&job->outline, &outer.box, &where.clip, job->error);
    const assay_pixel_rect box = where.clip.box;
    if (status == ASSAY_OK && where.clip.shares) {
        uint8_t *share = where.clip.shares;
        for (int y = box.y; y < box.y + box.height; y++) {
            for (int x = box.x; x < box.x + box.width; x++, share++)
                *share = ASSAY_MIN(*share, share_at(&outer, x, y));
        }
        job->colr.work += area_of(box);
        status = at ? paint(job, at, where) : fill(job, &where);
    }
    assay_free(where.clip.shares);
    return status;
}

static assay_status paint_in_glyph(painter *job, uint32_t glyph, size_t at, target where) {
    assay_glyph_key key = job->key;
    key.glyph = glyph;
    assay_outline_reset(&job->outline, ASSAY_GLYPH_TOLERANCE);
    assay_face_trace(job->face, key, where.transform, &job->outline);
    return paint_inside(job, at, where);
}

static assay_status paint_in_box(painter *job, assay_bounds box, size_t at, target where) {
    const assay_vec2 corners[] = {{box.min_x, box.min_y},
                                  {box.max_x, box.min_y},
                                  {box.max_x, box.max_y},
                                  {box.min_x, box.max_y}};
    assay_outline_reset(&job->outline, ASSAY_GLYPH_TOLERANCE);
    for (size_t i = 0; i < ASSAY_COUNT(corners); i++) {
        const assay_vec2 corner = assay_affine_apply(where.transform, corners[i]);
        (i ? assay_outline_line
           : assay_outline_move)(&job->outline, assay_face_to_pixels(job->face, job->key, corner));
    }
    return paint_inside(job, at, where);
}

// Paints

/// The matrix of a transform about the origin. Angles are in half turns.
static assay_affine matrix_of(paint_format format, const float n[6]) {
    const assay_sin_cos first = assay_sin_cos_degrees(n[0] * 180.0);
    const assay_sin_cos second = assay_sin_cos_degrees(n[1] * 180.0);
    switch (format) {
    case TRANSLATE: return (assay_affine){1, 0, 0, 1, n[0], n[1]};
    case SCALE:
    case SCALE_ABOUT: return (assay_affine){n[0], 0, 0, n[1]};
    case SCALE_EVENLY:
    case SCALE_EVENLY_ABOUT: return (assay_affine){n[0], 0, 0, n[0]};
    case ROTATE:
    case ROTATE_ABOUT:
        return (assay_affine){(float)first.cos, (float)first.sin, (float)-first.sin,
                              (float)first.cos};
    case SKEW:
    case SKEW_ABOUT:
        return (assay_affine){1, (float)(second.sin / second.cos), (float)(-first.sin / first.cos),
                              1};
    default: return (assay_affine){n[0], n[1], n[2], n[3], n[4], n[5]};
    }
}

static assay_status paint_transformed(painter *job, size_t at, paint_format format, bool varies,
                                      target where) {
    const char *types = number_types[format];
    float numbers[6] = {0};
    assay_colr_read(&job->colr, format == TRANSFORM ? follow(job, at, 4) : at + 4, types, varies,
                    numbers);
    assay_affine own = matrix_of(format, numbers);
    if (strstr(types, "fss")) {
        const assay_vec2 center = {numbers[strlen(types) - 2], numbers[strlen(types) - 1]};
        const assay_vec2 moved = assay_affine_apply(own, center);
        own.tx = center.x - moved.x;
        own.ty = center.y - moved.y;
    }
    where.transform = assay_affine_multiply(where.transform, own);
    return paint(job, follow(job, at, 1), where);
}

static assay_status paint_apart(painter *job, size_t at, target where, layer *own) {
    if (where.onto) {
        ASSAY_TRY(open_layer(job, where.clip.box, own));
        where.onto = own;
        where.clip.shares = NULL;
    }
    return paint(job, at, where);
}

static assay_status paint_composite(painter *job, size_t at, target where) {
    const uint32_t mode = (uint32_t)read_at(job, at + 4, 1);
    layer source = {0}, backdrop = {0};
    assay_status status = paint_apart(job, follow(job, at, 1), where, &source);
    if (status == ASSAY_OK)
        status = paint_apart(job, follow(job, at, 5), where, &backdrop);
    const assay_pixel_rect box = backdrop.box;
    for (int y = box.y; status == ASSAY_OK && y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            const size_t i = index_in(box, x, y);
            put(&where, x, y, assay_ink_composite(source.pixels[i], backdrop.pixels[i], mode));
        }
    }
    assay_free(source.pixels);
    assay_free(backdrop.pixels);
    return status;
}

static assay_status paint_layers(painter *job, size_t at, target where) {
    const size_t first = read_at(job, at + 2, 4);
    for (size_t i = 0; i < read_at(job, at + 1, 1); i++)
        ASSAY_TRY(paint(job, assay_colr_layer(&job->colr, first + i), where));
    return ASSAY_OK;
}

static assay_status paint_glyph(painter *job, uint32_t glyph, target where) {
    const size_t root = assay_colr_find_paint(&job->colr, glyph);
    assay_bounds clip;
    if (root)
        return assay_colr_find_clip(&job->colr, glyph, &clip) ? paint_in_box(job, clip, root, where)
                                                              : paint(job, root, where);
    uint32_t count;
    size_t at = assay_colr_find_layers(&job->colr, glyph, &count);
    for (; count; count--, at += 4) {
        ASSAY_TRY(take_color(job, (uint32_t)read_at(job, at + 2, 2), 1));
        ASSAY_TRY(paint_in_glyph(job, (uint32_t)read_at(job, at, 2), 0, where));
    }
    return ASSAY_OK;
}

static assay_status paint(painter *job, size_t at, target where) {
    const size_t format = read_at(job, at, 1);
    ASSAY_TRY(spend(job, PAINT_WORK));
    if (++where.depth > MAX_DEPTH)
        return assay_fail(job->error, ASSAY_ERROR_LIMIT,
                          "its 'COLR' paints refer to themselves, or nest more than %d deep",
                          MAX_DEPTH);
    switch (format) {
    case LAYERS: return paint_layers(job, at, where);
    case OUTLINE:
        return paint_in_glyph(job, (uint32_t)read_at(job, at + 4, 2), follow(job, at, 1), where);
    case OTHER_GLYPH: return paint_glyph(job, (uint32_t)read_at(job, at + 1, 2), where);
    case COMPOSITE: return paint_composite(job, at, where);
    default: break;
    }
    if (format < SOLID || format > COMPOSITE)
        return assay_fail(job->error, ASSAY_ERROR_UNSUPPORTED,
                          "the 'COLR' table has a paint of the unknown format %zu", format);
    const bool varies = format % 2;
    const paint_format fixed = (paint_format)(format - varies);
    if (fixed >= TRANSFORM)
        return paint_transformed(job, at, fixed, varies, where);
    ASSAY_TRY(take_brush(job, at, fixed, varies));
    return fill(job, &where);
}

// Glyphs

static uint8_t to_byte(float share) {
    return (uint8_t)(ASSAY_CLAMP(share, 0, 1) * UINT8_MAX + 0.5f);
}

/// Paints the glyph with a grey as the text's colour. The ring around it stays clear.
static assay_status paint_texels(painter *job, assay_pixel_rect box, uint8_t foreground,
                                 assay_color **texels) {
    job->foreground = foreground;
    job->colr.work = 0;
    *texels = assay_allocate(area_of(box), sizeof **texels);
    if (!*texels)
        return assay_fail_memory(job->error);
    layer whole = {0};
    const assay_pixel_rect inside = {box.x + 1, box.y + 1, box.width - 2, box.height - 2};
    assay_status status = open_layer(job, box, &whole);
    if (status == ASSAY_OK)
        status =
            paint_glyph(job, job->key.glyph, (target){&whole, {inside}, assay_affine_identity()});
    for (size_t i = 0; status == ASSAY_OK && i < area_of(box); i++) {
        const float *ink = whole.pixels[i].channels;
        (*texels)[i] =
            (assay_color){to_byte(ink[0]), to_byte(ink[1]), to_byte(ink[2]), to_byte(ink[3])};
    }
    assay_free(whole.pixels);
    return status;
}

static uint8_t gain(uint8_t from, uint8_t to) {
    return to > from ? to - from : 0;
}

/// The text's colour is the node's tint, which may change at any time. So a glyph that uses it is
/// painted with black, and what white adds to that is kept apart, to be tinted.
static assay_status draw(painter *job, assay_glyph_drawing *drawing) {
    ASSAY_TRY(paint_glyph(job, job->key.glyph, (target){.transform = assay_affine_identity()}));
    if (assay_bounds_is_empty(job->ink))
        return ASSAY_OK;
    ASSAY_TRY(assay_glyph_box((assay_point){job->ink.min_x, job->ink.min_y},
                              (assay_point){job->ink.max_x, job->ink.max_y}, &drawing->box,
                              job->error));
    ASSAY_TRY(paint_texels(job, drawing->box, 0, &drawing->colors));
    if (!job->used_foreground)
        return ASSAY_OK;
    assay_color *white;
    const assay_status status = paint_texels(job, drawing->box, UINT8_MAX, &white);
    drawing->tinted = white;
    const assay_color *black = drawing->colors;
    for (size_t i = 0; status == ASSAY_OK && i < area_of(drawing->box); i++)
        white[i] = (assay_color){gain(black[i].r, white[i].r), gain(black[i].g, white[i].g),
                                 gain(black[i].b, white[i].b), 0};
    return status;
}

assay_status assay_colr_draw(const assay_face *face, assay_glyph_key key,
                             assay_glyph_drawing *drawing, assay_error *error) {
    painter job = {face, key, assay_colr_of(face), error, .ink = assay_bounds_empty()};
    const assay_status status = draw(&job, drawing);
    ASSAY_ARRAY_FREE(&job.brush.stops);
    assay_outline_free(&job.outline);
    return status == ASSAY_OK ? spend(&job, 0) : status;
}
