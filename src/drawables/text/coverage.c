// Coverage by area. Each piece of the border adds what lies to its right, or takes it away; those
// steps are noted where they happen, and summed along the row. The tessellator has merged contours
// that overlap, so the sum is exact there too.
#include "text/coverage.h"

#include "assay/font.h"
#include "canvas/tessellator.h"

#include <math.h>

/// The steps of a box, with one more than its width in each row.
typedef struct grid {
    float *steps;
    int width, height;
} grid;

/// Notes a piece of border that stays within one row, and climbs `rise` of its height.
static void add_to_row(float *steps, int width, double left, double right, double rise) {
    if (left < 0)
        steps[0] += (float)(right > 0 ? rise * -left / (right - left) : rise);
    for (int column = (int)fmax(left, 0); column <= right && column < width; column++) {
        const double from = fmax(left, column), to = fmin(right, column + 1);
        const double height = right > left ? rise * (to - from) / (right - left) : rise;
        const double left_share = (from + to) / 2 - column;
        steps[column] += (float)(height * (1 - left_share));
        steps[column + 1] += (float)(height * left_share);
    }
}

static void add_border(const grid *cells, assay_point from, assay_point to) {
    if (from.y == to.y)
        return;
    const bool climbs = to.y < from.y;
    const assay_point top = climbs ? to : from, way = assay_point_minus(climbs ? from : to, top);
    const double bottom = fmax(from.y, to.y);
    for (int row = (int)fmax(top.y, 0); row < bottom && row < cells->height; row++) {
        const double upper = fmax(top.y, row), lower = fmin(bottom, row + 1);
        const double a = top.x + way.x * ((upper - top.y) / way.y);
        const double b = top.x + way.x * ((lower - top.y) / way.y);
        add_to_row(cells->steps + (size_t)row * (cells->width + 1), cells->width, fmin(a, b),
                   fmax(a, b), climbs ? lower - upper : upper - lower);
    }
}

static bool fill(const assay_tessellator *mesh, assay_pixel_rect box, uint8_t *coverage) {
    const size_t stride = (size_t)box.width + 1;
    float *steps = assay_allocate(stride * box.height, sizeof *steps);
    if (!steps)
        return false;
    const assay_point corner = {box.x, box.y}, *points = mesh->points.items;
    for (size_t i = 0; i < mesh->borders.count; i++) {
        const assay_border border = mesh->borders.items[i];
        add_border(&(grid){steps, box.width, box.height},
                   assay_point_minus(points[border.from], corner),
                   assay_point_minus(points[border.to], corner));
    }
    for (int y = 0; y < box.height; y++) {
        float area = 0;
        for (int x = 0; x < box.width; x++) {
            area += steps[y * stride + x];
            *coverage++ = (uint8_t)(ASSAY_CLAMP(area, 0, 1) * UINT8_MAX + 0.5f);
        }
    }
    assay_free(steps);
    return true;
}

assay_status assay_glyph_box(assay_point low, assay_point high, assay_pixel_rect *box,
                             assay_error *error) {
    const double x = floor(low.x) - 1, y = floor(low.y) - 1;
    const double width = ceil(high.x) + 1 - x, height = ceil(high.y) + 1 - y;
    if (!(width <= ASSAY_MAX_GLYPH_SIZE && height <= ASSAY_MAX_GLYPH_SIZE))
        return assay_fail(error, ASSAY_ERROR_LIMIT,
                          "%.0fx%.0f pixels are past the limit of %d a side", width, height,
                          ASSAY_MAX_GLYPH_SIZE);
    if (fabs(x) + fabs(y) > ASSAY_MAX_OUTLINE_REACH)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "it lies more than %d pixels from its pen",
                          ASSAY_MAX_OUTLINE_REACH);
    *box = (assay_pixel_rect){(int32_t)x, (int32_t)y, (int32_t)width, (int32_t)height};
    return ASSAY_OK;
}

static assay_status find_box(const assay_tessellator *mesh, const assay_pixel_rect *window,
                             assay_pixel_rect *box, assay_error *error) {
    assay_point low = mesh->points.items[0], high = low;
    for (size_t i = 1; i < mesh->points.count; i++) {
        const assay_point at = mesh->points.items[i];
        low = (assay_point){fmin(low.x, at.x), fmin(low.y, at.y)};
        high = (assay_point){fmax(high.x, at.x), fmax(high.y, at.y)};
    }
    if (!window)
        return assay_glyph_box(low, high, box, error);
    const int32_t x = (int32_t)fmax(floor(low.x), window->x);
    const int32_t y = (int32_t)fmax(floor(low.y), window->y);
    const int32_t width = (int32_t)fmin(ceil(high.x), window->x + window->width) - x;
    const int32_t height = (int32_t)fmin(ceil(high.y), window->y + window->height) - y;
    if (width > 0 && height > 0)
        *box = (assay_pixel_rect){x, y, width, height};
    return ASSAY_OK;
}

assay_status assay_coverage_of(const assay_outline *outline, const assay_pixel_rect *window,
                               assay_coverage *coverage, assay_error *error) {
    *coverage = (assay_coverage){0};
    assay_tessellator mesh = {0};
    assay_status status = assay_tessellate(&mesh, outline, 1, ASSAY_FILL_NONZERO, error);
    if (status == ASSAY_OK && mesh.indices.count)
        status = find_box(&mesh, window, &coverage->box, error);
    if (coverage->box.width) {
        coverage->shares = assay_allocate(coverage->box.width, coverage->box.height);
        if (!coverage->shares || !fill(&mesh, coverage->box, coverage->shares))
            status = assay_fail_memory(error);
    }
    assay_tessellator_free(&mesh);
    return status;
}
