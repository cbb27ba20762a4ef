// The canvas's shapes: outlines, turned into triangles for their fill and their stroke.
#include "canvas.h"

#include "base/float_state.h"

#include <math.h>

/// How far a chord may stray from its arc, in pixels.
static const double TOLERANCE = 0.25;

/// The pixels to a unit under the current transform, along its longer axis.
static double current_scale(const assay_canvas *canvas) {
    const assay_affine t = canvas->state.placement.transform;
    const double scale = fmax(assay_point_length((assay_point){t.a, t.b}),
                              assay_point_length((assay_point){t.c, t.d}));
    return scale > 0 ? scale : 1;
}

/// Draws triangles of points that are `scale` to a unit. `indices` are in the arena.
static assay_status add_triangles(assay_canvas *canvas, const assay_point *points, size_t count,
                                  double scale, const uint32_t *indices, size_t index_count,
                                  assay_color color) {
    assay_vertex *vertices = ASSAY_ARENA_NEW(&canvas->arena, assay_vertex, count);
    if (!vertices || !indices)
        return assay_fail_memory(canvas->error);
    for (size_t i = 0; i < count; i++)
        vertices[i] = (assay_vertex){{(float)(points[i].x / scale), (float)(points[i].y / scale)},
                                     .color = color};
    return assay_canvas_add_triangles(
        canvas,
        (assay_triangles){{0}, {0}, vertices, (uint32_t)count, indices, (uint32_t)index_count});
}

static assay_status fill_convex(assay_canvas *canvas, const assay_outline *outline,
                                assay_color color) {
    const size_t count = 3 * (outline->points.count - 2);
    uint32_t *fan = ASSAY_ARENA_NEW(&canvas->arena, uint32_t, count);
    for (uint32_t i = 0; fan && i < count; i++)
        fan[i] = i % 3 ? i / 3 + i % 3 : 0;
    return add_triangles(canvas, outline->points.items, outline->points.count, 1, fan, count,
                         color);
}

/// An outline that runs far off the screen is swept on a coarser grid, and is not refused.
static assay_status fill(assay_canvas *canvas, const assay_outline *outline, assay_fill_rule rule,
                         assay_color color) {
    double reach = 1;
    for (size_t i = 0; i < outline->points.count; i++)
        reach =
            fmax(reach, fmax(fabs(outline->points.items[i].x), fabs(outline->points.items[i].y)));
    const double scale =
        fmin(fmax(current_scale(canvas), 1), (ASSAY_MAX_OUTLINE_REACH - 1) / reach);
    assay_tessellator *mesh = &canvas->tessellator;
    ASSAY_TRY(assay_tessellate(mesh, outline, scale, rule, canvas->error));
    if (mesh->indices.count == 0)
        return ASSAY_OK;
    const uint32_t *indices = assay_arena_copy(&canvas->arena, mesh->indices.items,
                                               mesh->indices.count * sizeof *indices);
    return add_triangles(canvas, mesh->points.items, mesh->points.count, scale, indices,
                         mesh->indices.count, color);
}

/// A rectangle with rounded corners if there are no `points`.
typedef struct figure {
    assay_rect rect;
    assay_vec2 radii;
    const assay_vec2 *points;
    uint32_t count;
    bool open;
} figure;

static assay_status paint_figure(assay_canvas *canvas, const figure *shape,
                                 const assay_canvas_paint *paint) {
    assay_outline *outline = &canvas->outline;
    assay_outline_reset(outline, TOLERANCE / current_scale(canvas));
    if (shape->points)
        assay_outline_add_points(outline, shape->points, shape->count, !shape->open);
    else
        assay_outline_add_rect(outline, shape->rect, shape->radii);
    ASSAY_TRY(assay_outline_check(outline, canvas->error));
    if (!shape->open && paint->fill.a > 0 && outline->points.count > 2)
        ASSAY_TRY(shape->points ? fill(canvas, outline, ASSAY_FILL_EVEN_ODD, paint->fill)
                                : fill_convex(canvas, outline, paint->fill));
    if (paint->stroke.a == 0 || !(paint->stroke_width > 0))
        return ASSAY_OK;
    assay_outline_stroke(outline, &(assay_line_style){paint->stroke_width}, &canvas->stroke);
    return fill(canvas, &canvas->stroke, ASSAY_FILL_NONZERO, paint->stroke);
}

static assay_status draw(assay_canvas *canvas, figure shape, const assay_canvas_paint *paint) {
    const assay_float_state callers = assay_float_state_enter();
    const assay_status status = paint_figure(canvas, &shape, paint);
    assay_float_state_leave(callers);
    return status;
}

assay_status assay_canvas_rect(assay_canvas *canvas, assay_rect rect, float radius,
                               const assay_canvas_paint *paint) {
    radius = fminf(radius, fminf(fabsf(rect.width), fabsf(rect.height)) / 2);
    return draw(canvas, (figure){rect, {radius, radius}}, paint);
}

assay_status assay_canvas_ellipse(assay_canvas *canvas, assay_vec2 center, assay_vec2 radii,
                                  const assay_canvas_paint *paint) {
    const assay_rect box = {center.x - radii.x, center.y - radii.y, 2 * radii.x, 2 * radii.y};
    return draw(canvas, (figure){box, {fabsf(radii.x), fabsf(radii.y)}}, paint);
}

assay_status assay_canvas_polygon(assay_canvas *canvas, const assay_vec2 *points, uint32_t count,
                                  const assay_canvas_paint *paint) {
    return draw(canvas, (figure){.points = points, .count = count}, paint);
}

assay_status assay_canvas_line(assay_canvas *canvas, const assay_vec2 *points, uint32_t count,
                               const assay_canvas_paint *paint) {
    return draw(canvas, (figure){.points = points, .count = count, .open = true}, paint);
}
