// Judges each pixel of two images, then counts or draws the judgements.
#include "image.h"

/// Along the longer side of a `golden_change_map`.
enum {
    MOST_MAP_CELLS = 1024
};

typedef struct comparison {
    const golden_image *expected, *actual;
    golden_tolerance tolerance;
    uint32_t width, height; ///< enough to cover both images
} comparison;

typedef enum pixel_verdict {
    PIXEL_SAME,
    PIXEL_TOLERATED,
    PIXEL_DIFFERS,
    PIXEL_UNPAIRED
} pixel_verdict;

static comparison start(const golden_image *expected, const golden_image *actual,
                        const golden_tolerance *tolerance) {
    return (comparison){expected, actual, tolerance ? *tolerance : (golden_tolerance){0},
                        ASSAY_MAX(expected->width, actual->width),
                        ASSAY_MAX(expected->height, actual->height)};
}

static bool reaches(const golden_image *image, uint32_t x, uint32_t y) {
    return x < image->width && y < image->height;
}

static bool is_ignored(const golden_tolerance *tolerance, uint32_t x, uint32_t y) {
    for (size_t at = 0; at < tolerance->ignored_count; at++) {
        const golden_region *region = &tolerance->ignored[at];
        if (x >= region->x && x - region->x < region->width && y >= region->y &&
            y - region->y < region->height)
            return true;
    }
    return false;
}

/// Whether each channel of `pixel` lies in the range that `image` has in the 3x3 around (x, y).
static bool is_mix_of_neighbours(golden_pixel pixel, const golden_image *image, uint32_t x,
                                 uint32_t y, uint64_t slack) {
    uint32_t bounded_below = 0, bounded_above = 0;
    for (uint32_t near = 0; near < 9; near++) {
        const uint32_t near_x = x + near % 3 - 1, near_y = y + near / 3 - 1;
        if (!reaches(image, near_x, near_y))
            continue;
        const golden_pixel neighbour = golden_pixel_at(image, near_x, near_y);
        for (uint32_t channel = 0; channel < 4; channel++) {
            const uint64_t theirs = neighbour.channels[channel], ours = pixel.channels[channel];
            bounded_below |= (uint32_t)(theirs <= ours + slack) << channel;
            bounded_above |= (uint32_t)(ours <= theirs + slack) << channel;
        }
    }
    return (bounded_below & bounded_above) == 0xf;
}

bool golden_is_edge_effect(const golden_image *a, const golden_image *b, uint32_t x, uint32_t y,
                           uint64_t slack) {
    // The picture of texels is clamped, so it cannot vouch for them.
    return !golden_have_texels(a, b) &&
           is_mix_of_neighbours(golden_pixel_at(b, x, y), a, x, y, slack) &&
           is_mix_of_neighbours(golden_pixel_at(a, x, y), b, x, y, slack);
}

static pixel_verdict judge(const comparison *pair, uint32_t x, uint32_t y, uint32_t *delta) {
    *delta = 0;
    if (!reaches(pair->expected, x, y) || !reaches(pair->actual, x, y))
        return reaches(pair->expected, x, y) || reaches(pair->actual, x, y) ? PIXEL_UNPAIRED
                                                                            : PIXEL_SAME;
    *delta = golden_delta_at(pair->expected, pair->actual, x, y);
    if (*delta == 0)
        return PIXEL_SAME;
    const uint64_t slack = (uint64_t)pair->tolerance.channel_delta * GOLDEN_LEVEL;
    if (*delta <= slack || is_ignored(&pair->tolerance, x, y))
        return PIXEL_TOLERATED;
    if (pair->tolerance.antialiasing &&
        golden_is_edge_effect(pair->expected, pair->actual, x, y, slack))
        return PIXEL_TOLERATED;
    return PIXEL_DIFFERS;
}

/// What one row adds to a difference. `left` and `right` are its outermost pixels that differ.
typedef struct row_tally {
    uint32_t pixels, tolerated, max_delta, left, right;
} row_tally;

