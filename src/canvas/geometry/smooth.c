// Anti-aliasing by geometry. The border is moved half a pixel inwards and half a pixel outwards;
// the inner contours are filled, and a fringe fades from them to the outer ones.
#include "geometry/sweep.h"

#include <math.h>
#include <stdlib.h>

/// A corner that turns by less than this sine is none.
static const double STRAIGHT = 1e-5;
/// An edge shorter than this, in pixels, has no direction worth following.
static const double SHORTEST_EDGE = 1.0 / 32;
/// Keeps the point of a sharp corner within two pixels of it.
static const double LEAST_SPREAD = 1.0 / 8;

/// A point of the fill that lies on an edge of an inner contour.
typedef struct junction {
    uint32_t source, point;
    double along;
} junction;

typedef struct smoother {
    assay_tessellator *mesh;
    ASSAY_ARRAY(assay_point) loop;
    assay_outline inner;
    ASSAY_ARRAY(assay_point) outer; ///< in step with the inner points
    ASSAY_ARRAY(junction) junctions;
} smoother;

static bool is_straight(assay_point before, assay_point at, assay_point after) {
    return fabs(assay_point_cross(assay_point_normal(before, at), assay_point_normal(at, after))) <
           STRAIGHT;
}

static bool is_too_near(assay_point before, assay_point at, assay_point after) {
    (void)after;
    return assay_point_length(assay_point_minus(at, before)) < SHORTEST_EDGE;
}

static void drop_points(smoother *job, bool (*is_idle)(assay_point, assay_point, assay_point)) {
    assay_point *points = job->loop.items;
    const size_t count = job->loop.count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_idle(points[kept ? kept - 1 : count - 1], points[i], points[(i + 1) % count]))
            points[kept++] = points[i];
    }
    job->loop.count = kept;
}

/// Adds the inner and outer contour of the loop.
static bool offset_loop(smoother *job) {
    drop_points(job, is_straight);
    drop_points(job, is_too_near);
    const assay_point *points = job->loop.items;
    const uint32_t count = (uint32_t)job->loop.count;
    if (count < 3)
        return true;
    bool fits = ASSAY_PUSH(&job->inner.contours,
                           (assay_contour){(uint32_t)job->inner.points.count, count, true});
    for (uint32_t i = 0; fits && i < count; i++) {
        const assay_point in = assay_point_normal(points[(i + count - 1) % count], points[i]);
        const assay_point out = assay_point_normal(points[i], points[(i + 1) % count]);
        const assay_point outwards = {in.x + out.x, in.y + out.y};
        const double half = 0.5 / fmax(1 + assay_point_dot(in, out), LEAST_SPREAD);
        fits = ASSAY_PUSH(&job->inner.points,
                          assay_sweep_snap(assay_point_along(points[i], outwards, -half))) &&
               ASSAY_PUSH(&job->outer, assay_point_along(points[i], outwards, half));
    }
    return fits;
}

/// Joins the borders into loops: as many leave each point as arrive there.
static bool offset_borders(smoother *job) {
    const assay_tessellator *mesh = job->mesh;
    // For each point, a list of the borders that leave it, counted from 1.
    uint32_t *leaving = assay_allocate(mesh->points.count + mesh->borders.count, sizeof *leaving);
    if (!leaving)
        return false;
    uint32_t *later = leaving + mesh->points.count;
    for (uint32_t i = 0; i < mesh->borders.count; i++) {
        later[i] = leaving[mesh->borders.items[i].from];
        leaving[mesh->borders.items[i].from] = i + 1;
    }
    bool fits = true;
    for (uint32_t start = 0; fits && start < mesh->points.count; start++) {
        job->loop.count = 0;
        for (uint32_t point = start; fits && leaving[point];) {
            const uint32_t border = leaving[point] - 1;
            fits = ASSAY_PUSH(&job->loop, mesh->points.items[point]);
            leaving[point] = later[border];
            point = mesh->borders.items[border].to;
        }
        fits = fits && offset_loop(job);
    }
    assay_free(leaving);
    return fits;
}

static int compare_junctions(const void *left, const void *right) {
    const junction *a = left, *b = right;
    if (a->source != b->source)
        return a->source < b->source ? -1 : 1;
    if (a->along != b->along)
        return a->along < b->along ? -1 : 1;
    return (a->point > b->point) - (a->point < b->point);
}

/// The fringe has to pass through the points at which the fill has split its edges.
static bool list_junctions(smoother *job) {
    const assay_tessellator *mesh = job->mesh;
    for (size_t i = 0; i < 2 * mesh->borders.count; i++) {
        const assay_border border = mesh->borders.items[i / 2];
        const uint32_t point = i % 2 ? border.to : border.from;
        if (border.source == UINT32_MAX)
            continue;
        const double along = assay_point_length(
            assay_point_minus(mesh->points.items[point], job->inner.points.items[border.source]));
        if (!ASSAY_PUSH(&job->junctions, (junction){border.source, point, along}))
            return false;
    }
    if (job->junctions.count)
        qsort(job->junctions.items, job->junctions.count, sizeof(junction), compare_junctions);
    return true;
}

/// Moves `*last` on to `next`, and fills the triangle between those two and `hub`.
static bool fan_to(assay_tessellator *mesh, uint32_t hub, uint32_t *last, uint32_t next) {
    const uint32_t from = *last;
    const assay_point a = mesh->points.items[from], b = mesh->points.items[next];
    *last = next;
    return (a.x == b.x && a.y == b.y) || assay_tessellator_add(mesh, hub, next, from);
}

static bool add_fringe(smoother *job) {
    assay_tessellator *mesh = job->mesh;
    const uint32_t count = (uint32_t)job->outer.count;
    const uint32_t inner = (uint32_t)mesh->points.count, outer = inner + count;
    assay_point *added = ASSAY_EXTEND(&mesh->points, 2 * (size_t)count);
    if (!added)
        return false;
    memcpy(added, job->inner.points.items, count * sizeof *added);
    memcpy(added + count, job->outer.items, count * sizeof *added);
    mesh->solid_count = outer;

    const junction *junctions = job->junctions.items;
    size_t passed = 0;
    bool fits = true;
    for (size_t c = 0; c < job->inner.contours.count; c++) {
        const assay_contour contour = job->inner.contours.items[c];
        for (uint32_t i = 0; fits && i < contour.count; i++) {
            const uint32_t from = contour.first + i, to = contour.first + (i + 1) % contour.count;
            uint32_t last = inner + from;
            for (; fits && passed < job->junctions.count && junctions[passed].source == from;
                 passed++)
                fits = fan_to(mesh, outer + from, &last, junctions[passed].point);
            fits = fits && fan_to(mesh, outer + from, &last, inner + to) &&
                   fan_to(mesh, outer + from, &last, outer + to);
        }
    }
    return fits;
}

static assay_status smooth(smoother *job, assay_error *error) {
    if (!offset_borders(job))
        return assay_fail_memory(error);
    ASSAY_TRY(assay_tessellate(job->mesh, &job->inner, 1, ASSAY_FILL_CLOCKWISE, error));
    if (job->outer.count && !(list_junctions(job) && add_fringe(job)))
        return assay_fail_memory(error);
    return ASSAY_OK;
}

assay_status assay_tessellator_smooth(assay_tessellator *tessellator, assay_error *error) {
    smoother job = {tessellator};
    const assay_status status = smooth(&job, error);
    ASSAY_ARRAY_FREE(&job.loop);
    assay_outline_free(&job.inner);
    ASSAY_ARRAY_FREE(&job.outer);
    ASSAY_ARRAY_FREE(&job.junctions);
    return status;
}
