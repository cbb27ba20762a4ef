// The canvas's shapes: outlines, turned into triangles for their fill and their stroke.
#include "canvas.h"

#include <math.h>

enum {
    /// The most chords of a quarter of an ellipse.
    MAX_ARC_STEPS = 64,
    /// A mitre reaches at most this many half widths from its corner.
    MITER_LIMIT = 4,
};

typedef struct outline {
    const assay_vec2 *points;
    uint32_t count;
    bool closed;
} outline;

static assay_vec2 minus(assay_vec2 a, assay_vec2 b) {
    return (assay_vec2){a.x - b.x, a.y - b.y};
}

static bool same_point(assay_vec2 a, assay_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

/// The edge from point `index` to the next, around the outline.
static assay_vec2 edge_of(outline shape, uint32_t index) {
    return minus(shape.points[(index + 1) % shape.count], shape.points[index % shape.count]);
}

/// It is convex if it always turns the same way, and goes down and up only once.
static bool is_convex(outline shape) {
    bool turns_left = false, turns_right = false;
    uint32_t reversals = 0;
    float heading = 0;
    for (uint32_t i = 0; i < shape.count; i++) {
        const assay_vec2 edge = edge_of(shape, i), next = edge_of(shape, i + 1);
        const float turn = edge.x * next.y - edge.y * next.x;
        turns_left |= turn < 0;
        turns_right |= turn > 0;
        reversals += edge.y * heading < 0;
        heading = edge.y != 0 ? edge.y : heading;
    }
    return !(turns_left && turns_right) && reversals <= 2;
}

static assay_status fill_convex(assay_canvas *canvas, outline shape, assay_color color) {
    const uint32_t count = 3 * (shape.count - 2);
    assay_vertex *vertices = ASSAY_ARENA_NEW(&canvas->arena, assay_vertex, count);
    if (!vertices)
        return assay_fail_memory(canvas->error);
    for (uint32_t i = 0; i < count; i++)
        vertices[i] = (assay_vertex){shape.points[i % 3 ? i / 3 + i % 3 : 0], .color = color};
    return assay_canvas_add_triangles(
        canvas, (assay_triangles){.vertices = vertices, .vertex_count = count});
}

/// Fills the outline's bounds, clipped to it.
static assay_status fill_even_odd(assay_canvas *canvas, outline shape, assay_color color) {
    assay_bounds box = assay_bounds_empty();
    for (const assay_vec2 *point = shape.points; point < shape.points + shape.count; point++)
        box = assay_bounds_union(box, (assay_bounds){point->x, point->y, point->x, point->y});
    const assay_vec2 corners[] = {{box.min_x, box.min_y},
                                  {box.max_x, box.min_y},
                                  {box.max_x, box.max_y},
                                  {box.min_x, box.max_y}};
    ASSAY_TRY(assay_canvas_save(canvas));
    assay_status status = assay_canvas_clip(
        canvas, &(assay_clip){.points = shape.points, .point_count = shape.count});
    if (status == ASSAY_OK)
        status = fill_convex(canvas, (outline){corners, ASSAY_COUNT(corners)}, color);
    const assay_status restored = assay_canvas_restore(canvas);
    return status == ASSAY_OK ? restored : status;
}

static assay_vec2 normal_of(assay_vec2 edge) {
    const float length = sqrtf(edge.x * edge.x + edge.y * edge.y);
    return length > 0 ? (assay_vec2){-edge.y / length, edge.x / length} : (assay_vec2){0};
}

/// From a point to one side of a stroke of half width 1.
static assay_vec2 miter_at(outline shape, uint32_t index) {
    const bool is_first = !shape.closed && index == 0;
    const bool is_last = !shape.closed && index == shape.count - 1;
    const assay_vec2 in = normal_of(edge_of(shape, is_first ? 0 : index + shape.count - 1));
    const assay_vec2 out = normal_of(edge_of(shape, is_last ? index - 1 : index));
    const float cosine = in.x * out.x + in.y * out.y;
    const float divisor = ASSAY_MAX(1 + cosine, 2.0f / (MITER_LIMIT * MITER_LIMIT));
    return (assay_vec2){(in.x + out.x) / divisor, (in.y + out.y) / divisor};
}

/// Neighbouring quads share their mitred ends, so a translucent stroke does not overlap itself.
static assay_status stroke(assay_canvas *canvas, outline shape, const assay_canvas_paint *paint) {
    static const uint32_t quad[] = {0, 1, 2, 2, 1, 3};
    const uint32_t vertex_count = 2 * shape.count;
    const uint32_t index_count = 6 * (shape.closed ? shape.count : shape.count - 1);
    assay_vertex *vertices = ASSAY_ARENA_NEW(&canvas->arena, assay_vertex, vertex_count);
    uint32_t *indices = ASSAY_ARENA_NEW(&canvas->arena, uint32_t, index_count);
    if (!vertices || !indices)
        return assay_fail_memory(canvas->error);
    for (uint32_t i = 0; i < vertex_count; i++) {
        const assay_vec2 point = shape.points[i / 2], miter = miter_at(shape, i / 2);
        const float reach = (i % 2 ? 0.5f : -0.5f) * paint->stroke_width;
        vertices[i] = (assay_vertex){{point.x + miter.x * reach, point.y + miter.y * reach},
                                     .color = paint->stroke};
    }
    for (uint32_t i = 0; i < index_count; i++)
        indices[i] = (i / 6 * 2 + quad[i % 6]) % vertex_count;
    return assay_canvas_add_triangles(
        canvas, (assay_triangles){{0}, {0}, vertices, vertex_count, indices, index_count});
}

/// Copies the outline without the points that repeat their neighbour, which have no direction.
static assay_status drop_repeats(assay_canvas *canvas, outline *shape) {
    assay_vec2 *kept = ASSAY_ARENA_NEW(&canvas->arena, assay_vec2, shape->count);
    if (!kept)
        return assay_fail_memory(canvas->error);
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->count; i++)
        if (count == 0 || !same_point(kept[count - 1], shape->points[i]))
            kept[count++] = shape->points[i];
    if (shape->closed && count > 1 && same_point(kept[0], kept[count - 1]))
        count--;
    shape->points = kept;
    shape->count = count;
    return ASSAY_OK;
}

