// Works out how a part is drawn.
#include "part.h"

#include "model/color.h"
#include "model/geometry.h"
#include "model/space.h"

static assay_vec3 joint_row(const assay_joint_matrix *joint, int row) {
    return (assay_vec3){joint->rows[row][0], joint->rows[row][1], joint->rows[row][2]};
}

/// A skinned part turns over with its own bone, whatever its joints do.
static bool is_mirrored(const assay_seen_model *seen, const assay_model_part *part) {
    const assay_joint *first = &seen->model->joints[part->first_joint];
    if (part->has_bone && seen->model->geometries[part->geometry].joints)
        return seen->pose.bone_states[part->bone].is_mirrored != seen->is_mirrored;
    return (seen->pose.bone_states[first->bone].is_mirrored != seen->is_mirrored) !=
           (assay_mat4_determinant(&first->inverse_bind) < 0);
}

/// True wherever model.vert finds no volume in the part's axes.
static bool is_flattened(const assay_seen_model *seen, const assay_model_part *part) {
    const assay_joint *first = &seen->model->joints[part->first_joint];
    const assay_mat4 joint =
                         assay_mat4_multiply(&seen->pose.bones[first->bone], &first->inverse_bind),
                     axes = assay_mat4_multiply(&seen->transform, &joint);
    double noise = 1e-5;
    for (int column = 0; column < 3; column++)
        noise *= assay_vec3_length(assay_mat4_column(&axes, column));
    return fabs(assay_mat4_determinant(&axes)) <= noise;
}

static bool is_black(assay_vec3 color) {
    return color.x <= 0 && color.y <= 0 && color.z <= 0;
}

static void add_feature(assay_model_variant *variant, assay_feature feature, bool is_needed) {
    variant->features |= (uint32_t)is_needed << feature;
}

static void add_geometry(assay_part_draw *draw) {
    const assay_seen_model *seen = draw->seen;
    const assay_geometry_data *geometry = &seen->model->geometries[draw->part->geometry];
    assay_detail_layout layout =
        seen->resources->shared->meshes[draw->part->geometry].details.layout;
    bool is_morphed = false;
    for (uint32_t at = 0; at < geometry->target_count; at++)
        is_morphed |= seen->pose.morph_weights[draw->part->first_morph + at] != 0;
    layout.morphed = is_morphed ? layout.morphed : 0;
    draw->variant.details = layout;
    add_feature(&draw->variant, ASSAY_FEATURE_POINTS, geometry->kind == ASSAY_PRIMITIVE_POINTS);
    add_feature(&draw->variant, ASSAY_FEATURE_LINEAR_COLOR,
                assay_has_detail(layout.own, ASSAY_DETAIL_COLOR));
    add_feature(&draw->variant, ASSAY_FEATURE_FACETED,
                geometry->kind == ASSAY_PRIMITIVE_TRIANGLES && !geometry->normals &&
                    assay_has_detail(layout.morphed, ASSAY_DETAIL_POSITION));
}

static void add_physical_layers(assay_model_variant *variant,
                                const assay_model_material *material) {
    add_feature(variant, ASSAY_FEATURE_SPECULAR_GLOSSINESS, material->is_specular_glossiness);
    add_feature(variant, ASSAY_FEATURE_CLEARCOAT, material->clearcoat > 0);
    add_feature(variant, ASSAY_FEATURE_SHEEN, !is_black(material->sheen_color));
    add_feature(variant, ASSAY_FEATURE_ANISOTROPY, material->anisotropy > 0);
    add_feature(variant, ASSAY_FEATURE_IRIDESCENCE, material->iridescence > 0);
    add_feature(variant, ASSAY_FEATURE_TRANSMISSION, material->transmission > 0);
    add_feature(variant, ASSAY_FEATURE_DISPERSION,
                material->transmission > 0 && material->dispersion > 0);
}