static row_tally judge_row(const comparison *pair, uint32_t y) {
    row_tally row = {0};
    for (uint32_t x = 0; x < pair->width; x++) {
        uint32_t delta;
        const pixel_verdict verdict = judge(pair, x, y, &delta);
        row.tolerated += verdict == PIXEL_TOLERATED;
        if (verdict < PIXEL_DIFFERS)
            continue;
        row.left = row.pixels++ ? row.left : x;
        row.right = x;
        row.max_delta = ASSAY_MAX(row.max_delta, delta);
    }
    return row;
}

/// `judge_row` for two unequal 8-bit rows and no tolerance, in loops that the compiler vectorizes.
static row_tally judge_row_exactly(const void *expected, const void *actual, uint32_t width) {
    const uint8_t *was = expected, *is = actual;
    row_tally row = {.right = width - 1};
    uint8_t max_delta = 0;
    for (size_t at = 0; at < (size_t)width * 4; at++) {
        const uint8_t delta = (uint8_t)(ASSAY_MAX(was[at], is[at]) - ASSAY_MIN(was[at], is[at]));
        max_delta = ASSAY_MAX(max_delta, delta);
    }
    for (size_t x = 0; x < width; x++)
        row.pixels += memcmp(was + x * 4, is + x * 4, 4) != 0;
    while (memcmp(was + (size_t)row.left * 4, is + (size_t)row.left * 4, 4) == 0)
        row.left++;
    while (memcmp(was + (size_t)row.right * 4, is + (size_t)row.right * 4, 4) == 0)
        row.right--;
    row.max_delta = max_delta * GOLDEN_LEVEL;
    return row;
}

static bool is_same_row(const void *a, const void *b, size_t size, uint32_t y) {
    return memcmp((const char *)a + y * size, (const char *)b + y * size, size) == 0;
}

static row_tally tally_row(const comparison *pair, uint32_t y) {
    const golden_image *a = pair->expected, *b = pair->actual;
    if (a->width != b->width || a->is_16_bit != b->is_16_bit ||
        y >= ASSAY_MIN(a->height, b->height))
        return judge_row(pair, y);
    if (golden_have_texels(a, b) &&
        !is_same_row(a->texels.values, b->texels.values, (size_t)a->width * ASSAY_TEXEL_SIZE, y))
        return judge_row(pair, y);
    const size_t size = (size_t)a->width * (a->is_16_bit ? 8 : 4);
    const char *was = (const char *)a->samples + y * size,
               *is = (const char *)b->samples + y * size;
    if (memcmp(was, is, size) == 0)
        return (row_tally){0};
    const golden_tolerance *tolerance = &pair->tolerance;
    const bool is_exact =
        !tolerance->channel_delta && !tolerance->ignored_count && !tolerance->antialiasing;
    return is_exact && !a->is_16_bit ? judge_row_exactly(was, is, a->width) : judge_row(pair, y);
}

golden_difference golden_compare(const golden_image *expected, const golden_image *actual,
                                 const golden_tolerance *tolerance) {
    const comparison pair = start(expected, actual, tolerance);
    golden_difference result = {
        .size_differs = expected->width != actual->width || expected->height != actual->height,
        .type_differs = expected->texels.type != actual->texels.type,
        .is_16_bit = expected->is_16_bit || actual->is_16_bit,
    };
    uint32_t left = UINT32_MAX, top = UINT32_MAX, right = 0, bottom = 0;
    for (uint32_t y = 0; y < pair.height; y++) {
        const row_tally row = tally_row(&pair, y);
        result.tolerated += row.tolerated;
        if (row.pixels == 0)
            continue;
        result.pixels += row.pixels;
        result.max_delta = ASSAY_MAX(result.max_delta, row.max_delta);
        left = ASSAY_MIN(left, row.left);
        right = ASSAY_MAX(right, row.right);
        top = ASSAY_MIN(top, y);
        bottom = y;
    }
    if (result.pixels > 0)
        result.box = (golden_region){left, top, right - left + 1, bottom - top + 1};
    if (!result.is_16_bit)
        result.max_delta /= GOLDEN_LEVEL;
    result.matches = !result.size_differs && !result.type_differs &&
                     result.pixels <= pair.tolerance.pixel_budget;
    return result;
}

