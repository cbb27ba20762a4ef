/// Drawing one part of one instance: the variant of the shader that it needs, and its uniforms.
#pragma once

#include "backdrop.h"
#include "resources.h"
#include "variants.h"

/// An instance, as one pass sees it.
typedef struct assay_seen_model {
    assay_instance_resources *resources;
    const assay_model_desc *model;
    const assay_instance_desc *instance;
    assay_pose pose;
    assay_mat4 transform; ///< the instance's. Lighting is worked out in the space after it.
    assay_mat4 to_clip;   ///< from that space, but for an offset in 2D
    float flat_depth;     ///< clip z for each unit of z in 2D, and 0 in 3D
    assay_vec3 light;     ///< toward the drawable's light
    float ambient;
    bool is_mirrored;  ///< by `transform`
    bool view_mirrors; ///< and by `to_clip`
} assay_seen_model;

/// One part of it.
typedef struct assay_part_draw {
    const assay_seen_model *seen;
    const assay_model_part *part;
    const assay_model_material *material; ///< as it is posed
    assay_model_variant variant;
    bool is_mirrored; ///< on the screen
    float depth;      ///< clip z of the mean of its vertices, if it is sorted
} assay_part_draw;

/// Works out how a part is drawn. `plain` is the material of a part that names none.
assay_part_draw assay_plan_part(const assay_seen_model *seen, const assay_model_part *part,
                                const assay_model_material *plain);

/// The mean of a part's vertices as it is posed, in the model's space.
assay_vec3 assay_part_centre(const assay_part_draw *draw);

/// Sets the uniforms of a part's program, and binds its joints and all but its first texture.
/// It may take the texture units below `unit_count`.
assay_status assay_bind_part(const assay_part_draw *draw, const assay_backdrop *backdrop,
                             uint32_t unit_count, assay_program *program);
