/// Setup: rejects, clips and culls the primitives of a batch, and records the triangles.
#include "geometry/record.h"

/// How much of the batch's memory a thread takes at a time.
enum {
    SLAB_SIZE = 32 << 10
};

/// Makes room for all that one primitive can become.
ASSAY_INLINE bool make_room(const raster_sink *sink) {
    raster_geometry_worker *worker = sink->worker;
    if (sink->job->item_count > RASTER_JOB_ITEMS - RASTER_MAX_POLYGON)
        return false;
    if ((uintptr_t)worker->end - (uintptr_t)worker->next >=
        RASTER_MAX_POLYGON * sink->geometry->primitive_size)
        return true;
    worker->next = raster_batch_take(sink->geometry->batch, SLAB_SIZE);
    worker->end = worker->next ? worker->next + SLAB_SIZE : NULL;
    return worker->next != NULL;
}

ASSAY_INLINE int32_t min3(int32_t a, int32_t b, int32_t c) {
    const int32_t least = ASSAY_MIN(a, b);
    return ASSAY_MIN(least, c);
}

ASSAY_INLINE int32_t max3(int32_t a, int32_t b, int32_t c) {
    const int32_t most = ASSAY_MAX(a, b);
    return ASSAY_MAX(most, c);
}

/// Completes a shape that has its corners. Returns the sign of its area, or 0 if it is not drawn.
ASSAY_INLINE int32_t shape_triangle(const raster_geometry *geometry, raster_shape *shape) {
    const raster_vertex *a = shape->corners[0], *b = shape->corners[1], *c = shape->corners[2];
    const int64_t x1 = b->x - a->x, y1 = b->y - a->y, x2 = c->x - a->x, y2 = c->y - a->y;
    const int64_t doubled_area = x1 * y2 - x2 * y1;
    const raster_state *state = geometry->draw->state;
    const bool back = (doubled_area > 0) == state->front_is_clockwise;
    if (doubled_area == 0 || (state->cull & (back ? RASTER_CULL_BACK : RASTER_CULL_FRONT)))
        return 0;
    const raster_area bounds = {min3(a->x, b->x, c->x), min3(a->y, b->y, c->y),
                                max3(a->x, b->x, c->x), max3(a->y, b->y, c->y)};
    if (!raster_shape_place(shape, geometry, bounds))
        return 0;
    shape->flags = back ? RASTER_PRIMITIVE_BACK : 0;
    shape->weights[0] = raster_shape_weight(shape, y2, -x2);
    shape->weights[1] = raster_shape_weight(shape, -y1, x1);
    shape->divisor = (double)doubled_area;
    return doubled_area > 0 ? 1 : -1;
}

static void set_up_triangle(const raster_sink *sink, const raster_vertex *a, const raster_vertex *b,
                            const raster_vertex *c, const raster_vertex *provoking) {
    raster_shape shape = {.corners = {a, b, c}, .provoking = provoking};
    const int32_t sign = shape_triangle(sink->geometry, &shape);
    if (sign == 0)
        return;
    const raster_edge edges[RASTER_EDGE_COUNT] = {
        raster_edge_between(a->x, a->y, b->x, b->y, sign),
        raster_edge_between(b->x, b->y, c->x, c->y, sign),
        raster_edge_between(c->x, c->y, a->x, a->y, sign),
    };
    raster_sink_emit(sink, &shape, edges);
}

/// Of three coordinates of which two are equal: the pair's, and the other. False if none are.
ASSAY_INLINE bool split(int32_t a, int32_t b, int32_t c, int32_t *pair, int32_t *single) {
    *single = a ^ b ^ c;
    *pair = a == b ? a : c;
    return a == b || b == c || c == a;
}

/// Whether two triangles have their right angles at opposite corners of one upright rectangle.
ASSAY_INLINE bool are_halves(const raster_vertex *const v[6]) {
    int32_t pair[2], single[2];
    return split(v[0]->x, v[1]->x, v[2]->x, &pair[0], &single[0]) &&
           split(v[3]->x, v[4]->x, v[5]->x, &pair[1], &single[1]) && pair[0] == single[1] &&
           pair[1] == single[0] && split(v[0]->y, v[1]->y, v[2]->y, &pair[0], &single[0]) &&
           split(v[3]->y, v[4]->y, v[5]->y, &pair[1], &single[1]) && pair[0] == single[1] &&
           pair[1] == single[0];
}

