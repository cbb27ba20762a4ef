/// Setup of lines and points, which become the same kind of record as a triangle.
#include "geometry/record.h"

#include <stdlib.h>

/// A place in window subpixels, by axis.
typedef struct place {
    int32_t at[2];
} place;

static void emit(const raster_sink *sink, const raster_shape *shape, const raster_edge *edges) {
    raster_sink_emit(sink, shape, edges);
}

static raster_area bounds_of(const place *places, int count) {
    raster_area bounds = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (const place *p = places; p < places + count; p++)
        bounds = (raster_area){ASSAY_MIN(bounds.x0, p->at[0]), ASSAY_MIN(bounds.y0, p->at[1]),
                               ASSAY_MAX(bounds.x1, p->at[0]), ASSAY_MAX(bounds.y1, p->at[1])};
    return bounds;
}

/// Covers the samples inside four corners that go round anticlockwise, as two triangles.
static void emit_quadrilateral(const raster_sink *sink, const raster_shape *shape,
                               const place corners[4]) {
    for (int half = 0; half < 2; half++) {
        raster_edge edges[RASTER_EDGE_COUNT];
        for (int i = 0; i < RASTER_EDGE_COUNT; i++) {
            const int32_t *from = corners[(2 * half + i) % 4].at;
            const int32_t *to = corners[(2 * half + (i + 1) % RASTER_EDGE_COUNT) % 4].at;
            edges[i] = raster_edge_between(from[0], from[1], to[0], to[1], 1);
        }
        emit(sink, shape, edges);
    }
}

/// Values change along a line, and not across it.
static void weigh_line(raster_shape *shape) {
    const int64_t x = shape->corners[1]->x - shape->corners[0]->x;
    const int64_t y = shape->corners[1]->y - shape->corners[0]->y;
    shape->weights[0] = raster_shape_weight(shape, x, y);
    shape->divisor = (double)(x * x + y * y);
}

/// The boundary, in subpixels along the major axis, between the pixels whose diamonds a line has
/// left by the time it gets to `end` and those that it has not. Ties break as if `end` were a hair
/// to the left, and a far finer hair lower.
static int32_t diamond_boundary(place end, int major, bool rising) {
    int32_t pixel[2], offset[2];
    for (int axis = 0; axis < 2; axis++) {
        pixel[axis] = (end.at[axis] - 1) >> RASTER_SUBPIXEL_BITS;
        offset[axis] = end.at[axis] - pixel[axis] * RASTER_SUBPIXELS - RASTER_HALF_PIXEL;
    }
    const bool inside = abs(offset[0]) + abs(offset[1]) - (offset[0] > 0) < RASTER_HALF_PIXEL;
    return (pixel[major] + (inside ? !rising : offset[major] > 0)) * RASTER_SUBPIXELS;
}

/// An aliased line: the diamond-exit rule picks its columns, and each has `width` pixels.
static void set_up_aliased_line(const raster_sink *sink, raster_shape *shape, const place ends[2],
                                int32_t width) {
    const int32_t x = ends[1].at[0] - ends[0].at[0], y = ends[1].at[1] - ends[0].at[1];
    const int major = abs(x) >= abs(y) ? 0 : 1, minor = 1 - major;
    const int32_t length = major == 0 ? x : y, half_width = width * RASTER_HALF_PIXEL;
    place extremes[4];
    for (int i = 0; i < 4; i++) {
        place lowest = ends[i / 2];
        lowest.at[minor] -= half_width - RASTER_HALF_PIXEL;
        extremes[i].at[major] = diamond_boundary(lowest, major, length > 0);
        extremes[i].at[minor] =
            ends[i / 2].at[minor] + (i % 2 ? 1 : -1) * (half_width + RASTER_SUBPIXELS);
    }
    if (!raster_shape_place(shape, sink->geometry, bounds_of(extremes, 4)))
        return;
    weigh_line(shape);
    const int64_t c = (int64_t)y * ends[0].at[0] - (int64_t)x * ends[0].at[1];
    const int64_t reach = (int64_t)half_width * abs(length);
    const raster_edge edges[RASTER_EDGE_COUNT] = {raster_edge_with_fill_rule(-y, x, reach + c),
                                                  raster_edge_with_fill_rule(y, -x, reach - c)};
    emit(sink, shape, edges);
}