static assay_status paint_outline(assay_canvas *canvas, outline shape, bool known_convex,
                                  const assay_canvas_paint *paint) {
    if (shape.count > UINT32_MAX / 6)
        return assay_fail(canvas->error, ASSAY_ERROR_LIMIT, "a shape of %u points is too large",
                          shape.count);
    ASSAY_TRY(drop_repeats(canvas, &shape));
    shape.closed &= shape.count > 2;
    if (shape.closed && paint->fill.a > 0)
        ASSAY_TRY((known_convex || is_convex(shape) ? fill_convex : fill_even_odd)(canvas, shape,
                                                                                   paint->fill));
    if (shape.count > 1 && paint->stroke.a > 0 && paint->stroke_width > 0)
        ASSAY_TRY(stroke(canvas, shape, paint));
    return ASSAY_OK;
}

/// Enough chords to a quarter that none strays more than a quarter of a unit from its arc.
static uint32_t arc_steps(const assay_canvas *canvas, assay_vec2 radii) {
    const assay_affine t = canvas->state.placement.transform;
    const float scale = sqrtf(ASSAY_MAX(t.a * t.a + t.b * t.b, t.c * t.c + t.d * t.d));
    const float steps = (float)ASSAY_PI / 4 * sqrtf(2 * scale * ASSAY_MAX(radii.x, radii.y));
    return (uint32_t)ceilf(ASSAY_CLAMP(steps, 1, MAX_ARC_STEPS));
}

/// Paints four quarters of an ellipse, each about a corner of `centers`.
static assay_status paint_rounded(assay_canvas *canvas, assay_bounds centers, assay_vec2 radii,
                                  const assay_canvas_paint *paint) {
    const assay_vec2 corners[] = {{centers.max_x, centers.max_y},
                                  {centers.min_x, centers.max_y},
                                  {centers.min_x, centers.min_y},
                                  {centers.max_x, centers.min_y}};
    const uint32_t steps = arc_steps(canvas, radii);
    assay_vec2 points[4 * (MAX_ARC_STEPS + 1)];
    uint32_t count = 0;
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        for (uint32_t step = 0; step <= steps; step++) {
            const assay_sin_cos angle =
                assay_sin_cos_degrees(90.0 * (quarter + (double)step / steps));
            points[count++] = (assay_vec2){corners[quarter].x + radii.x * (float)angle.cos,
                                           corners[quarter].y + radii.y * (float)angle.sin};
        }
    }
    return paint_outline(canvas, (outline){points, count, true}, true, paint);
}

assay_status assay_canvas_rect(assay_canvas *canvas, assay_rect rect, float radius,
                               const assay_canvas_paint *paint) {
    const float right = rect.x + rect.width, bottom = rect.y + rect.height;
    const assay_bounds box = assay_bounds_union((assay_bounds){rect.x, rect.y, rect.x, rect.y},
                                                (assay_bounds){right, bottom, right, bottom});
    const float most = ASSAY_MIN(fabsf(rect.width), fabsf(rect.height)) / 2;
    const float r = ASSAY_CLAMP(radius, 0, most);
    return paint_rounded(canvas,
                         (assay_bounds){box.min_x + r, box.min_y + r, box.max_x - r, box.max_y - r},
                         (assay_vec2){r, r}, paint);
}

assay_status assay_canvas_ellipse(assay_canvas *canvas, assay_vec2 center, assay_vec2 radii,
                                  const assay_canvas_paint *paint) {
    return paint_rounded(canvas, (assay_bounds){center.x, center.y, center.x, center.y},
                         (assay_vec2){fabsf(radii.x), fabsf(radii.y)}, paint);
}

assay_status assay_canvas_polygon(assay_canvas *canvas, const assay_vec2 *points, uint32_t count,
                                  const assay_canvas_paint *paint) {
    return paint_outline(canvas, (outline){points, count, true}, false, paint);
}

assay_status assay_canvas_line(assay_canvas *canvas, const assay_vec2 *points, uint32_t count,
                               const assay_canvas_paint *paint) {
    return paint_outline(canvas, (outline){points, count, false}, false, paint);
}