static void add_material(assay_part_draw *draw) {
    const assay_seen_model *seen = draw->seen;
    const assay_model_material *material = draw->material;
    assay_model_variant *variant = &draw->variant;
    const bool is_lit = assay_part_is_lit(seen->model, draw->part);
    const bool is_physical = seen->model->lighting == ASSAY_LIGHTING_PHYSICAL;
    const bool emits = !draw->part->surface.unlit && !is_black(material->emissive);
    add_feature(variant, ASSAY_FEATURE_EMISSIVE, emits);
    add_feature(variant, ASSAY_FEATURE_MATERIAL, is_physical || emits);
    add_feature(variant, ASSAY_FEATURE_SPATIAL,
                is_physical || assay_has_feature(variant, ASSAY_FEATURE_FACETED));
    if (!is_physical)
        return;
    add_feature(variant, ASSAY_FEATURE_PHYSICAL, true);
    add_feature(variant, ASSAY_FEATURE_LINEAR_COLOR, true);
    add_feature(variant, ASSAY_FEATURE_UNLIT, !is_lit);
    add_feature(variant, ASSAY_FEATURE_NEUTRAL_TONE_MAPPING,
                seen->instance->tone_mapping == ASSAY_TONE_MAPPING_NEUTRAL);
    if (is_lit)
        add_physical_layers(variant, material);
    variant->light_count = ASSAY_MAX(seen->model->light_count, 1);
}

static bool is_sampled(const assay_part_draw *draw, assay_texture_role role) {
    const assay_model_variant *variant = &draw->variant;
    switch (role) {
    case ASSAY_ROLE_BASE_COLOR:
        return draw->material->textures[role].set != 0 ||
               !assay_uv_is_identity(&draw->material->transforms[role]);
    case ASSAY_ROLE_EMISSIVE: return assay_has_feature(variant, ASSAY_FEATURE_EMISSIVE);
    case ASSAY_ROLE_TRANSMISSION:
    case ASSAY_ROLE_THICKNESS: return assay_has_feature(variant, ASSAY_FEATURE_TRANSMISSION);
    default:
        return assay_has_feature(variant, ASSAY_FEATURE_PHYSICAL) &&
               !assay_has_feature(variant, ASSAY_FEATURE_UNLIT);
    }
}

assay_part_draw assay_plan_part(const assay_seen_model *seen, const assay_model_part *part,
                                const assay_model_material *plain) {
    const uint32_t number = part->surface.material;
    const bool mirrors = is_mirrored(seen, part);
    const bool has_sides =
        seen->model->geometries[part->geometry].kind == ASSAY_PRIMITIVE_TRIANGLES;
    assay_part_draw draw = {seen, part, number ? &seen->pose.materials[number - 1] : plain,
                            .is_mirrored = has_sides && mirrors != seen->view_mirrors};
    add_feature(&draw.variant, ASSAY_FEATURE_FLAT_AND_MIRRORED,
                mirrors && is_flattened(seen, part));
    add_geometry(&draw);
    add_material(&draw);
    for (assay_texture_role role = 0; role < ASSAY_ROLE_COUNT; role++)
        if (draw.material->textures[role].texture != ASSAY_MODEL_NONE && is_sampled(&draw, role))
            draw.variant.maps |= 1u << role;
    return draw;
}

/// Morph targets are taken to move the vertices of every joint alike.
assay_vec3 assay_part_centre(const assay_part_draw *draw) {
    const assay_seen_model *seen = draw->seen;
    const assay_model_mesh *mesh = &seen->resources->shared->meshes[draw->part->geometry];
    const assay_joint_matrix *joints = seen->pose.joints + draw->part->first_joint;
    assay_vec3 shift = {0};
    for (uint32_t at = 0; at < seen->model->geometries[draw->part->geometry].target_count; at++)
        shift = assay_vec3_add(
            shift, assay_vec3_scale(mesh->mean_moves[at],
                                    seen->pose.morph_weights[draw->part->first_morph + at]));
    float mean[3] = {0};
    for (uint32_t at = 0; at < ASSAY_MIN(mesh->moment_count, draw->part->joint_count); at++) {
        const assay_joint_moment *moment = &mesh->moments[at];
        const assay_vec3 sum = assay_vec3_add(moment->sum, assay_vec3_scale(shift, moment->weight));
        for (int row = 0; row < 3; row++)
            mean[row] += assay_vec3_dot(joint_row(&joints[at], row), sum) +
                         joints[at].rows[row][3] * moment->weight;
    }
    return (assay_vec3){mean[0], mean[1], mean[2]};
}
