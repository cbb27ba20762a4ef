// The shape class: from an outline and a line style to triangles, made once for each copy.
#include "shape/shape.h"

#include "base/float_state.h"
#include "base/weights.h"
#include "canvas/tessellator.h"
#include "canvas/triangle_list.h"

#include <xxhash.h>

/// How far a chord may stray from its curve, in pixels.
static const double TOLERANCE = 0.05;

typedef struct assay_shape_cache {
    assay_shape_geometry geometry;
    /// The stops, points and path that the copy was made with.
    _Alignas(float) uint8_t owned[];
} assay_shape_cache;

static assay_status check_gradient(const assay_gradient *gradient, assay_error *error) {
    if (gradient->stop_count == 0)
        return ASSAY_OK;
    if (gradient->stop_count > ASSAY_MAX_GRADIENT_STOPS)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "%u stops are past the limit of %d",
                          gradient->stop_count, ASSAY_MAX_GRADIENT_STOPS);
    for (uint32_t i = 0; i < gradient->stop_count; i++) {
        const float at = gradient->stops[i].at;
        if (!(at >= (i ? gradient->stops[i - 1].at : 0) && at <= 1))
            return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                              "stop %u is at %g, but stops must rise from 0 to 1", i, at);
    }
    const bool radial = gradient->radius.x > 0 && gradient->radius.y > 0;
    const bool linear = gradient->radius.x == 0 && gradient->radius.y == 0 &&
                        (gradient->from.x != gradient->to.x || gradient->from.y != gradient->to.y);
    if (!(radial || linear) || (unsigned)gradient->spread > ASSAY_SPREAD_REFLECT)
        return assay_fail(
            error, ASSAY_ERROR_ARGUMENT,
            "a gradient needs a radius above 0, or `from` and `to` apart, and a known spread");
    return ASSAY_OK;
}

static assay_status check(const assay_shape *shape, assay_error *error) {
    ASSAY_TRY(assay_fail_within(error, check_gradient(&shape->fill.gradient, error), "the fill"));
    ASSAY_TRY(
        assay_fail_within(error, check_gradient(&shape->stroke.gradient, error), "the stroke"));
    if (!(shape->line.width >= 0 && shape->resolution >= 0))
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "a shape's stroke width and resolution cannot be negative");
    if ((unsigned)shape->fill_rule > ASSAY_FILL_EVEN_ODD ||
        (unsigned)shape->line.join > ASSAY_JOIN_BEVEL ||
        (unsigned)shape->line.cap > ASSAY_CAP_SQUARE)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "unknown fill rule, join or cap");
    return ASSAY_OK;
}

typedef struct builder {
    const assay_shape *shape;
    assay_shape_geometry *geometry;
    assay_error *error;
    double scale;
    assay_outline path, stroke;
    assay_tessellator mesh;
} builder;

static assay_status add_region(builder *job, const assay_outline *outline, assay_fill_rule rule,
                               float coverage) {
    assay_tessellator *mesh = &job->mesh;
    ASSAY_TRY(assay_tessellate(mesh, outline, job->scale, rule, job->error));
    if (!job->shape->aliased)
        ASSAY_TRY(assay_tessellator_smooth(mesh, job->error));
    if (mesh->indices.count == 0)
        return ASSAY_OK;
    assay_shape_corner *corners = ASSAY_EXTEND(&job->geometry->corners, mesh->indices.count);
    if (!corners)
        return assay_fail_memory(job->error);
    for (size_t i = 0; i < mesh->indices.count; i++) {
        const uint32_t index = mesh->indices.items[i];
        const assay_point at = mesh->points.items[index];
        corners[i] = (assay_shape_corner){{(float)(at.x / job->scale), (float)(at.y / job->scale)},
                                          index < mesh->solid_count ? coverage : 0};
        job->geometry->bounds = assay_bounds_add(job->geometry->bounds, corners[i].position);
    }
    return ASSAY_OK;
}

/// A smooth stroke under a pixel wide is drawn one pixel wide, and fainter.
static assay_status add_stroke(builder *job) {
    assay_line_style line = job->shape->line;
    const double width = assay_or_one(line.width);
    line.width = (float)(job->shape->aliased ? width : fmax(width, 1 / job->scale));
    assay_outline_stroke(&job->path, &line, &job->stroke);
    return add_region(job, &job->stroke, ASSAY_FILL_NONZERO, (float)fmin(width / line.width, 1));
}

static assay_status build(builder *job) {
    const assay_shape *shape = job->shape;
    assay_shape_geometry *geometry = job->geometry;
    geometry->corners.count = 0;
    geometry->bounds = assay_bounds_empty();
    assay_outline_reset(&job->path, TOLERANCE / job->scale);
    if (shape->rect.width != 0 || shape->rect.height != 0)
        assay_outline_add_rect(&job->path, shape->rect, shape->radius);
    assay_outline_add_points(&job->path, shape->points, shape->point_count, shape->closed);
    ASSAY_TRY(assay_outline_add_path(&job->path, shape->path ? shape->path : "", job->error));
    if (assay_paint_shows(&shape->fill))
        ASSAY_TRY(add_region(job, &job->path, shape->fill_rule, 1));
    geometry->fill_count = geometry->corners.count;
    return assay_paint_shows(&shape->stroke) ? add_stroke(job) : ASSAY_OK;
}

