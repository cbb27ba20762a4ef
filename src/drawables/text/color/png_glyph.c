// Glyphs that are PNG pictures, as in the 'CBDT' and 'sbix' tables, scaled to their size once.
#include "text/coverage.h"
#include "text/face.h"

#include <math.h>

/// The texels that one pixel averages, along one axis. It is at least a texel wide, which makes
/// enlarging bilinear.
typedef struct footprint {
    double from, to;
    int first, end; ///< those of them that the picture has
} footprint;

/// The picture's `count` texels lie from `low` to `high`, in pixels.
static footprint footprint_of(int pixel, double low, double high, uint32_t count) {
    const double step = count / (high - low), center = (pixel + 0.5 - low) * step;
    const double from = center - fmax(step, 1) / 2, to = center + fmax(step, 1) / 2;
    return (footprint){from, to, (int)ASSAY_CLAMP(floor(from), 0, count),
                       (int)ASSAY_CLAMP(ceil(to), 0, count)};
}

static double weight_of(footprint span, int texel) {
    return (fmin(span.to, texel + 1) - fmax(span.from, texel)) / (span.to - span.from);
}

/// The premultiplied mean.
static assay_color average(const assay_image *picture, footprint across, footprint down) {
    double red = 0, green = 0, blue = 0, alpha = 0;
    for (int y = down.first; y < down.end; y++) {
        const assay_color *row = (const assay_color *)picture->pixels + (size_t)y * picture->width;
        const double row_weight = weight_of(down, y) / UINT8_MAX;
        for (int x = across.first; x < across.end; x++) {
            const double weight = row_weight * weight_of(across, x) * row[x].a;
            red += weight * row[x].r;
            green += weight * row[x].g;
            blue += weight * row[x].b;
            alpha += weight * UINT8_MAX;
        }
    }
    return (assay_color){(uint8_t)(red + 0.5), (uint8_t)(green + 0.5), (uint8_t)(blue + 0.5),
                         (uint8_t)(alpha + 0.5)};
}

static assay_status resample(const assay_image *picture, assay_point low, assay_point high,
                             assay_glyph_drawing *drawing, assay_error *error) {
    if (!(low.x < high.x && low.y < high.y))
        return assay_fail(error, ASSAY_ERROR_FORMAT, "the font gives it no size");
    ASSAY_TRY(assay_glyph_box(low, high, &drawing->box, error));
    const assay_pixel_rect box = drawing->box;
    drawing->colors = assay_allocate((size_t)box.width * box.height, sizeof(assay_color));
    if (!drawing->colors)
        return assay_fail_memory(error);
    for (int y = 1; y < box.height - 1; y++) {
        const footprint down = footprint_of(box.y + y, low.y, high.y, picture->height);
        for (int x = 1; x < box.width - 1; x++)
            drawing->colors[y * box.width + x] =
                average(picture, footprint_of(box.x + x, low.x, high.x, picture->width), down);
    }
    return ASSAY_OK;
}

/// HarfBuzz takes the smallest pictures that reach the font's pixels to the em, or else the
/// largest. Shaping must not see that size, or it would be hinted.
static hb_blob_t *find_png(const assay_face *face, assay_glyph_key key,
                           hb_glyph_extents_t *extents) {
    const unsigned size = (unsigned)ASSAY_CLAMP(ceilf(key.size), 1, UINT16_MAX);
    hb_font_set_ppem(face->font, size, size);
    hb_blob_t *png = hb_ot_color_glyph_reference_png(face->font, key.glyph);
    hb_font_get_glyph_extents(face->font, key.glyph, extents);
    hb_font_set_ppem(face->font, 0, 0);
    return png;
}

assay_status assay_png_glyph_draw(const assay_face *face, assay_glyph_key key,
                                  assay_glyph_drawing *drawing, assay_error *error) {
    if (!hb_ot_color_has_png(hb_font_get_face(face->font)))
        return ASSAY_OK;
    hb_glyph_extents_t extents = {0};
    hb_blob_t *png = find_png(face, key, &extents);
    unsigned size;
    const char *bytes = hb_blob_get_data(png, &size);
    assay_image picture = {0};
    assay_status status = size ? assay_image_decode(bytes, size, &picture, error) : ASSAY_OK;
    hb_blob_destroy(png);
    const assay_vec2 corner = {(float)extents.x_bearing, (float)extents.y_bearing};
    const assay_vec2 far = {corner.x + (float)extents.width, corner.y + (float)extents.height};
    if (picture.pixels)
        status = resample(&picture, assay_face_to_pixels(face, key, corner),
                          assay_face_to_pixels(face, key, far), drawing, error);
    assay_image_destroy(&picture);
    return assay_fail_within(error, status, "its PNG");
}
