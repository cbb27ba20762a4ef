/// Outlines: contours of straight edges, built from lines, curves and arcs.
///
/// The canvas's shapes, vector shapes and glyphs all pass through here. The arithmetic is IEEE
/// double and our own trigonometry, so it is the same on every machine.
#pragma once

#include "assay/math.h"
#include "assay/path.h"
#include "base/memory.h"

/// The most points of an outline, once its curves are flattened.
enum {
    ASSAY_MAX_OUTLINE_POINTS = 1 << 20
};

/// A point or a direction.
typedef struct assay_point {
    double x, y;
} assay_point;

/// A run of an outline's points. No two neighbours are equal.
typedef struct assay_contour {
    uint32_t first, count;
    bool closed;
} assay_contour;

/// Zero is empty; call assay_outline_reset before building. The first failure sticks, so one
/// assay_outline_check at the end does.
typedef struct assay_outline {
    ASSAY_ARRAY(assay_point) points;
    ASSAY_ARRAY(assay_contour) contours;
    double tolerance; ///< how far a chord may stray from its curve
    assay_point pen;
    bool drawing; ///< the pen is at the end of the last contour
    assay_status status;
} assay_outline;

/// A part of an ellipse. Angles are in degrees, clockwise.
typedef struct assay_arc {
    assay_point center, radii;
    double start, sweep;
    double tilt; ///< of the ellipse's axes
} assay_arc;

/// Empties an outline, and keeps its memory.
void assay_outline_reset(assay_outline *outline, double tolerance);

/// Frees the memory.
void assay_outline_free(assay_outline *outline);

/// Reports the failure that has stuck, if any.
assay_status assay_outline_check(const assay_outline *outline, assay_error *error);

/// Lifts the pen, and puts it down at `to`.
void assay_outline_move(assay_outline *outline, assay_point to);

/// Draws a straight edge.
void assay_outline_line(assay_outline *outline, assay_point to);

/// Draws a quadratic Bézier curve.
void assay_outline_quadratic(assay_outline *outline, assay_point control, assay_point to);

/// Draws a cubic Bézier curve.
void assay_outline_cubic(assay_outline *outline, assay_point first, assay_point second,
                         assay_point to);

/// Draws an arc that starts at the pen and ends at `to`.
void assay_outline_arc(assay_outline *outline, const assay_arc *arc, assay_point to);

/// Closes the contour, and leaves the pen at its start.
void assay_outline_close(assay_outline *outline);

/// Adds a contour through the points.
void assay_outline_add_points(assay_outline *outline, const assay_vec2 *points, uint32_t count,
                              bool closed);

/// Adds a clockwise rectangle. Its corners are rounded by `radii`, up to a whole ellipse.
void assay_outline_add_rect(assay_outline *outline, assay_rect rect, assay_vec2 radii);

/// Adds SVG path data. A mistake in it is reported with the position of its character.
assay_status assay_outline_add_path(assay_outline *outline, const char *path, assay_error *error);

/// Makes `stroke` the outline of what a pen covers along `path`, to be filled by the nonzero rule.
void assay_outline_stroke(const assay_outline *path, const assay_line_style *style,
                          assay_outline *stroke);

/// `a - b`.
static inline assay_point assay_point_minus(assay_point a, assay_point b) {
    return (assay_point){a.x - b.x, a.y - b.y};
}

/// `from + distance * direction`.
static inline assay_point assay_point_along(assay_point from, assay_point direction,
                                            double distance) {
    return (assay_point){from.x + direction.x * distance, from.y + direction.y * distance};
}

/// The dot product.
static inline double assay_point_dot(assay_point a, assay_point b) {
    return a.x * b.x + a.y * b.y;
}

/// Positive if `b` turns clockwise from `a`.
static inline double assay_point_cross(assay_point a, assay_point b) {
    return a.x * b.y - a.y * b.x;
}

/// The distance from the origin.
static inline double assay_point_length(assay_point a) {
    return __builtin_sqrt(assay_point_dot(a, a));
}

/// The unit vector to the left of the way from one point to another; zero if they are equal.
static inline assay_point assay_point_normal(assay_point from, assay_point to) {
    const assay_point way = assay_point_minus(to, from);
    const double length = assay_point_length(way);
    return length > 0 ? (assay_point){way.y / length, -way.x / length} : (assay_point){0};
}
