// The outline of a stroke: up one side of a contour, and back down the other.
//
// It winds once around each edge's rectangle, each join and each cap, so the nonzero rule gives
// their union however they overlap.
#include "canvas/outline.h"

#include <math.h>

enum {
    DEFAULT_MITER_LIMIT = 4
};

/// The left side of a contour, as it is walked forwards or backwards.
typedef struct side {
    assay_outline *out;
    const assay_line_style *style;
    double reach; ///< half the width
    const assay_point *points;
    uint32_t count;
    bool backwards;
} side;

static assay_point point_at(const side *walk, uint32_t index) {
    index %= walk->count;
    return walk->points[walk->backwards ? walk->count - 1 - index : index];
}

/// Draws to the point that lies `distance` half widths along `way`, or starts there.
static void visit(const side *walk, assay_point at, assay_point way, double distance) {
    const assay_point to = assay_point_along(at, way, distance * walk->reach);
    if (!walk->out->drawing)
        assay_outline_move(walk->out, to);
    assay_outline_line(walk->out, to);
}

/// Swings clockwise about `at`, from one normal to another.
static void swing(const side *walk, assay_point at, assay_point from, assay_point to) {
    const double turn = assay_atan2(fabs(assay_point_cross(from, to)), assay_point_dot(from, to));
    const assay_arc arc = {at,
                           {walk->reach, walk->reach},
                           assay_atan2(from.y, from.x) * (180 / ASSAY_PI),
                           turn * (180 / ASSAY_PI)};
    assay_outline_arc(walk->out, &arc, assay_point_along(at, to, walk->reach));
}

static void add_join(const side *walk, uint32_t index) {
    const assay_point before = point_at(walk, index + walk->count - 1), at = point_at(walk, index);
    const assay_point after = point_at(walk, index + 1);
    const assay_point in = assay_point_normal(before, at), out = assay_point_normal(at, after);
    const double sine = assay_point_cross(in, out), spread = 1 + assay_point_dot(in, out);
    const double limit =
        walk->style->miter_limit > 0 ? walk->style->miter_limit : DEFAULT_MITER_LIMIT;
    const double room = fmin(assay_point_length(assay_point_minus(at, before)),
                             assay_point_length(assay_point_minus(after, at)));
    // On the inside of a turn the two sides cross, if both edges are long enough to get there.
    const bool inside = sine < 0;
    const bool sides_meet =
        inside ? 2 * walk->reach * -sine <= room * spread
               : walk->style->join == ASSAY_JOIN_MITER && spread * limit * limit >= 2;
    if (sides_meet) {
        visit(walk, at, (assay_point){in.x + out.x, in.y + out.y}, 1 / spread);
        return;
    }
    visit(walk, at, in, 1);
    if (inside)
        assay_outline_line(walk->out, at);
    else if (walk->style->join == ASSAY_JOIN_ROUND)
        swing(walk, at, in, out);
    visit(walk, at, out, 1);
}

/// Goes round an end, from the side that `normal` points to, to the other.
static void add_cap(const side *walk, assay_point at, assay_point normal) {
    const assay_point back = {-normal.x, -normal.y};
    if (walk->style->cap == ASSAY_CAP_SQUARE)
        at = assay_point_along(at, (assay_point){-normal.y, normal.x}, walk->reach);
    visit(walk, at, normal, 1);
    if (walk->style->cap == ASSAY_CAP_ROUND)
        swing(walk, at, normal, back);
    visit(walk, at, back, 1);
}

static void add_side(const side *walk, bool closed) {
    const uint32_t last = walk->count - 1;
    if (last == 0) {
        add_cap(walk, *walk->points, (assay_point){0, walk->backwards ? 1 : -1});
    } else if (closed) {
        for (uint32_t i = 0; i <= last; i++)
            add_join(walk, i);
    } else {
        for (uint32_t i = 1; i < last; i++)
            add_join(walk, i);
        add_cap(walk, point_at(walk, last),
                assay_point_normal(point_at(walk, last - 1), point_at(walk, last)));
    }
}

void assay_outline_stroke(const assay_outline *path, const assay_line_style *style,
                          assay_outline *stroke) {
    assay_outline_reset(stroke, path->tolerance);
    stroke->status = path->status;
    for (size_t i = 0; i < path->contours.count && stroke->status == ASSAY_OK; i++) {
        const assay_contour contour = path->contours.items[i];
        side walk = {stroke, style, style->width / 2.0, path->points.items + contour.first,
                     contour.count};
        add_side(&walk, contour.closed);
        if (contour.closed && contour.count > 1)
            assay_outline_close(stroke);
        walk.backwards = true;
        add_side(&walk, contour.closed);
        assay_outline_close(stroke);
    }
}
