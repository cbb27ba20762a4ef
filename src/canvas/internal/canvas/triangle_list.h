/// What a list of 2D triangles covers, whatever else its vertices hold.
#pragma once

#include "assay/math.h"

/// A view of somebody's vertices and indices.
typedef struct assay_triangle_list {
    const void *vertices;
    size_t vertex_size, position_offset; ///< in bytes; a position is an assay_vec2
    uint32_t vertex_count;
    const uint32_t *indices; ///< NULL takes the vertices in order
    uint32_t index_count;
} assay_triangle_list;

/// The bounds of all its vertices.
assay_bounds assay_triangle_list_bounds(const assay_triangle_list *list);

/// Whether a triangle holds the point, on its edges or inside.
bool assay_triangle_list_contains(const assay_triangle_list *list, assay_vec2 point);