static uint64_t key_of(const assay_shape *shape) {
    const struct {
        assay_rect rect;
        assay_vec2 radius;
        assay_line_style line;
        float resolution;
        uint32_t fill_rule, closed, aliased, fills, strokes;
    } style = {shape->rect,
               shape->radius,
               shape->line,
               shape->resolution,
               shape->fill_rule,
               shape->closed,
               shape->aliased,
               assay_paint_shows(&shape->fill),
               assay_paint_shows(&shape->stroke)};
    uint64_t key = XXH3_64bits(&style, sizeof style);
    key = XXH3_64bits_withSeed(shape->points, shape->point_count * sizeof *shape->points, key);
    return XXH3_64bits_withSeed(shape->path, shape->path ? strlen(shape->path) : 0, key) | 1;
}

/// A copy is tessellated where there is no registry, and booked when it is first measured.
static void book(assay_shape_geometry *geometry, const assay_resources *resources) {
    if (resources && !geometry->is_booked)
        assay_work_add(assay_resources_work(resources), ASSAY_WORK_SHAPE,
                       geometry->corners.count * ASSAY_WEIGHT_CORNER);
    geometry->is_booked |= resources != NULL;
}

assay_status assay_shape_geometry_of(const assay_shape *shape, const assay_resources *resources,
                                     assay_shape_geometry *scratch,
                                     const assay_shape_geometry **geometry, assay_error *error) {
    builder job = {shape, shape->cache ? &shape->cache->geometry : scratch, error,
                   assay_or_one(shape->resolution)};
    *geometry = job.geometry;
    ASSAY_TRY(check(shape, error));
    const uint64_t key = key_of(shape);
    if (job.geometry->key == key) {
        book(job.geometry, resources);
        return ASSAY_OK;
    }
    const assay_float_state callers = assay_float_state_enter();
    const assay_status status = build(&job);
    assay_float_state_leave(callers);
    job.geometry->key = status == ASSAY_OK ? key : 0;
    job.geometry->is_booked = false;
    book(job.geometry, resources);
    assay_outline_free(&job.path);
    assay_outline_free(&job.stroke);
    assay_tessellator_free(&job.mesh);
    return status;
}

static assay_bounds shape_bounds(const assay_drawable *drawable, const assay_resources *resources) {
    assay_shape_geometry scratch = {0};
    const assay_shape_geometry *geometry;
    const assay_status status = assay_shape_geometry_of((const assay_shape *)drawable, resources,
                                                        &scratch, &geometry, NULL);
    ASSAY_ARRAY_FREE(&scratch.corners);
    return status == ASSAY_OK ? geometry->bounds : assay_bounds_everything();
}

static bool shape_contains(const assay_drawable *drawable, const assay_resources *resources,
                           assay_vec2 point) {
    assay_shape_geometry scratch = {0};
    const assay_shape_geometry *geometry;
    const bool contains =
        assay_shape_geometry_of((const assay_shape *)drawable, resources, &scratch, &geometry,
                                NULL) == ASSAY_OK &&
        assay_triangle_list_contains(&(assay_triangle_list){geometry->corners.items,
                                                            sizeof(assay_shape_corner),
                                                            offsetof(assay_shape_corner, position),
                                                            (uint32_t)geometry->corners.count},
                                     point);
    ASSAY_ARRAY_FREE(&scratch.corners);
    return contains;
}

static assay_revision shape_revision(const assay_drawable *drawable,
                                     const assay_resources *resources) {
    (void)drawable, (void)resources;
    return (assay_revision){0};
}

static void release_shape(assay_drawable *copy) {
    assay_shape_cache *cache = ((assay_shape *)copy)->cache;
    ASSAY_ARRAY_FREE(&cache->geometry.corners);
    assay_free(cache);
}

static assay_status retain_shape(assay_drawable *copy, assay_error *error) {
    assay_shape *shape = (assay_shape *)copy;
    const size_t fill = shape->fill.gradient.stop_count * sizeof(assay_gradient_stop);
    const size_t stroke = shape->stroke.gradient.stop_count * sizeof(assay_gradient_stop);
    const size_t points = shape->point_count * sizeof(assay_vec2);
    const size_t path = shape->path ? strlen(shape->path) + 1 : 0;
    shape->cache = assay_allocate(1, sizeof *shape->cache + fill + stroke + points + path);
    if (!shape->cache)
        return assay_fail_memory(error);
    void *room = shape->cache->owned;
    shape->fill.gradient.stops = assay_keep(&room, shape->fill.gradient.stops, fill);
    shape->stroke.gradient.stops = assay_keep(&room, shape->stroke.gradient.stops, stroke);
    shape->points = assay_keep(&room, shape->points, points);
    shape->path = assay_keep(&room, shape->path, path);

    const assay_shape_geometry *geometry;
    const assay_status status = assay_shape_geometry_of(shape, NULL, NULL, &geometry, error);
    if (status != ASSAY_OK)
        release_shape(copy);
    return status;
}

const assay_drawable_class assay_shape_class = {
    .name = "shape",
    .size = sizeof(assay_shape),
    .bounds = shape_bounds,
    .contains = shape_contains,
    .revision = shape_revision,
    .retain = retain_shape,
    .release = release_shape,
};
