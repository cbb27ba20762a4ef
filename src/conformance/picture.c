// Measures pictures, moves them, and counts where they disagree.
#include "picture.h"

#include <stdlib.h>

enum {
    /// The levels by which two ways to the same picture may differ where it is flat.
    ROUNDING = 4,
    /// The same, for pictures that were sampled at different points.
    RESAMPLING = 24,
};

/// The least and the greatest value of each channel among some pixels.
typedef struct color_range {
    int low[ASSAY_CHANNELS], high[ASSAY_CHANNELS];
} color_range;

static const color_range empty_range = {{INT16_MAX, INT16_MAX, INT16_MAX, INT16_MAX}};

static const uint8_t *channels_at(const assay_picture *picture, int x, int y) {
    return picture->channels[y * ASSAY_PICTURE_SIDE + x];
}

static bool is_blank(assay_color pixel) {
    return !(pixel.r | pixel.g | pixel.b | pixel.a);
}

static bool is_inside(int x, int y) {
    return x >= 0 && y >= 0 && x < ASSAY_PICTURE_SIDE && y < ASSAY_PICTURE_SIDE;
}

assay_bounds assay_picture_extent(const assay_picture *picture) {
    assay_bounds extent = assay_bounds_empty();
    for (int y = 0; y < ASSAY_PICTURE_SIDE; y++) {
        for (int x = 0; x < ASSAY_PICTURE_SIDE; x++) {
            if (!is_blank(picture->pixels[y][x]))
                extent = assay_bounds_union(
                    extent, (assay_bounds){(float)x, (float)y, (float)x + 1, (float)y + 1});
        }
    }
    return extent;
}

uint32_t assay_picture_coverage(const assay_picture *picture) {
    uint32_t count = 0;
    for (int y = 0; y < ASSAY_PICTURE_SIDE; y++) {
        for (int x = 0; x < ASSAY_PICTURE_SIDE; x++)
            count += !is_blank(picture->pixels[y][x]);
    }
    return count;
}

static assay_affine inverse_of(assay_affine transform) {
    assay_affine inverse = assay_affine_identity();
    assay_affine_invert(transform, &inverse);
    return inverse;
}

static assay_vec2 center_of(int x, int y) {
    return (assay_vec2){(float)x + 0.5F, (float)y + 0.5F};
}

/// Rounds down, for coordinates within a few pictures of the origin.
static int pixel_of(float coordinate) {
    enum {
        FAR = 64 * ASSAY_PICTURE_SIDE
    };
    return (int)(coordinate + FAR) - FAR;
}

void assay_picture_move(const assay_picture *picture, assay_affine by, assay_picture *moved) {
    const assay_affine back = inverse_of(by);
    for (int y = 0; y < ASSAY_PICTURE_SIDE; y++) {
        for (int x = 0; x < ASSAY_PICTURE_SIDE; x++) {
            const assay_vec2 from = assay_affine_apply(back, center_of(x, y));
            if (is_inside(pixel_of(from.x), pixel_of(from.y)))
                moved->pixels[y][x] = picture->pixels[pixel_of(from.y)][pixel_of(from.x)];
        }
    }
}

/// Widens a range by a square of pixels. False if a part of the square is outside the picture.
static bool widen(color_range *range, const assay_picture *picture, int left, int top, int side) {
    for (int y = top; y < top + side; y++) {
        for (int x = left; x < left + side; x++) {
            for (int c = 0; is_inside(x, y) && c < ASSAY_CHANNELS; c++) {
                range->low[c] = ASSAY_MIN(range->low[c], channels_at(picture, x, y)[c]);
                range->high[c] = ASSAY_MAX(range->high[c], channels_at(picture, x, y)[c]);
            }
        }
    }
    return is_inside(left, top) && is_inside(left + side - 1, top + side - 1);
}

static bool is_unlike(const assay_picture *expected, const assay_picture *actual, int x, int y) {
    const uint8_t *wanted = channels_at(expected, x, y), *drawn = channels_at(actual, x, y);
    if (!memcmp(wanted, drawn, ASSAY_CHANNELS))
        return false;
    color_range around = empty_range;
    widen(&around, expected, x - 1, y - 1, 3);
    for (int c = 0; c < ASSAY_CHANNELS; c++) {
        if (abs(wanted[c] - drawn[c]) > ROUNDING + (around.high[c] - around.low[c]) / 4)
            return true;
    }
    return false;
}

uint32_t assay_picture_count_unlike(const assay_picture *expected, const assay_picture *actual) {
    uint32_t count = 0;
    for (int y = 0; y < ASSAY_PICTURE_SIDE; y++) {
        for (int x = 0; x < ASSAY_PICTURE_SIDE; x++)
            count += is_unlike(expected, actual, x, y);
    }
    return count;
}

static bool is_near(const uint8_t *pixel, const color_range *range) {
    for (int c = 0; c < ASSAY_CHANNELS; c++) {
        // A line that is thinner than a pixel peaks at a different level each time it is sampled.
        const int slack = RESAMPLING + (range->high[c] - range->low[c]) / 2;
        if (pixel[c] < range->low[c] - slack || pixel[c] > range->high[c] + slack)
            return false;
    }
    return true;
}

/// `point` is of the thing. What another picture does not show cannot be held against a pixel.
static bool is_stray(const uint8_t *pixel, assay_vec2 point, const assay_sighting *others,
                     size_t count) {
    enum {
        WINDOW = 4
    };
    color_range range = empty_range;
    for (size_t i = 0; i < count; i++) {
        const assay_vec2 at = assay_affine_apply(others[i].transform, point);
        const int x = pixel_of(at.x), y = pixel_of(at.y);
        if (!is_inside(x, y) ||
            !memcmp(pixel, channels_at(others[i].picture, x, y), ASSAY_CHANNELS))
            return false;
        if (!widen(&range, others[i].picture, pixel_of(at.x - (WINDOW - 1) / 2.0F),
                   pixel_of(at.y - (WINDOW - 1) / 2.0F), WINDOW))
            return false;
    }
    return !is_near(pixel, &range);
}

uint32_t assay_picture_count_strays(assay_sighting one, const assay_sighting *others,
                                    size_t count) {
    const assay_affine back = inverse_of(one.transform);
    uint32_t strays = 0;
    for (int y = 0; y < ASSAY_PICTURE_SIDE; y++) {
        for (int x = 0; x < ASSAY_PICTURE_SIDE; x++)
            strays += is_stray(channels_at(one.picture, x, y),
                               assay_affine_apply(back, center_of(x, y)), others, count);
    }
    return strays;
}
