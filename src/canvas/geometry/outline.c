// Building outlines: curves and arcs become chords.
#include "canvas/outline.h"

#include <math.h>

enum {
    /// The most chords of one curve or arc.
    MAX_CHORDS = 1024
};

void assay_outline_reset(assay_outline *outline, double tolerance) {
    outline->points.count = outline->contours.count = 0;
    *outline = (assay_outline){outline->points, outline->contours, tolerance};
}

void assay_outline_free(assay_outline *outline) {
    ASSAY_ARRAY_FREE(&outline->points);
    ASSAY_ARRAY_FREE(&outline->contours);
}

assay_status assay_outline_check(const assay_outline *outline, assay_error *error) {
    if (outline->status == ASSAY_ERROR_LIMIT)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "the outline passes the limit of %d points",
                          ASSAY_MAX_OUTLINE_POINTS);
    return outline->status == ASSAY_OK ? ASSAY_OK : assay_fail_memory(error);
}

static bool same_point(assay_point a, assay_point b) {
    return a.x == b.x && a.y == b.y;
}

static assay_contour *last_contour(const assay_outline *outline) {
    return &outline->contours.items[outline->contours.count - 1];
}

static void append(assay_outline *outline, assay_point point) {
    if (outline->status != ASSAY_OK)
        return;
    if (outline->points.count == ASSAY_MAX_OUTLINE_POINTS)
        outline->status = ASSAY_ERROR_LIMIT;
    else if (ASSAY_PUSH(&outline->points, point))
        last_contour(outline)->count++;
    else
        outline->status = ASSAY_ERROR_MEMORY;
}

void assay_outline_move(assay_outline *outline, assay_point to) {
    outline->pen = to;
    outline->drawing = false;
}

void assay_outline_line(assay_outline *outline, assay_point to) {
    if (!outline->drawing && outline->status == ASSAY_OK) {
        if (!ASSAY_PUSH(&outline->contours, (assay_contour){(uint32_t)outline->points.count}))
            outline->status = ASSAY_ERROR_MEMORY;
        append(outline, outline->pen);
    }
    if (!same_point(to, outline->pen))
        append(outline, to);
    outline->pen = to;
    outline->drawing = true;
}

void assay_outline_close(assay_outline *outline) {
    assay_outline_line(outline, outline->pen);
    if (outline->status != ASSAY_OK)
        return;
    assay_contour *contour = last_contour(outline);
    const assay_point start = outline->points.items[contour->first];
    if (contour->count > 1 && same_point(start, outline->pen)) {
        contour->count--;
        outline->points.count--;
    }
    contour->closed = true;
    assay_outline_move(outline, start);
}

/// A curve of this greatest second derivative strays from n chords by at most `bend / (8 n^2)`.
static uint32_t chords_for(const assay_outline *outline, double bend) {
    const double chords = ceil(sqrt(bend / (8 * outline->tolerance)));
    return outline->status == ASSAY_OK ? (uint32_t)ASSAY_CLAMP(chords, 1, MAX_CHORDS) : 1;
}

static assay_point between(assay_point a, assay_point b, double share) {
    return assay_point_along(a, assay_point_minus(b, a), share);
}

static double second_difference(assay_point a, assay_point b, assay_point c) {
    return assay_point_length(assay_point_minus(assay_point_minus(c, b), assay_point_minus(b, a)));
}

static assay_point on_quadratic(assay_point a, assay_point b, assay_point c, double t) {
    return between(between(a, b, t), between(b, c, t), t);
}

void assay_outline_quadratic(assay_outline *outline, assay_point control, assay_point to) {
    const assay_point from = outline->pen;
    const uint32_t chords = chords_for(outline, 2 * second_difference(from, control, to));
    for (uint32_t i = 1; i < chords; i++)
        assay_outline_line(outline, on_quadratic(from, control, to, (double)i / chords));
    assay_outline_line(outline, to);
}

void assay_outline_cubic(assay_outline *outline, assay_point first, assay_point second,
                         assay_point to) {
    const assay_point from = outline->pen;
    const uint32_t chords = chords_for(outline, 6 * fmax(second_difference(from, first, second),
                                                         second_difference(first, second, to)));
    for (uint32_t i = 1; i < chords; i++) {
        const double t = (double)i / chords;
        assay_outline_line(outline, between(on_quadratic(from, first, second, t),
                                            on_quadratic(first, second, to, t), t));
    }
    assay_outline_line(outline, to);
}

void assay_outline_arc(assay_outline *outline, const assay_arc *arc, assay_point to) {
    const double radians = arc->sweep * (ASSAY_PI / 180);
    const uint32_t chords =
        chords_for(outline, fmax(arc->radii.x, arc->radii.y) * radians * radians);
    const assay_sin_cos tilt = assay_sin_cos_degrees(arc->tilt);
    for (uint32_t i = 1; i < chords; i++) {
        const assay_sin_cos angle = assay_sin_cos_degrees(arc->start + arc->sweep * i / chords);
        const double x = arc->radii.x * angle.cos, y = arc->radii.y * angle.sin;
        assay_outline_line(outline, (assay_point){arc->center.x + (x * tilt.cos - y * tilt.sin),
                                                  arc->center.y + (x * tilt.sin + y * tilt.cos)});
    }
    assay_outline_line(outline, to);
}

void assay_outline_add_points(assay_outline *outline, const assay_vec2 *points, uint32_t count,
                              bool closed) {
    for (uint32_t i = 0; i < count; i++)
        (i ? assay_outline_line : assay_outline_move)(outline,
                                                      (assay_point){points[i].x, points[i].y});
    if (count && closed)
        assay_outline_close(outline);
}

void assay_outline_add_rect(assay_outline *outline, assay_rect rect, assay_vec2 radii) {
    const assay_point half = {fabs(rect.width) / 2, fabs(rect.height) / 2};
    const assay_point center = {rect.x + rect.width / 2.0, rect.y + rect.height / 2.0};
    const bool rounded = radii.x > 0 && radii.y > 0;
    const assay_point r = {rounded ? fmin(radii.x, half.x) : 0,
                           rounded ? fmin(radii.y, half.y) : 0};
    // The way out of the centre at 0, 90, 180, 270 and 360 degrees.
    static const assay_point ways[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 0}};
    for (int quarter = 0; quarter < 4; quarter++) {
        const assay_point start = ways[quarter], end = ways[quarter + 1];
        const assay_point pivot = {center.x + (start.x + end.x) * (half.x - r.x),
                                   center.y + (start.y + end.y) * (half.y - r.y)};
        (quarter ? assay_outline_line : assay_outline_move)(
            outline, (assay_point){pivot.x + start.x * r.x, pivot.y + start.y * r.y});
        assay_outline_arc(outline, &(assay_arc){pivot, r, 90 * quarter, 90},
                          (assay_point){pivot.x + end.x * r.x, pivot.y + end.y * r.y});
    }
    assay_outline_close(outline);
}
