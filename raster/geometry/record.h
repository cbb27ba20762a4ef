/// Writes the record of a primitive: its edges, its planes, and the choice of its path. For
/// kernels.
///
/// Planes are worked out in double precision, a group of channels at a time, and rounded once.
#pragma once

#include "geometry/kernel.h"
#include "pipeline/group.h"

/// Where a job's primitives go.
typedef struct raster_sink {
    const raster_geometry *geometry;
    raster_geometry_worker *worker;
    raster_job *job;
} raster_sink;

/// A weight that is linear over the window: `(c + dx * x + dy * y) / divisor`, at whole pixels from
/// the origin. All of these are exact.
typedef struct raster_weight {
    double c, dx, dy;
} raster_weight;

/// All that a record is made from, but edges.
typedef struct raster_shape {
    raster_area area;
    int32_t origin_x, origin_y;
    uint32_t flags;
    const raster_vertex *corners[3];
    const raster_vertex *provoking;
    raster_weight weights[2]; ///< Of the second and third corner.
    double divisor;
} raster_shape;

/// Makes an edge exclude its own line, unless it is a left edge or runs along the lowest y.
ASSAY_INLINE raster_edge raster_edge_with_fill_rule(int32_t a, int32_t b, int64_t c) {
    return (raster_edge){a, b, c - !((a > 0) | ((a == 0) & (b > 0)))};
}

/// The edge that has the inside on its left, y being up; or with a `sign` of -1, on its right.
ASSAY_INLINE raster_edge raster_edge_between(int32_t x0, int32_t y0, int32_t x1, int32_t y1,
                                             int32_t sign) {
    const int32_t a = (y0 - y1) * sign, b = (x1 - x0) * sign;
    return raster_edge_with_fill_rule(a, b, -((int64_t)a * x0 + (int64_t)b * y0));
}

/// Sets the area and the origin of a shape from its bounds in subpixels. False if no pixel is left.
ASSAY_INLINE bool raster_shape_place(raster_shape *shape, const raster_geometry *geometry,
                                     raster_area bounds) {
    const int32_t reach = geometry->multisampled ? RASTER_SAMPLE_REACH : 0;
    const int32_t low = RASTER_HALF_PIXEL - 1 - reach, high = RASTER_HALF_PIXEL - 1 + reach;
    const raster_area pixels = {
        (bounds.x0 + low) >> RASTER_SUBPIXEL_BITS, (bounds.y0 + low) >> RASTER_SUBPIXEL_BITS,
        (bounds.x1 + high) >> RASTER_SUBPIXEL_BITS, (bounds.y1 + high) >> RASTER_SUBPIXEL_BITS};
    shape->origin_x = ASSAY_MAX(pixels.x0, 0);
    shape->origin_y = ASSAY_MAX(pixels.y0, 0);
    shape->area = raster_area_intersect(pixels, geometry->limit);
    return !raster_area_is_empty(shape->area);
}

/// The weight that is 0 at a shape's first corner, and grows by `a` and `b` a subpixel.
ASSAY_INLINE raster_weight raster_shape_weight(const raster_shape *shape, int64_t a, int64_t b) {
    const int32_t x = shape->origin_x * RASTER_SUBPIXELS + RASTER_HALF_PIXEL - shape->corners[0]->x;
    const int32_t y = shape->origin_y * RASTER_SUBPIXELS + RASTER_HALF_PIXEL - shape->corners[0]->y;
    return (raster_weight){(double)(a * x + b * y), (double)(a * RASTER_SUBPIXELS),
                           (double)(b * RASTER_SUBPIXELS)};
}

/// One group of a vertex's values.
ASSAY_INLINE raster_float4 raster_vertex_group(const raster_vertex *vertex, uint32_t group) {
    return (raster_float4)raster_int4_load(vertex->values + group * RASTER_GROUP_SIZE);
}

/// The tint of a vertex that has made a choice.
ASSAY_INLINE const raster_scalar *raster_vertex_tint(const raster_geometry *geometry,
                                                     const raster_vertex *vertex) {
    return (const raster_scalar *)vertex + geometry->vertex_words - RASTER_TINT_WORDS;
}

/// Widens exactly.
ASSAY_INLINE raster_double4 raster_widen(raster_float4 value) {
#if ASSAY_LANES > 4
    return _mm256_cvtps_pd(value);
#else
    return __builtin_convertvector(value, raster_double4);
#endif
}

/// Rounds to floats, none of which is a negative zero.
ASSAY_INLINE raster_int4 raster_narrow(raster_double4 value) {
    return (raster_int4)(__builtin_convertvector(value, raster_float4) + 0.0f);
}

