/// Clips the few primitives that cross the near or far plane or leave the guard band.
///
/// An edge is always cut from its inner end toward its outer one, so that two triangles that share
/// it get the same new vertex, and no crack.
#include "geometry/geometry.h"

#include <math.h>

enum {
    W = 3,
    CUT = -1
};

/// A point of the primitive.
typedef struct clip_point {
    double position[4];
    double weights[2]; ///< Of the second and third corner.
    int corner;        ///< The one that it is, or CUT.
} clip_point;

typedef struct clip_polygon {
    uint32_t count;
    clip_point points[RASTER_MAX_POLYGON];
} clip_polygon;

/// Not negative inside. The depth planes come first, since they put w on the positive side.
static double distance_to(const raster_geometry *geometry, const clip_point *point, int plane) {
    const int axis = 2 - plane / 2;
    const double reach = (axis == 2 ? 1.0 : (double)geometry->guard[axis]) * point->position[W];
    return plane % 2 == 0 ? reach + point->position[axis] : reach - point->position[axis];
}

static clip_point cut(const clip_point *inner, double inner_distance, const clip_point *outer,
                      double outer_distance) {
    const double t = inner_distance / (inner_distance - outer_distance);
    clip_point point = {.corner = CUT};
    for (int i = 0; i < 4; i++)
        point.position[i] = inner->position[i] + t * (outer->position[i] - inner->position[i]);
    for (int i = 0; i < 2; i++)
        point.weights[i] = inner->weights[i] + t * (outer->weights[i] - inner->weights[i]);
    return point;
}

/// Rounding can make a sliver cross a plane more than twice; what then does not fit is dropped.
static void append(clip_polygon *polygon, clip_point point) {
    if (polygon->count < RASTER_MAX_POLYGON)
        polygon->points[polygon->count++] = point;
}

static void clip_to_plane(const raster_geometry *geometry, int plane, const clip_polygon *from,
                          clip_polygon *to) {
    const bool closed = geometry->source->corner_count == 3;
    to->count = 0;
    for (uint32_t i = 0; i < from->count; i++) {
        const clip_point *here = &from->points[i], *next = &from->points[(i + 1) % from->count];
        const double near = distance_to(geometry, here, plane);
        const double far = distance_to(geometry, next, plane);
        if (near >= 0)
            append(to, *here);
        if ((near >= 0) != (far >= 0) && (closed || i + 1 < from->count))
            append(to, near >= 0 ? cut(here, near, next, far) : cut(next, far, here, near));
    }
}

static int32_t snap(const raster_geometry *geometry, double normalized, int axis) {
    const double guard = geometry->guard[axis];
    const double limited = ASSAY_CLAMP(normalized, -guard, guard);
    return (int32_t)floor(limited * geometry->scale[axis] + geometry->offset[axis] + 0.5);
}

static void make_vertex(const raster_geometry *geometry, const raster_vertex *const corners[3],
                        const clip_point *point, raster_vertex *vertex) {
    const uint32_t channel_count = geometry->pipeline->group_count * RASTER_GROUP_SIZE;
    for (uint32_t i = RASTER_CHANNEL_U; i < channel_count; i++) {
        const double first = corners[0]->values[i].f;
        double value = first;
        for (int other = 0; other < 2; other++)
            if (corners[1 + other]->values[i].f != first && point->weights[other] != 0)
                value += point->weights[other] * (corners[1 + other]->values[i].f - first);
        vertex->values[i].f = (float)value;
    }
    const double w = point->position[W];
    vertex->x = snap(geometry, point->position[0] / w, 0);
    vertex->y = snap(geometry, point->position[1] / w, 1);
    vertex->values[RASTER_CHANNEL_Z].f =
        (float)(point->position[2] / w * geometry->scale[2] + geometry->offset[2]);
    vertex->values[RASTER_CHANNEL_INVERSE_W].f = (float)(1.0 / w);
}

/// False if a coordinate is infinite or not a number.
static bool load_corners(const raster_geometry *geometry, const raster_geometry_worker *worker,
                         const uint8_t *lanes, clip_polygon *polygon) {
    polygon->count = geometry->source->corner_count;
    for (uint32_t corner = 0; corner < polygon->count; corner++) {
        clip_point *point = &polygon->points[corner];
        *point = (clip_point){.weights = {corner == 1, corner == 2}, .corner = (int)corner};
        for (uint32_t i = 0; i < 4; i++) {
            const uint32_t slot = RASTER_OUTPUT_POSITION_X + i;
            point->position[i] = raster_vertex_output(geometry, worker, slot, lanes[corner]).f;
            if (!isfinite(point->position[i]))
                return false;
        }
    }
    return true;
}

uint32_t raster_clip(const raster_geometry *geometry, const raster_geometry_worker *worker,
                     const uint8_t *lanes, raster_vertex polygon[RASTER_MAX_POLYGON]) {
    clip_polygon sides[2];
    if (!load_corners(geometry, worker, lanes, &sides[0]))
        return 0;
    for (int plane = 0; plane < RASTER_CLIP_PLANES; plane++)
        clip_to_plane(geometry, plane, &sides[plane % 2], &sides[1 - plane % 2]);

    const raster_vertex *const corners[3] = {
        raster_vertex_at(geometry, worker, lanes[0]),
        raster_vertex_at(geometry, worker, lanes[1]),
        raster_vertex_at(geometry, worker, lanes[geometry->source->corner_count - 1]),
    };
    const clip_polygon *clipped = &sides[RASTER_CLIP_PLANES % 2];
    for (uint32_t i = 0; i < clipped->count; i++) {
        const clip_point *point = &clipped->points[i];
        if (!(point->position[W] > 0))
            return 0;
        if (point->corner != CUT && !(corners[point->corner]->outside & RASTER_OUTSIDE_GUARD))
            memcpy(&polygon[i], corners[point->corner], geometry->vertex_words * sizeof(uint32_t));
        else
            make_vertex(geometry, corners, point, &polygon[i]);
    }
    return clipped->count;
}