/// A multisampled line: the rectangle around it.
static void set_up_smooth_line(const raster_sink *sink, raster_shape *shape, const place ends[2],
                               int32_t width) {
    const double x = ends[1].at[0] - ends[0].at[0], y = ends[1].at[1] - ends[0].at[1];
    const double scale = width * RASTER_HALF_PIXEL / __builtin_sqrt(x * x + y * y);
    const int32_t left_x = (int32_t)__builtin_floor(0.5 - y * scale);
    const int32_t left_y = (int32_t)__builtin_floor(0.5 + x * scale);
    const place corners[4] = {{{ends[0].at[0] - left_x, ends[0].at[1] - left_y}},
                              {{ends[1].at[0] - left_x, ends[1].at[1] - left_y}},
                              {{ends[1].at[0] + left_x, ends[1].at[1] + left_y}},
                              {{ends[0].at[0] + left_x, ends[0].at[1] + left_y}}};
    if (!raster_shape_place(shape, sink->geometry, bounds_of(corners, 4)))
        return;
    weigh_line(shape);
    emit_quadrilateral(sink, shape, corners);
}

void ASSAY_KERNEL(raster_set_up_line)(const raster_sink *sink, const raster_vertex *from,
                                      const raster_vertex *to, const raster_vertex *provoking) {
    if (from->x == to->x && from->y == to->y)
        return;
    const float wanted = sink->geometry->draw->state->line_width;
    const int32_t width = (int32_t)(ASSAY_CLAMP(wanted, 1.0f, (float)RASTER_MAX_LINE_WIDTH) + 0.5f);
    const place ends[2] = {{{from->x, from->y}}, {{to->x, to->y}}};
    raster_shape shape = {.corners = {from, to, from}, .provoking = provoking};
    (sink->geometry->multisampled ? set_up_smooth_line : set_up_aliased_line)(sink, &shape, ends,
                                                                              width);
}

/// Gives a point the corners that make its coordinates run from 0 to 1: its centre, and one side's
/// length to the right of it and above it.
static void add_point_coordinates(const raster_geometry *geometry, raster_shape *shape,
                                  raster_vertex corners[3]) {
    const raster_pipeline *pipeline = geometry->pipeline;
    for (int i = 0; i < 3; i++) {
        memcpy(&corners[i], shape->provoking, geometry->vertex_words * sizeof(uint32_t));
        if (pipeline->point_s)
            corners[i].values[pipeline->point_s].f = i == 1 ? 1.5f : 0.5f;
        if (pipeline->point_t)
            corners[i].values[pipeline->point_t].f = i == 2 ? -0.5f : 0.5f;
        shape->corners[i] = &corners[i];
    }
}

void ASSAY_KERNEL(raster_set_up_point)(const raster_sink *sink, uint32_t lane) {
    const raster_geometry *geometry = sink->geometry;
    const raster_vertex *centre = raster_vertex_at(geometry, sink->worker, lane);
    const float wanted =
        raster_vertex_output(geometry, sink->worker, RASTER_OUTPUT_POINT_SIZE, lane).f;
    const float largest = geometry->draw->state->largest_point;
    const float size = ASSAY_CLAMP(wanted, 1.0f, largest > 0 ? largest : RASTER_MAX_POINT_SIZE);
    const int32_t radius = (int32_t)(size * RASTER_HALF_PIXEL + 0.5f);
    const raster_area square = {centre->x - radius, centre->y - radius, centre->x + radius,
                                centre->y + radius};

    raster_shape shape = {.corners = {centre, centre, centre}, .provoking = centre};
    if (!raster_shape_place(&shape, geometry, square))
        return;
    raster_vertex corners[3];
    if (geometry->pipeline->point_s || geometry->pipeline->point_t)
        add_point_coordinates(geometry, &shape, corners);
    shape.weights[0] = raster_shape_weight(&shape, 1, 0);
    shape.weights[1] = raster_shape_weight(&shape, 0, 1);
    shape.divisor = 2.0 * radius;

    const place outline[4] = {{{square.x0, square.y0}},
                              {{square.x1, square.y0}},
                              {{square.x1, square.y1}},
                              {{square.x0, square.y1}}};
    if (geometry->multisampled)
        emit_quadrilateral(sink, &shape, outline);
    else
        emit(sink, &shape, NULL);
}
