/// A mesh's details: all that its vertices have beyond the attributes that every mesh has.
///
/// They lie in a float texture, so that there may be any number of morph targets and joints, and a
/// plain mesh pays for none. Each vertex has a run of texels: one for each of its own details; two
/// for each further set of joints, which are their indices and their weights; and for each morph
/// target one for each detail that is morphed.
#pragma once

#include "assay/mounts.h"
#include "assay/resources.h"

/// What takes one texel, in the order in which they lie.
typedef enum assay_detail {
    ASSAY_DETAIL_POSITION,
    ASSAY_DETAIL_NORMAL,
    ASSAY_DETAIL_TANGENT,
    ASSAY_DETAIL_COLOR,
    ASSAY_DETAIL_FIRST_SETS, ///< texture coordinates 0 and 1
    ASSAY_DETAIL_LAST_SETS,  ///< 2 and 3
    ASSAY_DETAIL_COUNT,
} assay_detail;

/// Which texels a vertex has. `own` and `morphed` have a bit for each assay_detail.
typedef struct assay_detail_layout {
    uint8_t own, morphed;
    uint16_t more_joint_sets;
} assay_detail_layout;

/// The details of one mesh. Zero has none.
typedef struct assay_mesh_details {
    assay_detail_layout layout;
    uint32_t stride; ///< the texels of a vertex
    assay_texture texture;
} assay_mesh_details;

/// Whether a layout's `own` or `morphed` has a detail.
static inline bool assay_has_detail(uint8_t details, assay_detail detail) {
    return details >> detail & 1;
}

/// How many of these details lie before one.
static inline uint32_t assay_details_before(uint8_t details, assay_detail detail) {
    return (uint32_t)__builtin_popcount(details & ((1u << detail) - 1));
}

/// The first texel of a morph target, in a vertex's run.
static inline uint32_t assay_target_texel(assay_detail_layout layout, uint32_t target) {
    return assay_details_before(layout.own, ASSAY_DETAIL_COUNT) + 2u * layout.more_joint_sets +
           target * assay_details_before(layout.morphed, ASSAY_DETAIL_COUNT);
}

/// Makes the details of what an adapter made of a geometry.
assay_status assay_mesh_details_create(assay_resources *resources, const char *label,
                                       const assay_geometry_data *geometry,
                                       const assay_skinned_vertex *vertices, uint32_t vertex_count,
                                       assay_mesh_details *details);
