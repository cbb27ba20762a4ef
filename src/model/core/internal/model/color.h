/// Colours in linear light, and materials.
#pragma once

#include "assay/model_material.h"

/// An 8-bit sRGB colour from a linear one.
assay_color assay_color_from_linear(const float linear[4]);

/// The other way.
void assay_color_to_linear(assay_color color, float linear[4]);

/// The matrix of a transform of texture coordinates.
assay_affine assay_uv_matrix(const assay_uv_transform *transform);

/// The transform that changes nothing.
static inline assay_uv_transform assay_uv_identity(void) {
    return (assay_uv_transform){.scale = {1, 1}};
}

/// Whether a transform changes nothing.
static inline bool assay_uv_is_identity(const assay_uv_transform *transform) {
    return transform->offset.x == 0 && transform->offset.y == 0 && transform->scale.x == 1 &&
           transform->scale.y == 1 && transform->radians == 0;
}
