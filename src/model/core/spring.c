// Spring bones: each tail is a Verlet particle, held at its bone's length.
//
// A step samples only the bones above a spring and never reads the cached pose, so the motion is
// the same whether or not anything draws the instance.
#include "scheduler_state.h"

/// The matrix from a bone's space to the world, with the swings of its ancestors but not its own.
static assay_status unswung_matrix(assay_scheduler *scheduler, const assay_instance_state *state,
                                   uint32_t bone, double time, assay_mat4 *matrix) {
    const assay_instance_desc *desc = &state->desc;
    const assay_bone *bones = desc->model->desc.bones;
    scheduler->ancestors.count = 0;
    for (int32_t above = bones[bone].parent; above != ASSAY_MODEL_NONE; above = bones[above].parent)
        if (!ASSAY_PUSH(&scheduler->ancestors, (uint32_t)above))
            return assay_fail_memory(scheduler->error);
    *matrix = desc->transform;
    while (scheduler->ancestors.count > 0) {
        const uint32_t above = scheduler->ancestors.items[--scheduler->ancestors.count];
        const assay_trs transform = assay_instance_bone(state, time, above);
        *matrix = assay_bone_matrix(&bones[above], &transform, matrix);
    }
    const assay_trs own =
        assay_sample_bone(desc->model, desc->layers, desc->layer_count, time, bone);
    *matrix = assay_bone_matrix(&bones[bone], &own, matrix);
    return ASSAY_OK;
}

static void step_spring(const assay_spring_bone *spring, assay_spring_state *state,
                        const assay_mat4 *to_world, float seconds) {
    const assay_vec3 head = assay_mat4_column(to_world, 3),
                     rest = assay_mat4_point(to_world, spring->tail);
    if (!state->has_started)
        state->tail = state->previous_tail = rest;
    state->has_started = true;

    const float kept = ASSAY_MAX(1 - spring->drag * seconds, 0.0f);
    const float pull =
        ASSAY_MIN(spring->stiffness * seconds * seconds, 1.0f); // more would overshoot
    assay_vec3 tail = assay_vec3_add(
        state->tail,
        assay_vec3_scale(assay_vec3_subtract(state->tail, state->previous_tail), kept));
    tail = assay_vec3_add(tail, assay_vec3_scale(assay_vec3_subtract(rest, state->tail), pull));
    tail = assay_vec3_add(tail, assay_vec3_scale(spring->gravity, seconds * seconds));

    const float length = assay_vec3_length(assay_vec3_subtract(rest, head));
    const assay_vec3 arm =
        assay_vec3_scale(assay_vec3_normalize(assay_vec3_subtract(tail, head)), length);
    state->previous_tail = state->tail;
    state->tail = assay_vec3_add(head, arm);

    const assay_vec3 rows[3] = {assay_mat4_row(to_world, 0), assay_mat4_row(to_world, 1),
                                assay_mat4_row(to_world, 2)};
    assay_vec3 local_arm;
    if (assay_solve3(rows, arm, &local_arm))
        state->swing = assay_quaternion_between(spring->tail, local_arm);
}

assay_status assay_step_springs(void *user, assay_model_instance instance, double time,
                                double seconds) {
    assay_scheduler *scheduler = user;
    assay_instance_state *state;
    ASSAY_TRY(assay_instance_require(scheduler, instance, &state));
    for (uint32_t at = 0; at < state->desc.spring_count; at++) {
        const assay_spring_bone *spring = &state->desc.springs[at];
        assay_mat4 to_world;
        ASSAY_TRY(unswung_matrix(scheduler, state, spring->bone, time, &to_world));
        step_spring(spring, &state->swings.items[at], &to_world, (float)seconds);
        state->is_posed = false;
    }
    return ASSAY_OK;
}

bool assay_instance_spring_tail(const assay_scheduler *scheduler, assay_model_instance instance,
                                uint32_t spring, assay_vec3 *tail) {
    const assay_instance_state *state = assay_instance_find(scheduler, instance);
    if (!state || spring >= state->desc.spring_count || !state->swings.items[spring].has_started)
        return false;
    *tail = state->swings.items[spring].tail;
    return true;
}
