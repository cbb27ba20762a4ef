/// Small questions about geometry and parts.
#pragma once

#include "assay/model.h"

enum {
    /// The joints and weights of one set, which is what a vertex has by default.
    ASSAY_INFLUENCES_PER_SET = 4
};

/// How many joints and weights each vertex has.
static inline size_t assay_influence_count(const assay_geometry_data *geometry) {
    return (size_t)ASSAY_INFLUENCES_PER_SET * (1 + (size_t)geometry->more_joint_sets);
}

/// The sum of a skinned vertex's weights, by which each is divided.
static inline double assay_weight_sum(const assay_geometry_data *geometry, size_t vertex) {
    const size_t count = assay_influence_count(geometry);
    double sum = 0;
    for (size_t slot = 0; slot < count; slot++)
        sum += geometry->weights[vertex * count + slot];
    return sum;
}

/// One set of texture coordinates, or NULL.
static inline const assay_vec2 *assay_coordinate_set(const assay_geometry_data *geometry,
                                                     uint32_t set) {
    return set == 0 ? geometry->texture_coordinates : geometry->more_coordinates[set - 1];
}

/// How many indices make one triangle, line or point.
static inline uint32_t assay_primitive_corners(assay_primitive_kind kind) {
    return kind == ASSAY_PRIMITIVE_TRIANGLES ? 3 : kind == ASSAY_PRIMITIVE_LINES ? 2 : 1;
}

/// The bone that a part is hidden with.
static inline uint32_t assay_part_bone(const assay_model_desc *model,
                                       const assay_model_part *part) {
    return part->has_bone ? part->bone : model->joints[part->first_joint].bone;
}

/// Whether light falls on a part. Lines and points have no side for it, unless they have normals.
static inline bool assay_part_is_lit(const assay_model_desc *model, const assay_model_part *part) {
    const assay_geometry_data *geometry = &model->geometries[part->geometry];
    return !part->surface.unlit &&
           (geometry->normals || geometry->kind == ASSAY_PRIMITIVE_TRIANGLES);
}
