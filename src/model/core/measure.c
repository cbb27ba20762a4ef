// How far a model extends: in one pose, and in any.
//
// A skinned vertex is a weighted mean of its joints' transforms of it, so it stays inside anything
// convex that holds each joint's transformed box.
#include "model_state.h"

/// How many corners a box has: none if it is empty.
static int corner_count(const assay_box3 *box) {
    return box->least.x <= box->most.x ? 8 : 0;
}

static assay_vec3 corner_of(const assay_box3 *box, int corner) {
    return (assay_vec3){corner & 1 ? box->most.x : box->least.x,
                        corner & 2 ? box->most.y : box->least.y,
                        corner & 4 ? box->most.z : box->least.z};
}

static void box_part(const assay_geometry_data *geometry, assay_box3 *boxes) {
    for (size_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        bool is_weighted = false;
        for (size_t slot = vertex * 4; geometry->joints && slot < vertex * 4 + 4; slot++) {
            if (geometry->weights[slot] > 0) {
                assay_box3_include(&boxes[geometry->joints[slot]], geometry->positions[vertex]);
                is_weighted = true;
            }
        }
        if (!is_weighted)
            assay_box3_include(&boxes[0], geometry->positions[vertex]);
    }
}

/// A point at distance d from a bone's origin is within `offset + stretch * d` of the other origin.
typedef struct extent {
    float offset, stretch;
} extent;

static extent after(extent outer, extent inner) {
    return (extent){outer.offset + outer.stretch * inner.offset, outer.stretch * inner.stretch};
}

/// The length of a translation, or the largest factor of a scale.
static float size_of(assay_track_target target, const float *value) {
    if (target == ASSAY_TRACK_TRANSLATION)
        return assay_vec3_length((assay_vec3){value[0], value[1], value[2]});
    return ASSAY_MAX(fabsf(value[0]), ASSAY_MAX(fabsf(value[1]), fabsf(value[2])));
}

static float largest_size(const assay_track *track) {
    const float tangent_peak = 4.0f / 27; // of Hermite's two tangent polynomials
    const size_t stride = assay_track_stride(track);
    const bool is_cubic = track->interpolation == ASSAY_INTERPOLATION_CUBIC;
    float largest = 0, overshoot = 0;
    for (size_t key = 0; key < track->key_count; key++) {
        const float *value = track->values + key * stride + (is_cubic ? 3 : 0);
        largest = ASSAY_MAX(largest, size_of(track->target, value));
        if (is_cubic && key + 1 < track->key_count) {
            const float tangents =
                size_of(track->target, value + 3) + size_of(track->target, value + 6);
            overshoot = ASSAY_MAX(overshoot, tangents * tangent_peak *
                                                 (track->times[key + 1] - track->times[key]));
        }
    }
    return largest + overshoot;
}

/// Each bone's extent from the model's origin, whatever the rotations.
static void measure_bones(const assay_model_desc *desc, extent *extents) {
    for (uint32_t at = 0; at < desc->bone_count; at++) {
        const assay_trs *rest = &desc->bones[at].rest;
        extents[at] =
            (extent){assay_vec3_length(rest->translation),
                     size_of(ASSAY_TRACK_SCALE,
                             (const float[]){rest->scale.x, rest->scale.y, rest->scale.z})};
    }
    for (uint32_t clip = 0; clip < desc->clip_count; clip++) {
        for (uint32_t at = 0; at < desc->clips[clip].track_count; at++) {
            const assay_track *track = &desc->clips[clip].tracks[at];
            if (track->target == ASSAY_TRACK_ROTATION)
                continue;
            extent *own = &extents[track->bone];
            float *size = track->target == ASSAY_TRACK_SCALE ? &own->stretch : &own->offset;
            const float animated = largest_size(track);
            *size = ASSAY_MAX(*size, animated);
        }
    }
    for (uint32_t at = 0; at < desc->bone_count; at++) {
        const assay_bone *bone = &desc->bones[at];
        if (!assay_mat4_is_zero(&bone->fixed))
            extents[at] = after((extent){assay_vec3_length(assay_mat4_column(&bone->fixed, 3)),
                                         assay_mat4_stretch(&bone->fixed)},
                                extents[at]);
        if (bone->parent != ASSAY_MODEL_NONE)
            extents[at] = after(extents[bone->parent], extents[at]);
    }
}

bool assay_model_measure(assay_model *model) {
    const assay_model_desc *desc = &model->desc;
    assay_box3 *boxes = ASSAY_ARENA_NEW(&model->memory, assay_box3, desc->joint_count);
    extent *extents = ASSAY_ARENA_NEW(&model->memory, extent, desc->bone_count);
    if (!boxes || !extents)
        return false;
    for (uint32_t at = 0; at < desc->joint_count; at++)
        boxes[at] = assay_box3_empty();
    for (uint32_t at = 0; at < desc->part_count; at++)
        box_part(&desc->geometries[desc->parts[at].geometry], boxes + desc->parts[at].first_joint);
    model->boxes = boxes;

    measure_bones(desc, extents);
    for (uint32_t at = 0; at < desc->joint_count; at++) {
        const assay_joint *joint = &desc->joints[at];
        for (int corner = 0; corner < corner_count(&boxes[at]); corner++) {
            const float distance = assay_vec3_length(
                assay_mat4_point(&joint->inverse_bind, corner_of(&boxes[at], corner)));
            const float reach = after(extents[joint->bone], (extent){distance}).offset;
            model->reach = ASSAY_MAX(reach, model->reach);
        }
    }
    return true;
}

void assay_model_box(const assay_model *model, const assay_mat4 *bones, assay_vec3 *least,
                     assay_vec3 *most) {
    assay_box3 all = assay_box3_empty();
    for (uint32_t at = 0; at < model->desc.joint_count; at++) {
        const assay_joint *joint = &model->desc.joints[at];
        const assay_mat4 matrix = assay_mat4_multiply(&bones[joint->bone], &joint->inverse_bind);
        for (int corner = 0; corner < corner_count(&model->boxes[at]); corner++)
            assay_box3_include(&all,
                               assay_mat4_point(&matrix, corner_of(&model->boxes[at], corner)));
    }
    *least = corner_count(&all) ? all.least : (assay_vec3){0};
    *most = corner_count(&all) ? all.most : (assay_vec3){0};
}
