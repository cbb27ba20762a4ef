// An instance's cached pose: its bones and joints, and the numbers that its clips drive.
#include "scheduler_state.h"

assay_trs assay_instance_bone(const assay_instance_state *state, double time, uint32_t bone) {
    const assay_instance_desc *desc = &state->desc;
    assay_trs transform =
        assay_sample_bone(desc->model, desc->layers, desc->layer_count, time, bone);
    for (uint32_t at = 0; at < desc->spring_count && desc->springs[at].bone <= bone; at++)
        if (desc->springs[at].bone == bone)
            transform.rotation =
                assay_quaternion_multiply(transform.rotation, state->swings.items[at].swing);
    return transform;
}

static const void *rest_list(const assay_model *model, assay_track_target target) {
    return target == ASSAY_TRACK_VISIBILITY ? model->visibilities
                                            : assay_driven_list_of(&model->desc, target).items;
}

static const void *posed_list(const assay_instance_state *state, assay_track_target target) {
    return state->driven[target] ? state->driven[target] : rest_list(state->desc.model, target);
}

static void pose_numbers(assay_instance_state *state, double time) {
    const assay_instance_desc *desc = &state->desc;
    for (assay_track_target target = ASSAY_TRACK_VISIBILITY; target <= ASSAY_TRACK_CAMERA;
         target++) {
        const assay_driven_list list = assay_driven_list_of(&desc->model->desc, target);
        if (state->driven[target])
            memcpy(state->driven[target], rest_list(desc->model, target),
                   list.count * list.item_size);
    }
    assay_sample_numbers(desc->model, desc->layers, desc->layer_count, time, state->driven);
    float *weights = state->driven[ASSAY_TRACK_MORPH_WEIGHTS];
    for (uint32_t at = 0; at < desc->morph_count; at++)
        weights[desc->morphs[at].morph] = desc->morphs[at].weight;
}

/// Counts signs, where the determinant of a flattened bone would be 0, or the noise of rounding.
static bool mirrors(const assay_bone *bone, assay_vec3 scale) {
    const bool is_fixed_mirrored =
        !assay_mat4_is_zero(&bone->fixed) && assay_mat4_determinant(&bone->fixed) < 0;
    return ((scale.x < 0) + (scale.y < 0) + (scale.z < 0) + is_fixed_mirrored) % 2 == 1;
}

static void pose_bones(assay_instance_state *state, double time) {
    const assay_model_desc *model = &state->desc.model->desc;
    const float *visibilities = posed_list(state, ASSAY_TRACK_VISIBILITY);
    for (uint32_t at = 0; at < model->bone_count; at++) {
        const assay_bone *bone = &model->bones[at];
        const assay_trs transform = assay_instance_bone(state, time, at);
        const bool is_root = bone->parent == ASSAY_MODEL_NONE;
        const assay_bone_state above =
            is_root ? (assay_bone_state){0} : state->bone_states[bone->parent];
        state->bones[at] =
            assay_bone_matrix(bone, &transform, is_root ? NULL : &state->bones[bone->parent]);
        state->bone_states[at] =
            (assay_bone_state){above.is_hidden || visibilities[at] < 0.5f,
                               above.is_mirrored != mirrors(bone, transform.scale)};
    }
}

static void pose_joints(assay_instance_state *state) {
    const assay_model_desc *model = &state->desc.model->desc;
    for (uint32_t at = 0; at < model->joint_count; at++) {
        const assay_joint *joint = &model->joints[at];
        const assay_mat4 matrix =
            assay_mat4_multiply(&state->bones[joint->bone], &joint->inverse_bind);
        for (int element = 0; element < 12; element++)
            state->joints[at].rows[element / 4][element % 4] =
                matrix.m[element % 4 * 4 + element / 4];
    }
}

/// False if memory runs out.
static bool make_room(assay_instance_state *state) {
    const assay_model *model = state->desc.model;
    state->bones = assay_allocate(model->desc.bone_count, sizeof *state->bones);
    state->bone_states = assay_allocate(model->desc.bone_count, sizeof *state->bone_states);
    state->joints = assay_allocate(model->desc.joint_count, sizeof *state->joints);
    bool has_room = state->bones && state->bone_states && state->joints;
    for (assay_track_target target = ASSAY_TRACK_VISIBILITY; target <= ASSAY_TRACK_CAMERA;
         target++) {
        const assay_driven_list list = assay_driven_list_of(&model->desc, target);
        if (model->is_driven[target] || (target == ASSAY_TRACK_MORPH_WEIGHTS && list.count > 0)) {
            state->driven[target] = assay_allocate(list.count, list.item_size);
            has_room = has_room && state->driven[target];
        }
    }
    if (!has_room)
        assay_instance_free_pose(state);
    return has_room;
}

void assay_instance_free_pose(assay_instance_state *state) {
    assay_free(state->bones);
    assay_free(state->bone_states);
    assay_free(state->joints);
    state->bones = NULL;
    state->bone_states = NULL;
    state->joints = NULL;
    for (size_t target = 0; target < ASSAY_COUNT(state->driven); target++) {
        assay_free(state->driven[target]);
        state->driven[target] = NULL;
    }
}

static uint64_t work_of_posing(const assay_instance_desc *instance) {
    const assay_model_desc *model = &instance->model->desc;
    return (uint64_t)model->bone_count * ASSAY_MAX(instance->layer_count, 1) * ASSAY_WEIGHT_BONE +
           (uint64_t)model->joint_count * ASSAY_WEIGHT_JOINT;
}

assay_status assay_instance_pose(assay_scheduler *scheduler, assay_model_instance instance,
                                 assay_pose *pose) {
    assay_instance_state *state;
    ASSAY_TRY(assay_instance_require(scheduler, instance, &state));
    if (!state->bones && !make_room(state))
        return assay_fail_memory(scheduler->error);
    if (!state->is_posed || (state->desc.layer_count > 0 && state->posed_at != scheduler->time)) {
        pose_numbers(state, scheduler->time);
        pose_bones(state, scheduler->time);
        pose_joints(state);
        state->pose_version++;
        state->posed_at = scheduler->time;
        state->is_posed = true;
        scheduler->counters.poses_sampled++;
        assay_scheduler_book(scheduler, work_of_posing(&state->desc));
    }
    *pose = (assay_pose){
        .bones = state->bones,
        .joints = state->joints,
        .version = state->pose_version,
        .bone_states = state->bone_states,
        .morph_weights = posed_list(state, ASSAY_TRACK_MORPH_WEIGHTS),
        .materials = posed_list(state, ASSAY_TRACK_MATERIAL),
        .lights = posed_list(state, ASSAY_TRACK_LIGHT),
        .cameras = posed_list(state, ASSAY_TRACK_CAMERA),
    };
    return ASSAY_OK;
}
