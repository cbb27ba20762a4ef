// Instances, and their state.
#include "scheduler_state.h"

assay_status assay_instance_require(const assay_scheduler *scheduler, assay_model_instance instance,
                                    assay_instance_state **state) {
    *state = assay_instance_find(scheduler, instance);
    if (*state)
        return ASSAY_OK;
    assay_fail(scheduler->error, ASSAY_ERROR_HANDLE, "the model instance is zero or destroyed");
    return ASSAY_ERROR_HANDLE;
}

static const char *fault_of_spring(const assay_instance_desc *desc, uint32_t at) {
    const assay_spring_bone *spring = &desc->springs[at];
    if (spring->bone >= desc->model->desc.bone_count)
        return "its bone index is out of range";
    if (at > 0 && spring->bone <= spring[-1].bone)
        return "its bone must come after the previous spring's";
    if (!assay_all_finite(&spring->tail, 3) || !assay_all_finite(&spring->gravity, 3) ||
        !isfinite(spring->stiffness + spring->drag) || spring->stiffness < 0 || spring->drag < 0)
        return "its numbers must be finite, and stiffness and drag at least 0";
    return assay_vec3_length(spring->tail) > 0 ? NULL : "its tail has no length";
}

static assay_status check(const assay_instance_desc *desc, assay_error *error) {
    const char *label = desc->model->desc.label;
    if (!(desc->max_distance >= 0))
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "%s: max_distance is %s", label,
                          isnan(desc->max_distance) ? "NaN" : "negative");
    if (!assay_all_finite(desc->transform.m, ASSAY_COUNT(desc->transform.m)))
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "%s: the transform is not finite", label);
    if (desc->schedule > ASSAY_SCHEDULE_MARKED)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "%s: unknown schedule", label);
    if (!(desc->exposure >= 0 && isfinite(desc->exposure)) ||
        desc->tone_mapping > ASSAY_TONE_MAPPING_NEUTRAL)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "%s: it needs a finite exposure of at least 0, and a known tone mapping",
                          label);
    for (uint32_t at = 0; at < desc->morph_count; at++) {
        const assay_held_morph *held = &desc->morphs[at];
        if (held->morph >= desc->model->desc.morph_count)
            return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                              "%s: there is no morph weight %u among its %u", label, held->morph,
                              desc->model->desc.morph_count);
        if (!(held->weight >= 0 && held->weight <= 1))
            return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                              "%s: morph %u needs a weight from 0 to 1", label, held->morph);
    }
    for (uint32_t at = 0; at < desc->spring_count; at++)
        if (fault_of_spring(desc, at))
            return assay_fail(error, ASSAY_ERROR_ARGUMENT, "%s: spring %u: %s", label, at,
                              fault_of_spring(desc, at));
    return assay_check_layers(desc->model, desc->layers, desc->layer_count, error);
}

static bool same_layer(const assay_clip_layer *a, const assay_clip_layer *b) {
    return a->clip == b->clip && a->weight == b->weight && a->start == b->start &&
           a->speed == b->speed && a->loops == b->loops;
}

/// `desc` may point into the state's own lists; those then have room already, and do not move.
static assay_status apply(assay_instance_state *state, const assay_instance_desc *desc,
                          assay_error *error) {
    const bool has_room = ASSAY_RESERVE(&state->layers, desc->layer_count) &&
                          ASSAY_RESERVE(&state->morphs, desc->morph_count) &&
                          ASSAY_RESERVE(&state->springs, desc->spring_count) &&
                          ASSAY_RESERVE(&state->swings, desc->spring_count);
    assay_instance_desc kept = has_room ? *desc : state->desc;
    const assay_instance_desc *old = &state->desc;
    if (has_room) {
        state->is_posed &= kept.layer_count == old->layer_count &&
                           kept.spring_count == old->spring_count &&
                           kept.morph_count == old->morph_count;
        for (uint32_t at = 0; at < kept.layer_count; at++) {
            state->is_posed =
                state->is_posed && same_layer(&state->layers.items[at], &kept.layers[at]);
            state->layers.items[at] = kept.layers[at];
        }
        for (uint32_t at = 0; at < kept.morph_count; at++) {
            assay_held_morph *held = &state->morphs.items[at];
            state->is_posed = state->is_posed && memcmp(held, &kept.morphs[at], sizeof *held) == 0;
            *held = kept.morphs[at];
        }
        for (uint32_t at = 0; at < kept.spring_count; at++) {
            if (at >= old->spring_count || state->springs.items[at].bone != kept.springs[at].bone) {
                state->swings.items[at] =
                    (assay_spring_state){.swing = assay_trs_identity().rotation};
                state->is_posed = false;
            }
            state->springs.items[at] = kept.springs[at];
        }
    }
    if (assay_mat4_is_zero(&kept.transform))
        kept.transform = assay_mat4_identity();
    kept.layers = state->layers.items;
    kept.springs = state->springs.items;
    kept.morphs = state->morphs.items;
    state->desc = kept;
    return has_room ? ASSAY_OK : assay_fail_memory(error);
}

assay_status assay_instance_create(assay_scheduler *scheduler, const assay_instance_desc *desc,
                                   assay_model_instance *instance) {
    *instance = (assay_model_instance){0};
    if (!desc->model)
        return assay_fail(scheduler->error, ASSAY_ERROR_ARGUMENT, "an instance needs a model");
    if (scheduler->is_stepping)
        return assay_fail(scheduler->error, ASSAY_ERROR_STATE,
                          "a physics hook cannot add an instance");
    const assay_instance_desc wanted = *desc; // it may lie in the pool, which is about to move
    ASSAY_TRY(check(&wanted, scheduler->error));
    assay_slot slot;
    assay_instance_state *state = assay_pool_add(&scheduler->instances, &slot);
    if (!state)
        return assay_fail_memory(scheduler->error);
    state->desc.model = assay_model_retain(wanted.model);
    const assay_model_instance made = {assay_slot_id(slot)};
    const assay_status status = apply(state, &wanted, scheduler->error);
    if (status == ASSAY_OK)
        *instance = made;
    else
        assay_instance_destroy(scheduler, made);
    return status;
}

assay_status assay_instance_update(assay_scheduler *scheduler, assay_model_instance instance,
                                   const assay_instance_desc *desc) {
    assay_instance_state *state;
    ASSAY_TRY(assay_instance_require(scheduler, instance, &state));
    if (desc->model != state->desc.model)
        return assay_fail(scheduler->error, ASSAY_ERROR_ARGUMENT, "%s: an instance keeps its model",
                          state->desc.model->desc.label);
    ASSAY_TRY(check(desc, scheduler->error));
    return apply(state, desc, scheduler->error);
}

void assay_instance_destroy(assay_scheduler *scheduler, assay_model_instance instance) {
    assay_instance_state *state = assay_instance_find(scheduler, instance);
    if (!state)
        return;
    assay_model_release(state->desc.model);
    ASSAY_ARRAY_FREE(&state->layers);
    ASSAY_ARRAY_FREE(&state->springs);
    ASSAY_ARRAY_FREE(&state->swings);
    ASSAY_ARRAY_FREE(&state->marks);
    ASSAY_ARRAY_FREE(&state->morphs);
    assay_instance_free_pose(state);
    assay_pool_remove(&scheduler->instances, assay_slot_from_id(instance.id));
}

const assay_instance_desc *assay_instance_query(const assay_scheduler *scheduler,
                                                assay_model_instance instance) {
    const assay_instance_state *state = assay_instance_find(scheduler, instance);
    return state ? &state->desc : NULL;
}
