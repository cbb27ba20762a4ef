// Coverage by area. Each piece of the border adds what lies to its right, or takes it away; those
// steps are noted where they happen, and summed along the row. The tessellator has merged contours
// that overlap, so the sum is exact there too.
#include "text/atlas.h"

#include <math.h>

/// Notes a piece of border that stays within one row, and climbs `rise` of its height.
static void add_to_row(float *steps, double left, double right, double rise) {
    for (int column = (int)left; column <= (int)right; column++) {
        const double from = fmax(left, column), to = fmin(right, column + 1);
        const double height = right > left ? rise * (to - from) / (right - left) : rise;
        const double left_share = (from + to) / 2 - column;
        steps[column] += (float)(height * (1 - left_share));
        steps[column + 1] += (float)(height * left_share);
    }
}

static void add_border(float *steps, size_t stride, assay_point from, assay_point to) {
    if (from.y == to.y)
        return;
    const bool climbs = to.y < from.y;
    const assay_point top = climbs ? to : from, way = assay_point_minus(climbs ? from : to, top);
    const double bottom = fmax(from.y, to.y);
    for (int row = (int)top.y; row < bottom; row++) {
        const double upper = fmax(top.y, row), lower = fmin(bottom, row + 1);
        const double a = top.x + way.x * ((upper - top.y) / way.y);
        const double b = top.x + way.x * ((lower - top.y) / way.y);
        add_to_row(steps + row * stride, fmin(a, b), fmax(a, b),
                   climbs ? lower - upper : upper - lower);
    }
}

bool assay_coverage_fill(const assay_tessellator *mesh, assay_pixel_rect box, uint8_t *coverage) {
    const size_t stride = (size_t)box.width + 1;
    float *steps = assay_allocate(stride * box.height, sizeof *steps);
    if (!steps)
        return false;
    const assay_point corner = {box.x, box.y}, *points = mesh->points.items;
    for (size_t i = 0; i < mesh->borders.count; i++) {
        const assay_border border = mesh->borders.items[i];
        add_border(steps, stride, assay_point_minus(points[border.from], corner),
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
