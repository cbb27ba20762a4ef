// Bounds and hit tests of triangles.
#include "canvas/triangle_list.h"

#include "canvas/outline.h"

static assay_vec2 position_of(const assay_triangle_list *list, uint32_t vertex) {
    assay_vec2 position;
    memcpy(&position,
           (const uint8_t *)list->vertices + vertex * list->vertex_size + list->position_offset,
           sizeof position);
    return position;
}

assay_bounds assay_triangle_list_bounds(const assay_triangle_list *list) {
    assay_bounds bounds = assay_bounds_empty();
    for (uint32_t i = 0; i < list->vertex_count; i++) {
        const assay_vec2 at = position_of(list, i);
        bounds = assay_bounds_union(bounds, (assay_bounds){at.x, at.y, at.x, at.y});
    }
    return bounds;
}

static bool triangle_contains(const assay_triangle_list *list, uint32_t first, assay_vec2 point) {
    assay_point corners[3]; // as seen from the point
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t vertex = list->indices ? list->indices[first + i] : first + i;
        if (vertex >= list->vertex_count)
            return false;
        const assay_vec2 at = position_of(list, vertex);
        corners[i] = (assay_point){(double)at.x - point.x, (double)at.y - point.y};
    }
    bool turns_left = false, turns_right = false;
    for (uint32_t i = 0; i < 3; i++) {
        const double turn = assay_point_cross(corners[i], corners[(i + 1) % 3]);
        turns_left |= turn < 0;
        turns_right |= turn > 0;
    }
    return turns_left != turns_right;
}

bool assay_triangle_list_contains(const assay_triangle_list *list, assay_vec2 point) {
    const uint32_t count = list->indices ? list->index_count : list->vertex_count;
    for (uint32_t i = 0; i < count / 3; i++) {
        if (triangle_contains(list, 3 * i, point))
            return true;
    }
    return false;
}