/// Writes the planes of a group. In perspective they give `(value - first corner's) / w`, so that a
/// value that is equal at all corners is exact there too.
ASSAY_INLINE void raster_write_planes(const raster_shape *shape, uint32_t group, bool perspective,
                                      double inverse, raster_planes *planes) {
    const raster_float4 v0 = raster_vertex_group(shape->corners[0], group);
    const raster_float4 v1 = raster_vertex_group(shape->corners[1], group);
    const raster_float4 v2 = raster_vertex_group(shape->corners[2], group);
    raster_double4 d1 = raster_widen(v1) - raster_widen(v0);
    raster_double4 d2 = raster_widen(v2) - raster_widen(v0);
    raster_float4 start = v0;
    if (perspective) {
        const double q1 = shape->corners[1]->values[RASTER_CHANNEL_INVERSE_W].f;
        const double q2 = shape->corners[2]->values[RASTER_CHANNEL_INVERSE_W].f;
        d1 *= group == 0 ? (raster_double4){1, 1, q1, q1} : (raster_double4){q1, q1, q1, q1};
        d2 *= group == 0 ? (raster_double4){1, 1, q2, q2} : (raster_double4){q2, q2, q2, q2};
        start = group == 0 ? (raster_float4){v0[0], v0[1], 0, 0} : (raster_float4){0};
    }
    const raster_weight *w = shape->weights;
    const raster_int4 varies = (v0 != v1) | (v0 != v2); // an infinity minus itself is no zero
    const raster_int4 c =
        raster_narrow(raster_widen(start) + (d1 * w[0].c + d2 * w[1].c) / shape->divisor);
    raster_int4_store(planes->c, (c & varies) | ((raster_int4)(start + 0.0f) & ~varies));
    raster_int4_store(planes->dx, raster_narrow((d1 * w[0].dx + d2 * w[1].dx) * inverse) & varies);
    raster_int4_store(planes->dy, raster_narrow((d1 * w[0].dy + d2 * w[1].dy) * inverse) & varies);
}

/// The provoking vertex's choice of a fused path, if it holds all over the shape; or 0.
ASSAY_INLINE uint32_t raster_shape_choice(const raster_shape *shape,
                                          const raster_pipeline *pipeline) {
    if (shape->provoking->choice == 0)
        return 0;
    raster_int4 differs = {0};
    for (uint32_t group = 0; group < pipeline->group_count; group++) {
        const raster_int4 wanted = (raster_int4)raster_vertex_group(shape->provoking, group);
        differs |= (((raster_int4)raster_vertex_group(shape->corners[0], group) ^ wanted) |
                    ((raster_int4)raster_vertex_group(shape->corners[1], group) ^ wanted) |
                    ((raster_int4)raster_vertex_group(shape->corners[2], group) ^ wanted)) &
                   raster_int4_load(pipeline->steady_channels + group * RASTER_GROUP_SIZE);
    }
    return raster_int4_any(differs) ? 0 : shape->provoking->choice;
}

/// Copies whole groups of values, and returns the end of the copy.
ASSAY_INLINE uint8_t *raster_copy_groups(uint8_t *to, const raster_scalar *from, uint32_t count) {
#pragma GCC unroll 2
    for (uint32_t i = 0; i < count; i += RASTER_GROUP_SIZE, to += sizeof(raster_int4))
        raster_int4_store(to, raster_int4_load(from + i));
    return to;
}

/// Writes all that follows the header of a primitive that is not fused, and returns its end.
ASSAY_INLINE uint8_t *raster_write_general(const raster_shape *shape,
                                           const raster_pipeline *pipeline, bool perspective,
                                           raster_primitive *primitive) {
    const uint32_t group_count = pipeline->group_count;
    const uint32_t channel_count = group_count * RASTER_GROUP_SIZE;
    const double inverse = 1.0 / shape->divisor;
    for (uint32_t group = 0; group < group_count; group++)
        raster_write_planes(shape, group, perspective, inverse, &primitive->planes[group]);
    uint8_t *end =
        raster_copy_groups((uint8_t *)(primitive->planes + group_count),
                           shape->provoking->values + channel_count, pipeline->flat_words);
    return perspective ? raster_copy_groups(end, shape->corners[0]->values, channel_count) : end;
}

