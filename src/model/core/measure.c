// How far a model extends: in one pose, and in any.
//
// A skinned vertex is a weighted mean of its joints' transforms of it, so it stays inside anything
// convex that holds each joint's transformed box.
#include "model_state.h"

/// The peak of Hermite's two tangent polynomials.
static const float TANGENT_PEAK = 4.0f / 27;

/// How many corners a box has: none if it is empty.
static int corner_count(const assay_box3 *box) {
    return box->least.x <= box->most.x ? 8 : 0;
}

static assay_vec3 corner_of(const assay_box3 *box, int corner) {
    return (assay_vec3){corner & 1 ? box->most.x : box->least.x,
                        corner & 2 ? box->most.y : box->least.y,
                        corner & 4 ? box->most.z : box->least.z};
}

/// The least and the most that a morph weight can be.
typedef struct range {
    float least, most;
} range;

static void include(range *weights, float least, float most) {
    *weights = (range){ASSAY_MIN(weights->least, least), ASSAY_MAX(weights->most, most)};
}

static void range_track(const assay_track *track, range *ranges) {
    const size_t width = track->width, stride = assay_track_stride(track);
    const bool is_cubic = track->interpolation == ASSAY_INTERPOLATION_CUBIC;
    for (size_t key = 0; key < track->key_count; key++) {
        const bool bends = is_cubic && key + 1 < track->key_count;
        for (size_t each = 0; each < width; each++) {
            const float *value = track->values + key * stride + (is_cubic ? width : 0) + each;
            const float next = bends ? value[stride] : *value;
            const float overshoot = bends ? (fabsf(value[width]) + fabsf(value[2 * width])) *
                                                TANGENT_PEAK *
                                                (track->times[key + 1] - track->times[key])
                                          : 0;
            include(&ranges[track->bone + each], ASSAY_MIN(*value, next) - overshoot,
                    ASSAY_MAX(*value, next) + overshoot);
        }
    }
}

/// Finds the range of each morph weight, and the bones that are hidden whatever plays.
static void survey_clips(const assay_model_desc *desc, range *ranges, bool *stays_hidden) {
    for (uint32_t at = 0; at < desc->morph_count; at++)
        ranges[at] = (range){desc->morph_weights[at], desc->morph_weights[at]};
    for (uint32_t at = 0; at < desc->bone_count; at++)
        stays_hidden[at] = desc->bones[at].is_hidden;
    for (uint32_t clip = 0; clip < desc->clip_count; clip++) {
        for (uint32_t at = 0; at < desc->clips[clip].track_count; at++) {
            const assay_track *track = &desc->clips[clip].tracks[at];
            if (track->target == ASSAY_TRACK_MORPH_WEIGHTS)
                range_track(track, ranges);
            else if (track->target == ASSAY_TRACK_VISIBILITY)
                stays_hidden[track->bone] = false;
        }
    }
    for (uint32_t at = 0; at < desc->bone_count; at++)
        stays_hidden[at] |= desc->bones[at].parent >= 0 && stays_hidden[desc->bones[at].parent];
}

/// Where a vertex can be, at weights within the ranges that start at `first`.
static assay_box3 box_vertex(const assay_geometry_data *geometry, size_t vertex,
                             const range *first) {
    assay_box3 box = {geometry->positions[vertex], geometry->positions[vertex]};
    for (uint32_t at = 0; at < geometry->target_count; at++) {
        const assay_vec3 *moves = geometry->targets[at].positions;
        if (!moves)
            continue;
        assay_box3 move = assay_box3_empty();
        assay_box3_include(&move, assay_vec3_scale(moves[vertex], first[at].least));
        assay_box3_include(&move, assay_vec3_scale(moves[vertex], first[at].most));
        box = (assay_box3){assay_vec3_add(box.least, move.least),
                           assay_vec3_add(box.most, move.most)};
    }
    return box;
}

static void include_box(assay_box3 *all, assay_box3 box) {
    assay_box3_include(all, box.least);
    assay_box3_include(all, box.most);
}

static void box_part(const assay_geometry_data *geometry, const range *ranges, assay_box3 *boxes) {
    const size_t count = geometry->joints ? assay_influence_count(geometry) : 0;
    for (size_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        const assay_box3 box = box_vertex(geometry, vertex, ranges);
        bool is_weighted = false;
        for (size_t slot = vertex * count; slot < (vertex + 1) * count; slot++) {
            if (geometry->weights[slot] > 0) {
                include_box(&boxes[geometry->joints[slot]], box);
                is_weighted = true;
            }
        }
        if (!is_weighted)
            include_box(&boxes[0], box);
    }
}

/// A box for each joint, or NULL.
static const assay_box3 *box_joints(assay_model *model, const range *ranges,
                                    const bool *stays_hidden) {
    const assay_model_desc *desc = &model->desc;
    assay_box3 *boxes = ASSAY_ARENA_NEW(&model->memory, assay_box3, desc->joint_count);
    for (uint32_t at = 0; boxes && at < desc->joint_count; at++)
        boxes[at] = assay_box3_empty();
    for (uint32_t at = 0; boxes && at < desc->part_count; at++) {
        const assay_model_part *part = &desc->parts[at];
        if (!stays_hidden[assay_part_bone(desc, part)])
            box_part(&desc->geometries[part->geometry], ranges + part->first_morph,
                     boxes + part->first_joint);
    }
    return boxes;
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
    const size_t stride = assay_track_stride(track);
    const bool is_cubic = track->interpolation == ASSAY_INTERPOLATION_CUBIC;
    float largest = 0, overshoot = 0;
    for (size_t key = 0; key < track->key_count; key++) {
        const float *value = track->values + key * stride + (is_cubic ? 3 : 0);
        largest = ASSAY_MAX(largest, size_of(track->target, value));
        if (is_cubic && key + 1 < track->key_count) {
            const float tangents =
                size_of(track->target, value + 3) + size_of(track->target, value + 6);
            overshoot = ASSAY_MAX(overshoot, tangents * TANGENT_PEAK *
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
            if (track->target != ASSAY_TRACK_TRANSLATION && track->target != ASSAY_TRACK_SCALE)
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
    extent *extents = ASSAY_ARENA_NEW(&model->memory, extent, desc->bone_count);
    range *ranges = ASSAY_ARENA_NEW(&model->memory, range, desc->morph_count);
    bool *stays_hidden = ASSAY_ARENA_NEW(&model->memory, bool, desc->bone_count);
    if (!extents || !ranges || !stays_hidden)
        return false;
    survey_clips(desc, ranges, stays_hidden);
    model->boxes = box_joints(model, ranges, stays_hidden);

    // An instance may also hold any weight between 0 and 1.
    for (uint32_t at = 0; at < desc->morph_count; at++)
        include(&ranges[at], 0, 1);
    const assay_box3 *boxes =
        desc->morph_count ? box_joints(model, ranges, stays_hidden) : model->boxes;
    if (!model->boxes || !boxes)
        return false;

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