size_t golden_sample_difference(const golden_image *expected, const golden_image *actual,
                                const golden_tolerance *tolerance, const golden_difference *found,
                                golden_region samples[GOLDEN_SAMPLED_PIXELS]) {
    const comparison pair = start(expected, actual, tolerance);
    const golden_region box = found->box;
    const uint64_t spacing = (found->pixels + GOLDEN_SAMPLED_PIXELS - 1) / GOLDEN_SAMPLED_PIXELS;
    uint64_t seen = 0;
    size_t count = 0;
    for (uint32_t y = box.y; y < box.y + box.height; y++) {
        for (uint32_t x = box.x; x < box.x + box.width; x++) {
            uint32_t delta;
            if (judge(&pair, x, y, &delta) >= PIXEL_DIFFERS && seen++ % spacing == 0)
                samples[count++] = (golden_region){x, y, 1, 1};
        }
    }
    return count;
}

bool golden_map_difference(const golden_image *expected, const golden_image *actual,
                           const golden_tolerance *tolerance, const golden_difference *found,
                           golden_change_map *map) {
    const comparison pair = start(expected, actual, tolerance);
    const uint32_t cell = (ASSAY_MAX(pair.width, pair.height) - 1) / MOST_MAP_CELLS + 1;
    const size_t pitch = (pair.width - 1) / cell + 2, rows = (pair.height - 1) / cell + 2;
    uint32_t *sums = assay_allocate(pitch * rows, sizeof *sums);
    *map =
        (golden_change_map){sums, pitch, (int32_t)pair.width, (int32_t)pair.height, (int32_t)cell};
    if (!sums)
        return false;
    const golden_region box = found->box;
    for (uint32_t y = box.y; y < box.y + box.height; y++) {
        for (uint32_t x = box.x; x < box.x + box.width; x++) {
            uint32_t delta;
            sums[(y / cell + 1) * pitch + x / cell + 1] +=
                judge(&pair, x, y, &delta) >= PIXEL_DIFFERS;
        }
    }
    for (size_t y = 1; y < rows; y++)
        for (uint32_t *at = sums + y * pitch + 1; at < sums + (y + 1) * pitch; at++)
            *at += at[-1] + *(at - pitch) - *(at - pitch - 1);
    return true;
}

/// A pale grey that still shows the picture's shapes.
static uint8_t faded(const golden_image *image, uint32_t x, uint32_t y) {
    if (!reaches(image, x, y))
        return UINT8_MAX;
    const golden_pixel pixel = golden_pixel_at(image, x, y);
    const uint32_t luma = (pixel.channels[0] + 2u * pixel.channels[1] + pixel.channels[2]) / 4;
    const uint32_t darkness = (UINT16_MAX - luma) * pixel.channels[3] >> 24;
    return (uint8_t)(UINT8_MAX - darkness / 4);
}

assay_status golden_draw_difference(const golden_image *expected, const golden_image *actual,
                                    const golden_tolerance *tolerance, assay_image *picture,
                                    assay_error *error) {
    static const uint8_t marks[][4] = {
        [PIXEL_TOLERATED] = {255, 190, 0, 255},
        [PIXEL_DIFFERS] = {255, 0, 0, 255},
        [PIXEL_UNPAIRED] = {0, 110, 255, 255},
    };
    const comparison pair = start(expected, actual, tolerance);
    ASSAY_TRY(assay_image_create(pair.width, pair.height, picture, error));
    uint8_t *pixel = picture->pixels;
    for (uint32_t y = 0; y < pair.height; y++) {
        for (uint32_t x = 0; x < pair.width; x++, pixel += 4) {
            uint32_t delta;
            const pixel_verdict verdict = judge(&pair, x, y, &delta);
            const uint8_t grey = faded(expected, x, y);
            const uint8_t backdrop[4] = {grey, grey, grey, UINT8_MAX};
            memcpy(pixel, verdict == PIXEL_SAME ? backdrop : marks[verdict], 4);
        }
    }
    return ASSAY_OK;
}