/// Polygon offset. Inlined, so that no shape has to lie in memory.
ASSAY_INLINE void raster_offset_depth(const raster_geometry *geometry, const raster_shape *shape,
                                      raster_planes *planes) {
    enum {
        FLOAT_EXPONENT = 0x7f800000
    };
    const float dx = __builtin_fabsf(planes->dx[RASTER_CHANNEL_Z]);
    const float dy = __builtin_fabsf(planes->dy[RASTER_CHANNEL_Z]);
    // A unit is two steps of a float, since one could be lost as the plane is evaluated: steps at
    // 1 for fixed-point depth, and for float depth at the most that the evaluation reaches.
    const float two_steps = 0x1p-22f, scale = geometry->batch->layout.depth_scale;
    float reach = 0.0f;
    for (int i = 0; i < 3; i++) {
        const int32_t x = (shape->corners[i]->x >> RASTER_SUBPIXEL_BITS) - shape->origin_x;
        const int32_t y = (shape->corners[i]->y >> RASTER_SUBPIXEL_BITS) - shape->origin_y;
        reach = ASSAY_MAX(reach, dx * (float)x + dy * (float)y);
    }
    reach += __builtin_fabsf(planes->c[RASTER_CHANNEL_Z]);
    const float unit =
        scale > 0.0f ? ASSAY_MAX(1.0f / scale, two_steps)
                     : assay_float_from_bits(assay_float_bits(reach) & FLOAT_EXPONENT) * two_steps;
    const raster_depth_state *depth = &geometry->draw->state->depth;
    const float slope = ASSAY_MAX(dx, dy);
    planes->c[RASTER_CHANNEL_Z] += slope * depth->offset_factor + unit * depth->offset_units;
}

/// Writes a shape from its header on, and returns the end of the record.
ASSAY_INLINE uint8_t *raster_write_primitive(const raster_geometry *geometry,
                                             const raster_shape *shape,
                                             raster_primitive *primitive) {
    const raster_pipeline *pipeline = geometry->pipeline;
    const uint32_t choice = raster_shape_choice(shape, pipeline);
    const uint32_t q = shape->corners[0]->values[RASTER_CHANNEL_INVERSE_W].u;
    uint32_t flags = shape->flags | choice;
    uint8_t *end;
    if (choice != 0) {
        raster_write_planes(shape, 0, false, 1.0 / shape->divisor, primitive->planes);
        raster_set_fused_work(primitive->planes, choice);
        end = raster_copy_groups((uint8_t *)(primitive->planes + 1),
                                 raster_vertex_tint(geometry, shape->provoking), RASTER_TINT_WORDS);
    } else if (shape->corners[1]->values[RASTER_CHANNEL_INVERSE_W].u == q &&
               shape->corners[2]->values[RASTER_CHANNEL_INVERSE_W].u == q) {
        end = raster_write_general(shape, pipeline, false, primitive);
    } else {
        flags |= RASTER_PRIMITIVE_PERSPECTIVE;
        end = raster_write_general(shape, pipeline, true, primitive);
    }
    if (geometry->offsets_depth)
        raster_offset_depth(geometry, shape, primitive->planes);
    *primitive = (raster_primitive){
        (int16_t)shape->area.x0, (int16_t)shape->area.y0,  (int16_t)shape->area.x1,
        (int16_t)shape->area.y1, (int16_t)shape->origin_x, (int16_t)shape->origin_y,
        geometry->command,       (uint8_t)flags,           (uint8_t)(choice >> 8)};
    return end;
}

/// Adds a written record to the job.
ASSAY_INLINE void raster_sink_commit(const raster_sink *sink, const raster_primitive *primitive,
                                     uint8_t *end, raster_area area) {
    sink->job->items[sink->job->item_count++] =
        raster_batch_item(sink->geometry->batch, primitive, area);
    sink->worker->next = end;
}

/// Writes a shape and adds it to the job. Without `edges` it covers its whole area.
ASSAY_INLINE void raster_sink_emit(const raster_sink *sink, const raster_shape *shape,
                                   const raster_edge *edges) {
    raster_edge *start = (raster_edge *)sink->worker->next;
    if (edges) {
        RASTER_UNROLL
        for (int i = 0; i < RASTER_EDGE_COUNT; i++)
            *start++ = edges[i];
    }
    raster_primitive *primitive = (raster_primitive *)start;
    uint8_t *end = raster_write_primitive(sink->geometry, shape, primitive);
    if (edges)
        primitive->flags |= RASTER_PRIMITIVE_EDGES;
    raster_sink_commit(sink, primitive, end, shape->area);
}

/// Sets up a line, whose ends are within reach, and adds it to the job.
void ASSAY_KERNEL(raster_set_up_line)(const raster_sink *sink, const raster_vertex *from,
                                      const raster_vertex *to, const raster_vertex *provoking);

/// Sets up the point in a lane, and adds it to the job.
void ASSAY_KERNEL(raster_set_up_point)(const raster_sink *sink, uint32_t lane);
