/// The mesh sprite: 2D geometry that stays on the GPU, and that many nodes can share.
///
/// For geometry that is small or changes often, see assay/triangles.h.
#pragma once

#include "assay/triangles.h"

/// The locations that the renderer reads. A mesh with no colours is white, and a material's vertex
/// stage may read any others.
enum {
    ASSAY_MESH_SPRITE_POSITION = 1, ///< two floats
    ASSAY_MESH_SPRITE_UV = 2,
    ASSAY_MESH_SPRITE_COLOR = 3, ///< with straight alpha
};

/// A textured mesh. Neighbours with the same mesh are instances of one draw call.
typedef struct assay_mesh_sprite {
    assay_drawable drawable;
    assay_mesh mesh;
    /// Zero is white.
    assay_texture texture;
} assay_mesh_sprite;

/// Describes a mesh of such vertices, for assay_mesh_create. `indices` may be NULL.
ASSAY_API assay_mesh_desc assay_mesh_sprite_desc(const assay_vertex *vertices,
                                                 uint32_t vertex_count, const uint32_t *indices,
                                                 uint32_t index_count);

/// The class of assay_mesh_sprite.
ASSAY_API const assay_drawable_class assay_mesh_sprite_class;

/// Binds the class to its renderer.
ASSAY_API const assay_renderer_binding assay_mesh_sprite_binding;