/// Records the halves of a rectangle as one primitive without edges, provided that their own
/// records would be the same to the bit. False if they would not.
static bool set_up_rectangle(const raster_sink *sink, const raster_vertex *const v[6]) {
    raster_shape shapes[2] = {{.corners = {v[0], v[1], v[2]}, .provoking = v[2]},
                              {.corners = {v[3], v[4], v[5]}, .provoking = v[5]}};
    uint8_t *records[3] = {sink->worker->next};
    RASTER_UNROLL
    for (int half = 0; half < 2; half++) {
        if (shape_triangle(sink->geometry, &shapes[half]) == 0)
            return false;
        records[half + 1] = raster_write_primitive(sink->geometry, &shapes[half],
                                                   (raster_primitive *)records[half]);
    }
    // The headers hold the flags, so records of different sizes differ within the shorter one.
    raster_int4 differs = {0};
    for (ptrdiff_t i = 0; i < records[1] - records[0]; i += sizeof differs)
        differs |= raster_int4_load(records[0] + i) ^ raster_int4_load(records[1] + i);
    if (raster_int4_any(differs))
        return false;
    raster_sink_commit(sink, (raster_primitive *)records[0], records[1], shapes[0].area);
    sink->job->rectangle_count++;
    return true;
}

static void set_up_clipped(const raster_sink *sink, const uint8_t *lanes,
                           const raster_vertex *provoking) {
    raster_vertex polygon[RASTER_MAX_POLYGON];
    const uint32_t count = raster_clip(sink->geometry, sink->worker, lanes, polygon);
    if (sink->geometry->source->corner_count == 2) {
        if (count == 2)
            ASSAY_KERNEL(raster_set_up_line)(sink, &polygon[0], &polygon[1], provoking);
        return;
    }
    for (uint32_t i = 2; i < count; i++)
        set_up_triangle(sink, &polygon[0], &polygon[i - 1], &polygon[i], provoking);
}

/// Looks up `count` vertices, and returns the `outside` bits that any of them has.
ASSAY_INLINE uint32_t find_vertices(const raster_sink *sink, const uint8_t *lanes, uint32_t count,
                                    const raster_vertex **vertices) {
    uint32_t outside = 0;
    RASTER_UNROLL
    for (uint32_t i = 0; i < count; i++) {
        vertices[i] = raster_vertex_at(sink->geometry, sink->worker, lanes[i]);
        outside |= vertices[i]->outside;
    }
    return outside;
}

static uint32_t set_up_triangles(const raster_sink *sink) {
    const raster_plan *plan = &sink->worker->plan;
    const bool pairs = sink->geometry->finds_rectangles;
    for (uint32_t i = 0, count = plan->primitive_count; i < count; i++) {
        const uint8_t *lanes = plan->corners + 3 * i;
        const raster_vertex *v[6];
        const uint32_t outside = find_vertices(sink, lanes, 3, v);
        if (v[0]->outside & v[1]->outside & v[2]->outside & RASTER_OUTSIDE_VIEW)
            continue;
        if (!make_room(sink))
            return i;
        if (outside & RASTER_OUTSIDE_REACH)
            set_up_clipped(sink, lanes, v[2]);
        else if (pairs && i + 1 < count &&
                 !(find_vertices(sink, lanes + 3, 3, v + 3) & RASTER_OUTSIDE_REACH) &&
                 are_halves(v) && set_up_rectangle(sink, v))
            i++;
        else
            set_up_triangle(sink, v[0], v[1], v[2], v[2]);
    }
    return plan->primitive_count;
}

static uint32_t set_up_lines(const raster_sink *sink) {
    const raster_plan *plan = &sink->worker->plan;
    for (uint32_t i = 0; i < plan->primitive_count; i++) {
        const uint8_t *lanes = plan->corners + 2 * i;
        const raster_vertex *v[2];
        const uint32_t outside = find_vertices(sink, lanes, 2, v);
        if (v[0]->outside & v[1]->outside & RASTER_OUTSIDE_DEPTH)
            continue;
        if (!make_room(sink))
            return i;
        if (outside & RASTER_OUTSIDE_REACH)
            set_up_clipped(sink, lanes, v[1]);
        else
            ASSAY_KERNEL(raster_set_up_line)(sink, v[0], v[1], v[1]);
    }
    return plan->primitive_count;
}

static uint32_t set_up_points(const raster_sink *sink) {
    const raster_plan *plan = &sink->worker->plan;
    for (uint32_t i = 0; i < plan->primitive_count; i++) {
        if (raster_vertex_at(sink->geometry, sink->worker, plan->corners[i])->outside &
            RASTER_OUTSIDE_REACH)
            continue;
        if (!make_room(sink))
            return i;
        ASSAY_KERNEL(raster_set_up_point)(sink, plan->corners[i]);
    }
    return plan->primitive_count;
}

uint32_t ASSAY_KERNEL(raster_set_up)(const raster_geometry *geometry,
                                     raster_geometry_worker *worker, raster_job *job) {
    const raster_sink sink = {geometry, worker, job};
    switch (geometry->source->corner_count) {
    case 1: return set_up_points(&sink);
    case 2: return set_up_lines(&sink);
    default: return set_up_triangles(&sink);
    }
}
