/// Triangles: procedural geometry that needs no mesh, since its vertices travel with the frame.
#pragma once

#include "assay/backend.h"

/// A vertex of 2D geometry.
typedef struct assay_vertex {
    assay_vec2 position;
    /// From (0, 0) at the texture's top left to (1, 1).
    assay_vec2 uv;
    assay_color color;
} assay_vertex;

/// A list of triangles. Neighbouring ones batch, whatever their transforms.
typedef struct assay_triangles {
    assay_drawable drawable;
    /// Zero is white.
    assay_texture texture;
    const assay_vertex *vertices;
    uint32_t vertex_count;
    /// NULL takes the vertices in order.
    const uint32_t *indices;
    uint32_t index_count;
} assay_triangles;

/// The class of assay_triangles. A copy owns its vertices and indices.
ASSAY_API const assay_drawable_class assay_triangles_class;

/// Binds the class to its renderer. A backend needs it to draw a canvas's shapes.
ASSAY_API const assay_renderer_binding assay_triangles_binding;
