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

/// An initializer would zero the rest, which takes a tenth of the time of a small triangle.
ASSAY_INLINE void begin_shape(raster_shape *shape, const raster_vertex *a, const raster_vertex *b,
                              const raster_vertex *c, const raster_vertex *provoking) {
    shape->corners[0] = a;
    shape->corners[1] = b;
    shape->corners[2] = c;
    shape->provoking = provoking;
}

/// Twice the signed area of a shape that has its corners.
ASSAY_INLINE int64_t doubled_area_of(const raster_shape *shape) {
    const raster_vertex *a = shape->corners[0], *b = shape->corners[1], *c = shape->corners[2];
    return (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(c->x - a->x) * (b->y - a->y);
}

/// Sets the weights of a shape that has its corners and its origin.
ASSAY_INLINE void weigh_triangle(raster_shape *shape, int64_t doubled_area) {
    const raster_vertex *a = shape->corners[0], *b = shape->corners[1], *c = shape->corners[2];
    shape->weights[0] = raster_shape_weight(shape, c->y - a->y, a->x - c->x);
    shape->weights[1] = raster_shape_weight(shape, a->y - b->y, b->x - a->x);
    shape->divisor = (double)doubled_area;
}

/// Completes a shape that has its corners. Returns the sign of its area, or 0 if it is not drawn.
ASSAY_INLINE int32_t shape_triangle(const raster_geometry *geometry, raster_shape *shape) {
    const raster_vertex *a = shape->corners[0], *b = shape->corners[1], *c = shape->corners[2];
    const int64_t doubled_area = doubled_area_of(shape);
    const raster_state *state = geometry->draw->state;
    const bool back = (doubled_area > 0) == state->front_is_clockwise;
    if (doubled_area == 0 || (state->cull & (back ? RASTER_CULL_BACK : RASTER_CULL_FRONT)))
        return 0;
    const raster_area bounds = {min3(a->x, b->x, c->x), min3(a->y, b->y, c->y),
                                max3(a->x, b->x, c->x), max3(a->y, b->y, c->y)};
    if (!raster_shape_place(shape, geometry, bounds))
        return 0;
    shape->flags = back ? RASTER_PRIMITIVE_BACK : 0;
    weigh_triangle(shape, doubled_area);
    return doubled_area > 0 ? 1 : -1;
}

static void set_up_triangle(const raster_sink *sink, const raster_vertex *a, const raster_vertex *b,
                            const raster_vertex *c, const raster_vertex *provoking) {
    raster_shape shape;
    begin_shape(&shape, a, b, c, provoking);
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

/// The bits in which two runs of whole groups differ.
ASSAY_INLINE raster_int4 find_differences(const void *a, const void *b, size_t size) {
    raster_int4 differs = {0};
    for (size_t i = 0; i < size; i += sizeof differs)
        differs |=
            raster_int4_load((const uint8_t *)a + i) ^ raster_int4_load((const uint8_t *)b + i);
    return differs;
}

/// Whether `shape`, which has the area and the facing of a written record, would have the rest too.
ASSAY_INLINE bool has_record(const raster_geometry *geometry, const raster_shape *shape,
                             const raster_primitive *written, uint8_t *end) {
    // The headers hold the flags, so records of different sizes differ within the shorter one.
    raster_write_primitive(geometry, shape, (raster_primitive *)end);
    return !raster_int4_any(
        find_differences(written, end, (size_t)(end - (const uint8_t *)written)));
}

/// The same for a fused record with the provoking vertex `first`, without writing a second one.
ASSAY_INLINE bool has_fused_record(const raster_geometry *geometry, const raster_shape *shape,
                                   const raster_primitive *written, const raster_vertex *first) {
    raster_planes planes;
    raster_write_planes(shape, 0, false, 1.0 / shape->divisor, &planes);
    raster_set_fused_work(&planes, first->choice);
    return raster_shape_choice(shape, geometry->pipeline) == first->choice &&
           !raster_int4_any(find_differences(written->planes, &planes, sizeof planes) |
                            find_differences(raster_primitive_tint(written),
                                             raster_vertex_tint(geometry, shape->provoking),
                                             sizeof(raster_tint)));
}

/// Records the halves of a rectangle as one primitive without edges, provided that their own
/// records would be the same to the bit. False if they would not.
ASSAY_INLINE bool set_up_rectangle(const raster_sink *sink, const raster_vertex *const v[6]) {
    const raster_geometry *geometry = sink->geometry;
    raster_shape first, second;
    begin_shape(&first, v[0], v[1], v[2], v[2]);
    begin_shape(&second, v[3], v[4], v[5], v[5]);
    const int64_t doubled_area = doubled_area_of(&first);
    if (doubled_area_of(&second) != doubled_area || shape_triangle(geometry, &first) == 0)
        return false;
    raster_primitive *record = (raster_primitive *)sink->worker->next;
    uint8_t *end = raster_write_primitive(geometry, &first, record);

    second.area = first.area;
    second.origin_x = first.origin_x;
    second.origin_y = first.origin_y;
    second.flags = first.flags;
    weigh_triangle(&second, doubled_area);
    if (record->flags & RASTER_PRIMITIVE_FUSED && !geometry->offsets_depth
            ? !has_fused_record(geometry, &second, record, first.provoking)
            : !has_record(geometry, &second, record, end))
        return false;
    raster_sink_commit(sink, record, end, first.area);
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
